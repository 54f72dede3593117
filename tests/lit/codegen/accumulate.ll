; Sums of whole products stay in HI and LO, on processors that have madd.
;
; RUN: hilo llc %{o32} %s -o - | FileCheck %s
; RUN: hilo llc %{o32} -mcpu=mips2 %s -o - | FileCheck %s --check-prefix=NONE
; RUN: hilo llc %{o32} -mcpu=mips32r6 %s -o - | FileCheck %s --check-prefix=NONE
; NONE-NOT: {{madd|msub}}

define i64 @chain(i32 %a, i32 %b, i32 %c) nounwind {
; CHECK-LABEL: chain:
; CHECK:       mult
; CHECK-NEXT:  maddu
; CHECK-NEXT:  msub
; CHECK-NEXT:  {{mflo|mfhi}}
  %signed.a = sext i32 %a to i64
  %signed.b = sext i32 %b to i64
  %signed.c = sext i32 %c to i64
  %unsigned.b = zext i32 %b to i64
  %unsigned.c = zext i32 %c to i64
  %first = mul i64 %signed.a, %signed.b
  %second = mul i64 %unsigned.b, %unsigned.c
  %sum = add i64 %second, %first
  %third = mul i64 %signed.a, %signed.c
  %difference = sub i64 %sum, %third
  ret i64 %difference
}

; The multiplication is not made twice.
define i64 @shared(i32 %a, i32 %b, i64 %addend, ptr %copy) nounwind {
; CHECK-LABEL: shared:
; CHECK-NOT:   madd
; CHECK:       jr $ra
  %wide.a = sext i32 %a to i64
  %wide.b = sext i32 %b to i64
  %product = mul i64 %wide.a, %wide.b
  store i64 %product, ptr %copy
  %sum = add i64 %product, %addend
  ret i64 %sum
}

; In a loop the sum does not leave them at all.
define i64 @dot(ptr %first, ptr %end, i32 %factor, i64 %start) nounwind {
; CHECK-LABEL: dot:
; CHECK-DAG:   mtlo
; CHECK-DAG:   mthi
; CHECK:       [[LOOP:.LBB[0-9_]+]]:
; CHECK-NOT:   {{m[ft](lo|hi)}}
; CHECK:       bne {{.*}}[[LOOP]]
; CHECK-DAG:   mflo
; CHECK-DAG:   mfhi
  %wide.factor = sext i32 %factor to i64
  br label %loop
loop:
  %place = phi ptr [ %first, %0 ], [ %next, %loop ]
  %sum = phi i64 [ %start, %0 ], [ %total, %loop ]
  %number = load i32, ptr %place
  %wide = sext i32 %number to i64
  %product = mul i64 %wide, %wide.factor
  %total = add i64 %sum, %product
  %next = getelementptr i32, ptr %place, i32 1
  %is_done = icmp eq ptr %next, %end
  br i1 %is_done, label %out, label %loop
out:
  ret i64 %total
}
