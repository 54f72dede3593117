# Loading and reaching addresses, in every kind of code.  What a symbol is turns out only after its use.
#
# RUN: %same -32 -mips1
# RUN: %same -32 -mips1 -KPIC
# RUN: %same -32 -mips1 -KPIC -xgot -EL
# RUN: %same -32 -mips32r2 -G0
# RUN: %same -32 -mips32r2 -KPIC -mmicromips
# RUN: %same -n32 -KPIC
# RUN: %same -64
# RUN: %same -64 -mips64r6 -KPIC -xgot

        .ent    f
f:      .frame  $sp, 32, $31
        .set    noreorder
        .cpload $25
        .set    reorder
        .cpsetup $25, 8, f
        .cprestore 16
.irp symbol, local, small, outside
        la      $4, \symbol
        la      $4, \symbol + 12($5)
        la      $4, \symbol + 0x12345($4)
        lw      $4, \symbol
        sb      $4, \symbol + 3($5)
        ld      $6, \symbol + 8($5)
.endr
        lw      $4, 0x12348000($5)
        jal     f
        jal     outside
        .cpreturn
        jr      $31
        .end    f

        .data
local:  .word   1, 2, 3, 4
        .sdata
small:  .word   1
