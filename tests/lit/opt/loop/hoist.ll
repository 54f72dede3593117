; RUN: %{after} -passes=hoist %s | FileCheck %s
; A load leaves a loop that cannot change it, if it is sure to run or cannot fault.

; CHECK-LABEL: function @invariant:
; CHECK: load
; CHECK: phi
; CHECK-NOT: load
; CHECK-LABEL: function @may_change:
; CHECK: phi
; CHECK: load
define void @invariant(ptr noalias %p, ptr %q, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %x = load i32, ptr %p
  %to = getelementptr i32, ptr %q, i32 %i
  store i32 %x, ptr %to
  %next = add i32 %i, 1
  %c = icmp ne i32 %next, %n
  br i1 %c, label %loop, label %end
end:
  ret void
}

define void @may_change(ptr %p, ptr %q, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %x = load i32, ptr %p
  %to = getelementptr i32, ptr %q, i32 %i
  store i32 %i, ptr %to
  %next = add i32 %i, %x
  %c = icmp ne i32 %next, %n
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: function @may_fault:
; CHECK: phi
; CHECK: load
define i32 @may_fault(ptr %p, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %body]
  %c = icmp slt i32 %i, %n
  br i1 %c, label %body, label %end
body:
  %x = load i32, ptr %p
  %next = add i32 %i, %x
  br label %loop
end:
  ret i32 %i
}

; CHECK-LABEL: function @in_register:
; CHECK: load
; CHECK: phi
; CHECK-NOT: {{load|store}}
; CHECK: branch
; CHECK: store
define void @in_register(ptr %p, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %x = load i32, ptr %p
  %sum = add i32 %x, %i
  store i32 %sum, ptr %p
  %next = add i32 %i, 1
  %c = icmp ne i32 %next, %n
  br i1 %c, label %loop, label %end
end:
  ret void
}
