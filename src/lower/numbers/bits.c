/* Lowers the intrinsics that count and permute bits: ctpop, ctlz, cttz, bswap, bitreverse and the funnel shifts. */
#include "lower/legalise/legaliser.h"

/* 0x55..., 0x33..., 0x0f0f... and so on: the low half of every group of 2 * size bits. */
static int64_t alternating(unsigned size)
{
    return (int64_t)(UINT64_MAX / (BIT(size) + 1));
}

static ir_value shifted_field(legal_builder *builder, ir_value value, unsigned size)
{
    return legal_with_constant(builder, IR_AND, legal_with_constant(builder, IR_LSHR, value, size), alternating(size));
}

static ir_value swap_groups(legal_builder *builder, ir_value value, unsigned size)
{
    ir_value low =
        legal_with_constant(builder, IR_SHL, legal_with_constant(builder, IR_AND, value, alternating(size)), size);
    return legal_binary(builder, IR_OR, low, shifted_field(builder, value, size));
}

static ir_value count_word_ones(legal_builder *builder, ir_value value)
{
    unsigned width = type_width(legal_type(builder, value));
    if (target_has(builder->target, HAS_OCTEON))
        return legal_unary(builder, IR_COUNT_ONES, legal_type(builder, value), value);
    value = legal_binary(builder, IR_SUB, value, shifted_field(builder, value, 1));
    ir_value pairs = legal_with_constant(builder, IR_AND, value, alternating(2));
    value = legal_binary(builder, IR_ADD, pairs, shifted_field(builder, value, 2));
    value = legal_binary(builder, IR_ADD, value, legal_with_constant(builder, IR_LSHR, value, 4));
    value = legal_with_constant(builder, IR_AND, value, alternating(4));
    for (unsigned size = 8; size < width; size *= 2)
        value = legal_binary(builder, IR_ADD, value, legal_with_constant(builder, IR_LSHR, value, size));
    return legal_with_constant(builder, IR_AND, value, 2 * width - 1);
}

static ir_value word_leading_zeros(legal_builder *builder, ir_value value)
{
    type_id type = legal_type(builder, value);
    if (target_has(builder->target, HAS_CLZ))
        return legal_unary(builder, IR_LEADING_ZEROS, type, value);
    for (unsigned size = 1; size < type_width(type); size *= 2)
        value = legal_binary(builder, IR_OR, value, legal_with_constant(builder, IR_LSHR, value, size));
    return count_word_ones(builder, legal_with_constant(builder, IR_XOR, value, -1));
}

static run from_count(legaliser *self, ir_value count, type_id type)
{
    return integer_resize(self, run_of(self, legal_type(self->builder, count), count), type, true);
}

static run count_set_bits(legaliser *self, run value)
{
    value = integer_extended(self, value, false);
    ir_value total = legal_constant(self->builder, part_type(self, value.type), 0);
    for (uint32_t i = count_parts(self, value.type); i--;)
        total = legal_binary(self->builder, IR_ADD, total, count_word_ones(self->builder, part(self, value, i)));
    return from_count(self, total, value.type);
}

run integer_leading_zeros(legaliser *self, run value)
{
    legal_builder *builder = self->builder;
    value = integer_extended(self, value, false);
    int64_t part_width = type_width(part_type(self, value.type));
    ir_value count = NONE;
    for (uint32_t i = 0; i < count_parts(self, value.type); i++) {
        int64_t above = type_width(value.type) - (i + 1) * part_width;
        ir_value own = legal_with_constant(builder, IR_ADD, word_leading_zeros(builder, part(self, value, i)), above);
        count = i ? legal_select(builder, part(self, value, i), own, count) : own;
    }
    return from_count(self, count, value.type);
}

static run count_trailing_zeros(legaliser *self, run value)
{
    run complement = integer_with(self, IR_XOR, value, -1);
    run below = integer_binary(self, IR_AND, complement, integer_with(self, IR_SUB, value, 1));
    if (!target_has(self->target, HAS_CLZ) || target_has(self->target, HAS_OCTEON))
        return count_set_bits(self, below);
    run width = run_integer(self, value.type, type_width(value.type));
    return integer_binary(self, IR_SUB, width, integer_leading_zeros(self, below));
}

static ir_value reverse_word(legal_builder *builder, ir_value value, unsigned unit)
{
    type_id type = legal_type(builder, value);
    bool swaps_bytes = target_has(builder->target, HAS_RELEASE2);
    if (unit == 1 && target_has(builder->target, HAS_RELEASE6))
        return reverse_word(builder, legal_unary(builder, IR_BIT_SWAP, type, value), 8);
    for (unsigned size = unit; size < (swaps_bytes ? 8 : type_width(type)); size *= 2)
        value = swap_groups(builder, value, size);
    return swaps_bytes ? legal_unary(builder, IR_BYTE_SWAP, type, value) : value;
}

