# Expressions, and the directives that write data.
#
# RUN: %same -32 -mips32r2
# RUN: %same -64 -EL -KPIC

        .data
        .word 1+2*3, 1<<2+1, 1|2+4, 7&3==3, -1>>60, 5%3, -7/2, !0, ~5, 1&&2, 0||0, 3!1, 'a, 'b', '\n, 0b101, 017, 0xFF, 1<2, 1<>1
        .align 2
        .ascii "a\tb\101\x41\"", "c" "d"
        .asciz "x","y"
        .string16 "ab"
        .float 1.5, -0.1, 1e10, 0f2.5
        .double 3.141592653589793, 1e-310, .5, 5.
        .octa 0x112233445566778899aabbccddeeff00, 1, -1
        .quad -1, 0x8000000000000000
1: .fill 3,2,0x1234
        .fill 2,8,-1
        .fill 2,3,0x123456
        .space 200,7
        .balignw 8,0x1122
        .byte 1
        .p2align 4,,3
        .p2align 3,0xff
2:
        .dc.b 1
        .ds.w 2
        .dcb.l 2,5
        .hword 2b-1b
