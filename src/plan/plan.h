/* The plan of a module: how its symbols bind, and what callers and callees may assume of each other.
 *
 * The plan is made before any function is compiled, and does not change afterwards. */
#ifndef HILO_PLAN_PLAN_H
#define HILO_PLAN_PLAN_H

#include "analysis/calls.h"
#include "plan/assembly.h"
#include "plan/protector.h"

/* Who made the module decides the few cases in which GCC's C ABI and LLVM's differ. */
typedef enum abi_dialect { DIALECT_BY_PRODUCER, DIALECT_GCC, DIALECT_LLVM } abi_dialect;

typedef struct plan_settings {
    uint8_t level;
    bool function_sections;
    abi_dialect dialect;
    assembler_flags assembler_flags;
    bool ranks_functions; /* they are written in the order of their symbols' ranks */
} plan_settings;

typedef struct symbol_plan {
    const target *target;  /* of a function with a body */
    bool is_bound;         /* calls surely reach this body, so callers may rely on how it was compiled */
    bool is_in_plain_text; /* the function shares the section .text with others */
    bool is_near;          /* bound, and in the plain text section, from which `bal` reaches it */
    bool is_called_near;   /* it keeps the rules for $gp that hold within the module */
    bool is_private;       /* all its callers are known */
    bool inherits_gp;      /* its callers give it $gp, so it has no code to set that up */
    bool has_private_arguments;
    bool is_profiled;     /* it calls _mcount on entry */
    bool reports_calls;   /* it has GCC's attribute `error` or `warning` */
    bool ends_chains;     /* every chain of tail calls that starts here comes to an end within the module */
    bool is_relay;        /* it may be a link in an endless chain of tail calls, and so keeps the standard convention */
    uint16_t row;         /* of a builtin of MSA or DSP: see builtin.h */
    bool takes_labels;    /* the address of one of its blocks is taken */
    uint32_t first_label; /* then, its first among the call graph's labels */
} symbol_plan;

typedef struct module_plan {
    const ir_module *module;
    const target *target;
    plan_settings settings;
    symbol_plan *symbols;
    index_vector functions; /* those with bodies */
    call_graph calls;
    stack_protector protector;
    uint32_t *runtime;                    /* the symbols of the library routines that code may call */
    const struct mips16_helpers *helpers; /* NULL unless there is MIPS16 code with hard float */
    bool reports_calls;                   /* some symbol does */
    bool controls_msa;                    /* it may read or write MSACSR */
    assembly_plan assembly;
} module_plan;

/* Declares the library routines in the module, so emitters list only the undefined symbols that are used.  `targets`
 * has the target of each function with a body, by symbol. */
module_plan *plan_module(ir_module *module, const target *whole, const target *const *targets, plan_settings settings);

/* Whether code finds other modules' symbols through the GOT, and so has a use for $gp. */
static inline bool plan_uses_got(const target *target)
{
    return target->abicalls && (target->pic || !target->plt);
}

/* The routine that -pg has the function call on entry, or NULL. */
static inline const char *plan_profiler_of(const ir_symbol *function)
{
    return function->attributes & IR_NAKED ? NULL : ir_property_of(function, "instrument-function-entry-inlined");
}

/* Whether references to the symbol are known to bind within the output that it is linked into. */
bool plan_binds_locally(const module_plan *plan, uint32_t symbol);

/* Whether the symbol's address is a GOT entry of its own, to which any offset must be added afterwards. */
bool plan_is_global_in_got(const module_plan *plan, const target *target, uint32_t symbol);

/* The name of the variable that holds a label for the code of other functions. */
const char *plan_label_holder(arena *arena, ir_place label);

/* Whether the variable lies in .sdata or .sbss and is reached through $gp. */
bool plan_is_small_data(const module_plan *plan, uint32_t symbol);

#endif
