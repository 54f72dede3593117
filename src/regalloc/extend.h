/* The interface between the two halves of liveness analysis: liveness.c scans the instructions, and extend.c follows
 * the values that cross blocks. */
#ifndef HILO_REGALLOC_EXTEND_H
#define HILO_REGALLOC_EXTEND_H

#include "regalloc/allocator.h"

typedef struct phi_read {
    uint32_t from, next;
} phi_read;

/* The blocks at whose ends phis read each value. */
typedef struct phi_reads {
    uint32_t *firsts; /* by virtual register: a list through `next` */
    VECTOR(phi_read) list;
} phi_reads;

/* Gives each global range all of its segments. */
void extend_global_ranges(allocator *self, const phi_reads *reads);

#endif
