/* Lowers generic vector operations to DSP instructions.  As with GCC, these may set the overflow flags of
 * DSPControl. */
#include "lower/dsp/dsp.h"
#include "plan/builtin.h"

/* The rows of an operation for bytes and for halfwords; 0 where there is none. */
typedef uint16_t row_pair[2];

static unsigned position_of(const legaliser *self, type_id type, unsigned lane)
{
    return (self->target->big_endian ? type_lanes(type) - 1 - lane : lane) * type_width(type);
}

run dsp_lane(legaliser *self, run vector, unsigned lane)
{
    unsigned position = position_of(self, vector.type, lane);
    return run_of(self, type_lane(vector.type),
                  legal_with_constant(self->builder, IR_LSHR, part(self, vector, 0), position));
}

void dsp_place(legaliser *self, run vector, unsigned lane, run value)
{
    legal_builder *builder = self->builder;
    unsigned position = position_of(self, vector.type, lane);
    int64_t mask = sign_extend(low_mask(type_width(vector.type)) << position, 32);
    ir_value whole = part(self, vector, 0);
    ir_value field = part(self, value, 0);
    if (whole == NONE || legal_node(builder, whole)->op == IR_UNDEFINED)
        whole = legal_constant(builder, TYPE_I32, 0);
    if (legal_node(builder, field)->op != IR_UNDEFINED) {
        field = legal_with_constant(builder, IR_SHL, legal_zero_extend_bits(builder, field, type_width(vector.type)),
                                    position);
        whole = legal_binary(builder, IR_OR, legal_with_constant(builder, IR_AND, whole, ~mask), field);
    }
    set_part(self, vector, 0, whole);
}

static isa_op row_for(const legaliser *self, const row_pair rows, type_id type)
{
    isa_op op = rows[type == DSP_HALVES_TYPE];
    return op && (self->target->extensions & builtin_extension(op)) ? op : OP_COUNT;
}

static run binary(legaliser *self, const row_pair rows, const run *operands)
{
    isa_op op = row_for(self, rows, operands[0].type);
    if (op == OP_COUNT)
        return no_result();
    const ir_value words[] = {part(self, operands[0], 0), part(self, operands[1], 0)};
    return run_of(self, operands[0].type, pure_insn(self, TYPE_I32, op, 0, words, 2));
}

/* One count serves all the lanes. */
static run shift(legaliser *self, const row_pair rows, run value, run counts)
{
    isa_op op = row_for(self, rows, value.type);
    unsigned width = type_width(value.type);
    const ir_node *node = legal_node(self->builder, part(self, counts, 0));
    ir_value words[] = {part(self, value, 0), node->a};
    uint32_t all = (uint32_t)ir_constant_of(node);
    if (op != OP_COUNT && ir_row_of(node) == (width == 8 ? OP_DSP_REPLV_QB : OP_DSP_REPLV_PH))
        return run_of(self, value.type, pure_insn(self, TYPE_I32, builtin_variable_row(op), 0, words, 2));
    if (op == OP_COUNT || node->op != IR_CONSTANT || all != (all << width | all >> (32 - width)))
        return no_result();
    return run_of(self, value.type, pure_insn(self, TYPE_I32, op, (int32_t)(all % width), words, 1));
}

static run splat(legaliser *self, const ir_node *shuffle, run source)
{
    const ir_node *inserted = ir_node_at(self->source, shuffle->a);
    if (ir_node_at(self->source, shuffle->c)->op != IR_ZERO)
        return no_result();
    bool is_direct =
        inserted->op == IR_INSERT_LANE && legal_equals(self->builder, translated_part(self, inserted->c), 0);
    ir_value lane = is_direct ? translated_part(self, inserted->b) : part(self, dsp_lane(self, source, 0), 0);
    isa_op op = shuffle->type == DSP_BYTES_TYPE ? OP_DSP_REPLV_QB : OP_DSP_REPLV_PH;
    return run_of(self, shuffle->type, pure_insn(self, TYPE_I32, op, 0, &lane, 1));
}

run dsp_operation(legaliser *self, const ir_node *node, const run *operands)
{
    static const row_pair rows[] = {
        [IR_ADD] = {OP_DSP_ADDU_QB, OP_DSP_ADDQ_PH},
        [IR_SUB] = {OP_DSP_SUBU_QB, OP_DSP_SUBQ_PH},
        [IR_MUL] = {0, OP_DSP_MUL_PH},
        [IR_SHL] = {OP_DSP_SHLL_QB, OP_DSP_SHLL_PH},
        [IR_LSHR] = {OP_DSP_SHRL_QB, OP_DSP_SHRL_PH},
        [IR_ASHR] = {OP_DSP_SHRA_QB, OP_DSP_SHRA_PH},
    };
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL: return binary(self, rows[node->op], operands);
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return run_of(self, node->type,
                      legal_binary(self->builder, node->op, part(self, operands[0], 0), part(self, operands[1], 0)));
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return shift(self, rows[node->op], operands[0], operands[1]);
    case IR_SELECT: return run_select(self, truth_of(self, operands[0]), operands[1], operands[2]);
    case IR_SHUFFLE: return splat(self, node, operands[0]);
    default: return no_result();
    }
}

run dsp_intrinsic(legaliser *self, ir_intrinsic intrinsic, const run *arguments)
{
    static const row_pair saturating[] = {{0, OP_DSP_ADDQ_S_PH},
                                          {OP_DSP_ADDU_S_QB, OP_DSP_ADDU_S_PH},
                                          {0, OP_DSP_SUBQ_S_PH},
                                          {OP_DSP_SUBU_S_QB, OP_DSP_SUBU_S_PH}};
    if (intrinsic >= INTRINSIC_SADD_SAT && intrinsic <= INTRINSIC_USUB_SAT)
        return binary(self, saturating[intrinsic - INTRINSIC_SADD_SAT], arguments);
    if (intrinsic != INTRINSIC_REDUCE_ADD || arguments[0].type != DSP_BYTES_TYPE)
        return no_result();
    ir_value word = part(self, arguments[0], 0);
    return run_of(self, TYPE_I8, pure_insn(self, TYPE_I32, OP_DSP_RADDU_W_QB, 0, &word, 1));
}
