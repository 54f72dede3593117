/* The callee's side of a call: parameters, returns and variable arguments. */
#include "lower/mips16/stubs.h"

static uint32_t own_options(const legaliser *self)
{
    uint32_t symbol = self->unit->symbol;
    return passing_options(self, symbol, ir_symbol_at(self->unit->module, symbol)->attributes);
}

/* Stores the registers among `count` slots beside the stack slots that follow them, and gives the whole a place. */
static memory_place gather_slots(legaliser *self, argument_state *state, uint32_t first, uint32_t count)
{
    unsigned word = target_word_size(self->target);
    mach_slot slot = {.kind = SLOT_INCOMING, .size = count * word};
    slot.alignment = first % 2 ? word : target_stack_alignment(self->target);
    slot.offset = abi_slot_offset(&state->cursor, first);
    memory_place home = stack_slot(self, slot);
    for (uint32_t i = 0; i < count && abi_slot_register(&state->cursor, first + i); i++) {
        mach_register reg = abi_slot_register(&state->cursor, first + i);
        state->registers |= BIT(reg);
        memory_store(self, memory_at(home, i * (int64_t)word),
                     run_of(self, self->word, get_register(self, reg, self->word)));
    }
    self->owns_incoming = false;
    return home;
}

static void define_parameter(legaliser *self, uint32_t index, run value)
{
    self->values[index] = (translation){value.at, 0};
}

static typed_passing parameter_at(const ir_function *source, uint32_t index)
{
    if (index >= source->parameter_count)
        return (typed_passing){.type = TYPE_VOID};
    return (typed_passing){ir_node_at(source, index)->type, source->parameters[index]};
}

static run receive_bytes(legaliser *self, argument_state *state, ir_passing passing)
{
    abi_place place = passing_next_bytes(self, state, passing);
    return run_of(self, self->address, gather_slots(self, state, place.slot, place.count).base);
}

/* Returns how many parameters it took. */
static uint32_t receive_parameter(legaliser *self, argument_state *state, uint32_t index)
{
    typed_passing parameter = parameter_at(self->source, index);
    argument_form form = passing_begin_argument(state, parameter, parameter_at(self->source, index + 1));
    if (form == FORM_PAIR) {
        run pair = run_bitcast(self, pass_in(self, state, TYPE_I64), type_vector(TYPE_F32, 2));
        define_parameter(self, index, run_member(self, pair, 0));
        define_parameter(self, index + 1, run_member(self, pair, 1));
        return 2;
    }
    run value = form == FORM_PADDING ? run_integer(self, parameter.type, 0)
                : form == FORM_BYTES ? receive_bytes(self, state, parameter.passing)
                                     : pass_in(self, state, parameter.type);
    if (parameter.passing.flags & PASS_RESULT_ADDRESS)
        self->result_address = part(self, value, 0);
    define_parameter(self, index, value);
    return 1;
}

/* The stack cannot give a parameter more than its own alignment. */
static void realign_parameter(legaliser *self, uint32_t index)
{
    ir_passing passing = self->source->parameters[index];
    uint64_t alignment = BIT(passing.flags >> PASS_ALIGNMENT_SHIFT & 63);
    if (!(passing.flags & PASS_BY_VALUE) || alignment <= target_stack_alignment(self->target))
        return;
    memory_place copy = stack_temporary(self, passing.size, alignment);
    memory_place original = {.base = translated_part(self, index)};
    memory_copy(self, copy, original, run_integer(self, self->address, passing.size), INTRINSIC_MEMCPY);
    define_parameter(self, index, run_of(self, self->address, copy.base));
}

void legalise_parameters(legaliser *self)
{
    const ir_function *source = self->source;
    argument_state state = passing_start_arguments(self, own_options(self));
    self->owns_incoming = true;
    if (passing_needs_memory(self, source->result_type, own_options(self), source->result)) {
        state.flags = PASS_SIGN_EXTEND;
        run address = pass_in(self, &state, self->address);
        self->result_address = part(self, address, 0);
    }
    for (uint32_t index = 0; index < source->parameter_count;)
        index += receive_parameter(self, &state, index);
    self->parameters = state.cursor;
    if (state.real_target)
        stubs_enter(self, &state);
    if (state.cursor.options & CONVENTION_VARIADIC) {
        uint32_t first = state.cursor.slot;
        self->variable_arguments =
            gather_slots(self, &state, first, MAX(state.cursor.register_slots, first + 1) - first).base;
    }
    self->machine->parameters = state.registers;
    self->machine->frame.has_argument_homes = !(state.cursor.options & CONVENTION_PRIVATE);
    for (uint32_t index = 0; index < source->parameter_count; index++)
        realign_parameter(self, index);
}

/* Where the caller wants a result that does not fit the registers.  If that is a structure of the source, the caller
 * may be GCC's code, and aligns it no better than the source says. */
static memory_place result_place(const legaliser *self)
{
    ir_passing passing = self->source->result;
    uint32_t natural = type_alignment(self->types, self->source->result_type) | target_word_size(self->target);
    uint32_t alignment =
        passing.flags & PASS_IN_REGISTER ? passing.flags >> PASS_ALIGNMENT_SHIFT : trailing_zeros(natural);
    return (memory_place){.base = self->result_address, .alignment = (uint8_t)alignment};
}

void legalise_return(legaliser *self, ir_value value)
{
    const ir_function *source = self->source;
    argument_state state = passing_start_results(self, own_options(self), source->result);
    bool is_in_memory = passing_needs_memory(self, source->result_type, own_options(self), source->result);
    if (value != NONE && is_in_memory)
        memory_store(self, result_place(self), translated(self, value));
    if (value != NONE && !is_in_memory) {
        pass_out(self, &state, translated(self, value));
    } else if (self->result_address != NONE) {
        state.flags = 0;
        pass_out(self, &state, run_of(self, self->address, self->result_address));
    }
    deliver(self, &state, self->outgoing);
    if (state.real_target)
        stubs_return(self, &state);
    reach_site(self, MACH_RETURN, add_site(self, (mach_site){.reads = state.registers}));
}

void legalise_va_start(legaliser *self, memory_place list)
{
    if (self->variable_arguments == NONE)
        REFUSE(self, "llvm.va_start is called, but the function is not variadic");
    memory_store(self, list, run_of(self, self->address, self->variable_arguments));
}

run legalise_va_arg(legaliser *self, const ir_node *node)
{
    int64_t word = target_word_size(self->target);
    int64_t size = (int64_t)type_size(self->types, node->type);
    memory_place list = {translated_part(self, node->a), 0, (uint8_t)trailing_zeros(target_pointer_size(self->target)),
                         0};
    run next = memory_load(self, list, self->address);
    int64_t alignment = type_alignment(self->types, node->type) > word ? target_stack_alignment(self->target) : word;
    if (alignment > word)
        next = integer_with(self, IR_AND, integer_with(self, IR_ADD, next, alignment - 1), -alignment);
    memory_store(self, list, integer_with(self, IR_ADD, next, (int64_t)align_up((uint64_t)size, (uint64_t)word)));
    memory_place argument = {part(self, next, 0), 0, (uint8_t)trailing_zeros((uint64_t)alignment), 0};
    uint32_t offset = type_is_aggregate(node->type) ? 0 : abi_offset_in_slot(self->target, node->type);
    return memory_load(self, memory_at(argument, offset), node->type);
}
