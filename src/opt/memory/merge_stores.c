/* The pass `merge-stores` turns neighbouring stores of bytes or halves into one wider store, where they hold constants
 * or the parts of one value, in either byte order. */
#include "analysis/alias.h"
#include "analysis/facts.h"
#include "opt/passes.h"

enum { LONGEST_RUN = 32, WIDEST = 4 };

/* A narrow store, whose value is `source` shifted down by `shift` bytes. */
typedef struct part {
    ir_value store, source;
    int64_t offset;
    unsigned size, shift;
} part;

/* Stores to distinct bytes from one base, between which nothing else touches memory. */
typedef struct run {
    opt_function *owner;
    uint32_t base;
    part parts[LONGEST_RUN];
    unsigned count;
    bool has_changed;
} run;

/* The parts that cover some bytes exactly, from the lowest address on. */
typedef struct group {
    part *parts[WIDEST];
    unsigned count, size;
    const part *last; /* to be stored */
} group;

static part describe(const ir_function *ir, ir_value store, const memory_span *span)
{
    part found = {store, ir_node_at(ir, store)->b, span->offset, span->size, 0};
    const ir_node *node = ir_node_at(ir, found.source);
    if (node->op != IR_TRUNCATE || !type_has_facts(ir_type_of(ir, node->a)))
        return found;
    found.source = node->a;
    node = ir_node_at(ir, node->a);
    if ((node->op != IR_LSHR && node->op != IR_ASHR) || ir_node_at(ir, node->b)->op != IR_CONSTANT)
        return found;
    uint64_t count = (uint64_t)ir_constant_of(ir_node_at(ir, node->b));
    if (count % 8 == 0 && count <= type_width(node->type) - 8 * found.size) {
        found.source = node->a;
        found.shift = (unsigned)count / 8;
    }
    return found;
}

static part *part_at(run *self, int64_t offset)
{
    for (unsigned i = 0; i < self->count; i++) {
        if (self->parts[i].store != NONE && self->parts[i].offset == offset)
            return &self->parts[i];
    }
    return NULL;
}

static bool gather(run *self, int64_t offset, unsigned size, group *found)
{
    *found = (group){0};
    for (part *next; found->size < size && (next = part_at(self, offset + found->size));) {
        found->parts[found->count++] = next;
        found->size += next->size;
        found->last = !found->last || next > found->last ? next : found->last;
    }
    return found->size == size && found->count > 1;
}

/* How many bytes of the wide value are less significant than a part of it. */
static unsigned significance(const group *whole, const part *piece, bool is_big_endian)
{
    unsigned before = (unsigned)(piece->offset - whole->parts[0]->offset);
    return is_big_endian ? whole->size - before - piece->size : before;
}

static ir_value joined_constant(const opt_function *owner, const group *whole)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < whole->count; i++) {
        const part *piece = whole->parts[i];
        const ir_node *node = ir_node_at(owner->ir, piece->source);
        if (node->op != IR_CONSTANT || piece->shift)
            return NONE;
        bits |= ((uint64_t)ir_constant_of(node) & low_mask(8 * piece->size))
                << 8 * significance(whole, piece, owner->target->big_endian);
    }
    return ir_integer(owner->ir, type_integer(8 * whole->size), (int64_t)bits);
}

/* The least significant part, if all lie side by side in one value in this byte order.  Otherwise NULL. */
static const part *lowest_of_one_value(const group *whole, bool is_big_endian)
{
    const part *lowest = whole->parts[is_big_endian ? whole->count - 1 : 0];
    for (unsigned i = 0; i < whole->count; i++) {
        const part *piece = whole->parts[i];
        if (piece->source != lowest->source ||
            piece->shift != lowest->shift + significance(whole, piece, is_big_endian))
            return NULL;
    }
    return lowest;
}

