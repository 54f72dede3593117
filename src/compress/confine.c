/* The `confine` pass, which translates a function to MIPS16 while it still has blocks and liveness information.
 *
 * Jumps and branches remain standard instructions until late_finish has run.  Here they only get operands that MIPS16
 * can name: one of its eight registers or, for a branch, also $t8, where comparisons leave their result. */
#include "compress/scratch.h"

enum { COMPARISON_REACH = 4 };

static bool is_comparison(unsigned op)
{
    return op == OP_SLT || op == OP_SLTU || op == OP_SLTI || op == OP_SLTIU || op == OP_XOR || op == OP_XORI;
}

static bool is_equality(unsigned op)
{
    return op == OP_BEQ || op == OP_BNE || op == OP_BEQZ || op == OP_BNEZ;
}

static bool tests_for_zero(const mach_insn *branch)
{
    return is_equality(branch->op) && branch->uses[1] == REG_ZERO && !branch->immediate;
}

/* Leaves a comparison's result in $t8, if only the branch that ends the block needs it. */
static void fuse_comparison(const mach_function *function, mach_block *block)
{
    mach_insn *branch = late_last(block);
    mach_register flag = branch->uses[0];
    if (!tests_for_zero(branch) || flag == REG_ZERO || (late_live_out(function, block) & BIT(flag)))
        return;
    for (uint32_t i = block->count - 1; i-- && block->count - i <= COMPARISON_REACH;) {
        mach_insn *insn = &block->insns[i];
        mach_effects effects = mach_effects_of(function, insn);
        if (is_comparison(insn->op) && insn->def == flag)
            insn->def = branch->uses[0] = REG_T8;
        if (is_comparison(insn->op) || (effects.traits & TRAIT_FIXED) || ((effects.reads | effects.writes) & BIT(flag)))
            return;
    }
}

/* Makes one instruction of two that MIPS16 has something better for.  Nothing later reads the value between them. */
static bool fuse_pair(mach_insn *first, const mach_insn *second)
{
    mach_insn both = {.def = second->def, .location = second->location};
    bool is_plain = !first->modifier && !second->modifier;
    if (first->op == OP_LUI && second->op == OP_ORI && is_plain) {
        both.op = MACH_CONSTANT;
        both.immediate = (int32_t)((uint32_t)first->immediate << 16 | (uint32_t)second->immediate);
    } else if (first->op == OP_SLL && second->op == OP_SRA && first->immediate == second->immediate &&
               (first->immediate == 16 || first->immediate == 24)) {
        both.op = first->immediate == 16 ? OP_SEH : OP_SEB;
        both.uses[0] = first->uses[0];
    } else {
        return false;
    }
    *first = both;
    return true;
}

/* The instruction that leaves in $t8 what a branch must test. */
static mach_insn comparison_for(const mach_insn *branch)
{
    unsigned op = branch->op;
    bool has_number = branch->uses[1] == REG_ZERO;
    mach_insn test = {.def = REG_T8, .uses = {branch->uses[0], branch->uses[1]}, .immediate = branch->immediate};
    if (is_equality(op))
        test.op = has_number ? OP_XORI : OP_XOR;
    else if (op == OP_BLTUC || op == OP_BGEUC)
        test.op = has_number ? OP_SLTIU : OP_SLTU;
    else
        test.op = has_number ? OP_SLTI : OP_SLT;
    test.immediate += op == OP_BLEZ || op == OP_BGTZ;
    return test;
}

static void confine_branch(confiner *self, mach_insn branch)
{
    unsigned op = branch.op;
    if (!tests_for_zero(&branch) || !(mach_is_compact(branch.uses[0]) || branch.uses[0] == REG_T8)) {
        mach_insn test = comparison_for(&branch);
        compress_put_mips16(self, &test);
        scratch_release(self);
        branch.uses[0] = REG_T8;
    }
    bool is_on_zero =
        op == OP_BEQ || op == OP_BEQZ || op == OP_BGEZ || op == OP_BGTZ || op == OP_BGEC || op == OP_BGEUC;
    branch.op = is_on_zero ? OP_BEQZ : OP_BNEZ;
    branch.uses[1] = REG_ZERO;
    branch.immediate = 0;
    late_put_insn(&self->writer, &branch);
}

