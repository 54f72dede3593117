/* Adapts the target and the allocatable registers to a microMIPS or MIPS16 function, refuses what its mode cannot do,
 * and decides whether a call stays within one mode. */
#include "lower/mips16/modes.h"

#include "mach/compressed.h"

static const char *find_obstacle(const lowering *unit)
{
    const target *target = unit->target;
    unsigned release = architecture_release(target->cpu->architecture);
    if (abi_has_wide_registers(target->abi))
        return "any ABI but o32";
    if (target->encoding == ENCODING_MICROMIPS)
        return !release || release == 6 ? "a processor before MIPS32 or of release 6" : NULL;
    if (!release)
        return "a processor before MIPS32, which lacks MIPS16e";
    if (target->xgot)
        return "-mxgot";
    return ir_property_of(ir_symbol_at(unit->module, unit->symbol), "interrupt") ? "an interrupt handler" : NULL;
}

void modes_adapt_target(lowering *unit)
{
    bool is_mips16 = unit->target->encoding == ENCODING_MIPS16;
    const char *obstacle = find_obstacle(unit);
    if (obstacle)
        LOWER_REFUSE(unit, "%s code is not supported for %s", is_mips16 ? "MIPS16" : "microMIPS", obstacle);
    if (!is_mips16)
        return;
    target *working = arena_copy(unit->arena, unit->target, sizeof *working);
    working->float_abi = FLOAT_SOFT;
    working->extensions &= ~(uint32_t)(ASE_DSP | ASE_DSPR2 | ASE_DSPR3 | ASE_MSA);
    unit->real_target = unit->target->float_abi == FLOAT_SOFT ? NULL : unit->target;
    unit->target = working;
}

void modes_choose_registers(mach_function *machine)
{
    machine->favoured = COMPACT_REGISTERS;
    if (machine->target->encoding != ENCODING_MIPS16)
        return;
    /* The allocator needs three that carry no argument. */
    machine->last_resorts = BIT(12) | BIT(13) | BIT(14);
    machine->allocatable &= COMPACT_REGISTERS | machine->last_resorts;
    /* It does not know which of these its callees change. */
    machine->written |= FLOAT_REGISTERS;
}

bool modes_stays(const lowering *unit, uint32_t callee)
{
    const symbol_plan *plan = &unit->plan->symbols[callee];
    const ir_symbol *symbol = ir_symbol_at(unit->module, callee);
    encoding own = unit->target->encoding;
    if (own != ENCODING_STANDARD)
        return plan->is_bound && plan->target->encoding == own;
    if (plan->target && (plan->is_bound || !unit->target->interlinks))
        return plan->target->encoding == own;
    if (unit->plan->target->encoding != ENCODING_STANDARD || unit->target->interlinks)
        return false;
    return symbol->kind != IR_FUNCTION || !(ir_property_of(symbol, "mips16") || ir_property_of(symbol, "micromips"));
}
