; A far jump in position-independent code parks $ra below the frame, and tells the unwinder of each step.
;
; RUN: hilo llc %{o32} -relocation-model=pic %s -o - | FileCheck %s

define void @leaf(i1 %skips) uwtable {
; CHECK-LABEL: leaf:
; CHECK:       addiu $sp, $sp, -16
; CHECK-NEXT:  .cfi_def_cfa_offset 16
; CHECK-NEXT:  sw $ra, 0($sp)
; CHECK-NEXT:  .cfi_offset 31, -16
; CHECK:       jr $1
; CHECK-NEXT:  addiu $sp, $sp, 16
; CHECK-NEXT:  .cfi_def_cfa_offset 0
; CHECK-NEXT:  .cfi_restore 31
  br i1 %skips, label %out, label %long
long:
  call void asm sideeffect ".space 200000", ""()
  br label %out
out:
  call void asm sideeffect "nop", ""()
  ret void
}

; The frame pointer does not move, and the frame holds $ra already.
define void @varying(i1 %skips, i32 %size) uwtable {
; CHECK-LABEL: varying:
; CHECK:       .cfi_offset 31, -4
; CHECK:       .cfi_def_cfa 30,
; CHECK:       addiu $sp, $sp, -16
; CHECK-NOT:   .cfi
; CHECK:       .space
  %array = alloca i8, i32 %size
  br i1 %skips, label %out, label %long
long:
  call void asm sideeffect ".space 200000", ""()
  br label %out
out:
  call void asm sideeffect "nop", "r"(ptr %array)
  ret void
}
