; RUN: %{after} -passes=simplify %s | FileCheck %s
; A call whose result is not used goes only if its callee is known to return and to have no effect.

@g = global i32 0

define i32 @reads() {
  %r = load i32, ptr @g
  ret i32 %r
}

define weak i32 @replaceable() {
  ret i32 0
}

define linkonce_odr i32 @one_of_many() {
  ret i32 0
}

define i32 @reads_device() {
  %r = load volatile i32, ptr @g
  ret i32 %r
}

define void @may_spin(i1 %c) {
  br label %again
again:
  br i1 %c, label %again, label %end
end:
  ret void
}

; CHECK-LABEL: function @caller:
; CHECK-NOT: call
; CHECK: call i32 @replaceable
; CHECK-NEXT: call i32 @one_of_many
; CHECK-NEXT: call i32 @reads_device
; CHECK-NEXT: call @may_spin
define void @caller(i1 %c) {
  call i32 @reads()
  call i32 @replaceable()
  call i32 @one_of_many()
  call i32 @reads_device()
  call void @may_spin(i1 %c)
  ret void
}
