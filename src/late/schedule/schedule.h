/* What the parts of the scheduler share. */
#ifndef HILO_LATE_SCHEDULE_SCHEDULE_H
#define HILO_LATE_SCHEDULE_SCHEDULE_H

#include "late/state.h"

enum { REGION_LIMIT = 64 };

/* Renames the values within a region, after which `live` is live.  Keeps their effects up to date. */
void late_rename(mach_function *function, mach_insn *insns, mach_effects *effects, unsigned count, register_set live);

/* `live` has the registers that are live before each instruction, and after the last. */
void late_split_multiply_adds(mach_function *function, mach_block *block, const register_set *live);

#endif
