/* Creates runs, the sequences of register-sized parts that legaliser.h describes, and accesses their lanes and members.
 * It also translates the source's constants into runs. */
#include "lower/legalise/packed.h"

enum { DEEPEST_EXPRESSION = 2000 };

static uint32_t checked_count(legaliser *self, uint64_t count)
{
    if (count > MOST_PARTS)
        REFUSE(self, "a value needs more than %d registers; keep it in memory", MOST_PARTS);
    return (uint32_t)count;
}

/* Where an aggregate's row lies in `layouts`: its count of parts, then the first part of each member of a structure. */
static uint32_t layout_of(legaliser *self, type_id type)
{
    uint32_t row = name_map_find(&self->layout_rows, (const char *)&type, sizeof type);
    if (row != NONE)
        return row;
    const aggregate_type *aggregate = type_aggregate(self->types, type);
    uint32_t members = aggregate->is_array ? 0 : (uint32_t)aggregate->count;
    row = self->layouts.count;
    RESERVE(self->unit->brief, self->layouts, members + 1);
    self->layouts.count += members + 1;
    uint64_t count = 0;
    if (aggregate->is_array)
        count = MIN(aggregate->count, MOST_PARTS + 1) * count_parts(self, aggregate->members[0]);
    for (uint32_t i = 0; i < members; i++) {
        self->layouts.items[row + 1 + i] = (uint32_t)count;
        count += count_parts(self, aggregate->members[i]);
    }
    self->layouts.items[row] = checked_count(self, count);
    const char *key = arena_copy(self->unit->brief, &type, sizeof type);
    return name_map_entry(&self->layout_rows, self->unit->brief, key, sizeof type)->value = row;
}

uint32_t count_many_parts(legaliser *self, type_id type)
{
    if (type_is_aggregate(type)) {
        uint32_t row = layout_of(self, type);
        return self->layouts.items[row];
    }
    if (is_packed(self, type))
        return checked_count(self, packed_part_count(self, type));
    unsigned part_width = type_width(part_type(self, type_lane(type)));
    return checked_count(self, (uint64_t)(type_width(type) + part_width - 1) / part_width * MAX(type_lanes(type), 1));
}

run run_new(legaliser *self, type_id type)
{
    uint32_t count = count_parts(self, type);
    if (count > 2)
        limit_growth(self);
    RESERVE(self->unit->brief, self->parts, count);
    if (self->packs_vectors)
        memset(self->parts.items + self->parts.count, 0xff, count * sizeof(ir_value));
    self->parts.count += count;
    return (run){type, self->parts.count - count};
}

run run_member(legaliser *self, run whole, uint64_t index)
{
    if (is_packed(self, whole.type))
        return packed_lane(self, whole, (unsigned)index);
    bool is_aggregate = type_is_aggregate(whole.type);
    type_id type = is_aggregate ? type_member(self->types, whole.type, index) : type_lane(whole.type);
    if (!is_aggregate || type_aggregate(self->types, whole.type)->is_array)
        return (run){type, whole.at + (uint32_t)index * count_parts(self, type)};
    uint32_t row = layout_of(self, whole.type);
    return (run){type, whole.at + self->layouts.items[row + 1 + index]};
}

static void copy_parts(legaliser *self, run to, run from)
{
    for (uint32_t i = count_parts(self, from.type); i--;)
        set_part(self, to, i, part(self, from, i));
}

void run_place(legaliser *self, run whole, uint64_t index, run member)
{
    if (is_packed(self, whole.type))
        packed_place(self, whole, (unsigned)index, member);
    else
        copy_parts(self, run_member(self, whole, index), member);
}

run run_copy(legaliser *self, run value)
{
    run copy = run_new(self, value.type);
    copy_parts(self, copy, value);
    return copy;
}

static uint32_t *count_readers(const legaliser *self)
{
    uint32_t *readers = NEW_ARRAY(self->arena, uint32_t, self->source->nodes.count);
    FOR_EACH (const ir_node, node, self->source->nodes) {
        for (unsigned i = 0; i < ir_ops[node->op].values; i++)
            readers[node->operands[i]]++;
        for (uint32_t i = 0; ir_has_trait(node, TRAIT_LIST) && i < node->c; i++)
            readers[ir_list_of(self->source, node)[i]]++;
    }
    return readers;
}

bool has_one_reader(legaliser *self, ir_value source)
{
    self->readers = self->readers ? self->readers : count_readers(self);
    return self->readers[source] == 1;
}

/* A chain of insertions into a large value shares one run, since a copy for each would be quadratic. */
run run_to_change(legaliser *self, const ir_node *insertion, run whole)
{
    enum { FEWEST_SHARED = 64 };
    const ir_node *before = ir_node_at(self->source, insertion->a);
    if (before->op != insertion->op || before->block == NONE || count_parts(self, whole.type) < FEWEST_SHARED ||
        is_packed(self, whole.type))
        return run_copy(self, whole);
    return has_one_reader(self, insertion->a) ? whole : run_copy(self, whole);
}

void run_visit_leaves(legaliser *self, run value, uint64_t offset, leaf_visitor *visit, void *data)
{
    if (!count_parts(self, value.type))
        return;
    if (!type_is_aggregate(value.type)) {
        visit(self, value, offset, data);
        return;
    }
    run member = value;
    for (uint64_t i = 0; i < type_aggregate(self->types, value.type)->count; i++) {
        member.type = type_member(self->types, value.type, i);
        run_visit_leaves(self, member, offset + type_member_offset(self->types, value.type, i), visit, data);
        member.at += count_parts(self, member.type);
    }
}

