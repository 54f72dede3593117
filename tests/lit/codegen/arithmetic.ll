; Patterns that take fewer or cheaper instructions than their operations one by one.
;
; RUN: hilo llc %{o32} %s -o - | FileCheck %s

define i32 @extracts(i32 %word) {
; CHECK-LABEL: extracts:
; CHECK:       ext $2, $4, 7, 5
  %shifted = lshr i32 %word, 7
  %field = and i32 %shifted, 31
  ret i32 %field
}

define i32 @inserts(i32 %word, i32 %field) {
; CHECK-LABEL: inserts:
; CHECK:       ins {{\$[0-9]+}}, $5, 8, 4
  %cleared = and i32 %word, -3841
  %shifted = shl i32 %field, 8
  %masked = and i32 %shifted, 3840
  %result = or i32 %cleared, %masked
  ret i32 %result
}

define i32 @multiplies_by_shifts(i32 %value) {
; CHECK-LABEL: multiplies_by_shifts:
; CHECK:       sll [[EIGHT:\$[0-9]+]], $4, 3
; CHECK:       subu $2, [[EIGHT]], $4
  %product = mul i32 %value, 7
  ret i32 %product
}

define i32 @divides_by_reciprocal(i32 %value) {
; CHECK-LABEL: divides_by_reciprocal:
; CHECK:       multu $4
; CHECK:       mfhi [[HIGH:\$[0-9]+]]
; CHECK:       srl $2, [[HIGH]], 3
  %quotient = udiv i32 %value, 10
  ret i32 %quotient
}

define i32 @divides_when_small(i32 %value) optsize {
; CHECK-LABEL: divides_when_small:
; CHECK:       divu $zero, $4
; CHECK-NOT:   teq
; CHECK:       .end
  %quotient = udiv i32 %value, 10
  ret i32 %quotient
}

define i32 @divides_once(i32 %left, i32 %right) {
; CHECK-LABEL: divides_once:
; CHECK:       div $zero, $4, $5
; CHECK-NOT:   {{[[:space:]]div[[:space:]]}}
; CHECK:       .end
  %quotient = sdiv i32 %left, %right
  %remainder = srem i32 %left, %right
  %result = xor i32 %quotient, %remainder
  ret i32 %result
}

define i64 @multiplies_wide(i32 %left, i32 %right) {
; CHECK-LABEL: multiplies_wide:
; CHECK:       mult $4, $5
; CHECK-NOT:   {{[[:space:]]mul}}
; CHECK:       .end
  %first = sext i32 %left to i64
  %second = sext i32 %right to i64
  %product = mul i64 %first, %second
  ret i64 %product
}

define i32 @masks_by_sign(i32 %test, i32 %value) {
; CHECK-LABEL: masks_by_sign:
; CHECK:       sra {{\$[0-9]+}}, $4, 31
; CHECK:       and $2
  %is_negative = icmp slt i32 %test, 0
  %result = select i1 %is_negative, i32 %value, i32 0
  ret i32 %result
}

; The old neg.s does not just change the sign of a NaN, but arithmetic does not keep that sign anyway.
define float @negates_exactly(float %value) {
; CHECK-LABEL: negates_exactly:
; CHECK-NOT:   neg.s
; CHECK:       xor
  %negated = fneg float %value
  ret float %negated
}

define float @negates_for_arithmetic(float %value, float %factor) {
; CHECK-LABEL: negates_for_arithmetic:
; CHECK:       neg.s
  %negated = fneg float %value
  %product = fmul float %negated, %factor
  ret float %product
}
