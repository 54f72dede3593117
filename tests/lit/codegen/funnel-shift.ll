; The amount of a funnel shift counts modulo the width, with all of its bits.  2^64 + 8 is 72 modulo 96.
;
; RUN: %execute %s --on o32,n64-be

@amount = global i96 18446744073709551624

define i32 @main() {
  %amount = load volatile i96, ptr @amount
  %shifted = call i96 @llvm.fshr.i96(i96 1, i96 0, i96 %amount)
  %is_wrong = icmp ne i96 %shifted, 16777216
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}

declare i96 @llvm.fshr.i96(i96, i96, i96)
