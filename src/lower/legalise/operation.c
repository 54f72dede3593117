/* Legalises the operations that have no side effects: arithmetic, comparisons, casts, and operations on vectors and
 * aggregates.  Vector operations are done one lane at a time, unless MSA or DSP has an instruction for them. */
#include "base/reciprocal.h"
#include "lower/legalise/packed.h"

static run as_integer(legaliser *self, run scalar)
{
    return type_is_float(scalar.type) ? float_to_bits(self, scalar) : scalar;
}

static run from_integer(legaliser *self, run bits, type_id scalar)
{
    return type_is_float(scalar) ? float_from_bits(self, bits, scalar) : bits;
}

/* Where a lane's bits start in the integer that has the same bytes in memory. */
static uint32_t lane_position(const legaliser *self, type_id type, uint32_t lane)
{
    return (self->target->big_endian ? MAX(type_lanes(type), 1) - 1 - lane : lane) * type_width(type);
}

/* The `width` bits of a scalar or vector from `position` on, which lie within one part of one lane. */
static run piece_of(legaliser *self, run value, uint32_t position, unsigned width)
{
    uint32_t lane = lane_position(self, value.type, position / type_width(value.type)) / type_width(value.type);
    run bits = as_integer(self, run_member(self, value, lane));
    type_id each = part_type(self, bits.type);
    position %= type_width(value.type);
    run word = {each, bits.at + position / type_width(each)};
    return integer_resize(self, integer_with(self, IR_LSHR, word, position % type_width(each)), type_integer(width),
                          false);
}

/* Gathers one part's worth of bits. */
static ir_value gather_bits(legaliser *self, run value, uint32_t position, unsigned width, type_id type)
{
    unsigned lane_width = type_width(value.type);
    unsigned part_width = type_width(part_type(self, type_integer(lane_width)));
    run result = run_integer(self, type, 0);
    for (unsigned done = 0, count; done < width; done += count) {
        unsigned in_lane = (position + done) % lane_width;
        count = MIN(width - done, MIN(lane_width - in_lane, part_width - in_lane % part_width));
        run piece = integer_resize(self, piece_of(self, value, position + done, count), type, false);
        result = integer_binary(self, IR_OR, result, integer_with(self, IR_SHL, piece, done));
    }
    return part(self, result, 0);
}

run run_bitcast(legaliser *self, run value, type_id type)
{
    if (value.type == type)
        return value;
    if (!type_lanes(value.type) && !type_lanes(type))
        return from_integer(self, as_integer(self, value), type);
    run recast = self->packs_vectors ? packed_bitcast(self, value, type) : no_result();
    if (recast.type != TYPE_VOID)
        return recast;
    type_id lane_bits = type_integer(type_width(type));
    type_id each = part_type(self, lane_bits);
    run result = run_new(self, type);
    for (uint32_t lane = 0; lane < MAX(type_lanes(type), 1); lane++) {
        run bits = run_new(self, lane_bits);
        for (unsigned done = 0; done < type_width(type); done += type_width(each)) {
            unsigned width = MIN(type_width(each), type_width(type) - done);
            set_part(self, bits, done / type_width(each),
                     gather_bits(self, value, lane_position(self, type, lane) + done, width, each));
        }
        run_place(self, result, lane, from_integer(self, bits, type_lane(type)));
    }
    return result;
}

/* Where nothing remains, an odd divisor can be undone by a multiplication. */
static run exact_quotient(legaliser *self, ir_op op, run dividend, uint64_t divisor)
{
    unsigned twos = trailing_zeros(divisor);
    run shifted = integer_with(self, op == IR_SDIV ? IR_ASHR : IR_LSHR, dividend, twos);
    return integer_with(self, IR_MUL, shifted, sign_extend(odd_inverse(divisor >> twos), type_width(dividend.type)));
}

