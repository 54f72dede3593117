/* Operations that become loops, before the control flow is fixed: divisions too wide for libgcc, and atomic updates
 * that have no ll/sc sequence of their own. */
#ifndef HILO_LOWER_EXPAND_H
#define HILO_LOWER_EXPAND_H

#include "ir/function.h"
#include "target/target.h"

static inline bool expand_is_needed(const target *target, const ir_node *node)
{
    if (node->op >= IR_SDIV && node->op <= IR_UREM)
        return type_width(node->type) > 16 * target_word_size(target) && node->block != NONE;
    return node->op == IR_ATOMIC_UPDATE &&
           (node->variant > UPDATE_XOR || type_bits(node->type) > 8 * target_word_size(target) ||
            !target_has(target, HAS_LINKED_LOAD));
}

/* A copy that nodes and blocks can be added to. */
ir_function *expand_copy(arena *arena, const ir_function *function);

/* A copy of the function with those operations written out.  An ATOMIC_UPDATE that is left without IR_ATOMIC in its
 * flags is pure: it gives the updated value of the old value a. */
const ir_function *expand_function(arena *arena, const target *target, const ir_function *function);

#endif
