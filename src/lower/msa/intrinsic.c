/* Lowers LLVM's generic intrinsics, including reductions, on MSA vectors. */
#include "lower/msa/msa.h"

/* The row that combines two registers, for the intrinsic or for each step of the reduction. */
static const uint16_t combining_rows[INTRINSIC_COUNT] = {
    [INTRINSIC_SMAX] = OP_MSA_MAX_S_B,        [INTRINSIC_SMIN] = OP_MSA_MIN_S_B,
    [INTRINSIC_UMAX] = OP_MSA_MAX_U_B,        [INTRINSIC_UMIN] = OP_MSA_MIN_U_B,
    [INTRINSIC_SADD_SAT] = OP_MSA_ADDS_S_B,   [INTRINSIC_UADD_SAT] = OP_MSA_ADDS_U_B,
    [INTRINSIC_SSUB_SAT] = OP_MSA_SUBS_S_B,   [INTRINSIC_USUB_SAT] = OP_MSA_SUBS_U_B,
    [INTRINSIC_MINNUM] = OP_MSA_FMIN_W,       [INTRINSIC_MAXNUM] = OP_MSA_FMAX_W,
    [INTRINSIC_REDUCE_ADD] = OP_MSA_ADDV_B,   [INTRINSIC_REDUCE_MUL] = OP_MSA_MULV_B,
    [INTRINSIC_REDUCE_AND] = OP_MSA_AND_V,    [INTRINSIC_REDUCE_OR] = OP_MSA_OR_V,
    [INTRINSIC_REDUCE_XOR] = OP_MSA_XOR_V,    [INTRINSIC_REDUCE_SMAX] = OP_MSA_MAX_S_B,
    [INTRINSIC_REDUCE_SMIN] = OP_MSA_MIN_S_B, [INTRINSIC_REDUCE_UMAX] = OP_MSA_MAX_U_B,
    [INTRINSIC_REDUCE_UMIN] = OP_MSA_MIN_U_B, [INTRINSIC_REDUCE_FMAX] = OP_MSA_FMAX_W,
    [INTRINSIC_REDUCE_FMIN] = OP_MSA_FMIN_W,
};

static ir_value combine(legaliser *self, ir_intrinsic intrinsic, type_id type, ir_value left, ir_value right)
{
    if (type_is_integer(type))
        return msa_integer(self, combining_rows[intrinsic], msa_format_of(type), left, right);
    return msa_binary(self, msa_float_row(combining_rows[intrinsic], msa_format_of(type)), left, right);
}

static run reduce(legaliser *self, ir_intrinsic intrinsic, run vector)
{
    msa_format format = msa_format_of(vector.type);
    run cells = vector;
    if (intrinsic >= INTRINSIC_REDUCE_SMAX && intrinsic <= INTRINSIC_REDUCE_UMIN)
        cells = msa_extended(self, vector, intrinsic <= INTRINSIC_REDUCE_SMIN);
    ir_value total = part(self, cells, 0);
    for (uint32_t i = 1; i < count_parts(self, cells.type); i++)
        total = combine(self, intrinsic, vector.type, total, part(self, cells, i));
    if (msa_is_mask(vector.type) && (intrinsic == INTRINSIC_REDUCE_AND || intrinsic == INTRINSIC_REDUCE_OR))
        return run_of(self, TYPE_I1,
                      msa_test(self, intrinsic == INTRINSIC_REDUCE_OR ? OP_MSA_BNZ_V : OP_MSA_BNZ_B, total));
    for (unsigned distance = MSA_BYTES / 2; distance >= 1U << format; distance /= 2)
        total = combine(self, intrinsic, vector.type, total, msa_flip(self, total, distance));
    return msa_lane(self, run_of(self, vector.type, total), 0, true);
}

/* Shifts take their counts modulo the width.  The side that fills in goes in two steps, so that it can vanish. */
static ir_value funnel_shift(legaliser *self, bool is_left, msa_format format, const ir_value *arguments)
{
    isa_op toward = is_left ? OP_MSA_SLL_B : OP_MSA_SRL_B;
    isa_op away = is_left ? OP_MSA_SRL_B : OP_MSA_SLL_B;
    ir_value count = arguments[2];
    ir_value filling = arguments[is_left];
    msa_bits bits;
    bool is_fixed =
        msa_is_constant(self->builder, legal_node(self->builder, count), &bits) && msa_is_uniform(bits, format);
    int64_t fixed = (int64_t)(bits.halves[0] % msa_width(format));
    if (is_fixed && fixed) {
        filling = msa_integer(self, away, format, filling, msa_uniform(self, format, msa_width(format) - fixed));
    } else {
        filling = msa_integer(self, away, format, filling, msa_uniform(self, format, 1));
        filling = msa_integer(self, away, format, filling, msa_not(self, count));
    }
    return msa_binary(self, OP_MSA_OR_V, msa_integer(self, toward, format, arguments[!is_left], count), filling);
}

