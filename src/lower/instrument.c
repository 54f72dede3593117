/* Reads a function's requests for profiling, patchable entries and hardening into its machine form.
 *
 * The code for all of these depends on the final frame or on the final choice of registers, so the late passes write
 * it: see late/frame/profile.c, probes.c and scrub.c. */
#include "abi/abi.h"
#include "lower/lower.h"
#include "mach/effects.h"
#include "plan/runtime.h"

/* The same limit as GCC's. */
enum { MOST_NOPS = 65535 };

static const ir_symbol *own_symbol(const lowering *unit)
{
    return ir_symbol_at(unit->module, unit->symbol);
}

static uint32_t count_nops(const lowering *unit, const char *key)
{
    uint64_t count = ir_number_property(own_symbol(unit), key, 0);
    if (count > MOST_NOPS)
        LOWER_REFUSE(unit, "'%s' must be a number up to %d", key, MOST_NOPS);
    return (uint32_t)count;
}

/* Returns the site of the call of _mcount.  That routine preserves the arguments, and returns with $ra as it was. */
static uint32_t add_profiler_site(const lowering *unit, mach_function *machine)
{
    const target *target = unit->target;
    const char *name = plan_profiler_of(own_symbol(unit));
    if (name && !strstr(name, "mcount"))
        LOWER_REFUSE(unit, "a call of '%.100s' on entry is not supported", name);
    if (target->encoding == ENCODING_MIPS16)
        LOWER_REFUSE(unit, "MIPS16 code is not supported for -pg");
    mach_site site = {.symbol = unit->plan->runtime[RUNTIME_MCOUNT], .landing_block = NONE};
    site.needs_gp = plan_is_global_in_got(unit->plan, target, site.symbol);
    site.route = site.needs_gp || target->long_calls ? CALL_THROUGH_T9 : CALL_ABSOLUTE;
    site.reads = BIT(REG_RA) | BIT(REG_SP) | (site.needs_gp ? BIT(REG_GP) : 0);
    site.writes = abi_allocatable(target) & GENERAL_REGISTERS & ~machine->callee_saved & ~BIT(REG_RA);
    site.writes |= target->abicalls && !target->abi->preserves_gp ? BIT(REG_GP) : 0;
    PUSH(unit->arena, machine->sites, site);
    return mach_reference(REFERS_TO_SITE, machine->sites.count - 1);
}

static void choose_scrubbed(const lowering *unit, mach_function *machine)
{
    static const char choices[] = " used used-gpr used-arg used-gpr-arg all all-gpr all-arg all-gpr-arg ";
    const char *choice = ir_property_of(own_symbol(unit), "zero-call-used-regs");
    if (!choice || strcmp(choice, "skip") == 0)
        return;
    if (!strstr(choices, arena_printf(unit->arena, " %s ", choice)))
        LOWER_REFUSE(unit, "the choice '%.100s' of registers to zero is unknown", choice);
    machine->instruments.scrubs_only_used = strstr(choice, "used") != NULL;
    register_set scrubbed = abi_allocatable(unit->target) & ~machine->callee_saved & ~BIT(REG_RA);
    scrubbed |= BIT(REG_AT) | (target_has(unit->target, HAS_RELEASE6) ? 0 : BIT(REG_HI_LO));
    if (strstr(choice, "-gpr"))
        scrubbed &= GENERAL_REGISTERS & ~BIT(REG_HI_LO);
    if (strstr(choice, "-arg"))
        scrubbed &= target_argument_registers(unit->target);
    /* A handler restores all that it changes.  GCC leaves main alone too. */
    if (!machine->frame.interrupt.is_handler && strcmp(own_symbol(unit)->name, "main") != 0)
        machine->instruments.scrubbed = scrubbed;
}

static bool wants_probes(const lowering *unit)
{
    const char *method = ir_property_of(own_symbol(unit), "probe-stack");
    if (method && strcmp(method, "inline-asm") != 0)
        LOWER_REFUSE(unit, "probing the stack by a call of '%.100s' is not supported", method);
    return method != NULL;
}

void lower_instruments(const lowering *unit, mach_function *machine)
{
    mach_instruments *instruments = &machine->instruments;
    instruments->prefix_nops = count_nops(unit, "patchable-function-prefix");
    instruments->entry_nops = count_nops(unit, "patchable-function-entry");
    if (machine->frame.is_naked)
        return;
    instruments->profiler = unit->plan->symbols[unit->symbol].is_profiled ? add_profiler_site(unit, machine) : 0;
    instruments->probes_stack = wants_probes(unit);
    choose_scrubbed(unit, machine);
}
