/* Builds operations on single MSA registers, and simplifies them, for example by using the immediate form of an
 * instruction when an operand is constant. */
#include "lower/msa/msa.h"

ir_value msa_constant(legaliser *self, msa_bits bits)
{
    ir_value low = legal_constant(self->builder, TYPE_VECTOR, (int64_t)bits.halves[0]);
    ir_value high = legal_constant(self->builder, TYPE_VECTOR, (int64_t)bits.halves[1]);
    if (low == high)
        return low;
    return legal_floating(self->builder, (ir_node){.op = IR_VECTOR_CONSTANT, .type = TYPE_VECTOR, .a = low, .b = high});
}

ir_value msa_uniform(legaliser *self, msa_format format, int64_t value)
{
    return legal_constant(self->builder, TYPE_VECTOR, (int64_t)msa_repeated(format, (uint64_t)value));
}

ir_value msa_unary(legaliser *self, isa_op op, ir_value source, int32_t number)
{
    return pure_insn(self, TYPE_VECTOR, op, number, &source, 1);
}

ir_value msa_binary(legaliser *self, isa_op op, ir_value first, ir_value second)
{
    return pure_insn(self, TYPE_VECTOR, op, 0, (const ir_value[]){first, second}, 2);
}

ir_value msa_ternary(legaliser *self, isa_op op, ir_value first, ir_value second, ir_value third)
{
    return pure_insn(self, TYPE_VECTOR, op, 0, (const ir_value[]){first, second, third}, 3);
}

/* How an operation with a constant in every cell becomes one with an immediate. */
typedef enum immediate_rule { AS_IT_IS, NEGATED, OF_BYTES, ONE_SET, ONE_CLEAR } immediate_rule;

typedef struct immediate_form {
    uint16_t plain, immediate;
    uint8_t rule;
} immediate_form;

static const immediate_form immediate_forms[] = {
    {OP_MSA_ADDV_B, OP_MSA_ADDVI_B, AS_IT_IS},   {OP_MSA_ADDV_B, OP_MSA_SUBVI_B, NEGATED},
    {OP_MSA_SUBV_B, OP_MSA_SUBVI_B, AS_IT_IS},   {OP_MSA_SUBV_B, OP_MSA_ADDVI_B, NEGATED},
    {OP_MSA_MULV_B, OP_MSA_SLLI_B, ONE_SET},     {OP_MSA_SLL_B, OP_MSA_SLLI_B, AS_IT_IS},
    {OP_MSA_SRA_B, OP_MSA_SRAI_B, AS_IT_IS},     {OP_MSA_SRL_B, OP_MSA_SRLI_B, AS_IT_IS},
    {OP_MSA_MAX_S_B, OP_MSA_MAXI_S_B, AS_IT_IS}, {OP_MSA_MAX_U_B, OP_MSA_MAXI_U_B, AS_IT_IS},
    {OP_MSA_MIN_S_B, OP_MSA_MINI_S_B, AS_IT_IS}, {OP_MSA_MIN_U_B, OP_MSA_MINI_U_B, AS_IT_IS},
    {OP_MSA_CLT_S_B, OP_MSA_CLTI_S_B, AS_IT_IS}, {OP_MSA_CLT_U_B, OP_MSA_CLTI_U_B, AS_IT_IS},
    {OP_MSA_CLE_S_B, OP_MSA_CLEI_S_B, AS_IT_IS}, {OP_MSA_CLE_U_B, OP_MSA_CLEI_U_B, AS_IT_IS},
    {OP_MSA_CEQ_B, OP_MSA_CEQI_B, AS_IT_IS},     {OP_MSA_AND_V, OP_MSA_ANDI_B, OF_BYTES},
    {OP_MSA_AND_V, OP_MSA_BCLRI_B, ONE_CLEAR},   {OP_MSA_OR_V, OP_MSA_ORI_B, OF_BYTES},
    {OP_MSA_OR_V, OP_MSA_BSETI_B, ONE_SET},      {OP_MSA_XOR_V, OP_MSA_XORI_B, OF_BYTES},
    {OP_MSA_XOR_V, OP_MSA_BNEGI_B, ONE_SET},
};

/* Returns NONE if the form cannot take the constant. */
static ir_value with_immediate(legaliser *self, immediate_form form, msa_format format, ir_value left, msa_bits right)
{
    format = form.rule == OF_BYTES ? FORMAT_B : format;
    uint64_t cell = msa_cell(right, format, 0);
    cell = (form.rule == NEGATED ? -cell : form.rule == ONE_CLEAR ? ~cell : cell) & low_mask(msa_width(format));
    if (!msa_is_uniform(right, format) || (form.rule >= ONE_SET && !is_power_of_two(cell)))
        return NONE;
    isa_op op = msa_row(form.immediate, format);
    const isa_operand *field = isa_operand_at(op, 2);
    int64_t number = form.rule >= ONE_SET ? trailing_zeros(cell)
                     : field->min < 0     ? sign_extend(cell, msa_width(format))
                                          : (int64_t)cell;
    return number >= field->min && number <= isa_operand_max(field) ? msa_unary(self, op, left, (int32_t)number) : NONE;
}

