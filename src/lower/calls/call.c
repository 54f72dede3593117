/* The caller's side of a call. */
#include "lower/mips16/stubs.h"

/* The size of the largest structure that clang returns as a value. */
enum { LARGEST_COERCED_RESULT = 16 };

typedef struct call {
    ir_value callee;
    uint32_t symbol; /* or NONE */
    uint32_t options;
    const ir_call *how;
    const run *arguments;
    uint32_t count;
    type_id result;
    memory_place result_place; /* the base is NONE if the result comes in registers */
} call;

/* The part of an argument passed by value that goes on the stack. */
typedef struct stack_copy {
    memory_place from;
    int32_t offset;
    uint32_t size;
} stack_copy;

typedef VECTOR(stack_copy) stack_copies;

static void pass_bytes(legaliser *self, argument_state *state, run address, ir_passing passing, stack_copies *copies)
{
    uint32_t word = target_word_size(self->target);
    memory_place from = {part(self, address, 0), 0, (uint8_t)MIN(passing.flags >> PASS_ALIGNMENT_SHIFT, 4), 0};
    abi_place place = passing_next_bytes(self, state, passing);
    uint32_t done = 0;
    for (; done < passing.size && abi_slot_register(&state->cursor, place.slot); done += word) {
        uint32_t size = MIN(word, passing.size - done);
        run piece = memory_load(self, memory_at(from, done), type_integer(8 * size));
        ir_value value = legal_resize(self->builder, part(self, piece, 0), self->word, true);
        value = legal_with_constant(self->builder, IR_SHL, value,
                                    self->target->big_endian ? 8 * (int64_t)(word - size) : 0);
        pass_word_out(self, state, place.slot++, value);
    }
    if (done < passing.size)
        PUSH(self->arena, *copies,
             (stack_copy){memory_at(from, done), abi_slot_offset(&state->cursor, place.slot), passing.size - done});
}

static void pass_pair(legaliser *self, argument_state *state, const run *halves)
{
    run pair = run_new(self, type_vector(TYPE_F32, 2));
    run_place(self, pair, 0, halves[0]);
    run_place(self, pair, 1, halves[1]);
    pass_out(self, state, run_bitcast(self, pair, TYPE_I64));
}

static typed_passing argument_at(const call *call, uint32_t index)
{
    if (index >= call->count)
        return (typed_passing){.type = TYPE_VOID};
    return (typed_passing){call->arguments[index].type, call->how->arguments[index]};
}

static void list_arguments(legaliser *self, const call *call, argument_state *state, stack_copies *copies)
{
    if (call->result_place.base != NONE)
        pass_out(self, state, run_of(self, self->address, call->result_place.base));
    for (uint32_t i = 0; i < call->count; i++) {
        const run *argument = &call->arguments[i];
        state->is_named = i < call->how->fixed_count || (call->options & CONVENTION_PRIVATE);
        switch (passing_begin_argument(state, argument_at(call, i), argument_at(call, i + 1))) {
        case FORM_VALUE: pass_out(self, state, *argument); break;
        case FORM_BYTES: pass_bytes(self, state, *argument, call->how->arguments[i], copies); break;
        case FORM_PAIR:
            pass_pair(self, state, argument);
            i++;
            break;
        case FORM_PADDING: break;
        }
    }
}

/* A thunk's variable arguments go on as they came.  Those on the stack are in place already. */
static void forward_variable_arguments(legaliser *self, argument_state *state)
{
    unsigned word = target_word_size(self->target);
    memory_place home = {.base = self->variable_arguments, .alignment = (uint8_t)trailing_zeros(word)};
    for (uint32_t slot = self->parameters.slot; slot < self->parameters.register_slots; slot++) {
        run value = memory_load(self, memory_at(home, (int64_t)(slot - self->parameters.slot) * word), self->word);
        pass_word_out(self, state, slot, part(self, value, 0));
    }
}

static bool uses_stack(const argument_state *state)
{
    return state->cursor.slot > state->cursor.register_slots;
}

/* Whether the callee may return in our stead without breaking what our own callers assume of $gp. */
static bool keeps_gp_rules(const legaliser *self, uint32_t callee)
{
    const symbol_plan *symbols = self->unit->plan->symbols;
    if (!self->target->pic)
        return true;
    if (!self->target->abi->preserves_gp)
        return !self->machine->is_called_near || (callee != NONE && symbols[callee].is_called_near);
    return self->machine->gp_source == GP_INHERITED || callee == NONE || !symbols[callee].inherits_gp;
}

/* A function returns the address of a result in memory.  A callee that is given the same address does that for it. */
static bool passes_result_on(const legaliser *self, const call *call)
{
    return call->count && (call->how->arguments[0].flags & PASS_RESULT_ADDRESS) &&
           part(self, call->arguments[0], 0) == self->result_address;
}

