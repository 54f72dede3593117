; Each processor uses what it has.
; RUN: hilo llc -verify-machineinstrs -mtriple=mipsisa64r6el-linux-gnuabi64 %s -o - | FileCheck %s --check-prefixes=CHECK,R6
; RUN: hilo llc %{n64} -mcpu=octeon %s -o - | FileCheck %s --check-prefixes=CHECK,OCTEON
; RUN: hilo llc %{o32} -mcpu=mips1 %s -o - | FileCheck %s --check-prefixes=CHECK,ONE
; RUN: hilo llc %{n64} -msym32 %s -o - | FileCheck %s --check-prefixes=CHECK,SYM32
; RUN: hilo llc %{n32} -mcpu=r5900 %s -o - | FileCheck %s --check-prefixes=CHECK,R5900

; CHECK-LABEL: element:
; R6: dlsa $2, $5, $4, 3
define i64 @element(i64 %base, i64 %index) {
  %offset = shl i64 %index, 3
  %sum = add i64 %base, %offset
  ret i64 %sum
}

; CHECK-LABEL: upper:
; R6: aui $2, $4, 65535
define signext i32 @upper(i32 signext %value) {
  %sum = add i32 %value, -65536
  ret i32 %sum
}

; CHECK-LABEL: contracted:
; R6: msubf.d
; R6: mul.d
; R6: add.d
define double @contracted(double %a, double %b, double %c) {
  %product = fmul contract double %a, %b
  %difference = fsub contract double %c, %product
  %rounded = fmul double %difference, %b
  %sum = fadd double %rounded, %c
  ret double %sum
}

; CHECK-LABEL: least:
; R6: min.s
define float @least(float %a, float %b) {
  %result = call float @llvm.minnum.f32(float %a, float %b)
  ret float %result
}

; CHECK-LABEL: reversed:
; R6: bitswap
; OCTEON: pop
define i32 @reversed(i32 %value) {
  %count = call i32 @llvm.ctpop.i32(i32 %value)
  %result = call i32 @llvm.bitreverse.i32(i32 %count)
  ret i32 %result
}

; CHECK-LABEL: on_bit:
; OCTEON: bbit{{[01]}}32 $4, 8,
define void @on_bit(i64 %flags, ptr %place) {
  %bit = and i64 %flags, 1099511627776
  %is_clear = icmp eq i64 %bit, 0
  br i1 %is_clear, label %done, label %set
set:
  store volatile i8 0, ptr %place
  br label %done
done:
  ret void
}

; CHECK-LABEL: truncated:
; ONE: cfc1 [[CONTROL:\$[0-9]+]], $31
; ONE: ctc1
; ONE: cvt.w.d
; ONE: ctc1 [[CONTROL]], $31
define i32 @truncated(double %value) {
  %whole = fptosi double %value to i32
  ret i32 %whole
}

; CHECK-LABEL: quotient:
; R5900: __divdi3
define i64 @quotient(i64 %a, i64 %b) {
  %result = sdiv i64 %a, %b
  ret i64 %result
}

@own = thread_local(localexec) global i32 0

; CHECK-LABEL: thread_local:
; ONE: rdhwr $3, $29
define ptr @thread_local() {
  ret ptr @own
}

; CHECK-LABEL: calls_far:
; ONE: jalr $ra, $25
; SYM32: lui $25, %hi(far)
; SYM32-NOT: %higher
; SYM32: %lo(far)
define i32 @calls_far() {
  call void @far()
  ret i32 0
}

declare void @far() "long-call"
