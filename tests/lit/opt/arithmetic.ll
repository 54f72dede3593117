; RUN: %{after} -passes=simplify %s | FileCheck %s
; Rules for numbers.  tests/unit/folding.c checks that those for integers are right; this checks that they apply.

; CHECK-LABEL: function @sums:
; CHECK: add nsw i32 %0, 7
define i32 @sums(i32 %x) {
  %a = add nsw i32 %x, 3
  %b = add nsw i32 %a, 4
  ret i32 %b
}

; CHECK-LABEL: function @one_flag:
; CHECK: add i32 %0, 7
define i32 @one_flag(i32 %x) {
  %a = add i32 %x, 3
  %b = add nsw i32 %a, 4
  ret i32 %b
}

; CHECK-LABEL: function @cannot_wrap:
; CHECK: return [{{-1|1|true}}]
define i1 @cannot_wrap(i32 %x) {
  %a = add nsw i32 %x, 1
  %c = icmp sgt i32 %a, %x
  ret i1 %c
}

; CHECK-LABEL: function @may_wrap:
; CHECK: compare
define i1 @may_wrap(i32 %x) {
  %a = add i32 %x, 1
  %c = icmp sgt i32 %a, %x
  ret i1 %c
}

; CHECK-LABEL: function @rotation:
; CHECK: @llvm.fshr
define i32 @rotation(i32 %x) {
  %up = shl i32 %x, 5
  %down = lshr i32 %x, 27
  %r = or i32 %up, %down
  ret i32 %r
}

; Code that handles secrets relies on a mask to stay one.
; CHECK-LABEL: function @mask:
; CHECK-NOT: select
; CHECK: return
define i32 @mask(i1 %c, i32 %x) {
  %m = sext i1 %c to i32
  %r = and i32 %m, %x
  ret i32 %r
}

; CHECK-LABEL: function @by_zero:
; CHECK: sdiv
define i32 @by_zero() {
  %r = sdiv i32 1, 0
  ret i32 %r
}

; CHECK-LABEL: function @negative_zero:
; CHECK: return [%0]
define float @negative_zero(float %x) {
  %r = fadd float %x, -0.0
  ret float %r
}

; CHECK-LABEL: function @positive_zero:
; CHECK: fadd
define float @positive_zero(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}

; The bits of a NaN are the processor's to choose.
; CHECK-LABEL: function @invalid:
; CHECK: fsub
define double @invalid() {
  %r = fsub double 0x7FF0000000000000, 0x7FF0000000000000
  ret double %r
}
