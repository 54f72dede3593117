/* The code that MSA and DSP vectors share.  It decides which extension, if any, holds a vector type, passes operations
 * on to that extension, and checks the arguments of builtins. */
#include "lower/dsp/dsp.h"
#include "lower/msa/msa.h"
#include "plan/builtin.h"

packing packing_of(const legaliser *self, type_id type)
{
    if ((self->target->extensions & ASE_DSP) && (type == DSP_BYTES_TYPE || type == DSP_HALVES_TYPE))
        return PACKED_BY_DSP;
    return (self->target->extensions & ASE_MSA) && msa_cell_width(type) ? PACKED_BY_MSA : NOT_PACKED;
}

static bool is_dsp(const legaliser *self, type_id type)
{
    return packing_of(self, type) == PACKED_BY_DSP;
}

uint32_t packed_part_count(const legaliser *self, type_id type)
{
    return is_dsp(self, type) ? 1 : type_lanes(type) * msa_cell_width(type) / MSA_BITS;
}

type_id packed_part_type(const legaliser *self, type_id type)
{
    return is_dsp(self, type) ? TYPE_I32 : TYPE_VECTOR;
}

run packed_lane(legaliser *self, run vector, unsigned lane)
{
    return is_dsp(self, vector.type) ? dsp_lane(self, vector, lane) : msa_lane(self, vector, lane, true);
}

void packed_place(legaliser *self, run vector, unsigned lane, run value)
{
    (is_dsp(self, vector.type) ? dsp_place : msa_place)(self, vector, lane, value);
}

/* The packing that all the vectors among a result and its operands share, if there are any. */
static packing common_packing(const legaliser *self, type_id result, const run *operands, unsigned count)
{
    unsigned seen = type_lanes(result) ? 1U << packing_of(self, result) : 0;
    for (unsigned i = 0; i < count; i++)
        seen |= type_lanes(operands[i].type) ? 1U << packing_of(self, operands[i].type) : 0;
    return is_power_of_two(seen) ? (packing)trailing_zeros(seen) : NOT_PACKED;
}

run packed_operation(legaliser *self, const ir_node *node, const run *operands)
{
    switch (common_packing(self, node->type, operands, node->op == IR_SHUFFLE ? 2 : ir_ops[node->op].values)) {
    case PACKED_BY_MSA: return msa_operation(self, node, operands);
    case PACKED_BY_DSP: return dsp_operation(self, node, operands);
    default: return node->op == IR_COMPARE ? msa_compare_mask(self, node) : no_result();
    }
}

run packed_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    switch (common_packing(self, call->type, arguments, call->c)) {
    case PACKED_BY_MSA: return msa_intrinsic(self, intrinsic, call->type, arguments);
    case PACKED_BY_DSP: return dsp_intrinsic(self, intrinsic, arguments);
    default: return no_result();
    }
}

/* The type by way of which a vector's bits are cheapest to reach: an integer if it is short, else words. */
static type_id carrier_of(const legaliser *self, type_id type)
{
    if (!is_packed(self, type) || type_width(type) == 1)
        return type;
    if (type_bits(type) < MSA_BITS)
        return type_integer(type_bits(type));
    return type_vector(self->word, type_bits(type) / type_width(self->word));
}

static run recast(legaliser *self, run value, type_id type)
{
    return is_dsp(self, value.type) || is_dsp(self, type) ? (run){type, value.at} : msa_bitcast(self, value, type);
}

run packed_bitcast(legaliser *self, run value, type_id type)
{
    if (type_bits(type) / type_width(self->word) > TYPE_LANES_LIMIT)
        return no_result();
    if (is_packed(self, value.type) && is_packed(self, type) && msa_is_full(value.type) && msa_is_full(type))
        return msa_bitcast(self, value, type);
    if (is_packed(self, value.type) && msa_is_mask(value.type) && type == type_integer(type_bits(type)))
        return msa_mask_to_bits(self, value);
    if (is_packed(self, type) && msa_is_mask(type) && value.type == type_integer(type_bits(type)))
        return msa_mask_from_bits(self, value, type);
    if (carrier_of(self, value.type) != value.type)
        return run_bitcast(self, recast(self, value, carrier_of(self, value.type)), type);
    if (carrier_of(self, type) != type)
        return recast(self, run_bitcast(self, value, carrier_of(self, type)), type);
    return no_result();
}

run packed_load(legaliser *self, memory_place place, type_id type)
{
    return msa_is_full(type) ? msa_load(self, place, type)
                             : recast(self, memory_load(self, place, carrier_of(self, type)), type);
}

void packed_store(legaliser *self, memory_place place, run value)
{
    if (msa_is_full(value.type))
        msa_store(self, place, value);
    else
        memory_store(self, place, recast(self, value, carrier_of(self, value.type)));
}

ir_value pure_insn(legaliser *self, type_id type, isa_op op, int32_t number, const ir_value *operands, unsigned count)
{
    ir_node node = {.op = IR_INSTRUCTION, .variant = (uint8_t)count, .type = type, .a = operands[0]};
    node.c = (uint32_t)number << 16 | op;
    if (count == 1)
        node.b = legal_floating(self->builder, (ir_node){.op = IR_UNDEFINED});
    else if (count == 2)
        node.b = operands[1];
    else
        node.b = legal_pure(self->builder, (ir_node){.op = IR_PAIR, .a = operands[1], .b = operands[2]});
    return legal_pure(self->builder, node);
}

void builtin_expect(const builtin_call *call, bool is_well_typed)
{
    if (!is_well_typed)
        REFUSE(call->legaliser, "the intrinsic '%s' is called with the wrong types", call->name);
}

run builtin_take(builtin_call *call)
{
    builtin_expect(call, call->taken < call->count);
    return call->arguments[call->taken++];
}

run builtin_take_integer(builtin_call *call, type_id type)
{
    run argument = builtin_take(call);
    builtin_expect(call, argument.type == type);
    return argument;
}

int32_t builtin_take_number(builtin_call *call, int64_t least, int64_t greatest)
{
    legaliser *self = call->legaliser;
    int64_t number;
    if (!legal_is_constant(self->builder, part(self, builtin_take_integer(call, TYPE_I32), 0), &number) ||
        number < least || number > greatest)
        REFUSE(self, "argument %u of '%s' must be a constant from %d to %d", call->taken, call->name, (int)least,
               (int)greatest);
    return (int32_t)number;
}

run legalise_builtin(legaliser *self, const ir_node *call, uint32_t symbol)
{
    builtin_call builtin = {.legaliser = self,
                            .name = ir_symbol_at(self->unit->module, symbol)->name,
                            .op = self->unit->plan->symbols[symbol].row,
                            .type = call->type,
                            .count = call->c};
    if (builtin.op == OP_COUNT)
        REFUSE(self, "the intrinsic '%s' is not supported", builtin.name);
    uint32_t needed = builtin_extension(builtin.op);
    if (!(self->target->extensions & needed))
        REFUSE(self, "the intrinsic '%s' needs %s", builtin.name,
               needed == ASE_MSA   ? "MSA"
               : needed == ASE_DSP ? "DSP"
                                   : "DSP revision 2");
    builtin_expect(&builtin, call->c <= COUNT_OF(builtin.arguments));
    for (uint32_t i = 0; i < call->c; i++)
        builtin.arguments[i] = translated(self, ir_list_of(self->source, call)[i]);
    run result = needed == ASE_MSA ? msa_builtin(&builtin) : dsp_builtin(&builtin);
    builtin_expect(&builtin, builtin.taken == builtin.count && result.type == call->type);
    return result;
}
