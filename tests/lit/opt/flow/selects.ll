; RUN: %{after} -passes=selects %s | FileCheck %s
; RUN: %{after} -mcpu=mips2 -passes=selects %s | FileCheck %s --check-prefix=OLD
; A small branch becomes a select where the processor has one, and its arms are safe to run.

; CHECK-LABEL: function @chosen:
; CHECK-NOT: branch
; CHECK: select
; OLD-NOT: select
define i32 @chosen(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %arm, label %end
arm:
  br label %end
end:
  %r = phi i32 [%x, %arm], [%y, %0]
  ret i32 %r
}

; CHECK-LABEL: function @may_fault:
; CHECK: branch
define i32 @may_fault(i1 %c, ptr %p, i32 %y) {
  br i1 %c, label %arm, label %end
arm:
  %x = load i32, ptr %p
  br label %end
end:
  %r = phi i32 [%x, %arm], [%y, %0]
  ret i32 %r
}

; The promise not to wrap held only in the arm.
; CHECK-LABEL: function @loses_flag:
; CHECK: add i32
; CHECK: select
define i32 @loses_flag(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %arm, label %end
arm:
  %sum = add nsw i32 %x, %y
  br label %end
end:
  %r = phi i32 [%sum, %arm], [%y, %0]
  ret i32 %r
}
