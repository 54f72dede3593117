/* Moves arguments and results between their values and their places.  Callers and callees share this code: pass_out
 * sends a value and pass_in receives one, and both split it into the same scalars and ask src/abi where each goes. */
#include "lower/calls/passing.h"

#include "lower/mips16/stubs.h"

uint32_t passing_options(const legaliser *self, uint32_t symbol, uint32_t attributes)
{
    const module_plan *plan = self->unit->plan;
    uint32_t options = plan->settings.dialect == DIALECT_GCC || self->target->abi->is_gcc_only ? CONVENTION_AS_GCC : 0;
    if (symbol != NONE && plan->symbols[symbol].has_private_arguments)
        return options | CONVENTION_PRIVATE;
    /* An optimiser may have changed the parameters of a function whose callers it all knew. */
    bool may_be_rewritten = symbol != NONE && !(attributes & IR_VARIADIC) &&
                            ir_is_local(ir_symbol_at(plan->module, symbol)) && !plan->calls.escapes[symbol];
    if ((options & CONVENTION_AS_GCC) && !may_be_rewritten)
        options |= CONVENTION_PADDED;
    return options | (attributes & IR_VARIADIC ? CONVENTION_VARIADIC : 0);
}

argument_state passing_start_arguments(const legaliser *self, uint32_t options)
{
    return (argument_state){
        .cursor = abi_arguments(self->target, options), .is_named = true, .real_target = self->unit->real_target};
}

argument_state passing_start_results(const legaliser *self, uint32_t options, ir_passing passing)
{
    return (argument_state){.cursor = abi_results(self->target, options),
                            .is_for_results = true,
                            .flags = passing.flags,
                            .real_target = self->unit->real_target};
}

static memory_place argument_area(legaliser *self, memory_place *known, slot_kind kind)
{
    if (known->base == NONE)
        *known =
            stack_slot(self, (mach_slot){.kind = (uint8_t)kind, .alignment = target_stack_alignment(self->target)});
    return *known;
}

memory_place incoming_area(legaliser *self)
{
    return argument_area(self, &self->incoming, SLOT_INCOMING);
}

memory_place outgoing_area(legaliser *self)
{
    return argument_area(self, &self->outgoing, SLOT_OUTGOING);
}

abi_place passing_next_bytes(legaliser *self, argument_state *state, ir_passing passing)
{
    enum { LARGEST_AREA = 1 << 30 };
    abi_place place = abi_next_bytes(&state->cursor, passing.size, 1U << MIN(passing.flags >> PASS_ALIGNMENT_SHIFT, 4));
    if (state->cursor.slot > LARGEST_AREA / target_word_size(self->target))
        REFUSE(self, "the arguments of a call take more than 1 GiB");
    return place;
}

/* GCC returns a complex number that fits one general register as the bytes that it has in memory.  Returns the vector
 * type that has the same members and bytes, or else the type itself. */
static type_id as_returned(const legaliser *self, const argument_state *state, type_id type)
{
    if (!state->is_for_results || !(state->cursor.options & CONVENTION_AS_GCC) || (state->flags & PASS_IN_REGISTER) ||
        !type_is_aggregate(type))
        return type;
    const aggregate_type *pair = type_aggregate(self->types, type);
    if (pair->is_array || pair->count != 2 || pair->members[0] != pair->members[1] ||
        pair->size > target_word_size(self->target))
        return type;
    type_id half = pair->members[0];
    bool is_soft = half == TYPE_F32 && !is_hard_float(self, half);
    return half == TYPE_I8 || half == TYPE_I16 || half == TYPE_I32 || is_soft ? type_vector(half, 2) : type;
}

/* Converts such a pair to its vector, or back. */
static run regrouped(legaliser *self, run pair, type_id type)
{
    if (pair.type == type)
        return pair;
    run result = run_new(self, type);
    for (unsigned i = 0; i < 2; i++)
        run_place(self, result, i, run_member(self, pair, i));
    return result;
}

/* Such a vector travels as the integer with its bytes, and any other as its lanes. */
static bool travels_whole(type_id vector)
{
    return is_power_of_two(type_bits(vector)) && type_width(vector) >= 8 && type_bits(vector) <= TYPE_WIDTH_LIMIT;
}

static abi_place next_place(legaliser *self, argument_state *state, type_id type)
{
    if (type == TYPE_F128 && self->target->abi->is_gcc_only)
        REFUSE(self, "%s has no 128-bit floating-point type; for long double, give clang -Xclang -mlong-double-64",
               self->target->abi->name);
    uint32_t slot = state->cursor.slot;
    abi_role role = {.is_named = state->is_named, .is_member = state->flags & PASS_IN_REGISTER};
    abi_place place = (state->is_for_results ? abi_next_result : abi_next_argument)(&state->cursor, type, role);
    if (state->real_target)
        stubs_note_value(state, type, slot);
    return place;
}