static run arithmetic(legaliser *self, const ir_node *node, run left, run right)
{
    if ((node->flags & IR_NO_SIGNED_WRAP) && ir_has_trait(node, TRAIT_SUM) && left.type == TYPE_I32 &&
        self->word == TYPE_I64)
        return run_of(self, TYPE_I32,
                      legal_without_wrap(self->builder, node->op, part(self, left, 0), part(self, right, 0)));
    int64_t divisor;
    if ((node->flags & IR_EXACT) && ir_has_trait(node, TRAIT_DIVISION) && left.type == part_type(self, left.type) &&
        legal_is_constant(self->builder, part(self, right, 0), &divisor) && divisor > 1)
        return exact_quotient(self, node->op, left, (uint64_t)divisor);
    /* As an addition, it can end up in an address. */
    if (node->op == IR_OR && (node->flags & IR_DISJOINT) && left.type == part_type(self, left.type) &&
        legal_node(self->builder, part(self, right, 0))->op == IR_CONSTANT &&
        legal_fits_unsigned(self->builder, part(self, right, 0), 15))
        return run_of(self, left.type,
                      legal_without_wrap(self->builder, IR_ADD, part(self, left, 0), part(self, right, 0)));
    run sum = node->type == TYPE_I64 && ir_has_trait(node, TRAIT_SUM) ? wide_accumulate(self, node, left, right)
                                                                      : no_result();
    return sum.type != TYPE_VOID ? sum : integer_binary(self, node->op, left, right);
}

static run scalar_operation(legaliser *self, const ir_node *node, type_id type, const run *operands)
{
    legal_builder *builder = self->builder;
    run first = operands[0];
    bool is_not_negative = (node->flags & IR_NOT_NEGATIVE) && type_width(first.type) >= 32;
    if (ir_has_trait(node, TRAIT_INTEGER))
        return arithmetic(self, node, first, operands[1]);
    switch (node->op) {
    case IR_COMPARE: return run_of(self, type, integer_compare(self, node->variant, first, operands[1]));
    case IR_OFFSET: return integer_with(self, IR_ADD, first, (int32_t)node->c);
    case IR_INDEX: {
        ir_value index = integer_as(self, operands[1], self->address, true);
        return run_of(self, type, legal_index(builder, part(self, first, 0), index, (int32_t)node->c));
    }
    case IR_FNEG: return float_change_sign(self, IR_FNEG, first, node->flags);
    case IR_FCOMPARE: return run_of(self, type, float_compare(self, node->variant, first, operands[1]));
    case IR_TRUNCATE:
    case IR_SIGN_EXTEND: return integer_resize(self, first, type, true);
    case IR_ZERO_EXTEND: return integer_resize(self, first, type, is_not_negative && is_single_word(self, type));
    case IR_FLOAT_RESIZE: return float_resize(self, first, type);
    case IR_FLOAT_TO_SIGNED: return float_to_integer(self, first, type, true);
    case IR_FLOAT_TO_UNSIGNED: return float_to_integer(self, first, type, false);
    case IR_SIGNED_TO_FLOAT: return float_from_integer(self, first, type, true);
    case IR_UNSIGNED_TO_FLOAT: return float_from_integer(self, first, type, is_not_negative);
    case IR_SELECT: return run_select(self, truth_of(self, first), operands[1], operands[2]);
    default: return float_binary(self, node->op, first, operands[1], node->flags);
    }
}

static run lane_by_lane(legaliser *self, const ir_node *node, const run *operands)
{
    run result = run_new(self, node->type);
    for (unsigned lane = 0; lane < type_lanes(node->type); lane++) {
        run lanes[3] = {{0}};
        for (unsigned i = 0; i < ir_ops[node->op].values; i++)
            lanes[i] = type_lanes(operands[i].type) ? run_member(self, operands[i], lane) : operands[i];
        run_place(self, result, lane, scalar_operation(self, node, type_lane(node->type), lanes));
    }
    return result;
}

static run build(legaliser *self, const ir_node *node)
{
    run result = run_new(self, node->type);
    uint32_t filled = 0;
    for (uint32_t i = 0; i < node->c; i++) {
        run member = translated(self, ir_list_of(self->source, node)[i]);
        if (type_lanes(node->type)) {
            run_place(self, result, i, member);
            continue;
        }
        for (uint32_t j = 0; j < count_parts(self, member.type); j++)
            set_part(self, result, filled++, part(self, member, j));
    }
    return result;
}

