# The macro instructions of MIPS16 expand as in GNU as.
#
# RUN: %same -mips32r2 -mips16

f:      abs     $2, $3
        abs     $2, $2
        subu    $2, 5
        subu    $2, 500
        subu    $2, $3, 4
        mul     $2, $3, $4
        div     $2, $3, $4
        remu    $2, $3, $4
        .irp    branch, beq, bne, blt, bleu, bgt, bgeu
        \branch $2, $3, f
        \branch $2, 7, f
        \branch $2, 700, f
        .endr
        jr      $31
