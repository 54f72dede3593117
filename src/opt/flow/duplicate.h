/* Copying blocks within a function, for jump threading, loop rotation and unrolling.
 *
 * Each value of a copied block is treated as a variable, which the copy sets too.  Copies therefore go on naming the
 * original values of other blocks, and when all edges are in place, SSA construction finds what each use should get. */
#ifndef HILO_OPT_FLOW_DUPLICATE_H
#define HILO_OPT_FLOW_DUPLICATE_H

#include "opt/function.h"

typedef struct duplicator {
    opt_function *owner;
    uint32_t value_count;   /* before the first copy */
    ir_value *copies;       /* by original value: its latest copy, or NONE */
    index_vector originals; /* by new value, from `value_count` on; NONE for one that is no copy */
} duplicator;

/* The function must be analysed.  Its graph goes on describing the original blocks until the end. */
duplicator duplicate_start(opt_function *owner);

/* Whether a block may be copied at all. */
bool duplicate_is_possible(const opt_function *owner, uint32_t block);

/* The size of a copy that lacks the block's terminator and its condition.  Stops counting past the limit. */
uint32_t duplicate_cost(const opt_function *owner, uint32_t block, uint32_t limit);

/* Gives a copy of a block, whose phis have no inputs yet.  It ends as the block does if `only_exit` is NULL, and else
 * jumps along that edge.  The phis of its successors get inputs for it. */
uint32_t duplicate_block(duplicator *self, uint32_t block, const cfg_edge *only_exit);

/* Makes `from` enter the latest copy of an edge's target, with the values that the edge brings. */
void duplicate_enter(const duplicator *self, const cfg_edge *edge, uint32_t from);

/* Leads an edge to the latest copy of its target. */
void duplicate_redirect(const duplicator *self, const cfg_edge *edge, uint32_t copy);

/* Restores SSA form.  Returns whether anything was copied. */
bool duplicate_finish(duplicator *self);

/* Puts a new block on edges that share their target, and returns it. */
uint32_t opt_split_edges(opt_function *owner, const cfg_edge *const *edges, uint32_t count);

#endif
