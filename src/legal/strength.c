/* Replaces multiplication by a constant with shifts and additions, and division by a constant with a multiplication.
 * Division follows Granlund and Montgomery, "Division by invariant integers using multiplication". */
#include "legal/builder.h"

#include "base/reciprocal.h"

enum { MOST_TERMS = 3 };

typedef struct term {
    unsigned shift;
    bool is_negative;
} term;

/* Writes the factor as a sum of as few signed powers of two as can be.  Returns 0 if it needs too many. */
static unsigned find_terms(uint64_t factor, unsigned width, term *terms)
{
    unsigned count = 0;
    while (factor &= low_mask(width)) {
        if (count == MOST_TERMS)
            return 0;
        unsigned shift = trailing_zeros(factor);
        bool is_negative = (factor >> shift & 3) == 3 && factor >> shift != 3;
        terms[count++] = (term){shift, is_negative};
        factor += is_negative ? BIT(shift) : -BIT(shift);
    }
    return count;
}

ir_value legal_multiply_by(legal_builder *builder, ir_value value, int64_t factor)
{
    type_id type = legal_type(builder, value);
    if (!factor)
        return legal_constant(builder, type, 0);
    term terms[MOST_TERMS];
    unsigned count = find_terms((uint64_t)factor, type_width(type), terms);
    if (!count)
        return NONE;
    unsigned first = 0;
    while (first < count && terms[first].is_negative)
        first++;
    /* The alternative loads the factor, multiplies, perhaps fetches LO, and waits. */
    unsigned cost = 2 * count - 1 - (terms[0].shift == 0) + (first == count);
    unsigned alternative = type == TYPE_I32 && target_has(builder->target, HAS_MUL) ? 2 : 3;
    if (cost > alternative + (builder->optimises_size ? 0 : 2))
        return NONE;

    ir_value sum = first < count ? legal_with_constant(builder, IR_SHL, value, terms[first].shift)
                                 : legal_constant(builder, type, 0);
    for (unsigned i = 0; i < count; i++) {
        if (i != first)
            sum = legal_binary(builder, terms[i].is_negative ? IR_SUB : IR_ADD, sum,
                               legal_with_constant(builder, IR_SHL, value, terms[i].shift));
    }
    return sum;
}

static ir_value high_product(legal_builder *builder, ir_value value, uint64_t multiplier, bool is_signed)
{
    ir_value factor = legal_constant(builder, legal_type(builder, value), (int64_t)multiplier);
    return legal_multiply_high(builder, value, factor, is_signed);
}

static ir_value unsigned_quotient(legal_builder *builder, ir_value value, uint64_t divisor, unsigned width)
{
    if (is_power_of_two(divisor))
        return legal_with_constant(builder, IR_LSHR, value, trailing_zeros(divisor));
    unsigned bits = MIN(64 - leading_zeros(legal_possible_bits(builder, value)), width);
    reciprocal magic = find_reciprocal(divisor, width, bits);
    if (magic.overflows && divisor % 2 == 0) {
        unsigned twos = trailing_zeros(divisor);
        return unsigned_quotient(builder, legal_with_constant(builder, IR_LSHR, value, twos), divisor >> twos, width);
    }
    ir_value high = high_product(builder, value, magic.multiplier, false);
    if (!magic.overflows)
        return legal_with_constant(builder, IR_LSHR, high, magic.shift);
    ir_value half = legal_with_constant(builder, IR_LSHR, legal_binary(builder, IR_SUB, value, high), 1);
    return legal_with_constant(builder, IR_LSHR, legal_binary(builder, IR_ADD, half, high), magic.shift - 1);
}

static ir_value signed_quotient(legal_builder *builder, ir_value value, uint64_t divisor, unsigned width)
{
    if (divisor == 1)
        return value;
    ir_value sign = legal_with_constant(builder, IR_ASHR, value, width - 1);
    if (is_power_of_two(divisor)) {
        unsigned shift = trailing_zeros(divisor);
        ir_value bias = legal_with_constant(builder, IR_LSHR, shift == 1 ? value : sign, width - shift);
        return legal_with_constant(builder, IR_ASHR, legal_binary(builder, IR_ADD, value, bias), shift);
    }
    reciprocal magic = find_reciprocal(divisor, width, width - 1);
    ir_value high = high_product(builder, value, magic.multiplier, true);
    if (magic.multiplier >> (width - 1) & 1)
        high = legal_binary(builder, IR_ADD, high, value);
    return legal_binary(builder, IR_SUB, legal_with_constant(builder, IR_ASHR, high, magic.shift), sign);
}

ir_value legal_divide_by(legal_builder *builder, ir_op op, ir_value value, int64_t divisor)
{
    type_id type = legal_type(builder, value);
    unsigned width = type_width(type);
    bool is_signed = op == IR_SDIV || op == IR_SREM;
    bool wants_remainder = op == IR_SREM || op == IR_UREM;
    bool negates = is_signed && divisor < 0;
    uint64_t magnitude = (negates ? -(uint64_t)divisor : (uint64_t)divisor) & low_mask(width);
    is_signed &= !legal_fits_unsigned(builder, value, width - 1);

    int64_t dividend;
    ir_value quotient;
    if (!magnitude)
        return NONE;
    if (legal_is_constant(builder, value, &dividend)) {
        uint64_t whole = ((is_signed ? -(uint64_t)dividend : (uint64_t)dividend) & low_mask(width)) / magnitude;
        quotient = legal_constant(builder, type, (int64_t)(is_signed ? -whole : whole));
    } else if (!is_power_of_two(magnitude) && (builder->optimises_size || !builder->optimises)) {
        return NONE;
    } else if (wants_remainder && !is_signed && is_power_of_two(magnitude)) {
        return legal_with_constant(builder, IR_AND, value, (int64_t)(magnitude - 1));
    } else {
        quotient = (is_signed ? signed_quotient : unsigned_quotient)(builder, value, magnitude, width);
    }
    if (wants_remainder)
        return legal_binary(builder, IR_SUB, value, legal_with_constant(builder, IR_MUL, quotient, (int64_t)magnitude));
    return negates ? legal_binary(builder, IR_SUB, legal_constant(builder, type, 0), quotient) : quotient;
}
