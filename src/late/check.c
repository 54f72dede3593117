/* The checker of finished code.  It verifies the rules that a real processor requires but an emulator does not enforce:
 * hazards, errata, the contents of delay slots, and the ranges of operands and branches.
 *
 * It shares the table of required gaps (late_gap) with the pass that pads hazards, but none of that pass's reasoning.
 * From each instruction it follows every path for as long as a hazard can last. */
#include "late/schedule/hazards.h"

typedef struct checker {
    const mach_function *function;
    isa_features machine;
    const mach_insn **insns; /* without markers */
    uint32_t count;
    uint32_t *starts; /* for each block with a label, the index of its first instruction */
} checker;

static const mach_insn *insn_at(const checker *self, uint32_t index)
{
    return index < self->count ? self->insns[index] : NULL;
}

static uint32_t target_of(const checker *self, const mach_insn *insn)
{
    return mach_reference_kind(insn->reference) == REFERS_TO_BLOCK ? self->starts[mach_reference_index(insn->reference)]
                                                                   : NONE;
}

/* Whether the hazards of `first` are respected on every path from `index`, which runs `between` instructions after
 * it. */
static bool keeps_gaps(const checker *self, const mach_insn *first, uint32_t index, unsigned between)
{
    const mach_insn *insn = insn_at(self, index);
    if (between && late_gap(self->function, first, insn) >= between)
        return false;
    if (between == LONGEST_GAP)
        return true;
    const mach_insn *owner = index ? insn_at(self, index - 1) : NULL;
    if (owner && mach_row_has(owner, ISA_DELAY_SLOT)) {
        uint32_t target = target_of(self, owner);
        /* Code outside this function may do anything. */
        if (target == NONE && late_gap(self->function, first, &(mach_insn){.op = MACH_ASSEMBLY}) > between)
            return false;
        if (target < self->count && !keeps_gaps(self, first, target, between + 1))
            return false;
        if (!mach_is_branch(owner))
            return true;
    }
    return index + 1 == self->count || keeps_gaps(self, first, index + 1, between + 1);
}

/* Linux emulates these where the processor lacks them, and GCC relies on that. */
static bool is_emulated(unsigned op)
{
    return op == OP_LL || op == OP_SC || op == OP_SYNC || op == OP_RDHWR;
}

static const char *check_operands(const checker *self, const mach_insn *insn, uint32_t offset)
{
    if (!isa_available(insn->op, self->machine) && !is_emulated(insn->op))
        return "is not an instruction of this processor";
    reference_kind kind = mach_reference_kind(insn->reference);
    if (kind == REFERS_TO_SLOT || (kind >= REFERS_TO_SYMBOL && kind <= REFERS_TO_LABEL && !insn->modifier))
        return "has an unresolved operand";
    if (kind == REFERS_TO_BLOCK && target_of(self, insn) == NONE)
        return "refers to a block without a label";
    if (!late_branch_reaches(self->function, insn, offset, 0))
        return "does not reach its target";

    int64_t values[ISA_MAX_OPERANDS];
    mach_insn plain = *insn;
    plain.immediate = insn->modifier ? 0 : insn->immediate;
    mach_operand_values(&plain, values);
    return isa_check(insn->op, values) == NONE ? NULL : "has an operand out of range";
}

static const char *check_slot(const checker *self, uint32_t index)
{
    const mach_insn *insn = self->insns[index], *slot = insn_at(self, index + 1);
    if (!isa_has(insn->op, ISA_DELAY_SLOT | ISA_FORBIDDEN_SLOT))
        return NULL;
    if (!slot || mach_is_pseudo(slot) || isa_has(slot->op, ISA_TRANSFERS | ISA_NOT_IN_SLOT))
        return "has no fit instruction in its slot";
    if (isa_has(insn->op, ISA_DELAY_SLOT) && slot != insn + 1)
        return "has a marker before its slot";
    return NULL;
}

