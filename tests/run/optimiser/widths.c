// RUN: %execute %s --on o32,o32-be,n64-be:3
// Accesses and loops that the optimiser joins, splits or doubles, at each alignment and number of rounds.
#include "../Inputs/check.h"

static NOINLINE void put_big(uint8_t *to, uint32_t value)
{
    to[0] = value >> 24;
    to[1] = value >> 16;
    to[2] = value >> 8;
    to[3] = value;
}

static NOINLINE void put_little(uint8_t *to, uint64_t value)
{
    to[3] = value >> 40;
    to[1] = value >> 24;
    to[2] = value >> 32;
    to[0] = value >> 16;
}

struct header {
    int length;
    uint8_t kind, flags;
    uint16_t port;
};

static NOINLINE void start_header(struct header *header)
{
    header->port = 0x1234;
    header->kind = 5;
    header->flags = 0x80;
}

static NOINLINE void check_stores(void)
{
    for (int start = 0; start < 4; start++) {
        uint8_t bytes[12] = {0};
        put_big(bytes + start, OPAQUE(0x01020304U));
        put_little(bytes + start + 4, OPAQUE(0x1122334455667788ULL));
        CHECK(memcmp(bytes + start, "\1\2\3\4\x66\x55\x44\x33", 9) == 0);
    }
    struct header header = {.length = 7};
    start_header(&header);
    CHECK(header.length == 7 && header.kind == 5 && header.flags == 0x80 && header.port == 0x1234);
}

static NOINLINE unsigned fields(const uint32_t *words, int rounds)
{
    unsigned sum = 0;
    for (int i = 0; i < rounds; i++)
        sum += (words[0] >> 24) + (words[1] >> 8 & 0xff) + (words[2] & 0xffff) + (uint16_t)(words[3] >> 16) + i;
    return sum;
}

static NOINLINE unsigned weighted_sum(const uint16_t *from, const uint16_t *end)
{
    unsigned sum = 0;
    while (from != end)
        sum = 3 * sum + *from++;
    return sum;
}

static NOINLINE int count_down(int *to, int count)
{
    int last = -1;
    while (count--)
        to[count] = last = count * count;
    return last;
}

static NOINLINE void check_loops(void)
{
    static const uint16_t ones[] = {1, 1, 1, 1, 1};
    static const unsigned sums[] = {0, 1, 4, 13, 40, 121};
    for (int count = 0; count < 6; count++) {
        int squares[7] = {-1, -1, -1, -1, -1, -1, -1};
        CHECK(weighted_sum(ones, ones + count) == sums[count]);
        CHECK(count_down(squares, count) == (count ? 0 : -1));
        CHECK(squares[count] == -1 && (!count || squares[count - 1] == (count - 1) * (count - 1)));
    }
    uint32_t words[] = {OPAQUE(0x01a0b0c0U), 0xa0b002c0, 0xa0b00300, 0x4000a0b0};
    CHECK(fields(words, OPAQUE(1)) == 0x4303);
}

// The store at the bottom supplies the load at the top, unless the byte is part of the counter.
static NOINLINE void emit(unsigned *count, uint8_t *to, unsigned limit)
{
    do {
        *to = 1;
        ++*count;
    } while (*count < limit);
}

static NOINLINE int look_up(int index, int changes)
{
    const int fixed[] = {2, 3, 5, 7, 11};
    int changed[] = {2, 3, 5, 7, 11};
    changed[changes] = 0;
    return fixed[index] * 100 + changed[index];
}

static NOINLINE void check_division(uint64_t number)
{
    CHECK(number / 10 == number / OPAQUE(10ULL) && number % 10 == number % OPAQUE(10ULL));
    CHECK(number / 7 == number / OPAQUE(7ULL) && number % 1000000007 == number % OPAQUE(1000000007ULL));
    CHECK(number / 0x7000000000000001 == number / OPAQUE(0x7000000000000001ULL));
    int64_t divisor = OPAQUE(-1000LL);
    int64_t remainder = (int64_t)number % divisor;
    CHECK((int64_t)number / divisor * divisor + OPAQUE(remainder) == (int64_t)number);
}

int main(void)
{
    check_stores();
    check_loops();
    unsigned count = 0;
    uint8_t byte;
    emit(&count, &byte, OPAQUE(9U));
    CHECK(count == 9);
    CHECK(look_up(OPAQUE(3), OPAQUE(3)) == 700 && look_up(OPAQUE(3), OPAQUE(0)) == 707);
    for (uint64_t number = 1, bits = 0; bits < 64; bits++, number = number * 2 + (number % 3 == 1)) {
        check_division(number);
        check_division(-number);
    }
    return failures != 0;
}
