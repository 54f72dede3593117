/* Branch relaxation for compressed code.  Branches and loads from the literal pool start in their shortest form, and
 * grow until they reach their targets.
 *
 * late_finish has already replaced the microMIPS branches that even the 32-bit form cannot encode.  MIPS16 code can be
 * larger than the standard code that it comes from, so its far branches are found here. */
#include "compress/state.h"

/* Later rounds leave a margin for further growth, so that there are few of them. */
enum { PATIENT_ROUNDS = 12 };

uint32_t compress_size_at(const mach_function *function, const mach_insn *insn, uint32_t offset)
{
    return insn->op == MACH_ASSEMBLY ? late_insn_size(function, insn) : mach_size_at(insn, offset);
}

static void measure(mach_function *function)
{
    uint32_t offset = 0;
    FOR_EACH (const mach_insn, insn, function->code.insns) {
        if (insn->op == MACH_LABEL)
            late_block(function, mach_reference_index(insn->reference))->offset = offset;
        offset += compress_size_at(function, insn, offset);
    }
    function->code.size = offset;
}

static bool is_relative(const mach_insn *insn)
{
    return (!mach_is_pseudo(insn) || insn->op == MACH_HALF) &&
           mach_reference_kind(insn->reference) == REFERS_TO_BLOCK && !insn->modifier && insn->op != OP_MM_J;
}

/* Whether it would reach a block that many times as far away. */
static bool reaches_further(const mach_function *function, const mach_insn *insn, uint32_t offset, int64_t factor)
{
    if (insn->op == MACH_HALF)
        return fits_signed(mach_block_distance(function, insn), 16);
    if ((insn->flags & MACH_IN_SLOT) && !compress_may_load_after(function, offset - isa_size(OP_M16_JAL)))
        return false;
    int64_t values[ISA_MAX_OPERANDS];
    uint32_t index = isa_symbolic_operand(insn->op);
    int64_t target = late_block(function, mach_reference_index(insn->reference))->offset;
    values[index] = factor * (target - mach_relative_base(insn, offset));
    return isa_operand_accepts(isa_operand_at(insn->op, index), values, index);
}

bool compress_reaches(const mach_function *function, const mach_insn *insn, uint32_t offset)
{
    return !is_relative(insn) || reaches_further(function, insn, offset, 1);
}

/* Through $v0 and $v1, whose values wait in $at and $t8: neither of those is live between blocks. */
static void put_far_jump(late_writer *writer, uint32_t target)
{
    uint32_t anchor = late_new_label(writer->function), place = mach_reference(REFERS_TO_BLOCK, anchor);
    late_put(writer, OP_M16_MOVE_TO, REG_AT, REG_V0, REG_ZERO, 0);
    late_put(writer, OP_M16_MOVE_TO, REG_T8, REG_V1, REG_ZERO, 0);
    late_put(writer, OP_M16_LW_LABEL, REG_V0, REG_ZERO, REG_ZERO, 0)->reference = place;
    late_put(writer, OP_M16_LA, REG_V1, REG_ZERO, REG_ZERO, 0)->reference = place;
    late_put(writer, OP_M16_ADDU, REG_V0, REG_V0, REG_V1, 0);
    late_put(writer, OP_M16_MOVE_FROM, REG_V1, REG_T8, REG_ZERO, 0);
    late_put(writer, OP_M16_JR, REG_ZERO, REG_V0, REG_ZERO, 0);
    late_put(writer, OP_M16_MOVE_FROM, REG_V0, REG_AT, REG_ZERO, 0);
    late_put(writer, MACH_ALIGN, REG_ZERO, REG_ZERO, REG_ZERO, 0);
    late_put_label(writer, anchor);
    late_put(writer, MACH_WORD, REG_ZERO, REG_ZERO, REG_ZERO, (int32_t)anchor)->reference = target;
    writer->function->written |= BIT(REG_T8);
}

static void put_far_branch(late_writer *writer, const mach_insn *branch)
{
    if (branch->op == OP_M16_B_X) {
        put_far_jump(writer, branch->reference);
        return;
    }
    uint32_t after = late_new_label(writer->function);
    unsigned inverse = branch->op == OP_M16_BEQZ_X    ? OP_M16_BNEZ
                       : branch->op == OP_M16_BNEZ_X  ? OP_M16_BEQZ
                       : branch->op == OP_M16_BTEQZ_X ? OP_M16_BTNEZ
                                                      : OP_M16_BTEQZ;
    late_put_branch(writer, inverse, branch->uses[0], REG_ZERO, after);
    put_far_jump(writer, branch->reference);
    late_put_label(writer, after);
}

/* The call has just been written. */
static void move_out_of_slot(late_writer *writer, mach_insn load)
{
    mach_insn call = POP(*writer->out);
    load.flags &= (uint8_t)~MACH_IN_SLOT;
    late_put_insn(writer, &load);
    late_put_insn(writer, &call);
    late_put(writer, OP_M16_NOP, REG_ZERO, REG_ZERO, REG_ZERO, 0);
}

