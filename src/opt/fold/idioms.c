/* Rotations and byte swaps that the source spells out with shifts, and numbers that it puts together from bytes. */
#include "opt/fold/folder.h"

/* Looks through the masking of a shift's count, which changes no count that the shift allows. */
static ir_value unmasked(const folder *self, ir_value count, unsigned width)
{
    ir_value inner;
    int64_t mask;
    if (fold_op(self, count) == IR_ZERO_EXTEND && fold_width(self, fold_at(self, count).a) >= 8)
        count = fold_at(self, count).a;
    return fold_matches(self, count, IR_AND, &inner, &mask) && mask == width - 1 ? inner : count;
}

/* Whether one count is the width less the other, modulo the width. */
static bool is_opposite(const folder *self, ir_value count, ir_value other, unsigned width)
{
    ir_node node = fold_at(self, unmasked(self, count, width));
    int64_t constant;
    return node.op == IR_SUB && fold_is_constant(self, node.a, &constant) && constant % width == 0 &&
           unmasked(self, node.b, width) == unmasked(self, other, width);
}

static ir_value rotation(folder *self, const ir_node *node)
{
    unsigned width = type_width(node->type);
    ir_node up = fold_at(self, fold_op(self, node->a) == IR_SHL ? node->a : node->b);
    ir_node down = fold_at(self, fold_op(self, node->a) == IR_SHL ? node->b : node->a);
    if (up.op != IR_SHL || down.op != IR_LSHR || up.a != down.a)
        return NONE;
    int64_t left;
    int64_t right;
    /* With counts of 0, only an `or` gives the value itself. */
    bool rotates =
        fold_is_constant(self, up.b, &left) && fold_is_constant(self, down.b, &right)
            ? left > 0 && right > 0 && left < width && right == width - left
            : node->op == IR_OR && (is_opposite(self, up.b, down.b, width) || is_opposite(self, down.b, up.b, width));
    return rotates ? fold_library_call(self, LIBRARY_LLVM_FSHR, node->type, (const ir_value[]){up.a, up.a, down.b}, 3)
                   : NONE;
}

enum { MOST_BYTES = 8, MOST_TRACED = 48 };

/* Where each byte of a value comes from, from the least significant one on. */
typedef struct byte_origins {
    ir_value values[MOST_BYTES]; /* NONE for a zero */
    uint8_t places[MOST_BYTES];
} byte_origins;

static byte_origins own_bytes(const folder *self, ir_value value)
{
    byte_origins origins;
    for (unsigned i = 0; i < MOST_BYTES; i++) {
        origins.values[i] = fold_possible_bits(self, value) >> 8 * i & UINT8_MAX ? value : NONE;
        origins.places[i] = (uint8_t)i;
    }
    return origins;
}

/* Moves the bytes up by `shift`, and keeps those that are in the mask. */
static byte_origins moved(byte_origins from, int shift, uint64_t mask)
{
    byte_origins to;
    for (int i = 0; i < MOST_BYTES; i++) {
        bool is_kept = i - shift >= 0 && i - shift < MOST_BYTES && (mask >> 8 * i & 1);
        to.values[i] = is_kept ? from.values[i - shift] : NONE;
        to.places[i] = is_kept ? from.places[i - shift] : 0;
    }
    return to;
}

static bool is_byte_mask(uint64_t mask)
{
    return (mask & 0x0101010101010101) * UINT8_MAX == mask;
}

static byte_origins trace(const folder *self, ir_value value, unsigned *budget);

static bool trace_both(const folder *self, const ir_node *node, byte_origins *origins, unsigned *budget)
{
    *origins = trace(self, node->a, budget);
    byte_origins right = trace(self, node->b, budget);
    for (unsigned i = 0; i < MOST_BYTES; i++) {
        if (right.values[i] == NONE)
            continue;
        if (origins->values[i] != NONE)
            return false;
        origins->values[i] = right.values[i];
        origins->places[i] = right.places[i];
    }
    return true;
}