/* The pieces of a structure start where their slot does. */
static bool is_left_justified(const legaliser *self, const argument_state *state, type_id type)
{
    return self->target->big_endian && (state->flags & PASS_IN_REGISTER) && type_is_integer(type) &&
           !(state->is_for_results && !self->target->abi->returns_records);
}

/* Which of `count` words, counted from the least significant, lies in the slot `index`. */
static uint32_t word_in_slot(const legaliser *self, uint32_t index, uint32_t count)
{
    return self->target->big_endian ? count - 1 - index : index;
}

static void send(legaliser *self, argument_state *state, pending_argument argument)
{
    PUSH(self->unit->brief, state->pending, argument);
}

void pass_word_out(legaliser *self, argument_state *state, uint32_t slot, ir_value value)
{
    send(self, state,
         (pending_argument){value, abi_slot_register(&state->cursor, slot), abi_slot_offset(&state->cursor, slot)});
}

static int32_t stack_offset(const argument_state *state, uint32_t slot, type_id scalar)
{
    return abi_slot_offset(&state->cursor, slot) + (int32_t)abi_offset_in_slot(state->cursor.target, scalar);
}

static ir_value fill_word(legaliser *self, const argument_state *state, run value, type_id original)
{
    unsigned spare = type_width(self->word) - type_width(value.type);
    if (state->flags & (PASS_SIGN_EXTEND | PASS_ZERO_EXTEND))
        return integer_as(self, value, self->word, state->flags & PASS_SIGN_EXTEND);
    ir_value word = legal_resize(self->builder, part(self, value, 0), self->word, true);
    return is_left_justified(self, state, original) ? legal_with_constant(self->builder, IR_SHL, word, spare) : word;
}

static void scalar_out(legaliser *self, argument_state *state, run value)
{
    abi_place place = next_place(self, state, value.type);
    bool is_on_stack = !abi_slot_register(&state->cursor, place.slot);
    if (place.registers[0] && is_hard_float(self, value.type)) {
        send(self, state, (pending_argument){part(self, value, 0), place.registers[0], 0});
    } else if (place.registers[0]) {
        for (uint32_t i = 0; i < 2; i++) {
            run word = {TYPE_I64, value.at + word_in_slot(self, i, 2)};
            word = place.registers[i] >= REG_F0 ? float_from_bits(self, word, TYPE_F64) : word;
            send(self, state, (pending_argument){part(self, word, 0), place.registers[i], 0});
        }
    } else if (is_on_stack && (is_hard_float(self, value.type) || value.type == TYPE_F32)) {
        send(self, state,
             (pending_argument){part(self, value, 0), REG_ZERO, stack_offset(state, place.slot, value.type)});
    } else if (place.count == 1) {
        run bits = run_bitcast(self, value, type_integer(type_bits(value.type)));
        pass_word_out(self, state, place.slot, fill_word(self, state, bits, value.type));
    } else {
        run bits = run_bitcast(self, value, type_integer(type_bits(value.type)));
        bits = integer_extended(self, bits, state->flags & PASS_SIGN_EXTEND);
        for (uint32_t i = 0; i < place.count; i++)
            pass_word_out(self, state, place.slot + i, part(self, bits, word_in_slot(self, i, place.count)));
    }
}

static void leaf_out(legaliser *self, run leaf, uint64_t offset, void *data)
{
    (void)offset;
    if (!type_lanes(leaf.type) || travels_whole(leaf.type)) {
        scalar_out(self, data, leaf);
        return;
    }
    for (unsigned lane = 0; lane < type_lanes(leaf.type); lane++)
        scalar_out(self, data, run_member(self, leaf, lane));
}

void pass_out(legaliser *self, argument_state *state, run value)
{
    if (state->flags & PASS_STATIC_CHAIN)
        send(self, state, (pending_argument){part(self, value, 0), REG_STATIC_CHAIN, 0});
    else if (is_single_word(self, value.type))
        pass_word_out(self, state, next_place(self, state, value.type).slot, fill_word(self, state, value, value.type));
    else
        run_visit_leaves(self, regrouped(self, value, as_returned(self, state, value.type)), 0, leaf_out, state);
}

void deliver(legaliser *self, argument_state *state, memory_place stack)
{
    FOR_EACH (const pending_argument, argument, state->pending) {
        if (!argument->reg)
            memory_store(self, memory_at(stack, argument->offset),
                         run_of(self, legal_type(self->builder, argument->value), argument->value));
    }
    FOR_EACH (const pending_argument, argument, state->pending) {
        if (argument->reg) {
            set_register(self, argument->reg, argument->value);
            state->registers |= BIT(argument->reg);
        }
    }
}

static ir_value receive(legaliser *self, argument_state *state, mach_register reg, type_id type)
{
    state->registers |= BIT(reg);
    return get_register(self, reg, type);
}

