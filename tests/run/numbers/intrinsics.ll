; Intrinsics and instructions that C does not reach.  Each function takes its operands as arguments, so that nothing
; folds, and prints its results.
; RUN: %execute %s --on o32,n64-be:0,o32-be,n32,n64,o32:0,mips1,mips2,64r6 | FileCheck %s --match-full-lines

@integer_format = private constant [6 x i8] c" %llx\00"
@float_format = private constant [4 x i8] c" %g\00"
@text_format = private constant [4 x i8] c"\0A%s\00"
@saturating.name = private constant [12 x i8] c"saturating:\00"
@wide.name = private constant [6 x i8] c"wide:\00"
@reductions.name = private constant [12 x i8] c"reductions:\00"
@masked.name = private constant [8 x i8] c"masked:\00"
@extremes.name = private constant [10 x i8] c"extremes:\00"
@conversions.name = private constant [13 x i8] c"conversions:\00"
@constrained.name = private constant [13 x i8] c"constrained:\00"
@small_floats.name = private constant [14 x i8] c"small floats:\00"
@atomic.name = private constant [8 x i8] c"atomic:\00"
@aggregates.name = private constant [12 x i8] c"aggregates:\00"

declare i32 @printf(ptr, ...)

define void @heading(ptr %name) {
  call i32 (ptr, ...) @printf(ptr @text_format, ptr %name)
  ret void
}

define void @show64(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @integer_format, i64 %value)
  ret void
}

define void @show32(i32 %value) {
  %wide = zext i32 %value to i64
  call void @show64(i64 %wide)
  ret void
}

define void @show16(i16 %value) {
  %wide = zext i16 %value to i64
  call void @show64(i64 %wide)
  ret void
}

define void @show8(i8 %value) {
  %wide = zext i8 %value to i64
  call void @show64(i64 %wide)
  ret void
}

define void @show128(i128 %value) {
  %shifted = lshr i128 %value, 64
  %high = trunc i128 %shifted to i64
  %low = trunc i128 %value to i64
  call void @show64(i64 %high)
  call void @show64(i64 %low)
  ret void
}

define void @show_double(double %value) {
  call i32 (ptr, ...) @printf(ptr @float_format, double %value)
  ret void
}

define void @show_float(float %value) {
  %wide = fpext float %value to double
  call void @show_double(double %wide)
  ret void
}

; CHECK: saturating: 7f 0 7f ff 8000000000000000 ff 1
define void @saturating(i8 %hundred, i8 %two, i64 %least) {
  call void @heading(ptr @saturating.name)
  %sum = call i8 @llvm.sadd.sat.i8(i8 %hundred, i8 %hundred)
  call void @show8(i8 %sum)
  %difference = call i8 @llvm.usub.sat.i8(i8 %two, i8 %hundred)
  call void @show8(i8 %difference)
  %signed = call i8 @llvm.sshl.sat.i8(i8 %hundred, i8 %two)
  call void @show8(i8 %signed)
  %unsigned = call i8 @llvm.ushl.sat.i8(i8 %hundred, i8 %two)
  call void @show8(i8 %unsigned)
  %floor = call i64 @llvm.ssub.sat.i64(i64 %least, i64 1)
  call void @show64(i64 %floor)
  %order = call i8 @llvm.scmp.i8.i64(i64 %least, i64 0)
  call void @show8(i8 %order)
  %unsigned.order = call i8 @llvm.ucmp.i8.i64(i64 %least, i64 0)
  call void @show8(i8 %unsigned.order)
  ret void
}

