/* Lowers the intrinsics that concern the range of an integer: minimum, maximum and absolute value, overflow checks,
 * saturating arithmetic and fixed point. */
#include "lower/legalise/legaliser.h"

static type_id doubled(legaliser *self, type_id type)
{
    if (2 * type_width(type) > TYPE_WIDTH_LIMIT)
        REFUSE(self, "a checked multiplication of %u bits is too wide", type_width(type));
    return type_integer(2 * type_width(type));
}

static run full_product(legaliser *self, run left, run right, bool is_signed)
{
    type_id wide = doubled(self, left.type);
    left = integer_resize(self, left, wide, is_signed);
    return integer_binary(self, IR_MUL, left, integer_resize(self, right, wide, is_signed));
}

/* Narrows a value, and tells whether that changed it. */
static run narrow(legaliser *self, run wide, type_id type, bool is_signed, ir_value *overflows)
{
    run result = integer_resize(self, wide, type, is_signed);
    *overflows = integer_compare(self, IR_NE, wide, integer_resize(self, result, wide.type, is_signed));
    return result;
}

run integer_with_overflow(legaliser *self, ir_intrinsic intrinsic, run left, run right, ir_value *overflows)
{
    if (intrinsic == INTRINSIC_SMUL_WITH_OVERFLOW || intrinsic == INTRINSIC_UMUL_WITH_OVERFLOW) {
        bool is_signed = intrinsic == INTRINSIC_SMUL_WITH_OVERFLOW;
        return narrow(self, full_product(self, left, right, is_signed), left.type, is_signed, overflows);
    }
    bool adds = intrinsic == INTRINSIC_SADD_WITH_OVERFLOW || intrinsic == INTRINSIC_UADD_WITH_OVERFLOW;
    run result = integer_binary(self, adds ? IR_ADD : IR_SUB, left, right);
    if (intrinsic == INTRINSIC_UADD_WITH_OVERFLOW) {
        *overflows = integer_compare(self, IR_ULT, result, left);
    } else if (intrinsic == INTRINSIC_USUB_WITH_OVERFLOW) {
        *overflows = integer_compare(self, IR_ULT, left, right);
    } else {
        ir_value fell = integer_compare(self, IR_LT, result, left);
        *overflows =
            legal_binary(self->builder, IR_XOR, fell, integer_compare_with(self, adds ? IR_LT : IR_GT, right, 0));
    }
    return result;
}

/* The least signed value if `direction` is negative, else the greatest. */
static run signed_limit(legaliser *self, run direction, type_id type)
{
    run sign = integer_with(self, IR_ASHR, direction, type_width(direction.type) - 1);
    run greatest = integer_with(self, IR_SUB, run_single_bit(self, type, type_width(type) - 1), 1);
    return integer_binary(self, IR_XOR, integer_resize(self, sign, type, true), greatest);
}

static run saturating_sum(legaliser *self, ir_intrinsic intrinsic, run left, run right)
{
    ir_value overflows;
    ir_intrinsic checked = intrinsic - INTRINSIC_SADD_SAT + INTRINSIC_SADD_WITH_OVERFLOW;
    run result = integer_with_overflow(self, checked, left, right, &overflows);
    run limit = intrinsic == INTRINSIC_UADD_SAT   ? run_integer(self, left.type, -1)
                : intrinsic == INTRINSIC_USUB_SAT ? run_integer(self, left.type, 0)
                                                  : signed_limit(self, left, left.type);
    return run_select(self, overflows, limit, result);
}

static run saturating_shift(legaliser *self, bool is_signed, run value, run amount)
{
    run result = integer_binary(self, IR_SHL, value, amount);
    ir_value overflows =
        integer_compare(self, IR_NE, value, integer_binary(self, is_signed ? IR_ASHR : IR_LSHR, result, amount));
    return run_select(self, overflows,
                      is_signed ? signed_limit(self, value, value.type) : run_integer(self, value.type, -1), result);
}

static run fixed_point_product(legaliser *self, ir_intrinsic intrinsic, const run *arguments)
{
    bool is_signed = intrinsic == INTRINSIC_SMUL_FIX || intrinsic == INTRINSIC_SMUL_FIX_SAT;
    type_id type = arguments[0].type;
    run product = full_product(self, arguments[0], arguments[1], is_signed);
    product = integer_binary(self, is_signed ? IR_ASHR : IR_LSHR, product,
                             integer_resize(self, arguments[2], product.type, false));
    ir_value overflows;
    run result = narrow(self, product, type, is_signed, &overflows);
    if (intrinsic <= INTRINSIC_UMUL_FIX)
        return result;
    return run_select(self, overflows, is_signed ? signed_limit(self, product, type) : run_integer(self, type, -1),
                      result);
}

static run absolute(legaliser *self, run value)
{
    value = integer_extended(self, value, true);
    run sign = integer_with(self, IR_ASHR, value, type_width(value.type) - 1);
    return integer_binary(self, IR_SUB, integer_binary(self, IR_XOR, value, sign), sign);
}

static run extreme(legaliser *self, ir_condition prefers_first, run first, run second)
{
    first = integer_extended(self, first, ir_is_signed(prefers_first));
    second = integer_extended(self, second, ir_is_signed(prefers_first));
    return run_select(self, integer_compare(self, prefers_first, first, second), first, second);
}

static run three_way(legaliser *self, ir_condition less, run left, run right, type_id type)
{
    ir_value is_greater = integer_compare(self, less, right, left);
    ir_value order = legal_binary(self->builder, IR_SUB, is_greater, integer_compare(self, less, left, right));
    return integer_resize(self, run_of(self, TYPE_I32, order), type, true);
}

run range_intrinsic(legaliser *self, ir_intrinsic intrinsic, type_id type, const run *arguments)
{
    switch (intrinsic) {
    case INTRINSIC_ABS: return absolute(self, arguments[0]);
    case INTRINSIC_SMAX: return extreme(self, IR_GT, arguments[0], arguments[1]);
    case INTRINSIC_SMIN: return extreme(self, IR_LT, arguments[0], arguments[1]);
    case INTRINSIC_UMAX: return extreme(self, IR_UGT, arguments[0], arguments[1]);
    case INTRINSIC_UMIN: return extreme(self, IR_ULT, arguments[0], arguments[1]);
    case INTRINSIC_SCMP: return three_way(self, IR_LT, arguments[0], arguments[1], type);
    case INTRINSIC_UCMP: return three_way(self, IR_ULT, arguments[0], arguments[1], type);
    case INTRINSIC_SADD_SAT:
    case INTRINSIC_UADD_SAT:
    case INTRINSIC_SSUB_SAT:
    case INTRINSIC_USUB_SAT: return saturating_sum(self, intrinsic, arguments[0], arguments[1]);
    case INTRINSIC_SSHL_SAT:
    case INTRINSIC_USHL_SAT: return saturating_shift(self, intrinsic == INTRINSIC_SSHL_SAT, arguments[0], arguments[1]);
    default: return fixed_point_product(self, intrinsic, arguments);
    }
}
