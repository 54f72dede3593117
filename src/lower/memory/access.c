/* Lowers loads and stores of any type and alignment into accesses that the processor has.  Short copies and fills of
 * memory are expanded inline, and longer ones call the C library. */
#include "lower/legalise/packed.h"

enum {
    /* Copies and fills that take more instructions than these call the library. */
    LONGEST_COPY = 24,
    LONGEST_SMALL_COPY = 6,
    /* Loads are grouped, so that none waits for the one before. */
    COPY_GROUP = 4,
    LONGEST_FORCED_COPY = 1 << 16,
};

memory_place memory_at(memory_place place, int64_t offset)
{
    place.offset += offset;
    place.alignment = (uint8_t)MIN(place.alignment, trailing_zeros((uint64_t)offset));
    return place;
}

void memory_access(legaliser *self, ir_node *access, memory_place place, unsigned size)
{
    if (!fits_signed(place.offset, 31)) {
        place.base = legal_with_constant(self->builder, IR_ADD, place.base, place.offset);
        place.offset = 0;
    }
    unsigned logarithm = trailing_zeros(size);
    bool is_aligned = place.alignment >= logarithm || target_has(self->target, HAS_MISALIGNED_ACCESS);
    *access = (ir_node){.flags = place.flags,
                        .variant = (uint8_t)logarithm,
                        .alignment = (uint8_t)(is_aligned ? logarithm : place.alignment),
                        .a = place.base,
                        .c = (uint32_t)place.offset};
}

static bool is_aligned_for(const legaliser *self, memory_place place, unsigned size)
{
    return BIT(place.alignment) >= size || target_has(self->target, HAS_MISALIGNED_ACCESS);
}

/* The size of the first access for `size` bytes.  Words need no alignment where there are lwl and lwr. */
static unsigned first_access(const legaliser *self, memory_place place, uint64_t size)
{
    unsigned largest = 1U << (63 - leading_zeros(MIN(size, target_word_size(self->target))));
    if (!target_has(self->target, HAS_PARTIAL_ACCESS | HAS_MISALIGNED_ACCESS))
        return MIN(largest, 1U << MIN(place.alignment, 3));
    return largest == 2 && !is_aligned_for(self, place, 2) ? 1 : largest;
}

/* Where the `size` bytes that lie `done` bytes above the least significant one are, in a value of `total` bytes. */
static memory_place bytes_at(const legaliser *self, memory_place place, uint32_t total, uint32_t done, uint32_t size)
{
    return memory_at(place, self->target->big_endian ? total - done - size : done);
}

static ir_value load_part(legaliser *self, memory_place place, unsigned size, type_id type)
{
    legal_builder *builder = self->builder;
    unsigned first = first_access(self, place, size);
    if (first == size) {
        ir_node load;
        memory_access(self, &load, place, size);
        load.type = size == 4 ? TYPE_I32 : type;
        load.variant |= size == 4 ? ACCESS_SIGNED : 0;
        return legal_resize(builder, legal_load(builder, &load), type, false);
    }
    ir_value head = load_part(self, place, first, type);
    ir_value tail = load_part(self, memory_at(place, first), size - first, type);
    if (self->target->big_endian)
        return legal_binary(builder, IR_OR, legal_with_constant(builder, IR_SHL, head, 8 * (int64_t)(size - first)),
                            tail);
    return legal_binary(builder, IR_OR, head, legal_with_constant(builder, IR_SHL, tail, 8 * (int64_t)first));
}

/* MIPS16 has short shifts only of up to 8 bits, so there each byte is shifted down from the one before. */
static ir_value shifted_down(legaliser *self, ir_value value, unsigned bytes)
{
    legal_builder *builder = self->builder;
    if (self->target->encoding != ENCODING_MIPS16 || bytes < 2 || legal_node(builder, value)->op == IR_CONSTANT)
        return legal_with_constant(builder, IR_LSHR, value, 8 * (int64_t)bytes);
    return legal_plain(builder, IR_LSHR, shifted_down(self, value, bytes - 1), legal_constant(builder, TYPE_I32, 8));
}

