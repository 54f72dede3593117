; RUN: %{after} -passes=short-divisions %s | FileCheck %s
; A division of 64 bits first tries the 32-bit instruction, but not for size, nor where a shift serves.

; CHECK-LABEL: function @remainder:
; CHECK-DAG: urem
; CHECK-DAG: srem
define i64 @remainder(i64 %a, i64 %b) {
  %r = srem i64 %a, %b
  ret i64 %r
}

; CHECK-LABEL: function @by_eight:
; CHECK-NOT: branch
define i64 @by_eight(i64 %a) {
  %r = sdiv i64 %a, 8
  ret i64 %r
}

; CHECK-LABEL: function @for_size:
; CHECK-NOT: branch
define i64 @for_size(i64 %a, i64 %b) optsize {
  %r = udiv i64 %a, %b
  ret i64 %r
}
