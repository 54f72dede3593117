/* Converts between MSA masks and integers with one bit for each lane.  LLVM uses such integers to ask which lanes are
 * set, or whether any or all of them are. */
#include "lower/msa/msa.h"

/* A full vector in whose cells the integer fits, or TYPE_VOID. */
static type_id roomy_type(type_id mask)
{
    unsigned lanes = type_lanes(mask);
    if (lanes > 64 || !is_power_of_two(lanes))
        return TYPE_VOID;
    return type_vector(type_integer(MAX(msa_cell_width(mask), lanes)), lanes);
}

/* Each cell of this register has its lane's bit. */
static ir_value lane_bits(legaliser *self, type_id type, uint32_t index)
{
    msa_format format = msa_format_of(type);
    msa_bits bits = {{0}};
    for (unsigned i = 0, lane = index * msa_cell_count(format); i < msa_cell_count(format); i++, lane++)
        msa_set_cell(&bits, format, i, BIT(self->target->big_endian ? type_lanes(type) - 1 - lane : lane));
    return msa_constant(self, bits);
}

run msa_mask_to_bits(legaliser *self, run mask)
{
    if (roomy_type(mask.type) == TYPE_VOID)
        return no_result();
    run cells = run_copy(self, msa_resize(self, mask, roomy_type(mask.type), true));
    FOR_EACH_PART (i, self, cells)
        set_part(self, cells, i, msa_binary(self, OP_MSA_AND_V, part(self, cells, i), lane_bits(self, cells.type, i)));
    run bits = msa_intrinsic(self, INTRINSIC_REDUCE_OR, type_lane(cells.type), &cells);
    return integer_resize(self, bits, type_integer(type_lanes(mask.type)), false);
}

run msa_mask_from_bits(legaliser *self, run bits, type_id mask)
{
    if (roomy_type(mask) == TYPE_VOID)
        return no_result();
    run cells = run_new(self, roomy_type(mask));
    ir_value copies = msa_splat(self, cells.type, integer_resize(self, bits, type_lane(cells.type), false));
    FOR_EACH_PART (i, self, cells) {
        ir_value own = lane_bits(self, cells.type, i);
        ir_value found = msa_binary(self, OP_MSA_AND_V, copies, own);
        set_part(self, cells, i, msa_integer(self, OP_MSA_CEQ_B, msa_format_of(cells.type), found, own));
    }
    return msa_resize(self, cells, mask, true);
}

run msa_compare_mask(legaliser *self, const ir_node *compare)
{
    const ir_node *cast = ir_node_at(self->source, compare->a);
    const ir_node *limit = ir_node_at(self->source, compare->b);
    if (cast->op != IR_BITCAST || compare->variant > IR_NE || limit->op != IR_CONSTANT ||
        (ir_constant_of(limit) != 0 && ir_constant_of(limit) != -1))
        return no_result();
    run mask = translated(self, cast->a);
    if (!is_packed(self, mask.type) || !msa_is_mask(mask.type))
        return no_result();
    bool asks_all = ir_constant_of(limit);
    run found = msa_intrinsic(self, asks_all ? INTRINSIC_REDUCE_AND : INTRINSIC_REDUCE_OR, TYPE_I1, &mask);
    ir_condition condition = asks_all == (compare->variant == IR_EQ) ? IR_NE : IR_EQ;
    return run_of(self, TYPE_I1, integer_compare_with(self, condition, found, 0));
}