static void store_part(legaliser *self, memory_place place, unsigned size, ir_value value)
{
    for (unsigned done = 0, count; done < size; done += count) {
        count = first_access(self, memory_at(place, done), size - done);
        ir_node store;
        memory_access(self, &store, memory_at(place, done), count);
        store.b = shifted_down(self, value, self->target->big_endian ? size - done - count : done);
        legal_store(self->builder, &store);
    }
}

static run load_integer_run(legaliser *self, memory_place place, type_id type)
{
    type_id each = part_type(self, type);
    uint32_t total = (type_width(type) + 7) / 8;
    uint32_t part_size = type_width(each) / 8;
    run result = run_new(self, type);
    for (uint32_t done = 0, i = 0; done < total; done += part_size, i++) {
        uint32_t size = MIN(part_size, total - done);
        set_part(self, result, i, load_part(self, bytes_at(self, place, total, done, size), size, each));
    }
    return result;
}

static void store_integer_run(legaliser *self, memory_place place, run value)
{
    uint32_t total = (type_width(value.type) + 7) / 8;
    uint32_t part_size = type_width(part_type(self, value.type)) / 8;
    if (type_width(value.type) % 8)
        value = integer_extended(self, value, false);
    for (uint32_t done = 0, i = 0; done < total; done += part_size, i++) {
        uint32_t size = MIN(part_size, total - done);
        store_part(self, bytes_at(self, place, total, done, size), size, part(self, value, i));
    }
}

static bool fits_float_access(const legaliser *self, memory_place place, type_id type)
{
    return is_hard_float(self, type) && is_aligned_for(self, place, type_width(type) / 8);
}

static type_id packed_type(legaliser *self, type_id vector)
{
    if (type_bits(vector) > TYPE_WIDTH_LIMIT)
        REFUSE(self, "a vector of %u bits whose lanes are not whole bytes is too wide", type_bits(vector));
    return type_integer(type_bits(vector));
}

static void load_leaf(legaliser *self, run leaf, uint64_t offset, void *data)
{
    memory_place place = memory_at(*(const memory_place *)data, (int64_t)offset);
    bool has_bytes = type_lanes(leaf.type) && type_width(leaf.type) % 8 == 0;
    if (has_bytes && !is_packed(self, leaf.type)) {
        for (unsigned lane = 0; lane < type_lanes(leaf.type); lane++)
            load_leaf(self, run_member(self, leaf, lane), lane * (uint64_t)type_width(leaf.type) / 8, &place);
        return;
    }
    run value = has_bytes ? packed_load(self, place, leaf.type)
                : type_lanes(leaf.type)
                    ? run_bitcast(self, load_integer_run(self, place, packed_type(self, leaf.type)), leaf.type)
                    : memory_load(self, place, leaf.type);
    for (uint32_t i = count_parts(self, leaf.type); i--;)
        set_part(self, leaf, i, part(self, value, i));
}

run memory_load(legaliser *self, memory_place place, type_id type)
{
    if (type_is_aggregate(type) || type_lanes(type)) {
        run result = run_new(self, type);
        run_visit_leaves(self, result, 0, load_leaf, &place);
        return result;
    }
    if (type_is_integer(type))
        return load_integer_run(self, place, type);
    if (!fits_float_access(self, place, type))
        return float_from_bits(self, load_integer_run(self, place, type_integer(type_width(type))), type);
    ir_node load;
    memory_access(self, &load, place, type_width(type) / 8);
    load.type = type;
    return run_of(self, type, legal_load(self->builder, &load));
}

