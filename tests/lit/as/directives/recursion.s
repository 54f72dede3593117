# Macros that call themselves, repeats and conditionals.
#
# RUN: %same -32 -mips32r2
# RUN: %same -64 -EL -KPIC

        .macro m n
l\n\()_x: .word \@
        .if \n
        m "(\n-1)"
        .endif
        .endm
        .macro r n
        .word \n
        .if \n
        r (\n-1)
        .exitm
        .word 99
        .endif
        .word 77
        .endm
        r 3

        .irp r,1,2,3
        addu $\r,$\r,$\r
        .endr
        .irpc c,123
        .byte \c
        .endr
        .irp x
        .byte 1\x
        .endr
        .irp x, a b c
\x: .byte 1
        .endr
        i=0
        .rept 3
        .rept 2
        .byte i
        i=i+1
        .endr
        .endr
        .rept 0
        bad
        .endr
        .rept 2; .byte 7; .endr; .byte 8

        .if 0
        .if 1
        bad
        .else
        bad
        .endif
        .elseif 1
        .byte 1
        .else
        .byte 2
        .endif
        .ifdef x
        .byte 3
        .else
        .byte 4
        .endif
        .ifc a,a
        .byte 5
        .endif
        .ifnc "a b", "a b"
        .byte 6
        .endif
        .ifeqs "a","a"; .byte 7; .endif
        .if 0; .byte 1; .else; .byte 9; .endif
        .ifc $4,$4
        .byte 10
        .endif
