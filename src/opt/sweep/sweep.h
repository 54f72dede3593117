/* The state of a sweep, which copies a function through the folder.  See sweep.c. */
#ifndef HILO_OPT_SWEEP_SWEEP_H
#define HILO_OPT_SWEEP_SWEEP_H

#include "opt/fold/folder.h"

/* How a block of the old function has ended. */
typedef struct block_end {
    uint32_t block;  /* of the new function */
    uint32_t memory; /* the state there */
    ir_value tested; /* by its branch or switch */
} block_end;

typedef struct sweep {
    folder folder;
    const ir_function *old;
    const cfg *graph;
    ir_value *values;         /* by old value: the new one, or NONE */
    uint32_t *blocks;         /* by old block: the new one in which it starts, or NONE */
    block_end *ends;          /* by old block */
    bool *is_live;            /* by old edge: it can still be taken */
    index_vector terminators; /* by new block.  They join their blocks last, so that a block can be continued. */
    index_vector open_phis;   /* the old phis that have inputs from later blocks */
    VECTOR(memory_entry) entries;
    index_vector items;
} sweep;

/* An old node, with its operands and list in the new function. */
ir_node sweep_with_new_operands(sweep *self, ir_value old);
ir_value sweep_map_constant(sweep *self, ir_value old);

static inline ir_value sweep_map(sweep *self, ir_value old)
{
    return self->values[old] != NONE ? self->values[old] : sweep_map_constant(self, old);
}

/* exits.c.  Until the sweep is over, the successors of new blocks are old ones. */
void sweep_terminator(sweep *self, uint32_t block, ir_value last_made);
void sweep_end_unreachably(sweep *self, uint32_t block);
/* Assumes what the one way into a block shows. */
void sweep_assume_edge(sweep *self, const cfg_edge *edge);

/* phis.c */
void sweep_phis(sweep *self, uint32_t block);
void sweep_close_phis(sweep *self);

#endif
