/* Finds the gaps that instructions need between them on processors without interlocks. */
#include "asm/instructions/instruction.h"

enum { LONGEST_GAP = 3 };

/* The registers that an instruction reads, without that which lwl and lwr merge into: it has a bypass. */
static uint32_t late_reads(const asm_insn *insn)
{
    if (insn->op != OP_LWL && insn->op != OP_LWR)
        return insn->gpr_reads;
    return 1U << (insn->bits >> 21 & 31);
}

/* Whether an instruction may depend on what was moved to a coprocessor just before.  GNU as takes that of all of the
 * coprocessors' instructions but loads and writes of control registers, so a GTE's matrix is set without any nops. */
static bool may_need_moved_value(const asm_insn *insn)
{
    enum { MOVE_TO_CONTROL = 6 };
    bool is_coprocessor_move = insn->bits >> 28 == 4 && insn->effects & ISA_TO_COPROCESSOR;
    if (is_coprocessor_move && (insn->bits >> 21 & 31) == MOVE_TO_CONTROL)
        return false;
    return insn->effects & ISA_USE_COPROCESSOR && !(insn->effects & ISA_LOADS) && !asm_is_named(insn->op, "cop1");
}

static unsigned coprocessor_gap(const assembler *as, const asm_insn *first, const asm_insn *second)
{
    uint32_t later = second ? second->effects : UINT32_MAX;
    bool loads_coprocessor = first->effects & ISA_LOAD_DELAY &&
                             !(isa_rows[first->op].operands[0] && isa_operand_at(first->op, 0)->class == ISA_GPR);
    bool passes_condition = first->effects & ISA_DEF_CC && later & ISA_USE_CC;
    if ((as->hazards & HAZARD_LOAD && first->effects & ISA_LOAD_DELAY && !loads_coprocessor) ||
        (as->hazards & HAZARD_COPROCESSOR_MOVE && first->effects & ISA_FROM_COPROCESSOR))
        return !second || first->gpr_writes & late_reads(second);
    if ((as->hazards & HAZARD_COPROCESSOR_MOVE && first->effects & ISA_TO_COPROCESSOR) ||
        (as->hazards & HAZARD_COPROCESSOR_LOAD && loads_coprocessor)) {
        if (first->fpr_writes)
            return !second || second->fpr_reads & first->fpr_writes;
        if (passes_condition && !loads_coprocessor)
            return 2;
        return !second || (!loads_coprocessor && may_need_moved_value(second));
    }
    return as->hazards & HAZARD_COPROCESSOR_MOVE && passes_condition;
}

/* The number of instructions that must lie between two.  A NULL `second` stands for the worst. */
static unsigned gap(const assembler *as, const asm_insn *first, const asm_insn *second)
{
    uint32_t earlier = first->effects;
    uint32_t later = second ? second->effects : UINT32_MAX;
    unsigned needed = as->hazards & HAZARD_ERRATA ? asm_errata_gap(as, first, second) : 0;
    if (as->hazards & HAZARD_HI_LO &&
        ((earlier & ISA_USE_HI && later & ISA_DEF_HI) || (earlier & ISA_USE_LO && later & ISA_DEF_LO)))
        return MAX(needed, 2);
    if (earlier & ISA_FORBIDDEN_SLOT && later & (ISA_NOT_IN_SLOT | ISA_DELAY_SLOT))
        return MAX(needed, 1);
    if (needed || as->encoding != ENCODING_STANDARD)
        return needed;
    return coprocessor_gap(as, first, second);
}

unsigned asm_nops_needed(const assembler *as, const asm_insn *history, unsigned ignored, const asm_insn *next)
{
    unsigned nops = as->hazards & HAZARD_ERRATA ? asm_errata_nops(as, history, ignored, next) : 0;
    for (unsigned age = ignored; age < LONGEST_GAP; age++) {
        unsigned needed = gap(as, &history[age], next);
        nops = needed > age + nops ? needed - age : nops;
    }
    return nops;
}

/* The nops that anything might need after `history` and then `count` more instructions, given newest first. */
static unsigned nops_after(const assembler *as, const asm_insn *history, unsigned ignored, const asm_insn *more,
                           unsigned count)
{
    asm_insn longer[HISTORY_SIZE];
    memcpy(longer, more, count * sizeof *more);
    memcpy(longer + count, history, (HISTORY_SIZE - count) * sizeof *history);
    return asm_nops_needed(as, longer, ignored ? ignored + count : 0, NULL);
}

unsigned asm_nops_needed_at_targets(const assembler *as, const asm_insn *history, unsigned ignored,
                                    const asm_insn *next)
{
    unsigned nops = asm_nops_needed(as, history, ignored, next);
    asm_insn with_slot[] = {{.op = OP_NOP}, *next};
    if (next->effects & ISA_DELAY_SLOT)
        return MAX(nops, nops_after(as, history, ignored, with_slot, 2));
    if (next->effects & ISA_TRANSFERS && as->encoding != ENCODING_STANDARD)
        return MAX(nops, nops_after(as, history, ignored, next, 1));
    return nops;
}

static bool depends(const asm_insn *branch, const asm_insn *last)
{
    return branch->gpr_reads & last->gpr_writes || branch->fpr_reads & last->fpr_writes ||
           branch->gpr_writes & (last->gpr_writes | last->gpr_reads) ||
           (branch->effects & ISA_USE_CC && last->effects & ISA_DEF_CC) ||
           (branch->effects & ISA_USE_DSP_CONTROL && last->effects & ISA_DEF_DSP_CONTROL);
}

static bool suits_slot(const assembler *as, const asm_insn *branch, const asm_insn *last)
{
    if (last->effects & (ISA_NOT_IN_SLOT | ISA_USE_PC | ISA_TRANSFERS))
        return false;
    if (as->encoding == ENCODING_MIPS16)
        return last->size == 2 && last->fixup == NONE;
    return !(branch->effects & (last->size == 2 ? ISA_LONG_SLOT : ISA_SHORT_SLOT));
}

bool asm_may_fill_slot(assembler *as, const asm_insn *history, const asm_insn *branch, const asm_operand *target)
{
    const asm_insn *last = &history[0];
    if (as->options.optimization < 2 || as->mode.no_moves || as->labels.count || branch->effects & ISA_LIKELY)
        return false;
    /* Code under `.set noreorder` may count on the instruction after it. */
    if (!last->movable || history[1].unordered || asm_current_place(as).offset < last->size)
        return false;
    if (depends(branch, last) || !suits_slot(as, branch, last))
        return false;
    asm_insn swapped[] = {*last, *branch};
    if (as->hazards && (asm_nops_needed(as, history + 1, 0, branch) || nops_after(as, history + 1, 0, swapped, 2)))
        return false;
    return !(as->options.workarounds & WORKAROUND_R5900 && asm_is_short_loop(as, history, branch, target));
}
