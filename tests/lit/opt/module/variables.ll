; RUN: %{after} -passes=variables,simplify %s | FileCheck %s
; A variable that only this module's code can reach folds if nothing writes it, and goes if nothing reads it.

@never_written = internal global i32 7
@never_read = internal global i32 0
@in_section = internal global i32 1, section "table"
@in_assembly = internal global i32 2
@retained = internal global i32 3
@llvm.used = appending global [1 x ptr] [ptr @retained], section "llvm.metadata"

; CHECK-LABEL: function @folded:
; CHECK-NOT: store
; CHECK: return [7]
define i32 @folded() {
  %r = load i32, ptr @never_written
  store i32 %r, ptr @never_read
  ret i32 %r
}

; CHECK-LABEL: function @kept:
; CHECK: load i32 @in_section
; CHECK: load i32 @in_assembly
; CHECK: load i32 @retained
define i32 @kept() {
  call void asm sideeffect "# in_assembly", ""()
  %a = load i32, ptr @in_section
  %b = load i32, ptr @in_assembly
  %c = load i32, ptr @retained
  %sum = add i32 %a, %b
  %r = add i32 %sum, %c
  ret i32 %r
}
