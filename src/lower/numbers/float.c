/* Lowers floating-point arithmetic and comparisons.  They use the FPU if it has the type, and otherwise call libgcc.
 * The 16-bit types are computed as float. */
#include "lower/legalise/legaliser.h"

float_format float_format_of(type_id type)
{
    unsigned exponent_bits = type == TYPE_F16 ? 5 : type == TYPE_F64 ? 11 : type == TYPE_F128 ? 15 : 8;
    return (float_format){exponent_bits, type_width(type) - 1 - exponent_bits};
}

static ir_value double_half(legal_builder *builder, ir_value value, unsigned half)
{
    ir_node node = *legal_node(builder, value);
    if (node.op == IR_CONSTANT)
        return legal_constant(builder, TYPE_I32, node.operands[half]);
    if (node.op == IR_JOIN_DOUBLE)
        return node.operands[half];
    return legal_pure(builder, (ir_node){.op = IR_DOUBLE_HALF, .type = TYPE_I32, .a = value, .c = half});
}

static ir_value move_bits(legal_builder *builder, ir_value value, type_id type)
{
    ir_node node = *legal_node(builder, value);
    if (node.op == IR_CONSTANT)
        return legal_constant(builder, type, ir_constant_of(&node));
    return node.op == IR_BITCAST ? node.a : legal_unary(builder, IR_BITCAST, type, value);
}

run float_to_bits(legaliser *self, run value)
{
    type_id type = type_integer(type_width(value.type));
    if (!is_hard_float(self, value.type))
        return (run){type, value.at};
    if (is_single_word(self, type))
        return run_of(self, type, move_bits(self->builder, part(self, value, 0), type));
    run bits = run_new(self, type);
    for (unsigned half = 0; half < 2; half++)
        set_part(self, bits, half, double_half(self->builder, part(self, value, 0), half));
    return bits;
}

run float_from_bits(legaliser *self, run bits, type_id type)
{
    legal_builder *builder = self->builder;
    if (!is_hard_float(self, type))
        return (run){type, bits.at};
    if (is_single_word(self, bits.type))
        return run_of(self, type, move_bits(builder, part(self, bits, 0), type));
    ir_node low = *legal_node(builder, part(self, bits, 0));
    ir_node high = *legal_node(builder, part(self, bits, 1));
    if (low.op == IR_CONSTANT && high.op == IR_CONSTANT)
        return run_integer(self, type, (int64_t)((uint64_t)high.a << 32 | low.a));
    if (low.op == IR_DOUBLE_HALF && high.op == IR_DOUBLE_HALF && low.a == high.a && low.c < high.c)
        return run_of(self, type, low.a);
    ir_node join = {.op = IR_JOIN_DOUBLE, .type = type, .a = part(self, bits, 0), .b = part(self, bits, 1)};
    return run_of(self, type, legal_pure(builder, join));
}

run float_power_of_two(legaliser *self, type_id type, int exponent)
{
    float_format format = float_format_of(type);
    int64_t bias = (int64_t)low_mask(format.exponent_bits - 1);
    run biased = run_integer(self, type_integer(type_width(type)), MIN(exponent + bias, 2 * bias + 1));
    return float_from_bits(self, integer_with(self, IR_SHL, biased, format.fraction_bits), type);
}

/* Before the 2008 rules, neg.fmt and abs.fmt do not just change the sign of a NaN.  FNEG and FABS then have variant 1,
 * which goes through the general registers.  Arithmetic does not keep a NaN's sign, so it may read the cheap form. */
ir_value float_operand(legaliser *self, run value)
{
    ir_node node = *legal_node(self->builder, part(self, value, 0));
    if ((node.op != IR_FNEG && node.op != IR_FABS) || !node.variant)
        return part(self, value, 0);
    node.variant = 0;
    return legal_pure(self->builder, node);
}

