// Branches of every kind reach past 128 KiB, forwards and backwards, and at distances around that limit.
// RUN: %execute %s --on o32,n64-be:0,n32,mips1,mips2,32r6,64r6
// RUN: %execute %s --no-pic --on o32-be,n64
// RUN: %execute %s --asm --on o32,n64
// RUN: %execute %s --on mips16
#include "../Inputs/check.h"

#define PAD(words) __asm__ volatile(".rept " #words "\n\tnop\n\t.endr")

static NOINLINE int next(int value)
{
    return OPAQUE(value) + 1;
}

#define FAR(words)                                                                                                     \
    static NOINLINE int far_##words(int count, double limit)                                                           \
    {                                                                                                                  \
        int sum = 0;                                                                                                   \
        for (int i = 0; i < count; i = next(i)) {                                                                      \
            if (i == 2 || i > limit)                                                                                   \
                continue;                                                                                              \
            PAD(words);                                                                                                \
            sum += i;                                                                                                  \
        }                                                                                                              \
        return sum;                                                                                                    \
    }
#define DISTANCES(X)                                                                                                   \
    X(32740)                                                                                                           \
    X(32752)                                                                                                           \
    X(32758)                                                                                                           \
    X(32762)                                                                                                           \
    X(32765)                                                                                                           \
    X(32768)                                                                                                           \
    X(70000)
DISTANCES(FAR)

static NOINLINE int leaf(int value)
{
    while (value & 3) {
        PAD(40000);
        value++;
    }
    return value;
}

#define CALL(words) CHECK(far_##words(OPAQUE(7), OPAQUE(4.5)) == 8 && far_##words(OPAQUE(0), 0) == 0);

int main(void)
{
    DISTANCES(CALL)
    CHECK(leaf(OPAQUE(5)) == 8 && leaf(OPAQUE(4)) == 4);
    return failures != 0;
}
