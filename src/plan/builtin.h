/* The builtins of MSA and DSP.  Each is named after its instruction, so the instruction table describes it. */
#ifndef HILO_PLAN_BUILTIN_H
#define HILO_PLAN_BUILTIN_H

#include "isa/isa.h"

/* The row for a name such as "llvm.mips.adds.s.b", or OP_COUNT. */
isa_op builtin_row(const char *name);

/* The twin of a DSP row that takes its number in a register: shllv.ph for shll.ph.  OP_COUNT if there is none. */
isa_op builtin_variable_row(isa_op op);

/* ASE_MSA, ASE_DSP or ASE_DSPR2. */
uint32_t builtin_extension(isa_op op);

#endif
