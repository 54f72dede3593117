; A thunk passes its variable arguments on, in registers and on the stack; and intrinsics give pairs of vectors.
; RUN: %execute %s --on o32,o32-be:0,n64-be,n32 | FileCheck %s
; CHECK: 1 2.5 3 4 5 6 7 8 9 10
; CHECK-NEXT: 0.75 4

@list = constant [37 x i8] c"skip%d %.1f %d %d %d %d %d %d %d %d\0A\00"
@pair = constant [7 x i8] c"%g %d\0A\00"

declare i32 @printf(ptr, ...)

define i32 @thunk(ptr %text, ...) {
  %rest = getelementptr i8, ptr %text, i32 4
  %count = musttail call i32 (ptr, ...) @printf(ptr %rest, ...)
  ret i32 %count
}

define i32 @main() {
  call i32 (ptr, ...) @thunk(ptr @list, i32 1, double 2.5, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10)
  %both = call {<2 x double>, <2 x i32>} @llvm.frexp.v2f64.v2i32(<2 x double> <double 1.0, double 12.0>)
  %fractions = extractvalue {<2 x double>, <2 x i32>} %both, 0
  %exponents = extractvalue {<2 x double>, <2 x i32>} %both, 1
  %fraction = extractelement <2 x double> %fractions, i32 1
  %exponent = extractelement <2 x i32> %exponents, i32 1
  call i32 (ptr, ...) @printf(ptr @pair, double %fraction, i32 %exponent)
  ret i32 0
}

declare {<2 x double>, <2 x i32>} @llvm.frexp.v2f64.v2i32(<2 x double>)
