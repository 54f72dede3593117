; Values that registers already hold, and the instructions that paths have in common.
;
; RUN: hilo llc %{o32} -relocation-model=static %s -o - | FileCheck %s

declare void @first(i32, i32, i32)
declare void @second(i32, i32, i32)

; The branch has shown that the result is in place.
define i32 @known_from_branch(ptr %p, ptr %q) nounwind optsize {
; CHECK-LABEL: known_from_branch:
; CHECK:       , 47
; CHECK-NOT:   , 47
; CHECK:       .end
  %a = load volatile i32, ptr %p
  %is_slash = icmp eq i32 %a, 47
  br i1 %is_slash, label %slash, label %other
slash:
  store volatile i32 47, ptr %q
  ret i32 0
other:
  ret i32 1
}

; Both arms end in the same instructions, in another order.
define void @reordered_tails(i1 %c, ptr %p, i32 %x) nounwind optsize {
; CHECK-LABEL: reordered_tails:
; CHECK:       sw $6, 8($5)
; CHECK-NOT:   sw $6, 8($5)
; CHECK:       .end
  %late = getelementptr i8, ptr %p, i32 8
  %next = getelementptr i8, ptr %p, i32 4
  br i1 %c, label %one, label %other
one:
  store i32 %x, ptr %late
  store i32 0, ptr %p
  br label %done
other:
  store i32 %x, ptr %late
  store i32 0, ptr %next
  br label %done
done:
  call void asm sideeffect "", ""()
  ret void
}

define void @equal_heads(ptr %p, i32 %x, i32 %y, i1 %c) nounwind optsize {
; CHECK-LABEL: equal_heads:
; CHECK:       1234
; CHECK-NOT:   1234
; CHECK:       .end
  br i1 %c, label %one, label %other
one:
  tail call void @first(i32 1, i32 1234, i32 2)
  ret void
other:
  tail call void @second(i32 3, i32 1234, i32 4)
  ret void
}
