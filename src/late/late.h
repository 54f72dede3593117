/* The late passes, which run after register allocation, in the order of their declarations here.  They start from code
 * with physical registers and no phis, and end by filling in the function's `code`.
 *
 * All of them run at every level, but at -O0 they do only what correctness needs.  docs/internals/late-passes.md
 * describes them. */
#ifndef HILO_LATE_LATE_H
#define HILO_LATE_LATE_H

#include "mach/function.h"

/* Expands pseudo-instructions, and removes needless copies, reloads, blocks and jumps. */
void late_tidy(mach_function *function);
/* Lays out the frame; adds the prologue, the epilogues and the code that keeps $gp. */
void late_frame(mach_function *function);
/* Merges and duplicates the tails of blocks, and fixes their order. */
void late_layout(mach_function *function);
/* Reorders the instructions of each block to avoid pipeline stalls. */
void late_schedule(mach_function *function);
/* Adds the jumps that the order needs, and fills delay slots. */
void late_fill_slots(mach_function *function);
/* Concatenates the blocks, pads hazards, lengthens branches and adds the unwind information. */
void late_finish(mach_function *function);

/* Checks finished code against the rules of its processor.  Returns the first fault, or NULL. */
const char *late_check(const mach_function *function);

#endif
