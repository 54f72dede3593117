/* Alias analysis after register allocation: decides whether two memory accesses may be reordered.
 *
 * Two accesses are independent if one reads invariant memory, if only one is to a stack slot whose address is never
 * taken, if one is to a symbol and the other to the frame, or if they have the same base and do not overlap. */
#include "late/memory.h"

const uint8_t late_access_sizes[OP_COUNT] = {
    [OP_LB] = 1, [OP_LBU] = 1,  [OP_SB] = 1,   [OP_LH] = 2, [OP_LHU] = 2, [OP_SH] = 2,   [OP_LW] = 4,   [OP_LWU] = 4,
    [OP_SW] = 4, [OP_LWC1] = 4, [OP_SWC1] = 4, [OP_LD] = 8, [OP_SD] = 8,  [OP_LDC1] = 8, [OP_SDC1] = 8,
};

static bool is_in_frame(const mach_insn *insn)
{
    return late_access_size(insn) && insn->uses[late_base_index(insn)] == REG_SP;
}

static bool are_apart(const late_access *first, const late_access *second)
{
    const mach_insn *a = first->insn, *b = second->insn;
    if (((a->flags | b->flags) & MACH_INVARIANT) || ((a->flags ^ b->flags) & MACH_STACK))
        return true;
    if ((a->modifier && is_in_frame(b)) || (b->modifier && is_in_frame(a)))
        return true;
    int64_t first_size = late_access_size(a), second_size = late_access_size(b);
    if (!first_size || !second_size || first->base != second->base || a->reference != b->reference)
        return false;
    return first->offset + first_size <= second->offset || second->offset + second_size <= first->offset;
}

bool late_accesses_conflict(const late_access *first, const late_access *second)
{
    uint32_t either = first->traits | second->traits;
    if (first->traits & second->traits & TRAIT_ORDERED)
        return true;
    if (either & TRAIT_ORDERED) {
        /* A trap may pass loads.  A volatile access may pass only what no other thread can see change. */
        const late_access *ordered = first->traits & TRAIT_ORDERED ? first : second;
        const late_access *plain = ordered == first ? second : first;
        if (ordered->insn->def == REG_SP)
            return !(plain->insn->flags & MACH_INVARIANT) || is_in_frame(plain->insn);
        if (plain->insn->flags & (MACH_INVARIANT | MACH_STACK) && !(ordered->insn->flags & MACH_STACK))
            return false;
        return ordered->traits != TRAIT_ORDERED || (plain->traits & TRAIT_STORES);
    }
    return (either & TRAIT_STORES) && !are_apart(first, second);
}
