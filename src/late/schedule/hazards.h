/* The hazards of processors without full interlocks: pairs of instructions that need others between them. */
#ifndef HILO_LATE_SCHEDULE_HAZARDS_H
#define HILO_LATE_SCHEDULE_HAZARDS_H

#include "late/state.h"

enum {
    LONGEST_GAP = 2,
    /* On the R5900, a loop of up to this many instructions with its branch must have an empty slot. */
    SHORT_LOOP = 6,
};

/* The isa_effects of the instructions that start a hazard on this processor. */
uint32_t late_hazard_effects(const target *target);

/* How many instructions must execute between these two. */
unsigned late_gap(const mach_function *function, const mach_insn *first, const mach_insn *second);

/* Whether this pair lets a shift start while the R4000 multiplies, or just as it divides. */
bool late_exposes_multiplier(const mach_insn *insn, const mach_insn *next);

/* Whether these three may store to three different doublewords of one cache line.  The 24K can lose data if they do so
 * in a row while that line is being filled. */
bool late_is_triple_store(const mach_insn *first, const mach_insn *second, const mach_insn *third);

static inline bool late_is_float_multiply(const mach_insn *insn)
{
    return insn->op == OP_MUL_S || insn->op == OP_MUL_D;
}

#endif
