/* Expands arithmetic with any constant, comparisons, rotations, and checked multiplication and division. */
#include "asm/expansions/expand.h"

enum { BREAK_OVERFLOW = 6, BREAK_DIVISION = 7, FP_STATUS = 31 };

/* The last operand in a register, which for a number is $at. */
static unsigned last_in_register(assembler *as, const asm_pseudo *pseudo, bool wide)
{
    if (!pseudo->has_number)
        return pseudo->regs[pseudo->register_count - 1];
    asm_load_constant(as, asm_use_at(as), pseudo->number, wide);
    return as->mode.at;
}

static isa_op immediate_form(isa_op op)
{
    static const uint16_t forms[][2] = {
        {OP_ADD, OP_ADDI},   {OP_SUB, OP_ADDI},   {OP_ADDU, OP_ADDIU},   {OP_SUBU, OP_ADDIU},   {OP_AND, OP_ANDI},
        {OP_DADD, OP_DADDI}, {OP_DSUB, OP_DADDI}, {OP_DADDU, OP_DADDIU}, {OP_DSUBU, OP_DADDIU}, {OP_XOR, OP_XORI},
        {OP_OR, OP_ORI},     {OP_NOR, OP_ORI},    {OP_SLT, OP_SLTI},     {OP_SLTU, OP_SLTIU},
    };
    size_t i = 0;
    while (forms[i][0] != op)
        i++;
    return forms[i][1];
}

static bool build_if_possible(assembler *as, isa_op op, unsigned to, unsigned from, int64_t number)
{
    asm_instance instance;
    if (!asm_find_counterpart(as, op, (int64_t[]){to, from, number}, &instance))
        return false;
    asm_build(as, op, to, from, number);
    return true;
}

void asm_build_immediate(assembler *as, isa_op op, unsigned to, unsigned from, int64_t number, bool wide)
{
    bool subtracts = op == OP_SUB || op == OP_SUBU || op == OP_DSUB || op == OP_DSUBU;
    if (!build_if_possible(as, immediate_form(op), to, from, subtracts ? (int64_t)-(uint64_t)number : number)) {
        asm_load_constant(as, asm_use_at(as), number, wide);
        asm_build(as, op, to, from, as->mode.at);
    } else if (op == OP_NOR) {
        asm_build(as, OP_NOR, to, to, REG_ZERO);
    }
}

void asm_expand_immediate(assembler *as, const asm_pseudo *pseudo)
{
    asm_build_immediate(as, pseudo->op, pseudo->regs[0], pseudo->regs[1], pseudo->number, pseudo->variant & WIDE);
}

void asm_expand_absolute(assembler *as, const asm_pseudo *pseudo)
{
    unsigned to = pseudo->regs[0];
    asm_begin_noreorder(as);
    asm_build_skip(as, OP_BGEZ, pseudo->regs[1], 0, 8);
    if (to == pseudo->regs[1])
        asm_build_nop(as);
    else
        asm_build_move(as, to, pseudo->regs[1]);
    asm_build(as, pseudo->op, to, REG_ZERO, pseudo->regs[1]);
    asm_end_skip(as);
    asm_end_noreorder(as);
}

/* Returns a register that is zero just if the operands are equal. */
static unsigned build_difference(assembler *as, const asm_pseudo *pseudo)
{
    unsigned to = pseudo->regs[0];
    unsigned left = pseudo->regs[1];
    int64_t number = pseudo->number;
    if (pseudo->has_number ? !number : !left || !pseudo->regs[2])
        return left | pseudo->regs[2];
    if (!pseudo->has_number)
        asm_build(as, OP_XOR, to, left, pseudo->regs[2]);
    else if (number < 0 && number > INT16_MIN)
        asm_build(as, asm_has_wide_gprs(as) ? OP_DADDIU : OP_ADDIU, to, left, -number);
    else
        asm_build_immediate(as, OP_XOR, to, left, number, true);
    return to;
}

