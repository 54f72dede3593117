/* The code that opens and closes a frame.  What unwinding must know of is marked MACH_FRAME. */
#include "late/frame/frame.h"

void late_put_frame_step(late_writer *writer, int64_t step)
{
    if (!step)
        return;
    mach_insn *insn = late_put_sum(writer, REG_SP, REG_SP, step);
    insn->flags = MACH_FRAME;
    insn->immediate = (int32_t)step; /* even where the row has no number */
}

/* Saves or restores the registers, highest first, with $sp one step into the frame. */
static void put_transfers(late_writer *writer, const frame_layout *layout, bool saves)
{
    int32_t word = (int32_t)target_word_size(writer->function->target);
    int32_t float_end = layout->first_step + layout->float_top, general_end = layout->first_step + layout->general_top;
    if (layout->grouped && saves)
        late_put_group(writer, layout, true);
    for (register_set rest = layout->saved & ~layout->grouped; rest;) {
        register_set next = rest & GENERAL_REGISTERS ? rest & GENERAL_REGISTERS : rest;
        mach_register reg = 63 - leading_zeros(next);
        rest &= ~BIT(reg);
        int32_t offset = reg < REG_F0 ? (general_end -= word) : (float_end -= 8);
        if (saves)
            late_put_store(writer, reg, REG_SP, offset)->flags |= MACH_FRAME;
        else
            late_put_load(writer, reg, REG_SP, offset);
    }
    if (layout->grouped && !saves)
        late_put_group(writer, layout, false);
}

/* The part of the first step that needs an instruction of its own. */
static int32_t separate_step(const mach_function *function, const frame_layout *layout)
{
    return layout->grouped && function->target->encoding == ENCODING_MIPS16 ? 0 : layout->first_step;
}

static void put_slot_store(late_writer *writer, const frame_layout *layout, mach_register reg, uint32_t slot)
{
    late_put_slot_access(writer, layout,
                         &(mach_insn){.op = (uint16_t)late_pointer_op(writer->function, OP_SW, OP_SD),
                                      .uses = {reg, REG_SP},
                                      .reference = mach_reference(REFERS_TO_SLOT, mach_reference_index(slot))});
}

void late_put_prologue(late_writer *writer, const frame_layout *layout)
{
    const mach_function *function = writer->function;
    if (function->frame.interrupt.is_handler)
        late_put_interrupt_entry(writer, layout);
    else
        late_put_frame_step(writer, -separate_step(function, layout));
    put_transfers(writer, layout, true);
    late_put_frame_step(writer, layout->first_step - layout->size);
    if (layout->has_frame_pointer)
        late_put_copy(writer, function->frame.pointer, REG_SP)->flags = MACH_FRAME;
    if (layout->alignment) {
        late_put_constant(writer, REG_AT, -(int64_t)layout->alignment);
        late_put(writer, OP_AND, REG_SP, REG_SP, REG_AT, 0);
    }
    if (layout->local_base == REG_BASE)
        late_put_copy(writer, REG_BASE, REG_SP);
    if (function->late->gp_slot)
        put_slot_store(writer, layout, REG_GP, function->late->gp_slot);
    if (function->frame.return_address_slot != NONE)
        put_slot_store(writer, layout, REG_RA, function->frame.return_address_slot);
}

void late_put_epilogue(late_writer *writer, const frame_layout *layout)
{
    bool is_handler = writer->function->frame.interrupt.is_handler;
    if (layout->has_frame_pointer)
        late_put_copy(writer, REG_SP, writer->function->frame.pointer)->flags = MACH_FRAME;
    late_put_frame_step(writer, layout->size - layout->first_step);
    if (is_handler)
        late_put_interrupt_masking(writer, layout);
    put_transfers(writer, layout, false);
    if (is_handler)
        late_put_interrupt_exit(writer, layout);
    else
        late_put_frame_step(writer, separate_step(writer->function, layout));
}
