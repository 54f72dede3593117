; RUN: %{after} -passes=simplify,rotate,unroll %s | FileCheck %s
; A loop tests at its bottom, and one that folds away entirely is unrolled.  Assembly is never copied.

declare void @use(i32)

; CHECK-LABEL: function @rotated:
; CHECK: branch
; CHECK: call @use
; CHECK-NOT: jump
; CHECK: branch
define void @rotated(i32 %n) {
  br label %test
test:
  %i = phi i32 [0, %0], [%next, %body]
  %c = icmp slt i32 %i, %n
  br i1 %c, label %body, label %end
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %test
end:
  ret void
}

; CHECK-LABEL: function @unrolled:
; CHECK-NOT: phi
; CHECK: return [1]
define i32 @unrolled() {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %next = add i32 %i, 1
  %c = icmp ne i32 %next, 2
  br i1 %c, label %loop, label %end
end:
  ret i32 %i
}

; CHECK-LABEL: function @with_label:
; CHECK: phi
define void @with_label() {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  call void asm sideeffect "only_once:", ""()
  %next = add i32 %i, 1
  %c = icmp ne i32 %next, 2
  br i1 %c, label %loop, label %end
end:
  ret void
}
