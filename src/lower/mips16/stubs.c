/* Chooses the libgcc helpers and stubs through which MIPS16 code passes floating-point arguments and results.  stubs.h
 * describes the convention. */
#include "lower/mips16/stubs.h"

#include "lower/mips16/modes.h"

void stubs_note_value(argument_state *state, type_id type, uint32_t slot)
{
    float_shape *shape = &state->shape;
    bool is_float = abi_is_hard_float(state->real_target, type);
    shape->has_floats |= is_float;
    if (!is_float || slot != shape->end || shape->code >> FLOAT_CODE_BITS ||
        (!state->is_for_results && (state->cursor.options & CONVENTION_VARIADIC))) {
        shape->has_others = true;
        return;
    }
    shape->code |= (type == TYPE_F32 ? FLOAT_CODE_SINGLE : FLOAT_CODE_DOUBLE) << (shape->code ? FLOAT_CODE_BITS : 0);
    shape->end = state->cursor.slot;
}

static bool is_helper(const legaliser *self, uint32_t symbol)
{
    static const char prefix[] = "__mips16_";
    return symbol != NONE && strncmp(ir_symbol_at(self->unit->module, symbol)->name, prefix, sizeof prefix - 1) == 0;
}

uint32_t stubs_routine(const legaliser *self, runtime_routine routine)
{
    const module_plan *plan = self->unit->plan;
    bool is_hard = self->unit->real_target && self->unit->real_target->float_abi == FLOAT_HARD;
    return is_hard && plan->helpers->routines[routine] != NONE ? plan->helpers->routines[routine]
                                                               : plan->runtime[routine];
}

static float_result result_of(const legaliser *self, float_shape shape)
{
    enum { PAIR = 1 + (1 << FLOAT_CODE_BITS) };
    if (!shape.has_floats)
        return FLOAT_RESULT_NONE;
    switch (shape.has_others ? 0 : shape.code) {
    case FLOAT_CODE_SINGLE: return FLOAT_RESULT_SINGLE;
    case FLOAT_CODE_DOUBLE: return FLOAT_RESULT_DOUBLE;
    case FLOAT_CODE_SINGLE *PAIR: return FLOAT_RESULT_TWO_SINGLES;
    case FLOAT_CODE_DOUBLE *PAIR: return FLOAT_RESULT_TWO_DOUBLES;
    default: REFUSE(self, "MIPS16 code with hard float cannot pass a result that mixes FP values with others");
    }
}

/* Only a jal from MIPS16 code is sure to pass by the callee's stub. */
static bool takes_general_registers(const legaliser *self, uint32_t callee)
{
    if (callee == NONE)
        return false;
    const symbol_plan *plan = &self->unit->plan->symbols[callee];
    bool is_far = self->target->long_calls || ir_property_of(ir_symbol_at(self->unit->module, callee), "long-call");
    return is_helper(self, callee) || plan->is_private ||
           (modes_stays(self->unit, callee) && !self->target->pic && !is_far);
}

uint32_t stubs_for_call(legaliser *self, uint32_t callee, float_shape arguments, float_shape result)
{
    if (takes_general_registers(self, callee))
        return NONE;
    return self->unit->plan->helpers->calls[result_of(self, result)][arguments.code];
}

static bool is_private(const legaliser *self)
{
    return self->unit->plan->symbols[self->unit->symbol].is_private;
}

bool stubs_moves_result(legaliser *self)
{
    return !is_private(self) && passing_result_shape(self, self->source->result_type).has_floats;
}

void stubs_enter(legaliser *self, const argument_state *parameters)
{
    if (is_private(self) || !parameters->shape.code)
        return;
    self->machine->code.float_parameters = parameters->shape.code;
    self->machine->written |= parameters->registers;
}

void stubs_return(legaliser *self, const argument_state *result)
{
    if (is_private(self) || !result->shape.has_floats)
        return;
    uint32_t helper = self->unit->plan->helpers->returns[result_of(self, result->shape)];
    mach_site site = {.reads = result->registers, .results = result->registers, .symbol = helper};
    ir_value address = legal_floating(self->builder, (ir_node){.op = IR_ADDRESS, .type = self->address, .a = helper});
    legal_append(self->builder,
                 (ir_node){.op = IR_CALL_SITE, .a = address, .b = IR_NO_UNWIND, .c = add_site(self, site)});
}
