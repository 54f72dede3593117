/* The internal interface of the passes for microMIPS and MIPS16. */
#ifndef HILO_COMPRESS_STATE_H
#define HILO_COMPRESS_STATE_H

#include "compress/compress.h"
#include "late/state.h"
#include "mach/compressed.h"

static inline bool compress_is_mips16(const mach_function *function)
{
    return function->target->encoding == ENCODING_MIPS16;
}

static inline const char *compress_name_of(const mach_insn *insn)
{
    return mach_is_pseudo(insn) ? "a pseudo-instruction" : isa_rows[insn->op].mnemonic;
}

/* Whether the instruction's row can encode its operands.  A branch target is assumed to be in range. */
static inline bool compress_fits(const mach_insn *insn)
{
    int64_t values[ISA_MAX_OPERANDS];
    mach_insn plain = *insn;
    if (insn->modifier && isa_size(insn->op) == 2)
        return false;
    plain.immediate = insn->modifier || insn->reference ? 0 : insn->immediate;
    if (!mach_packed_values(&plain, values))
        mach_operand_values(&plain, values);
    return isa_check(insn->op, values) == NONE;
}

/* Changes the instruction to the row `op` if that can encode its operands.  Returns whether it did. */
static inline bool compress_try(mach_insn *insn, unsigned op)
{
    mach_insn trial = *insn;
    trial.op = (uint16_t)op;
    if (!op || !compress_fits(&trial))
        return false;
    *insn = trial;
    return true;
}

/* Whether a MIPS16 jal at this offset may load from the pool in its slot.  The architecture counts the distance from
 * the start of the jal, and qemu from its middle.  Both round down to a word, so they agree if the jal starts one. */
static inline bool compress_may_load_after(const mach_function *function, uint32_t offset)
{
    return offset % 4 == 0 && !function->late->has_assembly;
}

/* gp.c: removes the reloads of $gp, and the moves to it, $t9 and $at, whose readers have all found another copy. */
void compress_drop_idle_writes(const mach_function *function, mach_block *block);

/* The steps of compress_finish.  Each replaces the function's code. */

/* micromips.c, mips16_transfers.c */
const char *compress_translate_micromips(mach_function *function);
void compress_translate_transfers(mach_function *function);
/* Gives a 16-bit microMIPS instruction its 32-bit form. */
void compress_widen(mach_insn *insn);

/* pairs.c */
void compress_join_pairs(mach_function *function);

/* slots.c */
void compress_fill_slots(mach_function *function);
/* Once MIPS16 code is relaxed: fills the remaining slots of jal with loads from the pool.  Returns whether it did. */
bool compress_sink_pool_loads(mach_function *function);

/* pool.c */
void compress_add_pool(mach_function *function);
/* Writes what builds a word of the pool in a register, without loading it. */
void compress_put_unpooled(late_writer *writer, mach_register def, const mach_insn *word);

/* relax.c */
/* For MIPS16 code that is optimised for size, before the pool is added. */
void compress_branch_to_jumps(mach_function *function);
void compress_relax(mach_function *function);
/* Whether an instruction at this offset reaches the block that it refers to. */
bool compress_reaches(const mach_function *function, const mach_insn *insn, uint32_t offset);
/* In bytes; for inline assembly, an upper bound. */
uint32_t compress_size_at(const mach_function *function, const mach_insn *insn, uint32_t offset);

#endif
