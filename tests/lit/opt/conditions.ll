; RUN: %{after} -passes=simplify %s | FileCheck %s
; What a branch shows holds where it dominates, and nowhere else.  Addresses compare only where the linker has no say.

@one = global i32 0
@other = global i32 0
@optional = extern_weak global i32

; CHECK-LABEL: function @implied:
; CHECK: compare
; CHECK-NOT: compare
; CHECK-LABEL: function @not_implied:
; CHECK-COUNT-2: compare
define i1 @implied(i32 %x) {
  %c = icmp ult i32 %x, 10
  br i1 %c, label %small, label %large
small:
  %d = icmp slt i32 %x, 20
  ret i1 %d
large:
  ret i1 false
}

define i1 @not_implied(i32 %x) {
  %c = icmp slt i32 %x, 10
  br i1 %c, label %small, label %large
small:
  %d = icmp ult i32 %x, 20
  ret i1 %d
large:
  ret i1 false
}

; CHECK-LABEL: function @constant_switch:
; CHECK-NOT: switch
; CHECK: return [20]
define i32 @constant_switch() {
  switch i32 2, label %no [i32 1, label %no  i32 2, label %yes]
yes:
  ret i32 20
no:
  ret i32 0
}

; CHECK-LABEL: function @distinct:
; CHECK: return [0]
define i1 @distinct() {
  %c = icmp eq ptr @one, @other
  ret i1 %c
}

; CHECK-LABEL: function @past_the_end:
; CHECK: compare
define i1 @past_the_end() {
  %end = getelementptr i32, ptr @one, i32 1
  %c = icmp eq ptr %end, @other
  ret i1 %c
}

; CHECK-LABEL: function @weak:
; CHECK: compare
define i1 @weak() {
  %c = icmp eq ptr @optional, null
  ret i1 %c
}
