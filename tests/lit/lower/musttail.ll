; A forced tail call leaves its result where its caller's belongs.
;
; RUN: not hilo llc %{o32} %s -o - 2>&1 | FileCheck %s
; CHECK: in function 'caller': a musttail call must have the result type of its caller

declare [5 x i64] @callee()

define void @caller() {
  %result = musttail call [5 x i64] @callee()
  ret void
}
