/* Sorting without callbacks: a caller packs its key above its index. */
#ifndef HILO_BASE_SORT_H
#define HILO_BASE_SORT_H

#include "base/arena.h"

/* Sorts ascending, in n log n. */
void sort_keys(arena *scratch, uint64_t *keys, size_t count);

#endif
