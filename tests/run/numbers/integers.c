// Each integer operation, at each C width and on edge values, gives what GCC's code gives.
// RUN: %execute %s --gcc %s --cflags="-fwrapv -w" --on default,mips1,mips2,mips3,32r6,64r6
#include "../Inputs/check.h"

#define BITS ((int)sizeof a * 8)
#define SAFE(b) ((b) == 0 || (b) + 1 == 0 ? 3 : (b))

#define OPERATIONS(X, T)                                                                                               \
    X(T, add, a + b)                                                                                                   \
    X(T, subtract, a - b)                                                                                              \
    X(T, multiply, a *b)                                                                                               \
    X(T, divide, a / SAFE(b))                                                                                          \
    X(T, modulo, a % SAFE(b))                                                                                          \
    X(T, logic, (a & ~b) ^ ~(a | b >> 1))                                                                              \
    X(T, left, a << (b & (BITS - 1)))                                                                                  \
    X(T, right, a >> (b & (BITS - 1)))                                                                                 \
    X(T, shifts, (a << 5) + (b >> 3) + (a >> (BITS - 1)) + (b << (BITS / 2)) + (a >> (BITS / 2 + 1)))                  \
    X(T, compares, (a < b) | (a <= b) << 1 | (a > b) << 2 | (a >= b) << 3 | (a == b) << 4 | (a != b) << 5)             \
    X(T, limits,                                                                                                       \
      (a < 0) | (a > 127) << 1 | (a <= 0x7fff) << 2 | (a < 0x8000) << 3 | (a >= (T) - 0x8001) << 4 |                   \
          (a == 0xffff) << 5 | (a != (T) - 1) << 6)                                                                    \
    X(T, branch, (T)(a + 1) < b ? OPAQUE(1) : (T)(a - b) > 0 ? OPAQUE(2) : a & 0x80 ? OPAQUE(3) : 4)                   \
    X(T, select, (a < b ? a : b) + (a ? 0 : b) + (b < 0 ? -b : b))                                                     \
    X(T, immediates, (a + 0x8000) ^ (b - 0x8000) ^ (a & 0xffff0) ^ (b | 0x8001) ^ (a & ~0xff) ^ (T)0x8000ffff00018000) \
    X(T, scale, a * 3 + b * 10 + (a ^ b) * -7 + (a | b) * 0x10001)                                                     \
    X(T, by_constants, a / 3 + b / 7 + a / 10 + b / 16 + a / (T) - 5 + b / (T)1000000007)                              \
    X(T, remainders, a % 3 + b % 7 + a % 10 + b % 16 + a % (T) - 8 + b % (T)641)                                       \
    X(T, field, (a & ~(T)0x3c) | (b >> 1 & 0xf) << 2)                                                                  \
    X(T, narrow, (int8_t)a + (uint8_t)b + (int16_t)b + (uint16_t)a + (T)(int32_t)a + (T)(uint32_t)b)                   \
    X(T, widen, (int64_t)(int32_t)a *(int32_t)b + (uint64_t)(uint32_t)a * (uint32_t)(b + 1) >> 24)

#ifdef __SIZEOF_INT128__
#define WIDEST(X)                                                                                                      \
    OPERATIONS(X, __int128_t)                                                                                          \
    OPERATIONS(X, __uint128_t)
#define SPREAD(T, low, high) (T)((__uint128_t)(high) << 64 | (low))
#define FOLD(value) (uint64_t)((value) + (sizeof(value) > 8 ? (__uint128_t)(value) >> 64 : 0) * 31)
#else
#define WIDEST(X)
#define SPREAD(T, low, high) (T)(low)
#define FOLD(value) (uint64_t)(value)
#endif

#define ALL(X)                                                                                                         \
    OPERATIONS(X, int8_t)                                                                                              \
    OPERATIONS(X, uint8_t)                                                                                             \
    OPERATIONS(X, int16_t)                                                                                             \
    OPERATIONS(X, uint16_t)                                                                                            \
    OPERATIONS(X, int32_t)                                                                                             \
    OPERATIONS(X, uint32_t)                                                                                            \
    OPERATIONS(X, int64_t)                                                                                             \
    OPERATIONS(X, uint64_t)                                                                                            \
    WIDEST(X)

#define DEFINE(T, name, expression)                                                                                    \
    uint64_t OTHER(T##_##name)(uint64_t, uint64_t);                                                                    \
    uint64_t OWN(T##_##name)(uint64_t x, uint64_t y)                                                                   \
    {                                                                                                                  \
        T a = SPREAD(T, x, y), b = SPREAD(T, y, x >> 1 << 1 & -(y & 1)), result = (T)(expression);                     \
        return FOLD(result);                                                                                           \
    }
ALL(DEFINE)

#ifndef PEER
#define ROW(T, name, expression) {#T " " #name, hilo_##T##_##name, gcc_##T##_##name},
static const struct {
    const char *name;
    uint64_t (*hilo)(uint64_t, uint64_t), (*gcc)(uint64_t, uint64_t);
} rows[] = {ALL(ROW)};

int main(void)
{
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        for (size_t i = 0; i < COUNT_OF(edges) * COUNT_OF(edges); i++) {
            uint64_t a = edges[i / COUNT_OF(edges)], b = edges[i % COUNT_OF(edges)];
            compare(rows[row].name, a, b, rows[row].hilo(a, b), rows[row].gcc(a, b));
        }
    }
    return failures != 0;
}
#endif
