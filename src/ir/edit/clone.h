/* Copying nodes, within a function or from one function into another. */
#ifndef HILO_IR_EDIT_CLONE_H
#define HILO_IR_EDIT_CLONE_H

#include "ir/function.h"

/* A node of `from` with a copy of its list in `to`, ready to be added there.  Its operands are unchanged. */
ir_node ir_node_with_list(ir_function *to, const ir_function *from, ir_value value);

/* Empties `to` but keeps its memory, and gives it the signature of `from`. */
void ir_start_like(arena *arena, ir_function *to, const ir_function *from);

/* Gives a block of `to` the successors and weights of one of `from`, with `shift` added to each successor. */
void ir_copy_exits(ir_function *to, uint32_t block, const ir_function *from, uint32_t original, uint32_t shift);

/* Copies a body that is in the optimiser's form: its blocks are in reverse postorder, its bindings are nodes, and each
 * `inlined_at` of its locations is the number of another of them, or 0. */
typedef struct ir_cloner {
    ir_function *to;
    const ir_function *from;
    ir_value *values;     /* by value of `from`: its copy, or NONE so far.  The client may set some beforehand. */
    uint32_t *locations;  /* likewise.  If NULL, the copy has no bindings and lies wholly at `call_site`. */
    uint32_t call_site;   /* the location in `to` at which the body is inlined, or 0 */
    uint32_t first_block; /* the copy of block 0, which the others follow */
} ir_cloner;

/* Adds the blocks, empty for now. */
ir_cloner ir_start_cloning(arena *scratch, ir_function *to, const ir_function *from, uint32_t call_site);
/* Fills the blocks.  A node whose copy was set beforehand is left out. */
void ir_clone_blocks(ir_cloner *cloner);

/* A copy without the nodes, lists and locations that nothing in its blocks refers to. */
ir_function *ir_compact(arena *arena, const ir_function *function);

#endif
