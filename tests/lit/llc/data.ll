; Each kind of definition gets its section and symbol, the same from the object writer and through GNU as.

; RUN: hilo llc %{o32-be} -relocation-model=pic -filetype=obj %s -o %t.o
; RUN: llvm-objdump -t %t.o | FileCheck %s
; RUN: llvm-objdump -r -s %t.o | FileCheck %s --check-prefix=BYTES
; RUN: hilo llc %{o32-be} -relocation-model=pic %s -o - | mips-linux-gnu-as -o %t.gas.o
; RUN: llvm-objdump -t %t.gas.o | FileCheck %s
; RUN: llvm-objdump -r -s %t.gas.o | FileCheck %s --check-prefix=BYTES

; CHECK-DAG: g O .data 00000004 number
@number = global i32 287454020
; CHECK-DAG: l O .bss 00000190 zeros
@zeros = internal global [100 x i32] zeroinitializer
; CHECK-DAG: g O .rodata 00000002 .hidden fixed
@fixed = hidden constant i16 1
; CHECK-DAG: w O .data.rel.ro 00000004 pointer
@pointer = weak constant ptr getelementptr (i8, ptr @"odd \22name\22", i32 2)
; CHECK-DAG: l O .rodata.str1.4 00000003 text
@text = internal unnamed_addr constant [3 x i8] c"hi\00", align 1
; CHECK-DAG: l O .rodata.cst8 00000008 half
@half = internal unnamed_addr constant double 0.5
; CHECK-DAG: g {{ *}}.tbss 00000004 own
@own = thread_local global i32 0
; CHECK-DAG: O *COM* 00000008 shared
@shared = common global i64 0, align 8
; CHECK-DAG: g O my-section 00000004 distance
@distance = constant i32 sub (i32 ptrtoint (ptr @number to i32), i32 ptrtoint (ptr @distance to i32)), section "my-section"
; CHECK-DAG: w O .data.once 00000001 once
$once = comdat any
@once = linkonce_odr global i8 1, comdat
; CHECK-DAG: 00000002 g O .data 00000002 tail
@tail = alias i16, getelementptr (i8, ptr @number, i32 2)
; CHECK-DAG: w *UND* 00000000 odd "name"
@"odd \22name\22" = extern_weak global i32
; CHECK-DAG: l F .text 00000008 start
define internal void @start() nounwind {
  ret void
}
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @start, ptr null }]

; BYTES-DAG: R_MIPS_32 odd "name"
; BYTES-DAG: R_MIPS_PC32 number
; BYTES-DAG: RELOCATION RECORDS FOR [.init_array.00101]
; BYTES-DAG: 0000 11223344
; BYTES-DAG: 0000 3fe00000 00000000

; RUN: hilo llc %{n64} -function-sections -data-sections -filetype=obj %s -o - | llvm-objdump -t - \
; RUN:   | FileCheck %s --check-prefix=APART
; APART-DAG: .data.number
; APART-DAG: .bss.zeros
; APART-DAG: .text.start

; RUN: hilo llc %{o32} -mno-abicalls -G8 -mno-gpopt -filetype=obj %s -o - | llvm-objdump -t - \
; RUN:   | FileCheck %s --check-prefix=SMALL
; SMALL-DAG: .sdata 00000004 number
; SMALL-DAG: .bss 00000190 zeros
; SMALL-DAG: .sdata 00000004 pointer