; CHECK-NEXT: wide: 50 30 0 3d 500000000000000 300000000000000 0 1 0 9 1e 19
define void @wide(i128 %value, i128 %count) {
  call void @heading(ptr @wide.name)
  %rotated = call i128 @llvm.fshl.i128(i128 %value, i128 %value, i128 %count)
  call void @show128(i128 %rotated)
  %leading = call i128 @llvm.ctlz.i128(i128 %value, i1 false)
  %less = sub i128 %leading, 1
  call void @show128(i128 %less)
  %swapped = call i128 @llvm.bswap.i128(i128 %value)
  call void @show128(i128 %swapped)
  %product = call { i128, i1 } @llvm.smul.with.overflow.i128(i128 %value, i128 %value)
  %overflows = extractvalue { i128, i1 } %product, 1
  %flag = zext i1 %overflows to i128
  call void @show128(i128 %flag)
  %huge = zext i128 %value to i256
  %square = mul i256 %huge, %huge
  %shifted = lshr i256 %square, 128
  %high = trunc i256 %shifted to i128
  %low = trunc i256 %square to i128
  call void @show128(i128 %high)
  call void @show128(i128 %low)
  ret void
}

; CHECK-NEXT: reductions: 9 ffffffc4 5 fffffffd fffffffd 1 7 -1.5 1
define void @reductions(<4 x i32> %integers, <4 x float> %floats) {
  call void @heading(ptr @reductions.name)
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %integers)
  call void @show32(i32 %sum)
  %head = shufflevector <4 x i32> %integers, <4 x i32> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %product = call i32 @llvm.vector.reduce.mul.v3i32(<3 x i32> %head)
  call void @show32(i32 %product)
  %largest = call i32 @llvm.vector.reduce.smax.v4i32(<4 x i32> %integers)
  call void @show32(i32 %largest)
  %smallest = call i32 @llvm.vector.reduce.smin.v4i32(<4 x i32> %integers)
  call void @show32(i32 %smallest)
  %unsigned = call i32 @llvm.vector.reduce.umax.v4i32(<4 x i32> %integers)
  call void @show32(i32 %unsigned)
  %negative = icmp slt <4 x i32> %integers, zeroinitializer
  %any = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %negative)
  %flag = zext i1 %any to i32
  call void @show32(i32 %flag)
  %total = call float @llvm.vector.reduce.fadd.v4f32(float 1.0, <4 x float> %floats)
  call void @show_float(float %total)
  %least = call float @llvm.vector.reduce.fmin.v4f32(<4 x float> %floats)
  call void @show_float(float %least)
  %bits = bitcast <4 x i1> %negative to i4
  %ones = call i4 @llvm.ctpop.i4(i4 %bits)
  %count = zext i4 %ones to i32
  call void @show32(i32 %count)
  ret void
}

@pair = global [2 x i32] [i32 10, i32 11]

; A lane that is off must not touch memory: its address is null.
; CHECK-NEXT: masked: 6 b b 7
define void @masked(<2 x i1> %second) {
  call void @heading(ptr @masked.name)
  %loaded = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr @pair, i32 4, <2 x i1> %second, <2 x i32> <i32 6, i32 6>)
  %kept = extractelement <2 x i32> %loaded, i32 0
  call void @show32(i32 %kept)
  %read = extractelement <2 x i32> %loaded, i32 1
  call void @show32(i32 %read)
  %pointers = insertelement <2 x ptr> zeroinitializer, ptr @pair, i32 1
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %loaded, <2 x ptr> %pointers, i32 4, <2 x i1> %second)
  call void @llvm.masked.store.v2i32.p0(<2 x i32> <i32 7, i32 7>, ptr @pair, i32 4, <2 x i1> %second)
  %gathered = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %pointers, i32 4, <2 x i1> %second, <2 x i32> poison)
  %first = extractelement <2 x i32> %gathered, i32 1
  call void @show32(i32 %first)
  %last = load i32, ptr getelementptr (i32, ptr @pair, i32 1)
  call void @show32(i32 %last)
  ret void
}

