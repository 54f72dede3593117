; Branches over 128 KiB go round a far jump, which those near it share.  PIC holds no absolute address.
; Release 6's beqzc reaches 4 MiB by itself.
;
; RUN: hilo llc %{o32} -relocation-model=static %s -o - | FileCheck %s --check-prefixes=CHECK,STATIC
; RUN: hilo llc %{o32} -relocation-model=pic %s -o - | FileCheck %s --check-prefixes=CHECK,PIC
; RUN: hilo llc -mtriple=mipsel-linux-gnu -mcpu=mips32r6 -verify-machineinstrs %s -o - \
; RUN:   | FileCheck %s --check-prefix=R6

define void @far(ptr %p) nounwind {
; CHECK-LABEL: far:
; CHECK:       lw {{.*}}($4)
; CHECK:       [[JUMP:\.L[^ ]+]]:
; STATIC-NEXT: j [[OUT:[^ ]+]]
; PIC:         lui $1, %hi([[OUT:[^ -]+]]{{ ?}}-
; PIC:         jr $1
; CHECK:       beq{{.*}}, [[JUMP]]
; CHECK:       .space
; CHECK:       [[OUT]]:
; R6:          beqzc {{.*}}, [[OUT:[^ ]+]]
; R6:          beqzc {{.*}}, [[OUT]]
; R6:          .space
; R6:          [[OUT]]:
  %a = load volatile i32, ptr %p
  %no_a = icmp eq i32 %a, 0
  br i1 %no_a, label %out, label %second
second:
  %b = load volatile i32, ptr %p
  %no_b = icmp eq i32 %b, 0
  br i1 %no_b, label %out, label %long
long:
  call void asm sideeffect ".space 200000", ""()
  br label %out
out:
  store volatile i32 0, ptr %p
  store volatile i32 0, ptr %p
  store volatile i32 0, ptr %p
  ret void
}
