; RUN: %{after} -passes=simplify,common-code %s | FileCheck %s

declare void @use(i32)
declare void @may_exit() memory(none)

; CHECK-LABEL: function @both_ways:
; CHECK: load
; CHECK: add i32
; CHECK: branch
; CHECK-NOT: load
; CHECK-LABEL: function @after_store:
define void @both_ways(i1 %c, ptr %p) {
  br i1 %c, label %one, label %other
one:
  %a = load i32, ptr %p
  %b = add nsw i32 %a, 1
  call void @use(i32 %b)
  ret void
other:
  %x = load i32, ptr %p
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  ret void
}

; CHECK-NOT: load
; CHECK: branch
define i32 @after_store(i1 %c, ptr %p, ptr %q) {
  br i1 %c, label %one, label %other
one:
  store i32 0, ptr %q
  %a = load i32, ptr %p
  ret i32 %a
other:
  %x = load i32, ptr %p
  ret i32 %x
}

; CHECK-LABEL: function @after_call:
; CHECK-NOT: load
; CHECK: branch
define i32 @after_call(i1 %c, ptr %p) {
  br i1 %c, label %one, label %other
one:
  call void @may_exit()
  %a = load i32, ptr %p
  ret i32 %a
other:
  %x = load i32, ptr %p
  ret i32 %x
}
