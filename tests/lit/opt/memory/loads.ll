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

; The alignment of a variable shows in the low bits of the addresses within it, and so in the accesses of those.

@buffer = global [64 x i8] zeroinitializer, align 8
@elsewhere = external global [64 x i8], align 8
@weak_buffer = weak global [64 x i8] zeroinitializer, align 8

; CHECK-LABEL: function @low_bits:
; CHECK: return [4]
define i32 @low_bits() {
  %v = alloca [4 x i32], align 8
  %p = getelementptr i8, ptr %v, i32 8
  %i = ptrtoint ptr %p to i32
  %low = and i32 %i, 7
  %r = add i32 %low, 4
  ret i32 %r
}

; CHECK-LABEL: function @aligned:
; CHECK: load i32 {{.*}} align 4
; CHECK: load i32 {{.*}} align 2
; CHECK: store {{.*}} align 4
; CHECK: store {{.*}} align 1
define void @aligned(i32 %i) {
  %a = load i32, ptr getelementptr (i8, ptr @buffer, i32 8), align 1
  %b = load i32, ptr getelementptr (i8, ptr @buffer, i32 14), align 1
  %word = getelementptr i32, ptr @buffer, i32 %i
  store i32 %a, ptr %word, align 1
  %byte = getelementptr i8, ptr @buffer, i32 %i
  store i32 %b, ptr %byte, align 1
  ret void
}

; CHECK-LABEL: function @unaligned:
; CHECK: load i32 @elsewhere align 1
; CHECK: store @weak_buffer, {{.*}} align 1
define void @unaligned() {
  %a = load i32, ptr @elsewhere, align 1
  store i32 %a, ptr @weak_buffer, align 1
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
