# Assignments, aliases, and common symbols.
#
# RUN: %same -32 -mips32r2
# RUN: %same -64 -EL -KPIC

        a = b + 4
        b = c
c: nop
        .globl a
        .word a, b, d, e
        d = u + 8
        .set e, 1
        .set e, 2
        .word e
        .eqv f, e+1
        .set e, 5
        .word f
        .equ g, (2f-c)/4
2: .word g
        .weak w
        w = c
        .word w
        la $4, a
        .weakref r, tgt
        .word r
        .comm cm,100
        .comm cm2,3,16
        .local lc
        .comm lc,20,8
        .lcomm l2,4
        lw $4,l2
        lw $4,cm2
        .hidden a, c
        .type c,@function
        .size c,8
        al = c
        .protected u
        "a b": .word "a b"
