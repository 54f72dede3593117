# A branch to a number goes to that address.  On o32, GNU as 2.40 sends it to twice that.
#
# RUN: hilo as %s -o %t.o && mips-linux-gnu-ld -Ttext=0x1000 %t.o -o %t && hilo dis %t | FileCheck %s
# CHECK: b 100

        .globl  __start
__start:
        b       0x100