static byte_origins trace(const folder *self, ir_value value, unsigned *budget)
{
    ir_node node = fold_at(self, value);
    uint64_t all = low_mask(type_width(node.type));
    byte_origins origins;
    int64_t constant;
    if (!*budget)
        return own_bytes(self, value);
    --*budget;
    if ((node.op == IR_ZERO_EXTEND || node.op == IR_TRUNCATE) && type_has_facts(fold_type(self, node.a)) &&
        fold_width(self, node.a) % 8 == 0)
        return moved(trace(self, node.a, budget), 0, all);
    if (!ir_has_trait(&node, TRAIT_INTEGER))
        return own_bytes(self, value);
    if (!fold_is_constant(self, node.b, &constant))
        return (node.op == IR_OR || node.op == IR_XOR || node.op == IR_ADD) && trace_both(self, &node, &origins, budget)
                   ? origins
                   : own_bytes(self, value);
    if (node.op == IR_AND && is_byte_mask((uint64_t)constant))
        return moved(trace(self, node.a, budget), 0, (uint64_t)constant & all);
    if ((node.op == IR_SHL || node.op == IR_LSHR) && constant % 8 == 0 && (uint64_t)constant < type_width(node.type))
        return moved(trace(self, node.a, budget), (int)(node.op == IR_SHL ? constant : -constant) / 8, all);
    return own_bytes(self, value);
}

static ir_value swapped(folder *self, ir_value value)
{
    return fold_library_call(self, LIBRARY_LLVM_BSWAP, fold_type(self, value), &value, 1);
}

static ir_value reordered_value(folder *self, const byte_origins *origins, type_id type)
{
    unsigned size = type_width(type) / 8;
    bool is_same = true;
    bool is_reversed = true;
    for (unsigned i = 0; i < size; i++) {
        if (origins->values[i] != origins->values[0])
            return NONE;
        is_same &= origins->places[i] == i;
        is_reversed &= origins->places[i] == size - 1 - i;
    }
    if (!is_same && !is_reversed)
        return NONE;
    ir_value whole = fold_resize(self, IR_ZERO_EXTEND, type, origins->values[0]);
    return is_same ? whole : swapped(self, whole);
}

/* Loads of neighbouring bytes become one, if memory has not changed since any of them. */
static ir_value joined_loads(folder *self, const byte_origins *origins, type_id type)
{
    int64_t size = type_width(type) / 8;
    memory_span first = {0};
    int64_t step = 0;
    for (int64_t i = 0; i < size; i++) {
        ir_node load = fold_at(self, origins->values[i]);
        if (load.type != TYPE_I8 || !fold_is_current_load(self, origins->values[i]))
            return NONE;
        memory_span span = alias_span_of(self->module, self->function, &load);
        first = i ? first : span;
        step = i == 1 ? span.offset - first.offset : step;
        if (span.base != first.base || span.offset != first.offset + i * step || (i && step != 1 && step != -1))
            return NONE;
    }
    bool is_swapped = (step < 0) != self->owner->target->big_endian;
    if (is_swapped && !target_has(self->owner->target, HAS_RELEASE2))
        return NONE;
    ir_node lowest = fold_at(self, origins->values[step < 0 ? size - 1 : 0]);
    ir_value whole =
        fold_load(self, (ir_node){.op = IR_LOAD, .alignment = lowest.alignment, .type = type, .a = lowest.a});
    return is_swapped ? swapped(self, whole) : whole;
}

ir_value fold_idiom(folder *self, const ir_node *node)
{
    if (node->type != TYPE_I32 && node->type != TYPE_I64)
        return NONE;
    ir_value result = rotation(self, node);
    uint64_t left = fold_possible_bits(self, node->a);
    uint64_t right = fold_possible_bits(self, node->b);
    if (result != NONE || (left & right) || (left | right) != low_mask(type_width(node->type)))
        return result;
    byte_origins origins;
    if (!trace_both(self, node, &origins, &(unsigned){MOST_TRACED}))
        return NONE;
    for (unsigned i = 0; i < type_width(node->type) / 8; i++) {
        if (origins.values[i] == NONE)
            return NONE;
    }
    result = reordered_value(self, &origins, node->type);
    bool loads_words = target_has(self->owner->target, HAS_PARTIAL_ACCESS | HAS_MISALIGNED_ACCESS);
    return result != NONE || !loads_words ? result : joined_loads(self, &origins, node->type);
}
