; RUN: %{after} -passes=parameters %s | FileCheck %s
; A function whose calls are all known loses the parameters that are unused or constant, and an unused result.

@g = global i32 0
@pointer = global ptr @escapes

define internal i32 @known(i32 %unused, i32 %constant, i32 %varying) {
  store volatile i32 %constant, ptr @g
  store volatile i32 %varying, ptr @g
  ret i32 0
}

define internal void @escapes(i32 %unused) {
  store volatile i32 0, ptr @g
  ret void
}

; CHECK-LABEL: function @caller:
; CHECK: call @known [1]
; CHECK: call @known [2]
; CHECK: call @escapes [%0]
define void @caller(i32 %x) {
  call i32 @known(i32 %x, i32 9, i32 1)
  call i32 @known(i32 %x, i32 9, i32 2)
  call void @escapes(i32 %x)
  ret void
}
