/* Lowers arithmetic, comparisons and selects on MSA vectors. */
#include "lower/msa/msa.h"

static run integer_arithmetic(legaliser *self, ir_op op, run left, run right)
{
    static const uint16_t rows[] = {
        [IR_ADD] = OP_MSA_ADDV_B,   [IR_SUB] = OP_MSA_SUBV_B,   [IR_MUL] = OP_MSA_MULV_B,   [IR_SDIV] = OP_MSA_DIV_S_B,
        [IR_UDIV] = OP_MSA_DIV_U_B, [IR_SREM] = OP_MSA_MOD_S_B, [IR_UREM] = OP_MSA_MOD_U_B, [IR_AND] = OP_MSA_AND_V,
        [IR_OR] = OP_MSA_OR_V,      [IR_XOR] = OP_MSA_XOR_V,    [IR_SHL] = OP_MSA_SLL_B,    [IR_LSHR] = OP_MSA_SRL_B,
        [IR_ASHR] = OP_MSA_SRA_B,
    };
    if (msa_is_mask(left.type) && !ir_op_is(op, TRAIT_BITWISE))
        return no_result();
    run result = run_new(self, left.type);
    bool is_signed = ir_op_is(op, TRAIT_SIGNED);
    bool divides = ir_op_is(op, TRAIT_DIVISION);
    if (divides || op == IR_LSHR || op == IR_ASHR)
        left = msa_extended(self, left, is_signed);
    /* A shift reads at most six bits of its count, so that needs no extension. */
    if (divides)
        right = msa_extended(self, right, is_signed);
    FOR_EACH_PART (i, self, result)
        set_part(self, result, i,
                 msa_integer(self, rows[op], msa_format_of(result.type), part(self, left, i), part(self, right, i)));
    return result;
}

static run float_arithmetic(legaliser *self, ir_op op, const run *operands)
{
    static const uint16_t rows[] = {
        [IR_FADD] = OP_MSA_FADD_W, [IR_FSUB] = OP_MSA_FSUB_W, [IR_FMUL] = OP_MSA_FMUL_W, [IR_FDIV] = OP_MSA_FDIV_W};
    msa_format format = msa_format_of(operands[0].type);
    if (op == IR_FREM || (op != IR_FNEG && !msa_is_real(operands[0].type)))
        return no_result();
    run result = run_new(self, operands[0].type);
    FOR_EACH_PART (i, self, result) {
        ir_value first = part(self, operands[0], i);
        set_part(self, result, i,
                 op == IR_FNEG ? msa_unary(self, msa_row(OP_MSA_BNEGI_B, format), first, (int32_t)msa_width(format) - 1)
                               : msa_binary(self, msa_float_row(rows[op], format), first, part(self, operands[1], i)));
    }
    return result;
}

static ir_value compare_integers(legaliser *self, ir_condition condition, msa_format format, ir_value left,
                                 ir_value right)
{
    static const uint16_t rows[IR_ULE + 1] = {
        [IR_EQ] = OP_MSA_CEQ_B,    [IR_LT] = OP_MSA_CLT_S_B,  [IR_LE] = OP_MSA_CLE_S_B,
        [IR_ULT] = OP_MSA_CLT_U_B, [IR_ULE] = OP_MSA_CLE_U_B,
    };
    if (condition == IR_NE)
        return msa_not(self, msa_integer(self, rows[IR_EQ], format, left, right));
    bool is_mirrored = !rows[condition];
    return msa_integer(self, rows[is_mirrored ? ir_mirror(condition) : condition], format, is_mirrored ? right : left,
                       is_mirrored ? left : right);
}