static bool may_call_last(legaliser *self, const call *call, const argument_state *state, const stack_copies *copies)
{
    const ir_symbol *own = ir_symbol_at(self->unit->module, self->unit->symbol);
    bool fits = abi_stack_size(&state->cursor) <= abi_stack_size(&self->parameters);
    if (call->how->attributes & IR_MUST_TAIL_CALL) {
        if (!fits)
            REFUSE(self, "a musttail call needs more stack for its arguments than its caller has");
        return true;
    }
    /* MIPS16 would jump through a register, which takes more room than a call. */
    if (self->target->encoding == ENCODING_MIPS16 && self->machine->optimises_size)
        return false;
    const uint32_t placing = PASS_SIGN_EXTEND | PASS_ZERO_EXTEND | PASS_IN_REGISTER;
    return self->machine->level && fits && !copies->count && (!uses_stack(state) || self->owns_incoming) &&
           (self->result_address == NONE || passes_result_on(self, call)) && call->result_place.base == NONE &&
           !self->machine->frame.interrupt.is_handler && !self->machine->frame.saves_all &&
           (self->source->result_type == TYPE_VOID ||
            !((self->source->result.flags ^ call->how->result.flags) & placing)) &&
           !(call->how->attributes & (IR_NO_RETURN | IR_RETURNS_TWICE)) &&
           !ir_has_true_property(own, "disable-tail-calls") && keeps_gp_rules(self, call->symbol);
}

/* A tail call overwrites our stack arguments, so whatever it needs from them is fetched first, once and for all. */
static memory_place replace_incoming(legaliser *self, stack_copies *copies)
{
    FOR_EACH (stack_copy, copy, *copies) {
        memory_place safe = stack_temporary(self, copy->size, target_word_size(self->target));
        memory_copy(self, safe, copy->from, run_integer(self, self->address, copy->size), INTRINSIC_MEMCPY);
        copy->from = safe;
    }
    self->unit->changes_incoming = true;
    machine_insn(self, TYPE_VOID, (ir_machine){.op = MACH_BARRIER}, NULL, 0);
    return incoming_area(self);
}

/* For MIPS16 with hard float.  Returns the stub that the call goes through, or NONE. */
static uint32_t prepare_stub(legaliser *self, const call *call, argument_state *state, bool *is_last)
{
    float_shape result = passing_result_shape(self, call->result);
    uint32_t stub = stubs_for_call(self, call->symbol, state->shape, result);
    if (stub != NONE)
        PUSH(self->arena, state->pending, (pending_argument){call->callee, REG_V0, 0});
    if (state->shape.code || result.has_floats || stubs_moves_result(self)) {
        if (call->how->attributes & IR_MUST_TAIL_CALL)
            REFUSE(self, "a musttail call in MIPS16 code cannot pass values in FP registers");
        *is_last = false;
    }
    return stub;
}

static void make_call(legaliser *self, const call *call, bool is_last)
{
    argument_state state = passing_start_arguments(self, call->options);
    stack_copies copies = {0};
    list_arguments(self, call, &state, &copies);
    if ((call->how->attributes & IR_MUST_TAIL_CALL) && self->variable_arguments != NONE)
        forward_variable_arguments(self, &state);
    uint32_t stub = state.real_target ? prepare_stub(self, call, &state, &is_last) : NONE;
    is_last = is_last && may_call_last(self, call, &state, &copies);
    memory_place stack = self->outgoing;
    if (uses_stack(&state))
        stack = is_last ? replace_incoming(self, &copies) : outgoing_area(self);
    FOR_EACH (const stack_copy, copy, copies)
        memory_copy(self, memory_at(stack, copy->offset), copy->from, run_integer(self, self->address, copy->size),
                    INTRINSIC_MEMCPY);
    deliver(self, &state, stack);

    mach_frame *frame = &self->machine->frame;
    if (!is_last)
        frame->outgoing_size = MAX(frame->outgoing_size, abi_stack_size(&state.cursor));
    frame->calls_returns_twice |= (call->how->attributes & IR_RETURNS_TWICE) != 0;
    mach_site site = {
        .reads = state.registers, .symbol = call->symbol, .may_unwind = !(call->how->attributes & IR_NO_UNWIND)};
    site.is_unique = call->how->attributes & IR_NO_MERGE;
    if (stub != NONE) {
        site.symbol = stub;
        site.writes = BIT(REG_S0 + 2); /* where one that has a result to move keeps $ra */
    }
    ir_node node = {.op = IR_CALL_SITE,
                    .variant = is_last,
                    .a = call->callee,
                    .b = call->how->attributes,
                    .c = add_site(self, site)};
    legal_append(self->builder, node);
    self->has_tail_called = is_last;
}

static run take_results(legaliser *self, const call *call, uint32_t site)
{
    if (call->result == TYPE_VOID)
        return no_result();
    if (call->result_place.base != NONE)
        return memory_load(self, call->result_place, call->result);
    argument_state state = passing_start_results(self, call->options, call->how->result);
    run result = pass_in(self, &state, call->result);
    self->machine->sites.items[site].results |= state.registers;
    return result;
}

