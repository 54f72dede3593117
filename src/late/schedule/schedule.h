/* The two transformations that the scheduler applies before it reorders a region: renaming (rename.c) and splitting
 * multiply-adds (unfuse.c). */
#ifndef HILO_LATE_SCHEDULE_SCHEDULE_H
#define HILO_LATE_SCHEDULE_SCHEDULE_H

#include "late/state.h"

enum { REGION_LIMIT = 64 };

/* Renames the values within a region, and updates `effects` to match.  `live` has the registers that are live after the
 * region. */
void late_rename(mach_function *function, mach_insn *insns, mach_effects *effects, unsigned count, register_set live);

/* `live` has the registers that are live before each instruction, and after the last. */
void late_split_multiply_adds(mach_function *function, mach_block *block, const register_set *live);

#endif
