# Comments, spaces, case, and names for registers.
#
# RUN: %same -32 -mips32r2
# RUN: %same -64 -EL -KPIC

/* a
 b */ nop /* c */ ; ADDU $4,$5,$6 # x /* y
        addu $4, /* x
*/ $5, $6
        .ascii "/* # ; */   "; .align 2
x : nop
        lw $4 , 8 ( $5 )
        li $4,'#'
        lw $a0,($a1)
        r = $5
        .set q,$f2
        addu r,r,r
        lw r,4(r)
        add.s q,q,q
        la $4,1f+4
1: b 1b
        addiu $4,$4,%lo(x)+4
        lui $4,(%hi(x))
        lw $4,-(4)($5)
        lw $4,+4($5)
        addiu $4,$4,2f-1b
        li $4,2f-1b
2:
        later=3
