/* Dispatches a call of an LLVM intrinsic to the file that lowers its family.  Intrinsics that are only hints are
 * handled here. */
#include "lower/legalise/packed.h"

enum { MOST_ARGUMENTS = 6 };

static run scalar_intrinsic(legaliser *self, ir_intrinsic intrinsic, type_id type, const run *arguments, unsigned flags)
{
    switch (ir_intrinsic_family(intrinsic)) {
    case FAMILY_BITS: return bits_intrinsic(self, intrinsic, arguments);
    case FAMILY_RANGE: return range_intrinsic(self, intrinsic, type, arguments);
    default: return math_intrinsic(self, intrinsic, type, arguments, flags);
    }
}

/* Those that give a value and a second one, such as an overflow or an exponent. */
static void make_pair(legaliser *self, ir_intrinsic intrinsic, const run *arguments, run *pair)
{
    if (ir_intrinsic_family(intrinsic) != FAMILY_OVERFLOW) {
        math_pair(self, intrinsic, arguments[0], pair);
        return;
    }
    ir_value overflows;
    pair[0] = integer_with_overflow(self, intrinsic, arguments[0], arguments[1], &overflows);
    pair[1] = run_of(self, TYPE_I1, overflows);
}

static run lane_by_lane(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    bool gives_pair = type_is_aggregate(call->type);
    if (!gives_pair && !type_lanes(call->type))
        return scalar_intrinsic(self, intrinsic, call->type, arguments, call->flags);
    run result = run_new(self, call->type);
    for (unsigned lane = 0; lane < MAX(type_lanes(arguments[0].type), 1); lane++) {
        run lanes[MOST_ARGUMENTS] = {{0}};
        for (uint32_t i = 0; i < call->c; i++)
            lanes[i] = type_lanes(arguments[i].type) ? run_member(self, arguments[i], lane) : arguments[i];
        if (!gives_pair) {
            run_place(self, result, lane, scalar_intrinsic(self, intrinsic, type_lane(call->type), lanes, call->flags));
            continue;
        }
        run pair[2] = {{.type = lanes[0].type}, {.type = type_lane(type_member(self->types, call->type, 1))}};
        make_pair(self, intrinsic, lanes, pair);
        for (unsigned i = 0; i < 2; i++)
            run_place(self, run_member(self, result, i), lane, pair[i]);
    }
    return result;
}

static run constant_hint(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    if (intrinsic == INTRINSIC_OBJECTSIZE)
        return run_integer(self, call->type, legal_equals(self->builder, part(self, arguments[1], 0), 0) ? -1 : 0);
    if (intrinsic == INTRINSIC_IS_CONSTANT)
        return run_integer(self, call->type,
                           ir_node_at(self->source, ir_list_of(self->source, call)[0])->op == IR_CONSTANT);
    return run_integer(self, call->type, 1);
}

static run with_arguments(legaliser *self, ir_intrinsic intrinsic, const ir_node *call)
{
    run arguments[MOST_ARGUMENTS] = {{0}};
    for (uint32_t i = 0; i < call->c; i++)
        arguments[i] = translated(self, ir_list_of(self->source, call)[i]);
    switch (ir_intrinsic_family(intrinsic)) {
    case FAMILY_CONSTANT: return constant_hint(self, intrinsic, call, arguments);
    case FAMILY_MEMORY: return memory_intrinsic(self, intrinsic, call, arguments);
    case FAMILY_FRAME: return frame_intrinsic(self, intrinsic, call, arguments);
    case FAMILY_MACHINE: return machine_intrinsic(self, intrinsic, call, arguments);
    default: break;
    }
    run packed = self->packs_vectors ? packed_intrinsic(self, intrinsic, call, arguments) : no_result();
    if (packed.type != TYPE_VOID)
        return packed;
    return ir_intrinsic_family(intrinsic) == FAMILY_ACROSS ? vector_intrinsic(self, intrinsic, call, arguments)
                                                           : lane_by_lane(self, intrinsic, call, arguments);
}

run legalise_intrinsic(legaliser *self, const ir_node *call, uint32_t symbol)
{
    const ir_symbol *callee = ir_symbol_at(self->unit->module, symbol);
    ir_intrinsic intrinsic = callee->intrinsic;
    switch (ir_intrinsic_family(intrinsic)) {
    case FAMILY_NO_CODE: return call->type == TYPE_VOID ? no_result() : run_filled(self, call->type, IR_UNDEFINED);
    case FAMILY_IDENTITY: return translated(self, ir_list_of(self->source, call)[0]);
    case FAMILY_REGISTER: return register_intrinsic(self, intrinsic, call);
    case FAMILY_TYPE_ID: return exception_type_id(self, call);
    case FAMILY_MIPS: return legalise_builtin(self, call, symbol);
    case FAMILY_REFUSED: break;
    default:
        if (call->c > MOST_ARGUMENTS)
            break;
        run result = with_arguments(self, intrinsic, call);
        bool is_strict = ir_symbol_at(self->unit->module, self->unit->symbol)->attributes & IR_STRICT_FLOAT;
        return is_strict && ir_intrinsic_family(intrinsic) == FAMILY_MATH ? strict_keep(self, result) : result;
    }
    REFUSE(self, "the intrinsic '%s' is not supported", callee->name);
}
