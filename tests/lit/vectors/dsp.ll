; The instructions that vectors, accumulators and the control register get with DSP.
;
; RUN: hilo llc %{o32} -mattr=+dspr2,+noabicalls -relocation-model=static %s -o - | FileCheck %s

define <4 x i8> @bytes(<4 x i8> %a, <4 x i8> %b) {
; CHECK-LABEL: bytes:
; CHECK:       addu.qb [[SUM:\$[0-9]+]], $4, $5
; CHECK:       shrl.qb $2, [[SUM]], {{(0x)?2}}
  %sum = add <4 x i8> %a, %b
  %result = lshr <4 x i8> %sum, splat (i8 2)
  ret <4 x i8> %result
}

define i32 @indexed(ptr %table, i32 %index) {
; CHECK-LABEL: indexed:
; CHECK:       lbux $2, {{\$5\(\$4\)|\$4\(\$5\)}}
  %address = getelementptr i8, ptr %table, i32 %index
  %byte = load i8, ptr %address
  %word = zext i8 %byte to i32
  ret i32 %word
}

define i32 @four_sums(ptr %start, ptr %end) {
; CHECK-LABEL: four_sums:
; CHECK:       lw
; CHECK-NOT:   {{m[tf](hi|lo)}}
; CHECK-DAG:   madd $ac0
; CHECK-DAG:   madd $ac1
; CHECK-DAG:   madd $ac2
; CHECK-DAG:   madd $ac3
; CHECK-NOT:   {{m[tf](hi|lo)}}
; CHECK:       .end four_sums
entry:
  br label %loop
loop:
  %p = phi ptr [%start, %entry], [%next, %loop]
  %a = phi i64 [0, %entry], [%a1, %loop]
  %b = phi i64 [0, %entry], [%b1, %loop]
  %c = phi i64 [0, %entry], [%c1, %loop]
  %d = phi i64 [0, %entry], [%d1, %loop]
  %x = load i32, ptr %p
  %a1 = call i64 @llvm.mips.madd(i64 %a, i32 %x, i32 3)
  %b1 = call i64 @llvm.mips.madd(i64 %b, i32 %x, i32 5)
  %c1 = call i64 @llvm.mips.madd(i64 %c, i32 %x, i32 7)
  %d1 = call i64 @llvm.mips.madd(i64 %d, i32 %x, i32 9)
  %next = getelementptr i32, ptr %p, i32 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  %a2 = call i32 @llvm.mips.extr.w(i64 %a1, i32 4)
  %b2 = call i32 @llvm.mips.extr.w(i64 %b1, i32 %a2)
  %c2 = call i32 @llvm.mips.extr.w(i64 %c1, i32 %b2)
  %d2 = call i32 @llvm.mips.extr.w(i64 %d1, i32 %c2)
  ret i32 %d2
}

; The load tempts the scheduler to put the second compare first, and the return wants something for its slot.
define <4 x i8> @in_order(ptr %p, <4 x i8> %b, <4 x i8> %c) {
; CHECK-LABEL: in_order:
; CHECK:       cmpu.lt.qb
; CHECK:       pick.qb
; CHECK:       cmpu.eq.qb
; CHECK:       wrdsp
  %a = load <4 x i8>, ptr %p
  call void @llvm.mips.cmpu.lt.qb(<4 x i8> %a, <4 x i8> %b)
  %result = call <4 x i8> @llvm.mips.pick.qb(<4 x i8> %b, <4 x i8> %c)
  call void @llvm.mips.cmpu.eq.qb(<4 x i8> %b, <4 x i8> %c)
  call void @llvm.mips.wrdsp(i32 0, i32 8)
  ret <4 x i8> %result
}

; What a handler calls may use any accumulator.
define void @handler() "interrupt"="eic" {
; CHECK-LABEL: handler:
; CHECK:       mfhi $26, $ac3
; CHECK:       jal other
; CHECK:       mtlo $26, $ac3
; CHECK:       eret
  call void @other()
  ret void
}

declare void @other()
declare i64 @llvm.mips.madd(i64, i32, i32)
declare i32 @llvm.mips.extr.w(i64, i32)
declare void @llvm.mips.cmpu.lt.qb(<4 x i8>, <4 x i8>)
declare void @llvm.mips.cmpu.eq.qb(<4 x i8>, <4 x i8>)
declare <4 x i8> @llvm.mips.pick.qb(<4 x i8>, <4 x i8>)
declare void @llvm.mips.wrdsp(i32, i32)
