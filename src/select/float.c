/* Selects floating-point arithmetic, comparisons and conversions. */
#include "select/selector.h"

enum { CONTROL_REGISTER = 31 };

#define FORMATS(name) {OP_##name##_S, OP_##name##_D}

static const uint16_t arithmetic_forms[IR_OP_COUNT][2] = {
    [IR_FADD] = FORMATS(ADD),   [IR_FSUB] = FORMATS(SUB), [IR_FMUL] = FORMATS(MUL),
    [IR_FDIV] = FORMATS(DIV),   [IR_FNEG] = FORMATS(NEG), [IR_FABS] = FORMATS(ABS),
    [IR_FSQRT] = FORMATS(SQRT), [IR_FMIN] = FORMATS(MIN), [IR_FMAX] = FORMATS(MAX),
};

static const uint16_t multiply_add_forms[][2] = {FORMATS(MADD), FORMATS(MSUB), FORMATS(NMADD), FORMATS(NMSUB)};
static const uint16_t fused_forms[][2] = {FORMATS(MADDF), FORMATS(MSUBF)};

/* The machine tests the sets of outcomes without "greater"; the others are their opposites. */
static const uint16_t compare_forms[][2][2] = {
    [IR_EQUAL] = {FORMATS(C_EQ), FORMATS(CMP_EQ)},
    [IR_LESS] = {FORMATS(C_OLT), FORMATS(CMP_LT)},
    [IR_LESS | IR_EQUAL] = {FORMATS(C_OLE), FORMATS(CMP_LE)},
    [IR_UNORDERED] = {FORMATS(C_UN), FORMATS(CMP_UN)},
    [IR_UNORDERED | IR_EQUAL] = {FORMATS(C_UEQ), FORMATS(CMP_UEQ)},
    [IR_UNORDERED | IR_LESS] = {FORMATS(C_ULT), FORMATS(CMP_ULT)},
    [IR_UNORDERED | IR_LESS | IR_EQUAL] = {FORMATS(C_ULE), FORMATS(CMP_ULE)},
};

/* The R5900 has no NaNs, and so only these. */
static const uint16_t r5900_compare_forms[] = {OP_C_F_S, [IR_EQUAL] = OP_C_EQ_S, [IR_LESS] = OP_R5900_C_LT_S,
                                               [IR_LESS | IR_EQUAL] = OP_R5900_C_LE_S};

bool select_float_compare(selector *self, const ir_node *compare, mach_register *mask)
{
    bool is_inverted = compare->variant & IR_GREATER;
    type_id type = node_at(self, compare->a)->type;
    unsigned outcomes = compare->variant ^ (is_inverted ? IR_ANY_OUTCOME : 0);
    mach_insn insn = {.op = is_r5900(self) ? r5900_compare_forms[outcomes & ~(unsigned)IR_UNORDERED]
                                           : compare_forms[outcomes][is_release6(self)][type == TYPE_F64]};
    insn.uses[0] = operand(self, compare->a);
    insn.uses[1] = operand(self, compare->b);
    if (mask && is_release6(self))
        *mask = define(self, class_of(type), insn);
    else
        put(self, insn);
    return is_inverted;
}

mach_register select_float_truth(selector *self, const ir_node *compare)
{
    enum { CONDITION_BIT = 23 };
    mach_register mask = REG_ZERO;
    if (target_has(self->target, HAS_CONDITIONAL_MOVE) && !is_release6(self)) {
        mach_register one = put_immediate(self, CLASS_WORD, OP_ADDIU, REG_ZERO, 1);
        unsigned op = select_float_compare(self, compare, NULL) ? OP_MOVT : OP_MOVF;
        return define(self, CLASS_WORD, (mach_insn){.op = (uint16_t)op, .flags = MACH_TIED, .uses = {one, REG_ZERO}});
    }
    bool is_inverted = select_float_compare(self, compare, &mask);
    mach_register bits;
    if (is_release6(self)) {
        bits = put_registers(self, CLASS_WORD, OP_MFC1, mask, REG_ZERO);
    } else {
        bits = put_immediate(self, CLASS_WORD, OP_CFC1, REG_ZERO, CONTROL_REGISTER);
        bits = put_immediate(self, CLASS_WORD, OP_SRL, bits, CONDITION_BIT);
    }
    bits = put_immediate(self, CLASS_WORD, OP_ANDI, bits, 1);
    return is_inverted ? put_immediate(self, CLASS_WORD, OP_XORI, bits, 1) : bits;
}

static mach_register to_general(selector *self, mach_register value, type_id type)
{
    return put_registers(self, class_of(type), type == TYPE_I32 ? OP_MFC1 : OP_DMFC1, value, REG_ZERO);
}

static mach_register from_general(selector *self, mach_register value, type_id type)
{
    bool is_word = type == TYPE_I32;
    return put_registers(self, is_word ? CLASS_SINGLE : CLASS_DOUBLE, is_word ? OP_MTC1 : OP_DMTC1, value, REG_ZERO);
}

