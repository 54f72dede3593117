; Instructions that look harmless to run early, and are not.
;
; RUN: hilo llc %{o32} -mcpu=mips32r5 -mattr=+msa,+fp64 -relocation-model=static %s -o - | FileCheck %s

declare void @work()

; A callee keeps only the low half of $w20.
define void @vector_after_call(ptr %from) nounwind {
; CHECK-LABEL: vector_after_call:
; CHECK:       jal work
; CHECK:       jal work
; CHECK-NEXT:  nop
; CHECK-NEXT:  ld.{{.}} $w20
  %local = alloca <4 x i32>, align 8
  %first = load <4 x i32>, ptr %from
  store volatile <4 x i32> %first, ptr %local, align 8
  call void @work()
  call void @work()
  %again = load <4 x i32>, ptr %local, align 8
  call void asm sideeffect "", "{$w20}"(<4 x i32> %again)
  ret void
}

; The program never makes this load, which may lie beyond the end of the stack.
define i32 @outside_slot(i32 %never, i32 %other) nounwind {
; CHECK-LABEL: outside_slot:
; CHECK:       {{beq|bne}}
; CHECK-NEXT:  {{sw|move|nop}}
; CHECK:       lw $2, 30{{[0-9]+}}($sp)
  %small = alloca [2 x i32]
  store volatile i32 1, ptr %small
  %skips = icmp eq i32 %never, 0
  br i1 %skips, label %done, label %load
load:
  %far = getelementptr i8, ptr %small, i32 30000
  %value = load i32, ptr %far
  ret i32 %value
done:
  call void asm sideeffect "", ""()
  ret i32 %other
}

; Nor this one, whose claim of alignment is false.
define i32 @misaligned(i32 %never, i32 %other) nounwind {
; CHECK-LABEL: misaligned:
; CHECK:       {{beq|bne}}
; CHECK-NEXT:  {{sw|move|nop}}
; CHECK:       lw $2, {{[0-9]*[13579]}}($sp)
  %small = alloca [2 x i32]
  store volatile i32 1, ptr %small
  %skips = icmp eq i32 %never, 0
  br i1 %skips, label %done, label %load
load:
  %odd = getelementptr i8, ptr %small, i32 1
  %value = load i32, ptr %odd
  ret i32 %value
done:
  call void asm sideeffect "", ""()
  ret i32 %other
}

; The same holds for an argument that is passed in memory.
define i32 @outside_argument(i32 %never, i32 %other, i64 %pad, ptr byval([2 x i32]) align 4 %small) nounwind {
; CHECK-LABEL: outside_argument:
; CHECK:       {{beq|bne}}
; CHECK-NEXT:  {{sw|move|nop}}
; CHECK:       lw $2, 30{{[0-9]+}}($sp)
  %skips = icmp eq i32 %never, 0
  br i1 %skips, label %done, label %load
load:
  %far = getelementptr i8, ptr %small, i32 30000
  %value = load i32, ptr %far
  ret i32 %value
done:
  call void asm sideeffect "", ""()
  ret i32 %other
}
