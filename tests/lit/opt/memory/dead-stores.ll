; RUN: %{after} -passes=dead-stores %s | FileCheck %s
; A store goes if nothing can read it first.

declare void @unknown()
declare void @use(ptr)

; CHECK-LABEL: function @overwritten:
; CHECK-NOT: store %0, 1
; CHECK: store %0, 2
define void @overwritten(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: function @before_return:
; CHECK-NOT: store
; CHECK: return
define void @before_return() {
  %v = alloca i32
  call void @use(ptr %v)
  store i32 1, ptr %v
  ret void
}

; CHECK-LABEL: function @may_be_seen:
; CHECK: store %0, 1
; CHECK: store %0, 2
; CHECK: store volatile %0, 3
; CHECK: store %0, 4
; CHECK: store %0, 5
define i32 @may_be_seen(ptr %p, ptr %q) {
  store i32 1, ptr %p
  call void @unknown()
  store i32 2, ptr %p
  %r = load i32, ptr %q
  store volatile i32 3, ptr %p
  store i32 4, ptr %p
  store i8 5, ptr %p
  ret i32 %r
}

; A wipe of secrets hands the address to assembly so that the store stays.
; CHECK-LABEL: function @wiped:
; CHECK: store
define void @wiped() {
  %v = alloca i32
  store i32 0, ptr %v
  call void asm sideeffect "", "r,~{memory}"(ptr %v)
  ret void
}
