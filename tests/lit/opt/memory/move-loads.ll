; RUN: %{after} -passes=move-loads,simplify %s | FileCheck %s
; A load whose value is at hand on one way into its block moves to the other way, if it is sure to run.

declare void @unknown()
declare void @may_not_return() memory(none)

; CHECK-LABEL: function @moved:
; CHECK: load
; CHECK: phi
; CHECK-NOT: load
; CHECK-LABEL: function @not_sure_to_run:
; CHECK: call @may_not_return
; CHECK: load
define i32 @moved(i1 %c, ptr %p) {
  store i32 1, ptr %p
  br i1 %c, label %call, label %end
call:
  call void @unknown()
  br label %end
end:
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @not_sure_to_run(i1 %c, ptr %p) {
  store i32 1, ptr %p
  br i1 %c, label %call, label %end
call:
  call void @unknown()
  br label %end
end:
  call void @may_not_return()
  %r = load i32, ptr %p
  ret i32 %r
}
