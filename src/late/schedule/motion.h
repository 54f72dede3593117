/* The rules for moving single instructions into delay slots and across branches. */
#ifndef HILO_LATE_SCHEDULE_MOTION_H
#define HILO_LATE_SCHEDULE_MOTION_H

#include "late/state.h"

static inline bool late_depends(mach_effects first, mach_effects second)
{
    return (first.writes & (second.reads | second.writes)) || (first.reads & second.writes);
}

/* Whether a block has just one way in, so that instructions can be taken from it. */
static inline bool late_is_private(const mach_block *block)
{
    return block->entry_count == 1 && !late_is_anchored(block);
}

/* Whether an instruction is one word that a delay slot can hold on this processor. */
bool late_fits_slot(const mach_function *function, const mach_insn *insn, mach_effects effects);

/* Whether it does no harm to run an instruction on a path that was not meant to, on which `live` matters. */
bool late_may_speculate(const mach_function *function, const mach_insn *insn, mach_effects effects, register_set live);

/* What an instruction that is taken from later on must satisfy. */
typedef struct late_demand {
    bool is_speculative;
    register_set live;    /* if so, on the other path */
    mach_effects crossed; /* of what it must also move up past; of the traits, those of an access */
} late_demand;

/* The index of the first instruction from `start` on that suits and can move up to `start`, or NONE.  At the start
 * of a block, its result may be renamed to that end. */
uint32_t late_find_riser(mach_function *function, const mach_block *block, uint32_t start, late_demand wanted);

/* Removes an instruction near the start of a private block, for its predecessor to run. */
mach_insn late_take_riser(const mach_function *function, mach_block *block, uint32_t index);

#endif
