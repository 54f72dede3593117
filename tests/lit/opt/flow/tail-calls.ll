; RUN: %{after} -passes=tail-calls,recursion %s | FileCheck %s
; A last call may reuse the frame, or become a loop, only if nothing can reach the frame.

declare void @use(ptr)
declare i32 @setjmp(ptr) returns_twice

; CHECK-LABEL: function @marked:
; CHECK: call @use [%0] tail
define void @marked(ptr %p) {
  call void @use(ptr %p)
  ret void
}

; CHECK-LABEL: function @escaped:
; CHECK-NOT: tail
define void @escaped(ptr %p) {
  %v = alloca i32
  call void @use(ptr %v)
  call void @use(ptr %p)
  ret void
}

; CHECK-LABEL: function @after_setjmp:
; CHECK-NOT: tail
define void @after_setjmp(ptr %p) {
  call i32 @setjmp(ptr %p)
  call void @use(ptr %p)
  ret void
}

; CHECK-LABEL: function @walk:
; CHECK: phi
; CHECK-NOT: call
; CHECK-LABEL: function @weak_walk:
; CHECK: call @weak_walk
define void @walk(ptr %p) {
  %next = load volatile ptr, ptr %p
  call void @walk(ptr %next)
  ret void
}

define weak void @weak_walk(ptr %p) {
  %next = load volatile ptr, ptr %p
  call void @weak_walk(ptr %next)
  ret void
}