; CHECK-NEXT: extremes: 2 2 -0 0 1 2 1
define void @extremes(double %zero, double %two) {
  call void @heading(ptr @extremes.name)
  %nan = fdiv double %zero, %zero
  %minus.zero = fneg double %zero
  %minnum = call double @llvm.minnum.f64(double %nan, double %two)
  call void @show_double(double %minnum)
  %maxnum = call double @llvm.maxnum.f64(double %two, double %nan)
  call void @show_double(double %maxnum)
  %minimum = call double @llvm.minimum.f64(double %zero, double %minus.zero)
  call void @show_double(double %minimum)
  %maximum = call double @llvm.maximum.f64(double %minus.zero, double %zero)
  call void @show_double(double %maximum)
  %spread = call double @llvm.maximum.f64(double %two, double %nan)
  %is.nan = fcmp uno double %spread, 0.0
  %flag = zext i1 %is.nan to i32
  call void @show32(i32 %flag)
  %number = call double @llvm.minimumnum.f64(double %nan, double %two)
  call void @show_double(double %number)
  %is.minus.zero = call i1 @llvm.is.fpclass.f64(double %minus.zero, i32 32)
  %class = zext i1 %is.minus.zero to i32
  call void @show32(i32 %class)
  ret void
}

; CHECK-NEXT: conversions: 7fffffff 0 fe 8000000000000000 0 -2 -0.5 -20
define void @conversions(double %huge, double %fraction, double %zero) {
  call void @heading(ptr @conversions.name)
  %top = call i32 @llvm.fptosi.sat.i32.f64(double %huge)
  call void @show32(i32 %top)
  %bottom = call i32 @llvm.fptoui.sat.i32.f64(double %fraction)
  call void @show32(i32 %bottom)
  %inside = call i8 @llvm.fptosi.sat.i8.f64(double %fraction)
  call void @show8(i8 %inside)
  %negative = fneg double %huge
  %least = call i64 @llvm.fptosi.sat.i64.f64(double %negative)
  call void @show64(i64 %least)
  %nan = fdiv double %zero, %zero
  %none = call i32 @llvm.fptosi.sat.i32.f64(double %nan)
  call void @show32(i32 %none)
  %even = call double @llvm.roundeven.f64(double %fraction)
  call void @show_double(double %even)
  %rest = frem double %fraction, 1.0
  call void @show_double(double %rest)
  %scaled = call double @llvm.ldexp.f64.i32(double %fraction, i32 3)
  call void @show_double(double %scaled)
  ret void
}

