// Everyday loops, switches and arithmetic that get special forms.
// RUN: %execute %s --on o32:2,o32-be:s,n64-be:2,mips16:s
// RUN: %execute %s --no-pic --on o32-be:2
#include "../Inputs/check.h"

static NOINLINE void clear(int *p, int n)
{
    while (n-- > 0)
        *p++ = 0;
}

static NOINLINE void blank(char *p, const char *end)
{
    while (p < end)
        *p++ = ' ';
}

static NOINLINE int backwards(const int *p, unsigned n)
{
    int sum = 0;
    while (n--)
        sum = sum * 10 + p[n];
    return sum;
}

// The counter wraps before the first round.
static NOINLINE unsigned rounds(uint8_t n, volatile int *sink)
{
    unsigned count = 0;
    do
        *sink = (int)count++;
    while (n++ != 1);
    return count;
}

static NOINLINE int inclusive(const int *p, int last)
{
    int sum = 0;
    for (int i = 0; i <= last; i++)
        sum = sum * 10 + p[i];
    return sum;
}

static void check_loops(void)
{
    int numbers[] = {1, 2, 3, 4, 5};
    char text[] = "abcd";
    volatile int sink;
    CHECK(backwards(numbers, OPAQUE(0)) == 0 && backwards(numbers, OPAQUE(1)) == 1);
    CHECK(backwards(numbers, OPAQUE(4)) == 4321 && backwards(numbers, OPAQUE(5)) == 54321);
    CHECK(inclusive(numbers, OPAQUE(-1)) == 0 && inclusive(numbers, OPAQUE(3)) == 1234);
    CHECK(rounds(OPAQUE(1), &sink) == 1 && rounds(OPAQUE(2), &sink) == 256 && rounds(OPAQUE(0), &sink) == 2);
    clear(numbers, OPAQUE(-1));
    clear(numbers + 1, OPAQUE(3));
    CHECK(inclusive(numbers, OPAQUE(4)) == 10005);
    blank(OPAQUE(text + 3), text);
    blank(OPAQUE(text + 1), text + 3);
    CHECK(strcmp(text, "a  d") == 0);
}

static NOINLINE int64_t choose(signed char key, const char **name)
{
    int64_t result = -1;
    const char *text = "none";
    switch (key) {
    case -2: result = 200, text = "a"; break;
    case -1: result = -300, text = "b"; break;
    case 1: result = 0, text = "c"; break;
    case 2: result = 7, text = "d"; break;
    case 4: result = 32767, text = "e"; break;
    default: break;
    }
    *name = text;
    return result;
}

static NOINLINE int scale(unsigned key, int otherwise)
{
    switch (key) {
    case 0xfffffffe: return 255;
    case 0xffffffff: return 3;
    case 0: return 128;
    case 1: return 9;
    default: return otherwise;
    }
}

static void check_switches(void)
{
    static const int results[] = {-1, 200, -300, -1, 0, 7, -1, 32767, -1};
    const char *name;
    for (int i = 0; i < 9; i++)
        CHECK(choose((signed char)OPAQUE(i - 3), &name) == results[i] && *name == "nabncdnen"[i]);
    CHECK(choose(OPAQUE(126), &name) == -1);
    CHECK(scale(OPAQUE(-2), 5) == 255 && scale(OPAQUE(0), 5) == 128 && scale(OPAQUE(1), 5) == 9);
    CHECK(scale(OPAQUE(-3), OPAQUE(5)) == 5 && scale(OPAQUE(2), OPAQUE(6)) == 6);
}

struct fields {
    unsigned a : 3, b : 5, c : 1, d : 7;
};

static NOINLINE void set_fields(struct fields *fields)
{
    fields->a = 1;
    fields->b = 2;
    fields->c = 0;
}

NOINLINE void fill_last(char *to, signed char byte, size_t size)
{
    memset(to, byte, size);
}

static NOINLINE int classify(unsigned flags, int other)
{
    return ((flags & 1) && !(flags & 4)) + 2 * ((flags & 2) || (flags & 0x80000000)) +
           4 * (!(flags & 6) || (flags & 8)) + 8 * (flags == 0 && other == 0) + 16 * ((int)flags < 0 || other < 0);
}

int main(void)
{
    CHECK(classify(OPAQUE(0), OPAQUE(0)) == 12 && classify(OPAQUE(1), OPAQUE(0)) == 5 && classify(OPAQUE(5), -1) == 16);
    CHECK(classify(OPAQUE(0x80000004), 0) == 18 && classify(OPAQUE(11), 1) == 7 && classify(OPAQUE(0), 1) == 4);
    check_loops();
    check_switches();
    struct fields fields = {7, 31, 1, 127};
    set_fields(&fields);
    CHECK(fields.a == 1 && fields.b == 2 && fields.c == 0 && fields.d == 127);
    CHECK(OPAQUE(-8) % 4 == 0 && OPAQUE(-6) % 4 != 0 && OPAQUE(INT32_MIN) % 2 == 0);
    int triples[9][3];
    CHECK(OPAQUE(&triples[2]) - OPAQUE(&triples[8]) == -6);
    char text[] = "xabcdefgh";
    CHECK(memcmp(OPAQUE(text + 1), "abcd", 4) == 0 && memcmp(OPAQUE(text + 1), "abcdefgi", 8) != 0);
    CHECK(memcmp(OPAQUE(text + 1), "ba", 2) < 0);
    fill_last(text, OPAQUE(-2), OPAQUE(2));
    CHECK(strcmp(text, "\xfe\xfe"
                       "bcdefgh") == 0);
    return failures != 0;
}
