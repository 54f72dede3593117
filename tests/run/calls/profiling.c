// With -pg, gprof learns who called whom, and how often.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: hilo cc --target=mipsel-linux-gnu -O2 -pg -static %s -o o32 && qemu-mipsel o32
// RUN: mipsel-linux-gnu-gprof -b -q o32 | FileCheck %s
// RUN: hilo cc --target=mips64-linux-gnuabi64 -O2 -pg -static %s -o n64 && qemu-mips64 n64
// RUN: mips64-linux-gnuabi64-gprof -b -q n64 | FileCheck %s
// CHECK: 25/25 {{ *}}main
// CHECK-NEXT: 25 {{ *}}scale
#include "../Inputs/check.h"

NOINLINE double scale(double value, int a, int b, int c, int d)
{
    return value * (a + b + c + d);
}

int main(void)
{
    for (int i = 0; i < OPAQUE(25); i++)
        CHECK(scale(0.5, i, 1, 2, i + 1) == i + 2);
    return failures != 0;
}
