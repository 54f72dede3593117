/* Lowers the intrinsics that access the processor's state: traps, the FP rounding mode, and global register
 * variables. */
#include "isa/isa.h"
#include "lower/legalise/legaliser.h"

enum { FLOAT_CONTROL = 31, ROUNDING_MASK = 3, C_ROUNDS_TO_NEAREST = 1 };

/* C and MIPS number the modes alike, but for "to nearest" and "towards zero", which change places. */
static ir_value other_numbering(legaliser *self, ir_value mode)
{
    ir_value is_swapped = legal_compare(self->builder, IR_ULT, mode, legal_constant(self->builder, TYPE_I32, 2));
    return legal_binary(self->builder, IR_XOR, mode, is_swapped);
}

static ir_value read_float_control(legaliser *self)
{
    ir_machine read = {.op = OP_CFC1, .flags = MACH_VOLATILE, .immediate = FLOAT_CONTROL};
    return machine_insn(self, TYPE_I32, read, NULL, 0);
}

static run get_rounding(legaliser *self, type_id type)
{
    if (self->target->float_abi == FLOAT_SOFT)
        return run_integer(self, type, C_ROUNDS_TO_NEAREST);
    ir_value mode = legal_with_constant(self->builder, IR_AND, read_float_control(self), ROUNDING_MASK);
    return integer_resize(self, run_of(self, TYPE_I32, other_numbering(self, mode)), type, false);
}

static void set_rounding(legaliser *self, run wanted)
{
    legal_builder *builder = self->builder;
    if (self->target->float_abi == FLOAT_SOFT)
        REFUSE(self, "soft float has no rounding mode for llvm.set.rounding to set");
    ir_value mode = legal_with_constant(builder, IR_AND, integer_as(self, wanted, TYPE_I32, false), ROUNDING_MASK);
    ir_value rest = legal_with_constant(builder, IR_AND, read_float_control(self), ~ROUNDING_MASK);
    ir_value control = legal_binary(builder, IR_OR, rest, other_numbering(self, mode));
    machine_insn(self, TYPE_VOID, (ir_machine){.op = OP_CTC1, .immediate = FLOAT_CONTROL}, &control, 1);
}

run machine_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    switch (intrinsic) {
    case INTRINSIC_THREAD_POINTER: return run_of(self, self->address, thread_pointer(self));
    case INTRINSIC_READCYCLECOUNTER:
    case INTRINSIC_READSTEADYCOUNTER: return run_integer(self, call->type, 0);
    case INTRINSIC_GET_ROUNDING:
    case INTRINSIC_FLT_ROUNDS: return get_rounding(self, call->type);
    case INTRINSIC_SET_ROUNDING: set_rounding(self, arguments[0]); break;
    default: machine_insn(self, TYPE_VOID, (ir_machine){.op = OP_BREAK}, NULL, 0);
    }
    return no_result();
}

run register_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call)
{
    const ir_value *arguments = ir_list_of(self->source, call);
    const char *name = self->source->assemblies.items[ir_node_at(self->source, arguments[0])->a].text;
    mach_register reg = register_by_name(self, name, strlen(name));
    bool writes = intrinsic == INTRINSIC_WRITE_REGISTER;
    type_id type = writes ? ir_node_at(self->source, arguments[1])->type : call->type;
    if (reg >= REG_F0 || !is_single_word(self, type))
        REFUSE(self, "'%.100s' is not a general register of the variable's size", name);
    if (self->machine->allocatable & BIT(reg))
        REFUSE(self, "a global register variable needs its register reserved, by -ffixed-%u", reg);
    if (!writes)
        return integer_resize(self, run_of(self, self->word, read_register(self, reg, self->word)), type, true);
    write_register(self, reg, integer_as(self, translated(self, arguments[1]), self->word, true));
    return no_result();
}
