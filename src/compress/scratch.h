/* The registers of MIPS16 code, one standard instruction at a time.
 *
 * Only `move` reaches beyond eight registers, so any other operand passes through one of those that is dead.  If none
 * is, one is lent, and its value waits in a register outside the eight.  A register that still holds a copy of $zero,
 * $sp or $gp from an earlier instruction is used again. */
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

/* Writes an instruction in its shortest form.  The result is valid until the next one is written. */
mach_insn *scratch_put(confiner *self, mach_insn insn);
void scratch_forget(confiner *self, register_set changed);
/* Between any two registers. */
void scratch_move(confiner *self, mach_register def, mach_register source);

/* These give one of the eight registers: a spare one; */
mach_register scratch_take(confiner *self);
/* a spare one other than `kept`, and if possible one that has the value of `reg` already; */
mach_register scratch_take_copy(confiner *self, mach_register reg, mach_register kept);
/* one with the value of `reg`, to be read only; */
mach_register scratch_source(confiner *self, mach_register reg);
/* one for a result that is written after all operands are read, and then moved to `def`. */
mach_register scratch_result(confiner *self, mach_register def);

/* Ends the instruction, and returns what was lent. */
void scratch_release(confiner *self);

/* mips16_rows.c: translates an instruction that does not transfer control.  Returns whether it can. */
bool compress_put_mips16(confiner *self, const mach_insn *insn);

#endif
