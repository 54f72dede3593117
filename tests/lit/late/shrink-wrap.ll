; An early return runs without a frame, though its argument lives across a call on the other path.  The description of
; the frame follows the code.
;
; RUN: hilo llc %{o32} -relocation-model=static %s -o - | FileCheck %s
; RUN: hilo llc %{n64} -relocation-model=pic %s -o - | FileCheck %s --check-prefix=N64

declare i32 @slow(i32)

define signext i32 @early(i32 signext %x) uwtable {
; CHECK-LABEL: early:
; CHECK-NOT:   $sp, -
; CHECK:       {{beqz?|bnez?}} $4
; CHECK:       addiu $sp, $sp, -24
; CHECK-NEXT:  .cfi_def_cfa{{.*}} 24
; CHECK:       sw $16,
; CHECK:       .cfi_offset {{\$?}}16, -8
; CHECK:       addiu $sp, $sp, 24
; CHECK:       .cfi_def_cfa{{.*}} 0
; N64-LABEL:   early:
; N64-NOT:     %gp_rel
; N64:         {{beqz?|bnez?}} $4
; N64:         %gp_rel(
  %none = icmp eq i32 %x, 0
  br i1 %none, label %out, label %work
work:
  %y = call i32 @slow(i32 signext %x)
  %is_done = icmp eq i32 %y, %x
  br i1 %is_done, label %done, label %again
again:
  call i32 @slow(i32 signext %x)
  br label %done
done:
  %z = call i32 @slow(i32 signext %x)
  %sum = add i32 %x, %z
  br label %out
out:
  %result = phi i32 [ 7, %0 ], [ %sum, %done ]
  ret i32 %result
}

define signext i32 @small(i32 signext %x) nounwind optsize {
; CHECK-LABEL: small:
; CHECK:       addiu $sp, $sp, -24
; CHECK:       {{beqz?|bnez?}} $
  %none = icmp eq i32 %x, 0
  br i1 %none, label %out, label %work
work:
  %y = call i32 @slow(i32 signext %x)
  %sum = add i32 %x, %y
  br label %out
out:
  %result = phi i32 [ 7, %0 ], [ %sum, %work ]
  ret i32 %result
}