run float_change_sign(legaliser *self, ir_op negate_or_absolute, run value, unsigned flags)
{
    if (is_hard_float(self, value.type) && legal_node(self->builder, part(self, value, 0))->op != IR_CONSTANT) {
        ir_node node = {.op = (uint8_t)negate_or_absolute, .type = value.type, .a = part(self, value, 0)};
        node.variant = !self->target->abs2008 && !(flags & IR_NO_NANS);
        return run_of(self, value.type, legal_pure(self->builder, node));
    }
    run bits = float_to_bits(self, value);
    run sign = run_single_bit(self, bits.type, type_width(bits.type) - 1);
    bits = negate_or_absolute == IR_FNEG ? integer_binary(self, IR_XOR, bits, sign)
                                         : integer_binary(self, IR_AND, bits, integer_with(self, IR_XOR, sign, -1));
    return float_from_bits(self, bits, value.type);
}

static ir_value hard_binary(legaliser *self, ir_op op, run left, run right, unsigned flags)
{
    ir_node node = {.op = (uint8_t)op, .flags = (uint8_t)flags, .type = left.type};
    node.a = float_operand(self, left);
    node.b = float_operand(self, right);
    if (op == IR_FADD && legal_node(self->builder, node.a)->op == IR_FNEG) {
        ir_value negated = node.a;
        node.a = node.b;
        node.b = negated;
    }
    if ((op == IR_FADD || op == IR_FSUB) && legal_node(self->builder, node.b)->op == IR_FNEG) {
        node.op = op == IR_FADD ? IR_FSUB : IR_FADD;
        node.b = legal_node(self->builder, node.b)->a;
    }
    return legal_pure(self->builder, node);
}

run float_binary(legaliser *self, ir_op op, run left, run right, unsigned flags)
{
    if (type_width(left.type) == 16) {
        run wide = half_widen(self, left);
        return half_narrow(self, float_binary(self, op, wide, half_widen(self, right), flags), left.type);
    }
    if (is_hard_float(self, left.type) && op != IR_FREM)
        return run_of(self, left.type, hard_binary(self, op, left, right, flags));
    runtime_routine family = runtime_for_arithmetic(op);
    return call_runtime(self, runtime_for(family, left.type), left.type, (const run[]){left, right}, 2);
}

static ir_value soft_compare(legaliser *self, unsigned outcomes, run left, run right)
{
    /* Each routine's result compares with zero as its operands do, and fails the test if they are unordered. */
    static const struct {
        uint8_t family, condition;
    } tests[] = {
        [IR_EQUAL] = {RUNTIME_EQUAL, IR_EQ},
        [IR_GREATER] = {RUNTIME_GREATER, IR_GT},
        [IR_GREATER | IR_EQUAL] = {RUNTIME_GREATER_OR_EQUAL, IR_GE},
        [IR_LESS] = {RUNTIME_LESS, IR_LT},
        [IR_LESS | IR_EQUAL] = {RUNTIME_LESS_OR_EQUAL, IR_LE},
        [IR_LESS | IR_GREATER | IR_EQUAL] = {RUNTIME_UNORDERED, IR_EQ},
    };
    if (outcomes & IR_UNORDERED)
        return legal_with_constant(self->builder, IR_XOR, soft_compare(self, outcomes ^ IR_ANY_OUTCOME, left, right),
                                   1);
    if (outcomes == (IR_LESS | IR_GREATER)) {
        ir_value is_less = soft_compare(self, IR_LESS, left, right);
        return legal_binary(self->builder, IR_OR, is_less, soft_compare(self, IR_GREATER, left, right));
    }
    run order =
        call_runtime(self, runtime_for(tests[outcomes].family, left.type), TYPE_I32, (const run[]){left, right}, 2);
    return integer_compare_with(self, tests[outcomes].condition, order, 0);
}

ir_value float_compare(legaliser *self, unsigned outcomes, run left, run right)
{
    if (!outcomes || outcomes == IR_ANY_OUTCOME)
        return legal_constant(self->builder, TYPE_I32, outcomes != 0);
    if (type_width(left.type) == 16) {
        left = half_widen(self, left);
        right = half_widen(self, right);
    }
    if (!is_hard_float(self, left.type))
        return soft_compare(self, outcomes, left, right);
    ir_node node = {.op = IR_FCOMPARE, .variant = (uint8_t)outcomes, .type = TYPE_I32};
    node.a = float_operand(self, left);
    node.b = float_operand(self, right);
    return legal_pure(self->builder, node);
}
