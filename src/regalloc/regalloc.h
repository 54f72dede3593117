/* Register allocation, and a checker of its result.  There are two allocators: allocator.h describes the optimising
 * one, and local.c the fast one for -O0. */
#ifndef HILO_REGALLOC_REGALLOC_H
#define HILO_REGALLOC_REGALLOC_H

#include "mach/function.h"

/* What the checker needs: the function as it was, and where each new instruction came from. */
typedef struct regalloc_trace {
    const mach_block *blocks;
    uint32_t block_count;
    VECTOR(const mach_insn **) origins; /* by block and instruction; NULL for one that the allocator added */
} regalloc_trace;

/* Replaces virtual registers with physical ones, and removes phis.  `trace` may be NULL.  Afterwards only the trace
 * refers to memory in `scratch`. */
void regalloc_run(mach_function *function, arena *scratch, regalloc_trace *trace);

/* Proves that every instruction reads the values that it did before.  Returns the first fault, or NULL. */
const char *regalloc_check(const mach_function *function, const regalloc_trace *trace);

#endif
