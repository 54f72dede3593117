; RUN: %{after} -passes=simplify %s | FileCheck %s
; A load takes its value from an earlier store or from a constant, unless something between may have changed it.

@fixed = constant i32 5
@replaceable = weak constant i32 5
declare void @unknown()

; CHECK-LABEL: function @other_type:
; CHECK: return [1]
define i32 @other_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 0.0, ptr %q, !tbaa !4
  %r = load i32, ptr %p, !tbaa !3
  ret i32 %r
}

; CHECK-LABEL: function @same_type:
; CHECK: load
define i32 @same_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i32 0, ptr %q, !tbaa !3
  %r = load i32, ptr %p, !tbaa !3
  ret i32 %r
}

; CHECK-LABEL: function @punned:
; CHECK: return [1065353216]
define i32 @punned(ptr %p) {
  store i32 1, ptr %p, !tbaa !3
  store float 1.0, ptr %p, !tbaa !4
  %r = load i32, ptr %p, !tbaa !3
  ret i32 %r
}

; CHECK-LABEL: function @restricted:
; CHECK: return [1]
define i32 @restricted(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 0, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: function @barriers:
; CHECK: call
; CHECK: load
; CHECK: fence
; CHECK: load
; CHECK: load volatile
define i32 @barriers(ptr %p) {
  store i32 1, ptr %p
  call void @unknown()
  %a = load i32, ptr %p
  fence acquire
  %b = load i32, ptr %p
  %c = load volatile i32, ptr %p
  %r = add i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: function @constants:
; CHECK-NOT: @fixed
; CHECK: load i32 @replaceable
; CHECK: add i32 %{{[0-9]+}}, 5
define i32 @constants() {
  %a = load i32, ptr @fixed
  %b = load i32, ptr @replaceable
  %r = add i32 %a, %b
  ret i32 %r
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
