/* Expands branches on comparisons, calls through the GOT, and the transfers of control that microMIPS lacks. */
#include "asm/expansions/expand.h"

static const struct {
    uint16_t op, opposite, likely;
} branches[] = {
    {OP_BEQ, OP_BNE, OP_BEQL},    {OP_BNE, OP_BEQ, OP_BNEL},    {OP_BGEZ, OP_BLTZ, OP_BGEZL},
    {OP_BLTZ, OP_BGEZ, OP_BLTZL}, {OP_BGTZ, OP_BLEZ, OP_BGTZL}, {OP_BLEZ, OP_BGTZ, OP_BLEZL},
};

static size_t branch_index(isa_op op)
{
    size_t i = 0;
    while (branches[i].op != op)
        i++;
    return i;
}

/* microMIPS has no branch that annuls its slot.  Where the slot is the user's, the opposite branch skips it. */
static void imitate_likely(assembler *as, const char *name, const unsigned *regs, unsigned count, asm_operand target)
{
    static const struct {
        const char *likely, *plain, *opposite;
    } forms[] = {
        {"beql", "beq", "bne"},        {"bnel", "bne", "beq"},        {"beqzl", "beqz", "bnez"},
        {"bnezl", "bnez", "beqz"},     {"bgezl", "bgez", "bltz"},     {"bltzl", "bltz", "bgez"},
        {"bgtzl", "bgtz", "blez"},     {"blezl", "blez", "bgtz"},     {"bc1fl", "bc1f", "bc1t"},
        {"bc1tl", "bc1t", "bc1f"},     {"bc2fl", "bc2f", "bc2t"},     {"bc2tl", "bc2t", "bc2f"},
        {"bgezall", "bgezal", "bltz"}, {"bltzall", "bltzal", "bgez"},
    };
    size_t i = 0;
    while (strcmp(forms[i].likely, name) != 0)
        i++;
    int64_t values[] = {count > 0 ? regs[0] : 0, count > 1 ? regs[1] : 0, 0};
    bool user_fills_slot = as->mode.no_reorder;
    bool calls = strstr(name, "al");
    asm_begin_noreorder(as);
    if (user_fills_slot) {
        asm_symbol *skip = asm_new_skip_label(as);
        asm_build_named(as, forms[i].opposite, values, count + 1, false, &(asm_operand){.value = {skip, 0}});
        asm_build_nop(as);
        asm_build_with(as, calls ? OP_BAL : OP_B, 0, 0, target);
        as->label_after_next = skip;
    } else {
        const char *plain = calls && !as->mode.insn32 ? arena_printf(as->arena, "%ss", forms[i].plain) : forms[i].plain;
        asm_build_named(as, plain, values, count + 1, false, &target);
        asm_build_nop(as);
    }
    asm_end_noreorder(as);
}

static void branch(assembler *as, const asm_pseudo *pseudo, isa_op op, unsigned first, unsigned second)
{
    if (pseudo->variant & LIKELY)
        op = branches[branch_index(op)].likely;
    if (pseudo->variant & LIKELY && as->encoding == ENCODING_MICROMIPS)
        imitate_likely(as, isa_rows[op].mnemonic, (unsigned[]){first, second}, isa_operand_count(op) - 1,
                       pseudo->address);
    else
        asm_build_with(as, op, first, second, pseudo->address);
}

void asm_expand_branch_likely(assembler *as, const asm_pseudo *pseudo)
{
    imitate_likely(as, pseudo->name, pseudo->regs, pseudo->register_count, pseudo->address);
}

void asm_expand_branch_equal(assembler *as, const asm_pseudo *pseudo)
{
    if (pseudo->number)
        asm_load_constant(as, asm_use_at(as), pseudo->number, true);
    branch(as, pseudo, pseudo->op, pseudo->regs[0], pseudo->number ? as->mode.at : pseudo->regs[1]);
}

