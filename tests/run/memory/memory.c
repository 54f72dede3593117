// Unaligned and volatile access, bit fields, and block copies of each short length at each alignment.
// RUN: %execute %s --on default,o64,mips1,mips2,32r6,64r6
// RUN: %execute %s --on mips16
#include "../Inputs/check.h"

static _Alignas(16) unsigned char source[160], target[160];

static NOINLINE void reset(void)
{
    for (size_t i = 0; i < sizeof source; i++)
        ((volatile unsigned char *)source)[i] = i + 0x71, ((volatile unsigned char *)target)[i] = 0;
}

/* Whether exactly these bytes of the target are set, to the source's or else to `byte`. */
static NOINLINE int holds(size_t start, size_t size, int from, int byte)
{
    for (size_t i = 0; i < sizeof target; i++) {
        int expected = i < start || i >= start + size ? 0 : from < 0 ? byte : (unsigned char)(from + i - start + 0x71);
        if (((volatile unsigned char *)target)[i] != expected)
            return 0;
    }
    return 1;
}

#define UNALIGNED(T)                                                                                                   \
    for (int i = 0; i < 9; i++) {                                                                                      \
        typedef struct __attribute__((packed, may_alias)) {                                                            \
            T value;                                                                                                   \
        } loose;                                                                                                       \
        T aligned;                                                                                                     \
        reset();                                                                                                       \
        for (size_t j = 0; j < sizeof aligned; j++)                                                                    \
            ((volatile char *)&aligned)[j] = source[i + j];                                                            \
        T loaded = ((loose *)OPAQUE(source + i))->value;                                                               \
        CHECK(loaded == aligned && (loaded < 0) == (aligned < 0));                                                     \
        ((volatile loose *)OPAQUE(target + 8 - i))->value = loaded;                                                    \
        CHECK(holds(8 - i, sizeof(T), i, 0));                                                                          \
    }

static void check_unaligned(void)
{
    UNALIGNED(int16_t)
    UNALIGNED(uint16_t)
    UNALIGNED(int32_t)
    UNALIGNED(uint32_t)
    UNALIGNED(int64_t)
    UNALIGNED(float)
    UNALIGNED(double)
    UNALIGNED(long double)
}

#define BLOCK(size, to, from)                                                                                          \
    reset(), memcpy(target + to, source + from, size), CHECK(holds(to, size, from, 0));                                \
    reset(), memset(target + to, 0xa5, size), CHECK(holds(to, size, -1, 0xa5));                                        \
    reset(), memset(target + to, OPAQUE(0x1c3), size), CHECK(holds(to, size, -1, 0xc3));                               \
    reset(), memmove(source + to, source + from, size), memcpy(target, source + to, OPAQUE(size)),                     \
        CHECK(holds(0, size, from, 0));
#define BLOCKS(size) BLOCK(size, 0, 8) BLOCK(size, 4, 0) BLOCK(size, 2, 6) BLOCK(size, 3, 1)

static void check_blocks(void)
{
    BLOCKS(3)
    BLOCKS(5)
    BLOCKS(7)
    BLOCKS(8)
    BLOCKS(12)
    BLOCKS(15)
    BLOCKS(16)
    BLOCKS(23)
    BLOCKS(33)
    BLOCKS(64)
    BLOCKS(130)
}

struct __attribute__((packed)) fields {
    unsigned a : 3;
    int b : 14;
    long long c : 37;
    unsigned d : 1;
    unsigned long long e : 63;
};

static NOINLINE void step(struct fields *fields)
{
    fields->a++, fields->b -= 2, fields->c *= 3, fields->e >>= 1;
}

static char far_array[0x20000];

int main(void)
{
    check_unaligned();
    check_blocks();
    struct fields fields = {7, -8191, -0x123456789, 1, 0x7edcba9876543210};
    step(OPAQUE(&fields));
    CHECK(fields.a == 0 && fields.b == 8191 && fields.c == -0x369d0369b && fields.d && fields.e == 0x3f6e5d4c3b2a1908);

    /* Offsets on both sides of what an instruction holds. */
    volatile char *middle = OPAQUE(far_array + 0x10000);
    middle[0x7fff] = 1, middle[0x8000] = 2, middle[-0x8000] = 3, middle[-0x8001] = 4;
    CHECK(far_array[0x17fff] == 1 && far_array[0x18000] == 2 && far_array[0x8000] == 3 && far_array[0x7fff] == 4);
    return failures != 0;
}
