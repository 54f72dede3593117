/* Lowers the builtins of the DSP extension.
 *
 * A builtin's arguments are the operands of its instruction in order, except that an accumulator comes first.  The
 * accumulator's value is moved into $ac0 before the instruction and out again after it.  select/accumulators.c later
 * removes most of those moves. */
#include "plan/builtin.h"

#include "lower/dsp/dsp.h"

static bool is_word(type_id type)
{
    return type == TYPE_I32 || type == DSP_BYTES_TYPE || type == DSP_HALVES_TYPE;
}

static bool is_accumulator(isa_use use)
{
    return isa_operand_of(use)->type == ISA_REGISTER && isa_operand_of(use)->class == ISA_ACCUMULATOR;
}

/* The use of an accumulator among the row's operands, or 0. */
static isa_use accumulator_of(isa_op op)
{
    const isa_use *use = isa_rows[op].operands;
    while (*use && !is_accumulator(*use))
        use++;
    return *use;
}

/* A number is the last operand and the last argument.  If the row cannot hold it, its twin takes it in a register. */
static isa_op choose_row(const builtin_call *call)
{
    const legaliser *self = call->legaliser;
    const isa_operand *field = isa_operand_at(call->op, isa_operand_count(call->op) - 1);
    run last = call->arguments[call->count ? call->count - 1 : 0];
    int64_t number;
    if (field->type != ISA_INTEGER || last.type != TYPE_I32 ||
        (legal_is_constant(self->builder, part(self, last, 0), &number) && isa_operand_accepts(field, &number, 0)))
        return call->op;
    isa_op twin = builtin_variable_row(call->op);
    return twin == OP_COUNT ? call->op : twin;
}

static void load_accumulator(legaliser *self, run value)
{
    const ir_value low = integer_as(self, value, TYPE_I32, true);
    const ir_value high = integer_as(self, integer_with(self, IR_LSHR, value, 32), TYPE_I32, true);
    machine_insn(self, TYPE_VOID, (ir_machine){.op = OP_DSP_MTLO}, &low, 1);
    machine_insn(self, TYPE_VOID, (ir_machine){.op = OP_DSP_MTHI}, &high, 1);
}

static run read_accumulator(legaliser *self)
{
    run halves = run_new(self, type_vector(TYPE_I32, 2));
    for (unsigned is_high = 0; is_high < 2; is_high++) {
        ir_machine insn = {.op = is_high ? OP_DSP_MFHI : OP_DSP_MFLO};
        set_part(self, halves, is_high != self->target->big_endian, machine_insn(self, TYPE_I32, insn, NULL, 0));
    }
    return run_bitcast(self, halves, TYPE_I64);
}

typedef struct instruction {
    ir_machine fields;
    type_id type;
    ir_value operands[MACH_USES];
    unsigned count;
} instruction;

static instruction take_operands(builtin_call *call, isa_op op)
{
    legaliser *self = call->legaliser;
    instruction insn = {.fields = {.op = op, .flags = row_is_tied(op) ? MACH_TIED : 0}};
    for (const isa_use *use = isa_rows[op].operands; *use; use++) {
        if (isa_operand_of(*use)->type == ISA_INTEGER) {
            int32_t number = builtin_take_field(call, isa_operand_of(*use));
            insn.fields.immediate = accumulator_of(op) ? mach_two_numbers(0, (unsigned)number) : number;
        } else if (!is_accumulator(*use)) {
            insn.type = *use & ISA_WRITTEN ? TYPE_I32 : insn.type;
            if (!(*use & ISA_READ))
                continue;
            run argument = builtin_take(call);
            builtin_expect(call, isa_has(op, ISA_LOADS) && !insn.count ? argument.type == self->address
                                                                       : is_word(argument.type));
            insn.operands[insn.count++] = part(self, argument, 0);
        }
    }
    return insn;
}

/* The instruction leaves these two distances unpredictable. */
static void mend_alignment(instruction *insn)
{
    if (insn->fields.immediate == 0)
        insn->fields.op = OP_DSP_APPEND;
    else if (insn->fields.immediate == 2)
        insn->fields = (ir_machine){.op = OP_DSP_PACKRL_PH};
}

static run position_reaches_32(legaliser *self)
{
    enum { POSITION_FIELD = 1 };
    ir_machine read = {.op = OP_DSP_RDDSP, .immediate = POSITION_FIELD};
    run position = run_of(self, TYPE_I32, machine_insn(self, TYPE_I32, read, NULL, 0));
    return run_of(self, TYPE_I32, integer_compare_with(self, IR_UGE, position, 32));
}

run dsp_builtin(builtin_call *call)
{
    legaliser *self = call->legaliser;
    if (call->op == OP_DSP_BPOSGE32)
        return position_reaches_32(self);
    if (call->op >= OP_DSP_MFHI && call->op <= OP_DSP_MTLO)
        REFUSE(self, "the intrinsic '%s' is not supported", call->name);
    isa_op op = choose_row(call);
    isa_use accumulator = accumulator_of(op);
    run before = accumulator && isa_has(op, ISA_USE_LO) ? builtin_take_integer(call, TYPE_I64) : no_result();
    instruction insn = take_operands(call, op);
    if (op == OP_DSP_BALIGN)
        mend_alignment(&insn);
    if (before.type != TYPE_VOID)
        load_accumulator(self, before);
    self->unit->uses_accumulators |= accumulator != 0;
    ir_value result = !isa_rows[op].effects && insn.count
                          ? pure_insn(self, insn.type, insn.fields.op, insn.fields.immediate, insn.operands, insn.count)
                          : machine_insn(self, insn.type, insn.fields, insn.operands, insn.count);
    if (accumulator & ISA_WRITTEN)
        return read_accumulator(self);
    builtin_expect(call, insn.type == TYPE_VOID ? call->type == TYPE_VOID : is_word(call->type));
    return run_of(self, call->type, result);
}
