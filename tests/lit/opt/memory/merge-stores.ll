; RUN: %{after} -passes=merge-stores %s | FileCheck %s
; Neighbouring narrow stores become one, unless something may see memory between them.

; CHECK-LABEL: function @joined:
; CHECK: store %0, 513
; CHECK-NOT: store
; CHECK-LABEL: function @read_between:
; CHECK-COUNT-2: store
define void @joined(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 1
  store i8 1, ptr %p, align 2
  store i8 2, ptr %q
  ret void
}

define i8 @read_between(ptr %p, ptr %other) {
  %q = getelementptr i8, ptr %p, i32 1
  store i8 1, ptr %p, align 2
  %r = load i8, ptr %other
  store i8 2, ptr %q
  ret i8 %r
}
