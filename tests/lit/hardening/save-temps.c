// -save-temps keeps the preprocessed text, the assembly and the object, under the names that GCC gives them.
// RUN: rm -rf %t && mkdir -p %t/out && cd %t && cp %s one.c
// RUN: %cc -save-temps -MD -c one.c -o out/two.o
// RUN: FileCheck %s --check-prefix=TEXT < out/two.i && FileCheck %s --check-prefix=ASSEMBLY < out/two.s
// RUN: grep '^out/two.o: one.c' out/two.d
// RUN: %cc -save-temps=cwd one.c -o out/program && %qemu out/program
// RUN: ls . out | FileCheck %s --check-prefix=FILES --match-full-lines
// RUN: not %cc -save-temps -x c -c out/two.i -o out/two.o
// TEXT: return 3 - 3;
// ASSEMBLY: main:
// FILES: program-one.i
// FILES-NEXT: program-one.o
// FILES-NEXT: program-one.s
#define THREE 3

int main(void)
{
    return THREE - THREE;
}
