; An array walk needs neither a shift nor its counter, and constants wait outside the loop.
;
; RUN: hilo llc %{o32} %s -o - | FileCheck %s
; RUN: hilo llc %{n64} %s -o - | FileCheck %s

define void @fills(ptr %array, i32 signext %count) {
; CHECK-LABEL: fills:
; CHECK:       lui {{.*}}, {{4660|0x1234}}
; CHECK:       [[LOOP:\.LBB[0-9_]+]]:
; CHECK-NEXT:  {{d?}}addiu [[POINTER:\$[0-9]+]], [[POINTER]], 4
; CHECK-NEXT:  bne [[POINTER]], {{\$[0-9]+}}, [[LOOP]]
; CHECK-NEXT:  sw {{\$[0-9]+}}, -4([[POINTER]])
entry:
  br label %loop
loop:
  %index = phi i32 [0, %entry], [%next, %loop]
  %element = getelementptr i32, ptr %array, i32 %index
  store i32 305419896, ptr %element
  %next = add nsw i32 %index, 1
  %is_done = icmp eq i32 %next, %count
  br i1 %is_done, label %end, label %loop
end:
  ret void
}

; The step of a counter is an address, and so is another sum of that counter.
define i32 @steps_by_variable(ptr %start, i32 signext %stride, i32 signext %offset, i32 signext %count) {
; CHECK-LABEL: steps_by_variable:
; CHECK-COUNT-2: lw {{\$[0-9]+}}, 0(
entry:
  br label %loop
loop:
  %row = phi ptr [ %start, %entry ], [ %next_row, %loop ]
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %next_row = getelementptr i8, ptr %row, i32 %stride
  %first = load i32, ptr %next_row
  %field = getelementptr i8, ptr %row, i32 %offset
  %second = load i32, ptr %field
  %mixed = xor i32 %total, %first
  %sum = add i32 %mixed, %second
  %next = add i32 %index, 1
  %is_done = icmp eq i32 %next, %count
  br i1 %is_done, label %end, label %loop
end:
  ret i32 %sum
}
