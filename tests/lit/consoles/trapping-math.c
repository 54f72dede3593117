// libdragon turns on the FPU's traps, and builds with these flags so that no operation runs unasked.  They must not stop
// all optimisation, as clang's constrained operations would.
//
// DEFINE: %{flags} = -O2 -ffast-math -ftrapping-math -fno-associative-math
// RUN: hilo cc --target=mips64-elf -march=vr4300 %{flags} -Wall -Werror -S %s -DSHOW -o - | FileCheck %s
// RUN: %cc %{flags} %s -lm -o %t && %qemu %t
// RUN: %cc %{flags} %s -lm -o %t -flto && %qemu %t
// RUN: %cc %{flags} %s -lm -o %t --optimiser=llvm && %qemu %t
// The same program does raise an exception when the compiler is free to speculate.
// RUN: %cc -O2 -ffast-math %s -lm -o %t && not %qemu %t

// CHECK-LABEL: third:
// CHECK-NOT:   {{div.s|cvt}}
// CHECK:       .end
float third(float value)
{
    return value + 1.0F / 3;
}

__attribute__((noinline)) void scale(float *values, int count, float factor, float limit)
{
    for (int i = 0; i < count; i++) {
        if (values[i] > limit)
            values[i] = factor * factor;
    }
}

__attribute__((noinline)) int clamp(float value)
{
    return value < 1000 ? (int)value : 1000;
}

#ifndef SHOW
#include <fenv.h>

int main(void)
{
    static volatile float huge = 1e30F;
    float values[] = {1, 2, 3};
    scale(values, 3, huge, 5);
    return clamp(huge) != 1000 || fetestexcept(FE_OVERFLOW | FE_INVALID) != 0;
}
#endif
