/* Starts the lowering of one function: creates its machine function from the target and the function's attributes, and
 * builds its control flow. */
#include "lower/lower.h"

#include "abi/abi.h"
#include "lower/expand.h"
#include "lower/mips16/modes.h"
#include "lower/protect.h"

static bool wants_frame_pointer(const lowering *unit)
{
    const char *kind = ir_property_of(ir_symbol_at(unit->module, unit->symbol), "frame-pointer");
    if (!kind || strncmp(kind, "non-leaf", strlen("non-leaf")) != 0)
        return kind && strcmp(kind, "all") == 0;
    FOR_EACH (const ir_node, node, unit->source->nodes) {
        if (node->op == IR_CALL && flow_is_real_call(unit->module, unit->source, node))
            return true;
    }
    return false;
}

/* `stackrealign` says that callers may not have kept the stack aligned.  Asking for more than they owe realigns it. */
static uint32_t least_frame_alignment(const lowering *unit)
{
    enum { HIGHEST = 256 };
    const ir_symbol *symbol = ir_symbol_at(unit->module, unit->symbol);
    uint32_t usual = target_stack_alignment(unit->target);
    uint64_t asked = ir_number_property(symbol, "alignstack", 1);
    if (!is_power_of_two(asked) || asked > HIGHEST)
        LOWER_REFUSE(unit, "'alignstack' must be a power of two up to %d", HIGHEST);
    return MAX((uint32_t)asked, ir_property_of(symbol, "stackrealign") ? 2 * usual : usual);
}

static mach_function *start_machine(const lowering *unit)
{
    const ir_symbol *symbol = ir_symbol_at(unit->module, unit->symbol);
    const symbol_plan *plan = &unit->plan->symbols[unit->symbol];
    mach_function *machine = NEW(unit->arena, mach_function);
    machine->arena = unit->arena;
    machine->target = unit->target;
    machine->symbol = unit->symbol;
    /* Constrained FP operations must be neither merged nor moved past a change of the rounding mode. */
    machine->level = symbol->attributes & (IR_OPTIMISE_NONE | IR_STRICT_FLOAT) ? 0 : unit->plan->settings.level;
    machine->uses_fast_path = (symbol->attributes & IR_OPTIMISE_NONE) || !unit->plan->settings.level;
    machine->optimises_size = symbol->attributes & (IR_OPTIMISE_SIZE | IR_MINIMISE_SIZE | IR_COLD);
    machine->is_thorough = machine->level && (machine->optimises_size || machine->level > 2 || unit->module->is_raw);
    machine->has_positions = ir_has_positions(symbol->function);
    machine->gp_source = plan->inherits_gp ? GP_INHERITED : GP_FROM_T9;
    machine->is_called_near = plan->is_called_near;
    machine->graph = &unit->flow.graph;
    machine->allocatable = abi_allocatable(unit->target);
    machine->callee_saved = abi_callee_saved(unit->target);
    if (unit->target->encoding != ENCODING_STANDARD)
        modes_choose_registers(machine);
    machine->frame.alignment = least_frame_alignment(unit);
    machine->frame.return_address_slot = NONE;
    machine->frame.interrupt = lower_interrupt(unit);
    machine->frame.is_naked = symbol->attributes & IR_NAKED;
    machine->frame.is_described = ir_needs_unwinding(symbol) || unit->source->locations.count;
    lower_instruments(unit, machine);
    return machine;
}

void lower_start(lowering *unit)
{
    const module_plan *plan = unit->plan;
    unit->arena = &unit->worker->scratch;
    unit->brief = &unit->worker->brief;
    unit->module = plan->module;
    unit->target = plan->symbols[unit->symbol].target;
    unit->source = ir_symbol_at(plan->module, unit->symbol)->function;
    if (unit->target->encoding != ENCODING_STANDARD)
        modes_adapt_target(unit);
    unit->source = expand_function(unit->arena, unit->target, unit->source);
    unit->source = protect_function(unit->arena, plan, unit->source);
    unit->machine = start_machine(unit);
    unit->flow = (flow){.arena = unit->brief, .source = unit->source, .machine = unit->machine};
    flow_build(&unit->flow, plan);
    unit->machine->frame.has_frame_pointer = wants_frame_pointer(unit);
}
