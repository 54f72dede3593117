; RUN: %{after} -passes=simplify %s | FileCheck %s
; The alignment of a variable shows in the low bits of the addresses within it, and so in the accesses of those.

@buffer = global [64 x i8] zeroinitializer, align 8
@elsewhere = external global [64 x i8], align 8
@replaceable = weak global [64 x i8] zeroinitializer, align 8

; CHECK-LABEL: function @local:
; CHECK: return [4]
define i32 @local() {
  %v = alloca [4 x i32], align 8
  %p = getelementptr i8, ptr %v, i32 8
  %i = ptrtoint ptr %p to i32
  %low = and i32 %i, 7
  %r = add i32 %low, 4
  ret i32 %r
}

; CHECK-LABEL: function @defined:
; CHECK: load i32 {{.*}} align 4
; CHECK: load i32 {{.*}} align 2
; CHECK: store {{.*}} align 4
; CHECK: store {{.*}} align 1
define void @defined(i32 %i) {
  %a = load i32, ptr getelementptr (i8, ptr @buffer, i32 8), align 1
  %b = load i32, ptr getelementptr (i8, ptr @buffer, i32 14), align 1
  %word = getelementptr i32, ptr @buffer, i32 %i
  store i32 %a, ptr %word, align 1
  %byte = getelementptr i8, ptr @buffer, i32 %i
  store i32 %b, ptr %byte, align 1
  ret void
}

; CHECK-LABEL: function @unknown:
; CHECK: load i32 @elsewhere align 1
; CHECK: store @replaceable, {{.*}} align 1
define void @unknown() {
  %a = load i32, ptr @elsewhere, align 1
  store i32 %a, ptr @replaceable, align 1
  ret void
}
