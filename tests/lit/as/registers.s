# Names for registers, and conditions that compare registers and symbols that have no value.
#
# RUN: %same -32 -mips1

        addu $t0, $t1, $4
        .set $t0, $12
        .set $v02, $2
        .set next, $t1 + 1
        addu $t0, $t1, $4
        lwc2 $v02, 8($t0)
        addu next, next, $2
        .set next, $20
        addu next, next, $2
        .set $v17, 17
        ori $2, $2, $v17

        .data
        .irp condition, $4==$4, $4==$5, $s1!=0, next==$20, $fp==$s8, missing==1, missing!=1, missing==missing, missing&0
        .if \condition
        .byte 1
        .else
        .byte 2
        .endif
        .endr
