/* Creates structure and array types, each only once, and computes the size, alignment and member offsets of any
 * type. */
#include "target/type.h"

/* Sizes stay below this, so that the sum of two cannot wrap. */
static const uint64_t size_limit = INT64_MAX;

uint32_t type_alignment(const type_table *table, type_id type)
{
    if (type_is_aggregate(type))
        return type_aggregate(table, type)->alignment;
    unsigned logarithm = ceiling_log2((type_bits(type) + 7) / 8);
    if (type_is_integer(type) && !type_lanes(type))
        return table->integer_alignments[MIN(logarithm, COUNT_OF(table->integer_alignments) - 1)];
    return (uint32_t)BIT(logarithm);
}

uint64_t type_size(const type_table *table, type_id type)
{
    if (type_is_aggregate(type))
        return type_aggregate(table, type)->size;
    return align_up((type_bits(type) + 7) / 8, type_alignment(table, type));
}

uint64_t type_member_offset(const type_table *table, type_id type, uint64_t index)
{
    const aggregate_type *aggregate = type_aggregate(table, type);
    return aggregate->is_array ? index * type_size(table, aggregate->members[0]) : aggregate->offsets[index];
}

static uint32_t depth_of(const type_table *table, type_id type)
{
    return type_is_aggregate(type) ? type_aggregate(table, type)->depth : 0;
}

static type_id add(type_table *table, arena *arena, aggregate_type aggregate, const void *key, size_t key_size)
{
    if (aggregate.depth > TYPE_DEPTH_LIMIT || aggregate.size >= size_limit ||
        table->aggregates.count >= BIT(TYPE_KIND_SHIFT))
        return TYPE_VOID;
    type_id type = (type_id)KIND_AGGREGATE << TYPE_KIND_SHIFT | table->aggregates.count;
    PUSH(arena, table->aggregates, aggregate);
    name_map_entry(&table->known, arena, key, key_size)->value = type;
    return type;
}

type_id type_structure(type_table *table, arena *arena, const type_id *members, uint32_t count, bool packed)
{
    /* The key is the members and then the packing.  The last word of an array's key is no boolean. */
    enum { SHORT_KEY = 32 };
    uint32_t short_key[SHORT_KEY];
    uint32_t *key = count < SHORT_KEY ? short_key : NEW_UNSET(arena, uint32_t, (size_t)count + 1);
    size_t key_size = ((size_t)count + 1) * sizeof *key;
    for (uint32_t i = 0; i < count; i++)
        key[i] = members[i];
    key[count] = packed;
    type_id known = name_map_find(&table->known, (const char *)key, key_size);
    if (known != NONE)
        return known;

    if (key == short_key)
        key = arena_copy(arena, key, key_size);
    uint64_t *offsets = NEW_UNSET(arena, uint64_t, count);
    aggregate_type structure = {
        .is_packed = packed, .alignment = 1, .depth = 1, .count = count, .members = key, .offsets = offsets};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t alignment = packed ? 1 : type_alignment(table, members[i]);
        offsets[i] = align_up(structure.size, alignment);
        structure.size = offsets[i] + type_size(table, members[i]);
        if (structure.size >= size_limit)
            return TYPE_VOID;
        structure.alignment = MAX(structure.alignment, alignment);
        structure.depth = MAX(structure.depth, depth_of(table, members[i]) + 1);
    }
    structure.size = align_up(structure.size, structure.alignment);
    return add(table, arena, structure, key, key_size);
}

type_id type_array(type_table *table, arena *arena, type_id element, uint64_t count)
{
    const uint32_t key[] = {element, (uint32_t)count, (uint32_t)(count >> 32), NONE};
    type_id known = name_map_find(&table->known, (const char *)key, sizeof key);
    if (known != NONE)
        return known;

    aggregate_type array = {.is_array = true,
                            .alignment = type_alignment(table, element),
                            .depth = depth_of(table, element) + 1,
                            .count = count,
                            .members = arena_copy(arena, key, sizeof key)};
    if (__builtin_mul_overflow(count, type_size(table, element), &array.size))
        return TYPE_VOID;
    return add(table, arena, array, array.members, sizeof key);
}
