; The IR can be printed after any pass, drawn and timed, and none of that changes the code.
;
; DEFINE: %{llc} = hilo llc %{o32} %s
; RUN: %{llc} -o %t.s
; RUN: %{llc} -print-after=flow,select,slots '-filter-print-funcs=sum "up"' -o /dev/null 2>&1 \
; RUN:     | FileCheck %s --implicit-check-not='function @'
; RUN: %{llc} -dot-cfg -o /dev/null 2>&1 | FileCheck %s --check-prefix=GRAPH
; RUN: %{llc} -print-after-all -dot-cfg -time-passes -o - 2> %t.report | cmp - %t.s
; RUN: FileCheck %s --check-prefix=TIME < %t.report

; CHECK:      *** after flow ***
; CHECK-NEXT: function @sum "up": i32
; CHECK:      [[ITEM:%[0-9]+]] = load i32 %{{[0-9]+}} align 4
; CHECK-NEXT: add i32 %{{[0-9]+}}, [[ITEM]]
; CHECK:      *** after select ***
; CHECK-NEXT: function @sum "up"
; CHECK:      [[ADDRESS:%[0-9]+]] = phi b0:
; CHECK:      = lw [[ADDRESS]], 0
; CHECK:      *** after slots ***
; CHECK-NEXT: function @sum "up"
; CHECK:      $29 = addiu $29, -24

; GRAPH: digraph "sum \"up\"" {
; GRAPH: b1 -> b1 [label="{{[0-9]+}}%"];
; GRAPH: digraph "other" {

; TIME: CPU ms share pass
; TIME: % regalloc
; TIME: 100.0% total

define i32 @"sum \22up\22"(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i32, ptr %p, i32 %i
  %item = load i32, ptr %at
  %more = add i32 %sum, %item
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  call void @other(i32 %more)
  ret i32 %more
}
define void @other(i32 %x) { ret void }
