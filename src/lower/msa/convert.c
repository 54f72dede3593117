/* Lowers conversions of MSA vectors: extensions, truncations, conversions to and from floating point, and bitcasts. */
#include "lower/msa/msa.h"

/* Extends the low `width` bits of each cell over all of it. */
static run extend_cells(legaliser *self, run cells, unsigned width, bool is_signed)
{
    msa_format format = msa_format_of(cells.type);
    int32_t spare = (int32_t)(msa_width(format) - width);
    run result = run_copy(self, cells);
    for (uint32_t i = 0; spare && i < count_parts(self, cells.type); i++) {
        ir_value value = part(self, cells, i);
        if (is_signed) {
            value = msa_unary(self, msa_row(OP_MSA_SLLI_B, format), value, spare);
            value = msa_unary(self, msa_row(OP_MSA_SRAI_B, format), value, spare);
        } else {
            value = msa_integer(self, OP_MSA_AND_V, format, value, msa_uniform(self, format, (int64_t)low_mask(width)));
        }
        set_part(self, result, i, value);
    }
    return result;
}

run msa_extended(legaliser *self, run value, bool is_signed)
{
    run cells = {msa_cells_type(value.type), value.at};
    if (msa_is_full(value.type) || (msa_is_mask(value.type) && is_signed))
        return cells;
    return extend_cells(self, cells, type_width(value.type), is_signed);
}

static type_id with_lane_width(type_id type, unsigned width)
{
    return type - type_width(type) + width;
}

static run widen(legaliser *self, run value, bool is_signed, bool is_mask)
{
    msa_format format = msa_format_of(value.type);
    run result = run_new(self, with_lane_width(value.type, 2 * type_width(value.type)));
    FOR_EACH_PART (i, self, value) {
        ir_value low = part(self, value, i);
        ir_value high = !is_signed ? msa_uniform(self, format, 0)
                        : is_mask  ? low
                                   : msa_unary(self, msa_row(OP_MSA_CLTI_S_B, format), low, 0);
        set_part(self, result, 2 * i, msa_binary(self, msa_row(OP_MSA_ILVR_B, format), high, low));
        set_part(self, result, 2 * i + 1, msa_binary(self, msa_row(OP_MSA_ILVL_B, format), high, low));
    }
    return result;
}

static run widen_float(legaliser *self, run value)
{
    run result = run_new(self, with_lane_width(value.type, 2 * type_width(value.type)));
    FOR_EACH_PART (i, self, result) {
        isa_op op = msa_float_row(i % 2 ? OP_MSA_FEXUPL_W : OP_MSA_FEXUPR_W, msa_format_of(result.type));
        set_part(self, result, i, msa_unary(self, op, part(self, value, i / 2), 0));
    }
    return result;
}

static run narrow(legaliser *self, run value)
{
    run result = run_new(self, with_lane_width(value.type, type_width(value.type) / 2));
    msa_format format = msa_format_of(result.type);
    isa_op op = type_is_integer(value.type) ? msa_row(OP_MSA_PCKEV_B, format)
                : format == FORMAT_H        ? OP_MSA_FEXDO_H
                                            : OP_MSA_FEXDO_W;
    FOR_EACH_PART (i, self, result)
        set_part(self, result, i, msa_binary(self, op, part(self, value, 2 * i + 1), part(self, value, 2 * i)));
    return result;
}

/* Truncation to a mask keeps whole cells, so it suits only cells that are all ones or all zeros. */
run msa_resize(legaliser *self, run value, type_id type, bool is_signed)
{
    bool grows = type_width(type) > type_width(value.type);
    run cells = grows ? msa_extended(self, value, is_signed) : (run){msa_cells_type(value.type), value.at};
    while (type_width(cells.type) < msa_cell_width(type))
        cells = widen(self, cells, is_signed, msa_is_mask(value.type));
    while (type_width(cells.type) > msa_cell_width(type))
        cells = narrow(self, cells);
    return (run){type, cells.at};
}

