; Constrained operations raise their exceptions even if nothing uses their results.
;
; RUN: %execute %s --on default,mips2,32r6,64r6,msa --ldflags=-lm

declare i32 @fetestexcept(i32)

define i32 @raised() strictfp noinline {
  %overflow.division.invalid = call i32 @fetestexcept(i32 112) strictfp
  ret i32 %overflow.division.invalid
}

define i32 @flags(double %nan, double %one, float %zero) strictfp noinline {
  %quiet = call i1 @llvm.experimental.constrained.fcmp.f64(double %nan, double %one, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %none = call i32 @raised() strictfp
  %signalling = call i1 @llvm.experimental.constrained.fcmps.f64(double %nan, double %one, metadata !"oeq", metadata !"fpexcept.strict") strictfp
  %invalid = call i32 @raised() strictfp
  %quotient = call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float %zero, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %division = call i32 @raised() strictfp
  %a = mul i32 %none, 65536
  %b = mul i32 %invalid, 256
  %ab = or i32 %a, %b
  %all = or i32 %ab, %division
  ret i32 %all
}

define i32 @main() strictfp {
  %nan = call double @nan(ptr @empty) strictfp
  %found = call i32 @flags(double %nan, double 1.0, float 0.0) strictfp
  %is_wrong = icmp ne i32 %found, u0x4060
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}

@empty = private constant [1 x i8] zeroinitializer
declare double @nan(ptr)
