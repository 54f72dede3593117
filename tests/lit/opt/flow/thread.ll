; RUN: %{after} -passes=thread %s | FileCheck %s
; An edge that decides the next branch goes straight to its outcome, unless that would copy what must be unique.

declare void @a()
declare void @b()

; CHECK-LABEL: function @decided:
; CHECK: branch
; CHECK-NOT: branch
; CHECK-LABEL: function @with_label:
; CHECK-COUNT-2: branch
define void @decided(i1 %c) {
  br i1 %c, label %first, label %join
first:
  call void @a()
  br label %join
join:
  %was_first = phi i1 [true, %first], [false, %0]
  br i1 %was_first, label %second, label %end
second:
  call void @b()
  br label %end
end:
  ret void
}

define void @with_label(i1 %c) {
  br i1 %c, label %first, label %join
first:
  call void @a()
  br label %join
join:
  %was_first = phi i1 [true, %first], [false, %0]
  call void asm sideeffect "only_once:", ""()
  br i1 %was_first, label %second, label %end
second:
  call void @b()
  br label %end
end:
  ret void
}
