/* Lowers conversions among floating-point types, and between those and integers.  Each uses the FPU if it can, and
 * otherwise libgcc or an inline sequence. */
#include "lower/legalise/legaliser.h"

static run hard_conversion(legaliser *self, ir_op op, ir_value value, type_id type)
{
    return run_of(self, type, legal_unary(self->builder, op, type, value));
}

run float_resize(legaliser *self, run value, type_id type)
{
    if (value.type == type)
        return value;
    if (type_width(value.type) == 16)
        return float_resize(self, half_widen(self, value), type);
    if (type_width(type) == 16)
        return half_narrow(self, value, type);
    if (is_hard_float(self, value.type) && is_hard_float(self, type))
        return hard_conversion(self, IR_FLOAT_RESIZE, float_operand(self, value), type);
    static const uint8_t routines[3][3] = {
        {0, RUNTIME_SINGLE_TO_DOUBLE, RUNTIME_SINGLE_TO_QUAD},
        {RUNTIME_DOUBLE_TO_SINGLE, 0, RUNTIME_DOUBLE_TO_QUAD},
        {RUNTIME_QUAD_TO_SINGLE, RUNTIME_QUAD_TO_DOUBLE, 0},
    };
    return call_runtime(self, routines[type_width(value.type) / 64][type_width(type) / 64], type, &value, 1);
}

/* The narrowest integer type of libgcc's that holds this one.  On 64-bit processors it has none of 32 bits. */
static type_id library_integer(const legaliser *self, type_id type)
{
    return type_integer(MAX(1U << ceiling_log2(type_width(type)), type_width(self->word)));
}

static bool is_too_wide_for_library(const legaliser *self, type_id integer, type_id real)
{
    return type_width(integer) > MAX(2 * type_width(self->word), type_width(real));
}

/* A single-precision FPU has no doublewords. */
static type_id fpu_integer(const legaliser *self)
{
    return is_hard_float(self, TYPE_F64) ? self->word : TYPE_I32;
}

static bool converts_in_fpu(const legaliser *self, type_id integer, type_id real)
{
    return is_hard_float(self, real) && type_width(integer) <= type_width(fpu_integer(self));
}

static runtime_routine conversion_routine(runtime_routine family, type_id integer, type_id real)
{
    return runtime_for(family + FLOAT_ROUTINE_FORMS * (type_width(integer) / 64), real);
}

/* Shifts the significand into place. */
static run to_huge_integer(legaliser *self, run value, type_id type)
{
    float_format format = float_format_of(value.type);
    run bits = integer_resize(self, float_to_bits(self, value), type, true);
    run unit = run_single_bit(self, type, format.fraction_bits);
    run significand =
        integer_binary(self, IR_OR, integer_binary(self, IR_AND, bits, integer_with(self, IR_SUB, unit, 1)), unit);
    run exponent = integer_resize(self, integer_with(self, IR_LSHR, bits, format.fraction_bits), TYPE_I32, false);
    exponent = integer_with(self, IR_AND, exponent, (int64_t)low_mask(format.exponent_bits));
    run up = integer_with(self, IR_SUB, exponent, (int64_t)low_mask(format.exponent_bits - 1) + format.fraction_bits);
    run down = integer_binary(self, IR_SUB, run_integer(self, TYPE_I32, 0), up);
    run large = integer_binary(self, IR_SHL, significand, integer_resize(self, up, type, false));
    run small = integer_binary(self, IR_LSHR, significand, integer_resize(self, down, type, false));
    run magnitude = run_select(self, integer_compare_with(self, IR_LT, up, 0), small, large);
    run zero = run_integer(self, type, 0);
    magnitude = run_select(self, integer_compare_with(self, IR_GT, down, format.fraction_bits), zero, magnitude);
    run sign = integer_with(self, IR_ASHR, bits, type_width(type) - 1);
    return integer_binary(self, IR_SUB, integer_binary(self, IR_XOR, magnitude, sign), sign);
}

