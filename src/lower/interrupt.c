/* Reads and checks GCC's attributes for interrupt handlers.  The code that saves and restores the processor's state is
 * added later, by late/frame/interrupt.c. */
#include "lower/lower.h"

/* In the order of their bits in the Status register, after the external controller. */
static const char sources[][4] = {"eic", "sw0", "sw1", "hw0", "hw1", "hw2", "hw3", "hw4", "hw5"};

static void check_handler(const lowering *unit)
{
    if (!target_has(unit->target, HAS_RELEASE2) || unit->target->encoding == ENCODING_MIPS16)
        LOWER_REFUSE(unit, "an interrupt handler needs release 2 or later, and cannot be MIPS16 code");
    if (plan_uses_got(unit->target))
        LOWER_REFUSE(unit, "an interrupt handler cannot find the GOT; compile it with -mno-abicalls%s",
                     abi_has_wide_pointers(unit->target->abi) ? "" : " or -fno-pic");
    if (unit->source->parameter_count || unit->source->result_type != TYPE_VOID)
        LOWER_REFUSE(unit, "an interrupt handler can have no parameters and no result");
}

mach_interrupt lower_interrupt(const lowering *unit)
{
    const ir_symbol *symbol = ir_symbol_at(unit->module, unit->symbol);
    const char *kind = ir_property_of(symbol, "interrupt");
    if (!kind)
        return (mach_interrupt){0};
    check_handler(unit);
    const char *shadow_set = ir_property_of(symbol, "use_shadow_register_set");
    if (shadow_set && *shadow_set && strcmp(shadow_set, "intstack") != 0)
        LOWER_REFUSE(unit, "the argument of use_shadow_register_set can only be \"intstack\"");
    mach_interrupt handler = {.is_handler = true,
                              .keeps_masked = ir_property_of(symbol, "keep_interrupts_masked") != NULL,
                              .has_shadow_registers = shadow_set != NULL,
                              .has_own_stack = shadow_set && strcmp(shadow_set, "intstack") == 0,
                              .returns_from_debug = ir_property_of(symbol, "use_debug_exception_return") != NULL};
    /* clang removes this prefix, but an annotation has it. */
    kind += strncmp(kind, "vector=", strlen("vector=")) == 0 ? strlen("vector=") : 0;
    while (*kind && strcmp(kind, sources[handler.masked_sources]) != 0) {
        if (++handler.masked_sources == COUNT_OF(sources))
            LOWER_REFUSE(unit, "the kind of interrupt '%.100s' is unknown", kind);
    }
    return handler;
}
