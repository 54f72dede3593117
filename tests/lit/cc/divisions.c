// A division of 64 bits by a constant is exact, and has neither a branch nor a call that could reveal its operand.
//
// RUN: %cc -O2 %s -o %t && %qemu %t
// RUN: %cc -O2 -mips16 %s -o %t && %qemu %t
// RUN: %cc -O2 -DONLY_DIVISIONS -S %s -o - | not grep -E 'di3|[[:space:]](b[a-z]*|jalr?|divu?)[[:space:]]'
// RUN: %cc -O2 -DONLY_DIVISIONS -mips16 -S %s -o - | not grep -E 'di3|[[:space:]](b[a-z]*|jalr?|divu?)[[:space:]]'
#include <stdint.h>

#define DIVISORS(X)                                                                                                    \
    X(three, 3)                                                                                                        \
    X(seven, 7)                                                                                                        \
    X(ten, 10)                                                                                                         \
    X(minus_ten, -10)                                                                                                  \
    X(minus_four, -4)                                                                                                  \
    X(goldilocks, -(int64_t)UINT32_MAX)                                                                                \
    X(least, INT64_MIN)                                                                                                \
    X(prime, 3329)                                                                                                     \
    X(wide, 0x123456789)                                                                                               \
    X(most, INT64_MAX)

#define DEFINE(name, divisor)                                                                                          \
    __attribute__((noinline)) void by_##name(int64_t value, uint64_t *results)                                         \
    {                                                                                                                  \
        results[0] = value / (divisor);                                                                                \
        results[1] = value % (divisor);                                                                                \
        results[2] = (uint64_t)value / (uint64_t)(divisor);                                                            \
        results[3] = (uint64_t)value % (uint64_t)(divisor);                                                            \
    }
DIVISORS(DEFINE)

#ifndef ONLY_DIVISIONS
static int is_wrong(void (*divide)(int64_t, uint64_t *), int64_t value, volatile int64_t divisor)
{
    uint64_t results[4], positive = (uint64_t)divisor;
    divide(value, results);
    return results[0] != (uint64_t)(value / divisor) || results[1] != (uint64_t)(value % divisor) ||
           results[2] != (uint64_t)value / positive || results[3] != (uint64_t)value % positive;
}

#define CHECK_WITH(name, divisor) faults += is_wrong(by_##name, value, divisor);

static int count_faults(int64_t value)
{
    int faults = 0;
    DIVISORS(CHECK_WITH)
    return faults;
}

int main(void)
{
    int faults = 0;
    uint64_t random = 1;
    for (int64_t step = 0; step < 4000; step++) {
        random = random * 6364136223846793005U + 1;
        faults += count_faults(step) + count_faults(-step) + count_faults(INT64_MIN + step) +
                  count_faults(INT64_MAX - step) + count_faults((int64_t)random >> step % 64);
    }
    return faults != 0;
}
#endif