/* Reverses the order of the bits or of the bytes. */
static run reverse(legaliser *self, run value, unsigned unit)
{
    if (value.type == TYPE_I16 && unit == 8 && !target_has(self->target, HAS_RELEASE2)) {
        run high = integer_with(self, IR_SHL, value, 8);
        return integer_binary(self, IR_OR, high, integer_with(self, IR_LSHR, value, 8));
    }
    uint32_t count = count_parts(self, value.type);
    run reversed = run_new(self, type_integer(count * type_width(part_type(self, value.type))));
    for (uint32_t i = 0; i < count; i++)
        set_part(self, reversed, count - 1 - i, reverse_word(self->builder, part(self, value, i), unit));
    reversed = integer_with(self, IR_LSHR, reversed, type_width(reversed.type) - type_width(value.type));
    return integer_resize(self, reversed, value.type, false);
}

/* A wide amount is divided 16 bits at a time, from the top, so that each step fits a word. */
static run modulo_width(legaliser *self, run amount)
{
    unsigned width = type_width(amount.type);
    if (is_power_of_two(width))
        return integer_with(self, IR_AND, amount, width - 1);
    if (is_single_word(self, amount.type))
        return integer_with(self, IR_UREM, amount, width);
    amount = integer_extended(self, amount, false);
    run rest = run_integer(self, TYPE_I32, 0);
    for (unsigned digit = (width + 15) / 16; digit--;) {
        run word = {self->word, amount.at + 16 * digit / type_width(self->word)};
        word = integer_with(self, IR_LSHR, word, 16 * digit % type_width(self->word));
        word = integer_with(self, IR_AND, integer_resize(self, word, TYPE_I32, false), UINT16_MAX);
        rest =
            integer_with(self, IR_UREM, integer_binary(self, IR_OR, integer_with(self, IR_SHL, rest, 16), word), width);
    }
    return integer_resize(self, rest, amount.type, false);
}

static run funnel_shift(legaliser *self, bool to_left, run high, run low, run amount)
{
    legal_builder *builder = self->builder;
    unsigned width = type_width(high.type);
    if (width == 1)
        return to_left ? high : low;
    if (high.type == part_type(self, high.type) && part(self, high, 0) == part(self, low, 0) &&
        target_has(self->target, HAS_RELEASE2)) {
        ir_value count = part(self, amount, 0);
        if (to_left)
            count = legal_binary(builder, IR_SUB, legal_constant(builder, high.type, 0), count);
        return run_of(self, high.type, legal_binary(builder, IR_ROTATE, part(self, high, 0), count));
    }
    amount = modulo_width(self, amount);
    int64_t constant;
    if (legal_is_constant(builder, part(self, amount, 0), &constant)) {
        if (!constant)
            return to_left ? high : low;
        high = integer_with(self, IR_SHL, high, to_left ? constant : width - constant);
        return integer_binary(self, IR_OR, high,
                              integer_with(self, IR_LSHR, low, to_left ? width - constant : constant));
    }
    /* The other side moves in two steps, so that neither is by the whole width. */
    run rest =
        integer_binary(self, is_power_of_two(width) ? IR_XOR : IR_SUB, run_integer(self, high.type, width - 1), amount);
    high = integer_binary(self, IR_SHL, integer_with(self, IR_SHL, high, !to_left), to_left ? amount : rest);
    low = integer_binary(self, IR_LSHR, integer_with(self, IR_LSHR, low, to_left), to_left ? rest : amount);
    return integer_binary(self, IR_OR, high, low);
}

run bits_intrinsic(legaliser *self, ir_intrinsic intrinsic, const run *arguments)
{
    switch (intrinsic) {
    case INTRINSIC_BSWAP: return reverse(self, arguments[0], 8);
    case INTRINSIC_BITREVERSE: return reverse(self, arguments[0], 1);
    case INTRINSIC_CTPOP: return count_set_bits(self, arguments[0]);
    case INTRINSIC_CTLZ: return integer_leading_zeros(self, arguments[0]);
    case INTRINSIC_CTTZ: return count_trailing_zeros(self, arguments[0]);
    default: return funnel_shift(self, intrinsic == INTRINSIC_FSHL, arguments[0], arguments[1], arguments[2]);
    }
}
