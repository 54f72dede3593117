/* Inserts the nops that pipeline hazards and processor errata require.
 *
 * No instruction that starts a hazard is ever put in a delay slot, and a branch with its slot is as long as the longest
 * required gap.  So every hazard ends within straight-line code, and one walk in layout order finds them all. */
#include "late/schedule/hazards.h"

#include "late/memory.h"

uint32_t late_hazard_effects(const target *target)
{
    enum { MOVES = ISA_FROM_COPROCESSOR | ISA_TO_COPROCESSOR | ISA_DEF_CC, HI_LO = ISA_USE_HI | ISA_USE_LO };
    static const uint32_t by_architecture[ARCH_COUNT] = {
        [ARCH_MIPS1] = ISA_LOAD_DELAY | MOVES | HI_LO,
        [ARCH_MIPS2] = MOVES | HI_LO,
        [ARCH_MIPS3] = MOVES | HI_LO,
        [ARCH_MIPS4] = HI_LO,
        [ARCH_MIPS5] = HI_LO,
    };
    uint32_t effects = by_architecture[target->cpu->architecture];
    switch (target->cpu->family) {
    case FAMILY_VR5500:
    case FAMILY_R5900:
    case FAMILY_LOONGSON2E:
    case FAMILY_LOONGSON2F: return effects & ~(uint32_t)HI_LO;
    default: return effects;
    }
}

/* The two halves of an unaligned load may follow each other. */
static bool completes_load(const mach_insn *first, const mach_insn *second)
{
    return ((first->op == OP_LWL && second->op == OP_LWR) || (first->op == OP_LWR && second->op == OP_LWL)) &&
           second->uses[1] != first->def;
}

static register_set whole_pairs(const target *target, register_set set)
{
    const register_set odd = 0xaaaaaaaa00000000;
    return target->fpr_mode == FPR_64 ? set : set | (set & odd) >> 1 | (set & FLOAT_REGISTERS & ~odd) << 1;
}

unsigned late_gap(const mach_function *function, const mach_insn *first, const mach_insn *second)
{
    const target *target = function->target;
    uint32_t starts = mach_is_pseudo(first) ? 0 : isa_rows[first->op].effects & late_hazard_effects(target);
    if (!starts)
        return 0;
    /* Assembly may do anything. */
    bool is_unknown = mach_is_pseudo(second);
    if ((starts & (ISA_USE_HI | ISA_USE_LO)) && (is_unknown || mach_row_has(second, ISA_DEF_HI | ISA_DEF_LO)))
        return 2;
    if ((starts & ISA_DEF_CC) && (is_unknown || mach_row_has(second, ISA_USE_CC | ISA_USE_COPROCESSOR)))
        return starts & ISA_TO_COPROCESSOR ? 2 : 1;
    /* A change of the rounding mode also takes effect late. */
    if (first->op == OP_CTC1 && ((mach_operand_reads(second) | mach_operand_writes(second)) & FLOAT_REGISTERS))
        return 1;
    if (!(starts & (ISA_LOAD_DELAY | ISA_FROM_COPROCESSOR | ISA_TO_COPROCESSOR)) || completes_load(first, second))
        return 0;
    return is_unknown || (whole_pairs(target, mach_operand_writes(first)) & mach_operand_reads(second));
}

bool late_exposes_multiplier(const mach_insn *insn, const mach_insn *next)
{
    if (!mach_row_has(insn, ISA_DEF_LO) || insn->def != REG_ZERO || mach_row_has(next, ISA_USE_HI | ISA_USE_LO))
        return false;
    timing_class timing = isa_rows[insn->op].timing;
    /* The check of a divisor is no shift. */
    if (timing == TIMING_DIVIDE || timing == TIMING_DIVIDE_64)
        return next->op != OP_TEQ && !mach_is_branch(next);
    return timing == TIMING_MULTIPLY || timing == TIMING_MULTIPLY_64;
}

bool late_is_triple_store(const mach_insn *first, const mach_insn *second, const mach_insn *third)
{
    enum { DOUBLEWORD = 8, LINE = 32 };
    const mach_insn *stores[] = {first, second, third};
    if (!mach_row_has(first, ISA_STORES) || !mach_row_has(second, ISA_STORES) || !mach_row_has(third, ISA_STORES))
        return false;
    int32_t lowest = INT32_MAX, highest = INT32_MIN;
    for (unsigned i = 0; i < COUNT_OF(stores); i++) {
        if (!late_access_size(stores[i]) || stores[i]->modifier || stores[i]->uses[1] != first->uses[1])
            return true;
        lowest = MIN(lowest, stores[i]->immediate);
        highest = MAX(highest, stores[i]->immediate);
    }
    return highest - lowest > DOUBLEWORD && highest - lowest < LINE;
}