ir_value msa_integer(legaliser *self, isa_op byte_row, msa_format format, ir_value left, ir_value right)
{
    msa_bits bits;
    if (msa_is_constant(self->builder, legal_node(self->builder, right), &bits)) {
        if (byte_row == OP_MSA_XOR_V && legal_equals(self->builder, right, -1))
            return msa_not(self, left);
        for (size_t i = 0; i < COUNT_OF(immediate_forms); i++) {
            ir_value result = immediate_forms[i].plain == byte_row
                                  ? with_immediate(self, immediate_forms[i], format, left, bits)
                                  : NONE;
            if (result != NONE)
                return result;
        }
    }
    bool is_bitwise = byte_row >= OP_MSA_AND_V && byte_row <= OP_MSA_XOR_V;
    return msa_binary(self, is_bitwise ? byte_row : msa_row(byte_row, format), left, right);
}

/* What the value is the complement of, or NONE. */
static ir_value complemented(const legaliser *self, ir_value value)
{
    const ir_node *node = legal_node(self->builder, value);
    return ir_row_of(node) == OP_MSA_NOR_V && node->a == node->b ? node->a : NONE;
}

ir_value msa_not(legaliser *self, ir_value value)
{
    const ir_node *node = legal_node(self->builder, value);
    msa_bits bits;
    if (msa_is_constant(self->builder, node, &bits))
        return msa_constant(self, (msa_bits){{~bits.halves[0], ~bits.halves[1]}});
    if (ir_row_of(node) == OP_MSA_OR_V)
        return msa_binary(self, OP_MSA_NOR_V, node->a, node->b);
    return complemented(self, value) != NONE ? node->a : msa_binary(self, OP_MSA_NOR_V, value, value);
}

ir_value msa_choose(legaliser *self, ir_value mask, ir_value if_set, ir_value if_clear)
{
    if (complemented(self, mask) != NONE)
        return msa_choose(self, complemented(self, mask), if_clear, if_set); // NOLINT(*-suspicious-call-argument)
    if (legal_equals(self->builder, if_clear, 0))
        return msa_integer(self, OP_MSA_AND_V, FORMAT_B, mask, if_set);
    /* The first operand is overwritten, so it should not be a constant that a loop keeps. */
    if (legal_node(self->builder, mask)->block == NONE)
        return msa_ternary(self, OP_MSA_BMNZ_V, if_clear, if_set, mask);
    return msa_ternary(self, OP_MSA_BSEL_V, mask, if_clear, if_set);
}

/* The operand of shf that flips these bits in the index of each cell. */
static int32_t flip_pattern(unsigned flips)
{
    enum { IN_ORDER = 0xe4, EACH_FIELD = 0x55 };
    return (int32_t)(IN_ORDER ^ flips * EACH_FIELD);
}

/* Looks through the flips that made a value, and adds them to `flips`. */
static ir_value unflipped(const legaliser *self, ir_value value, unsigned *flips)
{
    for (unsigned depth = 0; depth < 2; depth++) {
        const ir_node *node = legal_node(self->builder, value);
        msa_format format;
        unsigned own = (unsigned)ir_number_of(node) & 3;
        if (!msa_is_row_of(ir_row_of(node), OP_MSA_SHF_B, MSA_ROW_STEP, &format) || format == FORMAT_D ||
            ir_number_of(node) != flip_pattern(own))
            break;
        *flips ^= own << format;
        value = node->a;
    }
    return value;
}

ir_value msa_flip(legaliser *self, ir_value value, unsigned flips)
{
    msa_bits bits;
    if (!flips || legal_node(self->builder, value)->op == IR_UNDEFINED)
        return value;
    if (msa_is_constant(self->builder, legal_node(self->builder, value), &bits)) {
        msa_bits moved = bits;
        for (unsigned i = 0; i < MSA_BYTES; i++)
            msa_set_cell(&moved, FORMAT_B, i ^ flips, msa_cell(bits, FORMAT_B, i));
        return msa_constant(self, moved);
    }
    for (value = unflipped(self, value, &flips); flips;) {
        msa_format format = (msa_format)MIN(trailing_zeros(flips), FORMAT_W);
        value = msa_unary(self, msa_row(OP_MSA_SHF_B, format), value, flip_pattern(flips >> format & 3));
        flips &= ~(3U << format);
    }
    return value;
}

/* Only bnz.v and bz.df become nodes, each an integer that is not zero if the branch would be taken. */
ir_value msa_test(legaliser *self, isa_op branch, ir_value value)
{
    msa_format format;
    bool is_opposite = msa_is_row_of(branch, OP_MSA_BNZ_B, MSA_ACCESS_STEP, &format) || branch == OP_MSA_BZ_V;
    if (is_opposite)
        branch = branch == OP_MSA_BZ_V ? OP_MSA_BNZ_V : msa_access_row(OP_MSA_BZ_B, format);
    ir_value found = pure_insn(self, TYPE_I32, branch, 0, &value, 1);
    return legal_compare(self->builder, is_opposite ? IR_EQ : IR_NE, found, legal_constant(self->builder, TYPE_I32, 0));
}