static void find_result_place(legaliser *self, call *call)
{
    call->result_place.base = NONE;
    if (!passing_needs_memory(self, call->result, call->options, call->how->result))
        return;
    uint64_t size = type_size(self->types, call->result);
    uint32_t alignment = MIN(type_alignment(self->types, call->result), target_stack_alignment(self->target));
    /* The pieces of a structure do not show its padding, which the callee may write, nor its alignment. */
    if (call->how->result.flags & PASS_IN_REGISTER) {
        size = MAX(size, LARGEST_COERCED_RESULT);
        alignment = target_stack_alignment(self->target);
    }
    if (call->how->attributes & IR_MUST_TAIL_CALL)
        call->result_place = (memory_place){.base = self->result_address};
    else
        call->result_place = stack_temporary(self, size, alignment);
}

run call_runtime(legaliser *self, runtime_routine routine, type_id result, const run *arguments, uint32_t count)
{
    ir_call *how = arena_zeroed(self->arena, 1, sizeof *how + count * sizeof(ir_passing));
    how->attributes = routine == RUNTIME_UNWIND_RESUME ? IR_NO_RETURN : IR_NO_UNWIND;
    how->fixed_count = count;
    how->result.flags = result == TYPE_I32 ? PASS_SIGN_EXTEND : 0;
    call call = {
        .symbol = stubs_routine(self, routine), .how = how, .arguments = arguments, .count = count, .result = result};
    call.options = CONVENTION_AS_GCC;
    bool is_in_got = plan_is_global_in_got(self->unit->plan, self->target, call.symbol);
    call.callee = legal_floating(
        self->builder, (ir_node){.op = IR_ADDRESS, .variant = is_in_got, .type = self->address, .a = call.symbol});
    find_result_place(self, &call);
    make_call(self, &call, false);
    return take_results(self, &call, self->machine->sites.count - 1);
}

static call describe(const legaliser *self, const ir_node *node)
{
    const ir_node *callee = ir_node_at(self->source, node->a);
    call call = {.symbol = NONE, .how = ir_call_of(self->source, node), .count = node->c, .result = node->type};
    if (callee->op == IR_ADDRESS && !callee->c && !ir_symbol_at(self->unit->module, callee->a)->tls_model)
        call.symbol = callee->a;
    call.options = passing_options(self, call.symbol, call.how->attributes);
    return call;
}

static bool is_in_tail_position(const legaliser *self, ir_value call, const flow_block *block)
{
    const ir_node *node = ir_node_at(self->source, call);
    const ir_node *next = ir_node_at(self->source, node->next);
    if (!(ir_call_of(self->source, node)->attributes & (IR_MAY_TAIL_CALL | IR_MUST_TAIL_CALL)))
        return false;
    if (next->op == IR_RETURN)
        return !next->c || ir_list_of(self->source, next)[0] == call;
    return block->ending == END_RETURN && next->op == IR_JUMP;
}

run legalise_call(legaliser *self, ir_value value, const flow_block *block)
{
    const ir_node *node = ir_node_at(self->source, value);
    call call = describe(self, node);
    if (ir_node_at(self->source, node->a)->op == IR_ASSEMBLY)
        return legalise_assembly(self, node, flow_ends_in_call(block) && block->value == value);
    if (call.symbol != NONE && ir_symbol_at(self->unit->module, call.symbol)->intrinsic)
        return legalise_intrinsic(self, node, call.symbol);
    /* Before LLVM 19, -pg left a plain call of _mcount.  The prologue makes the real one. */
    if (call.symbol == self->unit->plan->runtime[RUNTIME_MCOUNT] && node->type == TYPE_VOID && !call.count &&
        block->value != value)
        return no_result();
    if ((call.how->attributes & IR_MUST_TAIL_CALL) && call.result != self->source->result_type)
        REFUSE(self, "a musttail call must have the result type of its caller");
    run *arguments = NEW_UNSET(self->unit->brief, run, call.count);
    for (uint32_t i = 0; i < call.count; i++)
        arguments[i] = translated(self, ir_list_of(self->source, node)[i]);
    call.arguments = arguments;
    call.callee = translated_part(self, node->a);
    find_result_place(self, &call);
    make_call(self, &call, is_in_tail_position(self, value, block));
    if (self->has_tail_called)
        return no_result();
    uint32_t site = self->machine->sites.count - 1;
    /* An invoke that ends no block has a landing pad that only terminates. */
    if (ir_node_at(self->source, node->next)->op == IR_INVOKED && block->value != value)
        self->machine->sites.items[site].terminates = self->machine->has_terminating_calls = true;
    if (block->ending != END_AS_SOURCE || block->value != value)
        return take_results(self, &call, site);
    run pending = run_of(self, TYPE_VOID, site);
    run_of(self, TYPE_VOID, call.result_place.base);
    return pending;
}

run legalise_call_results(legaliser *self, ir_value value)
{
    if (ir_node_at(self->source, ir_node_at(self->source, value)->a)->op == IR_ASSEMBLY)
        return assembly_results(self, value);
    call call = describe(self, ir_node_at(self->source, value));
    run pending = {TYPE_VOID, self->values[value].at};
    call.result_place = (memory_place){.base = part(self, pending, 1)};
    if (call.result_place.base != NONE)
        call.result_place.alignment = legal_node(self->builder, call.result_place.base)->alignment;
    return take_results(self, &call, part(self, pending, 0));
}
