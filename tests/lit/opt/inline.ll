; RUN: %{after} -passes=inline %s | FileCheck %s
; RUN: %{after} -passes=simplify %s | FileCheck %s --check-prefix=FORCED
; Which calls may be inlined.  The callees are smaller than their calls, so no threshold matters.

declare i32 @setjmp(ptr) returns_twice
declare void @may_throw()
declare i32 @__gxx_personality_v0(...)

define i32 @plain(i32 %x) {
  ret i32 %x
}

define i32 @forbidden(i32 %x) noinline {
  ret i32 %x
}

define weak i32 @replaceable(i32 %x) {
  ret i32 %x
}

define i32 @saves(ptr %p) alwaysinline {
  %r = call i32 @setjmp(ptr %p)
  ret i32 %r
}

; CHECK-LABEL: function @caller:
; CHECK-NOT: @plain
; CHECK: call i32 @forbidden [%0]
; CHECK: call i32 @replaceable
; CHECK: call i32 @saves
define i32 @caller(i32 %x, ptr %p) {
  %a = call i32 @plain(i32 %x)
  %b = call i32 @forbidden(i32 %a)
  %c = call i32 @replaceable(i32 %b)
  call i32 @saves(ptr %p)
  ret i32 %c
}

define internal void @throws() alwaysinline {
  call void @may_throw()
  ret void
}

; FORCED-LABEL: function @catcher:
; FORCED: call @may_throw
; FORCED-NEXT: invoked
; FORCED: landing_pad
define i32 @catcher() personality ptr @__gxx_personality_v0 {
  invoke void @throws() to label %done unwind label %pad
done:
  ret i32 0
pad:
  landingpad {ptr, i32} catch ptr null
  ret i32 1
}

define internal void @changes_copy(ptr byval(i32) %p) alwaysinline {
  store i32 0, ptr %p
  ret void
}

; FORCED-LABEL: function @by_value:
; FORCED-NOT: {{store %0|@changes_copy}}
; FORCED: return
define void @by_value(ptr %p) {
  call void @changes_copy(ptr byval(i32) %p)
  ret void
}