static mach_register change_top_bit(selector *self, ir_op op, mach_register bits, type_id type)
{
    mach_class class = class_of(type);
    bool is_word = type == TYPE_I32;
    if (op == IR_FNEG)
        return put_registers(self, class, OP_XOR, bits, select_integer(self, type, is_word ? INT32_MIN : INT64_MIN));
    if (target_has(self->target, HAS_RELEASE2))
        return put_immediate(self, class, is_word ? OP_EXT : OP_DEXTM, bits, mach_two_numbers(0, type_width(type) - 1));
    bits = put_immediate(self, class, is_word ? OP_SLL : OP_DSLL, bits, 1);
    return put_immediate(self, class, is_word ? OP_SRL : OP_DSRL, bits, 1);
}

/* Changes the sign and nothing else, even of a NaN. */
static mach_register change_sign_exactly(selector *self, const ir_node *node)
{
    mach_register value = operand(self, node->a);
    type_id type = type_integer(type_width(node->type));
    if (type_width(type) <= 8 * target_word_size(self->target))
        return from_general(self, change_top_bit(self, node->op, to_general(self, value, type), type), type);
    mach_register high =
        change_top_bit(self, node->op, put_immediate(self, CLASS_WORD, MACH_DOUBLE_HALF, value, 1), TYPE_I32);
    if (target_has(self->target, HAS_RELEASE2))
        return define(self, CLASS_DOUBLE, (mach_insn){.op = OP_MTHC1, .flags = MACH_TIED, .uses = {value, high}});
    return put_registers(self, CLASS_DOUBLE, MACH_JOIN_DOUBLE,
                         put_immediate(self, CLASS_WORD, MACH_DOUBLE_HALF, value, 0), high);
}

static void set_control(selector *self, mach_register value)
{
    put(self, (mach_insn){.op = OP_CTC1, .uses = {value}, .immediate = CONTROL_REGISTER});
}

/* MIPS I converts only by the current rounding mode. */
static mach_register truncate_by_mode(selector *self, mach_register value, type_id from)
{
    enum { MODE_MASK = 3, TOWARDS_ZERO = 1 };
    mach_register control =
        define(self, CLASS_WORD, (mach_insn){.op = OP_CFC1, .flags = MACH_VOLATILE, .immediate = CONTROL_REGISTER});
    mach_register all_set = put_immediate(self, CLASS_WORD, OP_ORI, control, MODE_MASK);
    set_control(self, put_immediate(self, CLASS_WORD, OP_XORI, all_set, MODE_MASK ^ TOWARDS_ZERO));
    value =
        define(self, CLASS_SINGLE,
               (mach_insn){.op = from == TYPE_F64 ? OP_CVT_W_D : OP_CVT_W_S, .flags = MACH_VOLATILE, .uses = {value}});
    set_control(self, control);
    return value;
}

static mach_register truncate(selector *self, mach_register value, type_id from, mach_class class)
{
    static const uint16_t forms[2][2] = {FORMATS(TRUNC_W), FORMATS(TRUNC_L)};
    if (!target_has(self->target, HAS_DOUBLE_ACCESS))
        return truncate_by_mode(self, value, from);
    return put_registers(self, class == CLASS_WORD ? CLASS_SINGLE : CLASS_DOUBLE,
                         is_r5900(self) ? OP_R5900_TRUNC_W_S : forms[class][from == TYPE_F64], value, REG_ZERO);
}

static mach_register convert(selector *self, const ir_node *node)
{
    static const uint16_t from_integers[2][2] = {{OP_CVT_S_W, OP_CVT_D_W}, {OP_CVT_S_L, OP_CVT_D_L}};
    type_id from = node_at(self, node->a)->type;
    mach_class class = class_of(node->type);
    mach_register value = operand(self, node->a);
    switch (node->op) {
    case IR_FLOAT_RESIZE:
        return put_registers(self, class, from == TYPE_F32 ? OP_CVT_D_S : OP_CVT_S_D, value, REG_ZERO);
    case IR_FLOAT_TO_SIGNED: return to_general(self, truncate(self, value, from, class), node->type);
    case IR_SIGNED_TO_FLOAT:
        return put_registers(self, class, from_integers[from == TYPE_I64][class == CLASS_DOUBLE],
                             from_general(self, value, from), REG_ZERO);
    case IR_JOIN_DOUBLE: return put_registers(self, class, MACH_JOIN_DOUBLE, value, operand(self, node->b));
    case IR_DOUBLE_HALF: return put_immediate(self, class, MACH_DOUBLE_HALF, value, node->c);
    default: return type_is_integer(from) ? from_general(self, value, from) : to_general(self, value, node->type);
    }
}

mach_register select_float(selector *self, const ir_node *node)
{
    bool is_double = node->type == TYPE_F64;
    mach_insn insn = {.op = arithmetic_forms[node->op][is_double]};
    if (node->op == IR_FMULADD || node->op == IR_FMA) {
        insn.op = (node->op == IR_FMA ? fused_forms : multiply_add_forms)[node->variant][is_double];
        insn.flags = node->op == IR_FMA ? MACH_TIED : 0;
        for (unsigned i = 0; i < 3; i++)
            insn.uses[(i + 1) % 3] = operand(self, node->operands[i]);
        return define(self, class_of(node->type), insn);
    }
    if (!insn.op)
        return convert(self, node);
    if (node->variant)
        return change_sign_exactly(self, node);
    for (unsigned i = 0; i < ir_ops[node->op].values; i++)
        insn.uses[i] = operand(self, node->operands[i]);
    return define(self, class_of(node->type), insn);
}
