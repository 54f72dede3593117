; On o32 a structure ends the FP arguments, even one that fits in the slot that a float leaves free.
; RUN: hilo llc %{o32} %s -o - | FileCheck %s

define double @third(float %first, ptr byval(i32) %second, double %third) {
; CHECK-LABEL: third:
; CHECK-NOT:   $f14
; CHECK:       mtc1 $6, $f0
  ret double %third
}
