/* The intrinsics that work across the lanes of a vector: reductions and masked accesses. */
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

/* A lane that is masked off goes to a spare stack slot instead, which needs no branch. */
static run masked_access(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    opt_builder *builder = self->builder;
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
        memory_place place = {.base = opt_select(builder, is_on, next, spare)};
        run own = run_member(self, data, lane);
        if (stores)
            memory_store(self, place, own);
        else
            run_place(self, result, lane, run_select(self, is_on, memory_load(self, place, own.type), own));
        next = is_packed ? opt_index(builder, next, opt_resize(builder, is_on, self->address, true), size)
                         : opt_with_constant(builder, IR_ADD, next, size);
    }
    return stores ? no_result() : result;
}

run vector_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    return intrinsic <= INTRINSIC_REDUCE_FMINIMUM ? reduce(self, intrinsic, arguments, call->flags)
                                                  : masked_access(self, intrinsic, call, arguments);
}