static bool is_linked_load(const mach_insn *insn)
{
    return insn->op == OP_LL || insn->op == OP_LLD;
}

static bool is_conditional_store(const mach_insn *insn)
{
    return insn->op == OP_SC || insn->op == OP_SCD;
}

/* Whether a branch between this load and its store leads anywhere but to a sync. */
static bool leaves_without_sync(const checker *self, uint32_t load)
{
    for (uint32_t i = load; i < self->count && !is_conditional_store(self->insns[i]); i++) {
        const mach_insn *landing =
            mach_is_branch(self->insns[i]) ? insn_at(self, target_of(self, self->insns[i])) : NULL;
        if (landing && landing->op != OP_SYNC)
            return true;
    }
    return false;
}

static const char *check_errata(const checker *self, uint32_t index)
{
    uint32_t errata = self->function->target->errata;
    const mach_insn *insn = self->insns[index], *next = insn_at(self, index + 1);
    const mach_insn *previous = index ? self->insns[index - 1] : NULL;
    bool precedes_nop = next && next->op == OP_NOP;
    if ((errata & FIX_VR4300) && late_is_float_multiply(insn) &&
        (!precedes_nop || (previous && mach_row_has(previous, ISA_DELAY_SLOT))))
        return "is a multiplication without a nop after it";
    if ((errata & FIX_R5900) && isa_has(insn->op, ISA_DELAY_SLOT) && target_of(self, insn) <= index &&
        index - target_of(self, insn) < SHORT_LOOP && !precedes_nop)
        return "closes a short loop with a filled slot";
    if ((errata & FIX_LOONGSON3_LLSC) && is_linked_load(insn) &&
        (!previous || previous->op != OP_SYNC || leaves_without_sync(self, index)))
        return "has no sync before it, or none on a way out of its loop";
    if ((errata & FIX_R4000) && late_exposes_multiplier(insn, next ? next : &(const mach_insn){.op = MACH_ASSEMBLY}))
        return "is not followed by the move of its result";
    if ((errata & FIX_24K) && previous && mach_row_has(insn, ISA_STORES) &&
        (mach_row_has(previous, ISA_DELAY_SLOT) || (next && late_is_triple_store(previous, insn, next))))
        return "is a store that may be one of three in a row";
    if ((errata & FIX_R10000) && is_conditional_store(insn) && !(next && next->op == OP_BEQL))
        return "is not retried by beql";
    return NULL;
}

static const char *check_insn(const checker *self, uint32_t index, uint32_t offset)
{
    const mach_insn *insn = self->insns[index];
    if (mach_is_pseudo(insn))
        return insn->op == MACH_ASSEMBLY ? NULL : "is a pseudo-instruction";
    const char *fault = check_operands(self, insn, offset);
    if (!fault)
        fault = check_slot(self, index);
    if (!fault)
        fault = check_errata(self, index);
    if (!fault && !keeps_gaps(self, insn, index, 0))
        fault = "starts a hazard that is not padded";
    return fault;
}

const char *late_check(const mach_function *function)
{
    checker self = {function, isa_target_machine(function->target),
                    NEW_UNSET(function->arena, const mach_insn *, function->code.insns.count), 0,
                    arena_indices(function->arena, function->blocks.count)};
    FOR_EACH (const mach_insn, insn, function->code.insns) {
        if (insn->op == MACH_LABEL)
            self.starts[mach_reference_index(insn->reference)] = self.count;
        else if (!mach_is_marker(insn))
            self.insns[self.count++] = insn;
    }
    uint32_t offset = 0;
    for (uint32_t i = 0; i < self.count; offset += late_insn_size(function, self.insns[i++])) {
        const char *fault = check_insn(&self, i, offset);
        if (fault)
            return arena_printf(function->arena, "the %s at offset %u %s",
                                mach_is_pseudo(self.insns[i]) ? "code" : isa_rows[self.insns[i]->op].mnemonic, offset,
                                fault);
    }
    return NULL;
}
