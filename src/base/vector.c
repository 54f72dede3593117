/* The slow path of RESERVE and PUSH, which gives a vector its first storage or at least doubles it. */
#include "base/vector.h"

enum { SMALLEST_CAPACITY = 8, LARGEST_QUICK_START = 1024 };

NEVER_INLINE static void *move_items(arena *arena, void *items, uint32_t *capacity, uint64_t needed, size_t item_size)
{
    uint64_t grown = MAX(MAX(needed, 2 * (uint64_t)*capacity), SMALLEST_CAPACITY);
    if (grown >= NONE || grown * item_size > SIZE_MAX / 2)
        arena_fail(arena);
    items = arena_grow(arena, items, *capacity * item_size, grown * item_size);
    *capacity = (uint32_t)grown;
    return items;
}

void *vector_grow(arena *arena, void *items, uint32_t *capacity, uint64_t needed, size_t item_size)
{
    if (*capacity || needed > LARGEST_QUICK_START)
        return move_items(arena, items, capacity, needed, item_size);
    uint32_t first = MAX((uint32_t)needed, SMALLEST_CAPACITY);
    items = arena_allocate(arena, first * item_size);
    *capacity = first;
    return items;
}
