/* Lowering, which takes one function of the module to the legalised form, ready for instruction selection.  A
 * `lowering` holds the state of one function on that way, and the steps are declared in the order in which they run. */
#ifndef HILO_LOWER_LOWER_H
#define HILO_LOWER_LOWER_H

#include "legal/builder.h"
#include "lower/flow.h"
#include "plan/schedule.h"

typedef struct lowering {
    worker *worker;
    arena *arena; /* lasts as long as the machine function */
    arena *brief; /* only until selection is done */
    const module_plan *plan;
    const module_schedule *schedule;
    const callee_summary *summaries; /* by symbol; see schedule_await */
    const ir_module *module;
    const target *target;
    const target *real_target; /* of MIPS16 code with hard float, whose `target` has soft float; else NULL */
    uint32_t symbol;
    const ir_function *source;

    flow flow;
    ir_function legal; /* its blocks are numbered as in the flow's graph */
    legal_builder builder;
    uint32_t *uses;               /* of the legal function's values, once they are placed */
    ir_value *landing_pads;       /* by block: the source node, or NONE */
    bool changes_incoming;        /* a tail call overwrites the stack arguments */
    register_set named_registers; /* by inline assembly */
    asm_trial trial;              /* measures inline assembly */
    uint32_t assembly_size;       /* the most bytes that all of it takes, up to ASM_UNBOUNDED */
    bool uses_accumulators;       /* of the DSP extension */
    mach_function *machine;
} lowering;

/* Sets up the machine function, and fixes the control flow.  The caller has set `worker`, `plan`, `schedule`,
 * `summaries` and `symbol`, and zeroed the rest. */
void lower_start(lowering *unit);
mach_interrupt lower_interrupt(const lowering *unit);
void lower_instruments(const lowering *unit, mach_function *machine);
/* Makes the legal function, in which every value fits one register and the ABI is spelled out. */
void lower_legalise(lowering *unit);

#define LOWER_REFUSE(unit, ...) ir_refuse((unit)->arena->guard, (unit)->module, (unit)->symbol, __VA_ARGS__)

#endif
