// Unmarked calls in tail position become jumps wherever a chain of them could go on without end, as with GCC.  Each
// chain here would overflow the stack if one of its links were a call.
// RUN: %execute %s --on o32,o32-be:s,n32,n64,n64-be:s,32r6
#include "../Inputs/check.h"

int ping(int left);

// Another definition may replace this one, so its callers know no more of it than of a function in another file.
__attribute__((weak)) int pong(int left)
{
    return ping(left - 1);
}

enum { DEPTH = 2000000 };
volatile int steps;

// Through unknown code, from a function that also has a caller here.
NOINLINE int ping(int left)
{
    steps++;
    return left > 0 ? pong(left) : 5;
}

// Through a table, from a static function with more arguments than o32 has registers for.
typedef int step(int left, int a, int b, int c, int d, int total);
static step add, large;
step *table[] = {add, large};

static NOINLINE int dispatch(int left, int a, int b, int c, int d, int total)
{
    return table[left & 1](left - 1, a, b, c, d, total);
}

static int add(int left, int a, int b, int c, int d, int total)
{
    return left > 0 ? dispatch(left, b, a, d, c, total + 1) : total;
}

// From a large function, whose exits share one return.
#define TEN(text) text text text text text text text text text text
static int large(int left, int a, int b, int c, int d, int total)
{
    if (left <= 0) {
        TEN(TEN(steps += a;))
        return total + steps;
    }
    return dispatch(left, a, b, c, d, total + 2);
}

int main(void)
{
    CHECK(ping(DEPTH) == 5 && steps == DEPTH + 1);
    steps = 0;
    CHECK(add(DEPTH, 0, 0, 3, 4, 0) == DEPTH / 2 * 3 - 1);
    return failures != 0;
}
