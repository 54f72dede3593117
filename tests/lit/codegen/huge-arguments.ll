; The offsets of arguments that are small enough one by one must not wrap.
;
; RUN: not hilo llc %{o32} %s -o /dev/null 2>&1 | FileCheck %s

declare void @takes(ptr, ptr, i32)

; CHECK: in function 'passes': the arguments of a call take more than 1 GiB
define void @passes(ptr %bytes) {
  call void @takes(ptr byval([1000000000 x i8]) %bytes, ptr byval([1000000000 x i8]) %bytes, i32 1)
  ret void
}
