// -gz and --compress-debug-sections compress debug sections, which then read and link as they did before.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cc -g -c %s -o plain.o && llvm-dwarfdump --debug-info --debug-line plain.o | tail -n +2 > expected
// RUN: %cc -g -gz -c %s -o small.o && llvm-readelf -S small.o | FileCheck %s
// RUN: llvm-dwarfdump --debug-info --debug-line small.o | tail -n +2 | diff - expected
// RUN: %cc -g -Wa,--compress-debug-sections=zlib -c %s -o small.o && llvm-readelf -S small.o | FileCheck %s
// RUN: %cc -g -S %s -o text.s && hilo as -EL -mips32r2 -KPIC --compress-debug-sections text.s -o small.o
// RUN: llvm-readelf -S small.o | FileCheck %s
// RUN: hilo cc --target=mips64-linux-gnuabi64 -g -gz -static %s -o program && qemu-mips64 program
// RUN: llvm-readelf -S program | FileCheck %s && llvm-dwarfdump --name=main program | grep DW_TAG_subprogram
// RUN: %cc -g -gz -gz=none -c %s -o large.o && cmp large.o plain.o
// RUN: not %cc -gz=zstd -c %s 2>&1 | FileCheck %s --check-prefix=BAD
// CHECK: .debug_info {{.*}} C {{.*}}
// BAD: error: debug sections cannot be compressed with 'zstd'
#include <signal.h>
#include <stdio.h>

FILE *stream;
siginfo_t information;

int main(void)
{
    return 0;
}
