// Values for which clang's signatures say less than GCC's rules need pass between hilo's code and GCC's, both ways.
// RUN: %execute %s --gcc %s --cflags="-w -DRAW" --on n64-be:0,o64:0,n64:0,n32-be:0,o64-le:0
// RUN: %execute %s --gcc %s --cflags="-w -DRAW" --on n64-be:0 --text
// RUN: %execute %s --gcc %s --cflags="-w -DRAW" --on n64-be,o64,n32 --optimiser hilo
// RUN: %execute %s --gcc %s --cflags=-w --on n64,o64,n32-be --optimiser llvm
#include "../Inputs/check.h"

typedef _Complex float complex_float;
typedef short two_shorts __attribute__((vector_size(4)));
typedef int four_ints __attribute__((vector_size(16)));
typedef struct {
    _Alignas(16) int a;
} aligned;
typedef struct {
    float a;
    _Alignas(8) float b;
} spread;
typedef struct {
    char a[12];
} text;

#define BOTH(result, name, ...)                                                                                        \
    result OTHER(name)(__VA_ARGS__);                                                                                   \
    result OWN(name)(__VA_ARGS__)

// clang pads these as if a complex float took one slot, and as if o64 aligned arguments.
BOTH(int, after_complex, complex_float a, long double b, int c)
{
    return a == 1 && b == 2.5L ? c : 0;
}
BOTH(int, after_pointer, complex_float a, const char *b, long double c, int d)
{
    return a == 1 && *b == 'b' && c == 2.5L ? d : 0;
}
BOTH(int, after_two, complex_float a, complex_float b, int c, aligned d, complex_float e)
{
    return a == 1 && b == 2 && e == 3 ? c + d.a : 0;
}
BOTH(int, padded, complex_float a, aligned b, int c, four_ints d)
{
    return a == 1 ? b.a + c + d[3] : 0;
}
// The second half of one number and the first of the next are no pair.
BOTH(int, last_registers, int a, int b, int c, int d, int e, int f, complex_float g, complex_float h)
{
    return g == 1 + 2.0fi && h == 3 + 4.0fi ? a + b + c + d + e + f : 0;
}
BOTH(text, make_text, void)
{
    return (text){"eleven long"};
}

static void check_arguments(void)
{
    CHECK(OTHER(after_complex)(1, 2.5L, 7) == 7);
    CHECK(OTHER(after_pointer)(1, "b", 2.5L, 7) == 7);
    CHECK(OTHER(after_two)(1, 2, 3, (aligned){4}, 3) == 7);
    CHECK(OTHER(padded)(1, (aligned){1}, 2, (four_ints){0, 0, 0, 4}) == 7);
    CHECK(OTHER(last_registers)(1, 1, 1, 1, 1, 2, 1 + 2.0fi, 3 + 4.0fi) == 7);
}

// Under o64 the callee stores the result, here at an odd address, and must keep within it.
static void check_result_in_place(void)
{
    struct {
        char before;
        text value;
        char after[4];
    } holder = {'<', {""}, ">>>"};
#if defined _ABIO64 && _MIPS_SIM == _ABIO64
    ((void (*)(text *))OPAQUE((void *)OTHER(make_text)))(&holder.value);
#else
    holder.value = OTHER(make_text)();
#endif
    CHECK(memcmp(&holder, "<eleven long\0>>>", sizeof holder) == 0);
}

// These show only in IR that no optimiser has changed.
#ifdef RAW
BOTH(two_shorts, short_vector, short a)
{
    return (two_shorts){a, -2};
}
BOTH(four_ints, long_vector, int a)
{
    return (four_ints){a, 2, 3, 4};
}
BOTH(spread, spread_pair, float a)
{
    return (spread){a, 2.5f};
}

static void check_results(void)
{
    two_shorts shorts = OTHER(short_vector)(-1);
    four_ints ints = OTHER(long_vector)(1);
    CHECK(shorts[0] == -1 && shorts[1] == -2 && ints[0] == 1 && ints[3] == 4);
    struct {
        int first;
        spread member;
    } holder = {0, OTHER(spread_pair)(1)};
    spread pairs[] = {OTHER(spread_pair)(2), OTHER(spread_pair)(3)};
    CHECK(holder.member.a == 1 && holder.member.b == 2.5f && OTHER(spread_pair)(4).b == 2.5f);
    CHECK(pairs[0].a == 2 && pairs[0].b == 2.5f && pairs[1].a == 3 && pairs[1].b == 2.5f);
}
#endif

BOTH(int, check, void)
{
    check_arguments();
    check_result_in_place();
#ifdef RAW
    check_results();
#endif
    return failures;
}

#ifndef PEER
int main(void)
{
    return hilo_check() + gcc_check() != 0;
}
#endif
