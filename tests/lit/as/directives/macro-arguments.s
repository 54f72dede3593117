# How arguments are split and substituted, in both syntaxes.  The strings show what each parameter became.
#
# RUN: %same -32 -mips32r2

        .data
        .macro show a b c
        .asciz "[\a][\b][\c]"
        .endm
        show(1, 2, 3)
        show (a b) c
        show a + b  c
        show a -1 +2
        show "a b" "c, d"e
        show 'a, ' , 'b
        show a, %lo(x) y
        show a $4 $5

        .macro rest first others:vararg
        .asciz "[\first][\others]"
        .endm
        rest 1 2  3 , 4 + 5

        .macro joined a
        .asciz "&a& &a \a\()x \(a\a) x&y"
        .endm
        joined 1

        .irpc character, a b,c
        .asciz "\character"
        .endr
        .irepc character, "a b"
        .asciz "\character"
        .endr
        .irep word, a b,,c,
        .asciz "<\word>"
        .endr

        .ifc a + b, a+b
        .byte 1
        .elsec
        .byte 2
        .endc

        .altmacro
        .macro alternate one two
        LOCAL here
here:   .asciz "[one][\two][two&x]"
        .word here
        .mexit
        .byte 9
        .endm
        alternate <1 + 2>, %3 * 4
        alternate <a!>b, <c>> d
        .macro quoted text
        .asciz text
        .endm
        quoted "x y!z"
        .irp number, %1 + 1, <p q>
        .asciz "number"
        .endr
        .noaltmacro
        show <a> %1
