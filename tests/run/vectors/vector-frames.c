// Packed vectors where they meet frames and calls: far and odd offsets, variable arguments, results in pairs, and
// scalar floats that live across a call beside them.
//
// RUN: %execute %s --on o32,msa,msa-be:0,msa32-be,dsp-be | FileCheck %s
#include <stdarg.h>
#include <stdio.h>

#define APART __attribute__((noinline))

typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef short pair __attribute__((vector_size(4)));

struct __attribute__((packed)) askew {
    char first;
    ints wide;
    pair narrow;
} global = {1, {1, 2, 3, 4}, {3, 4}};

APART static void escape(void *address)
{
    __asm__ volatile("" : : "r"(address) : "memory");
}

APART ints in_large_frame(ints value, int size)
{
    struct {
        char padding[70001];
        struct askew odd;
        ints far[3000];
    } frame;
    char variable[size];
    escape(variable);
    frame.odd.wide = value;
    frame.far[300] = value + 1;
    frame.far[2999] = value * value;
    escape(&frame);
    return frame.odd.wide + frame.far[300] + frame.far[2999] + value;
}

APART ints sum(int count, ...)
{
    va_list list;
    va_start(list, count);
    ints total = {0};
    while (count--)
        total += va_arg(list, ints);
    va_end(list);
    return total;
}

APART _Complex short complex_of(short real)
{
    return (_Complex short){real, real + 1};
}

APART floats scaled(floats value, double factor, float addend)
{
    escape(&global);
    return value * (float)factor + addend;
}

APART pair iterate(pair value, pair factor, int count)
{
    while (count--)
        value = value * factor + (value >> 1) + (value < factor);
    return value;
}

int main(void)
{
    // CHECK: 16 23 32 43
    ints total = in_large_frame(global.wide, 9) + sum(3, global.wide, global.wide, (ints){9, 8, 7, 6});
    printf("%d %d %d %d\n", total[0], total[1], total[2], total[3]);

    // CHECK: 7 8 14
    _Complex short number = complex_of(global.first + 6);
    double factor = global.first * 1.5;
    printf("%d %d %g\n", __real__ number, __imag__ number, scaled((floats){1, 2, 3, 4}, factor, 2)[3] + 4 * factor);

    // CHECK: 13640 19405
    pair last = iterate(global.narrow, (pair){5, -7}, global.first + 4);
    printf("%d %d\n", last[0], last[1]);
    return 0;
}
