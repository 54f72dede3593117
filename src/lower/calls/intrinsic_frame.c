/* What looks into the frame: variable arguments, return addresses and unwinding. */
#include "ir/landing.h"
#include "lower/calls/passing.h"

static memory_place pointer_at(const legaliser *self, run address)
{
    return (memory_place){part(self, address, 0), 0, (uint8_t)trailing_zeros(target_pointer_size(self->target)), 0};
}

static run read_pointer(legaliser *self, mach_register reg)
{
    return run_of(self, self->address, read_register(self, reg, self->address));
}

static run return_address(legaliser *self)
{
    mach_frame *frame = &self->machine->frame;
    unsigned size = target_pointer_size(self->target);
    if (self->return_address.base == NONE) {
        self->return_address = stack_temporary(self, size, size);
        frame->return_address_slot = mach_reference_index(legal_node(self->builder, self->return_address.base)->a);
    }
    return memory_load(self, self->return_address, self->address);
}

/* An unwinder has changed this frame's saved registers, so the usual epilogue installs the handler's. */
static void return_to_handler(legaliser *self, const ir_node *call, const run *arguments)
{
    if (ir_node_at(self->source, call->next)->op != IR_UNREACHABLE)
        REFUSE(self, "llvm.eh.return is not followed by 'unreachable'");
    if (self->target->encoding == ENCODING_MIPS16)
        REFUSE(self, "MIPS16 code cannot return to an exception's handler");
    self->machine->frame.saves_all = self->machine->frame.returns_to_handler = true;
    set_register(self, REG_T8, integer_as(self, arguments[0], self->address, true));
    set_register(self, REG_T9, part(self, arguments[1], 0));
    reach_site(self, MACH_RETURN, add_site(self, (mach_site){.reads = BIT(REG_T8) | BIT(REG_T9)}));
    self->has_tail_called = true;
}

run frame_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    mach_frame *frame = &self->machine->frame;
    switch (intrinsic) {
    case INTRINSIC_VA_START: legalise_va_start(self, pointer_at(self, arguments[0])); break;
    case INTRINSIC_VA_COPY:
        memory_store(self, pointer_at(self, arguments[0]),
                     memory_load(self, pointer_at(self, arguments[1]), self->address));
        break;
    case INTRINSIC_STACKSAVE: frame->moves_stack = true; return read_pointer(self, REG_SP);
    case INTRINSIC_STACKRESTORE:
        machine_insn(self, TYPE_VOID, (ir_machine){.op = MACH_BARRIER}, NULL, 0);
        frame->moves_stack = true;
        set_register(self, REG_SP, part(self, arguments[0], 0));
        break;
    case INTRINSIC_GET_DYNAMIC_AREA_OFFSET: {
        /* The area lies above the outgoing arguments, as an allocation of nothing does. */
        ir_value area = stack_grow(self, legal_constant(self->builder, self->address, 0), 1);
        run offset = integer_binary(self, IR_SUB, run_of(self, self->address, area), read_pointer(self, REG_SP));
        return integer_resize(self, offset, call->type, true);
    }
    case INTRINSIC_FRAMEADDRESS:
    case INTRINSIC_RETURNADDRESS:
        /* MIPS frames are not chained.  As in GCC, those of callers are at address 0. */
        if (!legal_equals(self->builder, part(self, arguments[0], 0), 0))
            return run_integer(self, call->type, 0);
        frame->has_frame_pointer |= intrinsic == INTRINSIC_FRAMEADDRESS;
        return intrinsic == INTRINSIC_FRAMEADDRESS ? read_pointer(self, REG_FP) : return_address(self);
    case INTRINSIC_EH_DWARF_CFA: {
        run top = run_of(self, self->address, incoming_area(self).base);
        return integer_binary(self, IR_ADD, top, integer_resize(self, arguments[0], self->address, true));
    }
    case INTRINSIC_EH_UNWIND_INIT: frame->saves_all = true; break;
    default: return_to_handler(self, call, arguments);
    }
    return no_result();
}

run exception_type_id(legaliser *self, const ir_node *call)
{
    if (!self->caught_types.types.count)
        ir_number_caught_types(&self->caught_types, self->arena, self->source);
    /* A type that no landing pad catches gets a later number, which no catch gives as its selector. */
    const ir_node *type = ir_node_at(self->source, ir_list_of(self->source, call)[0]);
    return run_integer(self, call->type, ir_type_number(&self->caught_types, self->arena, type));
}