/* Octeon compares for equality by itself.  Returns false where the general way is no longer. */
static bool build_octeon_equality(assembler *as, const asm_pseudo *pseudo)
{
    bool negated = pseudo->variant & NEGATED;
    int64_t values[] = {pseudo->regs[0], pseudo->regs[1], pseudo->number};
    if (fits_signed(pseudo->number, 10)) {
        asm_build_named(as, negated ? "snei" : "seqi", values, 3, false, NULL);
        return true;
    }
    if (pseudo->number > INT16_MIN && pseudo->number <= UINT16_MAX)
        return false;
    values[2] = last_in_register(as, pseudo, true);
    asm_build_named(as, negated ? "sne" : "seq", values, 3, false, NULL);
    return true;
}

void asm_expand_equality(assembler *as, const asm_pseudo *pseudo)
{
    unsigned to = pseudo->regs[0];
    bool negated = pseudo->variant & NEGATED;
    if (pseudo->number && !pseudo->regs[1]) {
        asm_warn(as, asm_here(as), "this is always %s", negated ? "true" : "false");
        if (negated)
            asm_build(as, asm_has_wide_gprs(as) ? OP_DADDIU : OP_ADDIU, to, REG_ZERO, 1);
        else
            asm_build_move(as, to, REG_ZERO);
        return;
    }
    if (pseudo->number && as->machine & BIT(VENDOR_OCTEON) && build_octeon_equality(as, pseudo))
        return;
    unsigned difference = build_difference(as, pseudo);
    if (negated)
        asm_build(as, OP_SLTU, to, REG_ZERO, difference);
    else
        asm_build(as, OP_SLTIU, to, difference, 1);
}

void asm_expand_order(assembler *as, const asm_pseudo *pseudo)
{
    unsigned to = pseudo->regs[0];
    if (pseudo->variant & SWAPPED)
        asm_build(as, pseudo->op, to, last_in_register(as, pseudo, true), pseudo->regs[1]);
    else if (pseudo->has_number)
        asm_build_immediate(as, pseudo->op, to, pseudo->regs[1], pseudo->number, true);
    else
        asm_build(as, pseudo->op, to, pseudo->regs[1], pseudo->regs[2]);
    if (pseudo->variant & NEGATED)
        asm_build(as, OP_XORI, to, to, 1);
}

void asm_expand_trap(assembler *as, const asm_pseudo *pseudo)
{
    asm_build(as, pseudo->op, pseudo->regs[0], last_in_register(as, pseudo, true), 0);
}

static void rotate_by_number(assembler *as, const asm_pseudo *pseudo)
{
    bool wide = pseudo->variant & WIDE;
    bool left = pseudo->variant & LEFT;
    unsigned bits = wide ? 64 : 32;
    unsigned amount = (unsigned)pseudo->number % bits;
    unsigned rightward = left ? (bits - amount) % bits : amount;
    int64_t values[] = {pseudo->regs[0], pseudo->regs[1], rightward % 32};
    const char *rotate = !wide ? "ror" : rightward < 32 ? "dror" : "dror32";
    isa_op shifts[] = {wide ? OP_DSRL : OP_SRL, wide ? OP_DSLL : OP_SLL};
    asm_instance instance;
    if (asm_find_form(as, rotate, values, 3, false, &instance)) {
        asm_build_named(as, rotate, values, 3, false, NULL);
    } else if (!amount) {
        asm_build(as, shifts[0], pseudo->regs[0], pseudo->regs[1], 0);
    } else {
        asm_build_shift(as, shifts[left], asm_use_at(as), pseudo->regs[1], amount);
        asm_build_shift(as, shifts[!left], pseudo->regs[0], pseudo->regs[1], bits - amount);
        asm_build(as, OP_OR, pseudo->regs[0], pseudo->regs[0], as->mode.at);
    }
}

static void rotate_by_register(assembler *as, const asm_pseudo *pseudo)
{
    bool wide = pseudo->variant & WIDE;
    bool left = pseudo->variant & LEFT;
    unsigned to = pseudo->regs[0];
    unsigned from = pseudo->regs[1];
    isa_op subtract = wide ? OP_DSUBU : OP_SUBU;
    int64_t values[] = {to, from, pseudo->regs[2]};
    const char *rotate = wide ? "drorv" : "rorv";
    asm_instance instance;
    if (asm_find_form(as, rotate, values, 3, false, &instance)) {
        if (left) {
            values[2] = to == from ? asm_use_at(as) : to;
            asm_build(as, subtract, values[2], REG_ZERO, pseudo->regs[2]);
        }
        asm_build_named(as, rotate, values, 3, false, NULL);
        return;
    }
    isa_op shifts[] = {wide ? OP_DSRLV : OP_SRLV, wide ? OP_DSLLV : OP_SLLV};
    unsigned at = asm_use_at(as);
    asm_build(as, subtract, at, REG_ZERO, pseudo->regs[2]);
    asm_build(as, shifts[!left], at, from, at);
    asm_build(as, shifts[left], to, from, pseudo->regs[2]);
    asm_build(as, OP_OR, to, to, at);
}

