; RUN: %{after} -passes=unroll-pairs %s | FileCheck %s
; A short counted loop does two rounds for each test, except where size matters.

; CHECK-LABEL: function @for_speed:
; CHECK-COUNT-2: store
; CHECK-LABEL: function @for_size:
; CHECK: store
; CHECK-NOT: store %
define void @for_speed(ptr %p, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %to = getelementptr i32, ptr %p, i32 %i
  store i32 %i, ptr %to
  %next = add i32 %i, 1
  %c = icmp ne i32 %next, %n
  br i1 %c, label %loop, label %end
end:
  ret void
}

define void @for_size(ptr %p, i32 %n) optsize {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %to = getelementptr i32, ptr %p, i32 %i
  store i32 %i, ptr %to
  %next = add i32 %i, 1
  %c = icmp ne i32 %next, %n
  br i1 %c, label %loop, label %end
end:
  ret void
}