/* Returns NONE if MSA has nothing for the intrinsic. */
static ir_value on_integers(legaliser *self, ir_intrinsic intrinsic, msa_format format, const ir_value *arguments)
{
    ir_value value = arguments[0];
    switch (intrinsic) {
    case INTRINSIC_ABS: return msa_binary(self, msa_row(OP_MSA_ADD_A_B, format), value, msa_uniform(self, format, 0));
    case INTRINSIC_BSWAP: return msa_flip(self, value, (1U << format) - 1);
    case INTRINSIC_CTLZ: return msa_unary(self, msa_row(OP_MSA_NLZC_B, format), value, 0);
    case INTRINSIC_CTPOP: return msa_unary(self, msa_row(OP_MSA_PCNT_B, format), value, 0);
    case INTRINSIC_CTTZ: {
        ir_value below = msa_unary(self, msa_row(OP_MSA_SUBVI_B, format), value, 1);
        below = msa_binary(self, OP_MSA_AND_V, below, msa_not(self, value));
        return msa_unary(self, msa_row(OP_MSA_PCNT_B, format), below, 0);
    }
    case INTRINSIC_FSHL:
    case INTRINSIC_FSHR: return funnel_shift(self, intrinsic == INTRINSIC_FSHL, format, arguments);
    default: return NONE;
    }
}

static ir_value on_floats(legaliser *self, ir_intrinsic intrinsic, msa_format format, const ir_value *arguments)
{
    ir_value value = arguments[0];
    switch (intrinsic) {
    case INTRINSIC_FABS: return msa_unary(self, msa_row(OP_MSA_BCLRI_B, format), value, (int32_t)msa_width(format) - 1);
    case INTRINSIC_COPYSIGN: return msa_binary(self, msa_row(OP_MSA_BINSLI_B, format), value, arguments[1]);
    case INTRINSIC_SQRT: return msa_unary(self, msa_float_row(OP_MSA_FSQRT_W, format), value, 0);
    case INTRINSIC_RINT: return msa_unary(self, msa_float_row(OP_MSA_FRINT_W, format), value, 0);
    case INTRINSIC_FMA:
    case INTRINSIC_FMULADD:
        return msa_ternary(self, msa_float_row(OP_MSA_FMADD_W, format), arguments[2], value, arguments[1]);
    default: return NONE;
    }
}

static run by_register(legaliser *self, ir_intrinsic intrinsic, type_id type, const run *arguments)
{
    run result = run_new(self, type);
    FOR_EACH_PART (i, self, result) {
        ir_value parts[3] = {NONE, NONE, NONE};
        for (unsigned j = 0; j < COUNT_OF(parts) && type_lanes(arguments[j].type); j++)
            parts[j] = part(self, arguments[j], i);
        ir_value value = combining_rows[intrinsic] ? combine(self, intrinsic, type, parts[0], parts[1])
                         : type_is_integer(type)   ? on_integers(self, intrinsic, msa_format_of(type), parts)
                                                   : on_floats(self, intrinsic, msa_format_of(type), parts);
        if (value == NONE)
            return no_result();
        set_part(self, result, i, value);
    }
    return result;
}

run msa_intrinsic(legaliser *self, ir_intrinsic intrinsic, type_id type, const run *arguments)
{
    type_id first = arguments[0].type;
    if (!type_is_integer(first) && !msa_is_real(first))
        return no_result();
    if (intrinsic >= INTRINSIC_REDUCE_ADD)
        return combining_rows[intrinsic] ? reduce(self, intrinsic, arguments[0]) : no_result();
    if (type != first || msa_is_mask(type))
        return no_result();
    if (msa_is_full(type))
        return by_register(self, intrinsic, type, arguments);
    if (intrinsic < INTRINSIC_SMAX || intrinsic > INTRINSIC_UMIN)
        return no_result();
    run extended[3] = {{0}};
    for (unsigned i = 0; i < 2; i++)
        extended[i] = msa_extended(self, arguments[i], intrinsic <= INTRINSIC_SMIN);
    return by_register(self, intrinsic, type, extended);
}
