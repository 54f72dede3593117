# Values that are known only after the text.
#
# RUN: %same -32 -mips32r2
# RUN: %same -64 -EL -KPIC

        .set noreorder
x: lui $4,%hi(2f-x)
        addiu $4,$4,%lo(2f-x)
        ori $4,$4,(2f-x)&0xffff
        .word 2f-x, ext-., (2f-x)>>1
        .byte 2f-x
        .align 2
        .space 2f-1f
1: nop
2:
        .gpword x
        .reloc x, R_MIPS_32, 2b+4
        .reloc ., R_MIPS_NONE, ext
        nop
