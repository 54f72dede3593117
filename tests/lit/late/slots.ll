; Where delay slots are filled from, and what stays out of them.
;
; RUN: hilo llc %{o32} -relocation-model=static %s -o - | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: hilo llc %{o32} -relocation-model=static -mbranch-likely %s -o - | FileCheck %s --check-prefix=LIKELY
; RUN: hilo llc %{o32} -relocation-model=static -O0 %s -o - | FileCheck %s --check-prefix=O0
; RUN: hilo llc -mtriple=mipsel-linux-gnu -mcpu=mips32r6 -verify-machineinstrs %s -o - | FileCheck %s --check-prefix=R6

define i32 @from_above(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: from_above:
; CHECK:       jr $ra
; CHECK-NEXT:  addu $2, $4, $5
; O0-LABEL:    from_above:
; O0:          jr $ra
; O0-NEXT:     nop
  %sum = add i32 %a, %b
  ret i32 %sum
}

; The store passes the increment that feeds the branch.
define void @past_increment(ptr %start, ptr %end) nounwind {
; CHECK-LABEL: past_increment:
; CHECK:       bne
; CHECK-NEXT:  sw $zero, -4(
  br label %loop
loop:
  %p = phi ptr [ %start, %0 ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = getelementptr i32, ptr %p, i32 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %out, label %loop
out:
  ret void
}

; A load through a pointer that may be null runs only on its own path.
define void @may_fault(ptr %start) nounwind {
; CHECK-LABEL:  may_fault:
; PLAIN:        {{bnez?}} $
; PLAIN-NEXT:   nop
; LIKELY-LABEL: may_fault:
; LIKELY:       bnel
; LIKELY-NEXT:  lw
; R6-LABEL:     may_fault:
; R6:           bnezc
; R6-NEXT:      nop
; R6-NEXT:      {{jic|jrc}} $ra
  br label %loop
loop:
  %p = phi ptr [ %start, %0 ], [ %next, %loop ]
  %next = load ptr, ptr %p
  %done = icmp eq ptr %next, null
  br i1 %done, label %out, label %loop
out:
  ret void
}

define i32 @from_a_successor(i32 %a, i32 %b, ptr %p) nounwind {
; CHECK-LABEL: from_a_successor:
; CHECK:       {{beqz?|bnez?}} $
; CHECK-NEXT:  {{xor|addiu|li}}
; R6-LABEL:    from_a_successor:
; R6-NOT:      slt
; R6:          {{bltc|bgec}} $4, $5
  %less = icmp slt i32 %a, %b
  br i1 %less, label %store, label %out
store:
  %x = xor i32 %a, %b
  store i32 %x, ptr %p
  ret i32 %x
out:
  ret i32 3
}

; A saved register is restored in the slot of the last call, which preserves it.
define i32 @from_below(i32 %a) nounwind {
; CHECK-LABEL: from_below:
; CHECK:       jal nothing
; CHECK:       jal nothing
; CHECK-NEXT:  lw $16,
  call void asm sideeffect "", "~{$16}"()
  call void @nothing()
  call void @nothing()
  ret i32 0
}

declare void @nothing()
