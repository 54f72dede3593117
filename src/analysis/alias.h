/* Alias analysis: whether a node may read or write a piece of memory.
 *
 * The IR has no pointer type, so it needs a rule for what an address may point to.  Only `offset` and `index` derive an
 * address from another, and the result points into the same object.  Any other use of an address, except as that of a
 * plain access or in a compare, lets its object escape.  An address of any other origin may point into whatever has
 * escaped.  No pass may therefore turn an `add` into an `offset`, or put one address in place of an equal one. */
#ifndef HILO_ANALYSIS_ALIAS_H
#define HILO_ANALYSIS_ALIAS_H

#include "analysis/effects.h"

typedef enum object_kind {
    OBJECT_UNKNOWN,
    OBJECT_ARGUMENT, /* what a parameter points to, which existed before the function was called */
    /* The rest are known objects, which differ from each other. */
    OBJECT_GLOBAL,
    OBJECT_CONSTANT,
    OBJECT_LOCAL,    /* a variable, a restrict parameter's memory or a fresh allocation, which has escaped */
    OBJECT_CONFINED, /* no address of unknown origin points into it, but any call may reach it */
    OBJECT_PRIVATE,  /* a variable that only the calls reach which are given its address */
} object_kind;

/* In a place's `base` and `object`, this marks the number of a symbol.  Otherwise they are values. */
#define PLACE_SYMBOL 0x80000000U

/* A piece of memory. */
typedef struct memory_span {
    uint32_t base; /* NONE if the offset is unknown */
    uint32_t object;
    int64_t offset;
    uint32_t size; /* 0 if unknown */
    uint32_t tag;
    object_kind kind;
} memory_span;

typedef enum effect_reach { REACHES_NOTHING, REACHES_SPAN, REACHES_ARGUMENTS, REACHES_ALL } effect_reach;

/* The memory that one node reads, or that it writes. */
typedef struct memory_effect {
    effect_reach reach;
    ir_value node;
    memory_span span;
} memory_effect;

/* These three need the blocks in reverse postorder.  The first gives, for each value, the address that it is derived
 * from, or the value itself. */
ir_value *alias_find_objects(arena *scratch, const ir_function *function);
bool alias_lets_escape(const ir_function *function, const ir_value *objects, ir_value user, uint32_t operand);
/* Sets IR_CONFINED on the parameters and objects that do not escape, and the function's `mixes_confined`. */
void alias_find_escapes(arena *scratch, const ir_module *module, ir_function *function);

memory_span alias_span(const ir_module *module, const ir_function *function, ir_value address, uint64_t size);
/* The memory of a load or store. */
memory_span alias_span_of(const ir_module *module, const ir_function *function, const ir_node *access);
/* The bytes that an access of this type covers. */
uint64_t alias_access_size(const ir_module *module, type_id type);

memory_effect alias_written_by(const ir_module *module, const ir_function *function, ir_value value);
memory_effect alias_read_by(const ir_module *module, const ir_function *function, ir_value value);

bool alias_may_overlap(const ir_module *module, const memory_span *one, const memory_span *other);
/* Whether a tag names a region of the builder's client, which is apart from the others whatever its type. */
bool alias_is_region(const ir_module *module, uint32_t tag);
/* Whether the client also promises that the address is always valid, and that no other thread uses the memory. */
bool alias_is_exclusive(const ir_module *module, uint32_t tag);
/* Whether two stores must stay in order.  Types do not tell them apart, since a store may give memory a new type. */
bool alias_stores_conflict(const ir_module *module, memory_span one, memory_span other);
bool alias_reaches(const ir_module *module, const ir_function *function, const memory_effect *effect,
                   const memory_span *span);

static inline bool alias_covers(const memory_span *outer, const memory_span *inner)
{
    return outer->base == inner->base && outer->base != NONE && inner->size && outer->offset <= inner->offset &&
           inner->offset + inner->size <= outer->offset + outer->size;
}

/* The tag that may alias all that either of two may. */
uint32_t alias_common_tag(const ir_module *module, uint32_t one, uint32_t other);

/* The size of the variable that an ALLOCA makes, or 0 if that is not constant. */
uint64_t alias_variable_size(const ir_function *function, const ir_node *alloca);

/* Whether a load cannot fault, wherever in the function it runs. */
bool alias_can_load(const ir_module *module, const ir_function *function, const ir_node *load);

#endif
