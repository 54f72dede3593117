; The memory of C's alloca() is aligned to 16 bytes, though clang asks o32 for 8.
;
; RUN: %execute %s --on o32,o32-be:0

define i32 @main(i32 %count) {
  %first = alloca i8, i32 8, align 8
  %second = alloca i8, i32 8, align 8
  %third = alloca i8, i32 %count, align 8
  %fourth = alloca i8, i32 %count, align 8
  %a = call i32 @misalignment(ptr %first, ptr %second)
  %b = call i32 @misalignment(ptr %third, ptr %fourth)
  %status = or i32 %a, %b
  ret i32 %status
}

define i32 @misalignment(ptr %one, ptr %other) {
  %first = ptrtoint ptr %one to i32
  %second = ptrtoint ptr %other to i32
  %both = or i32 %first, %second
  %low = and i32 %both, 15
  ret i32 %low
}
