/* The rules for moving single instructions into delay slots and across branches. */
#ifndef HILO_LATE_SCHEDULE_MOTION_H
#define HILO_LATE_SCHEDULE_MOTION_H

#include "late/state.h"

static inline bool late_depends(mach_effects first, mach_effects second)
{
    return (first.writes & (second.reads | second.writes)) || (first.reads & second.writes);
}

/* Whether two neighbouring instructions may change places. */
bool late_commute(const mach_function *function, const mach_insn *first, const mach_insn *second);

/* Whether a block has only one incoming edge, so that instructions can be hoisted out of it. */
static inline bool late_is_private(const mach_block *block)
{
    return block->entry_count == 1 && !late_is_anchored(block);
}

/* Whether an instruction is one word that a delay slot can hold on this processor. */
bool late_fits_slot(const mach_function *function, const mach_insn *insn, mach_effects effects);

/* Whether an instruction can safely execute on a path that did not contain it, where the registers in `live` are
 * live. */
bool late_may_speculate(const mach_function *function, const mach_insn *insn, mach_effects effects, register_set live);

/* The conditions that a hoisted instruction must meet. */
typedef struct late_demand {
    bool is_speculative;
    register_set live;    /* for a speculative one, what is live on the other path */
    mach_effects crossed; /* the combined effects of the other instructions that it must move past */
} late_demand;

/* The index of the last instruction that stalls, if it is near the branch that ends the block; or NONE. */
uint32_t late_find_last_stall(const mach_function *function, const mach_block *block);
/* What an instruction of a successor must meet to fill that stall, except for `live`. */
late_demand late_demand_before(const mach_function *function, const mach_block *block, uint32_t index);

/* Returns the index of the first instruction from `start` on that meets the conditions and can be hoisted to `start`,
 * or NONE.  If `start` is 0, the instruction's result may be renamed to make that possible. */
uint32_t late_find_hoistable(mach_function *function, const mach_block *block, uint32_t start, late_demand wanted);

/* Removes an instruction near the start of a block with one predecessor, which is to execute it instead. */
mach_insn late_take_hoistable(const mach_function *function, mach_block *block, uint32_t index);

#endif
