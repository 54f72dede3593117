/* The alternative forms of each branch (inverted, branch-likely and compact), and branch relaxation, which replaces a
 * branch that is out of range with a longer sequence. */
#include "late/unwind.h"

static const branch_forms forms[OP_COUNT] = {
#define OPPOSITES(one, other) [OP_##one] = {.inverse = OP_##other}, [OP_##other] = {.inverse = OP_##one}
#define ALL_FORMS(one, other)                                                                                          \
    [OP_##one] = {OP_##other, OP_##one##L, OP_##one##C}, [OP_##other] = {OP_##one, OP_##other##L, OP_##other##C},      \
    [OP_##one##L] = {.inverse = OP_##other}, [OP_##other##L] = {.inverse = OP_##one}, OPPOSITES(one##C, other##C)
    ALL_FORMS(BEQ, BNE),
    ALL_FORMS(BLEZ, BGTZ),
    ALL_FORMS(BLTZ, BGEZ),
    [OP_BEQZ] = {OP_BNEZ, OP_BEQL, OP_BEQZC},
    [OP_BNEZ] = {OP_BEQZ, OP_BNEL, OP_BNEZC},
    [OP_BC1F] = {.inverse = OP_BC1T, .likely = OP_BC1FL},
    [OP_BC1T] = {.inverse = OP_BC1F, .likely = OP_BC1TL},
    [OP_BC1FL] = {.inverse = OP_BC1T},
    [OP_BC1TL] = {.inverse = OP_BC1F},
    OPPOSITES(BC1EQZ, BC1NEZ),
    OPPOSITES(BEQZC, BNEZC),
    OPPOSITES(BGEC, BLTC),
    OPPOSITES(BGEUC, BLTUC),
    OPPOSITES(BOVC, BNVC),
    OPPOSITES(MSA_BZ_B, MSA_BNZ_B),
    OPPOSITES(MSA_BZ_H, MSA_BNZ_H),
    OPPOSITES(MSA_BZ_W, MSA_BNZ_W),
    OPPOSITES(MSA_BZ_D, MSA_BNZ_D),
    OPPOSITES(MSA_BZ_V, MSA_BNZ_V),
    OPPOSITES(OCTEON_BBIT0, OCTEON_BBIT1),
    OPPOSITES(OCTEON_BBIT032, OCTEON_BBIT132),
    [OP_B] = {.compact = OP_BC},
    [OP_BAL] = {.compact = OP_BALC},
    [OP_J] = {.compact = OP_BC},
    [OP_JAL] = {.compact = OP_BALC},
    [OP_JR_R6] = {.compact = OP_JIC},
    [OP_JALR] = {.compact = OP_JIALC},
#undef OPPOSITES
#undef ALL_FORMS
};

branch_forms late_branch_forms(unsigned op)
{
    return op < OP_COUNT ? forms[op] : (branch_forms){0};
}

bool late_make_compact(mach_insn *insn)
{
    unsigned compact = late_branch_forms(insn->op).compact;
    mach_register low = MIN(insn->uses[0], insn->uses[1]), high = MAX(insn->uses[0], insn->uses[1]);
    if (!compact || (mach_is_branch(insn) && low == high))
        return false;
    if (low == REG_ZERO && (compact == OP_BEQC || compact == OP_BNEC))
        compact = compact == OP_BEQC ? OP_BEQZC : OP_BNEZC;
    insn->op = (uint16_t)compact;
    insn->def = REG_ZERO;
    insn->uses[0] = low == REG_ZERO ? high : low;
    insn->uses[1] = low == REG_ZERO ? REG_ZERO : high;
    return true;
}

void late_fuse_comparison(const mach_function *function, mach_block *block)
{
    enum { REACH = 8 };
    mach_insn *branch = late_last(block);
    unsigned compact = forms[branch->op].compact;
    bool if_set = compact == OP_BNEC || compact == OP_BNEZC;
    mach_register flag = branch->uses[0];
    if (!(if_set || compact == OP_BEQC || compact == OP_BEQZC) || branch->uses[1] != REG_ZERO ||
        (late_live_out(function, block) & BIT(flag)))
        return;
    register_set changed = 0;
    for (uint32_t i = block->count - 1; i-- && block->count - i <= REACH;) {
        const mach_insn *insn = &block->insns[i];
        mach_effects effects = mach_effects_of(function, insn);
        if (insn->def == flag && (insn->op == OP_SLT || insn->op == OP_SLTU) && count_ones(effects.reads) == 2 &&
            !(effects.reads & changed)) {
            unsigned if_less = insn->op == OP_SLT ? OP_BLTC : OP_BLTUC;
            branch->op = (uint16_t)(if_set ? if_less : forms[if_less].inverse);
            memcpy(branch->uses, insn->uses, sizeof branch->uses);
            late_remove(block, i);
            return;
        }
        if ((effects.reads | effects.writes) & BIT(flag))
            return;
        changed |= effects.writes;
    }
}

uint32_t late_new_label(mach_function *function)
{
    return late_add_block(function, 0, NONE);
}

void late_put_label(late_writer *writer, uint32_t block)
{
    late_put(writer, MACH_LABEL, REG_ZERO, REG_ZERO, REG_ZERO, 0)->reference = mach_reference(REFERS_TO_BLOCK, block);
}

void late_put_nop(late_writer *writer)
{
    late_put(writer, OP_NOP, REG_ZERO, REG_ZERO, REG_ZERO, 0);
}

void late_put_branch(late_writer *writer, unsigned op, mach_register first, mach_register second, uint32_t block)
{
    late_put(writer, op, REG_ZERO, first, second, 0)->reference = mach_reference(REFERS_TO_BLOCK, block);
}

uint32_t late_insn_size(const mach_function *function, const mach_insn *insn)
{
    if (!mach_is_pseudo(insn) || insn->op == MACH_SAVE || insn->op == MACH_RESTORE)
        return 4;
    return insn->op == MACH_ASSEMBLY ? mach_site_of(function, insn)->most_bytes : 0;
}

void late_measure(mach_function *function)
{
    uint64_t offset = 0;
    FOR_EACH (const mach_insn, insn, function->code.insns) {
        if (!mach_is_pseudo(insn))
            offset += 4;
        else if (insn->op == MACH_LABEL)
            late_block(function, mach_reference_index(insn->reference))->offset = (uint32_t)offset;
        else
            offset += late_insn_size(function, insn);
    }
    function->code.size = (uint32_t)offset;
}

static bool is_local_branch(const mach_insn *insn)
{
    return mach_row_has(insn, ISA_TRANSFERS) && mach_reference_kind(insn->reference) == REFERS_TO_BLOCK;
}

bool late_branch_reaches(const mach_function *function, const mach_insn *insn, uint32_t offset, unsigned margin)
{
    /* No form reaches further than bc, so where sizes are only bounds the assembler is left to judge it. */
    if (!is_local_branch(insn) || insn->op == OP_J || (insn->op == OP_BC && function->late->has_assembly))
        return true;
    const isa_operand *operand = isa_operand_at(insn->op, isa_operand_count(insn->op) - 1);
    int32_t distance = (int32_t)(late_block(function, mach_reference_index(insn->reference))->offset - (offset + 4));
    /* microMIPS has half the range, and its code is no longer than the standard code that it is made from. */
    margin += function->target->encoding == ENCODING_MICROMIPS;
    return fits_signed(distance, operand->width + operand->scale - margin);
}

/* Says that $sp has moved down by `room` from where it is in `state`, and whether $ra has been put there. */
static void describe_detour(late_writer *writer, unwinder *frame, unwind_state state, int32_t room, bool holds_ra)
{
    if (!frame)
        return;
    int32_t place = frame->places[REG_RA];
    if (holds_ra && !(state.saved & BIT(REG_RA)))
        frame->places[REG_RA] = -(state.offset + room);
    state.saved |= holds_ra ? BIT(REG_RA) : 0;
    state.offset += state.base == REG_SP ? room : 0;
    frame->current = state;
    late_describe_frame(frame, writer);
    frame->places[REG_RA] = place;
}

/* Jumps by adding the distance to the return address of a bal. That needs neither an absolute address nor $gp. */
static void put_relative_jump(late_writer *writer, unwinder *frame, uint32_t to)
{
    enum { ROOM = 16 };
    mach_function *function = writer->function;
    uint32_t anchor = late_new_label(function), target = mach_reference(REFERS_TO_BLOCK, to);
    unsigned add = late_pointer_op(function, OP_ADDIU, OP_DADDIU);
    unwind_state around = frame ? frame->described : (unwind_state){0};
    /* The slot of the branch may have changed the frame, which is by now as the target expects it. */
    unwind_state state = frame && frame->entries[to].base != REG_ZERO ? frame->entries[to] : around;
    describe_detour(writer, frame, state, 0, false);
    late_put_sum(writer, REG_SP, REG_SP, -ROOM);
    describe_detour(writer, frame, state, ROOM, false);
    late_put_store(writer, REG_RA, REG_SP, 0);
    describe_detour(writer, frame, state, ROOM, true);
    late_modify(late_put(writer, OP_LUI, REG_AT, REG_ZERO, REG_ZERO, (int32_t)anchor), MOD_DISTANCE_HI, target);
    late_put_branch(writer, OP_BAL, REG_ZERO, REG_ZERO, anchor);
    late_modify(late_put(writer, add, REG_AT, REG_AT, REG_ZERO, (int32_t)anchor), MOD_DISTANCE_LO, target);
    late_put_label(writer, anchor);
    late_put(writer, late_pointer_op(function, OP_ADDU, OP_DADDU), REG_AT, REG_AT, REG_RA, 0);
    late_put_load(writer, REG_RA, REG_SP, 0);
    late_put(writer, function->target->hazard_jumps ? OP_JR_HB : OP_JR, REG_ZERO, REG_AT, REG_ZERO, 0);
    late_put_sum(writer, REG_SP, REG_SP, ROOM);
    describe_detour(writer, frame, around, 0, false);
}

static void put_far_jump(late_writer *writer, unwinder *frame, uint32_t to)
{
    const target *target = writer->function->target;
    if (target_has(target, HAS_RELEASE6)) {
        late_put_branch(writer, OP_BC, REG_ZERO, REG_ZERO, to);
    } else if (target->pic) {
        put_relative_jump(writer, frame, to);
    } else {
        late_put_branch(writer, OP_J, REG_ZERO, REG_ZERO, to);
        late_put_nop(writer);
    }
}

/* Writes a far jump, with an inverted branch around it if the original was conditional. Returns the label of the
 * jump. */
static uint32_t put_long_branch(late_writer *writer, unwinder *frame, const mach_insn *branch, const mach_insn *slot)
{
    uint32_t after = NONE;
    writer->location = branch->location;
    if (mach_is_branch(branch)) {
        after = late_new_label(writer->function);
        mach_insn *inverse = late_put_insn(writer, branch);
        inverse->op = forms[branch->op].inverse;
        inverse->reference = mach_reference(REFERS_TO_BLOCK, after);
        if (isa_has(branch->op, ISA_LIKELY))
            late_put_nop(writer);
    }
    if (slot && (slot->op != OP_NOP || after != NONE))
        late_put_insn(writer, slot);
    uint32_t jump = late_new_label(writer->function);
    late_put_label(writer, jump);
    put_far_jump(writer, frame, mach_reference_index(branch->reference));
    if (after != NONE)
        late_put_label(writer, after);
    return jump;
}

/* Redirects a branch to the last far jump with the same target, if that is near enough to stay in range as the code
 * grows. */
static bool share_far_jump(late_writer *writer, const mach_insn *branch, uint32_t offset, uint32_t jump)
{
    enum { SHARING_MARGIN = 4 };
    mach_insn near = *branch;
    near.reference = mach_reference(REFERS_TO_BLOCK, jump);
    if (!late_branch_reaches(writer->function, &near, offset, SHARING_MARGIN))
        return false;
    late_put_insn(writer, &near);
    return true;
}

bool late_lengthen_branches(mach_function *function, unsigned round)
{
    enum { SHORTEST_RANGE = 1 << 16, MARGIN_LIMIT = 8, SHARING_ROUNDS = 2 };
    mach_code *code = &function->code;
    if (code->size < SHORTEST_RANGE)
        return false;
    uint32_t offset = 0;
    bool all_reach = true;
    FOR_EACH (const mach_insn, insn, code->insns) {
        all_reach &= late_branch_reaches(function, insn, offset, 0);
        offset += late_insn_size(function, insn);
    }
    if (all_reach)
        return false;

    /* Each round leaves a wider margin for the growth, so that there are few of them. */
    insn_vector longer = {0};
    RESERVE(function->arena, longer, code->insns.count + code->insns.count / 8);
    late_writer writer = {function, &longer, 0};
    uint32_t *far_jumps = arena_indices(function->arena, function->blocks.count); /* the last to each block */
    unwinder *frame = function->frame.is_described ? late_start_unwinding(function) : NULL;
    offset = 0;
    for (uint32_t i = 0; i < code->insns.count; offset += late_insn_size(function, &code->insns.items[i++])) {
        const mach_insn *insn = &code->insns.items[i];
        if (frame)
            late_follow_marker(frame, insn);
        if (late_branch_reaches(function, insn, offset, MIN(round, MARGIN_LIMIT))) {
            late_put_insn(&writer, insn);
            continue;
        }
        if (insn->op == OP_BC)
            guard_refuse(function->arena->guard, "it is too large for its branches");
        uint32_t *jump = &far_jumps[mach_reference_index(insn->reference)];
        if (round < SHARING_ROUNDS && *jump != NONE && share_far_jump(&writer, insn, offset, *jump))
            continue;
        bool has_slot = isa_has(insn->op, ISA_DELAY_SLOT);
        *jump = put_long_branch(&writer, frame, insn, has_slot ? insn + 1 : NULL);
        late_block(function, *jump)->offset = offset;
        i += has_slot;
        offset += 4 * has_slot;
    }
    code->insns = longer;
    return true;
}
