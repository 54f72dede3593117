; Only the constants that are loaded from memory take room there.
;
; RUN: hilo llc %{n64} %s -o - | FileCheck %s --implicit-check-not=.8byte --implicit-check-not=.4byte

define i64 @by_instructions() {
  ret i64 5000000000
}

define float @single() {
  ret float 1.5
}

; CHECK: .8byte {{4591870180066957722|0x3fb999999999999a}}
define double @from_memory() {
  ret double 0.1
}