/* The rest of these take the branch if a comparison for "less" holds, or under NEGATED if it does not. */
static void branch_on(assembler *as, const asm_pseudo *pseudo, isa_op op, unsigned first, unsigned second)
{
    branch(as, pseudo, pseudo->variant & NEGATED ? branches[branch_index(op)].opposite : op, first, second);
}

static void branch_on_known(assembler *as, const asm_pseudo *pseudo, bool holds)
{
    if (holds != ((pseudo->variant & NEGATED) != 0)) {
        asm_warn(as, asm_here(as), "this branch is always taken");
        asm_build_with(as, OP_B, 0, 0, pseudo->address);
    } else if (pseudo->variant & LIKELY) {
        branch(as, pseudo, OP_BNE, REG_ZERO, REG_ZERO);
    } else {
        asm_build_nop(as);
    }
}

static void compare_registers(assembler *as, const asm_pseudo *pseudo)
{
    bool swapped = pseudo->variant & SWAPPED;
    unsigned first = pseudo->regs[0];
    unsigned second = pseudo->regs[1];
    if (first && second) {
        asm_build(as, pseudo->op, asm_use_at(as), swapped ? second : first, swapped ? first : second);
        branch_on(as, pseudo, OP_BNE, as->mode.at, REG_ZERO);
        return;
    }
    bool tests_below_zero = !second != swapped;
    if (!(pseudo->variant & UNSIGNED))
        branch_on(as, pseudo, tests_below_zero ? OP_BLTZ : OP_BGTZ, first | second, 0);
    else if (tests_below_zero)
        branch_on_known(as, pseudo, false);
    else
        branch_on(as, pseudo, OP_BNE, first, second);
}

static void compare_with_number(assembler *as, asm_pseudo pseudo)
{
    bool is_unsigned = pseudo.variant & UNSIGNED;
    int64_t greatest = asm_has_wide_gprs(as) ? INT64_MAX : INT32_MAX;
    unsigned reg = pseudo.regs[0];
    if (pseudo.variant & SWAPPED) { /* n < x is not x < n + 1 */
        if (is_unsigned ? !reg || pseudo.number == -1 : pseudo.number >= greatest) {
            branch_on_known(as, &pseudo, false);
            return;
        }
        pseudo.number = (int64_t)((uint64_t)pseudo.number + 1);
        pseudo.variant ^= NEGATED;
    }
    if (is_unsigned ? pseudo.number == 0 : pseudo.number < -greatest && pseudo.variant & NEGATED) {
        branch_on_known(as, &pseudo, false);
    } else if (pseudo.number == 0) {
        branch_on(as, &pseudo, OP_BLTZ, reg, 0);
    } else if (pseudo.number == 1) {
        branch_on(as, &pseudo, is_unsigned ? OP_BEQ : OP_BLEZ, reg, REG_ZERO);
    } else {
        asm_build_immediate(as, pseudo.op, asm_use_at(as), reg, pseudo.number, asm_has_wide_gprs(as));
        branch_on(as, &pseudo, OP_BNE, as->mode.at, REG_ZERO);
    }
}

void asm_expand_branch_order(assembler *as, const asm_pseudo *pseudo)
{
    if (pseudo->has_number)
        compare_with_number(as, *pseudo);
    else
        compare_registers(as, pseudo);
}

void asm_expand_jump(assembler *as, const asm_pseudo *pseudo)
{
    asm_build_with(as, as->options.pic ? OP_B : OP_J, 0, 0, pseudo->address);
}

static bool restores_gp(const assembler *as)
{
    return as->options.pic && !asm_is_new_abi(as) && as->gp.restore_offset >= 0;
}

static void build_register_call(assembler *as, const asm_pseudo *pseudo, unsigned link, unsigned target,
                                bool may_be_short)
{
    if (as->encoding == ENCODING_STANDARD) {
        asm_build(as, OP_JALR, link, target, 0);
        return;
    }
    /* The slot can be short wherever the assembler fills it. */
    bool short_slot = as->options.pic ? !as->mode.insn32 && (!as->mode.no_reorder || restores_gp(as))
                                      : (pseudo->variant & SHORT_SLOT) != 0;
    const char *mnemonic = short_slot ? "jalrs" : "jalr";
    if (may_be_short && link == REG_RA && !as->mode.insn32 && asm_slot_size(as) != 4)
        asm_build_named(as, mnemonic, (int64_t[]){target}, 1, true, NULL);
    else
        asm_build_named(as, mnemonic, (int64_t[]){link, target}, 2, false, NULL);
}

