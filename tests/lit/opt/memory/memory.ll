; RUN: %{after} -passes=simplify,merge-stores %s | FileCheck %s --check-prefix=MERGE
; RUN: %{after} -passes=simplify,move-loads %s | FileCheck %s --check-prefix=MOVE
; RUN: %{after} -passes=simplify,constant-tables %s | FileCheck %s --check-prefix=TABLE
; RUN: %{after} -passes=simplify,unroll-pairs %s | FileCheck %s --check-prefix=PAIR

; MERGE-LABEL: function @halves:
; MERGE-COUNT-1: store
; MERGE-NOT: store
; MERGE: return
define void @halves(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 2
  store i16 1, ptr %p, align 4
  store i16 2, ptr %q, align 2
  ret void
}

; MERGE-LABEL: function @read_between:
; MERGE: store
; MERGE: load
; MERGE: store
define i8 @read_between(ptr %p, ptr %other) {
  %q = getelementptr i8, ptr %p, i32 2
  store i16 1, ptr %p, align 4
  %seen = load i8, ptr %other
  store i16 2, ptr %q, align 2
  ret i8 %seen
}

; MOVE-LABEL: function @carried:
; MOVE: load
; MOVE: phi
; MOVE-NOT: load
; MOVE: return
define void @carried(ptr %count, ptr %byte) {
entry:
  br label %loop
loop:
  %old = load i32, ptr %count
  store i8 0, ptr %byte
  %new = add i32 %old, 1
  store i32 %new, ptr %count
  %more = icmp ult i32 %new, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; MOVE-LABEL: function @overwritten:
; MOVE-NOT: phi
; MOVE: return
define void @overwritten(ptr %count, ptr %byte) {
entry:
  br label %loop
loop:
  %old = load i32, ptr %count
  %new = add i32 %old, 1
  store i32 %new, ptr %count
  store i8 0, ptr %byte
  %more = icmp ult i32 %new, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

@primes = private constant [4 x i32] [i32 2, i32 3, i32 5, i32 7], align 4

; TABLE-LABEL: function @only_read:
; TABLE-NOT: alloca
; TABLE: return
define i32 @only_read(i32 %i) {
  %copy = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i32(ptr %copy, ptr @primes, i32 16, i1 false)
  %item = getelementptr i32, ptr %copy, i32 %i
  %prime = load i32, ptr %item
  ret i32 %prime
}

; TABLE-LABEL: function @written:
; TABLE: alloca
define i32 @written(i32 %i) {
  %copy = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i32(ptr %copy, ptr @primes, i32 16, i1 false)
  store i32 0, ptr %copy
  %item = getelementptr i32, ptr %copy, i32 %i
  %prime = load i32, ptr %item
  ret i32 %prime
}

; PAIR-LABEL: function @counted:
; PAIR-COUNT-3: store
; PAIR-NOT: store
; PAIR-LABEL: function @counted_for_size:
; PAIR-COUNT-1: store
; PAIR-NOT: store
; PAIR: return
define void @counted(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %item = getelementptr i32, ptr %p, i32 %i
  store i32 %i, ptr %item
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @counted_for_size(ptr %p, i32 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %item = getelementptr i32, ptr %p, i32 %i
  store i32 %i, ptr %item
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
