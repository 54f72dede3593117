; The layout of frames of each kind.
;
; RUN: hilo llc %{o32} -relocation-model=static %s -o - | FileCheck %s

declare void @use(ptr)

define i32 @leaf(i32 %x) nounwind {
; CHECK-LABEL: leaf:
; CHECK-NOT:   addiu $sp
; CHECK:       jr $ra
  %unused = alloca [100 x i32]
  ret i32 %x
}

; The saves stay within reach of $sp, and so does the small local.
define void @large() nounwind {
; CHECK-LABEL: large:
; CHECK:       addiu $sp, $sp, -8
; CHECK:       sw $ra, 4($sp)
; CHECK:       addu $sp, $sp, $1
; CHECK:       addiu $4, $sp, 16
  %big = alloca [100000 x i8]
  %small = alloca i32
  call void @use(ptr %small)
  call void @use(ptr %big)
  ret void
}

define void @aligned_and_dynamic(i32 %size) nounwind {
; CHECK-LABEL: aligned_and_dynamic:
; CHECK:       move $fp, $sp
; CHECK:       and $sp, $sp, $1
; CHECK:       move $23, $sp
; CHECK:       subu $sp, $sp,
; CHECK:       addiu $4, $23, 64
; CHECK:       move $sp, $fp
  %aligned = alloca i32, align 64
  %dynamic = alloca i8, i32 %size
  call void @use(ptr %dynamic)
  call void @use(ptr %aligned)
  ret void
}

; The upper half of the argument's offset rounds up to 2 GiB.
define i32 @largest(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e) nounwind {
; CHECK-LABEL: largest:
; CHECK-NOT:   dsll
; CHECK:       lui ${{[0-9]+}}, {{32768|0x8000}}
  %first = alloca [1073741000 x i8]
  %second = alloca [1073741000 x i8]
  call void @use(ptr %first)
  call void @use(ptr %second)
  ret i32 %e
}
