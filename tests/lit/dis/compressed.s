# Symbols say which code is compressed.  In a MIPS16 delay slot, the PC is the jump's.
#
# RUN: mips-linux-gnu-as -EL -mips32r2 %s -o %t.o && hilo dis %t.o | FileCheck %s
# RUN: mips-linux-gnu-as -EL -mips32r2 --defsym MICRO=1 %s -o %t.o && hilo dis %t.o | FileCheck %s --check-prefix=MICRO

        .set    noreorder
.ifdef MICRO
        .set    micromips
small:  lwm     $16-$18, $31, 512($sp)
        movep   $4, $21, $2, $18
        b16     small
        nop
        .set    nomicromips
.else
        .set    mips16
small:  save    $4-$5, 200, $31, $16-$18
        addu    $2, $2, $3
        jr      $31
        .half   0xb201
        .set    nomips16
.endif
        .align  2
large:  addu    $2, $2, $3

# CHECK:      0: f118 64f9 save a0-a1,200,ra,s0-s2
# CHECK-NEXT: 4: e269 addu v0,v1
# CHECK-NEXT: 6: e820 jr ra
# CHECK-NEXT: 8: b201 lw v0,8 <small+0x8>
# CHECK:      c: 00431021 addu v0,v0,v1

# MICRO:      0: 227d 5200 lwm s0-s2,ra,512(sp)
# MICRO-NEXT: 4: 85d4 movep a0,s5,v0,s2
# MICRO-NEXT: 6: cfff b 6 <small+0x6>
# MICRO:      c: 00431021 addu v0,v0,v1