/* The FPU only converts to signed words, so the top bit is taken off before and put back after. */
static run to_unsigned_word(legaliser *self, run value)
{
    unsigned top = type_width(fpu_integer(self)) - 1;
    run limit = float_power_of_two(self, value.type, (int)top);
    ir_value is_large = float_compare(self, IR_GREATER | IR_EQUAL, value, limit);
    run zero = run_filled(self, value.type, IR_ZERO);
    run reduced = float_binary(self, IR_FSUB, value, run_select(self, is_large, limit, zero), 0);
    run top_bit = integer_with(self, IR_SHL,
                               integer_resize(self, run_of(self, TYPE_I32, is_large), fpu_integer(self), true), top);
    return integer_binary(self, IR_XOR, float_to_integer(self, reduced, fpu_integer(self), true), top_bit);
}

run float_to_integer(legaliser *self, run value, type_id type, bool is_signed)
{
    if (type_width(value.type) == 16)
        value = half_widen(self, value);
    if (is_too_wide_for_library(self, type, value.type))
        return to_huge_integer(self, value, type);
    run result;
    unsigned signed_width = type_width(type) + !is_signed;
    if (!converts_in_fpu(self, type, value.type)) {
        type_id whole = library_integer(self, type);
        runtime_routine family = signed_width <= type_width(whole) ? RUNTIME_TO_SIGNED_32 : RUNTIME_TO_UNSIGNED_32;
        result = call_runtime(self, conversion_routine(family, whole, value.type), whole, &value, 1);
    } else if (signed_width > type_width(fpu_integer(self))) {
        result = to_unsigned_word(self, value);
    } else {
        result = hard_conversion(self, IR_FLOAT_TO_SIGNED, float_operand(self, value),
                                 signed_width <= 32 ? TYPE_I32 : TYPE_I64);
    }
    return integer_resize(self, result, type, is_signed);
}

/* Converts the top bits, with the lowest of them standing for all below, and scales the result. */
static run from_huge_integer(legaliser *self, run value, type_id type, bool is_signed)
{
    float_format format = float_format_of(type);
    type_id top_type = type == TYPE_F128 ? TYPE_I128 : TYPE_I64;
    unsigned below = type_width(value.type) - type_width(top_type);
    run magnitude = is_signed ? range_intrinsic(self, INTRINSIC_ABS, value.type, &value) : value;
    run zeros = integer_leading_zeros(self, magnitude);
    zeros =
        range_intrinsic(self, INTRINSIC_UMIN, value.type, (const run[]){zeros, run_integer(self, value.type, below)});
    run normal = integer_binary(self, IR_SHL, magnitude, zeros);
    run top = integer_resize(self, integer_with(self, IR_LSHR, normal, below), top_type, false);
    ir_value is_inexact =
        integer_compare_with(self, IR_NE, integer_resize(self, normal, type_integer(below), false), 0);
    top = integer_binary(self, IR_OR, top, integer_resize(self, run_of(self, TYPE_I32, is_inexact), top_type, true));

    int64_t bias = (int64_t)low_mask(format.exponent_bits - 1);
    run exponent = integer_resize(self, zeros, TYPE_I32, false);
    exponent = integer_binary(self, IR_SUB, run_integer(self, TYPE_I32, bias + below), exponent);
    exponent =
        range_intrinsic(self, INTRINSIC_UMIN, TYPE_I32, (const run[]){exponent, run_integer(self, TYPE_I32, 2 * bias)});
    exponent = integer_resize(self, exponent, type_integer(type_width(type)), false);
    run scale = float_from_bits(self, integer_with(self, IR_SHL, exponent, format.fraction_bits), type);
    run result = float_binary(self, IR_FMUL, float_from_integer(self, top, type, false), scale, 0);
    if (!is_signed)
        return result;
    run negated = float_change_sign(self, IR_FNEG, result, IR_NO_NANS);
    return run_select(self, integer_compare_with(self, IR_LT, value, 0), negated, result);
}

