; RUN: hilo llc %{o32} -mno-abicalls %s -o - | FileCheck %s

declare void @use(ptr)

; Variables that are never alive together share a slot.
; CHECK-LABEL: apart:
; CHECK: addiu $sp, $sp, -10{{[0-9][0-9]$}}
define void @apart() {
  %first = alloca [1000 x i8]
  %second = alloca [800 x i8]
  call void @llvm.lifetime.start.p0(ptr %first)
  call void @use(ptr %first)
  call void @llvm.lifetime.end.p0(ptr %first)
  call void @llvm.lifetime.start.p0(ptr %second)
  call void @use(ptr %second)
  call void @llvm.lifetime.end.p0(ptr %second)
  ret void
}

; Here the second lives on, round the loop, past the start of the first.
; CHECK-LABEL: around:
; CHECK: addiu $sp, $sp, -18{{[0-9][0-9]$}}
define void @around() {
entry:
  %first = alloca [1000 x i8]
  %second = alloca [800 x i8]
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %first)
  call void @use(ptr %first)
  call void @llvm.lifetime.end.p0(ptr %first)
  call void @llvm.lifetime.start.p0(ptr %second)
  call void @use(ptr %second)
  br label %loop
}

; CHECK-LABEL: leaf:
; CHECK-NOT: $fp
; CHECK: .end
define void @leaf() "frame-pointer"="non-leaf" {
  ret void
}

; CHECK-LABEL: to_handler:
; CHECK-DAG: sw $23,
; CHECK-DAG: sw $7,
; CHECK: lw $7,
; CHECK: addu $sp, $sp, $24
define void @to_handler(i32 %offset, ptr %handler) {
  call void @llvm.eh.unwind.init()
  call void @llvm.eh.return.i32(i32 %offset, ptr %handler)
  unreachable
}

; CHECK-LABEL: canonical:
; CHECK: addiu $2, $sp, 0
define ptr @canonical() {
  %address = call ptr @llvm.eh.dwarf.cfa(i32 0)
  ret ptr %address
}

; CHECK-LABEL: masked:
; CHECK-NOT: {{di$}}
; CHECK: deret
define void @masked() "interrupt"="sw0" "keep_interrupts_masked" "use_debug_exception_return" {
  ret void
}
