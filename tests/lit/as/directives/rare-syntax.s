# Rare forms of labels, numbers and expressions.
#
# RUN: %same -32 -mips32r2 -W
# RUN: %same -64 -EL -W

        .data
named:  .macro value, more=2
        .byte \value, \more
        .endm
        named 3
        .byte 1, , 2,
        .p2align 3, ,
        .word .startof.(.text), .SIZEOF. ( .data ), 6 !! 3
        .float 0e1.5, 0e-3, snan, -qnan
        .double snan, qnan

        .text
        .ent first
first:  b 1$
1$:     b 1$
.Llocal: b 1$
        .end first
second: b 1$
third:  nop
1$:     b 1$
