# Sections, subsections and groups.
#
# RUN: %same -32 -mips32r2
# RUN: %same -64 -EL -KPIC

        .section .a,"ax",@progbits
        nop
        .pushsection .b,"aw"
        .word 1
        .subsection 2
        .word 2
        .subsection 1
x: .word 3
        .popsection
        nop
        .previous
        .word x
        .section .t,"axG",@progbits,grp,comdat
        nop
        .section .t2,"a?",@progbits
        .word 1
        .section .t,"axG",@progbits,grp2,comdat
        nop
        .section .u,"a",@progbits,unique,1
        .byte 1
        .section .u,"a",@progbits,unique,2
y: .byte 2
        .section .lo,"ao",@progbits,y
        .word y
        .section .tbss,"awT",@nobits
t: .space 8
        .section .init_array,"aw"
        .word x
        .section .note.foo,"a"
        .section .rodata.cst8,"aM",@progbits,8
        .byte 1
        .section .text.foo
        .section .bss.x
        .section .sdata.y,"aw"
        .section .r,"aR"
        .section .comment
        .section .g,"axG",@progbits,.g,comdat
        .text 1
        nop
        .text
        .word 5
        .ident "hi"
        .version "1"
