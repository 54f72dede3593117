// Integers of widths that no register has are extended by their own sign wherever it matters.
// REQUIRES: llvm-16
// RUN: %execute %s --cflags="-fwrapv -w"
#include "../Inputs/check.h"

static NOINLINE uint64_t cut(uint64_t value, int bits)
{
    return value << (64 - bits) >> (64 - bits);
}

static NOINLINE int64_t extend(uint64_t value, int bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

/* The sum leaves stray high bits in a register, which each later operation must ignore. */
#define NARROW(N)                                                                                                      \
    static NOINLINE void narrow_##N(uint64_t x, uint64_t y)                                                            \
    {                                                                                                                  \
        unsigned _BitInt(N) a = (unsigned _BitInt(N))x + (unsigned _BitInt(N))y, b = ~(unsigned _BitInt(N))y;          \
        _BitInt(N) c = a, d = b;                                                                                       \
        uint64_t ua = cut(x + y, N), ub = cut(~y, N);                                                                  \
        int64_t sa = extend(ua, N), sb = extend(ub, N);                                                                \
        int count = (unsigned)y % N;                                                                                   \
        compare("i" #N " multiply", x, y, a * b, cut(ua * ub, N));                                                     \
        compare("i" #N " shift", x, y, a >> count, ua >> count);                                                       \
        compare("i" #N " signed shift", x, y, (int64_t)(c >> count), sa >> count);                                     \
        compare("i" #N " compare", x, y, (a < b) + 2 * (c < d) + 4 * (a == b),                                         \
                (ua < ub) + 2 * (sa < sb) + 4 * (ua == ub));                                                           \
        if (b)                                                                                                         \
            compare("i" #N " divide", x, y, a / b, ua / ub);                                                           \
        if (d > 0)                                                                                                     \
            compare("i" #N " signed remainder", x, y, (int64_t)(c % d), sa % sb);                                      \
        CHECK((double)c == (double)sa && (float)a == (float)ua);                                                       \
    }

/* Wider ones are checked by their halves, and by undoing the operation. */
#define WIDE(N)                                                                                                        \
    static NOINLINE unsigned _BitInt(N) join_##N(uint64_t high, uint64_t low)                                          \
    {                                                                                                                  \
        return (unsigned _BitInt(N))high << 64 | low;                                                                  \
    }                                                                                                                  \
    static NOINLINE void wide_##N(uint64_t x, uint64_t y)                                                              \
    {                                                                                                                  \
        unsigned _BitInt(N) a = join_##N(x, y), b = join_##N(y >> 40, x | 1), sum = a + b;                             \
        compare("i" #N " carry", x, y, sum >> 64, cut(x + (y >> 40) + (y + (x | 1) < y), N - 64));                     \
        compare("i" #N " sign", x, y, (int64_t)((_BitInt(N))a >> 64), extend(x, N - 64));                              \
        CHECK(a % b < b && OPAQUE(a / b) * b + a % b == a);                                                            \
        CHECK((sum < a) == (OPAQUE(b) > ~a));                                                                          \
        CHECK(((_BitInt(N))a < 0) == (extend(x, N - 64) < 0));                                                         \
        int count = (unsigned)x % (N - 1) + 1;                                                                         \
        CHECK((OPAQUE(a >> count) << count | OPAQUE(a << (N - count)) >> (N - count)) == a);                           \
    }

#define WIDTHS(NARROW, WIDE)                                                                                           \
    NARROW(2)                                                                                                          \
    NARROW(7)                                                                                                          \
    NARROW(9)                                                                                                          \
    NARROW(17)                                                                                                         \
    NARROW(24)                                                                                                         \
    NARROW(31)                                                                                                         \
    NARROW(33)                                                                                                         \
    NARROW(48)                                                                                                         \
    NARROW(63)                                                                                                         \
    WIDE(65)                                                                                                           \
    WIDE(96)                                                                                                           \
    WIDE(127)                                                                                                          \
    WIDE(128)
WIDTHS(NARROW, WIDE)

#define CALL_NARROW(N) narrow_##N(x, y);
#define CALL_WIDE(N) wide_##N(x, y);

int main(void)
{
    for (size_t i = 0; i < COUNT_OF(edges) * COUNT_OF(edges); i++) {
        uint64_t x = edges[i / COUNT_OF(edges)], y = edges[i % COUNT_OF(edges)];
        WIDTHS(CALL_NARROW, CALL_WIDE)
    }
    return failures != 0;
}
