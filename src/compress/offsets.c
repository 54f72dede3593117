/* Some microMIPS loads and stores, such as lwl, have only a 12-bit offset where the standard instruction has 16 bits.
 * If the offset does not fit, this file computes the address in a free register first. */
#include "compress/state.h"

static bool is_out_of_reach(const mach_insn *insn)
{
    enum { OFFSET_BITS = 12 };
    unsigned op = insn->op;
    return (op == OP_LWL || op == OP_LWR || op == OP_SWL || op == OP_SWR || op == OP_PREF) &&
           !fits_signed(insn->immediate, OFFSET_BITS);
}

static bool needs_narrowing(const mach_block *block)
{
    FOR_EACH_INSN (insn, block)
        if (is_out_of_reach(insn))
            return true;
    return false;
}

/* A register for the address, given those that must keep their values. */
static mach_register choose_base(mach_function *function, register_set kept)
{
    register_set spare = late_volatile_registers(function);
    spare = (BIT(REG_AT) | (function->frame.interrupt.is_handler ? 0 : spare)) & ~kept;
    if (!spare)
        guard_refuse(function->arena->guard, "no register is left for an address in microMIPS code");
    function->written |= BIT(trailing_zeros(spare));
    return trailing_zeros(spare);
}

static void narrow_block(mach_function *function, mach_block *block)
{
    const register_set *live = late_live_within(function, block);
    late_writer writer = late_begin(function);
    FOR_EACH_INSN (insn, block) {
        if (is_out_of_reach(insn)) {
            mach_register *base = &insn->uses[insn->op != OP_PREF];
            mach_register address = choose_base(function, live[insn - block->insns + 1] | BIT(insn->uses[0]));
            writer.location = insn->location;
            late_put_sum(&writer, address, *base, insn->immediate);
            *base = address;
            insn->immediate = 0;
        }
        late_put_insn(&writer, insn);
    }
    late_commit(&writer, block);
}

void compress_narrow_offsets(mach_function *function)
{
    bool knows_liveness = false;
    FOR_EACH (uint32_t, number, function->late->order) {
        if (!needs_narrowing(late_block(function, *number)))
            continue;
        if (!knows_liveness)
            late_find_liveness(function);
        knows_liveness = true;
        narrow_block(function, late_block(function, *number));
    }
}
