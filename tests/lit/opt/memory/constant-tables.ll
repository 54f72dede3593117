; RUN: %{after} -passes=constant-tables %s | FileCheck %s
; A local copy of a constant table goes, unless it is changed or its address is seen.

@table = private constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 4
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)

; CHECK-LABEL: function @only_read:
; CHECK-NOT: alloca
; CHECK: index i32 @table
define i32 @only_read(i32 %i) {
  %copy = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i32(ptr %copy, ptr @table, i32 16, i1 false)
  %p = getelementptr i32, ptr %copy, i32 %i
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: function @changed:
; CHECK: alloca
define i32 @changed(i32 %i) {
  %copy = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i32(ptr %copy, ptr @table, i32 16, i1 false)
  store i32 0, ptr %copy
  %p = getelementptr i32, ptr %copy, i32 %i
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: function @compared:
; CHECK: alloca
define i1 @compared(ptr %p) {
  %copy = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i32(ptr %copy, ptr @table, i32 16, i1 false)
  %r = icmp eq ptr %copy, %p
  ret i1 %r
}
