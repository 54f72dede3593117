/* Lowers the intrinsics that work across the lanes of a vector: reductions, searches for an active lane, and masked
 * loads and stores. */
#include "lower/legalise/legaliser.h"

static run combine(legaliser *self, ir_intrinsic intrinsic, run left, run right, unsigned flags)
{
    static const uint8_t operations[] = {IR_ADD, IR_MUL, IR_AND, IR_OR, IR_XOR};
    static const uint16_t intrinsics[] = {
        INTRINSIC_SMAX, INTRINSIC_SMIN,   INTRINSIC_UMAX,   INTRINSIC_UMIN,    INTRINSIC_FADD,
        INTRINSIC_FMUL, INTRINSIC_MAXNUM, INTRINSIC_MINNUM, INTRINSIC_MAXIMUM, INTRINSIC_MINIMUM,
    };
    if (intrinsic <= INTRINSIC_REDUCE_XOR)
        return integer_binary(self, operations[intrinsic - INTRINSIC_REDUCE_ADD], left, right);
    ir_intrinsic scalar = intrinsics[intrinsic - INTRINSIC_REDUCE_SMAX];
    return intrinsic <= INTRINSIC_REDUCE_UMIN
               ? range_intrinsic(self, scalar, left.type, (const run[]){left, right})
               : math_intrinsic(self, scalar, left.type, (const run[]){left, right}, flags);
}

static run reduce(legaliser *self, ir_intrinsic intrinsic, const run *arguments, unsigned flags)
{
    bool has_start = intrinsic == INTRINSIC_REDUCE_FADD || intrinsic == INTRINSIC_REDUCE_FMUL;
    run vector = arguments[has_start];
    run result = has_start ? arguments[0] : run_member(self, vector, 0);
    for (unsigned lane = !has_start; lane < type_lanes(vector.type); lane++)
        result = combine(self, intrinsic, result, run_member(self, vector, lane), flags);
    return result;
}

/* The index of the first lane that is not zero, or the number of lanes. */
static run first_active(legaliser *self, type_id type, run vector)
{
    run index = run_integer(self, type, type_lanes(vector.type));
    for (unsigned lane = type_lanes(vector.type); lane--;) {
        ir_value is_on = integer_compare_with(self, IR_NE, run_member(self, vector, lane), 0);
        index = run_select(self, is_on, run_integer(self, type, lane), index);
    }
    return index;
}

static run last_active(legaliser *self, run vector, run mask, run otherwise)
{
    for (unsigned lane = 0; lane < type_lanes(vector.type); lane++) {
        ir_value is_on = truth_of(self, run_member(self, mask, lane));
        otherwise = run_select(self, is_on, run_member(self, vector, lane), otherwise);
    }
    return otherwise;
}

/* A lane that is masked off goes to a spare stack slot instead, which needs no branch. */
static run masked_access(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    legal_builder *builder = self->builder;
    bool stores = call->type == TYPE_VOID;
    bool is_packed = intrinsic >= INTRINSIC_MASKED_EXPANDLOAD;
    /* Before LLVM 22 the alignment was an argument of its own, ahead of the mask. */
    run mask = arguments[call->c - (stores ? 1 : 2)];
    run data = arguments[stores ? 0 : call->c - 1];
    run addresses = arguments[stores];
    uint32_t size = type_width(data.type) / 8;
    if (type_width(data.type) % 8)
        REFUSE(self, "a masked access to lanes of %u bits is not supported", type_width(data.type));
    ir_value spare = stack_temporary(self, size, target_word_size(self->target)).base;
    run result = run_copy(self, data);
    ir_value next = part(self, addresses, 0);
    for (unsigned lane = 0; lane < type_lanes(data.type); lane++) {
        ir_value is_on = truth_of(self, run_member(self, mask, lane));
        if (type_lanes(addresses.type))
            next = part(self, run_member(self, addresses, lane), 0);
        memory_place place = {.base = legal_select(builder, is_on, next, spare)};
        run own = run_member(self, data, lane);
        if (stores)
            memory_store(self, place, own);
        else
            run_place(self, result, lane, run_select(self, is_on, memory_load(self, place, own.type), own));
        next = is_packed ? legal_index(builder, next, legal_resize(builder, is_on, self->address, true), size)
                         : legal_with_constant(builder, IR_ADD, next, size);
    }
    return stores ? no_result() : result;
}

run vector_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    if (intrinsic == INTRINSIC_FIRST_ACTIVE)
        return first_active(self, call->type, arguments[0]);
    if (intrinsic == INTRINSIC_LAST_ACTIVE)
        return last_active(self, arguments[0], arguments[1], arguments[2]);
    return intrinsic <= INTRINSIC_REDUCE_FMINIMUM ? reduce(self, intrinsic, arguments, call->flags)
                                                  : masked_access(self, intrinsic, call, arguments);
}
