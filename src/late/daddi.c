/* The workaround of -mno-daddi.  Early R4000 and R4400 processors give a wrong result when daddiu overflows, so the
 * constant goes into a register, and daddu adds it.
 *
 * This runs once the frame exists, since much of its code is such additions, and before scheduling, since two
 * instructions do not fit a delay slot. */
#include "late/state.h"

/* A register for the constant, given those that must keep their values. */
static mach_register choose_holder(mach_function *function, const mach_insn *sum, register_set live)
{
    if (sum->def != sum->uses[0] && sum->def != REG_SP)
        return sum->def;
    register_set spare = (BIT(REG_AT) | late_volatile_registers(function)) & ~live;
    if (!spare || function->frame.interrupt.is_handler)
        guard_refuse(function->arena->guard, "no register is left for -mno-daddi");
    return trailing_zeros(spare);
}

static void rewrite_block(mach_function *function, mach_block *block)
{
    const register_set *live = late_live_within(function, block);
    late_writer writer = late_begin(function);
    FOR_EACH_INSN (insn, block) {
        mach_insn *first = late_put_insn(&writer, insn);
        if (insn->op != OP_DADDIU)
            continue;
        first->op = OP_ADDIU;
        if (insn->uses[0] == REG_ZERO)
            continue;
        mach_register holder = choose_holder(function, insn, live[insn - block->insns]);
        function->written |= BIT(holder) & late_volatile_registers(function);
        first->def = holder;
        first->uses[0] = REG_ZERO;
        first->flags = 0;
        /* The unwinder reads a step of the frame from the immediate. */
        writer.location = insn->location;
        late_put(&writer, OP_DADDU, insn->def, insn->uses[0], holder, insn->flags & MACH_FRAME ? insn->immediate : 0)
            ->flags = insn->flags & MACH_FRAME;
    }
    late_commit(&writer, block);
}

void late_avoid_daddi(mach_function *function)
{
    late_find_liveness(function);
    FOR_EACH (const uint32_t, number, function->late->order)
        rewrite_block(function, late_block(function, *number));
}
