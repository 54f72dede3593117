// Floating-point arithmetic, compares and conversions give what GCC's code gives, bit for bit.
// RUN: %execute %s --gcc %s --cflags="-ffp-contract=off -fno-math-errno -w" --on default,mips1,mips2,mips3,32r6,64r6
// RUN: %execute %s --gcc %s --cflags="-ffp-contract=off -fno-math-errno -w -mfp32" --on o32,o32-be
// RUN: %execute %s --gcc %s --cflags="-ffp-contract=off -fno-math-errno -w -mfp64" --on o32,o32-be
// RUN: %execute %s --gcc %s --cflags="-ffp-contract=off -fno-math-errno -w" --on mips16
#include <math.h>

#include "../Inputs/check.h"

typedef long double quad;

#define WITHIN(low, high) (a > low && a < high)
#define OPERATIONS(X, T, f)                                                                                            \
    X(T, add, a + b)                                                                                                   \
    X(T, subtract, a - b)                                                                                              \
    X(T, multiply, a *b)                                                                                               \
    X(T, divide, a / b)                                                                                                \
    X(T, mixed, a *b + a - b * b)                                                                                      \
    X(T, root, a >= 0 ? sqrt##f(a) : 0)                                                                                \
    X(T, negate, -a)                                                                                                   \
    X(T, magnitude, fabs##f(a))                                                                                        \
    X(T, sign, copysign##f(a, isnan(b) ? 1 : b))                                                                       \
    X(T, rounding, floor##f(a) + ceil##f(b) + trunc##f(a * 3))                                                         \
    X(T, constants, a *(T)0.1 + (T)1.5 - b / (T)65536)                                                                 \
    X(T, compares,                                                                                                     \
      (a < b) | (a <= b) << 1 | (a > b) << 2 | (a >= b) << 3 | (a == b) << 4 | (a != b) << 5 |                         \
          isunordered(a, b) << 6 | islessgreater(a, b) << 7 | !(a < b) << 8 | !(a >= b) << 9)                          \
    X(T, branch, a < b ? OPAQUE(1) : !(a >= b) ? OPAQUE(2) : a == b ? OPAQUE(3) : 4)                                   \
    X(T, select, (a > b ? a : 2) + (n & 1 ? b : 3) + (a != a ? 5 : 6))                                                 \
    X(T, classes,                                                                                                      \
      !!isnan(a) | !!isinf(a) << 1 | !!isnormal(a) << 2 | !!isfinite(a) << 3 | (a == a && signbit(a)) << 4)            \
    X(T, resize, (T)(float)a + (T)(double)b)                                                                           \
    X(T, from_8, (int8_t)n + (T)(uint16_t)n)                                                                           \
    X(T, from_32, (int32_t)n)                                                                                          \
    X(T, from_u32, (uint32_t)n)                                                                                        \
    X(T, from_64, (int64_t)n)                                                                                          \
    X(T, from_u64, n)                                                                                                  \
    X(T, to_32, WITHIN(-0x1p31, 0x1p31) ? (int32_t)a % 1000 : 0)                                                       \
    X(T, to_u32, WITHIN(-1, 0x1p32) ? (uint32_t)a / 7 : 0)                                                             \
    X(T, to_64, WITHIN(-0x1p63, 0x1p63) ? (int64_t)a % 1000 : 0)                                                       \
    X(T, to_u64, WITHIN(-1, 0x1p64) ? (uint64_t)a / 7 : 0)
#define ALL(X)                                                                                                         \
    OPERATIONS(X, float, f)                                                                                            \
    OPERATIONS(X, double, )                                                                                            \
    OPERATIONS(X, quad, l)

#define DEFINE(T, name, expression)                                                                                    \
    T OTHER(T##_##name)(T, T, uint64_t);                                                                               \
    T OWN(T##_##name)(T a, T b, uint64_t n)                                                                            \
    {                                                                                                                  \
        return expression;                                                                                             \
    }
ALL(DEFINE)

#ifndef PEER
static const double values[] = {0.0,     -0.0,   1,        -1,       0.5,        -2.75,      1e-3,   1.0 / 3,
                                1e-40,   5e-324, 16777217, 0x1p31,   0x1p31 - 1, 0x1p32 - 1, 0x1p63, 0x1.8p63,
                                -0x1p62, 3e38,   1e308,    INFINITY, -INFINITY,  NAN};

#define TRY(T, name, expression)                                                                                       \
    {                                                                                                                  \
        T (*volatile own)(T, T, uint64_t) = hilo_##T##_##name;                                                         \
        T got = own(a, b, n), expected = gcc_##T##_##name(a, b, n);                                                    \
        compare(#T " " #name, i, n, memcmp(&got, &expected, sizeof got) == 0 || (got != got && expected != expected),  \
                1);                                                                                                    \
    }

/* Whatever a processor's own abs and neg do to a NaN, C's change its sign bit and nothing else. */
static void check_nan_signs(void)
{
    static const uint32_t nans[] = {0x7f800001, 0xff800001, 0x7fc00002, 0xffc00002};
    for (size_t i = 0; i < COUNT_OF(nans); i++) {
        float (*volatile functions[])(float, float, uint64_t) = {hilo_float_magnitude, hilo_float_negate};
        float value;
        uint32_t bits[2];
        memcpy(&value, &nans[i], sizeof value);
        for (int j = 0; j < 2; j++)
            memcpy(&bits[j], &(float){functions[j](value, 0, 0)}, sizeof value);
        CHECK(bits[0] == (nans[i] & 0x7fffffff));
        CHECK(bits[1] == (nans[i] ^ 0x80000000));
    }
}

int main(void)
{
    for (size_t i = 0; i < COUNT_OF(values) * COUNT_OF(values); i++) {
        double a = values[i / COUNT_OF(values)], b = values[i % COUNT_OF(values)];
        /* The last value lies just above a tie, where rounding twice goes wrong. */
        uint64_t n = i ? edges[i % COUNT_OF(edges)] : 0x8000008000000001;
        ALL(TRY)
    }
    check_nan_signs();
    return failures != 0;
}
#endif
