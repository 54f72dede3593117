; RUN: %{after} -passes=simplify %s | FileCheck %s
; Calls of the C library, and the questions that the pass `answer` settles.

@text = private constant [4 x i8] c"abc\00"
declare i32 @strlen(ptr)
declare ptr @__memcpy_chk(ptr, ptr, i32, i32)
declare i1 @llvm.is.constant.i32(i32)
declare i32 @llvm.objectsize.i32.p0(ptr, i1, i1, i1)

; CHECK-LABEL: function @length:
; CHECK: return [3]
define i32 @length() {
  %r = call i32 @strlen(ptr @text)
  ret i32 %r
}

; CHECK-LABEL: function @freestanding:
; CHECK: call i32 @strlen
define i32 @freestanding() "no-builtins" {
  %r = call i32 @strlen(ptr @text)
  ret i32 %r
}

; CHECK-LABEL: function @checked:
; CHECK: @llvm.memcpy [%0
; CHECK: call i32 @__memcpy_chk [%0, %1 nocapture, 41, 40]
define void @checked(ptr %p, ptr %q) {
  call ptr @__memcpy_chk(ptr %p, ptr %q, i32 40, i32 40)
  call ptr @__memcpy_chk(ptr %p, ptr %q, i32 41, i32 40)
  ret void
}

; CHECK-LABEL: function @never_constant:
; CHECK: return [0]
define i1 @never_constant(i32 %x) {
  %r = call i1 @llvm.is.constant.i32(i32 %x)
  ret i1 %r
}

; CHECK-LABEL: function @known_size:
; CHECK: return [6]
define i32 @known_size() {
  %v = alloca [10 x i8]
  %p = getelementptr i8, ptr %v, i32 4
  %r = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 false, i1 true, i1 false)
  ret i32 %r
}

; CHECK-LABEL: function @unknown_size:
; CHECK: return [-1]
define i32 @unknown_size(ptr %p) {
  %r = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 false, i1 true, i1 false)
  ret i32 %r
}

declare ptr @find()
declare ptr @memmove(ptr, ptr, i32)
declare i32 @personality(...)

; The invoke goes, and an exception from the call before it must still pass the landing pad by.
; CHECK-LABEL: function @folded_invoke:
; CHECK-NOT: landing
; CHECK: return
; CHECK-NOT: landing
define ptr @folded_invoke(ptr %from) personality ptr @personality {
  %to = call ptr @find()
  %same = invoke ptr @memmove(ptr %to, ptr %from, i32 0) to label %done unwind label %pad
done:
  ret ptr %same
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  ret ptr null
}
