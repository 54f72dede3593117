/* The hash table of names uses open addressing with linear probing, and doubles when it is three quarters full. */
#include "base/name_map.h"

enum { SMALLEST_CAPACITY = 16 };

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

/* Packs fewer than eight bytes into a word.  The loads overlap, so that few branches depend on the length. */
static uint64_t load_rest(const uint8_t *bytes, size_t length)
{
    if (length >= 4)
        return load_integer32(bytes, false) | (uint64_t)load_integer32(bytes + length - 4, false) << 32;
    return length ? bytes[0] | (uint32_t)bytes[length / 2] << 8 | (uint32_t)bytes[length - 1] << 16 : 0;
}

uint32_t name_hash(const char *name, size_t length)
{
    uint64_t hash = length;
    uint64_t word;
    for (; length >= sizeof word; name += sizeof word, length -= sizeof word) {
        memcpy(&word, name, sizeof word);
        hash = mix(hash, word);
    }
    return (uint32_t)mix(mix(hash, load_rest((const uint8_t *)name, length)), 0);
}

static name_entry *probe(const name_map *map, const char *name, size_t length, uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        name_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->name || (entry->hash == hash && entry->length == length && memcmp(entry->name, name, length) == 0))
            return entry;
    }
}

void name_map_reserve(name_map *map, arena *arena, uint32_t count)
{
    name_map old = *map;
    uint32_t capacity = MAX(old.capacity, SMALLEST_CAPACITY);
    while (count > capacity / 4 * 3)
        capacity *= 2;
    if (capacity == old.capacity)
        return;
    map->entries = NEW_ARRAY(arena, name_entry, capacity);
    map->capacity = capacity;
    for (uint32_t i = 0; i < old.capacity; i++) {
        const name_entry *entry = &old.entries[i];
        if (entry->name)
            *probe(map, entry->name, entry->length, entry->hash) = *entry;
    }
}

uint32_t name_map_find(const name_map *map, const char *name, size_t length)
{
    if (!map->count)
        return NONE;
    const name_entry *entry = probe(map, name, length, name_hash(name, length));
    return entry->name ? entry->value : NONE;
}

name_entry *name_map_entry(name_map *map, arena *arena, const char *name, size_t length)
{
    if (map->count >= map->capacity / 4 * 3)
        name_map_reserve(map, arena, map->count + 1);
    uint32_t hash = name_hash(name, length);
    name_entry *entry = probe(map, name, length, hash);
    if (!entry->name) {
        *entry = (name_entry){name, (uint32_t)length, hash, NONE};
        map->count++;
    }
    return entry;
}
