// With soft and single float, FP values travel where GCC has them.  Only bits are moved, so no run time is needed.
// RUN: %execute %s --gcc %s --cflags="-w -msoft-float" --on o32,o32-be:0,n32,n32-be,n64:0,n64-be,o64,o64-le:0
// RUN: %execute %s --gcc %s --cflags="-w -msingle-float -mfp32" --on o32,o32-be:0,mips2
#include <stddef.h>

#define PAIR(name, first, second)                                                                                      \
    typedef struct {                                                                                                   \
        first a;                                                                                                       \
        second b;                                                                                                      \
    } name;
PAIR(two_floats, float, float)
PAIR(two_doubles, double, double)
PAIR(float_and_double, float, double)
typedef struct {
    long double a;
} lone_quad;
typedef _Complex float complex_float;
typedef _Complex double complex_double;
typedef long double quad;

/* With the stretch of padding in each. */
#define TYPES(X)                                                                                                       \
    X(float, 0, 0)                                                                                                     \
    X(double, 0, 0)                                                                                                    \
    X(quad, 0, 0)                                                                                                      \
    X(two_floats, 0, 0)                                                                                                \
    X(two_doubles, 0, 0)                                                                                               \
    X(float_and_double, 4, 8)                                                                                          \
    X(lone_quad, 0, 0)                                                                                                 \
    X(complex_float, 0, 0)                                                                                             \
    X(complex_double, 0, 0)

#ifdef PEER
#define OWN(name) gcc_##name
#define OTHER(name) hilo_##name
#else
#define OWN(name) hilo_##name
#define OTHER(name) gcc_##name
#endif

static int differ(const void *first, const void *second, size_t size, size_t gap, size_t gap_end)
{
    for (size_t i = 0; i < size; i++)
        if ((i < gap || i >= gap_end) && ((const char *)first)[i] != ((const char *)second)[i])
            return 1;
    return 0;
}

#define DEFINE(T, gap, gap_end)                                                                                        \
    T OTHER(T##_swap)(T, T, T *);                                                                                      \
    T OWN(T##_swap)(T first, T second, T * other)                                                                      \
    {                                                                                                                  \
        *other = first;                                                                                                \
        return second;                                                                                                 \
    }                                                                                                                  \
    static int T##_fails(void)                                                                                         \
    {                                                                                                                  \
        T given[2], got[2];                                                                                            \
        for (size_t i = 0; i < 2 * sizeof(T); i++)                                                                     \
            ((volatile char *)given)[i] = (char)(0x81 + i);                                                            \
        got[1] = OTHER(T##_swap)(given[0], given[1], got);                                                             \
        return differ(&got[0], &given[0], sizeof(T), gap, gap_end) |                                                   \
               differ(&got[1], &given[1], sizeof(T), gap, gap_end);                                                    \
    }
TYPES(DEFINE)

int OTHER(fails)(void);
int OWN(fails)(void)
{
#define COUNT(T, ...) +T##_fails()
    return TYPES(COUNT);
}

#ifndef PEER
int main(void)
{
    return hilo_fails() + 10 * gcc_fails();
}
#endif
