/* Sorting of 64-bit keys: by counting ranks for a few keys, and otherwise by a radix sort on the bits that vary.
 * Neither method branches on a comparison, since a processor cannot predict such branches. */
#include "base/sort.h"

enum { MOST_RANKED = 24, WIDEST_DIGIT = 8 };

/* A key's final position is the number of keys that are smaller. */
static void sort_by_rank(uint64_t *keys, size_t count)
{
    uint64_t given[MOST_RANKED];
    size_t taken[MOST_RANKED] = {0};
    memcpy(given, keys, count * sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        size_t rank = 0;
        for (size_t other = 0; other < count; other++)
            rank += given[other] < given[i];
        keys[rank + taken[rank]++] = given[i];
    }
}

static void sort_by_digit(uint64_t *to, const uint64_t *from, size_t count, unsigned shift, unsigned width)
{
    uint32_t starts[1 << WIDEST_DIGIT], mask = (uint32_t)low_mask(width);
    memset(starts, 0, sizeof *starts << width);
    for (size_t i = 0; i < count; i++)
        starts[from[i] >> shift & mask]++;
    for (uint32_t digit = 0, sum = 0; digit <= mask; digit++) {
        sum += starts[digit];
        starts[digit] = sum;
    }
    for (size_t i = count; i--;)
        to[--starts[from[i] >> shift & mask]] = from[i];
}

static void sort_by_bits(arena *scratch, uint64_t *keys, size_t count, uint64_t bits)
{
    uint64_t *from = keys;
    uint64_t *to = NEW_UNSET(scratch, uint64_t, count);
    /* A pass takes time for each value of a digit, so there should not be many more of those than keys. */
    unsigned width = MIN(ceiling_log2(count), WIDEST_DIGIT);
    for (; bits; bits &= ~(low_mask(width) << trailing_zeros(bits))) {
        sort_by_digit(to, from, count, trailing_zeros(bits), width);
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != keys)
        memcpy(keys, from, count * sizeof *keys);
}

void sort_keys(arena *scratch, uint64_t *keys, size_t count)
{
    uint64_t varying = 0;
    bool is_sorted = true;
    bool indices_rise = true;
    for (size_t i = 1; i < count; i++) {
        varying |= keys[i - 1] ^ keys[i];
        is_sorted &= keys[i - 1] <= keys[i];
        indices_rise &= (uint32_t)keys[i - 1] <= (uint32_t)keys[i];
    }
    if (is_sorted)
        return;
    if (count <= MOST_RANKED)
        sort_by_rank(keys, count);
    else
        sort_by_bits(scratch, keys, count, indices_rise ? varying >> 32 << 32 : varying);
}