static void restore_gp(assembler *as)
{
    if (!restores_gp(as)) {
        if (as->options.pic && !asm_is_new_abi(as))
            asm_warn(as, asm_here(as), "without .cprestore, $gp is not restored after this call");
        return;
    }
    if (as->mode.no_reorder)
        asm_build_nop(as);
    asm_build_frame_access(as, asm_has_wide_addresses(as) ? OP_LD : OP_LW, as->gp.reg, as->gp.restore_offset,
                           as->gp.frame_register);
}

static void check_short_slot(assembler *as, const asm_pseudo *pseudo)
{
    if (pseudo->variant & SHORT_SLOT && as->mode.insn32)
        asm_fail(as, as->statement, "there are no 16-bit delay slots under insn32");
}

void asm_expand_call_register(assembler *as, const asm_pseudo *pseudo)
{
    unsigned target = pseudo->regs[pseudo->register_count - 1];
    check_short_slot(as, pseudo);
    if (as->options.pic && target != REG_T9)
        asm_warn(as, asm_here(as), "position-independent code expects to be called through $25");
    build_register_call(as, pseudo, pseudo->register_count == 2 ? pseudo->regs[0] : REG_RA, target, true);
    restore_gp(as);
}

static void load_callee(assembler *as, asm_value callee)
{
    bool gp_is_late = as->options.xgot && asm_gp_is_late(as);
    asm_begin_choice(as, callee.symbol);
    if (as->options.xgot)
        asm_load_far_got(as, REG_T9, RELOC_CALL_HI16, callee);
    else
        asm_load_got(as, REG_T9, RELOC_CALL16, callee);
    asm_build_load_delay(as);
    asm_begin_second(as);
    if (gp_is_late)
        asm_build_nop(as);
    if (asm_is_new_abi(as) && !as->options.xgot)
        asm_load_got(as, REG_T9, RELOC_GOT_DISP, callee);
    else
        asm_load_local(as, REG_T9, callee);
    asm_end_choice(as);
}

void asm_expand_call(assembler *as, const asm_pseudo *pseudo)
{
    asm_value callee = pseudo->address.value;
    check_short_slot(as, pseudo);
    if (!as->options.pic) {
        if (pseudo->variant & SHORT_SLOT)
            asm_build_named(as, "jals", (int64_t[]){0}, 1, false, &pseudo->address);
        else
            asm_build_with(as, OP_JAL, 0, 0, pseudo->address);
        return;
    }
    load_callee(as, callee);
    /* The hint lets the linker call directly.  With addends in place it has nowhere to keep one. */
    bool hints = asm_is_new_abi(as) || !callee.number;
    if (hints && callee.symbol)
        asm_add_fixup(as, callee)->types[0] = (uint8_t)obj_reloc_variant(RELOC_JALR, as->encoding);
    build_register_call(as, pseudo, REG_RA, REG_T9, !hints);
    restore_gp(as);
}

void asm_expand_compact_jump(assembler *as, const asm_pseudo *pseudo)
{
    asm_build(as, OP_JR, pseudo->regs[0], 0, 0);
    if (as->mode.no_reorder)
        asm_build_nop(as);
}

void asm_expand_return_and_pop(assembler *as, const asm_pseudo *pseudo)
{
    if (!as->mode.insn32 || (uint64_t)pseudo->number & ~(uint64_t)0x7c)
        asm_fail(as, as->statement, "expected a multiple of 4 from 0 to 124");
    asm_begin_noreorder(as);
    asm_build(as, OP_JR, REG_RA, 0, 0);
    asm_build(as, OP_ADDIU, REG_SP, REG_SP, pseudo->number);
    asm_end_noreorder(as);
}
