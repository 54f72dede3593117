// Switches of every density, computed goto, irreducible loops, setjmp, and more live values than registers.
// RUN: %execute %s --on default,mips1,mips2,32r6,64r6
// RUN: %execute %s --text --asm --on o32-be,n64
// RUN: %execute %s --no-pic --on o32,n32-be,n64
// RUN: %execute %s --on mips16-be:s --no-pic
#include <setjmp.h>

#include "../Inputs/check.h"

#define CASES(X)                                                                                                       \
    X(-3)                                                                                                              \
    X(-2)                                                                                                              \
    X(-1)                                                                                                              \
    X(0)                                                                                                               \
    X(1)                                                                                                               \
    X(2)                                                                                                               \
    X(4)                                                                                                               \
    X(5)                                                                                                               \
    X(100)                                                                                                             \
    X(101)                                                                                                             \
    X(102)                                                                                                             \
    X(103)                                                                                                             \
    X(104)                                                                                                             \
    X(0x7fff)                                                                                                          \
    X(0x8000)                                                                                                          \
    X(0x7fffffff)                                                                                                      \
    X(-0x7fffffff - 1)
#define WIDE_CASES(X)                                                                                                  \
    CASES(X) X(0x80000000LL)                                                                                           \
    X(0x100000000LL)                                                                                                   \
    X(0x100000001LL)                                                                                                   \
    X(0x100000002LL)                                                                                                   \
    X(0x100000003LL)                                                                                                   \
    X(INT64_MIN)
#define CASE(value)                                                                                                    \
    case value: return OPAQUE((int)((value) % 1000)) + 2000;
#define SEARCH(value)                                                                                                  \
    if (OPAQUE(key) == (value))                                                                                        \
        return (value) % 1000 + 2000;

static NOINLINE int by_switch(int key)
{
    switch (key) {
        CASES(CASE)
    }
    return 0;
}
static NOINLINE int by_search(int key)
{
    CASES(SEARCH) return 0;
}
static NOINLINE int wide_by_switch(int64_t key)
{
    switch (key) {
        WIDE_CASES(CASE)
    }
    return 0;
}
static NOINLINE int wide_by_search(int64_t key)
{
    WIDE_CASES(SEARCH) return 0;
}

static NOINLINE int kind_of(signed char letter)
{
    switch (letter) {
    case 'a':
    case 'e':
    case 'i':
    case 'o':
    case 'u': return OPAQUE(1);
    case '0' ... '9': return OPAQUE(2);
    case -128 ... - 100: return OPAQUE(3);
    }
    return 0;
}

static void check_switches(void)
{
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        for (uint64_t key = edges[i] - 4; key != edges[i] + 6; key++) {
            compare("switch", key, 0, by_switch((int)key), by_search((int)key));
            compare("wide switch", key, 0, wide_by_switch((int64_t)key), wide_by_search((int64_t)key));
        }
    }
    int counts[4] = {0};
    for (int letter = 0; letter < 256; letter++)
        counts[kind_of((signed char)letter)]++;
    CHECK(counts[1] == 5 && counts[2] == 10 && counts[3] == 29);
}

static NOINLINE int interpret(const char *code)
{
    static const void *const absolute[] = {&&stop, &&increment, &&twice, &&swap};
    static const int relative[] = {0, &&increment - &&stop, &&twice - &&stop, &&swap - &&stop};
    int top = 1, under = 10, spare;
    goto *absolute[*code++ - '0'];
increment:
    top++;
    goto *(&&stop + relative[*code++ - '0']);
twice:
    top *= 2;
    goto *absolute[*code++ - '0'];
swap:
    spare = top, top = under, under = spare;
    goto *absolute[*code++ - '0'];
stop:
    return top * 100 + under;
}

/* The loop has two entries, and its variables rotate on the way round. */
static NOINLINE int irreducible(int count)
{
    int a = 1, b = 2, c = 3, spare;
    if (count & 1)
        goto middle;
    while (count > 0) {
        spare = a, a = b, b = c, c = spare;
        __asm__ volatile("" : "+r"(count));
    middle:
        a += 10;
        count--;
    }
    return a * 10000 + b * 100 + c;
}

static jmp_buf landing;

static NOINLINE int descend(int depth)
{
    if (depth == 0)
        longjmp(landing, 7);
    return descend(depth - 1) + OPAQUE(depth);
}

/* A value that only the second return needs must keep its stack slot in between. */
static NOINLINE void check_setjmp(int a, double b)
{
    int before = OPAQUE(a * 3), other = OPAQUE(a + 1);
    double fraction = OPAQUE(b / 2);
    volatile int rounds = 0;
    if (setjmp(landing) == 0) {
        int c = OPAQUE(11), d = OPAQUE(12), e = OPAQUE(13);
        rounds = kind_of('a');
        rounds += descend(c + d + e) + c * d * e;
    }
    CHECK(rounds == 1 && before == 15 && other == 6 && fraction == 0.75);
}

#define TEN(X, p)                                                                                                      \
    X(p##0)                                                                                                            \
    X(p##1)                                                                                                            \
    X(p##2)                                                                                                            \
    X(p##3)                                                                                                            \
    X(p##4)                                                                                                            \
    X(p##5)                                                                                                            \
    X(p##6)                                                                                                            \
    X(p##7)                                                                                                            \
    X(p##8)                                                                                                            \
    X(p##9)
#define FORTY(X)                                                                                                       \
    TEN(X, 1)                                                                                                          \
    TEN(X, 2)                                                                                                          \
    TEN(X, 3)                                                                                                          \
    TEN(X, 4)
#define DECLARE(n)                                                                                                     \
    unsigned long i##n = OPAQUE(n);                                                                                    \
    double d##n = OPAQUE(n);
#define STEP(n)                                                                                                        \
    i##n += round;                                                                                                     \
    d##n += i##n;
#define VERIFY(n) CHECK(i##n == n + 6 && d##n == 5 * n + 10);

static NOINLINE void check_pressure(void)
{
    FORTY(DECLARE)
    for (int round = 0; round < OPAQUE(4); round++) {
        FORTY(STEP)
        if (round & 1)
            kind_of('x');
    }
    FORTY(VERIFY)
}

int main(void)
{
    check_switches();
    CHECK(interpret(OPAQUE(&"12312230"[0])) == 444);
    CHECK(irreducible(OPAQUE(4)) == 221311 && irreducible(OPAQUE(3)) == 131112);
    check_setjmp(OPAQUE(5), OPAQUE(1.5));
    check_pressure();
    return failures != 0;
}
