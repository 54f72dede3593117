// Every kind of value passes between hilo's code and GCC's, both ways, from each position in the argument slots.
// RUN: %execute %s --gcc %s --cflags=-w --on default,o64,o64:0,o64-le,mips1
// RUN: %execute %s --gcc %s --cflags=-w --no-pic --dynamic --on o32,n32-be,n64
// RUN: %execute %s --gcc %s --cflags=-w --on mips16,mips16-be:0
#include <stdarg.h>

#include "../Inputs/check.h"

typedef struct {
    char a;
} one_byte;
typedef struct {
    char a, b, c;
} three_bytes;
typedef struct {
    short a, b;
} two_shorts;
typedef struct {
    int a;
    float b;
} int_and_float;
typedef struct {
    float a, b;
} two_floats;
typedef struct {
    float a;
    double b;
} float_and_double;
typedef struct {
    double a;
    long long b;
} double_and_long;
typedef struct {
    long double a;
} lone_quad;
typedef struct {
    int a, b, c;
} three_ints;
typedef struct {
    int a[21], b;
} large;
typedef union {
    double a;
    int b;
} overlaid;
typedef long double quad;
typedef _Complex float complex_float;
typedef _Complex double complex_double;
typedef _Complex int complex_int;

#define SAME(x, y) ((x) == (y))
#define SAME_A(x, y) ((x).a == (y).a)
#define SAME_AB(x, y) (SAME_A(x, y) && (x).b == (y).b)
#define SAME_BYTES(x, y) (memcmp(&(x), &(y), sizeof(x)) == 0)

#ifdef __SIZEOF_INT128__
#define WIDEST(X) X(__int128_t, SAME, (__int128_t) - 5 << 70 | 9)
#else
#define WIDEST(X)
#endif

#define SCALARS(X)                                                                                                     \
    X(int8_t, SAME, -3)                                                                                                \
    X(uint16_t, SAME, 0x8001)                                                                                          \
    X(float, SAME, 1.25f)
#define UNPROMOTED(X)                                                                                                  \
    X(uint32_t, SAME, 0x80000001)                                                                                      \
    X(int64_t, SAME, -0x123456789)                                                                                     \
    X(double, SAME, -0.1)                                                                                              \
    X(quad, SAME, 1.0L / 3)                                                                                            \
    X(one_byte, SAME_A, {-2})                                                                                          \
    X(three_bytes, SAME_BYTES, {1, 2, -3})                                                                             \
    X(two_shorts, SAME_BYTES, {-1, -2})                                                                                \
    X(int_and_float, SAME_AB, {-7, 2.5f})                                                                              \
    X(two_floats, SAME_AB, {1.5f, -2.5f})                                                                              \
    X(float_and_double, SAME_AB, {0.5f, 0.7})                                                                          \
    X(double_and_long, SAME_AB, {0.3, -1234567890123})                                                                 \
    X(three_ints, SAME_BYTES, {1, -2, 3})                                                                              \
    X(large, SAME_BYTES, {{1, 2, 3, [20] = 4}, 5})                                                                     \
    X(overlaid, SAME_A, {6.5})                                                                                         \
    X(complex_float, SAME, 1.0f + 2.0fi)                                                                               \
    X(complex_double, SAME, 1.5 - 2.5i)                                                                                \
    X(complex_int, SAME, 3 - 4i)                                                                                       \
    WIDEST(X)

/* A value arrives first, after one word, and where the registers run out. */
#define DEFINE(T, same, ...)                                                                                           \
    static const T T##_value = __VA_ARGS__;                                                                            \
    T OTHER(T##_first)(T, T, int), OTHER(T##_second)(int, T, double),                                                  \
        OTHER(T##_late)(double, int, int, int, int, int, int, T, T, char);                                             \
    T OWN(T##_first)(T a, T b, int c)                                                                                  \
    {                                                                                                                  \
        CHECK(same(a, T##_value) && same(b, T##_value) && c == -9);                                                    \
        return b;                                                                                                      \
    }                                                                                                                  \
    T OWN(T##_second)(int a, T b, double c)                                                                            \
    {                                                                                                                  \
        CHECK(a == -1 && same(b, T##_value) && c == 2.5);                                                              \
        return b;                                                                                                      \
    }                                                                                                                  \
    T OWN(T##_late)(double a, int b, int c, int d, int e, int f, int g, T h, T i, char j)                              \
    {                                                                                                                  \
        CHECK(a == 0.5 && b + c + d + e + f == 15 && g == -6 && same(h, T##_value) && j == 'j');                       \
        return i;                                                                                                      \
    }                                                                                                                  \
    static void T##_call(void)                                                                                         \
    {                                                                                                                  \
        T results[] = {OTHER(T##_first)(T##_value, T##_value, -9), OTHER(T##_second)(-1, T##_value, 2.5),              \
                       OTHER(T##_late)(0.5, 1, 2, 3, 4, 5, -6, T##_value, T##_value, 'j')};                            \
        CHECK(same(results[0], T##_value) && same(results[1], T##_value) && same(results[2], T##_value));              \
    }
SCALARS(DEFINE)
UNPROMOTED(DEFINE)

#define DEFINE_VARIADIC(T, same, ...)                                                                                  \
    void OTHER(T##_variadic)(int, ...);                                                                                \
    void OWN(T##_variadic)(int count, ...)                                                                             \
    {                                                                                                                  \
        va_list list, copy;                                                                                            \
        va_start(list, count);                                                                                         \
        va_copy(copy, list);                                                                                           \
        for (int i = 0; i < count; i++) {                                                                              \
            T value = va_arg(copy, T);                                                                                 \
            CHECK(same(value, T##_value) && va_arg(copy, int) == -i);                                                  \
        }                                                                                                              \
        va_end(copy);                                                                                                  \
        va_end(list);                                                                                                  \
    }
UNPROMOTED(DEFINE_VARIADIC)

complex_double OTHER(conjugate)(int, complex_double);
complex_double OWN(conjugate)(int scale, complex_double value)
{
    return scale * ~value;
}
lone_quad OTHER(halve)(lone_quad);
lone_quad OWN(halve)(lone_quad value)
{
    return (lone_quad){value.a / 2};
}

/* The callee's copy of an aggregate is its own. */
int OTHER(spoil)(large);
int OWN(spoil)(large value)
{
    return OPAQUE(&value)->a[0] = OPAQUE(&value)->b = 99;
}

#define CALL(T, same, ...) T##_call();
#define CALL_VARIADIC(T, same, ...)                                                                                    \
    OTHER(T##_variadic)(5, T##_value, 0, T##_value, -1, T##_value, -2, T##_value, -3, T##_value, -4);

int OTHER(calls)(void), OTHER(failures)(void);
int OWN(failures)(void)
{
    return failures;
}
int OWN(calls)(void)
{
    SCALARS(CALL)
    UNPROMOTED(CALL)
    UNPROMOTED(CALL_VARIADIC)
    CHECK(OTHER(conjugate)(2, 1.0 + 3.0i) == 2.0 - 6.0i);
    CHECK(OTHER(halve)((lone_quad){3}).a == 1.5L);
    large kept = large_value;
    CHECK(OTHER(spoil)(kept) == 99 && SAME_BYTES(kept, large_value));
    return 0;
}

#ifndef PEER
int main(void)
{
    hilo_calls();
    gcc_calls();
    return failures + gcc_failures() != 0;
}
#endif
