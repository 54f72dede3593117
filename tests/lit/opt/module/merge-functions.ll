; RUN: %{after} -passes=merge-functions %s | FileCheck %s
; Equal functions become one, unless their addresses could tell them apart.  What nothing reaches is dropped.

@g = global i32 0

define internal void @first() {
  store volatile i32 1, ptr @g
  ret void
}

define internal void @equal() {
  store volatile i32 1, ptr @g
  ret void
}

define internal void @compared() {
  store volatile i32 1, ptr @g
  ret void
}

define internal void @different() {
  store volatile i32 2, ptr @g
  ret void
}

; CHECK-NOT: function @equal:
; CHECK-LABEL: function @caller:
; CHECK-COUNT-2: call @first
; CHECK: call @different
; CHECK: return [@compared]
; CHECK-NOT: function @unused:
define ptr @caller() {
  call void @first()
  call void @equal()
  call void @different()
  ret ptr @compared
}

define internal void @unused() {
  ret void
}
