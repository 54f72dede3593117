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

; A caller learns the range of its callee's result, even where the call must stay.  Linux counts on that to remove calls of
; functions that its configuration lacks.

declare void @effect()
declare void @missing()

define internal i1 @never() {
  call void @effect()
  ret i1 false
}

define internal i1 @passes_on() {
  %r = call i1 @never()
  ret i1 %r
}

; CHECK-LABEL: function @constant:
; CHECK: call i1 @passes_on
; CHECK-NOT: @missing
; CHECK: return
define void @constant() {
  %c = call i1 @passes_on()
  br i1 %c, label %dead, label %end
dead:
  call void @missing()
  br label %end
end:
  ret void
}

define i32 @small(i1 %c) {
  call void @effect()
  br i1 %c, label %one, label %other
one:
  ret i32 2
other:
  ret i32 5
}

; CHECK-LABEL: function @range:
; CHECK: compare {{.*}} %{{[0-9]+}}, 5
; CHECK-NOT: compare
; CHECK: return
define i1 @range(i1 %c) {
  %r = call i32 @small(i1 %c)
  %known = icmp ult i32 %r, 6
  %open = icmp eq i32 %r, 5
  %both = and i1 %known, %open
  ret i1 %both
}

define weak i32 @weak_zero() {
  ret i32 0
}

define i32 @traceable() noinline {
  ret i32 0
}

; CHECK-LABEL: function @unknown:
; CHECK: add
define i32 @unknown() {
  %a = call i32 @weak_zero()
  %b = call i32 @traceable()
  %r = add i32 %a, %b
  ret i32 %r
}
