/* Sorting without a comparison function.  To sort records, a caller packs each record's key into the high half of a
 * 64-bit word and its index into the low half, and sorts the words. */
#ifndef HILO_BASE_SORT_H
#define HILO_BASE_SORT_H

#include "base/arena.h"

/* Sorts fewer than 2^32 keys ascending, in linear time. */
void sort_keys(arena *scratch, uint64_t *keys, size_t count);

/* A key that puts greater weights first.  Weights within a few percent count as equal, and keep their indices' order.
 */
static inline uint64_t descending_key(float weight, uint32_t index)
{
    enum { IGNORED_BITS = 18 };
    uint32_t bits = 0;
    if (weight > 0)
        memcpy(&bits, &weight, sizeof bits);
    return (uint64_t)(~bits >> IGNORED_BITS) << 32 | index;
}

#endif
