# In call frames that are written out as data, each advance takes its shortest form, as in GNU as.
#
# RUN: %same -mips32r2
# RUN: hilo as -mips32r2 %s -o %t.o && llvm-dwarfdump --debug-frame %t.o | FileCheck %s
# CHECK:      DW_CFA_advance_loc: 4
# CHECK-NEXT: DW_CFA_advance_loc1: 100
# CHECK-NEXT: DW_CFA_advance_loc2: 1000
# CHECK-NEXT: DW_CFA_advance_loc4: 100000

f:      nop
.La:    .space  100
.Lb:    .space  1000
.Lc:    .space  100000
.Ld:

        .section .debug_frame, "", @progbits
.Lcommon:
        .4byte  2f - 1f
1:      .4byte  -1
        .byte   1, 0, 1, 0x7c, 31
        .align  2
2:      .4byte  4f - 3f
3:      .4byte  .Lcommon, f, .Ld - f
        .irp    distance, .La-f, .Lb-.La, .Lc-.Lb, .Ld-.Lc
        .byte   4
        .4byte  \distance
        .endr
        .align  2
4:
