# Instructions grow with the distance to their symbols.
#
# RUN: %same -mips32r2 --relax-branch
# RUN: %same -mips32r2 --relax-branch -KPIC
# RUN: %same -mips32r2 -mmicromips --defsym SHORT=1
# RUN: %same -mips32r2 -mips16 --defsym SHORT=1

start:  beqz    $2, near
        beqz    $2, middle
        b       far
.ifdef SHORT
        lw      $2, word
        la      $2, outside
        li      $2, middle - start
.else
        bal     far
        bne     $2, $3, far
.endif
near:   nop
        .align  2
word:   .space  600
middle: nop
.ifndef SHORT
        .space  0x20000
.endif
far:    bnez    $2, start
