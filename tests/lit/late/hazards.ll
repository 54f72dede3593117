; The padding of old processors and the workarounds for errata.  The verifier checks every path as well.
;
; DEFINE: %{llc} = hilo llc -mtriple=mips-linux-gnu -verify-machineinstrs -relocation-model=static %s -o -
; RUN: %{llc} -mcpu=mips1 | FileCheck %s --check-prefixes=CHECK,LOAD,MOVE,HILO
; RUN: %{llc} -mcpu=mips2 | FileCheck %s --check-prefixes=CHECK,MOVE,HILO
; RUN: %{llc} -mcpu=mips4 | FileCheck %s --check-prefixes=CHECK,HILO
; RUN: %{llc} -mcpu=vr4300 -mfix4300 | FileCheck %s --check-prefixes=CHECK,VR4300
; RUN: %{llc} -mcpu=mips3 -mfix-r5900 | FileCheck %s --check-prefixes=CHECK,R5900
; RUN: %{llc} -mcpu=mips3 -mfix-r4000 | FileCheck %s --check-prefixes=CHECK,R4000
; RUN: %{llc} -mcpu=mips4 -mfix-r10000 | FileCheck %s --check-prefixes=CHECK,R10000
; RUN: %{llc} -mcpu=mips32r2 -mfix-loongson3-llsc | FileCheck %s --check-prefixes=CHECK,LOONGSON

define ptr @loads(ptr %p) nounwind {
; CHECK-LABEL: loads:
; LOAD:        lw
; LOAD-NEXT:   nop
; LOAD-NEXT:   lw
; LOAD-NEXT:   jr $ra
  %q = load ptr, ptr %p
  %r = load ptr, ptr %q
  ret ptr %r
}

define float @moves(i32 %x) nounwind {
; CHECK-LABEL: moves:
; MOVE:        mtc1
; MOVE-NEXT:   nop
; MOVE-NEXT:   cvt.s.w
  %f = sitofp i32 %x to float
  %twice = fadd float %f, %f
  ret float %twice
}

define i32 @products(i32 %a, i32 %b) nounwind {
; CHECK-LABEL: products:
; HILO:        mflo
; HILO-NEXT:   nop
; HILO-NEXT:   nop
; HILO-NEXT:   mult
; R4000:       mult
; R4000-NEXT:  mflo
  %ab = mul i32 %a, %b
  %square = mul i32 %ab, %ab
  ret i32 %square
}

define float @float_product(float %a, float %b) nounwind {
; CHECK-LABEL: float_product:
; VR4300:      mul.s
; VR4300-NEXT: nop
  %ab = fmul float %a, %b
  ret float %ab
}

define void @short_loop(ptr %start, ptr %end) nounwind {
; CHECK-LABEL: short_loop:
; R5900:       bne
; R5900-NEXT:  nop
  br label %loop
loop:
  %p = phi ptr [ %start, %0 ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = getelementptr i32, ptr %p, i32 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %out, label %loop
out:
  ret void
}

define void @swap(ptr %p, i32 %old, i32 %new) nounwind {
; CHECK-LABEL:   swap:
; R10000:        sc
; R10000-NEXT:   beql
; LOONGSON:      sync
; LOONGSON-NEXT: ll
; LOONGSON-NEXT: bne {{.*}}, [[OUT:[^ ]+]]
; LOONGSON:      [[OUT]]:
; LOONGSON-NEXT: sync
  %pair = cmpxchg ptr %p, i32 %old, i32 %new monotonic monotonic
  ret void
}

; The two ends become one, which parts each multiplication from its reader.
define void @merged_tails(i1 %test, i32 %a, i32 %b, ptr %p) nounwind optsize {
; CHECK-LABEL: merged_tails:
; R4000:       mult
; R4000-NEXT:  mflo
  br i1 %test, label %one, label %other
one:
  %aa = mul i32 %a, %a
  store volatile i32 %aa, ptr %p
  store volatile i32 %a, ptr %p
  store volatile i32 %b, ptr %p
  ret void
other:
  %bb = mul i32 %b, %b
  store volatile i32 %bb, ptr %p
  store volatile i32 %a, ptr %p
  store volatile i32 %b, ptr %p
  ret void
}