typedef struct padder {
    late_writer writer;
    mach_insn recent[LONGEST_GAP]; /* the last instruction first */
    uint32_t count;                /* of the instructions written */
    uint32_t *counts;              /* for each block whose label has been passed, the count there */
} padder;

static void put(padder *self, const mach_insn *insn)
{
    late_put_insn(&self->writer, insn);
    self->recent[1] = self->recent[0];
    self->recent[0] = *insn;
    self->count++;
}

static void put_nops(padder *self, unsigned count, uint32_t location)
{
    while (count--)
        put(self, &(mach_insn){.op = OP_NOP, .location = location});
}

/* The padding that an instruction needs, if `between` others are yet to come before it. */
static unsigned padding_before(const padder *self, const mach_insn *insn, unsigned between)
{
    unsigned padding = 0;
    for (unsigned i = 0; i < LONGEST_GAP; i++) {
        unsigned gap = late_gap(self->writer.function, &self->recent[i], insn);
        if (gap > i + between)
            padding = MAX(padding, gap - i - between);
    }
    return padding;
}

static bool needs_nop_after(const target *target, const mach_insn *previous, const mach_insn *insn)
{
    if (mach_row_has(previous, ISA_FORBIDDEN_SLOT))
        return mach_is_pseudo(insn) || isa_has(insn->op, ISA_TRANSFERS | ISA_NOT_IN_SLOT);
    /* The 24K may go wrong if a branch or another return directly follows the return from an exception. */
    if ((target->errata & FIX_24K) && (previous->op == OP_ERET || previous->op == OP_DERET))
        return insn->op != OP_NOP;
    /* Assembly may begin with two stores.  The assembler pads any at its end. */
    if ((target->errata & FIX_24K) && mach_is_pseudo(insn) && mach_row_has(previous, ISA_STORES))
        return true;
    return (target->errata & FIX_VR4300) && late_is_float_multiply(previous) && insn->op != OP_NOP;
}

static unsigned short_loop_padding(const padder *self, const mach_insn *branch)
{
    if (!(self->writer.function->target->errata & FIX_R5900) || branch[1].op == OP_NOP ||
        mach_reference_kind(branch->reference) != REFERS_TO_BLOCK)
        return 0;
    uint32_t start = self->counts[mach_reference_index(branch->reference)];
    return start == NONE || self->count - start >= SHORT_LOOP ? 0 : SHORT_LOOP - (self->count - start);
}

void late_pad_hazards(mach_function *function)
{
    const target *target = function->target;
    if (!late_hazard_effects(target) && !target->errata && !target_has(target, HAS_RELEASE6))
        return;
    insn_vector padded = {0};
    RESERVE(function->arena, padded, function->code.insns.count + function->code.insns.count / 4);
    padder self = {.writer = {function, &padded, 0},
                   .recent = {{.op = OP_NOP}, {.op = OP_NOP}},
                   .counts = arena_indices(function->arena, function->blocks.count)};
    const mach_insn *insns = function->code.insns.items;
    uint32_t count = function->code.insns.count;
    for (uint32_t start = 0, end = 0; start <= count; start = ++end) {
        /* Padding goes before the labels, where only the path that needs it runs it.  Past the end lies another
         * function, of which as little is known as of assembly. */
        while (end < count && mach_is_marker(&insns[end]))
            end++;
        const mach_insn *insn = end < count ? &insns[end] : &(const mach_insn){.op = MACH_ASSEMBLY};
        /* If earlier passes separated a multiplication from its mflo, an extra mflo makes the processor wait for it. */
        if ((target->errata & FIX_R4000) && late_exposes_multiplier(&self.recent[0], insn))
            put(&self, &(mach_insn){.op = OP_MFLO, .location = self.recent[0].location});
        bool has_slot = mach_row_has(insn, ISA_DELAY_SLOT);
        unsigned padding = MAX(padding_before(&self, insn, 0), needs_nop_after(target, &self.recent[0], insn));
        if ((target->errata & FIX_24K) && late_is_triple_store(&self.recent[1], &self.recent[0], insn))
            padding = MAX(padding, 1);
        if (has_slot)
            padding = MAX(padding, padding_before(&self, insn + 1, 1));
        put_nops(&self, padding, self.recent[0].location);
        for (uint32_t i = start; i < end; i++) {
            late_put_insn(&self.writer, &insns[i]);
            if (insns[i].op == MACH_LABEL)
                self.counts[mach_reference_index(insns[i].reference)] = self.count;
        }
        if (has_slot)
            put_nops(&self, short_loop_padding(&self, insn), insn->location);
        if (end < count)
            put(&self, insn);
    }
    function->code.insns = padded;
}
