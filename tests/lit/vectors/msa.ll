; The instructions that generic vector code gets with MSA.
;
; RUN: hilo llc %{n64} -mattr=+msa %s -o - | FileCheck %s --check-prefixes=CHECK,LITTLE
; RUN: hilo llc %{n64-be} -mattr=+msa %s -o - | FileCheck %s --check-prefixes=CHECK,BIG

define void @immediates(ptr %p) {
; CHECK-LABEL: immediates:
; CHECK:       ld.w [[A:\$w[0-9]+]], 0($4)
; CHECK:       subvi.w [[B:\$w[0-9]+]], [[A]], 7
; CHECK:       srai.w [[C:\$w[0-9]+]], [[B]], 3
; CHECK:       st.w [[C]], 0($4)
  %a = load <4 x i32>, ptr %p, align 1
  %b = add <4 x i32> %a, splat (i32 -7)
  %c = ashr <4 x i32> %b, splat (i32 3)
  store <4 x i32> %c, ptr %p, align 1
  ret void
}

define void @wide_product(ptr %p, ptr %q) {
; CHECK-LABEL: wide_product:
; CHECK-NOT:   mulv
; CHECK-COUNT-2: maddv.h
  %a = load <16 x i16>, ptr %p
  %b = load <16 x i16>, ptr %q
  %c = mul <16 x i16> %a, %b
  %d = add <16 x i16> %c, %a
  store <16 x i16> %d, ptr %p
  ret void
}

; Lanes of another size see big-endian bytes in another order.
define void @recast(ptr %p) {
; CHECK-LABEL: recast:
; LITTLE-NOT:  shf
; BIG:         shf.b {{.*}}, {{27|0x1b}}
; CHECK:       addv.b
  %a = load <4 x i32>, ptr %p
  %b = add <4 x i32> %a, %a
  %c = bitcast <4 x i32> %b to <16 x i8>
  %d = add <16 x i8> %c, %c
  store <16 x i8> %d, ptr %p
  ret void
}

define void @interleave(ptr %p, ptr %q) {
; CHECK-LABEL: interleave:
; CHECK:       ilvl.w
  %a = load <4 x i32>, ptr %p
  %b = load <4 x i32>, ptr %q
  %c = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 2, i32 poison, i32 3, i32 7>
  store <4 x i32> %c, ptr %p
  ret void
}

; The offset of ld.w is a small multiple of 4.
define void @offsets(ptr %p) {
; CHECK-LABEL: offsets:
; CHECK-DAG:   daddiu [[ODD:\$[0-9]+]], $4, 2{{$}}
; CHECK-DAG:   daddiu [[FAR:\$[0-9]+]], $4, 2048
; CHECK-DAG:   ld.w {{.*}}, 0([[ODD]])
; CHECK:       st.w {{.*}}, 0([[FAR]])
  %odd = getelementptr i8, ptr %p, i64 2
  %far = getelementptr i8, ptr %p, i64 2048
  %a = load <4 x i32>, ptr %odd, align 2
  store <4 x i32> %a, ptr %far
  ret void
}

define ptr @find_zero(ptr %start) {
; CHECK-LABEL: find_zero:
; CHECK:       ceqi.b [[MASK:\$w[0-9]+]]
; CHECK-NOT:   copy_s
; CHECK:       b{{n?}}z.v [[MASK]]
entry:
  br label %loop
loop:
  %p = phi ptr [%start, %entry], [%next, %loop]
  %next = getelementptr i8, ptr %p, i64 16
  %bytes = load <16 x i8>, ptr %p
  %zeros = icmp eq <16 x i8> %bytes, zeroinitializer
  %bits = bitcast <16 x i1> %zeros to i16
  %none = icmp eq i16 %bits, 0
  br i1 %none, label %loop, label %done
done:
  ret ptr %p
}

; A callee keeps only the low half of a register.
define void @across_call(ptr %p) {
; CHECK-LABEL: across_call:
; CHECK:       st.d {{.*}}, [[SLOT:[0-9]+]]($sp)
; CHECK:       ld.d {{.*}}, [[SLOT]]($sp)
  %a = load volatile <4 x float>, ptr %p
  call void @other()
  store <4 x float> %a, ptr %p
  ret void
}

; Floating point stays between the accesses to its control register.
define i32 @control(ptr %p) {
; CHECK-LABEL: control:
; CHECK:       ctcmsa $1,
; CHECK:       frint.w
; CHECK:       cfcmsa {{.*}}, $1
  %a = load <4 x float>, ptr %p
  call void @llvm.mips.ctcmsa(i32 1, i32 3)
  %b = call <4 x float> @llvm.mips.frint.w(<4 x float> %a)
  %flags = call i32 @llvm.mips.cfcmsa(i32 1)
  store <4 x float> %b, ptr %p
  ret i32 %flags
}

define void @one_lane(ptr %p, ptr %q) {
; CHECK-LABEL: one_lane:
; CHECK:       ldl
; CHECK:       sdl
  %a = call <2 x i64> @llvm.mips.ldr.d(ptr %p, i32 3)
  call void @llvm.mips.str.d(<2 x i64> %a, ptr %q, i32 5)
  ret void
}

declare void @other()
declare void @llvm.mips.ctcmsa(i32, i32)
declare i32 @llvm.mips.cfcmsa(i32)
declare <4 x float> @llvm.mips.frint.w(<4 x float>)
declare <2 x i64> @llvm.mips.ldr.d(ptr, i32)
declare void @llvm.mips.str.d(<2 x i64>, ptr, i32)
