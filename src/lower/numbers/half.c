/* Converts to and from `half` and `bfloat` with inline integer arithmetic, since libgcc for MIPS has no routines for
 * them. */
#include "lower/legalise/legaliser.h"

static int64_t bias_of(float_format format)
{
    return (int64_t)low_mask(format.exponent_bits - 1);
}

static run word(legaliser *self, int64_t value)
{
    return run_integer(self, TYPE_I32, value);
}

run half_widen(legaliser *self, run value)
{
    run bits = integer_resize(self, float_to_bits(self, value), TYPE_I32, false);
    if (value.type == TYPE_BF16)
        return float_from_bits(self, integer_with(self, IR_SHL, bits, 16), TYPE_F32);
    const float_format from = float_format_of(TYPE_F16);
    const float_format to = float_format_of(TYPE_F32);
    int64_t infinity = (int64_t)low_mask(from.exponent_bits) << from.fraction_bits;
    int64_t rebias = bias_of(to) - bias_of(from);
    run magnitude = integer_with(self, IR_AND, bits, INT16_MAX);

    /* A subnormal number moves up until its first bit is the implicit one. */
    run lift = integer_with(self, IR_SUB, integer_leading_zeros(self, magnitude), 31 - from.fraction_bits);
    lift = range_intrinsic(self, INTRINSIC_SMAX, TYPE_I32, (const run[]){lift, word(self, 0)});
    run moved = integer_with(self, IR_SHL, integer_binary(self, IR_SHL, magnitude, lift),
                             to.fraction_bits - from.fraction_bits);
    run exponent = integer_binary(self, IR_SUB, word(self, rebias), lift);
    ir_value is_special = integer_compare_with(self, IR_UGE, magnitude, infinity);
    exponent = run_select(self, is_special, word(self, 2 * rebias), exponent);
    run result = integer_binary(self, IR_ADD, moved, integer_with(self, IR_SHL, exponent, to.fraction_bits));
    result = run_select(self, part(self, magnitude, 0), result, magnitude);
    run sign = integer_with(self, IR_SHL, integer_with(self, IR_LSHR, bits, 15), 31);
    return float_from_bits(self, integer_binary(self, IR_OR, result, sign), TYPE_F32);
}

/* The top 31 bits of a float's magnitude, the last of which is set if any below it is. */
static run sticky_magnitude(legaliser *self, run bits)
{
    unsigned below = type_width(bits.type) - 32;
    run top = integer_resize(self, integer_with(self, IR_LSHR, bits, below), TYPE_I32, false);
    top = integer_with(self, IR_AND, top, INT32_MAX);
    if (!below)
        return top;
    ir_value is_inexact = integer_compare_with(self, IR_NE, integer_resize(self, bits, type_integer(below), false), 0);
    return integer_binary(self, IR_OR, top, run_of(self, TYPE_I32, is_inexact));
}

/* Shifts right by 1 to 31, rounding to the nearest and ties to even. */
static run shift_rounding(legaliser *self, run value, run count)
{
    run odd = integer_with(self, IR_AND, integer_binary(self, IR_LSHR, value, count), 1);
    run below_half =
        integer_binary(self, IR_LSHR, word(self, INT32_MAX), integer_binary(self, IR_SUB, word(self, 32), count));
    return integer_binary(self, IR_LSHR,
                          integer_binary(self, IR_ADD, integer_binary(self, IR_ADD, value, below_half), odd), count);
}

static run extreme(legaliser *self, ir_intrinsic which, run value, int64_t limit)
{
    return range_intrinsic(self, which, TYPE_I32, (const run[]){value, word(self, limit)});
}

run half_narrow(legaliser *self, run value, type_id type)
{
    const float_format from = float_format_of(value.type);
    const float_format to = float_format_of(type);
    unsigned fraction_bits = 31 - from.exponent_bits;
    unsigned dropped = fraction_bits - to.fraction_bits;
    int64_t infinity = (int64_t)low_mask(to.exponent_bits) << to.fraction_bits;
    run bits = float_to_bits(self, value);
    run magnitude = sticky_magnitude(self, bits);

    /* Subnormal numbers count as having exponent 1, without the implicit bit. */
    run old_exponent = extreme(self, INTRINSIC_SMAX, integer_with(self, IR_LSHR, magnitude, fraction_bits), 1);
    run significand =
        integer_binary(self, IR_SUB, magnitude,
                       integer_with(self, IR_SHL, integer_with(self, IR_SUB, old_exponent, 1), fraction_bits));
    run exponent = integer_with(self, IR_ADD, old_exponent, bias_of(to) - bias_of(from) - 1);
    run count = integer_binary(self, IR_SUB, word(self, dropped), extreme(self, INTRINSIC_SMIN, exponent, 0));
    run rounded = shift_rounding(self, significand, extreme(self, INTRINSIC_SMIN, count, 31));
    run base = integer_with(self, IR_SHL, extreme(self, INTRINSIC_SMAX, exponent, 0), to.fraction_bits);
    run result = extreme(self, INTRINSIC_SMIN, integer_binary(self, IR_ADD, base, rounded), infinity);

    /* A NaN keeps the top of its payload, and becomes quiet by the target's rule. */
    int64_t top_bit = (int64_t)BIT(to.fraction_bits - 1);
    run nan = integer_with(self, IR_AND, integer_with(self, IR_LSHR, magnitude, dropped), top_bit - 1);
    nan = integer_with(self, IR_OR, nan, infinity | (self->target->nan2008 ? top_bit : top_bit / 2));
    ir_value is_nan =
        integer_compare_with(self, IR_UGT, magnitude, (int64_t)low_mask(from.exponent_bits) << fraction_bits);
    result = run_select(self, is_nan, nan, result);
    run sign = integer_with(self, IR_SHL, run_of(self, TYPE_I32, integer_compare_with(self, IR_LT, bits, 0)), 15);
    return (run){type, integer_binary(self, IR_OR, result, sign).at};
}
