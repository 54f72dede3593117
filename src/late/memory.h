/* Describes the memory that an instruction accesses, so that the scheduler and the delay-slot filler can tell which
 * accesses may be reordered. */
#ifndef HILO_LATE_MEMORY_H
#define HILO_LATE_MEMORY_H

#include "late/state.h"

/* For loads and stores of `offset(base)`, the bytes that they access; 0 for other rows. */
extern const uint8_t late_access_sizes[OP_COUNT];

static inline unsigned late_access_size(const mach_insn *insn)
{
    return mach_is_pseudo(insn) ? 0 : late_access_sizes[insn->op];
}

/* Which use is the base of a load, a store or an address. */
static inline unsigned late_base_index(const mach_insn *insn)
{
    return mach_row_has(insn, ISA_STORES) || (insn->flags & MACH_TIED);
}

/* With increments and offsets below these limits, an offset still fits 16 bits after it has been adjusted for all the
 * increments of a scheduling region. */
enum { INCREMENT_LIMIT = 256, ADJUSTABLE_LIMIT = 8192 };

/* Whether the instruction adds a small constant to a register in place.  This is never true of $sp, since moving an
 * access across its increment could touch memory below the stack. */
static inline bool late_is_increment(const mach_function *function, const mach_insn *insn)
{
    return insn->op == late_pointer_op(function, OP_ADDIU, OP_DADDIU) && insn->def == insn->uses[0] &&
           insn->def != REG_SP && !insn->modifier && insn->immediate > -INCREMENT_LIMIT &&
           insn->immediate < INCREMENT_LIMIT;
}

/* Whether it is an access that can cross an increment of its base by changing its offset. */
static inline bool late_is_adjustable(const mach_insn *insn)
{
    return late_access_size(insn) && !insn->modifier && insn->uses[0] != insn->uses[1] &&
           insn->immediate > -ADJUSTABLE_LIMIT && insn->immediate < ADJUSTABLE_LIMIT;
}

/* What is known about an instruction's access to memory. */
typedef struct late_access {
    const mach_insn *insn;
    uint32_t traits;
    uint32_t base; /* equal for two accesses only if their offsets count from the same address */
    int32_t offset;
} late_access;

enum { ACCESS_TRAITS = TRAIT_LOADS | TRAIT_STORES | TRAIT_ORDERED };

/* A write of $sp that may free memory counts as a store to all of it. */
static inline uint32_t late_access_traits(const mach_insn *insn, mach_effects effects)
{
    if (insn->def == REG_SP && !((insn->flags & MACH_FRAME) && insn->immediate < 0))
        return TRAIT_STORES | TRAIT_ORDERED;
    return effects.traits & ACCESS_TRAITS;
}

/* The result identifies the base by its register, which is valid only while that register does not change. */
static inline late_access late_access_of(const mach_insn *insn, mach_effects effects)
{
    return (late_access){insn, late_access_traits(insn, effects), insn->uses[late_base_index(insn)], insn->immediate};
}

/* Whether two instructions, both with traits, must keep their order. */
bool late_accesses_conflict(const late_access *first, const late_access *second);

#endif
