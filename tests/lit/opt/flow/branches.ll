; RUN: %{after} -mcpu=mips2 -passes=branches,promote,simplify %s | FileCheck %s
; RUN: %{after} -passes=branches,promote,simplify %s | FileCheck %s --check-prefix=MOVES

; MOVES-NOT: = phi

; CHECK-LABEL: function @as_written:
; CHECK: branch
; CHECK: phi
define i32 @as_written(i32 %x) {
  %home = alloca i32
  store i32 %x, ptr %home
  %value = load i32, ptr %home
  %c = icmp slt i32 %value, 7
  %r = select i1 %c, i32 5, i32 900
  ret i32 %r
}

; CHECK-LABEL: function @mask:
; CHECK-NOT: branch
define i32 @mask(i32 %x) {
  %home = alloca i32
  store i32 %x, ptr %home
  %value = load i32, ptr %home
  %c = icmp slt i32 %value, 7
  %r = select i1 %c, i32 255, i32 0
  ret i32 %r
}

; CHECK-LABEL: function @already_optimised:
; CHECK-NOT: branch
define i32 @already_optimised(i32 %x) {
  %c = icmp slt i32 %x, 7
  %r = select i1 %c, i32 5, i32 900
  ret i32 %r
}

!llvm.ident = !{!0}
!0 = !{!"clang version 22.1.0"}
