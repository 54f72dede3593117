// RUN: %execute %s --on o32,n64-be
// What inlining and changed signatures must leave as it is.
#include "../Inputs/check.h"

static NOINLINE int sum_after_using_stack(const int *values)
{
    volatile int filler[32];
    for (int i = 0; i < 32; i++)
        filler[i] = -1;
    return values[0] + values[1] + filler[0] + 1;
}

// The call is in tail position here, but not once this body lies in a frame that the callee reads.
static int forward(const int *values)
{
    return sum_after_using_stack(values);
}

// That nothing writes this variable shows late, so `forward` is inlined after its tail call has been marked.
static int (*replacement)(const int *);

static void replace_forwarder(int really)
{
    if (really)
        replacement = sum_after_using_stack;
}

static NOINLINE int pass_own_array(int first)
{
    // A variable whose declaration can be jumped over has no lifetime markers.
    goto start;
    int values[2];
start:
    values[0] = first;
    values[1] = 2;
    replace_forwarder(0);
    return (replacement ? replacement : forward)(values);
}

static int total;

// The caller ignores most of its parameters, but their room is where the callee's arguments go.
static NOINLINE int add_all(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j)
{
    return total = a + b + c + d + e + f + g + h + i + j;
}

static NOINLINE int spread(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j)
{
    __attribute__((musttail)) return add_all(a, a + 1, a + 2, a + 3, a + 4, a + 5, a + 6, a + 7, a + 8, a + 9);
}

int main(void)
{
    CHECK(pass_own_array(OPAQUE(40)) == 42);
    spread(OPAQUE(1), 0, 0, 0, 0, 0, 0, 0, 0, 0);
    CHECK(total == 55);
    return failures != 0;
}
