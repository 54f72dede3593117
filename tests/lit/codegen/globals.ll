; LLVM's optimiser counts on the preferred alignment of a definition that states none, and code may take the address of
; a label in another function.
;
; RUN: %execute %s --on o32,n64-be

@before = global i8 1
@bytes = global [40 x i8] c"0123456789012345678901234567890123456789"

define i32 @jumps(ptr %label) {
  indirectbr ptr %label, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}

define i32 @main() {
  %address = ptrtoint ptr @bytes to i32
  %misalignment = and i32 %address, 15
  %which = call i32 @jumps(ptr blockaddress(@jumps, %two))
  %wrong_way = xor i32 %which, 2
  %wrong = or i32 %misalignment, %wrong_way
  ret i32 %wrong
}
