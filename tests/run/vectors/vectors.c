// Generic vector operations give what their lanes give one at a time.
// RUN: %execute %s --cflags="-fwrapv -ffp-contract=off -w" --on o32,n64-be:0,o32-be,n32,n64,msa,dsp
#include "../Inputs/check.h"

#define LANES(v) (int)(sizeof(v) / sizeof((v)[0]))
#define EACH(name, vector, scalar)                                                                                     \
    {                                                                                                                  \
        __auto_type result = OPAQUE(vector);                                                                           \
        for (int i = 0; i < OPAQUE(LANES(a)); i++)                                                                     \
            compare(name ": " #vector, seed, i, result[i] == (__typeof__(result[0]))(scalar), 1);                      \
    }

#define COMMON(name)                                                                                                   \
    EACH(name, a + b * a - b, a[i] + b[i] * a[i] - b[i])                                                               \
    EACH(name, -a, -a[i])                                                                                              \
    EACH(name, a < b, -(a[i] < b[i]))                                                                                  \
    EACH(name, a == b, -(a[i] == b[i]))                                                                                \
    EACH(name, a + b[1], a[i] + b[1])                                                                                  \
    EACH(name, ({                                                                                                      \
             __auto_type c = a;                                                                                        \
             c[seed % LANES(a)] = b[0];                                                                                \
             c;                                                                                                        \
         }),                                                                                                           \
         i == seed % LANES(a) ? b[0] : a[i])

#define INTEGERS(T, size)                                                                                              \
    typedef T T##_##size __attribute__((vector_size(size)));                                                           \
    static NOINLINE T##_##size make_##T##_##size(int seed)                                                             \
    {                                                                                                                  \
        T##_##size v = {0};                                                                                            \
        for (int i = 0; i < LANES(v); i++)                                                                             \
            v[i] = edges[(seed + 5 * i) % COUNT_OF(edges)];                                                            \
        return v;                                                                                                      \
    }                                                                                                                  \
    static NOINLINE void check_##T##_##size(int seed)                                                                  \
    {                                                                                                                  \
        T##_##size a = make_##T##_##size(seed), b = make_##T##_##size(seed * 7);                                       \
        COMMON(#T)                                                                                                     \
        EACH(#T, a & ~b ^ (a | 3), a[i] & ~b[i] ^ (a[i] | 3))                                                          \
        EACH(#T, a >> (b & 7), a[i] >> (b[i] & 7))                                                                     \
        EACH(#T, a << 3, a[i] << 3)                                                                                    \
        EACH(#T, a / (b & 63 | 1), a[i] / (b[i] & 63 | 1))                                                             \
        EACH(#T, a % 7, a[i] % 7)                                                                                      \
    }

#define TYPES(X)                                                                                                       \
    X(int8_t, 4)                                                                                                       \
    X(int16_t, 4)                                                                                                      \
    X(uint16_t, 8)                                                                                                     \
    X(uint8_t, 16)                                                                                                     \
    X(int16_t, 16)                                                                                                     \
    X(int32_t, 16)                                                                                                     \
    X(uint64_t, 16)                                                                                                    \
    X(uint32_t, 32)
TYPES(INTEGERS)

typedef float floats __attribute__((vector_size(16)));
typedef double doubles __attribute__((vector_size(32)));

static NOINLINE void check_floats(int seed)
{
    int32_t_16 whole = make_int32_t_16(seed) >> 8;
    floats a = __builtin_convertvector(whole, floats) / 4, b = __builtin_shufflevector(a, a, 1, 1, 3, 0);
    COMMON("float")
    EACH("float", __builtin_convertvector(a * 4, int32_t_16), whole[i])
    EACH("float", __builtin_convertvector(a, doubles) / 3, (double)a[i] / 3)
    EACH("float", __builtin_elementwise_abs(a), __builtin_fabsf(a[i]))
}

/* A cast between vectors, or to a scalar, keeps the order of the bytes in memory. */
static NOINLINE void check_casts(int seed)
{
    uint8_t_16 a = make_uint8_t_16(seed) + 1;
    int32_t words[4];
    uint64_t whole;
    memcpy(words, OPAQUE(&a), sizeof words);
    int32_t_16 cast = (int32_t_16)(OPAQUE(a) - 0) + OPAQUE(1);
    CHECK(cast[0] == words[0] + 1 && cast[3] == words[3] + 1);
    uint16_t_8 halves = make_uint16_t_8(seed) * 3;
    memcpy(&whole, OPAQUE(&halves), sizeof whole);
    CHECK((uint64_t)(make_uint16_t_8(seed) * 3) == whole);
    uint8_t_16 b = make_uint8_t_16(seed + 1);
    EACH("shuffle", __builtin_shufflevector(a, b, 31, 0, 29, 2, 27, 4, 25, 6, 23, 8, 21, 10, 19, 12, 17, 14),
         i & 1 ? a[i - 1] : b[15 - i])
    EACH("extremes", __builtin_elementwise_max(a, b), a[i] > b[i] ? a[i] : b[i])
}

#define CALL(T, size) check_##T##_##size(seed);

int main(void)
{
    for (int seed = 0; seed < OPAQUE(40); seed++) {
        TYPES(CALL)
        check_floats(seed);
        check_casts(seed);
    }
    return failures != 0;
}
