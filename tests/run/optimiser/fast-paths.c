// Short ways that are added for speed, at the edges of the values that may take them.
// RUN: %execute %s --on o32:2,o32-be:2,n64-be:2,mips1:2,mips16:2
#include "../Inputs/check.h"

static void check_divisions(void)
{
    CHECK(OPAQUE(0xffffffffLL) / OPAQUE(2LL) == 0x7fffffff);
    CHECK(OPAQUE(0x100000000LL) / OPAQUE(2LL) == 0x80000000);
    CHECK(OPAQUE(0x80000000LL) / OPAQUE(0xffffffffLL) == 0);
    CHECK(OPAQUE(7LL) / OPAQUE(-2LL) == -3);
    CHECK(OPAQUE(-7LL) % OPAQUE(2LL) == -1);
    CHECK(OPAQUE(7ULL) % OPAQUE(0x100000002ULL) == 7);
    CHECK(OPAQUE(0xfffffffeULL) % 10 == 4);
    CHECK(OPAQUE(-25LL) / 10 == -2);
}

static void check_conversions(void)
{
    CHECK((double)OPAQUE(-1LL) == -1.0);
    CHECK((double)OPAQUE(INT64_MIN) == -0x1p63);
    CHECK((double)OPAQUE(UINT64_MAX) == 0x1p64);
    CHECK((double)OPAQUE(0x20000000000001LL) == 0x1p53);
    CHECK((double)OPAQUE(0x20000000000003LL) == 0x1p53 + 4);
    CHECK((double)OPAQUE(0x8000000000000401ULL) == 0x1p63 + 2048);
    CHECK((double)OPAQUE(-0x80000001LL) == -2147483649.0);
}

static void check_borrows(void)
{
    CHECK(OPAQUE(0x100000000LL) - 1 == 0xffffffff);
    CHECK(OPAQUE(0x100000005LL) - 5 == 0x100000000);
    CHECK(OPAQUE(32766LL) - 32767 == -1);
    CHECK(OPAQUE(32767LL) - 32768 == -1);
}

// The width that the first tests find decides the later ones.
static NOINLINE uint32_t decode(const unsigned char *text, const unsigned char *end)
{
    uint32_t sum = 0;
    while (text < end) {
        int width = *text < 0x80 ? 1 : (*text & 0xe0) == 0xc0 ? 2 : (*text & 0xf0) == 0xe0 ? 3 : 0;
        if (!width || width > end - text)
            return 0;
        uint32_t letter = *text & (width == 1 ? 0x7f : 0xff >> (width + 1));
        for (int i = 1; i < width; i++)
            letter = letter << 6 | (text[i] & 0x3f);
        if (width == 2 && letter < 0x80)
            return 1;
        sum += letter;
        text += width;
    }
    return sum;
}

static NOINLINE int64_t dot(const int32_t *a, const int32_t *b, int count)
{
    int64_t sum = 1;
    for (int i = 0; i < count; i++)
        sum += (int64_t)a[i] * b[i];
    return sum;
}

int main(void)
{
    static const int32_t numbers[] = {INT32_MAX, INT32_MIN, -3, 65536};
    CHECK(dot(numbers, numbers + 1, OPAQUE(0)) == 1 && dot(numbers, numbers, OPAQUE(1)) == 0x3fffffff00000002);
    CHECK(dot(numbers, numbers + 1, OPAQUE(3)) == -0x3ffffffe0002ffff);
    static const unsigned char text[] = "a\xc3\xa9\xe2\x82\xac\xc0\x81";
    check_divisions();
    check_conversions();
    check_borrows();
    CHECK(decode(text, text + OPAQUE(6)) == 'a' + 0xe9 + 0x20ac);
    CHECK(decode(text, text + OPAQUE(5)) == 0);
    CHECK(decode(text, text + OPAQUE(8)) == 1);
    return failures != 0;
}
