// RUN: %cc -O2 -fstack-reuse=none %s -o %t && %qemu %t
// Under this flag a variable keeps its slot and its value until its frame ends, also when it was inlined there.
#include "../Inputs/check.h"

static NOINLINE int *hide(int *address)
{
    return OPAQUE(address);
}

static inline __attribute__((always_inline)) int *box(int value)
{
    int slot = value;
    return hide(&slot);
}

int main(void)
{
    int *first = box(1);
    int *second = box(2);
    CHECK(*first == 1 && *second == 2);
    return failures != 0;
}