static void fill_leaf(legaliser *self, run leaf, uint64_t offset, void *data)
{
    (void)offset;
    ir_node node = {.op = (uint8_t)*(const ir_op *)data, .type = part_type(self, type_lane(leaf.type))};
    if (is_packed(self, leaf.type))
        node.type = packed_part_type(self, leaf.type);
    ir_value value = legal_floating(self->builder, node);
    for (uint32_t i = count_parts(self, leaf.type); i--;)
        set_part(self, leaf, i, value);
}

run run_filled(legaliser *self, type_id type, ir_op zero_or_undefined)
{
    ir_op op = zero_or_undefined == IR_ZERO ? IR_CONSTANT : IR_UNDEFINED;
    run value = run_new(self, type);
    run_visit_leaves(self, value, 0, fill_leaf, &op);
    return value;
}

/* A constant's unspecified bits are zeros, as those of a narrow load are. */
run run_integer(legaliser *self, type_id type, int64_t value)
{
    type_id each = part_type(self, type);
    if (is_single_word(self, type))
        return run_of(self, type,
                      legal_constant(self->builder, each, (int64_t)((uint64_t)value & low_mask(type_width(type)))));
    run result = run_new(self, type);
    for (unsigned done = 0, i = 0; done < type_width(type); done += type_width(each), i++) {
        uint64_t bits = (uint64_t)(value >> MIN(done, 63)) & low_mask(type_width(type) - done);
        set_part(self, result, i, legal_constant(self->builder, each, (int64_t)bits));
    }
    return result;
}

run run_single_bit(legaliser *self, type_id type, unsigned position)
{
    type_id each = part_type(self, type);
    run result = run_integer(self, type, 0);
    ir_value bit = legal_constant(self->builder, each, (int64_t)BIT(position % type_width(each)));
    set_part(self, result, position / type_width(each), bit);
    return result;
}

run run_select(legaliser *self, ir_value test, run if_true, run if_false)
{
    run result = run_new(self, if_true.type);
    for (uint32_t i = 0, count = count_parts(self, if_true.type); i < count; i++)
        set_part(self, result, i, legal_select(self->builder, test, part(self, if_true, i), part(self, if_false, i)));
    return result;
}

static run wide_constant(legaliser *self, const ir_node *node)
{
    const uint32_t *words = ir_list_of(self->source, node);
    unsigned words_per_part = type_width(self->word) / 32;
    run result = run_new(self, node->type);
    for (uint32_t i = 0, count = count_parts(self, node->type); i < count; i++) {
        uint64_t bits = 0;
        for (uint32_t word = 0; word < words_per_part && i * words_per_part + word < node->c; word++)
            bits |= (uint64_t)words[i * words_per_part + word] << 32 * word;
        set_part(self, result, i, legal_constant(self->builder, self->word, (int64_t)bits));
    }
    return result;
}

static run foreign_label(legaliser *self, ir_place label)
{
    const char *name = plan_label_holder(self->arena, label);
    ir_node holder = {
        .op = IR_ADDRESS, .type = self->address, .a = name_map_find(&self->unit->module->names, name, strlen(name))};
    memory_place place = {.base = legal_floating(self->builder, holder)};
    place.alignment = (uint8_t)trailing_zeros(target_pointer_size(self->target));
    return memory_load(self, place, self->address);
}

static run address_constant(legaliser *self, const ir_node *node)
{
    const ir_symbol *symbol = ir_symbol_at(self->unit->module, node->a);
    ir_node address = {.op = node->op, .type = self->address, .a = node->a};
    if (symbol->intrinsic)
        REFUSE(self, "the address of the intrinsic '%s' is taken", symbol->name);
    if (node->op == IR_BLOCK_ADDRESS && node->a != self->source->symbol)
        return integer_resize(self, foreign_label(self, (ir_place){node->a, node->b}), node->type, false);
    if (node->op == IR_BLOCK_ADDRESS)
        address.b = node->b;
    else
        address.variant = plan_is_global_in_got(self->unit->plan, self->target, node->a);
    ir_value value = symbol->tls_model ? thread_local_address(self, node->a) : legal_floating(self->builder, address);
    value = legal_with_constant(self->builder, IR_ADD, value, node->op == IR_ADDRESS ? (int32_t)node->c : 0);
    return integer_resize(self, run_of(self, self->address, value), node->type, false);
}

static run floating_value(legaliser *self, const ir_node *node)
{
    switch (node->op) {
    case IR_CONSTANT: return run_integer(self, node->type, ir_constant_of(node));
    case IR_WIDE_CONSTANT: return wide_constant(self, node);
    case IR_ZERO:
    case IR_UNDEFINED: return run_filled(self, node->type, node->op);
    case IR_ADDRESS:
    case IR_BLOCK_ADDRESS: return address_constant(self, node);
    case IR_ASSEMBLY: REFUSE(self, "inline assembly is used as a value");
    default: return legalise_operation(self, node);
    }
}

run run_slowly_translated(legaliser *self, ir_value value)
{
    const ir_node *node = ir_node_at(self->source, value);
    run result;
    if (node->block != NONE && assembly_reload_results(self, node, &result))
        return result;
    if (node->block != NONE)
        REFUSE(self, "a value (%s) is used where its definition may not have run", ir_ops[node->op].name);
    if (++self->depth > DEEPEST_EXPRESSION)
        REFUSE(self, "a constant expression is nested more than %d deep", DEEPEST_EXPRESSION);
    result = floating_value(self, node);
    self->depth--;

    /* A constant that takes code is made again wherever that code does not dominate. */
    self->values[value] = (translation){result.at, 0};
    for (uint32_t i = count_parts(self, result.type); i--;) {
        if (legal_node(self->builder, part(self, result, i))->block != NONE)
            self->values[value].block = self->builder->block;
    }
    return result;
}