static run convert_each(legaliser *self, isa_op word_row, run value, type_id type)
{
    run result = run_new(self, type);
    FOR_EACH_PART (i, self, value)
        set_part(self, result, i,
                 msa_unary(self, msa_float_row(word_row, msa_format_of(type)), part(self, value, i), 0));
    return result;
}

/* From a double to a half, two steps would round twice. */
static run resize_float(legaliser *self, run value, type_id type)
{
    if (type_kind_of(value.type) != KIND_FLOAT || type_kind_of(type) != KIND_FLOAT ||
        type_width(value.type) > 2 * type_width(type))
        return no_result();
    while (type_width(value.type) < type_width(type))
        value = widen_float(self, value);
    return value.type == type ? value : narrow(self, value);
}

static run from_float(legaliser *self, run value, type_id type, bool is_signed)
{
    if (!msa_is_real(value.type) || msa_is_mask(type))
        return no_result();
    if (type_width(value.type) < type_width(type))
        value = widen_float(self, value);
    value = convert_each(self, is_signed ? OP_MSA_FTRUNC_S_W : OP_MSA_FTRUNC_U_W, value, msa_cells_type(value.type));
    return msa_resize(self, value, type, is_signed);
}

static run to_float(legaliser *self, run value, type_id type, bool is_signed)
{
    if (!msa_is_real(type) || type_width(value.type) > type_width(type))
        return no_result();
    value = msa_resize(self, value, msa_cells_type(type), is_signed);
    return convert_each(self, is_signed ? OP_MSA_FFINT_S_W : OP_MSA_FFINT_U_W, value, type);
}

run msa_convert(legaliser *self, ir_op op, run value, type_id type)
{
    switch (op) {
    case IR_TRUNCATE:
        value = msa_resize(self, value, type, false);
        return msa_is_mask(type) ? (run){type, extend_cells(self, value, 1, true).at} : value;
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND: return msa_resize(self, value, type, op == IR_SIGN_EXTEND);
    case IR_FLOAT_RESIZE: return resize_float(self, value, type);
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED: return from_float(self, value, type, op == IR_FLOAT_TO_SIGNED);
    default: return to_float(self, value, type, op == IR_SIGNED_TO_FLOAT);
    }
}

ir_value msa_gather(legaliser *self, run value)
{
    ir_value result = part(self, value, 0);
    for (unsigned width = msa_cell_width(value.type); width > type_width(value.type); width /= 2) {
        const ir_node *node = legal_node(self->builder, result);
        msa_format format = msa_format_for(width / 2);
        bool was_spread = ir_row_of(node) == msa_row(OP_MSA_ILVR_B, format);
        result = was_spread ? node->b : msa_binary(self, msa_row(OP_MSA_PCKEV_B, format), result, result);
    }
    return result;
}

run msa_spread(legaliser *self, ir_value gathered, type_id type)
{
    for (unsigned width = type_width(type); width < msa_cell_width(type); width *= 2)
        gathered = msa_binary(self, msa_row(OP_MSA_ILVR_B, msa_format_for(width)), gathered, gathered);
    return run_of(self, type, gathered);
}

/* In memory a big-endian cell has its bytes the other way round, so cells of another size see them in another order. */
static ir_value reinterpret(legaliser *self, ir_value value, type_id from, type_id to)
{
    unsigned flips = (type_width(from) / 8 - 1) ^ (type_width(to) / 8 - 1);
    return self->target->big_endian ? msa_flip(self, value, flips) : value;
}

static type_id register_of(type_id scalar)
{
    return type_vector(scalar, MSA_BITS / type_width(scalar));
}

run msa_bitcast(legaliser *self, run value, type_id type)
{
    if (!type_lanes(type)) {
        ir_value bits = reinterpret(self, msa_gather(self, value), value.type, type);
        return msa_lane(self, run_of(self, register_of(type), bits), 0, true);
    }
    if (!type_lanes(value.type))
        return msa_spread(self, reinterpret(self, msa_splat(self, register_of(value.type), value), value.type, type),
                          type);
    run result = run_new(self, type);
    FOR_EACH_PART (i, self, value)
        set_part(self, result, i, reinterpret(self, part(self, value, i), value.type, type));
    return result;
}
