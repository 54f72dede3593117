; At -O0 a value has a register only within its block, and loses it at a call.
;
; RUN: hilo llc %{o32} -O0 %s -o - | FileCheck %s

declare void @work()

define i32 @within_block(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: within_block:
; CHECK-NOT:   ($sp)
; CHECK:       jr $ra
  %sum = add i32 %a, %b
  %mixed = xor i32 %sum, %a
  ret i32 %mixed
}

define i32 @across_call(i32 %value) nounwind {
; CHECK-LABEL: across_call:
; CHECK:       sw $4, [[SLOT:[0-9]+]]($sp)
; CHECK:       jal work
; CHECK:       lw $2, [[SLOT]]($sp)
  call void @work()
  ret i32 %value
}

; A constant is made again instead of being stored.
define void @constant_across_call(ptr %to) nounwind {
; CHECK-LABEL: constant_across_call:
; CHECK:       addiu {{.*}}, $zero, 77
; CHECK:       jal work
; CHECK:       addiu {{.*}}, $zero, 77
  store volatile i32 77, ptr %to
  call void @work()
  store volatile i32 77, ptr %to
  ret void
}

; Phis that exchange their values are both read before either is written.
define i32 @exchange(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: exchange:
; CHECK:       [[LOOP:.LBB[0-9_]+]]:
; CHECK-DAG:   lw [[ONE:\$[0-9]+]], [[FIRST:[0-9]+]]($sp)
; CHECK-DAG:   lw [[OTHER:\$[0-9]+]], [[SECOND:[0-9]+]]($sp)
; CHECK-DAG:   sw [[ONE]], [[SECOND]]($sp)
; CHECK-DAG:   sw [[OTHER]], [[FIRST]]($sp)
entry:
  br label %loop
loop:
  %x = phi i32 [%a, %entry], [%y, %loop]
  %y = phi i32 [%b, %entry], [%x, %loop]
  %again = icmp ne i32 %x, 0
  br i1 %again, label %loop, label %done
done:
  ret i32 %x
}