static ir_value compare_floats(legaliser *self, unsigned outcomes, msa_format format, ir_value left, ir_value right)
{
    /* By the outcomes in which they hold.  None asks for "greater" without "less". */
    static const uint16_t rows[IR_ANY_OUTCOME] = {
        [IR_EQUAL] = OP_MSA_FCEQ_W,
        [IR_LESS] = OP_MSA_FCLT_W,
        [IR_LESS | IR_EQUAL] = OP_MSA_FCLE_W,
        [IR_LESS | IR_GREATER] = OP_MSA_FCNE_W,
        [IR_LESS | IR_GREATER | IR_EQUAL] = OP_MSA_FCOR_W,
        [IR_UNORDERED] = OP_MSA_FCUN_W,
        [IR_UNORDERED | IR_EQUAL] = OP_MSA_FCUEQ_W,
        [IR_UNORDERED | IR_LESS] = OP_MSA_FCULT_W,
        [IR_UNORDERED | IR_LESS | IR_EQUAL] = OP_MSA_FCULE_W,
        [IR_UNORDERED | IR_LESS | IR_GREATER] = OP_MSA_FCUNE_W,
    };
    if (!outcomes || outcomes == IR_ANY_OUTCOME)
        return msa_uniform(self, format, outcomes ? -1 : 0);
    bool is_mirrored = !rows[outcomes];
    isa_op op = msa_float_row(rows[is_mirrored ? outcomes ^ (IR_LESS | IR_GREATER) : outcomes], format);
    return msa_binary(self, op, is_mirrored ? right : left, is_mirrored ? left : right);
}

static run compare(legaliser *self, const ir_node *node, run left, run right)
{
    if (node->op == IR_FCOMPARE && !msa_is_real(left.type))
        return no_result();
    msa_format format = msa_format_of(left.type);
    /* Sign extension keeps the unsigned order too, and a mask has it already. */
    bool is_signed = node->op == IR_FCOMPARE || ir_is_signed(node->variant) || msa_is_mask(left.type);
    left = msa_extended(self, left, is_signed);
    right = msa_extended(self, right, is_signed);
    run cells = run_new(self, left.type);
    FOR_EACH_PART (i, self, cells) {
        ir_value first = part(self, left, i);
        ir_value second = part(self, right, i);
        set_part(self, cells, i,
                 node->op == IR_COMPARE ? compare_integers(self, node->variant, format, first, second)
                                        : compare_floats(self, node->variant, format, first, second));
    }
    return msa_resize(self, cells, node->type, true);
}

/* One test for all lanes becomes a mask too.  It may be a secret, on which a branch would make the timing depend. */
static run choose(legaliser *self, run test, run if_true, run if_false)
{
    run mask;
    if (type_lanes(test.type)) {
        mask = msa_resize(self, test, msa_cells_type(if_true.type), true);
    } else {
        ir_value all = msa_splat(self, type_vector(TYPE_I32, 4), integer_resize(self, test, TYPE_I32, true));
        mask = run_new(self, if_true.type);
        FOR_EACH_PART (i, self, mask)
            set_part(self, mask, i, all);
    }
    run result = run_new(self, if_true.type);
    FOR_EACH_PART (i, self, result)
        set_part(self, result, i,
                 msa_choose(self, part(self, mask, i), part(self, if_true, i), part(self, if_false, i)));
    return result;
}

run msa_operation(legaliser *self, const ir_node *node, const run *operands)
{
    if (ir_has_trait(node, TRAIT_INTEGER))
        return integer_arithmetic(self, node->op, operands[0], operands[1]);
    if (ir_has_trait(node, TRAIT_FLOAT))
        return float_arithmetic(self, node->op, operands);
    if (ir_has_trait(node, TRAIT_CONVERSION))
        return msa_convert(self, node->op, operands[0], node->type);
    switch (node->op) {
    case IR_COMPARE:
    case IR_FCOMPARE: return compare(self, node, operands[0], operands[1]);
    case IR_SELECT: return choose(self, operands[0], operands[1], operands[2]);
    case IR_EXTRACT_LANE: return msa_lane_at(self, operands[0], operands[1], true);
    case IR_INSERT_LANE: return msa_with_lane_at(self, operands[0], operands[1], operands[2]);
    case IR_SHUFFLE: return msa_shuffle(self, node, operands);
    default: return no_result();
    }
}