static ir_value is_lane(legaliser *self, run index, unsigned lane)
{
    return integer_compare_with(self, IR_EQ, integer_resize(self, index, TYPE_I32, false), lane);
}

static run extract_lane(legaliser *self, run vector, run index)
{
    int64_t constant;
    if (legal_is_constant(self->builder, part(self, index, 0), &constant))
        return run_member(self, vector, (uint64_t)constant % type_lanes(vector.type));
    run result = run_member(self, vector, 0);
    for (unsigned lane = 1; lane < type_lanes(vector.type); lane++)
        result = run_select(self, is_lane(self, index, lane), run_member(self, vector, lane), result);
    return result;
}

/* Changes the vector in place. */
static run insert_lane(legaliser *self, run vector, run value, run index)
{
    int64_t constant;
    if (legal_is_constant(self->builder, part(self, index, 0), &constant)) {
        run_place(self, vector, (uint64_t)constant % type_lanes(vector.type), value);
        return vector;
    }
    for (unsigned lane = 0; lane < type_lanes(vector.type); lane++)
        run_place(self, vector, lane,
                  run_select(self, is_lane(self, index, lane), value, run_member(self, vector, lane)));
    return vector;
}

static run shuffle(legaliser *self, type_id type, const run *operands)
{
    unsigned lanes = type_lanes(operands[0].type);
    run result = run_filled(self, type, IR_UNDEFINED);
    for (unsigned lane = 0; lane < type_lanes(type); lane++) {
        int64_t index;
        if (legal_is_constant(self->builder, part(self, run_member(self, operands[2], lane), 0), &index) &&
            (uint64_t)index < 2 * (uint64_t)lanes)
            run_place(self, result, lane, run_member(self, operands[index / lanes], (uint64_t)index % lanes));
    }
    return result;
}

/* All the readers of a frozen value must agree, so an undefined part becomes zero, and a sum may wrap after all. */
static run freeze(legaliser *self, run value)
{
    run result = run_copy(self, value);
    for (uint32_t i = count_parts(self, value.type); i--;) {
        ir_node *node = ir_node_at(self->builder->function, part(self, value, i));
        ir_node *sum = node->op == IR_SIGN_EXTEND ? ir_node_at(self->builder->function, node->a) : node;
        if (sum->op == IR_ADD || sum->op == IR_SUB)
            sum->flags &= ~IR_NO_SIGNED_WRAP;
        if (node->op == IR_UNDEFINED)
            set_part(self, result, i, legal_constant(self->builder, node->type, 0));
    }
    return result;
}

run legalise_operation(legaliser *self, const ir_node *node)
{
    run operands[3] = {{0}};
    for (unsigned i = 0; i < ir_ops[node->op].values; i++)
        operands[i] = translated(self, node->operands[i]);
    run packed = self->packs_vectors ? packed_operation(self, node, operands) : no_result();
    if (packed.type != TYPE_VOID)
        return packed;
    switch (node->op) {
    case IR_BUILD: return build(self, node);
    case IR_COPY:
    case IR_FREEZE: return freeze(self, operands[0]);
    case IR_BITCAST: return run_bitcast(self, operands[0], node->type);
    case IR_EXTRACT_MEMBER: return run_member(self, operands[0], node->c);
    case IR_INSERT_MEMBER:
        operands[0] = run_to_change(self, node, operands[0]);
        run_place(self, operands[0], node->c, operands[1]);
        return operands[0];
    case IR_EXTRACT_LANE: return extract_lane(self, operands[0], operands[1]);
    case IR_INSERT_LANE: return insert_lane(self, run_to_change(self, node, operands[0]), operands[1], operands[2]);
    case IR_SHUFFLE: return shuffle(self, node->type, operands);
    default:
        return type_lanes(node->type) ? lane_by_lane(self, node, operands)
                                      : scalar_operation(self, node, node->type, operands);
    }
}
