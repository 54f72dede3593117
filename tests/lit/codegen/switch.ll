; Dense cases share a table, and cases with few destinations a bit test.
;
; RUN: hilo llc %{o32} -relocation-model=pic %s -o - | FileCheck %s

declare void @act(i32)

define void @dense(i32 %value) {
; CHECK-LABEL: dense:
; CHECK:       sltiu {{\$[0-9]+}}, $4, 6
; CHECK:       lw {{.*}}%lo(.LJT
; CHECK:       jr {{\$[0-9]+}}
  switch i32 %value, label %end [i32 1, label %a  i32 2, label %b  i32 3, label %c  i32 4, label %d  i32 5, label %e]
a: br label %end
b: br label %end
c: br label %end
d: br label %end
e: br label %end
end:
  %code = phi i32 [0, %0], [17, %a], [3, %b], [99, %c], [8, %d], [41, %e]
  call void @act(i32 %code)
  ret void
}

define void @blanks(i32 %character) {
; CHECK-LABEL: blanks:
; CHECK:       addiu {{\$[0-9]+}}, $4, -9
; CHECK:       srlv
  switch i32 %character, label %end [i32 9, label %blank  i32 13, label %blank  i32 32, label %blank]
blank:
  call void @act(i32 0)
  br label %end
end:
  ret void
}
