// GCC's flags take effect on the object.
int counter;
int divide(int a, int b);
int step(int a, int b)
{
    return divide(a, b) + a / b + counter++;
}

// RUN: %cc -O2 -march=74kc -msoft-float -mnan=2008 -c %s -o - | llvm-readelf -h -A - | FileCheck %s --check-prefix=CPU
// CPU: Flags: {{.*}}nan2008, o32, mips32r2
// CPU: FP ABI: Soft float
// CPU: ASEs: DSP, DSPR2

// RUN: %cc -O2 -c %s -o - | llvm-readelf -r - | FileCheck %s --check-prefix=PIE
// PIE: R_MIPS_CALL16 {{.*}} divide
// RUN: %cc -O2 -mplt -mno-shared -c %s -o - | llvm-readelf -r - | FileCheck %s --check-prefix=PLT
// PLT: R_MIPS_26 {{.*}} divide
// RUN: %cc -O2 -fPIC -mxgot -c %s -o - | llvm-readelf -r - | FileCheck %s --check-prefix=XGOT
// XGOT: R_MIPS_GOT_HI16 {{.*}} counter
// RUN: %cc -O2 -mno-abicalls -G 8 -c %s -o - | llvm-readelf -r - | FileCheck %s --check-prefix=SMALL
// RUN: hilo cc --target=mips-none-elf -O2 -c %s -o - | llvm-readelf -r - | FileCheck %s --check-prefix=SMALL
// SMALL: R_MIPS_GPREL16 {{.*}} counter

// RUN: %cc -O2 -S %s -o - | grep teq
// RUN: %cc -O2 -mno-check-zero-division -S %s -o - | not grep teq
// RUN: %cc -ffunction-sections -fdata-sections -c %s -o - | llvm-readelf -S - | FileCheck %s --check-prefix=SECTIONS
// SECTIONS-DAG: .text.step
// SECTIONS-DAG: .bss.counter

// Flags that only tune GCC change nothing, even under -Werror.
// RUN: %cc -O2 -c %s -o %t.plain
// RUN: %cc -O2 -Werror -pipe -fno-caller-saves -fno-tree-loop-distribute-patterns -fipa-pta -fconserve-stack \
// RUN:   -ftree-vectorizer-verbose=1 -femit-struct-debug-baseonly -fno-stack-limit \
// RUN:   --param max-inline-insns-auto=5 -mexplicit-relocs -mbranch-cost=2 -Wno-maybe-uninitialized -c %s -o %t.tuned
// RUN: cmp %t.plain %t.tuned

// Of two opposite flags the later decides, in every stage.
// RUN: %cc -O2 -msoft-float -mfix4300 -mips16 -mhard-float -mno-fix4300 -mno-mips16 -c %s -o %t.undone
// RUN: cmp %t.plain %t.undone
// RUN: echo nop | %cc -mips16 -mno-mips16 -mxgot -mno-xgot -x assembler -c - -o - | llvm-readelf -h - | not grep mips16

// An alias is the same processor.
// RUN: %cc -O2 -mtune=r4600 -c %s -o %t.r4600 && %cc -O2 -mtune=orion -c %s -o - | cmp - %t.r4600
