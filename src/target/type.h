/* Types and their layout.
 *
 * A type is a 32-bit value, and equal types have equal values.  Scalars and vectors spell themselves out in their
 * bits, so any thread can make one; structures and arrays index a table.  A pointer is an integer of its width. */
#ifndef HILO_TARGET_TYPE_H
#define HILO_TARGET_TYPE_H

#include "base/name_map.h"
#include "base/vector.h"

typedef uint32_t type_id;

typedef enum type_kind { KIND_VOID, KIND_INTEGER, KIND_FLOAT, KIND_BFLOAT, KIND_AGGREGATE } type_kind;

enum {
    TYPE_LANES_SHIFT = 16,
    TYPE_KIND_SHIFT = 28,
    TYPE_WIDTH_LIMIT = (1 << TYPE_LANES_SHIFT) - 1,
    TYPE_LANES_LIMIT = (1 << (TYPE_KIND_SHIFT - TYPE_LANES_SHIFT)) - 1,
    TYPE_DEPTH_LIMIT = 1000,
};

#define SCALAR_TYPE(kind, width) ((kind) << TYPE_KIND_SHIFT | (width))

enum {
    TYPE_VOID = 0,
    TYPE_I1 = SCALAR_TYPE(KIND_INTEGER, 1),
    TYPE_I8 = SCALAR_TYPE(KIND_INTEGER, 8),
    TYPE_I16 = SCALAR_TYPE(KIND_INTEGER, 16),
    TYPE_I32 = SCALAR_TYPE(KIND_INTEGER, 32),
    TYPE_I64 = SCALAR_TYPE(KIND_INTEGER, 64),
    TYPE_I128 = SCALAR_TYPE(KIND_INTEGER, 128),
    TYPE_F16 = SCALAR_TYPE(KIND_FLOAT, 16),
    TYPE_F32 = SCALAR_TYPE(KIND_FLOAT, 32),
    TYPE_F64 = SCALAR_TYPE(KIND_FLOAT, 64),
    TYPE_F128 = SCALAR_TYPE(KIND_FLOAT, 128),
    TYPE_BF16 = SCALAR_TYPE(KIND_BFLOAT, 16),
};

/* A vector has the kind of its lanes. */
static inline type_kind type_kind_of(type_id type)
{
    return (type_kind)(type >> TYPE_KIND_SHIFT);
}

static inline bool type_is_aggregate(type_id type)
{
    return type_kind_of(type) == KIND_AGGREGATE;
}

static inline bool type_is_integer(type_id type)
{
    return type_kind_of(type) == KIND_INTEGER;
}

static inline bool type_is_float(type_id type)
{
    return type_kind_of(type) == KIND_FLOAT || type_kind_of(type) == KIND_BFLOAT;
}

/* The bits of a scalar, or of one lane. */
static inline unsigned type_width(type_id type)
{
    return type & TYPE_WIDTH_LIMIT;
}

/* Zero for all but vectors. */
static inline unsigned type_lanes(type_id type)
{
    return type_is_aggregate(type) ? 0 : type >> TYPE_LANES_SHIFT & TYPE_LANES_LIMIT;
}

static inline type_id type_integer(unsigned width)
{
    return SCALAR_TYPE((type_id)KIND_INTEGER, width);
}

/* No lanes give the scalar itself. */
static inline type_id type_vector(type_id scalar, unsigned lanes)
{
    return scalar | lanes << TYPE_LANES_SHIFT;
}

/* The scalar of a scalar or vector. */
static inline type_id type_lane(type_id type)
{
    return type & ~((type_id)TYPE_LANES_LIMIT << TYPE_LANES_SHIFT);
}

/* All the bits of a scalar or vector. */
static inline uint32_t type_bits(type_id type)
{
    return type_width(type) * MAX(type_lanes(type), 1);
}

typedef struct aggregate_type {
    bool is_array, is_packed;
    uint32_t alignment;
    uint32_t depth;
    uint64_t size;
    uint64_t count;          /* members or elements */
    const type_id *members;  /* an array has one */
    const uint64_t *offsets; /* structures only */
} aggregate_type;

typedef struct type_table {
    VECTOR(aggregate_type) aggregates;
    name_map known;
    /* In bytes, by the logarithm of the size: i8 to i128.  Front ends differ on the last. */
    uint8_t integer_alignments[5];
} type_table;

static inline const aggregate_type *type_aggregate(const type_table *table, type_id type)
{
    return &table->aggregates.items[type & low_mask(TYPE_KIND_SHIFT)];
}

static inline type_id type_member(const type_table *table, type_id type, uint64_t index)
{
    const aggregate_type *aggregate = type_aggregate(table, type);
    return aggregate->members[aggregate->is_array ? 0 : index];
}

/* These find or add a type; adding is for one thread.  They give TYPE_VOID for a type too large or too deep. */
type_id type_structure(type_table *table, arena *arena, const type_id *members, uint32_t count, bool packed);
type_id type_array(type_table *table, arena *arena, type_id element, uint64_t count);

/* The distance between array elements, in bytes. */
uint64_t type_size(const type_table *table, type_id type);
uint32_t type_alignment(const type_table *table, type_id type);
uint64_t type_member_offset(const type_table *table, type_id type, uint64_t index);

#endif
