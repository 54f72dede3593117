/* What the self-checking programs share.  Each ends with `return failures != 0`. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The value, hidden from the optimiser. */
#define OPAQUE(value)                                                                                                  \
    ({                                                                                                                 \
        volatile __typeof__(value) hidden = (value);                                                                   \
        hidden;                                                                                                        \
    })

/* A file that both compilers compile gives its functions a prefix for each. */
#ifdef PEER
#define OWN(name) gcc_##name
#define OTHER(name) hilo_##name
#else
#define OWN(name) hilo_##name
#define OTHER(name) gcc_##name
#endif

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : fail(__LINE__, #__VA_ARGS__))

static int failures;

static NOINLINE __attribute__((unused)) void fail(int line, const char *what)
{
    if (failures++ < 20)
        printf("line %d: %s\n", line, what);
    fflush(stdout);
}

static NOINLINE __attribute__((unused)) void compare(const char *what, uint64_t a, uint64_t b, uint64_t got,
                                                     uint64_t expected)
{
    if (got != expected && failures++ < 20)
        printf("%s of %#llx and %#llx is %#llx, not %#llx\n", what, (unsigned long long)a, (unsigned long long)b,
               (unsigned long long)got, (unsigned long long)expected);
}

static const uint64_t edges[] __attribute__((unused)) = {
    0,
    1,
    2,
    3,
    7,
    31,
    32,
    33,
    63,
    100,
    0x7f,
    0x80,
    0xff,
    0x100,
    0x7fff,
    0x8000,
    0xffff,
    0x10000,
    0x12345678,
    0x7fffffff,
    0x80000000,
    0x80000001,
    0xffffffff,
    0x100000000,
    0x180000000,
    0x0123456789abcdef,
    0x7fffffffffffffff,
    0x8000000000000000,
    0xfedcba9876543210,
    0xffffffff00000000,
    0xffffffff7fffffff,
    0xffffffff80000000,
    -0x8001ull,
    -0x8000ull,
    -129ull,
    -128ull,
    -7ull,
    -2ull,
    -1ull,
};
