// With -pg, gprof learns how often a function was called, and the arguments survive the call of the profiler.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cc -O2 -pg -static %s -o o32 && %qemu o32 && mipsel-linux-gnu-gprof -b -p o32 | FileCheck %s
// RUN: hilo cc --target=mips64-linux-gnuabi64 -pg -static %s -o n64 && qemu-mips64 n64
// RUN: mips64-linux-gnuabi64-gprof -b -p n64 | FileCheck %s
// CHECK: 123 {{.*}} counted

__attribute__((noinline)) double counted(double sum, int step)
{
    __asm__ volatile("");
    return sum + step;
}

int main(void)
{
    double sum = 0;
    for (int i = 0; i < 123; i++)
        sum = counted(sum, i);
    return sum != 7503;
}
