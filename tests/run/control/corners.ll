; Shapes of IR that the optimiser could take for simpler ones.
; RUN: %execute %s --on o32,n64-be,n32,o32:0 | FileCheck %s --match-full-lines

@format = private constant [6 x i8] c"%lld\0A\00"
@labels = global [2 x ptr] [ptr blockaddress(@jumps, %first), ptr blockaddress(@jumps, %second)]
@sink = global i32 0

declare i32 @printf(ptr, ...)

define void @show(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  ret void
}

; A frozen sum is one value, however it has wrapped: the difference of two ways to use it is zero.
define i64 @frozen(ptr %base, i32 signext %index) {
  %sum = add nsw i32 %index, 1
  %fixed = freeze i32 %sum
  %element = getelementptr i8, ptr %base, i32 %fixed
  %wide = sext i32 %fixed to i64
  %address = ptrtoint ptr %element to i64
  %difference = sub i64 %address, %wide
  %low = trunc i64 %difference to i32
  %is_wide = icmp ugt ptr getelementptr (ptr, ptr null, i32 1), inttoptr (i32 4 to ptr)
  %narrow = sext i32 %low to i64
  %result = select i1 %is_wide, i64 %difference, i64 %narrow
  ret i64 %result
}

; The sum would wrap in the first round, which skips it.
define i64 @skipped(i32 signext %high, i32 signext %more) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 1, %entry ], [ %next, %latch ]
  %total = phi i64 [ 0, %entry ], [ %kept, %latch ]
  %is_first = icmp eq i32 %index, 1
  br i1 %is_first, label %latch, label %body
body:
  %partial = add nsw i32 %index, %high
  %sum = add nsw i32 %partial, %more
  store volatile i32 %sum, ptr @sink
  %wide = sext i32 %sum to i64
  %scaled = shl i64 %wide, 1
  %mixed = xor i64 %total, %scaled
  br label %latch
latch:
  %kept = phi i64 [ %total, %loop ], [ %mixed, %body ]
  %next = add nsw i32 %index, -1
  %is_done = icmp eq i32 %next, -1
  br i1 %is_done, label %end, label %loop
end:
  ret i64 %kept
}

; The first jump to these labels can never run.
define i64 @jumps(i32 signext %which) {
entry:
  %place = getelementptr ptr, ptr @labels, i32 %which
  %label = load ptr, ptr %place
  br label %live
dead:
  indirectbr ptr %label, [label %first, label %second]
live:
  indirectbr ptr %label, [label %first, label %second]
first:
  ret i64 10
second:
  ret i64 20
}

; An insertion leaves the value before it as it was, if that has another reader.
define i64 @insertions(i32 signext %word) {
  %first = insertvalue [70 x i32] zeroinitializer, i32 %word, 0
  %second = insertvalue [70 x i32] %first, i32 2, 1
  %third = insertvalue [70 x i32] %second, i32 30, 1
  %old = extractvalue [70 x i32] %second, 1
  %new = extractvalue [70 x i32] %third, 1
  %kept = extractvalue [70 x i32] %third, 0
  %pair = add i32 %old, %new
  %sum = add i32 %pair, %kept
  %result = sext i32 %sum to i64
  ret i64 %result
}

define i32 @main() {
; CHECK:      0
  %frozen = call i64 @frozen(ptr null, i32 signext 2147483647)
  call void @show(i64 %frozen)
; CHECK-NEXT: 4294967294
  %skipped = call i64 @skipped(i32 signext 2147483647, i32 signext 0)
  call void @show(i64 %skipped)
; CHECK-NEXT: 20
  %jumped = call i64 @jumps(i32 signext 1)
  call void @show(i64 %jumped)
; CHECK-NEXT: 432
  %inserted = call i64 @insertions(i32 signext 400)
  call void @show(i64 %inserted)
  ret i32 0
}