static void store_leaf(legaliser *self, run leaf, uint64_t offset, void *data)
{
    memory_place place = memory_at(*(const memory_place *)data, (int64_t)offset);
    bool has_bytes = type_lanes(leaf.type) && type_width(leaf.type) % 8 == 0;
    if (has_bytes && is_packed(self, leaf.type)) {
        packed_store(self, place, leaf);
    } else if (has_bytes) {
        for (unsigned lane = 0; lane < type_lanes(leaf.type); lane++)
            store_leaf(self, run_member(self, leaf, lane), lane * (uint64_t)type_width(leaf.type) / 8, &place);
    } else if (fits_float_access(self, place, leaf.type) &&
               (place.flags || !legal_equals(self->builder, part(self, leaf, 0), 0))) {
        ir_node store;
        memory_access(self, &store, place, type_width(leaf.type) / 8);
        store.b = part(self, leaf, 0);
        legal_store(self->builder, &store);
    } else {
        store_integer_run(self, place, run_bitcast(self, leaf, packed_type(self, leaf.type)));
    }
}

void memory_store(legaliser *self, memory_place place, run value)
{
    if (is_single_word(self, value.type))
        store_integer_run(self, place, value);
    else
        run_visit_leaves(self, value, 0, store_leaf, &place);
}

/* Whether an access of the source is one instruction's work, as most are. */
static inline bool is_plain(const legaliser *self, const ir_node *access, type_id type)
{
    unsigned width = type_width(type);
    return is_single_word(self, type) && width >= 8 && is_power_of_two(width) && BIT(access->alignment) >= width / 8;
}

static inline ir_node plain_access(const ir_node *access, type_id type, ir_value base)
{
    uint8_t logarithm = (uint8_t)trailing_zeros(type_width(type) / 8);
    return (ir_node){.flags = access->flags, .variant = logarithm, .alignment = logarithm, .a = base};
}

/* The address itself may prove more alignment than the IR states. */
static memory_place best_aligned(const legaliser *self, memory_place place)
{
    const ir_node *base = legal_node(self->builder, place.base);
    uint64_t possible = legal_possible_bits(self->builder, place.base);
    if (base->op == IR_ADDRESS && ir_symbol_at(self->unit->module, base->a)->kind == IR_VARIABLE)
        possible = base->c | MAX(ir_symbol_at(self->unit->module, base->a)->alignment, 1);
    place.alignment = (uint8_t)MAX(place.alignment, MIN(trailing_zeros(possible | (uint64_t)place.offset), 4));
    return place;
}

static memory_place place_of(const legaliser *self, const ir_node *access, ir_value base)
{
    return best_aligned(self, (memory_place){base, 0, access->alignment, access->flags});
}

run legalise_load(legaliser *self, const ir_node *load)
{
    ir_value base = translated_part(self, load->a);
    if (!is_plain(self, load, load->type))
        return memory_load(self, place_of(self, load, base), load->type);
    ir_node node = plain_access(load, load->type, base);
    node.type = load->type == TYPE_I64 ? TYPE_I64 : TYPE_I32;
    node.variant |= load->type == TYPE_I32 ? ACCESS_SIGNED : 0;
    return run_of(self, load->type, legal_load(self->builder, &node));
}

run legalise_store(legaliser *self, const ir_node *store)
{
    run value = translated(self, store->b);
    ir_value base = translated_part(self, store->a);
    if (!is_plain(self, store, value.type)) {
        memory_store(self, place_of(self, store, base), value);
        return no_result();
    }
    ir_node node = plain_access(store, value.type, base);
    node.b = part(self, value, 0);
    legal_store(self->builder, &node);
    return no_result();
}

/* An aligned word is one access and a misaligned one two, so two aligned halves are no worse. */
static unsigned chunk_size(const legaliser *self, memory_place to, memory_place from, uint64_t rest)
{
    unsigned size = MIN(first_access(self, to, rest), first_access(self, from, rest));
    return size == 8 && to.alignment == 2 && from.alignment == 2 ? 4 : size;
}

static unsigned count_accesses(const legaliser *self, memory_place place, uint64_t size)
{
    unsigned word = target_word_size(self->target);
    unsigned unit = first_access(self, place, word);
    return (unsigned)(size / unit) * (is_aligned_for(self, place, unit) ? 1 : 2) + count_ones(size % unit);
}

