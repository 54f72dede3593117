/* The passes after register allocation, in the order in which they run.  All run at every level, and do only what is
 * needed at level 0.  They start from allocated code without phis, and end with the function's `code`.
 * docs/internals/late-passes.md describes them. */
#ifndef HILO_LATE_LATE_H
#define HILO_LATE_LATE_H

#include "mach/function.h"

/* Expands pseudo-instructions, and removes needless copies, reloads, blocks and jumps. */
void late_tidy(mach_function *function);
/* Lays out the frame; adds the prologue, the epilogues and the code that keeps $gp. */
void late_frame(mach_function *function);
/* Merges and duplicates the tails of blocks, and fixes their order. */
void late_layout(mach_function *function);
void late_schedule(mach_function *function);
/* Adds the jumps that the order needs, and fills delay slots. */
void late_fill_slots(mach_function *function);
/* Strings the blocks together, pads hazards, lengthens branches and describes the frame. */
void late_finish(mach_function *function);

/* Checks finished code against the rules of its processor.  Returns the first fault, or NULL. */
const char *late_check(const mach_function *function);

#endif
