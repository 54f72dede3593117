/* The layout of a stack frame.  From the top, where $sp pointed on entry:
 *
 *     register arguments stored next to the stack ones
 *     saved FP registers, then saved general ones, then an interrupt handler's state
 *     the stack guard, protected arrays, other locals from large to small, spills
 *     outgoing arguments
 *
 * A frame too large for one addiu opens in two steps, with the saves between them.  A frame pointer points to the
 * bottom of the frame as it is before any realignment. */
#ifndef HILO_LATE_FRAME_FRAME_H
#define HILO_LATE_FRAME_FRAME_H

#include "late/state.h"

typedef struct frame_layout {
    int64_t size;
    int32_t first_step;
    register_set saved;
    register_set grouped;     /* those of them that one instruction saves */
    mach_register last_homed; /* in MIPS16 code: that instruction also stores the arguments up to this one, if any */
    int32_t float_top, general_top, state_top; /* the ends of the areas, from the top of the frame */
    uint32_t alignment;                        /* 0 unless it exceeds the ABI's */
    bool has_frame_pointer;
    mach_register local_base;
    int64_t *offsets;   /* by slot: of a local or spill, from the bottom */
    uint8_t *is_shared; /* by slot: whether other pointers may reach it */
} frame_layout;

/* Writes an instruction that refers to a slot, with a real base and offset. */
void late_put_slot_access(late_writer *writer, const frame_layout *layout, const mach_insn *insn);

void late_put_prologue(late_writer *writer, const frame_layout *layout);
void late_put_epilogue(late_writer *writer, const frame_layout *layout);

/* For compressed code: the general registers that one instruction would save, which may be more; or none. */
register_set late_group_saves(const mach_function *function, register_set saved);
/* Before slots are placed: lets MIPS16's save do the stores of arguments that open the function.  Returns the last. */
mach_register late_home_arguments(mach_function *function);
void late_put_group(late_writer *writer, const frame_layout *layout, bool saves);

/* The bytes of state that an interrupt handler saves besides registers, and the code that surrounds its saves. */
uint32_t late_interrupt_state_size(const mach_function *function);
void late_put_interrupt_entry(late_writer *writer, const frame_layout *layout);
void late_put_interrupt_masking(late_writer *writer, const frame_layout *layout);
void late_put_interrupt_exit(late_writer *writer, const frame_layout *layout);

/* Once the prologues are written: touches the pages that the frame is about to take. */
void late_probe_frame(mach_function *function, const frame_layout *layout);

/* Moves $sp by a step of the frame. */
void late_put_frame_step(late_writer *writer, int64_t step);

#endif
