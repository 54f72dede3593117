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
