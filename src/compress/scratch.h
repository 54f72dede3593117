/* Scratch registers for translating to MIPS16, one standard instruction at a time.
 *
 * Only `move` can name registers beyond MIPS16's eight, so any other operand is copied through one of the eight that is
 * dead.  If none is dead, one is borrowed, and its value is kept meanwhile in a register outside the eight.  A register
 * that still holds a copy of $zero, $sp or $gp from an earlier instruction is reused. */
#ifndef HILO_COMPRESS_SCRATCH_H
#define HILO_COMPRESS_SCRATCH_H

#include "compress/state.h"

enum { MOST_LOANS = 3 };

typedef struct confiner {
    late_writer writer;
    register_set usable;        /* of the eight, those that may be changed while they are dead */
    register_set before, after; /* live around the instruction */
    register_set taken;         /* in use within it */
    register_set mirrors;       /* those with an entry in `originals` */
    uint8_t originals[REG_F0];
    struct {
        mach_register lent, keeper;
    } loans[MOST_LOANS];
    unsigned loan_count;
} confiner;

/* Those of the eight that have no fixed job. */
static inline register_set scratch_lendable(const mach_function *function)
{
    return COMPACT_REGISTERS & ~function->target->fixed_registers & ~BIT(function->code.frame_register);
}

/* Writes an instruction in its shortest form.  The result is valid until the next one is written. */
mach_insn *scratch_put(confiner *self, mach_insn insn);
void scratch_forget(confiner *self, register_set changed);
/* Between any two registers. */
void scratch_move(confiner *self, mach_register def, mach_register source);

/* The next four return one of the eight registers.  This one returns any spare register. */
mach_register scratch_take(confiner *self);
/* A spare register other than `kept`, if possible one that already holds the value of `reg`. */
mach_register scratch_take_copy(confiner *self, mach_register reg, mach_register kept);
/* A register that holds the value of `reg`, and must only be read. */
mach_register scratch_source(confiner *self, mach_register reg);
/* A register for a result, which is written after all operands are read and is then moved to `def`. */
mach_register scratch_result(confiner *self, mach_register def);

/* Ends the instruction, and restores the borrowed registers. */
void scratch_release(confiner *self);

/* mips16_rows.c: translates an instruction that does not transfer control.  Returns whether it can. */
bool compress_put_mips16(confiner *self, const mach_insn *insn);

#endif
