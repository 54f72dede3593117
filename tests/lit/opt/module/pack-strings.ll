; RUN: hilo llc %{o32} -O2 -optimise %s -o - | FileCheck %s

; CHECK:      .rodata.str1.1
; CHECK-NOT:  .section
; CHECK:      "format"
; CHECK-NOT:  .section
; CHECK:      "printed"
; CHECK:      .rodata.str1.4
; CHECK-NOT:  .section
; CHECK:      "argument"
; CHECK-NOT:  .section
; CHECK:      "printed and kept"
; CHECK-NOT:  .section
; CHECK:      "in a table"
@.format = private unnamed_addr constant [7 x i8] c"format\00", align 1
@.printed = private unnamed_addr constant [8 x i8] c"printed\00", align 1
@.argument = private unnamed_addr constant [9 x i8] c"argument\00", align 1
@.kept = private unnamed_addr constant [17 x i8] c"printed and kept\00", align 1
@.listed = private unnamed_addr constant [11 x i8] c"in a table\00", align 1
@table = global ptr @.listed

declare i32 @puts(ptr)
declare void @report(ptr, ...)

define ptr @uses(i1 %c) optsize {
  call void (ptr, ...) @report(ptr @.format, ptr @.argument)
  %either = select i1 %c, ptr @.printed, ptr @.listed
  call i32 @puts(ptr %either)
  call i32 @puts(ptr @.kept)
  ret ptr @.kept
}
