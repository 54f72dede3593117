// What is done only for size, most of it for MIPS16.
// RUN: %execute %s --on mips16:s,mips16-be:s,o32:s,n64-be:s,mips1:s
// RUN: %execute %s --no-pic --on mips16:s
// RUN: %execute %s --no-pic --asm --on mips16-be:s
#include <stdarg.h>

#include "../Inputs/check.h"

struct __attribute__((packed)) header {
    char kind;
    uint32_t first, second, third;
    char gap[40];
    uint64_t far;
    uint32_t last;
};

static NOINLINE void fill(struct header *header, uint32_t seed)
{
    header->first = seed;
    header->second = __builtin_bswap32(seed);
    header->third = __builtin_bswap32(seed + 1);
    header->far = (uint64_t)seed << (seed & 31);
    header->last = __builtin_bswap32(seed + 2);
}

static NOINLINE uint64_t sum(const struct header *header, unsigned count)
{
    return (header->far >> count) + (header->far >> (count + 33)) + (header->far >> (count + 1)) + header->first +
           header->second + header->third + header->last;
}

static NOINLINE int count_bits(unsigned a, unsigned b)
{
    return __builtin_clz(a) + 100 * __builtin_clz(b) + 10000 * (__builtin_popcount(a) + __builtin_popcount(b));
}

static void check_long_operations(void)
{
    struct header header;
    fill(&header, OPAQUE(0x01020304U));
    CHECK(header.first == 0x01020304 && header.second == 0x04030201 && header.last == 0x06030201);
    CHECK(sum(&header, OPAQUE(4U)) == 0x01020304 + 0x00810182 + 0x01020304 + 0x04030201 + 0x05030201 + 0x06030201);
    CHECK(count_bits(OPAQUE(0xf0U), OPAQUE(1U << 30)) == 24 + 100 + 50000);
}

static volatile int sink;

#define STORES_8 sink = 300, sink = 301, sink = 302, sink = 303, sink = 304, sink = 305, sink = 306, sink = 307
#define TIMES_8(what) what, what, what, what, what, what, what, what
#define CASES(before)                                                                                                  \
    case 0: return (int)strlen(text);                                                                                  \
    case 1: before; return sink + 1;                                                                                   \
    case 2: return text[0];                                                                                            \
    case 3: return text[1] * 3;                                                                                        \
    case 4: return text[0] - text[1];                                                                                  \
    case 5: return text[2] + 5;                                                                                        \
    case 7: before; return sink * 7;                                                                                   \
    case 8: return text[1] << 8;                                                                                       \
    case 9: return text[0] ^ 9

static NOINLINE int near_table(int choice, const char *text)
{
    switch (choice) {
        CASES(sink = 307);
    default: return -1;
    }
}

// Some of its cases lie more than 32 KiB from its table.
static NOINLINE int far_table(int choice, const char *text)
{
    switch (choice) {
        CASES((TIMES_8(TIMES_8(TIMES_8(STORES_8))), TIMES_8(TIMES_8(TIMES_8(STORES_8)))));
    default: return -1;
    }
}

static void check_tables(void)
{
    static const int expected[] = {-1, 2, 308, 'a', 'b' * 3, -1, 5, -1, 307 * 7, 'b' << 8, 'a' ^ 9, -1};
    for (int i = -1; i <= 10; i++) {
        CHECK(near_table(OPAQUE(i), OPAQUE(&"ab"[0])) == expected[i + 1]);
        CHECK(far_table(OPAQUE(i), OPAQUE(&"ab"[0])) == expected[i + 1]);
    }
}

NOINLINE int echo(int value)
{
    return OPAQUE(value);
}

NOINLINE int many_arguments(int a, int b, int c, int d, int e)
{
    int first = echo(1), second = echo(2), third = echo(3);
    return echo(a + first) * 10000 + echo(b + second) * 1000 + echo(c + third) * 100 + echo(d + a) * 10 + e + b - c + d;
}

NOINLINE int add_all(int count, ...)
{
    va_list list;
    int total = echo(0);
    va_start(list, count);
    while (count--)
        total = 10 * total + echo(va_arg(list, int));
    va_end(list);
    return total;
}

NOINLINE int on_the_stack(int count, int step)
{
    int *items = __builtin_alloca(count * sizeof *items), total = 0;
    for (int i = 0; i < count; i++)
        items[i] = echo(i * step);
    for (int i = 0; i < count; i++)
        total += echo(items[i]) + step;
    return total;
}

// Only MIPS16 code calls it, so the linker would drop the stub that moves its argument.
NOINLINE double halve(double value)
{
    return value / 2;
}

static NOINLINE const char *name_of(int sign, unsigned char letter)
{
    return sign == -3 ? "minus three" : (unsigned char)(letter - 'a') < 26 ? "letter" : sign < -40 ? "low" : "other";
}

int main(void)
{
    check_long_operations();
    check_tables();
    CHECK(many_arguments(OPAQUE(1), OPAQUE(2), OPAQUE(3), OPAQUE(4), OPAQUE(5)) == 24658);
    CHECK(add_all(OPAQUE(5), 1, 2, 3, 4, 5) == 12345);
    CHECK(on_the_stack(OPAQUE(4), OPAQUE(3)) == 30);
    CHECK(halve(OPAQUE(5.0)) == 2.5);
    CHECK(strcmp(name_of(OPAQUE(-3), OPAQUE('a')), "minus three") == 0);
    CHECK(strcmp(name_of(OPAQUE(0), OPAQUE('z')), "letter") == 0);
    CHECK(strcmp(name_of(OPAQUE(-41), OPAQUE('`')), "low") == 0);
    CHECK(strcmp(name_of(OPAQUE(-40), OPAQUE('{')), "other") == 0);
    return failures != 0;
}
