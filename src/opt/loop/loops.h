/* What the passes over loops share: each loop's blocks, and the edges by which it is entered and left. */
#ifndef HILO_OPT_LOOP_LOOPS_H
#define HILO_OPT_LOOP_LOOPS_H

#include "opt/function.h"

typedef struct loop_shape {
    uint32_t number; /* in the graph */
    uint32_t header;
    uint32_t preheader; /* the only block that enters the loop, and that goes nowhere else; or NONE */
    uint32_t latch;     /* the only block that goes back to the header, or NONE */
    struct {
        const uint32_t *items; /* those of inner loops too; in reverse postorder if there are none */
        uint32_t count;
    } blocks;
    VECTOR(cfg_edge) exits;
    bool is_innermost;
} loop_shape;

/* Outer loops come before inner ones.  A loop around very many others is left out, to keep the passes linear. */
typedef VECTOR(loop_shape) loop_shapes;

/* Analyses the function, and gives its loops preheaders where it can.  With `splits_exits`, it also gives each edge out
 * of a loop a block of its own.  The next sweep or `skip-empty` removes what stays empty. */
loop_shapes loop_prepare(opt_function *owner, bool splits_exits);

static inline bool loop_holds(const opt_function *owner, const loop_shape *loop, ir_value value)
{
    uint32_t block = ir_node_at(owner->ir, value)->block;
    return block != NONE && cfg_loop_contains(&owner->graph, loop->number, block);
}

#endif
