# A line table for the text itself leads to its lines, and names its functions.
#
# RUN: hilo as --gdwarf-5 %s -o %t.o && llvm-dwarfdump --verify %t.o
# RUN: llvm-dwarfdump --debug-info --debug-line %t.o | FileCheck %s
# CHECK: DW_TAG_subprogram
# CHECK-NEXT: DW_AT_name ("f")

        .ent    f
# CHECK: 0x0000000000000000 [[@LINE+1]]
f:      li      $2, 0x12345678
# CHECK: 0x0000000000000008 [[@LINE+1]]
        syscall
        .end    f
