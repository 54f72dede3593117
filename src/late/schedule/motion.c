/* Decides whether an instruction may go in a delay slot or be executed speculatively, and finds an instruction that can
 * be hoisted to the start of its block.  Both the scheduler and the delay-slot filler use these tests. */
#include "late/schedule/motion.h"

#include "late/memory.h"
#include "late/schedule/hazards.h"
#include "late/schedule/pipeline.h"

enum { REACH_FORWARD = 5, RENAMING_REACH = 10 };

bool late_fits_slot(const mach_function *function, const mach_insn *insn, mach_effects effects)
{
    const target *target = function->target;
    /* Where a kernel emulates rdhwr, it is slow to do so in a slot. */
    if ((effects.traits & TRAIT_NOT_IN_SLOT) || (insn->flags & MACH_IN_SLOT) || insn->op == OP_RDHWR)
        return false;
    if (architecture_release(target->cpu->architecture) && !target->errata)
        return true;
    if (mach_row_has(insn, late_hazard_effects(target)) ||
        ((insn->op == OP_LDC1 || insn->op == OP_SDC1) && !target_has(target, HAS_DOUBLE_ACCESS)))
        return false;
    return !((target->errata & FIX_VR4300) && late_is_float_multiply(insn)) &&
           !((target->errata & FIX_24K) && (effects.traits & TRAIT_STORES)) &&
           !((target->errata & FIX_R4000) && ((effects.reads | effects.writes) & BIT(REG_HI_LO)));
}

bool late_commute(const mach_function *function, const mach_insn *first, const mach_insn *second)
{
    mach_effects effects[] = {mach_effects_of(function, first), mach_effects_of(function, second)};
    if (late_depends(effects[0], effects[1]) || ((effects[0].traits | effects[1].traits) & TRAIT_FIXED) ||
        ((first->flags | second->flags) & (MACH_FRAME | MACH_IN_SLOT)))
        return false;
    late_access accesses[] = {late_access_of(first, effects[0]), late_access_of(second, effects[1])};
    return !accesses[0].traits || !accesses[1].traits || !late_accesses_conflict(&accesses[0], &accesses[1]);
}

static bool cannot_fault(const mach_insn *insn)
{
    return (insn->flags & MACH_STACK) || (late_access_size(insn) && insn->uses[0] == REG_SP) ||
           insn->modifier == MOD_GOT || insn->modifier == MOD_GOT_DISP || insn->modifier == MOD_GOT_PAGE ||
           insn->modifier == MOD_CALL16;
}

/* FP arithmetic may raise flags, and a division would hold up the other path.  $at is kept free for far branches. */
bool late_may_speculate(const mach_function *function, const mach_insn *insn, mach_effects effects, register_set live)
{
    const uint32_t harmless = 1 << TIMING_ALU | 1 << TIMING_LOAD | 1 << TIMING_FP_LOAD | 1 << TIMING_MULTIPLY |
                              1 << TIMING_HI_LO | 1 << TIMING_TRANSFER;
    if (!(harmless >> effects.timing & 1) || (effects.traits & ~TRAIT_LOADS) || (insn->flags & MACH_FRAME) ||
        (effects.writes & (live | BIT(REG_AT) | ~function->late->changeable)))
        return false;
    return (!effects.traits || cannot_fault(insn)) && late_fits_slot(function, insn, effects);
}

static register_set temporaries(const mach_function *function)
{
    return function->allocatable | BIT(REG_AT);
}

/* Renames a short-lived result to a register outside `taken`.  Returns whether that was possible. */
static bool rename_result(mach_function *function, const mach_block *block, uint32_t index, register_set taken)
{
    mach_insn *insns = block->insns;
    mach_register old = insns[index].def;
    if (!(temporaries(function) & BIT(old)) || (insns[index].flags & MACH_TIED) || block->exit_count > 2)
        return false;
    uint32_t end = index + 1;
    for (; end < block->count; end++) {
        mach_effects effects = mach_effects_of(function, &insns[end]);
        if (end - index > RENAMING_REACH || mach_site_of(function, &insns[end]))
            return false;
        taken |= effects.reads | effects.writes;
        if (insns[end].def == old)
            break;
    }
    if (end < block->count ? insns[end].flags & (MACH_TIED | MACH_IN_SLOT) : late_live_out(function, block) & BIT(old))
        return false;
    register_set choices =
        late_spare_registers(function) & function->written & ~taken & ~block->live_in & late_bank(old);
    if (!choices)
        return false;
    insns[index].def = trailing_zeros(choices);
    for (uint32_t i = index + 1; i <= end && i < block->count; i++)
        late_replace_uses(&insns[i], old, insns[index].def);
    return true;
}

uint32_t late_find_hoistable(mach_function *function, const mach_block *block, uint32_t start, late_demand wanted)
{
    mach_effects crossed = wanted.crossed;
    for (uint32_t i = start; i < MIN(block->count, start + REACH_FORWARD); i++) {
        const mach_insn *insn = &block->insns[i];
        mach_effects effects = mach_effects_of(function, insn);
        if (effects.traits & TRAIT_FIXED)
            break;
        uint32_t traits = late_access_traits(insn, effects);
        bool crosses_access = traits && crossed.traits && (traits | crossed.traits) != TRAIT_LOADS;
        if (!crosses_access && !(effects.reads & crossed.writes)) {
            register_set taken = wanted.live | crossed.reads | crossed.writes | BIT(REG_AT);
            mach_effects renamed = effects;
            renamed.writes &= ~(BIT(insn->def) & temporaries(function));
            bool suits = wanted.is_speculative ? late_may_speculate(function, insn, renamed, taken)
                                               : late_fits_slot(function, insn, effects) && !(renamed.writes & taken);
            if (suits && (!(effects.writes & taken) || (start == 0 && rename_result(function, block, i, taken))))
                return i;
        }
        crossed.reads |= effects.reads;
        crossed.writes |= effects.writes;
        crossed.traits |= traits;
    }
    return NONE;
}

mach_insn late_take_hoistable(const mach_function *function, mach_block *block, uint32_t index)
{
    mach_insn insn = block->insns[index];
    memmove(block->insns + 1, block->insns, index * sizeof insn);
    late_remove(block, 0);
    block->live_in |= mach_effects_of(function, &insn).writes;
    return insn;
}

uint32_t late_find_last_stall(const mach_function *function, const mach_block *block)
{
    enum { REACH = 8 };
    pipeline pipe;
    pipeline_start(&pipe, function);
    uint32_t found = NONE, branch = (uint32_t)(late_last(block) - block->insns);
    for (uint32_t i = branch - MIN(branch, REACH); i <= branch; i++) {
        mach_effects effects = mach_effects_of(function, &block->insns[i]);
        if (i < branch && (effects.traits & TRAIT_FIXED)) {
            found = NONE;
            pipe.pending = 0;
            continue;
        }
        if (pipeline_ready(&pipe, effects.reads) > pipe.now)
            found = i;
        pipeline_issue(&pipe, &effects);
    }
    return found;
}

late_demand late_demand_before(const mach_function *function, const mach_block *block, uint32_t index)
{
    late_demand wanted = {.is_speculative = true};
    for (uint32_t i = index; i < block->count; i++) {
        mach_effects effects = mach_effects_of(function, &block->insns[i]);
        wanted.crossed.reads |= effects.reads;
        wanted.crossed.writes |= effects.writes;
        wanted.crossed.traits |= late_access_traits(&block->insns[i], effects);
    }
    /* It must not wait for the same result. */
    wanted.crossed.writes |= mach_operand_reads(&block->insns[index]) & ~BIT(REG_SP);
    return wanted;
}
