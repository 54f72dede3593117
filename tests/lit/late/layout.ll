; The order of blocks, and the merging and copying of their tails.
;
; RUN: hilo llc %{o32} -relocation-model=static %s -o - | FileCheck %s

declare void @log(i32, i32)
declare void @other(i32)

; The test moves to the bottom of the loop, and a copy of it guards the entry.
define void @rotated(ptr %flag) nounwind {
; CHECK-LABEL: rotated:
; CHECK:       {{beqz?}} $
; CHECK:       [[BODY:[^ ]+]]:
; CHECK-NOT:   {{[[:space:]]b[[:space:]]}}
; CHECK:       {{bnez?}} {{.*}}[[BODY]]
  br label %test
test:
  %value = load volatile i32, ptr %flag
  %done = icmp eq i32 %value, 0
  br i1 %done, label %out, label %body
body:
  store volatile i32 %value, ptr %flag
  br label %test
out:
  ret void
}

define i32 @merged(i32 %choice) nounwind optsize {
; CHECK-LABEL: merged:
; CHECK:       jal log
; CHECK-NOT:   jal log
; CHECK:       .end
  %which = icmp eq i32 %choice, 0
  br i1 %which, label %first, label %second
first:
  call void @other(i32 1)
  call void @log(i32 5, i32 6)
  br label %out
second:
  call void @log(i32 5, i32 6)
  br label %out
out:
  ret i32 0
}

define void @unlikely(i32 %x) nounwind {
; CHECK-LABEL: unlikely:
; CHECK:       jr $ra
; CHECK:       jal other
  call void @log(i32 0, i32 0)
  %fails = icmp slt i32 %x, 0
  br i1 %fails, label %rare, label %out, !prof !0
rare:
  call void @other(i32 %x)
  br label %out
out:
  call void @log(i32 1, i32 %x)
  call void @log(i32 2, i32 %x)
  call void @log(i32 3, i32 %x)
  fence seq_cst
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2000}
