; RUN: %{after} -passes=replace-loops %s | FileCheck %s
; A loop without effects goes if it surely ends, and one that fills an array becomes a call if that is allowed.

; CHECK-LABEL: function @counts:
; CHECK-NOT: branch
; CHECK-LABEL: function @may_not_end:
; CHECK: branch
define void @counts(i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %next = add i32 %i, 1
  %c = icmp ne i32 %next, %n
  br i1 %c, label %loop, label %end
end:
  ret void
}

define void @may_not_end(i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %next = add i32 %i, 2
  %c = icmp ne i32 %next, %n
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: function @fills:
; CHECK: @llvm.memset
; CHECK-LABEL: function @freestanding:
; CHECK-NOT: call
; CHECK: store
define void @fills(ptr %p, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %to = getelementptr i8, ptr %p, i32 %i
  store i8 0, ptr %to
  %next = add i32 %i, 1
  %c = icmp ne i32 %next, %n
  br i1 %c, label %loop, label %end
end:
  ret void
}

define void @freestanding(ptr %p, i32 %n) "no-builtins" {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %to = getelementptr i8, ptr %p, i32 %i
  store i8 0, ptr %to
  %next = add i32 %i, 1
  %c = icmp ne i32 %next, %n
  br i1 %c, label %loop, label %end
end:
  ret void
}
