// A million tail calls need no stack: direct, through pointers, to GCC's code, and with arguments in memory.
// RUN: %execute %s --gcc %s --cflags=-fPIC --on default,32r6
// RUN: %execute %s --gcc %s --no-pic --dynamic --on o32,n32-be,n64
#include "../Inputs/check.h"

#define MANY int count, int a, int b, int c, int d, int e, int f, int g, long long h, double i, int j
int finish(MANY);

#ifdef PEER
int bias = 1000;
int finish(MANY)
{
    return bias + count + a + b + c + d + e + f + 10 * g + (int)h + (int)i + 100 * j;
}
#else
#define TAIL __attribute__((musttail)) return
enum { DEPTH = 1000000 };

int is_odd(int);
NOINLINE int is_even(int count)
{
    if (!count)
        return 1;
    TAIL is_odd(count - 1);
}
NOINLINE int is_odd(int count)
{
    if (!count)
        return 0;
    TAIL is_even(count - 1);
}

static int steps;
static int hop(int);
static int (*volatile next)(int) = hop;

static NOINLINE int hop(int count)
{
    char room[100];
    *OPAQUE(&room[0]) = 1;
    steps += room[0];
    if (!count)
        return steps;
    TAIL next(count - 1);
}

/* The new arguments overwrite the old ones that they are made from. */
static int rotate(MANY);
static int (*volatile again)(MANY) = rotate;

static NOINLINE int rotate(MANY)
{
    if (!count)
        TAIL finish(count, a, b, c, d, e, f, g, h, i, j);
    TAIL again(count - 1, b, a, c, d, e, f, j, h + (count & 1) - !(count & 1), -i, g);
}

/* An ordinary call in tail position may not free a frame that its callee still reads. */
static NOINLINE int read_through(const int *pointer)
{
    return is_even(OPAQUE(10)) + *OPAQUE(pointer);
}
static NOINLINE int lend(int value)
{
    return read_through(&value);
}

int main(void)
{
    CHECK(is_even(OPAQUE(DEPTH)) && hop(OPAQUE(DEPTH)) == DEPTH + 1);
    CHECK(rotate(OPAQUE(DEPTH + 1), 1, 2, 3, 4, 5, 6, 7, 8, 9, 2) == 1000 + 21 + 20 + 9 - 9 + 700);
    CHECK(lend(OPAQUE(41)) == 42);
    return failures != 0;
}
#endif