void asm_expand_rotate(assembler *as, const asm_pseudo *pseudo)
{
    (pseudo->has_number ? rotate_by_number : rotate_by_register)(as, pseudo);
}

void asm_expand_byte_align(assembler *as, const asm_pseudo *pseudo)
{
    if (!fits_unsigned((uint64_t)pseudo->number, 2))
        asm_fail(as, as->statement, "expected a position from 0 to 3");
    if (pseudo->number == 0)
        asm_build_nop(as);
    else if (pseudo->number == 2)
        asm_build_named(as, "packrl.ph", (int64_t[]){pseudo->regs[0], pseudo->regs[0], pseudo->regs[1]}, 3, false,
                        NULL);
    else
        asm_build_named(as, "balign", (int64_t[]){pseudo->regs[0], pseudo->regs[1], pseudo->number}, 3, false, NULL);
}

/* MIPS I converts with the rounding mode set to "toward zero". */
void asm_expand_truncate(assembler *as, const asm_pseudo *pseudo)
{
    unsigned saved = pseudo->regs[2];
    if (as->mode.cpu->architecture != ARCH_MIPS1) {
        asm_build(as, pseudo->op == OP_CVT_W_S ? OP_TRUNC_W_S : OP_TRUNC_W_D, pseudo->regs[0], pseudo->regs[1], 0);
        return;
    }
    unsigned at = asm_use_at(as);
    asm_begin_noreorder(as);
    asm_build(as, OP_CFC1, saved, FP_STATUS, 0);
    asm_build(as, OP_CFC1, saved, FP_STATUS, 0);
    asm_build_nop(as);
    asm_build(as, OP_ORI, at, saved, 3);
    asm_build(as, OP_XORI, at, at, 2);
    asm_build(as, OP_CTC1, at, FP_STATUS, 0);
    asm_build_nop(as);
    asm_build(as, pseudo->op, pseudo->regs[0], pseudo->regs[1], 0);
    asm_build(as, OP_CTC1, saved, FP_STATUS, 0);
    asm_build_nop(as);
    asm_end_noreorder(as);
}

void asm_expand_multiply(assembler *as, const asm_pseudo *pseudo)
{
    bool wide = pseudo->variant & WIDE;
    if (!pseudo->has_number && as->mode.cpu->family == FAMILY_R5900) {
        asm_build_named(as, "multu", (int64_t[]){pseudo->regs[0], pseudo->regs[1], pseudo->regs[2]}, 3, false, NULL);
        return;
    }
    isa_op op = pseudo->has_number ? pseudo->op : wide ? OP_DMULTU : OP_MULTU;
    asm_build(as, op, pseudo->regs[1], last_in_register(as, pseudo, wide), 0);
    asm_build(as, OP_MFLO, pseudo->regs[0], 0, 0);
}

void asm_expand_checked_multiply(assembler *as, const asm_pseudo *pseudo)
{
    bool wide = pseudo->variant & WIDE;
    bool is_signed = !(pseudo->variant & UNSIGNED);
    unsigned to = pseudo->regs[0];
    unsigned at = asm_use_at(as);
    asm_begin_noreorder(as);
    asm_build(as, pseudo->op, pseudo->regs[1], last_in_register(as, pseudo, wide), 0);
    if (is_signed) {
        asm_build(as, OP_MFLO, to, 0, 0);
        asm_build(as, wide ? OP_DSRA32 : OP_SRA, to, to, 31);
    }
    asm_build(as, OP_MFHI, at, 0, 0);
    if (!is_signed)
        asm_build(as, OP_MFLO, to, 0, 0);

    unsigned left = is_signed ? to : at;
    unsigned right = is_signed ? at : REG_ZERO;
    if (as->options.traps) {
        asm_build(as, OP_TNE, left, right, BREAK_OVERFLOW);
    } else {
        asm_build_skip(as, OP_BEQ, left, right, 8);
        asm_build_nop(as);
        asm_build(as, OP_BREAK, BREAK_OVERFLOW, 0, 0);
        asm_end_skip(as);
    }
    asm_end_noreorder(as);
    if (is_signed)
        asm_build(as, OP_MFLO, to, 0, 0);
}

