; RUN: split-file %s %t
; RUN: hilo llc %{o32} %t/accumulator.ll -o - | FileCheck %s
; RUN: not hilo llc %{o32} %t/cycle.ll -o /dev/null 2>&1 | FileCheck %s --check-prefix=CYCLE

;--- accumulator.ll
; `mul` spoils LO, so it may not rise to just before the reading of an output there.
define i32 @reads_lo_first(i32 %factor, ptr %place) {
; CHECK:     mult
; CHECK-NOT: mul
; CHECK:     mflo
; CHECK:     mul
entry:
  br label %loop
loop:
  %old = phi i32 [ 1, %entry ], [ %new, %loop ]
  %new = call i32 asm "mult $1, $2", "=l,r,r,~{hi}"(i32 %old, i32 %factor)
  %scaled = mul i32 %old, 12345
  store i32 %scaled, ptr %place
  %more = icmp ult i32 %new, 1000
  br i1 %more, label %loop, label %end
end:
  ret i32 %new
}

;--- cycle.ll
; CYCLE: is used where its definition may not have run
define void @reads_a_cycle() {
  call void asm sideeffect "", "r"(ptr %first)
  ret void
dead:
  %first = getelementptr i8, ptr %second, i32 4
  %second = getelementptr i8, ptr %first, i32 4
  ret void
}
