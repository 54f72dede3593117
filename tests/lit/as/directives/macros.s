# Macros: arguments by position and name, recursion, nested definitions, and names that hide instructions.
#
# RUN: %same -32 -mips32r2
# RUN: %same -64 -EL -KPIC

        .macro m a b=2 c:vararg
        .word \a,\b
        .ifnb \c
        .byte \c
        .endif
        .endm
        m 1
        m 1 3
        m 1,,4,5,6
        m b=7 a=8
        m 1+2 3
        m 1 + 2, 3
        m "1 + 2" 5
        m 1 -2

        .macro ld2 r, addr
        lw \r,\addr
        .endm
        ld2 $4, 8($5)
        ld2 $4 8($5)
        ld2 $4, %lo(x)($5)
        ld2 $4, (4 + 4)($5)
        ld2 $4, 8 ($5)

        .macro LEAF name
        .globl \name; .ent \name; \name: .frame $sp,0,$31
        .endm
        .macro END name; .end \name; .size \name,.-\name; .endm
        LEAF foo
        jr $31
        END foo
        .macro nop
        .word 5
        .endm
        nop
        .purgem nop
        nop
        .macro .my x
        .ascii "\x"
        .endm
        .my hello
        .macro outer n
        .macro inner\n v
        .byte \n,\v
        .endm
        .endm
        outer 1
        inner1 2
        .macro s t
        .ascii "\t\n"
        .endm
        s "a,b"
        .macro k a:req, b = 4
        .byte \a\b
        .endm
        k 1
