/* Describing the frame to unwinders.  The description is read off the final code, so no earlier pass has to keep it. */
#ifndef HILO_LATE_FRAME_UNWIND_H
#define HILO_LATE_FRAME_UNWIND_H

#include "late/state.h"

typedef struct unwind_state {
    mach_register base; /* REG_ZERO while unknown */
    int32_t offset;     /* of the canonical frame address */
    register_set saved;
} unwind_state;

typedef struct unwinder {
    unwind_state *entries; /* by block */
    unwind_state current, described;
    int32_t places[FIRST_VIRTUAL]; /* where each register is saved */
} unwinder;

/* Finds the state at the start of each block. */
unwinder *late_start_unwinding(mach_function *function);
/* Follows an instruction that is marked MACH_FRAME. */
void late_unwind_step(unwinder *self, const mach_insn *insn);
/* Takes note of what an instruction of finished code describes, if it is a marker. */
void late_follow_marker(unwinder *self, const mach_insn *insn);
/* Writes the markers that bring the description up to the current state. */
void late_describe_frame(unwinder *self, late_writer *writer);

#endif
