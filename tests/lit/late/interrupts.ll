; Interrupt handlers: nothing is stored before $sp is lowered, and $26 and $27 are used only while interrupts are off.
;
; RUN: hilo llc %{o32} -relocation-model=static -mattr=+noabicalls %s -o - | FileCheck %s

@count = global i32 0

define void @external_controller() nounwind "interrupt"="eic" {
; CHECK-LABEL: external_controller:
; CHECK:       mfc0 $26, $13
; CHECK-NEXT:  mfc0 $27, $14
; CHECK-NEXT:  addiu $sp, $sp, -[[#SIZE:]]
; CHECK-NEXT:  sw $27, [[#EPC:]]($sp)
; CHECK-NEXT:  mfc0 $27, $12
; CHECK-NEXT:  srl $26, $26, 10
; CHECK-NEXT:  sw $27, [[#STATUS:]]($sp)
; CHECK-NEXT:  ins $27, $26, 10, 6
; CHECK-NEXT:  ins $27, $zero, 1, 4
; CHECK-NEXT:  ins $27, $zero, 29, 1
; CHECK-NEXT:  mflo $26
; CHECK-NEXT:  sw $26, [[#LO:]]($sp)
; CHECK-NEXT:  mfhi $26
; CHECK-NEXT:  sw $26, [[#HI:]]($sp)
; CHECK-NEXT:  mtc0 $27, $12
; CHECK-NOT:   {{\$2[67]}}
; CHECK:       {{[[:space:]]di}}
; CHECK-NEXT:  ehb
; CHECK-NEXT:  lw $26, [[#HI]]($sp)
; CHECK-NEXT:  mthi $26
; CHECK-NEXT:  lw $26, [[#LO]]($sp)
; CHECK-NEXT:  mtlo $26
; CHECK:       lw $27, [[#EPC]]($sp)
; CHECK-NEXT:  mtc0 $27, $14
; CHECK-NEXT:  lw $27, [[#STATUS]]($sp)
; CHECK-NEXT:  addiu $sp, $sp, [[#SIZE]]
; CHECK-NEXT:  mtc0 $27, $12
; CHECK-NEXT:  eret
  %old = load volatile i32, ptr @count
  %new = mul i32 %old, %old
  store volatile i32 %new, ptr @count
  ret void
}

define void @vectored() nounwind "interrupt"="hw0" {
; CHECK-LABEL: vectored:
; CHECK-NOT:   $13
; CHECK:       ins $27, $zero, 8, 3
; CHECK-NOT:   mflo
; CHECK:       eret
  store volatile i32 0, ptr @count
  ret void
}
