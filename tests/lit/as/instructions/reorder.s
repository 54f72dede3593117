# Under `.set reorder` the assembler fills slots and pads hazards.
#
# RUN: hilo as -mips1 %s -o %t.o && hilo dis -z --no-show-raw-insn %t.o | FileCheck %s
# RUN: %same -mips3 -O0
# RUN: %same -mips3 -O1

# CHECK-LABEL: <fills>:
# CHECK-NEXT:  jr ra
# CHECK-NEXT:  addu v0,a0,a1
fills:  addu    $2, $4, $5
        jr      $31

# CHECK-LABEL: <depends>:
# CHECK-NEXT:  lw v0,0(a0)
# CHECK-NEXT:  nop
# CHECK-NEXT:  beqz v0,
# CHECK-NEXT:  nop
depends:
        lw      $2, 0($4)
        beqz    $2, fills

# An instruction under `.set noreorder` stands in for one of the two nops.
# CHECK-LABEL: <multiplies>:
# CHECK-NEXT:  mflo v0
# CHECK-NEXT:  nop
# CHECK-NEXT:  move v1,a0
# CHECK-NEXT:  mult a0,a1
multiplies:
        mflo    $2
        .set    noreorder
        move    $3, $4
        mult    $4, $5
        .set    reorder

# MIPS I delays a load to an FP register too, which GNU as 2.40 forgets.
# CHECK-LABEL: <floats>:
# CHECK-NEXT:  lwc1 $f0,0(a0)
# CHECK-NEXT:  nop
# CHECK-NEXT:  add.s
floats: lwc1    $f0, 0($4)
        add.s   $f2, $f0, $f0

# Data ends a hazard's reach, once.
# CHECK-LABEL: <datum>:
# CHECK-NEXT:  mflo v0
# CHECK-NEXT:  nop
# CHECK-NEXT:  nop
# CHECK-NEXT:  syscall
datum:  mflo    $2
        .word   0xc
