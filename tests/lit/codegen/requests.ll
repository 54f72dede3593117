; String attributes by which IR asks something of the code.
;
; RUN: hilo llc %{o32} -relocation-model=static %s -o - | FileCheck %s

declare void @use(ptr)

define i32 @without_table(i32 %x) "no-jump-tables"="true" {
; CHECK-LABEL: without_table:
; CHECK-NOT:   .LJT
; CHECK:       .end without_table
  switch i32 %x, label %out [i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d  i32 4, label %e]
a:
  br label %out
b:
  br label %out
c:
  br label %out
d:
  br label %out
e:
  br label %out
out:
  %r = phi i32 [0, %0], [9, %a], [3, %b], [7, %c], [1, %d], [8, %e]
  ret i32 %r
}

define void @short_buffer() ssp {
; CHECK-LABEL: short_buffer:
; CHECK-NOT:   __stack_chk
; CHECK:       .end short_buffer
  %buffer = alloca [4 x i8]
  call void @use(ptr %buffer)
  ret void
}

define void @long_enough_buffer() ssp "stack-protector-buffer-size"="4" {
; CHECK-LABEL: long_enough_buffer:
; CHECK:       jal __stack_chk_fail
  %buffer = alloca [4 x i8]
  call void @use(ptr %buffer)
  ret void
}

define void @forward_result(ptr sret([8 x i32]) %result) {
; CHECK-LABEL: forward_result:
; CHECK:       j make
  tail call void @make(ptr sret([8 x i32]) %result)
  ret void
}

declare void @make(ptr sret([8 x i32]))

define void @aligned() alignstack(64) {
; CHECK-LABEL: aligned:
; CHECK:       -64
; CHECK:       and $sp, $sp,
  call void @use(ptr null)
  ret void
}

define void @stop() {
; CHECK-LABEL: stop:
; CHECK:       jal panic
  call void @llvm.trap() "trap-func-name"="panic"
  unreachable
}

define void @distinct_calls(i1 %which, ptr %p) optsize {
; CHECK-LABEL:   distinct_calls:
; CHECK-COUNT-2: jal use
  br i1 %which, label %one, label %other
one:
  call void @use(ptr null) nomerge
  br label %out
other:
  store volatile i32 0, ptr %p
  call void @use(ptr null) nomerge
  br label %out
out:
  ret void
}
