; One of nearly everything that the readers know.
source_filename = "constructs.c"
target datalayout = "E-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mips-unknown-linux-gnu"

%pair = type { i8, i64 }
%packed = type <{ i8, i32 }>
%hidden = type opaque
$shared = comdat any

@numbers = global { float, double, half, bfloat, fp128, i65, i1 } { float 0x36A0000000000000, double -1.5e+00, half 0xH3C00, bfloat 0xR4000, fp128 0xL00000000000000013FFF000000000000, i65 -2, i1 true }
@text = private unnamed_addr constant [4 x i8] c"a\0A\\\00", align 1
@wide_text = constant [3 x i16] [i16 1, i16 2, i16 0]
@"odd name" = internal global %packed <{ i8 1, i32 2 }>, section ".data.odd"
@0 = private global <4 x i1> <i1 true, i1 false, i1 true, i1 true>
@pointers = global [3 x ptr] [ptr @text, ptr getelementptr (%pair, ptr @numbers, i32 1, i32 1), ptr @0]
@labels = constant [2 x i32] [i32 ptrtoint (ptr blockaddress(@jumps, %near) to i32), i32 sub (i32 ptrtoint (ptr blockaddress(@jumps, %far) to i32), i32 ptrtoint (ptr blockaddress(@jumps, %near) to i32))]
@shared = linkonce_odr hidden global i32 7, comdat
@counter = thread_local(initialexec) global i32 0
@tentative = common global [8 x i8] zeroinitializer, align 8
@outside = external global %hidden
@second = alias i8, getelementptr (i8, ptr @shared, i32 1)
@third = weak alias i8, getelementptr (i8, ptr @second, i32 1)
@llvm.used = appending global [1 x ptr] [ptr @"odd name"], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @start, ptr null }]

define internal void @start() #0 {
  ret void
}

define i32 @jumps(ptr %to, i32 signext %n) {
entry:
  switch i32 %n, label %computed [ i32 -1, label %near
                                   i32 5, label %far ], !prof !0
computed:
  indirectbr ptr %to, [label %near, label %far]
far:
  %late = add nsw i32 %n, 1
  ret i32 %late
near:
  unreachable
unreached:
  br label %far
}

define i32 @out_of_order(ptr %p, i32 %n) {
  br label %loop
exit:
  %sum = add i32 %next, %loaded
  ret i32 %sum
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %q = phi ptr [ %p, %0 ], [ %same, %loop ]
  %field = getelementptr inbounds [4 x %pair], ptr %q, i32 1, i32 %i, i32 0
  %same = getelementptr i8, ptr %q, i32 0
  %loaded = load i32, ptr %field, align 2, !invariant.load !1
  %next = add nuw i32 %i, 1
  %done = icmp uge i32 %next, %n
  br i1 %done, label %exit, label %loop
}

define { i32, { float, i8 } } @members(<4 x i32> %v, ptr %p, double %d) {
  %mixed = shufflevector <4 x i32> %v, <4 x i32> splat (i32 3), <2 x i32> <i32 7, i32 poison>
  %lane = extractelement <2 x i32> %mixed, i64 0
  %changed = insertelement <4 x i32> %v, i32 %lane, i8 2
  %addresses = getelementptr i16, ptr %p, <4 x i32> %changed
  store <4 x ptr> %addresses, ptr %p
  %negated = fneg nnan double %d
  %less = fcmp olt double %negated, 1.0
  %chosen = select i1 %less, double %d, double 0x7FF8000000000000
  %narrow = fptrunc double %chosen to float
  %a = insertvalue { i32, { float, i8 } } undef, float %narrow, 1, 0
  %frozen = freeze { i32, { float, i8 } } %a
  ret { i32, { float, i8 } } %frozen
}

define fastcc i1 @atomics(ptr %p) {
  %old = atomicrmw volatile umax ptr %p, i32 1 acq_rel
  %pair = cmpxchg weak ptr %p, i32 %old, i32 2 syncscope("singlethread") release acquire, align 4
  fence seq_cst
  store atomic i16 1, ptr %p release, align 2
  %swapped = extractvalue { i32, i1 } %pair, 1
  ret i1 %swapped
}

define i32 @calls(ptr byval(%pair) align 8 %pair, ...) personality ptr @personality {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %more = va_arg ptr %list, i32
  call void @llvm.assume(i1 true) [ "align"(ptr %list, i32 4) ]
  call void asm sideeffect "", "r,~{memory}"(i32 %more)
  %byte = invoke i8 (i16, ...) @callee(i16 3, double 2.0) to label %fine unwind label %pad
fine:
  %widened = zext nneg i8 %byte to i32
  ret i32 %widened
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr @text catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
}

declare zeroext i8 @callee(i16 signext, ...) cold
declare i32 @personality(...)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.assume(i1)

attributes #0 = { nounwind memory(argmem: read) "frame-pointer"="all" }

!0 = !{!"branch_weights", i32 1, i32 20, i32 300}
!1 = !{}
