/* Expands the pseudo-instructions that remain after delay slots are filled: calls and returns, copies, and sequences
 * such as ll/sc loops, into which no other instruction may be moved. */
#include "late/state.h"

static void put_transfer(late_writer *writer, mach_insn insn, const mach_insn *slot)
{
    if (!slot && target_has(writer->function->target, HAS_COMPACT_BRANCHES))
        late_make_compact(&insn);
    late_put_insn(writer, &insn);
    if (slot)
        late_put_final(writer, slot, NULL);
    else if (isa_has(insn.op, ISA_DELAY_SLOT))
        late_put_nop(writer);
}

static void put_branch(late_writer *writer, unsigned op, mach_register first, mach_register second, uint32_t block)
{
    put_transfer(writer,
                 (mach_insn){.op = (uint16_t)op,
                             .uses = {first, second},
                             .reference = mach_reference(REFERS_TO_BLOCK, block),
                             .location = writer->location},
                 NULL);
}

static void put_register_jump(late_writer *writer, mach_register to, uint32_t reference, bool returns,
                              const mach_insn *slot)
{
    static const uint16_t jumps[2][2] = {{OP_JR, OP_JR_HB}, {OP_JR_R6, OP_JR_HB_R6}};
    const target *target = writer->function->target;
    uint16_t op = jumps[target_has(target, HAS_RELEASE6)][target->hazard_jumps && !returns];
    put_transfer(writer, (mach_insn){.op = op, .uses = {to}, .reference = reference, .location = writer->location},
                 slot);
}

static void put_table_jump(late_writer *writer, const mach_insn *jump, const mach_insn *slot)
{
    mach_function *function = writer->function;
    put_register_jump(writer, jump->uses[0], 0, false, slot);
    mach_table *table = late_table_in_code(function, jump);
    if (!table)
        return;
    table->block = late_new_label(function);
    late_put(writer, MACH_ALIGN, REG_ZERO, REG_ZERO, REG_ZERO, 0);
    late_put_label(writer, table->block);
    for (uint32_t i = 0; i < table->count; i++)
        late_put(writer, MACH_HALF, REG_ZERO, REG_ZERO, REG_ZERO, (int32_t)table->block)->reference =
            mach_reference(REFERS_TO_BLOCK, table->targets[i]);
}

static void put_call(late_writer *writer, const mach_insn *insn, const mach_insn *slot)
{
    bool links = insn->op == MACH_CALL;
    mach_register through = insn->uses[0] ? insn->uses[0] : REG_T9; /* MIPS16 jumps through a copy */
    mach_insn call = {.reference = insn->reference, .location = insn->location};
    switch (mach_site_of(writer->function, insn)->route) {
    case CALL_ABSOLUTE: call.op = links ? OP_JAL : OP_J; break;
    case CALL_NEAR: call.op = links ? OP_BAL : OP_B; break;
    default:
        if (!links) {
            put_register_jump(writer, through, insn->reference, false, slot);
            return;
        }
        call.op = writer->function->target->hazard_jumps ? OP_JALR_HB : OP_JALR;
        call.def = REG_RA;
        call.uses[0] = through;
        break;
    }
    put_transfer(writer, call, slot);
}

static void put_return(late_writer *writer, const mach_insn *slot)
{
    const mach_frame *frame = &writer->function->frame;
    if (frame->interrupt.is_handler)
        late_put(writer, frame->interrupt.returns_from_debug ? OP_DERET : OP_ERET, REG_ZERO, REG_ZERO, REG_ZERO, 0);
    else
        put_register_jump(writer, REG_RA, 0, true, slot);
}

static void put_move(late_writer *writer, mach_register def, mach_register source, mach_class class)
{
    static const uint16_t moves[CLASS_COUNT] = {OP_MOVE, OP_MOVE, OP_MOV_S, OP_MOV_D, OP_MSA_MOVE_V};
    late_put(writer, moves[class], def, source, REG_ZERO, 0);
}

static void put_conditional_move(late_writer *writer, const mach_insn *insn)
{
    uint32_t after = late_new_label(writer->function);
    if (target_has(writer->function->target, HAS_BRANCH_LIKELY))
        late_put_branch(writer, OP_BNEL, insn->uses[1], REG_ZERO, after);
    else
        put_branch(writer, OP_BEQZ, insn->uses[1], REG_ZERO, after);
    put_move(writer, insn->def, insn->uses[2], (mach_class)insn->immediate);
    late_put_label(writer, after);
}

static void put_divisor_check(late_writer *writer, mach_register divisor)
{
    enum { DIVISION_BY_ZERO = 7 };
    const target *target = writer->function->target;
    if (target->division_check == DIVISION_UNCHECKED)
        return;
    if (target->division_check == DIVISION_TRAPS && target_has(target, HAS_DOUBLE_ACCESS)) {
        late_put(writer, OP_TEQ, REG_ZERO, divisor, REG_ZERO, DIVISION_BY_ZERO);
        return;
    }
    uint32_t after = late_new_label(writer->function);
    put_branch(writer, OP_BNEZ, divisor, REG_ZERO, after);
    late_put(writer, OP_BREAK, REG_ZERO, REG_ZERO, REG_ZERO, DIVISION_BY_ZERO);
    late_put_label(writer, after);
}