static run load_argument(legaliser *self, int64_t offset, type_id type)
{
    memory_place place = memory_at(incoming_area(self), offset);
    place.flags = IR_INVARIANT;
    return memory_load(self, place, type);
}

static run word_in(legaliser *self, argument_state *state, uint32_t slot, type_id type, type_id original)
{
    unsigned width = type_width(type);
    mach_register reg = abi_slot_register(&state->cursor, slot);
    if (!reg) {
        type_id filling = is_left_justified(self, state, original) ? self->word : original;
        return load_argument(self, stack_offset(state, slot, filling), type);
    }
    bool is_signed = state->flags & PASS_SIGN_EXTEND;
    bool is_unsigned = state->flags & PASS_ZERO_EXTEND;
    ir_value value =
        receive(self, state, reg, width + is_unsigned <= 32 && (is_signed || is_unsigned) ? TYPE_I32 : self->word);
    legal_facts *facts = &self->builder->facts.items[value];
    if (is_signed)
        facts->sign_bits = MAX(facts->sign_bits, 65 - width);
    else if (is_unsigned && width < type_width(self->word))
        *facts = (legal_facts){~low_mask(width), MAX(facts->sign_bits, 64 - width), 0};
    else if (is_left_justified(self, state, original))
        value = legal_with_constant(self->builder, IR_ASHR, value, type_width(self->word) - width);
    return run_of(self, type, legal_resize(self->builder, value, part_type(self, type), true));
}

static run scalar_in(legaliser *self, argument_state *state, type_id type)
{
    abi_place place = next_place(self, state, type);
    if (is_hard_float(self, type) && place.registers[0])
        return run_of(self, type, receive(self, state, place.registers[0], type));
    if (is_hard_float(self, type) && !abi_slot_register(&state->cursor, place.slot))
        return load_argument(self, stack_offset(state, place.slot, type), type);
    type_id bits_type = type_integer(type_bits(type));
    if (place.count == 1)
        return run_bitcast(self, word_in(self, state, place.slot, bits_type, type), type);
    run bits = run_new(self, bits_type);
    for (uint32_t i = 0; i < place.count; i++) {
        run word;
        if (place.registers[0]) {
            type_id held = place.registers[i] >= REG_F0 ? TYPE_F64 : TYPE_I64;
            word = run_bitcast(self, run_of(self, held, receive(self, state, place.registers[i], held)), TYPE_I64);
        } else {
            word = word_in(self, state, place.slot + i, self->word, self->word);
        }
        set_part(self, bits, word_in_slot(self, i, place.count), part(self, word, 0));
    }
    return run_bitcast(self, bits, type);
}

static void leaf_in(legaliser *self, run leaf, uint64_t offset, void *data)
{
    (void)offset;
    if (type_lanes(leaf.type) && !travels_whole(leaf.type)) {
        for (unsigned lane = 0; lane < type_lanes(leaf.type); lane++)
            run_place(self, leaf, lane, scalar_in(self, data, type_lane(leaf.type)));
        return;
    }
    run value = scalar_in(self, data, leaf.type);
    for (uint32_t i = count_parts(self, leaf.type); i--;)
        set_part(self, leaf, i, part(self, value, i));
}

run pass_in(legaliser *self, argument_state *state, type_id type)
{
    if (state->flags & PASS_STATIC_CHAIN)
        return run_of(self, type, receive(self, state, REG_STATIC_CHAIN, self->address));
    if (is_single_word(self, type))
        return scalar_in(self, state, type);
    run value = run_new(self, as_returned(self, state, type));
    run_visit_leaves(self, value, 0, leaf_in, state);
    return regrouped(self, value, type);
}

static void count_leaf(legaliser *self, run leaf, uint64_t offset, void *data)
{
    (void)offset;
    argument_state *state = data;
    bool is_split = type_lanes(leaf.type) && !travels_whole(leaf.type);
    for (unsigned lane = 0; lane < (is_split ? type_lanes(leaf.type) : 1); lane++)
        next_place(self, state, is_split ? type_lane(leaf.type) : leaf.type);
}

float_shape passing_result_shape(legaliser *self, type_id result)
{
    argument_state state = passing_start_results(self, 0, (ir_passing){0});
    if (result != TYPE_VOID)
        run_visit_leaves(self, (run){result, 0}, 0, count_leaf, &state);
    return state.shape;
}

bool passing_needs_memory(legaliser *self, type_id result, uint32_t options, ir_passing passing)
{
    if (result == TYPE_VOID || is_single_word(self, result))
        return false;
    argument_state state = passing_start_results(self, options, passing);
    run_visit_leaves(self, (run){as_returned(self, &state, result), 0}, 0, count_leaf, &state);
    return !abi_results_fit(&state.cursor);
}
