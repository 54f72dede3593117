; RUN: %{after} -passes=skip-empty,merge-blocks %s | FileCheck %s
; Equal blocks become one, and a landing pad that only unwinds further goes.

declare void @report(i32)
declare i32 @__gxx_personality_v0(...)

; CHECK-LABEL: function @equal:
; CHECK: call @report [1]
; CHECK-NOT: call
; CHECK-LABEL: function @kept_apart:
; CHECK-COUNT-2: call @report [1]
define void @equal(i1 %c) {
  br i1 %c, label %one, label %other
one:
  call void @report(i32 1)
  ret void
other:
  call void @report(i32 1)
  ret void
}

define void @kept_apart(i1 %c) {
  br i1 %c, label %one, label %other
one:
  call void @report(i32 1) nomerge
  ret void
other:
  call void @report(i32 1) nomerge
  ret void
}

; CHECK-LABEL: function @idle_pad:
; CHECK-NOT: landing_pad
; CHECK-LABEL: function @busy_pad:
; CHECK: landing_pad
define void @idle_pad() personality ptr @__gxx_personality_v0 {
  invoke void @report(i32 1) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %e
}

define void @busy_pad() personality ptr @__gxx_personality_v0 {
  invoke void @report(i32 1) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad {ptr, i32} cleanup
  call void @report(i32 2)
  resume {ptr, i32} %e
}
