// RUN: %execute %s --on o32,n64-be
// Accesses that the alias analysis could wrongly tell apart, or take for dead.
#include "../Inputs/check.h"

#include <sys/mman.h>

// Within one round the load and the store are apart, but the load reads what the round before has stored.
static NOINLINE int carried_by_array(int count)
{
    int values[40];
    int sum = 0;
    for (int i = 0; i < count; i++) {
        int *pair = &values[i];
        pair[1] = 3 * i + 1;
        if (i)
            sum += pair[0];
    }
    return sum;
}

// No address of this table escapes, until threading copies the block that makes one, and joins the copies by a phi.
static int table[8];

static NOINLINE int through_joined_addresses(int index, int other, int limit)
{
    int is_large = 0;
    if (other > limit) {
        fflush(stdout);
        is_large = 1;
    }
    int *entry = &table[index];
    if (is_large)
        fflush(stderr);
    table[2] = 5;
    *entry = 7;
    return table[2];
}

enum { FIXED_PAGE = 0x30000000 };

static NOINLINE void set(int *place, int value)
{
    *place = value;
}

static NOINLINE void set_fixed(void)
{
    set((int *)FIXED_PAGE, 11);
}

static void numbers_can_be_addresses(void)
{
    int *page = mmap((void *)FIXED_PAGE, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    set(page, OPAQUE(1));
    *page += 1;
    set_fixed();
    CHECK(*page == 11);
}

int main(void)
{
    CHECK(carried_by_array(OPAQUE(5)) == 1 + 4 + 7 + 10);
    CHECK(through_joined_addresses(OPAQUE(2), OPAQUE(1), OPAQUE(0)) == 7);
    CHECK(through_joined_addresses(OPAQUE(2), OPAQUE(0), OPAQUE(1)) == 7);
    numbers_can_be_addresses();
    return failures != 0;
}
