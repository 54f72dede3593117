/* Rules for `float` and `double`.
 *
 * The host computes what is folded, so that is done only where every IEEE machine agrees: no operand or result is a
 * NaN, whose bits differ on MIPS, and no conversion overflows.  Constrained operations are calls, and never come here.
 */
#include "opt/fold/folder.h"

#include <math.h>

static bool is_folded(type_id type)
{
    return type == TYPE_F32 || type == TYPE_F64;
}

static bool number_of(const folder *self, ir_value value, double *number)
{
    int64_t bits;
    if (!is_folded(fold_type(self, value)) || !fold_is_constant(self, value, &bits))
        return false;
    float single;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    memcpy(number, &bits, sizeof *number);
    *number = fold_type(self, value) == TYPE_F32 ? single : *number;
    return true;
}

/* Gives NONE for a number that some MIPS processors treat in a way of their own. */
static ir_value constant_of(folder *self, type_id type, double number)
{
    float single = (float)number;
    int kind = type == TYPE_F32 ? fpclassify(single) : fpclassify(number);
    if (kind == FP_NAN || (self->owner->target->cpu->family == FAMILY_R5900 && kind != FP_NORMAL && kind != FP_ZERO))
        return NONE;
    uint32_t single_bits;
    int64_t bits;
    memcpy(&single_bits, &single, sizeof single_bits);
    memcpy(&bits, &number, sizeof bits);
    return fold_constant(self, type, type == TYPE_F32 ? single_bits : bits);
}

/* A double has over twice the digits of a float, so rounding to it first never changes the float that results. */
static ir_value evaluate(folder *self, const ir_node *node, double left, double right)
{
    switch (node->op) {
    case IR_FADD: return constant_of(self, node->type, left + right);
    case IR_FSUB: return constant_of(self, node->type, left - right);
    case IR_FMUL: return constant_of(self, node->type, left * right);
    case IR_FDIV: return right != 0 ? constant_of(self, node->type, left / right) : NONE;
    default: return NONE;
    }
}

static bool has_exact_reciprocal(double number)
{
    enum { FRACTION_BITS = 52 };
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return !(bits & low_mask(FRACTION_BITS)) && isnormal((float)number) && isnormal((float)(1 / number));
}

static ir_value with_constant(folder *self, const ir_node *node, ir_value value, double number)
{
    bool ignores_sign = node->flags & IR_NO_SIGNED_ZEROS;
    if (node->op == IR_FADD || node->op == IR_FSUB)
        return number == 0 && (ignores_sign || (signbit(number) != 0) == (node->op == IR_FADD)) ? value : NONE;
    if (node->op != IR_FREM && number == 1)
        return value;
    if (node->op == IR_FMUL && number == 2)
        return fold_flagged(self, IR_FADD, value, value, node->flags);
    if (node->op == IR_FDIV && has_exact_reciprocal(number))
        return fold_flagged(self, IR_FMUL, value, constant_of(self, node->type, 1 / number), node->flags);
    return NONE;
}

static ir_value arithmetic(folder *self, const ir_node *node)
{
    double left;
    double right;
    bool has_left = number_of(self, node->a, &left);
    if (number_of(self, node->b, &right))
        return has_left ? evaluate(self, node, left, right) : with_constant(self, node, node->a, right);
    if (has_left && (node->op == IR_FADD || node->op == IR_FMUL))
        return with_constant(self, node, node->b, left);
    if (fold_op(self, node->b) == IR_FNEG && (node->op == IR_FADD || node->op == IR_FSUB))
        return fold_flagged(self, node->op == IR_FADD ? IR_FSUB : IR_FADD, node->a, fold_at(self, node->b).a,
                            node->flags);
    if (fold_op(self, node->a) == IR_FNEG && node->op == IR_FADD)
        return fold_flagged(self, IR_FSUB, node->b, fold_at(self, node->a).a, node->flags);
    return NONE;
}

ir_value fold_as_single(folder *self, ir_value value)
{
    ir_node node = fold_at(self, value);
    double number;
    if (node.op == IR_FLOAT_RESIZE && node.type == TYPE_F64 && fold_type(self, node.a) == TYPE_F32)
        return node.a;
    bool is_exact = node.type == TYPE_F64 && number_of(self, value, &number) && (double)(float)number == number;
    return is_exact ? constant_of(self, TYPE_F32, number) : NONE;
}

/* The same operation on floats, if both its operands are floats that were widened. */
static ir_value on_singles(folder *self, ir_node node)
{
    node.a = fold_as_single(self, node.a);
    node.b = node.a == NONE ? NONE : fold_as_single(self, node.b);
    node.type = node.op == IR_FCOMPARE ? TYPE_I1 : TYPE_F32;
    return node.b == NONE ? NONE : fold_node(self, node);
}