; The same sum, before and after the rounding mode turns upward.
; CHECK-NEXT: constrained: 2 3f800000 3f800001 1
define void @constrained(float %one, float %tiny) strictfp {
  call void @heading(ptr @constrained.name) strictfp
  %near = call float @llvm.experimental.constrained.fadd.f32(float %one, float %tiny, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @llvm.set.rounding(i32 2) strictfp
  %mode = call i32 @llvm.get.rounding() strictfp
  %up = call float @llvm.experimental.constrained.fadd.f32(float %one, float %tiny, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @llvm.set.rounding(i32 1) strictfp
  call void @show32(i32 %mode) strictfp
  %near.bits = bitcast float %near to i32
  call void @show32(i32 %near.bits) strictfp
  %up.bits = bitcast float %up to i32
  call void @show32(i32 %up.bits) strictfp
  %less = call i1 @llvm.experimental.constrained.fcmp.f32(float %near, float %up, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %flag = zext i1 %less to i32
  call void @show32(i32 %flag) strictfp
  ret void
}

; The double lies just above a tie between two halves, so rounding it through float goes wrong.
; CHECK-NEXT: small floats: 3c01 7c00 1 2.00195 5.96046e-08 3f82 3.04688
define void @small_floats(double %above.tie, float %large, float %tiny, float %tie) {
  call void @heading(ptr @small_floats.name)
  %rounded = fptrunc double %above.tie to half
  %rounded.bits = bitcast half %rounded to i16
  call void @show16(i16 %rounded.bits)
  %infinite = fptrunc float %large to half
  %infinite.bits = bitcast half %infinite to i16
  call void @show16(i16 %infinite.bits)
  %subnormal = fptrunc float %tiny to half
  %subnormal.bits = bitcast half %subnormal to i16
  call void @show16(i16 %subnormal.bits)
  %sum = fadd half %rounded, %rounded
  %sum.wide = fpext half %sum to double
  call void @show_double(double %sum.wide)
  %subnormal.wide = fpext half %subnormal to float
  call void @show_float(float %subnormal.wide)
  %brain = fptrunc float %tie to bfloat
  %brain.bits = bitcast bfloat %brain to i16
  call void @show16(i16 %brain.bits)
  %product = fmul bfloat %brain, 3.0
  %product.wide = fpext bfloat %product to float
  call void @show_float(float %product.wide)
  ret void
}

@byte = global i8 5
@real = global float 1.5

; Each operation returns what the one before it left.
; CHECK-NEXT: atomic: 5 0 5 5 0 1.5 3.5 3.5 2 0
define void @atomic(i8 %five, float %two) {
  call void @heading(ptr @atomic.name)
  %a = atomicrmw uinc_wrap ptr @byte, i8 %five seq_cst
  call void @show8(i8 %a)
  %b = atomicrmw udec_wrap ptr @byte, i8 %five acquire
  call void @show8(i8 %b)
  %c = atomicrmw usub_cond ptr @byte, i8 6 release
  call void @show8(i8 %c)
  %d = atomicrmw usub_sat ptr @byte, i8 6 monotonic
  call void @show8(i8 %d)
  %e = load atomic i8, ptr @byte seq_cst, align 1
  call void @show8(i8 %e)
  %f = atomicrmw fadd ptr @real, float %two seq_cst
  call void @show_float(float %f)
  %g = atomicrmw fmax ptr @real, float %two seq_cst
  call void @show_float(float %g)
  %h = atomicrmw fmin ptr @real, float %two seq_cst
  call void @show_float(float %h)
  %i = atomicrmw fsub ptr @real, float %two seq_cst
  call void @show_float(float %i)
  %j = atomicrmw xchg ptr @real, float %two seq_cst
  call void @show_float(float %j)
  ret void
}

%record = type { i8, [2 x { i64, float }], i1 }

define %record @choose(%record %one, i1 %first) {
  %other = insertvalue %record %one, i64 77, 1, 1, 0
  %chosen = select i1 %first, %record %one, %record %other
  ret %record %chosen
}

; CHECK-NEXT: aggregates: 4d 2.5
define void @aggregates(float %value) {
  call void @heading(ptr @aggregates.name)
  %slot = alloca %record
  %made = insertvalue %record zeroinitializer, float %value, 1, 0, 1
  %chosen = call %record @choose(%record %made, i1 false)
  store volatile %record %chosen, ptr %slot
  %loaded = load volatile %record, ptr %slot
  %frozen = freeze %record %loaded
  %integer = extractvalue %record %frozen, 1, 1, 0
  call void @show64(i64 %integer)
  %real = extractvalue %record %frozen, 1, 0, 1
  call void @show_float(float %real)
  ret void
}

define i32 @main() {
  call void @saturating(i8 100, i8 2, i64 -9223372036854775808)
  call void @wide(i128 55340232221128654853, i128 196)
  call void @reductions(<4 x i32> <i32 4, i32 -3, i32 5, i32 3>, <4 x float> <float 2.0, float -1.5, float 5.0, float 0.5>)
  call void @masked(<2 x i1> <i1 false, i1 true>)
  call void @extremes(double 0.0, double 2.0)
  call void @conversions(double 1.0e30, double -2.5, double 0.0)
  call void @constrained(float 1.0, float 0x3E10000000000000)
  call void @small_floats(double 0x3FF0020000000001, float 65520.0, float 0x3E68000000000000, float 0x3FF0300000000000)
  call void @atomic(i8 5, float 2.0)
  call void @aggregates(float 2.5)
  ret i32 0
}