static ir_value joined_value(const opt_function *owner, ir_cursor *cursor, const group *whole)
{
    const part *lowest = lowest_of_one_value(whole, owner->target->big_endian);
    bool is_swapped = !lowest && whole->count == WIDEST && target_has(owner->target, HAS_RELEASE2);
    lowest = is_swapped ? lowest_of_one_value(whole, !owner->target->big_endian) : lowest;
    if (!lowest)
        return joined_constant(owner, whole);
    type_id type = type_integer(8 * whole->size);
    ir_value value = ir_emit_resize(cursor, type,
                                    ir_emit_with_constant(cursor, IR_LSHR, lowest->source, 8 * (int64_t)lowest->shift));
    return is_swapped ? ir_emit(cursor, opt_intrinsic_call(owner, LIBRARY_LLVM_BSWAP, type, &value, 1)) : value;
}

static bool is_cheaper(const opt_function *owner, const group *whole)
{
    bool is_aligned = BIT(ir_node_at(owner->ir, whole->parts[0]->store)->alignment) >= whole->size;
    return is_aligned || (whole->count == WIDEST && owner->target->encoding != ENCODING_MIPS16 &&
                          target_has(owner->target, HAS_PARTIAL_ACCESS));
}

/* The new store follows the last of the old ones. */
static void merge(run *self, const group *whole)
{
    opt_function *owner = self->owner;
    ir_function *ir = owner->ir;
    ir_node store = *ir_node_at(ir, whole->parts[0]->store);
    ir_node last = *ir_node_at(ir, whole->last->store);
    ir_value end = ir->blocks.items[last.block].last;
    ir_cursor cursor = {ir, last.block, last.location};
    ir_cut_after(ir, last.block, whole->last->store);
    store.b = joined_value(owner, &cursor, whole);
    store.c = 0;
    if (store.b != NONE)
        ir_emit(&cursor, store);
    ir_node_at(ir, ir->blocks.items[last.block].last)->next = last.next;
    ir->blocks.items[last.block].last = end;
    for (unsigned i = 0; store.b != NONE && i < whole->count; i++) {
        opt_delete(owner, whole->parts[i]->store);
        whole->parts[i]->store = NONE;
        self->has_changed = true;
    }
}

static void finish_run(run *self)
{
    for (unsigned size = WIDEST; size > 1 && self->count > 1; size /= 2) {
        for (unsigned i = 0; i < self->count; i++) {
            group whole;
            if (gather(self, self->parts[i].offset, size, &whole) && is_cheaper(self->owner, &whole))
                merge(self, &whole);
        }
    }
    self->count = 0;
}

static bool continues_run(const run *self, const memory_span *span)
{
    for (unsigned i = 0; i < self->count; i++) {
        const part *earlier = &self->parts[i];
        if (span->offset < earlier->offset + earlier->size && earlier->offset < span->offset + span->size)
            return false;
    }
    return span->base == self->base && span->size && self->count < LONGEST_RUN;
}

static void add_store(run *self, ir_value value)
{
    const ir_function *ir = self->owner->ir;
    const ir_node *store = ir_node_at(ir, value);
    type_id type = ir_type_of(ir, store->b);
    bool is_narrow = type == TYPE_I8 || type == TYPE_I16;
    if (!is_narrow && !self->count)
        return;
    memory_span span = alias_span_of(self->owner->module, ir, store);
    if (!continues_run(self, &span))
        finish_run(self);
    self->base = span.base;
    if (is_narrow)
        self->parts[self->count++] = describe(ir, value, &span);
}

void opt_merge_stores(opt_function *owner)
{
    opt_analyse(owner);
    run self = {.owner = owner};
    for (uint32_t block = 0; block < owner->ir->blocks.count; block++) {
        FOR_EACH_NODE (value, owner->ir, block) {
            const ir_node *node = ir_node_at(owner->ir, value);
            if (node->op == IR_STORE && is_plain_access(node))
                add_store(&self, value);
            else if (self.count && (node->op == IR_LOAD || node->op == IR_CALL || has_effect(owner->ir, node)))
                finish_run(&self);
        }
    }
    opt_finish_lazily(owner, self.has_changed);
}
