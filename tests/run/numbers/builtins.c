// The intrinsics that C's builtins become agree with GCC's, or with their definition where GCC has none.
// RUN: %execute %s --gcc %s --cflags="-fwrapv -w" --on default,mips2,mips3,32r6,64r6
#include "../Inputs/check.h"

#define BITS ((int)sizeof a * 8)
#define OVERFLOW(operation)                                                                                            \
    ({                                                                                                                 \
        __typeof__(a) result;                                                                                          \
        __builtin_##operation##_overflow(a, b, &result) ? ~result : result;                                            \
    })
#define COUNT(name) (sizeof a > 4 ? __builtin_##name##ll(a) : __builtin_##name(a))
#define SIGNED(a) ((__typeof__(a))-1 < 0)
#define LARGEST(a) (__typeof__(a))(UINT64_MAX >> (64 - BITS + SIGNED(a)))
/* clang turns these into saturating intrinsics. */
#define SATURATE(operation, upward)                                                                                    \
    ({                                                                                                                 \
        __typeof__(a) result;                                                                                          \
        __builtin_##operation##_overflow(a, b, &result) ? upward ? LARGEST(a) : ~LARGEST(a) : result;                  \
    })

#define ARITHMETIC(X, T)                                                                                               \
    X(T, add, OVERFLOW(add))                                                                                           \
    X(T, subtract, OVERFLOW(sub))                                                                                      \
    X(T, multiply, OVERFLOW(mul))                                                                                      \
    X(T, add_saturated, SATURATE(add, b >= 0))                                                                         \
    X(T, subtract_saturated, SATURATE(sub, b < 0))                                                                     \
    X(T, extremes, (a > b ? a : b) - 3 * (a < b ? a : b))                                                              \
    X(T, order, (a > b) - (a < b))
#define PATTERNS(X, T)                                                                                                 \
    ARITHMETIC(X, T)                                                                                                   \
    X(T, leading, a ? COUNT(clz) : 99)                                                                                 \
    X(T, trailing, a ? COUNT(ctz) : BITS)                                                                              \
    X(T, ones, COUNT(popcount) + 100 * COUNT(parity))                                                                  \
    X(T, first, COUNT(ffs))                                                                                            \
    X(T, signs, COUNT(clrsb))                                                                                          \
    X(T, swap, __builtin_bswap64(a) >> (64 - BITS))                                                                    \
    X(T, rotate, a << (b & (BITS - 1)) | a >> (-b & (BITS - 1)))                                                       \
    X(T, rotate_by_3, a >> 3 | a << (BITS - 3))                                                                        \
    X(T, funnel, a << 5 | b >> (BITS - 5))
#define ALL(X)                                                                                                         \
    ARITHMETIC(X, int8_t)                                                                                              \
    ARITHMETIC(X, int16_t)                                                                                             \
    ARITHMETIC(X, int32_t)                                                                                             \
    ARITHMETIC(X, int64_t)                                                                                             \
    PATTERNS(X, uint8_t)                                                                                               \
    PATTERNS(X, uint16_t)                                                                                              \
    PATTERNS(X, uint32_t)                                                                                              \
    PATTERNS(X, uint64_t)

#define DEFINE(T, name, expression)                                                                                    \
    uint64_t OTHER(T##_##name)(uint64_t, uint64_t);                                                                    \
    uint64_t OWN(T##_##name)(uint64_t x, uint64_t y)                                                                   \
    {                                                                                                                  \
        T a = x, b = y;                                                                                                \
        return (T)(expression);                                                                                        \
    }
ALL(DEFINE)

#ifndef PEER
#define ROW(T, name, expression) {#T " " #name, hilo_##T##_##name, gcc_##T##_##name},
static const struct {
    const char *name;
    uint64_t (*hilo)(uint64_t, uint64_t), (*gcc)(uint64_t, uint64_t);
} rows[] = {ALL(ROW)};

static void check_reversal(uint64_t value)
{
    uint64_t reversed = 0;
    for (int i = 0; i < OPAQUE(64); i++)
        reversed = reversed << 1 | (value >> i & 1);
    CHECK(__builtin_bitreverse64(value) == reversed && __builtin_bitreverse32(value) == reversed >> 32);
    CHECK(__builtin_bitreverse8(value) == reversed >> 56);
}

int main(void)
{
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        for (size_t i = 0; i < COUNT_OF(edges) * COUNT_OF(edges); i++) {
            uint64_t a = edges[i / COUNT_OF(edges)], b = edges[i % COUNT_OF(edges)];
            compare(rows[row].name, a, b, rows[row].hilo(a, b), rows[row].gcc(a, b));
        }
    }
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        check_reversal(edges[i]);

    char buffer[24];
    __builtin_prefetch(OPAQUE(&buffer[0]));
    __builtin___clear_cache(buffer, buffer + sizeof buffer);
    CHECK(__builtin_expect(OPAQUE(3), 0) == 3 && !__builtin_constant_p(OPAQUE(1)));
    CHECK(__builtin_object_size(OPAQUE(&buffer[0]), 0) == SIZE_MAX);
    CHECK(__builtin_powi(OPAQUE(2.0), OPAQUE(-3)) == 0.125 && __builtin_fmaf(OPAQUE(0.1f), 10, -1) == 0x1p-26);
    CHECK(__builtin_lround(OPAQUE(-2.5)) == -3 && __builtin_llrint(OPAQUE(2.5)) == 2 && __builtin_flt_rounds() == 1);
    return failures != 0;
}
#endif
