; Narrow integers are extended where an operation needs it, and only there.
;
; RUN: hilo llc %{o32} %s -o - | FileCheck %s
; RUN: hilo llc %{n64} %s -o - | FileCheck %s --check-prefixes=CHECK,N64

define i1 @compares_sum(i8 %left, i8 %right) {
; CHECK-LABEL: compares_sum:
; CHECK:       addu [[SUM:\$[0-9]+]]
; CHECK:       andi [[BYTE:\$[0-9]+]], [[SUM]], 255
; CHECK:       sltiu $2, [[BYTE]], 10
  %sum = add i8 %left, %right
  %is_small = icmp ult i8 %sum, 10
  ret i1 %is_small
}

define signext i32 @loads_signed(ptr %from) {
; CHECK-LABEL: loads_signed:
; CHECK-NOT:   {{lbu|seb}}
; CHECK:       lb $2, 0($4)
; CHECK-NOT:   seb
; CHECK:       .end
  %byte = load i8, ptr %from
  %word = sext i8 %byte to i32
  ret i32 %word
}

define signext i32 @trusts_caller(i16 zeroext %half) {
; CHECK-LABEL: trusts_caller:
; CHECK-NOT:   andi
; CHECK:       srl $2, $4, 3
  %shifted = lshr i16 %half, 3
  %word = zext i16 %shifted to i32
  ret i32 %word
}

; Word division is unpredictable unless both operands are sign-extended.  qemu does not show that.
define signext i32 @divides_truncated(i64 %wide, i32 signext %divisor) {
; CHECK-LABEL: divides_truncated:
; N64:         sll [[DIVIDEND:\$[0-9]+]], $4, 0
; N64:         div $zero, [[DIVIDEND]], $5
  %dividend = trunc i64 %wide to i32
  %quotient = sdiv i32 %dividend, %divisor
  ret i32 %quotient
}

define i64 @loads_unsigned_word(ptr %from) {
; CHECK-LABEL: loads_unsigned_word:
; N64:         lwu $2, 0($4)
; N64-NOT:     dext
; N64:         .end
  %word = load i32, ptr %from
  %wide = zext i32 %word to i64
  ret i64 %wide
}
