/* Lowers integer operations of any width.  Extension, and operations on integers that fit one register, are done here.
 * Wider integers go to wide.c. */
#include "lower/legalise/legaliser.h"

static ir_value extend_bits(legaliser *self, ir_value value, unsigned bits, bool is_signed)
{
    return (is_signed ? legal_sign_extend_bits : legal_zero_extend_bits)(self->builder, value, bits);
}

static ir_value extended_part(legaliser *self, run value, bool is_signed)
{
    ir_value only = part(self, value, 0);
    if (value.type == TYPE_I32 || value.type == TYPE_I64)
        return only;
    return extend_bits(self, only, type_width(value.type), is_signed);
}

run integer_extended(legaliser *self, run value, bool is_signed)
{
    unsigned part_width = type_width(part_type(self, value.type));
    unsigned top = type_width(value.type) / part_width;
    unsigned bits = type_width(value.type) % part_width;
    if (!bits)
        return value;
    run result = run_copy(self, value);
    set_part(self, result, top, extend_bits(self, part(self, value, top), bits, is_signed));
    return result;
}

run integer_resize(legaliser *self, run value, type_id type, bool is_signed)
{
    if (value.type == type)
        return value;
    legal_builder *builder = self->builder;
    bool grows = type_width(type) > type_width(value.type);
    if (is_single_word(self, value.type) && is_single_word(self, type)) {
        ir_value only = grows ? extended_part(self, value, is_signed) : part(self, value, 0);
        return run_of(self, type, legal_resize(builder, only, part_type(self, type), is_signed));
    }
    if (grows)
        value = integer_extended(self, value, is_signed);
    run result = run_new(self, type);
    uint32_t count = count_parts(self, type);
    uint32_t kept = MIN(count_parts(self, value.type), count);
    for (uint32_t i = 0; i < kept; i++)
        set_part(self, result, i, legal_resize(builder, part(self, value, i), part_type(self, type), is_signed));
    if (kept == count)
        return result;
    ir_value fill =
        is_signed ? legal_with_constant(builder, IR_ASHR, part(self, result, kept - 1), type_width(self->word) - 1)
                  : legal_constant(builder, self->word, 0);
    for (uint32_t i = kept; i < count; i++)
        set_part(self, result, i, fill);
    return result;
}

/* The R5900 cannot divide doublewords. */
static ir_value word_binary(legaliser *self, ir_op op, ir_value first, ir_value second)
{
    if (!ir_op_is(op, TRAIT_DIVISION) || self->target->cpu->family != FAMILY_R5900 ||
        legal_type(self->builder, first) != TYPE_I64)
        return legal_binary(self->builder, op, first, second);
    run arguments[2];
    arguments[0] = run_of(self, TYPE_I64, first);
    arguments[1] = run_of(self, TYPE_I64, second);
    run result = call_runtime(self, runtime_for_division(op, TYPE_I64), TYPE_I64, arguments, 2);
    return part(self, result, 0);
}

static ir_value single_binary(legaliser *self, ir_op op, run left, run right)
{
    ir_value first = part(self, left, 0);
    ir_value second = part(self, right, 0);
    if (left.type == TYPE_I32 || left.type == TYPE_I64)
        return word_binary(self, op, first, second);
    bool is_signed = ir_op_is(op, TRAIT_SIGNED);
    if (op == IR_LSHR || op == IR_ASHR || ir_op_is(op, TRAIT_DIVISION))
        first = extended_part(self, left, is_signed);
    if (ir_op_is(op, TRAIT_SHIFT))
        second = extended_part(self, right, false);
    else if (ir_op_is(op, TRAIT_DIVISION))
        second = extended_part(self, right, is_signed);
    else if (!ir_op_is(op, TRAIT_BITWISE) && legal_node(self->builder, second)->op == IR_CONSTANT)
        second = extended_part(self, right, true);
    return word_binary(self, op, first, second);
}

run integer_binary(legaliser *self, ir_op op, run left, run right)
{
    if (is_single_word(self, left.type))
        return run_of(self, left.type, single_binary(self, op, left, right));
    return wide_binary(self, op, left, right);
}

run integer_with(legaliser *self, ir_op op, run left, int64_t right)
{
    return integer_binary(self, op, left, run_integer(self, left.type, right));
}

static bool is_sign_extended(const legaliser *self, run value)
{
    ir_value only = part(self, value, 0);
    return legal_node(self->builder, only)->op == IR_CONSTANT ||
           legal_fits_signed(self->builder, only, type_width(value.type));
}

ir_value integer_compare(legaliser *self, ir_condition condition, run left, run right)
{
    if (!is_single_word(self, left.type))
        return wide_compare(self, condition, left, right);
    /* Sign extension keeps the unsigned order too. */
    bool is_signed = ir_is_signed(condition) || (is_sign_extended(self, left) && is_sign_extended(self, right));
    ir_value first = extended_part(self, left, is_signed);
    return legal_compare(self->builder, condition, first, extended_part(self, right, is_signed));
}

ir_value integer_compare_with(legaliser *self, ir_condition condition, run left, int64_t right)
{
    return integer_compare(self, condition, left, run_integer(self, left.type, right));
}