/* If a register had to be borrowed for the jump's target, it is restored in the delay slot. */
static void confine_jump(confiner *self, mach_insn jump)
{
    const mach_function *function = self->writer.function;
    if (jump.op == MACH_JUMP_REGISTER)
        jump.uses[0] = scratch_source(self, jump.uses[0]);
    else if (mach_site_of(function, &jump)->route == CALL_THROUGH_T9)
        jump.uses[0] = scratch_source(self, REG_T9);
    late_put_insn(&self->writer, &jump);
    if (self->loan_count) {
        scratch_release(self);
        LAST(*self->writer.out).flags |= MACH_IN_SLOT;
    }
    scratch_forget(self, mach_effects_of(function, &jump).writes);
}

/* Unwinding follows the instruction that completes the work.  A store that saves a register through another names
 * it as a third operand. */
static bool confine_frame_code(confiner *self, const mach_insn *insn)
{
    if (insn->op == MACH_COPY) {
        mach_insn copy = *insn;
        copy.uses[0] = mach_is_compact(copy.def) ? copy.uses[0] : scratch_source(self, copy.uses[0]);
        scratch_put(self, copy);
        return true;
    }
    if (!compress_put_mips16(self, insn))
        return false;
    mach_insn *last = &LAST(*self->writer.out);
    last->flags |= MACH_FRAME;
    last->immediate = insn->immediate;
    if (insn->op == OP_SW)
        last->uses[2] = insn->uses[0];
    return true;
}

static bool confine(confiner *self, mach_insn insn)
{
    switch (insn.op) {
    case MACH_CALL:
    case MACH_TAIL_CALL:
    case MACH_JUMP_REGISTER: confine_jump(self, insn); return true;
    case MACH_MOVE_IF:
        insn.uses[1] = scratch_source(self, insn.uses[1]);
        insn.uses[2] = mach_is_compact(insn.def) ? insn.uses[2] : scratch_source(self, insn.uses[2]);
        break;
    case MACH_CHECK_DIVISOR: insn.uses[0] = scratch_source(self, insn.uses[0]); break;
    case MACH_RESTORE:
    case MACH_ASSEMBLY: self->mirrors = 0; break;
    case MACH_SAVE:
    case MACH_RETURN:
    case MACH_BARRIER:
    case OP_B: break;
    default:
        if (!mach_is_branch(&insn))
            return insn.flags & MACH_FRAME ? confine_frame_code(self, &insn) : compress_put_mips16(self, &insn);
        confine_branch(self, insn);
        return true;
    }
    scratch_forget(self, mach_operand_writes(&insn));
    late_put_insn(&self->writer, &insn);
    return true;
}

static const char *confine_block(confiner *self, mach_block *block)
{
    mach_function *function = self->writer.function;
    if (late_ends_in_branch(block))
        fuse_comparison(function, block);
    const register_set *live = late_live_within(function, block);
    self->writer = late_begin(function);
    for (uint32_t i = 0; i < block->count; i++) {
        mach_insn insn = block->insns[i];
        const mach_insn *next = i + 1 < block->count ? &block->insns[i + 1] : NULL;
        self->before = live[i];
        if (next && next->uses[0] == insn.def && (next->def == insn.def || !(live[i + 2] & BIT(insn.def))) &&
            fuse_pair(&insn, next))
            i++;
        self->after = live[i + 1];
        self->taken = mach_operand_reads(&insn) | mach_operand_writes(&insn);
        self->writer.location = insn.location;
        if (!confine(self, insn))
            return compress_name_of(&insn);
        scratch_release(self);
    }
    late_commit(&self->writer, block);
    compress_drop_idle_writes(function, block);
    return NULL;
}

static bool is_only_entry(const mach_function *function, const mach_block *from, uint32_t to)
{
    const mach_block *block = late_block(function, to);
    if (!from || block->entry_count > 1 || late_is_anchored(block))
        return false;
    for (uint32_t i = 0; i < from->exit_count; i++)
        if (from->exits[i].to == to)
            return true;
    return false;
}

const char *compress_confine(mach_function *function)
{
    register_set unsaved = function->callee_saved & ~function->code.saved;
    confiner self = {.writer = late_begin(function), .usable = scratch_lendable(function) & ~unsaved};
    late_survey(function);
    late_find_liveness(function);
    if (function->code.needs_gp && function->gp_source != GP_INHERITED && late_block(function, 0)->entry_count == 1) {
        self.mirrors = BIT(REG_V0);
        self.originals[REG_V0] = REG_GP;
    }
    const mach_block *previous = NULL;
    for (uint32_t number = 0; number != NONE; number = late_block(function, number)->next) {
        mach_block *block = late_block(function, number);
        if (!block->entry_count)
            continue;
        if (number && !is_only_entry(function, previous, number))
            self.mirrors = 0;
        const char *lacking = confine_block(&self, block);
        if (lacking)
            return lacking;
        previous = block;
    }
    return NULL;
}