/* Makes an entry of a jump table lead to a branch, which will stand just after the table. */
static void put_relay(late_writer *writer, insn_vector *relays, mach_insn entry)
{
    late_writer aside = {writer->function, relays, 0};
    late_put_label(&aside, late_new_label(writer->function));
    late_put_insn(writer, &entry)->reference = LAST(*relays).reference;
    late_put_branch(&aside, OP_M16_B, REG_ZERO, REG_ZERO, mach_reference_index(entry.reference));
}

static void put_longer(late_writer *writer, insn_vector *relays, mach_insn insn)
{
    const insn_vector *code = &writer->function->code.insns;
    writer->location = insn.location;
    if (insn.op == MACH_HALF) {
        put_relay(writer, relays, insn);
    } else if (insn.op == OP_M16_LW_LABEL && (insn.flags & MACH_IN_SLOT)) {
        move_out_of_slot(writer, insn);
    } else if (insn.op == OP_M16_LW_LABEL_X) {
        compress_put_unpooled(writer, insn.def, &code->items[code->count - (uint32_t)insn.immediate]);
    } else if (isa_rows[insn.op].form & ISA_EXTENDED) {
        put_far_branch(writer, &insn);
    } else {
        if (isa_rows[insn.op].form & ISA_EXTENDABLE)
            insn.op++;
        else
            compress_widen(&insn);
        late_put_insn(writer, &insn);
    }
}

static bool must_grow(const mach_function *function, const mach_insn *insn, uint32_t offset, unsigned round)
{
    if (!is_relative(insn) || (insn->op != MACH_HALF && isa_size(insn->op) == 4 && !compress_is_mips16(function)))
        return false;
    int64_t factor = round < PATIENT_ROUNDS ? 1 : (int64_t)1 << MIN(round - PATIENT_ROUNDS + 1, 3);
    return !reaches_further(function, insn, offset, factor);
}

/* For size: labels each short jump, so that a branch can go by way of one to the same place.  Returns, by block, the
 * label of the first jump to it.  That label's `next` is the label of the following one. */
static const uint32_t *label_jumps(mach_function *function)
{
    insn_vector *code = &function->code.insns, out = {0};
    uint32_t *firsts = arena_indices(function->arena, function->blocks.count);
    late_writer writer = {function, &out, 0};
    FOR_EACH (const mach_insn, insn, *code) {
        if (insn->op == OP_M16_B) {
            uint32_t label = late_new_label(function), *first = &firsts[mach_reference_index(insn->reference)];
            late_block(function, label)->next = *first;
            late_put_label(&writer, *first = label);
        }
        late_put_insn(&writer, insn);
    }
    *code = out;
    return firsts;
}

/* Leads the conditional branches that would need their long form to a jump within reach that has the same target. */
void compress_branch_to_jumps(mach_function *function)
{
    enum { MOST_TRIED = 32 };
    const uint32_t *firsts = label_jumps(function);
    uint32_t offset = 0;
    measure(function);
    FOR_EACH (mach_insn, insn, function->code.insns) {
        if (mach_is_branch(insn) && insn->op != OP_M16_B && !compress_reaches(function, insn, offset)) {
            mach_insn trial = *insn;
            uint32_t label = firsts[mach_reference_index(insn->reference)];
            for (unsigned tried = 0; label != NONE && tried < MOST_TRIED; tried++) {
                trial.reference = mach_reference(REFERS_TO_BLOCK, label);
                bool is_near = compress_reaches(function, &trial, offset);
                insn->reference = is_near ? trial.reference : insn->reference;
                label = is_near ? NONE : late_block(function, label)->next;
            }
        }
        offset += compress_size_at(function, insn, offset);
    }
}

void compress_relax(mach_function *function)
{
    insn_vector *code = &function->code.insns;
    insn_vector spare = {0}, relays = {0};
    for (unsigned round = 0;; round++) {
        measure(function);
        late_writer writer = {function, &spare, 0};
        uint32_t offset = 0;
        bool has_grown = false;
        spare.count = 0;
        FOR_EACH (const mach_insn, insn, *code) {
            for (uint32_t i = 0; insn->op != MACH_HALF && i < relays.count; i++)
                late_put_insn(&writer, &relays.items[i]);
            relays.count = insn->op == MACH_HALF ? relays.count : 0;
            bool grows = must_grow(function, insn, offset, round);
            if (grows)
                put_longer(&writer, &relays, *insn);
            else
                late_put_insn(&writer, insn);
            has_grown |= grows;
            offset += compress_size_at(function, insn, offset);
        }
        if (!has_grown)
            return;
        insn_vector old = *code;
        *code = spare;
        spare = old;
    }
}
