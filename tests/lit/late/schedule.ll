; Scheduling for latency, within what memory allows.
;
; RUN: hilo llc %{o32} %s -o - | FileCheck %s

define void @same_base(ptr %p) nounwind {
; CHECK-LABEL: same_base:
; CHECK:       lw
; CHECK-NEXT:  lw
  %a = load i32, ptr %p
  %a1 = add i32 %a, 1
  store i32 %a1, ptr %p
  %q = getelementptr i32, ptr %p, i32 1
  %b = load i32, ptr %q
  %b1 = add i32 %b, 1
  store i32 %b1, ptr %q
  ret void
}

define void @may_alias(ptr %p, ptr %q) nounwind {
; CHECK-LABEL: may_alias:
; CHECK:       sw {{.*}}($4)
; CHECK:       lw {{.*}}($5)
  %a = load i32, ptr %p
  %a1 = add i32 %a, 1
  store i32 %a1, ptr %p
  %b = load i32, ptr %q
  %b1 = add i32 %b, 1
  store i32 %b1, ptr %q
  ret void
}

define i32 @volatile_order(ptr %p) nounwind {
; CHECK-LABEL: volatile_order:
; CHECK:       lw {{.*}} 0($4)
; CHECK:       lw {{.*}} 4($4)
  %a = load volatile i32, ptr %p
  %q = getelementptr i32, ptr %p, i32 1
  %b = load volatile i32, ptr %q
  %square = mul i32 %b, %b
  %sum = add i32 %square, %a
  ret i32 %sum
}

; The second product does not wait for the quotient.
define double @late_addend(double %a, double %b) nounwind {
; CHECK-LABEL: late_addend:
; CHECK:       div.d
; CHECK-NOT:   madd.d
; CHECK:       add.d
  br label %loop
loop:
  %x = phi double [ %a, %0 ], [ %sum, %loop ]
  %quotient = fdiv double %x, %b
  %product = fmul double %x, %b
  %sum = fadd double %quotient, %product
  %again = fcmp olt double %sum, %b
  br i1 %again, label %loop, label %out
out:
  ret double %sum
}
