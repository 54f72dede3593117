// Assembly outside functions is for the chosen processor and for hilo's assembler, whatever LLVM's makes of it.
// RUN: %cc -march=74kc -O2 -Wall -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=SAYS --implicit-check-not=warning
// RUN: hilo dis %t.o | FileCheck %s
// RUN: cat %s | %cc -march=74kc -w -O2 -x c -c - -o %t.o && hilo dis %t.o | FileCheck %s
// RUN: not %cc -march=4kc -w -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=OLD
// CHECK: ehb
// CHECK: addu.qb
// SAYS: warning: unused variable
// OLD: error: {{.*}}addu.qb
__asm__("start: ehb\n\t"
        "addu.qb $2, $4, $5");

// The mode of a function is not that of the file.
__attribute__((mips16)) int next(int value)
{
    int unused; // NOLINT
    return value + 1;
}