static ir_value comparison(folder *self, const ir_node *node)
{
    double left;
    double right;
    bool has_left = number_of(self, node->a, &left);
    bool has_right = number_of(self, node->b, &right);
    unsigned possible = fold_possible_outcomes(self, node->a, node->b);
    if ((has_left && isnan(left)) || (has_right && isnan(right)))
        possible = IR_UNORDERED;
    else if (has_left && has_right)
        possible = left < right ? IR_LESS : left > right ? IR_GREATER : IR_EQUAL;
    else if (node->a == node->b)
        possible = IR_EQUAL | IR_UNORDERED;
    else if (has_right && isinf(right))
        possible &= right > 0 ? ~IR_GREATER : ~IR_LESS;
    else if (has_right && right <= 0 && is_intrinsic(ir_node_at(self->function, node->a), INTRINSIC_FABS))
        possible &= ~IR_LESS;
    if (!(node->variant & possible) || !(possible & ~node->variant))
        return fold_truth(self, node->variant & possible);
    return on_singles(self, *node);
}

static ir_value to_integer(folder *self, const ir_node *node, double number)
{
    bool is_signed = node->op == IR_FLOAT_TO_SIGNED;
    double end = 2 * (double)BIT(type_width(node->type) - 1) / (is_signed ? 2 : 1);
    if (!(number < end) || !(is_signed ? number >= -end : number > -1))
        return NONE;
    return fold_constant(self, node->type, is_signed ? (int64_t)number : (int64_t)(uint64_t)number);
}

static ir_value from_integer(folder *self, const ir_node *node)
{
    int64_t number;
    bool is_signed = node->op == IR_SIGNED_TO_FLOAT;
    if (!fold_is_constant(self, node->a, &number)) {
        /* The machine converts only signed numbers. */
        bool is_small = !is_signed && type_has_facts(fold_type(self, node->a)) && fold_is_not_negative(self, node->a);
        return is_small ? fold_cast(self, IR_SIGNED_TO_FLOAT, node->type, node->a) : NONE;
    }
    uint64_t bits = (uint64_t)number & low_mask(fold_width(self, node->a));
    if (node->type == TYPE_F32)
        return constant_of(self, TYPE_F32, is_signed ? (float)number : (float)bits);
    return constant_of(self, TYPE_F64, is_signed ? (double)number : (double)bits);
}

static ir_value resize(folder *self, const ir_node *node)
{
    ir_node operand = fold_at(self, node->a);
    double number;
    if (number_of(self, node->a, &number))
        return constant_of(self, node->type, number);
    if (node->type != TYPE_F32 || operand.type != TYPE_F64)
        return NONE;
    bool is_basic = ir_has_trait(&operand, TRAIT_FLOAT) && operand.op != IR_FREM && operand.op != IR_FNEG;
    return is_basic && fold_has_one_use(self, node->a) ? on_singles(self, operand) : fold_as_single(self, node->a);
}

/* As with GCC, a square that overflows then leaves errno as it is. */
ir_value fold_power(folder *self, ir_value base, ir_value exponent)
{
    double number;
    if ((self->owner->symbol->attributes & IR_STRICT_FLOAT) || !number_of(self, exponent, &number))
        return NONE;
    return number == 1 ? base : number == 2 ? fold_binary(self, IR_FMUL, base, base) : NONE;
}

ir_value fold_float(folder *self, const ir_node *node)
{
    ir_node operand = fold_at(self, node->a);
    double number;
    if (node->op == IR_FCOMPARE)
        return is_folded(operand.type) ? comparison(self, node) : NONE;
    if (node->op == IR_FLOAT_TO_SIGNED || node->op == IR_FLOAT_TO_UNSIGNED)
        return type_has_facts(node->type) && number_of(self, node->a, &number) ? to_integer(self, node, number) : NONE;
    if (!is_folded(node->type))
        return NONE;
    switch (node->op) {
    case IR_SIGNED_TO_FLOAT:
    case IR_UNSIGNED_TO_FLOAT: return from_integer(self, node);
    case IR_FLOAT_RESIZE: return resize(self, node);
    case IR_FNEG:
        if (operand.op == IR_CONSTANT)
            return fold_constant(self, node->type,
                                 (int64_t)((uint64_t)ir_constant_of(&operand) ^ BIT(type_width(node->type) - 1)));
        return operand.op == IR_FNEG ? operand.a : NONE;
    default: return arithmetic(self, node);
    }
}