/* Starts the division, in the slot of the check for zero.  The caller has begun `.set noreorder`. */
static void divide_unless_zero(assembler *as, const asm_pseudo *pseudo, bool ends_noreorder)
{
    if (as->options.traps)
        asm_build(as, OP_TEQ, pseudo->regs[2], REG_ZERO, BREAK_DIVISION);
    else
        asm_build_skip(as, OP_BNE, pseudo->regs[2], REG_ZERO, 8);
    asm_build(as, pseudo->op, pseudo->regs[1], pseudo->regs[2], 0);
    if (ends_noreorder)
        asm_end_noreorder(as);
    if (!as->options.traps)
        asm_build(as, OP_BREAK, BREAK_DIVISION, 0, 0);
    asm_end_skip(as);
}

/* Stops the least number from being divided by -1, and ends `.set noreorder`. */
static void check_quotient(assembler *as, const asm_pseudo *pseudo)
{
    bool wide = pseudo->variant & WIDE;
    unsigned at = asm_use_at(as);
    asm_load_constant(as, at, -1, wide);
    asm_build_skip(as, OP_BNE, pseudo->regs[2], at, (as->options.traps ? 8 : 16) + (wide ? 4 : 0));
    if (wide) {
        asm_load_constant(as, at, 1, true);
        asm_build_shift(as, OP_DSLL, at, at, 63);
    } else {
        asm_build(as, OP_LUI, at, 0x8000, 0);
    }
    if (as->options.traps) {
        asm_build(as, OP_TEQ, pseudo->regs[1], at, BREAK_OVERFLOW);
    } else {
        asm_build_skip(as, OP_BNE, pseudo->regs[1], at, 8);
        asm_build_nop(as);
    }
    asm_end_noreorder(as);
    if (!as->options.traps)
        asm_build(as, OP_BREAK, BREAK_OVERFLOW, 0, 0);
    asm_end_skip(as);
}

void asm_expand_divide(assembler *as, const asm_pseudo *pseudo)
{
    bool wide = pseudo->variant & WIDE;
    bool is_signed = !(pseudo->variant & UNSIGNED);
    bool wants_remainder = pseudo->variant & REMAINDER;
    unsigned to = pseudo->regs[0];
    if (pseudo->has_number ? !pseudo->number : is_signed && !pseudo->regs[2]) {
        asm_warn(as, asm_here(as), "division by zero");
        if (as->options.traps)
            asm_build(as, OP_TEQ, REG_ZERO, REG_ZERO, BREAK_DIVISION);
        else
            asm_build(as, OP_BREAK, BREAK_DIVISION, 0, 0);
        return;
    }
    if (pseudo->number == 1 || (pseudo->number == -1 && is_signed)) {
        if (wants_remainder || pseudo->number == 1)
            asm_build_move(as, to, wants_remainder ? REG_ZERO : pseudo->regs[1]);
        else
            asm_build(as, wide ? OP_DSUB : OP_SUB, to, REG_ZERO, pseudo->regs[1]);
        return;
    }
    if (pseudo->has_number) {
        asm_build(as, pseudo->op, pseudo->regs[1], last_in_register(as, pseudo, wide), 0);
    } else {
        asm_begin_noreorder(as);
        divide_unless_zero(as, pseudo, !is_signed);
        if (is_signed)
            check_quotient(as, pseudo);
    }
    asm_build(as, wants_remainder ? OP_MFHI : OP_MFLO, to, 0, 0);
}

void asm_expand_move_pair(assembler *as, const asm_pseudo *pseudo)
{
    if (!as->mode.insn32)
        asm_fail(as, as->statement, "these registers do not suit 'movep'");
    asm_build_move(as, pseudo->regs[0], pseudo->regs[2]);
    asm_build_move(as, pseudo->regs[1], pseudo->regs[3]);
}
