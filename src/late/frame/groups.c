/* Saving the general registers with one instruction: swm and lwm in microMIPS, save and restore in MIPS16. */
#include "late/frame/frame.h"

#include "mach/compressed.h"

/* Each takes a run of the callee-saved registers, in which $fp follows $s7.  MIPS16's starts at $s2. */
register_set late_group_saves(const mach_function *function, register_set saved)
{
    enum { REG_S2 = REG_S0 + 2, REG_S7 = REG_S0 + 7 };
    bool is_mips16 = function->target->encoding == ENCODING_MIPS16;
    register_set general = saved & GENERAL_REGISTERS, run = general & ~BIT(REG_RA);
    unsigned last = run & BIT(REG_FP) ? REG_S7 : 63 - leading_zeros(run | 1);
    register_set group = general | (low_mask(last + 1) & ~low_mask(is_mips16 ? REG_S2 : REG_S0));
    bool is_wasteful = count_ones(general) < 2 || count_ones(group) > 2 * count_ones(general);
    if (function->frame.interrupt.is_handler || function->frame.returns_to_handler ||
        (group & function->target->fixed_registers) || (general & function->target->call_saved_registers) ||
        (is_wasteful && !is_mips16))
        return 0;
    return group;
}

/* MIPS16's instructions take the first step of the frame as well. */
void late_put_group(late_writer *writer, const frame_layout *layout, bool saves)
{
    bool steps = writer->function->target->encoding == ENCODING_MIPS16;
    mach_insn group =
        mach_group(saves ? MACH_SAVE : MACH_RESTORE, layout->grouped,
                   (uint32_t)(layout->first_step + layout->general_top), steps ? (uint32_t)layout->first_step : 0);
    group.flags = saves || steps ? MACH_FRAME : 0;
    group.location = writer->location;
    late_put_insn(writer, &group);
}