/* Leaves the word to store in $at, or goes to `out` if a comparison fails. */
static void put_atomic_update(late_writer *writer, const mach_atomic *atomic, uint32_t out)
{
    bool is_masked = atomic->mask != REG_ZERO;
    if (atomic->is_compare_swap) {
        if (is_masked)
            late_put(writer, OP_AND, REG_AT, atomic->old, atomic->mask, 0);
        late_put_branch(writer, OP_BNE, is_masked ? REG_AT : atomic->old, atomic->expected, out);
        if (is_masked)
            late_put(writer, OP_XOR, REG_AT, REG_AT, atomic->old, 0);
        late_put(writer, OP_OR, REG_AT, atomic->operand, is_masked ? REG_AT : REG_ZERO, 0);
        return;
    }
    if (atomic->operation == MACH_COPY)
        late_put(writer, OP_MOVE, REG_AT, atomic->operand, REG_ZERO, 0);
    else
        late_put(writer, atomic->operation, REG_AT, atomic->old, atomic->operand, 0);
    if (atomic->is_inverted)
        late_put(writer, OP_NOR, REG_AT, REG_AT, REG_ZERO, 0);
    if (is_masked) {
        late_put(writer, OP_XOR, REG_AT, REG_AT, atomic->old, 0);
        late_put(writer, OP_AND, REG_AT, REG_AT, atomic->mask, 0);
        late_put(writer, OP_XOR, REG_AT, REG_AT, atomic->old, 0);
    }
}

static void put_atomic(late_writer *writer, const mach_atomic *atomic)
{
    static const uint16_t loads[2][2] = {{OP_LL, OP_LLD}, {OP_LL_R6, OP_LLD_R6}};
    static const uint16_t stores[2][2] = {{OP_SC, OP_SCD}, {OP_SC_R6, OP_SCD_R6}};
    const target *target = writer->function->target;
    bool is_r6 = target_has(target, HAS_RELEASE6), needs_sync = target->errata & FIX_LOONGSON3_LLSC;
    uint32_t retry = late_new_label(writer->function), out = late_new_label(writer->function);

    late_put_label(writer, retry);
    if (needs_sync)
        late_put(writer, OP_SYNC, REG_ZERO, REG_ZERO, REG_ZERO, 0);
    late_put(writer, loads[is_r6][atomic->is_doubleword], atomic->old, atomic->address, REG_ZERO, 0);
    put_atomic_update(writer, atomic, out);
    late_put(writer, stores[is_r6][atomic->is_doubleword], REG_AT, REG_AT, atomic->address, 0)->flags = MACH_TIED;
    put_branch(writer, target->errata & FIX_R10000 ? OP_BEQL : OP_BEQZ, REG_AT, REG_ZERO, retry);
    if (!atomic->is_compare_swap)
        return;
    late_put_label(writer, out);
    if (needs_sync)
        late_put(writer, OP_SYNC, REG_ZERO, REG_ZERO, REG_ZERO, 0);
}

/* MIPS I moves a double as two words.  The low one is in the even register, in either byte order. */
static void put_word_pair(late_writer *writer, const mach_insn *insn)
{
    for (unsigned half = 0; half < 2; half++) {
        mach_insn *word = late_put_insn(writer, insn);
        word->op = insn->op == OP_LDC1 ? OP_LWC1 : OP_SWC1;
        *(insn->op == OP_LDC1 ? &word->def : &word->uses[0]) += half;
        word->immediate += half != writer->function->target->big_endian ? 4 : 0;
    }
}

static void put_row(late_writer *writer, const mach_insn *insn, const mach_insn *slot)
{
    if (isa_has(insn->op, ISA_TRANSFERS))
        put_transfer(writer, *insn, slot);
    else if ((insn->op == OP_LDC1 || insn->op == OP_SDC1) && !target_has(writer->function->target, HAS_DOUBLE_ACCESS))
        put_word_pair(writer, insn);
    else
        late_put_insn(writer, insn);
}

void late_put_final(late_writer *writer, const mach_insn *insn, const mach_insn *slot)
{
    writer->location = insn->location;
    switch (insn->op) {
    case MACH_COPY: put_move(writer, insn->def, insn->uses[0], (mach_class)insn->immediate); break;
    case MACH_JOIN_DOUBLE:
        late_put(writer, OP_MTC1, insn->def, insn->uses[0], REG_ZERO, 0);
        late_put(writer, OP_MTC1, insn->def + 1, insn->uses[1], REG_ZERO, 0);
        break;
    case MACH_DOUBLE_HALF: late_put(writer, OP_MFC1, insn->def, insn->uses[0] + 1, REG_ZERO, 0); break;
    case MACH_ADDRESS: late_put_relative_address(writer, insn); break;
    case MACH_MOVE_IF: put_conditional_move(writer, insn); break;
    case MACH_CHECK_DIVISOR: put_divisor_check(writer, insn->uses[0]); break;
    case MACH_CALL:
    case MACH_TAIL_CALL: put_call(writer, insn, slot); break;
    case MACH_PROFILE: late_put_profiler_call(writer, insn); break;
    case MACH_RETURN: put_return(writer, slot); break;
    case MACH_ATOMIC: put_atomic(writer, &mach_site_of(writer->function, insn)->atomic); break;
    case MACH_JUMP_REGISTER: put_table_jump(writer, insn, slot); break;
    case MACH_SAVE:
    case MACH_RESTORE:
    case MACH_ASSEMBLY: late_put_insn(writer, insn); break;
    case MACH_BARRIER: break;
    default: put_row(writer, insn, slot); break;
    }
}
