/* Zeroing registers before a return, for -fzero-call-used-regs.  It keeps values from leaking to the caller, and makes
 * the function's ending less useful for return-oriented programming.
 *
 * The zeros are dead values, and the scheduler may bring further registers into use, so this runs when nothing will
 * remove or rename an instruction any more.  As in GCC, a tail call leaves the work to its callee. */
#include "late/state.h"
#include "mach/compressed.h"

/* The registers that the function's own instructions name.  What its callees clobber is their business. */
static register_set find_used(const mach_function *function)
{
    register_set used = 0;
    FOR_EACH (const mach_block, block, function->blocks) {
        for (uint32_t i = 0; block->entry_count && i < block->count; i++) {
            const mach_insn *insn = &block->insns[i];
            mach_effects effects = mach_effects_of(function, insn);
            const mach_site *site = mach_site_of(function, insn);
            if (insn->op == MACH_CALL || insn->op == MACH_PROFILE)
                effects.writes = site->results;
            else if (site)
                effects.writes &= ~UNNAMED_STATE;
            used |= effects.reads | effects.writes;
        }
    }
    return used;
}

/* Converting a zero word gives a zero double in every FP mode, without naming half of a register. */
static void put_float_zeros(late_writer *writer, register_set floats)
{
    const target *target = writer->function->target;
    bool is_double = target->float_abi == FLOAT_HARD;
    mach_register first = trailing_zeros(floats);
    if (target->extensions & ASE_MSA) {
        FOR_EACH_BIT (reg, floats)
            late_put(writer, OP_MSA_LDI_B, (mach_register)reg, REG_ZERO, REG_ZERO, 0);
        return;
    }
    late_put(writer, OP_MTC1, first, REG_ZERO, REG_ZERO, 0);
    if (is_double)
        late_put(writer, OP_CVT_D_W, first, first, REG_ZERO, 0);
    FOR_EACH_BIT (reg, floats & ~BIT(first))
        late_put(writer, is_double ? OP_MOV_D : OP_MOV_S, (mach_register)reg, first, REG_ZERO, 0);
}

static void put_zeros(late_writer *writer, register_set registers)
{
    enum { DSP_ACCUMULATORS = 4 };
    if (registers & FLOAT_REGISTERS)
        put_float_zeros(writer, registers & FLOAT_REGISTERS);
    if (registers & BIT(REG_HI_LO)) {
        late_put(writer, OP_MTHI, REG_ZERO, REG_ZERO, REG_ZERO, 0);
        late_put(writer, OP_MTLO, REG_ZERO, REG_ZERO, REG_ZERO, 0);
        for (int32_t i = 1; (writer->function->target->extensions & ASE_DSP) && i < DSP_ACCUMULATORS; i++)
            late_put(writer, OP_DSP_MULT, REG_ZERO, REG_ZERO, REG_ZERO, i);
    }
    FOR_EACH_BIT (reg, registers & GENERAL_REGISTERS & ~UNNAMED_STATE)
        late_put(writer, OP_MOVE, (mach_register)reg, REG_ZERO, REG_ZERO, 0);
}

/* MIPS16 can write most registers only from one of its eight, and HI and LO only by multiplying. */
static void put_mips16_zeros(late_writer *writer, register_set registers, register_set dead)
{
    register_set others = registers & ~(register_set)COMPACT_REGISTERS, compact = registers & COMPACT_REGISTERS;
    if (others && !compact)
        compact = BIT(trailing_zeros(dead & COMPACT_REGISTERS));
    FOR_EACH_BIT (reg, compact)
        late_put(writer, OP_MOVE, (mach_register)reg, REG_ZERO, REG_ZERO, 0);
    FOR_EACH_BIT (reg, others) {
        mach_register zero = trailing_zeros(compact);
        if (reg == REG_HI_LO)
            late_put(writer, OP_M16_MULT, REG_ZERO, zero, zero, 0);
        else
            late_put(writer, OP_MOVE, (mach_register)reg, zero, REG_ZERO, 0);
    }
    writer->function->written |= compact;
}

static void scrub_block(mach_function *function, mach_block *block, register_set wanted)
{
    const mach_insn *ending = late_last(block);
    register_set live = mach_effects_of(function, ending).reads, registers = wanted & ~live;
    if (!registers)
        return;
    late_writer writer = late_begin(function);
    writer.location = ending->location;
    /* What filled the return's delay slot may read one of the registers, so it moves up. */
    FOR_EACH_INSN (insn, block)
        if (insn != ending)
            late_put_insn(&writer, insn)->flags &= insn > ending ? ~MACH_IN_SLOT : ~0;
    bool is_mips16 = function->target->encoding == ENCODING_MIPS16;
    if (is_mips16)
        put_mips16_zeros(&writer, registers, late_volatile_registers(function) & ~live);
    else
        put_zeros(&writer, registers);
    mach_insn last = LAST(*writer.out);
    bool fills_slot = last.op == OP_MOVE && !is_mips16;
    writer.out->count -= fills_slot;
    late_put_insn(&writer, ending);
    if (fills_slot)
        late_put_insn(&writer, &last)->flags |= MACH_IN_SLOT;
    late_commit(&writer, block);
    function->written |= registers & ~UNNAMED_STATE;
}

void late_scrub_registers(mach_function *function)
{
    register_set wanted = function->instruments.scrubbed;
    /* An unwinder's return goes to a handler, which expects values in some of them. */
    if (!wanted || function->frame.returns_to_handler)
        return;
    if (function->instruments.scrubs_only_used)
        wanted &= find_used(function);
    FOR_EACH (mach_block, block, function->blocks)
        if (block->entry_count && late_ends_in(block, MACH_RETURN))
            scrub_block(function, block, wanted);
}