static run from_unsigned_word(legaliser *self, run value, type_id type)
{
    ir_value is_large = integer_compare_with(self, IR_LT, value, 0);
    if (value.type == TYPE_I32 && is_hard_float(self, TYPE_F64)) {
        run exact = float_from_integer(self, value, TYPE_F64, true);
        run raised = float_binary(self, IR_FADD, exact, float_power_of_two(self, TYPE_F64, 32), 0);
        return float_resize(self, run_select(self, is_large, raised, exact), type);
    }
    /* Halving keeps the lost bit, so that the rounding is the same. */
    run lost = integer_with(self, IR_AND, value, 1);
    run half = integer_binary(self, IR_OR, integer_with(self, IR_LSHR, value, 1), lost);
    run result = float_from_integer(self, run_select(self, is_large, half, value), type, true);
    return run_select(self, is_large, float_binary(self, IR_FADD, result, result, 0), result);
}

/* Both words are converted exactly, so only their sum is rounded. */
static run from_two_words(legaliser *self, run value, bool is_signed)
{
    run high = float_from_integer(self, run_of(self, TYPE_I32, part(self, value, 1)), TYPE_F64, is_signed);
    run low = float_from_integer(self, run_of(self, TYPE_I32, part(self, value, 0)), TYPE_F64, false);
    return float_binary(self, IR_FADD, float_binary(self, IR_FMUL, high, float_power_of_two(self, TYPE_F64, 32), 0),
                        low, 0);
}

/* Sets the lowest bit that a double keeps if any below it is set, so that rounding twice rounds as once. */
static run round_to_odd(legaliser *self, run value, bool is_signed)
{
    unsigned width = type_width(value.type);
    enum { EXACT_BITS = 48 };
    if (width <= EXACT_BITS)
        return value;
    run magnitude = is_signed ? range_intrinsic(self, INTRINSIC_ABS, value.type, &value) : value;
    run ones = integer_with(self, IR_LSHR, run_integer(self, value.type, -1), EXACT_BITS);
    run dropped =
        integer_binary(self, IR_LSHR, ones, integer_leading_zeros(self, integer_with(self, IR_OR, magnitude, 1)));
    run sticky = integer_binary(self, IR_ADD, integer_binary(self, IR_AND, value, dropped), dropped);
    return integer_binary(self, IR_AND, integer_binary(self, IR_OR, value, sticky),
                          integer_with(self, IR_XOR, dropped, -1));
}

run float_from_integer(legaliser *self, run value, type_id type, bool is_signed)
{
    if (type == TYPE_F16)
        return half_narrow(self, float_from_integer(self, value, TYPE_F32, is_signed), type);
    if (type == TYPE_BF16)
        return half_narrow(self, float_from_integer(self, round_to_odd(self, value, is_signed), TYPE_F64, is_signed),
                           type);
    if (is_too_wide_for_library(self, value.type, type))
        return from_huge_integer(self, value, type, is_signed);
    unsigned signed_width = type_width(value.type) + !is_signed;
    if (value.type == TYPE_I64 && type == TYPE_F64 && is_hard_float(self, type) && self->word == TYPE_I32 &&
        self->machine->level && !self->machine->optimises_size)
        return from_two_words(self, value, is_signed);
    if (!converts_in_fpu(self, value.type, type)) {
        type_id whole = library_integer(self, value.type);
        runtime_routine family = signed_width <= type_width(whole) ? RUNTIME_FROM_SIGNED_32 : RUNTIME_FROM_UNSIGNED_32;
        value = integer_resize(self, value, whole, is_signed);
        return call_runtime(self, conversion_routine(family, whole, type), type, &value, 1);
    }
    if (!is_signed && legal_fits_unsigned(self->builder, part(self, value, 0), type_width(value.type) - 1))
        signed_width--;
    if (signed_width > type_width(fpu_integer(self)))
        return from_unsigned_word(self, value, type);
    ir_value whole = integer_as(self, value, signed_width <= 32 ? TYPE_I32 : TYPE_I64, is_signed);
    return hard_conversion(self, IR_SIGNED_TO_FLOAT, whole, type);
}