/* Without lwl and lwr, both sides move in the units of the one that is less aligned. */
static unsigned count_copying(const legaliser *self, memory_place to, memory_place from, uint64_t size)
{
    if (!target_has(self->target, HAS_PARTIAL_ACCESS))
        to.alignment = from.alignment = MIN(to.alignment, from.alignment);
    return count_accesses(self, to, size) + count_accesses(self, from, size);
}

static bool is_short(const legaliser *self, run size, uint64_t *bytes)
{
    int64_t constant;
    bool is_known = legal_is_constant(self->builder, part(self, size, 0), &constant);
    *bytes = (uint64_t)constant;
    return is_known && *bytes <= LONGEST_FORCED_COPY;
}

static unsigned inline_limit(const legaliser *self)
{
    return self->machine->optimises_size || !self->machine->level ? LONGEST_SMALL_COPY : LONGEST_COPY;
}

static void copy_inline(legaliser *self, memory_place to, memory_place from, uint64_t size, unsigned group)
{
    run chunks[LONGEST_COPY];
    for (uint64_t done = 0; done < size;) {
        unsigned count = 0;
        for (uint64_t read = done; count < group && read < size; read += type_width(chunks[count++].type) / 8) {
            memory_place source = memory_at(from, (int64_t)read);
            unsigned bytes = chunk_size(self, memory_at(to, (int64_t)read), source, size - read);
            chunks[count] = memory_load(self, source, type_integer(8 * bytes));
        }
        for (unsigned i = 0; i < count; done += type_width(chunks[i++].type) / 8)
            memory_store(self, memory_at(to, (int64_t)done), chunks[i]);
    }
}

static run address_of(legaliser *self, memory_place place)
{
    return run_of(self, self->address, legal_with_constant(self->builder, IR_ADD, place.base, place.offset));
}

void memory_copy(legaliser *self, memory_place to, memory_place from, run size, ir_intrinsic kind)
{
    uint64_t bytes;
    size = integer_resize(self, size, self->address, false);
    to = best_aligned(self, to);
    from = best_aligned(self, from);
    if (is_short(self, size, &bytes) &&
        (kind == INTRINSIC_MEMCPY_INLINE || count_copying(self, to, from, bytes) <= inline_limit(self))) {
        copy_inline(self, to, from, bytes, kind == INTRINSIC_MEMMOVE ? LONGEST_COPY : COPY_GROUP);
        return;
    }
    run arguments[3] = {[2] = size};
    arguments[0] = address_of(self, to);
    arguments[1] = address_of(self, from);
    call_runtime(self, kind == INTRINSIC_MEMMOVE ? RUNTIME_MEMMOVE : RUNTIME_MEMCPY, TYPE_VOID, arguments, 3);
}

void memory_fill(legaliser *self, memory_place to, run byte, run size, ir_intrinsic kind)
{
    uint64_t bytes;
    size = integer_resize(self, size, self->address, false);
    to = best_aligned(self, to);
    if (!is_short(self, size, &bytes) ||
        (kind != INTRINSIC_MEMSET_INLINE && count_accesses(self, to, bytes) > inline_limit(self) * 2 / 3)) {
        run arguments[3] = {address_of(self, to), [2] = size};
        arguments[1] = integer_resize(self, byte, TYPE_I32, false);
        call_runtime(self, RUNTIME_MEMSET, TYPE_VOID, arguments, 3);
        return;
    }
    run pattern = integer_resize(self, byte, bytes >= 8 ? self->word : TYPE_I32, false);
    for (unsigned width = 8; width < type_width(pattern.type) && width < 8 * bytes; width *= 2)
        pattern = integer_binary(self, IR_OR, pattern, integer_with(self, IR_SHL, pattern, width));
    for (uint64_t done = 0, count; done < bytes; done += count) {
        memory_place place = memory_at(to, (int64_t)done);
        count = chunk_size(self, place, place, bytes - done);
        memory_store(self, place, integer_resize(self, pattern, type_integer(8 * (unsigned)count), false));
    }
}
