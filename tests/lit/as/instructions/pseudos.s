# Macro instructions for arithmetic, constants and branches.
#
# RUN: %same -32 -mips2
# RUN: %same -32 -mips32r2 -EL --trap
# RUN: %same -32 -mips32r2 -mmicromips
# RUN: %same -64 --defsym WIDE=1

top:
.irp number, 0, 1, -1, 0x7fff, 0x8000, -0x8000, 0x10000, 0x12345678, 0x7fffffff
  .irp operation, addu, subu, and, nor, sltu, seq, sne, sge, sleu, mul, mulo, div, remu, rol
        \operation $4, $5, \number
  .endr
  .irp branch, beq, blt, bgeu, bgt, blel
        \branch $4, \number, top
  .endr
.endr
.irp operation, seq, sgt, mulou, div, divu, rem, ror
        \operation $4, $5, $6
.endr
        abs     $4, $5
        bge     $0, $4, top
        bgtu    $4, $5, top
        ulw     $4, 1($4)
        ush     $4, 0x7fff($5)
        li.s    $f2, 1.1
        li.d    $4, 2.0
        li.d    $f2, 0.1
.ifdef WIDE
  .irp number, 0xffffffff, 0x123400000000, 0x00ffffffffff0000, 0x123456789abcdef0, 0x8000000000000001
        dli     $4, \number
  .endr
        ddiv    $4, $5, $6
        drol    $4, $5, 40
.endif
