; RUN: %{after} -passes=promote %s | FileCheck %s
; Variables leave memory, in pieces if need be, unless something may see their address.

declare void @use(ptr)

; CHECK-LABEL: function @joined:
; CHECK-NOT: alloca
; CHECK: phi i32
define i32 @joined(i1 %c, i32 %x) {
  %v = alloca i32
  store i32 1, ptr %v
  br i1 %c, label %set, label %end
set:
  store i32 %x, ptr %v
  br label %end
end:
  %r = load i32, ptr %v
  ret i32 %r
}

; CHECK-LABEL: function @copied:
; CHECK-NOT: {{alloca|call}}
; CHECK: return [%0]
define i32 @copied(i32 %x) {
  %a = alloca [2 x i32]
  %b = alloca [2 x i32]
  %a1 = getelementptr i32, ptr %a, i32 1
  store i32 %x, ptr %a1
  call void @llvm.memcpy.p0.p0.i32(ptr %b, ptr %a, i32 8, i1 false)
  %b1 = getelementptr i32, ptr %b, i32 1
  %r = load i32, ptr %b1
  ret i32 %r
}

; CHECK-LABEL: function @first_byte:
; CHECK: return [4]
define i8 @first_byte() {
  %v = alloca i32
  store i32 u0x01020304, ptr %v
  %r = load i8, ptr %v
  ret i8 %r
}

; CHECK-LABEL: function @kept:
; CHECK-COUNT-3: alloca
define i32 @kept(i32 %i) {
  %escapes = alloca i32
  %volatile = alloca i32
  %indexed = alloca [4 x i32]
  call void @use(ptr %escapes)
  store volatile i32 1, ptr %volatile
  store i32 2, ptr %indexed
  %p = getelementptr i32, ptr %indexed, i32 %i
  %r = load i32, ptr %p
  ret i32 %r
}

declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
