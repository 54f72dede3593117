/* Lowers the builtins of MSA.  Most take the operands of their instruction in order.  Those that move scalars or access
 * memory share the code of the generic operations. */
#include "lower/msa/msa.h"

static type_id vector_of(msa_format format)
{
    return type_vector(type_integer(msa_width(format)), msa_cell_count(format));
}

static type_id scalar_of(msa_format format)
{
    return format == FORMAT_D ? TYPE_I64 : TYPE_I32;
}

static bool fills_register(type_id type)
{
    return type_lanes(type) && type_bits(type) == MSA_BITS && msa_is_full(type);
}

static ir_value take_register(builtin_call *call)
{
    run argument = builtin_take(call);
    builtin_expect(call, fills_register(argument.type));
    return part(call->legaliser, argument, 0);
}

static run take_lane(builtin_call *call, msa_format format)
{
    run scalar = builtin_take_integer(call, scalar_of(format));
    return (run){type_lane(vector_of(format)), scalar.at};
}

static run copy_lane(builtin_call *call, msa_format format, bool is_signed)
{
    legaliser *self = call->legaliser;
    run vector = builtin_take_integer(call, vector_of(format));
    run lane = msa_lane_at(self, vector, builtin_take_integer(call, TYPE_I32), is_signed);
    return integer_resize(self, lane, scalar_of(format), is_signed);
}

static run insert_lane(builtin_call *call, msa_format format)
{
    legaliser *self = call->legaliser;
    run vector = run_copy(self, builtin_take_integer(call, vector_of(format)));
    run index = builtin_take_integer(call, TYPE_I32);
    run lane = take_lane(call, format);
    int64_t constant;
    if (!legal_is_constant(self->builder, part(self, index, 0), &constant))
        return msa_with_lane_at(self, vector, lane, index);
    msa_place(self, vector, (uint32_t)constant % msa_cell_count(format), lane);
    return vector;
}

static memory_place take_place(builtin_call *call)
{
    legaliser *self = call->legaliser;
    run base = builtin_take_integer(call, self->address);
    run offset = integer_resize(self, builtin_take_integer(call, TYPE_I32), self->address, true);
    return (memory_place){.base = part(self, integer_binary(self, IR_ADD, base, offset), 0)};
}

/* ldr and str access one lane, at any alignment. */
static run access(builtin_call *call, msa_format format, bool stores, bool is_whole)
{
    legaliser *self = call->legaliser;
    type_id type = vector_of(format);
    if (stores) {
        run vector = builtin_take_integer(call, type);
        memory_store(self, take_place(call), is_whole ? vector : msa_lane(self, vector, 0, true));
        return no_result();
    }
    run loaded = memory_load(self, take_place(call), is_whole ? type : type_lane(type));
    return is_whole ? loaded : run_of(self, type, msa_splat(self, type, loaded));
}

static run scaled_sum(builtin_call *call, type_id type)
{
    legaliser *self = call->legaliser;
    run base = builtin_take_integer(call, type);
    run index = builtin_take_integer(call, type);
    run count = integer_resize(self, builtin_take_integer(call, TYPE_I32), type, false);
    return integer_binary(self, IR_ADD, base, integer_binary(self, IR_SHL, index, count));
}

/* Floating point obeys MSACSR and sets its flags, which matters only to a module that names that register. */
static bool has_effects(const legaliser *self, isa_op op)
{
    bool is_float = isa_rows[op].timing >= TIMING_FP_ADD && isa_rows[op].timing <= TIMING_FP_DIVIDE_DOUBLE;
    return isa_has(op, ISA_VOLATILE) || (is_float && self->unit->plan->controls_msa);
}

static run by_row(builtin_call *call)
{
    legaliser *self = call->legaliser;
    ir_value operands[MACH_USES] = {0};
    unsigned count = 0;
    type_id type = TYPE_VOID;
    ir_machine insn = {.op = call->op, .flags = row_is_tied(call->op) ? MACH_TIED : 0};
    for (const isa_use *use = isa_rows[call->op].operands; *use; use++) {
        const isa_operand *operand = isa_operand_of(*use);
        if (operand->type != ISA_REGISTER || operand->class == ISA_MSA_CONTROL) {
            insn.immediate = operand->mask ? builtin_take_field(call, operand) : insn.immediate;
            continue;
        }
        if (*use & ISA_WRITTEN)
            type = operand->class == ISA_MSA ? TYPE_VECTOR : TYPE_I32;
        if (*use & ISA_READ)
            operands[count++] =
                operand->class == ISA_MSA ? take_register(call) : part(self, builtin_take_integer(call, TYPE_I32), 0);
    }
    builtin_expect(call, type == TYPE_VECTOR ? fills_register(call->type) : type == call->type);
    return run_of(self, call->type,
                  has_effects(self, call->op) ? machine_insn(self, type, insn, operands, count)
                                              : pure_insn(self, type, call->op, insn.immediate, operands, count));
}

static bool is(const builtin_call *call, isa_op byte_row, msa_format *format)
{
    unsigned step = byte_row >= OP_MSA_LD_B ? MSA_ACCESS_STEP : MSA_ROW_STEP;
    return msa_is_row_of(call->op, byte_row, step, format);
}

run msa_builtin(builtin_call *call)
{
    legaliser *self = call->legaliser;
    isa_op op = call->op;
    msa_format format;
    if (op == OP_LSA || op == OP_DLSA)
        return scaled_sum(call, op == OP_LSA ? TYPE_I32 : TYPE_I64);
    if (op == OP_LW || op == OP_LD || op == OP_SW || op == OP_SD)
        return access(call, op == OP_LW || op == OP_SW ? FORMAT_W : FORMAT_D, isa_has(op, ISA_STORES), false);
    if (is(call, OP_MSA_LD_B, &format) || is(call, OP_MSA_ST_B, &format))
        return access(call, format, isa_has(op, ISA_STORES), true);
    if (isa_has(op, ISA_BRANCHES))
        return run_of(self, TYPE_I32, msa_test(self, op, take_register(call)));
    if (is(call, OP_MSA_COPY_S_B, &format))
        return copy_lane(call, format, true);
    if (is(call, OP_MSA_COPY_U_B, &format) && format != FORMAT_D)
        return copy_lane(call, format, false);
    if (is(call, OP_MSA_INSERT_B, &format))
        return insert_lane(call, format);
    if (is(call, OP_MSA_FILL_B, &format))
        return run_of(self, vector_of(format), msa_splat(self, vector_of(format), take_lane(call, format)));
    if (is(call, OP_MSA_LDI_B, &format))
        return run_of(self, vector_of(format),
                      msa_uniform(self, format, builtin_take_field(call, isa_operand_at(op, 1))));
    return op == OP_MSA_MOVE_V ? builtin_take_integer(call, vector_of(FORMAT_B)) : by_row(call);
}
