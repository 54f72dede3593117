; The searches that LLVM's vectoriser makes for loops that stop early or remember their last match.
;
; RUN: %execute %s --on o32-be,msa | FileCheck %s
; CHECK:      4 9
; CHECK-NEXT: 1 30
; CHECK-NEXT: 0 40

@format = private constant [7 x i8] c"%d %d\0A\00"

define void @search(<4 x i32> %values) {
  %mask = icmp sgt <4 x i32> %values, zeroinitializer
  %first = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %mask, i1 false)
  %last = call i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32> %values, <4 x i1> %mask, i32 9)
  call i32 (ptr, ...) @printf(ptr @format, i32 signext %first, i32 signext %last)
  ret void
}

define i32 @main() {
  call void @search(<4 x i32> zeroinitializer)
  call void @search(<4 x i32> <i32 -1, i32 20, i32 30, i32 0>)
  call void @search(<4 x i32> <i32 10, i32 0, i32 0, i32 40>)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1>, i1)
declare i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32>, <4 x i1>, i32)
