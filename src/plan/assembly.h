/* What the compilation of a module must know of its inline assembly as a whole, and of the flags for the assembler. */
#ifndef HILO_PLAN_ASSEMBLY_H
#define HILO_PLAN_ASSEMBLY_H

#include "asm/measure.h"
#include "ir/module.h"

/* A flag of GNU as without its dashes, as -Wa, passes it.  The value may be NULL. */
typedef struct assembler_flag {
    const char *name, *value;
} assembler_flag;

typedef VECTOR(assembler_flag) assembler_flags;

typedef struct assembly_plan {
    asm_options options;
    const assembler *prelude; /* for measuring statements; NULL if no function has any */
    bool needs_assembler;     /* even if no function has a statement: there are flags, or assembly at the top level */
    bool edits_code;          /* a flag asks the assembler to check or change the compiler's own instructions too */
    bool may_set_modes;       /* some text may leave a `.set` in force */
} assembly_plan;

assembly_plan plan_assembly(const ir_module *module, const target *target, assembler_flags flags);

#endif
