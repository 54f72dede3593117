/* A hash table from byte strings to indices.  A zeroed map is empty. */
#ifndef HILO_BASE_NAME_MAP_H
#define HILO_BASE_NAME_MAP_H

#include "base/arena.h"

typedef struct name_entry {
    const char *name;
    uint32_t length, hash, value;
} name_entry;

typedef struct name_map {
    name_entry *entries;
    uint32_t count, capacity;
} name_map;

uint32_t name_hash(const char *name, size_t length);

/* Makes room for `count` names in all, which saves the steps of growing to that size. */
void name_map_reserve(name_map *map, arena *arena, uint32_t count);

/* The value for a name, or NONE. */
uint32_t name_map_find(const name_map *map, const char *name, size_t length);

/* Returns the entry for a name, adding one with the value NONE if the name is new.  The result is valid until the next
 * addition.  The map does not copy the name: if it is temporary, the caller must point a new entry at a copy. */
name_entry *name_map_entry(name_map *map, arena *arena, const char *name, size_t length);

#endif
