; What crosses a call is saved only where that pays.
;
; RUN: hilo llc %{o32} %s -o - | FileCheck %s

declare void @complain() cold
declare void @use(ptr)

; A value that meets only a cold call is stored on that path, and takes no saved register.
define i32 @splits_around_cold_call(i32 %value, ptr %flags) {
; CHECK-LABEL: splits_around_cold_call:
; CHECK-NOT:   addiu $sp
; CHECK:       jr $ra
; CHECK-NOT:   $16
; CHECK:       jal complain
  %flag = load i32, ptr %flags
  %is_bad = icmp ne i32 %flag, 0
  br i1 %is_bad, label %bad, label %end
bad:
  call void @complain()
  br label %end
end:
  %square = mul i32 %value, %value
  %cube = mul i32 %square, %value
  ret i32 %cube
}

; A stack argument is fetched from its own place, not from a copy.
define i32 @refetches(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e) {
; CHECK-LABEL: refetches:
; CHECK-NOT:   {{sw.\$[0-9]}}
; CHECK:       jal use
; CHECK:       lw $2, 40($sp)
  call void @use(ptr null)
  ret i32 %e
}
