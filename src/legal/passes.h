/* The passes that run on a legalised function before instruction selection, and the use counts that they share. */
#ifndef HILO_LEGAL_PASSES_H
#define HILO_LEGAL_PASSES_H

#include "legal/builder.h"

/* Counts the uses of each value by live nodes.  A node with a side effect gets one extra, so a count of 0 means that
 * the node is dead. */
void legal_count_uses(legal_builder *builder);
/* These keep the counts right when an operand is added or removed.  New nodes are dead until they are used. */
void legal_add_use(legal_builder *builder, ir_value value);
void legal_remove_use(legal_builder *builder, ir_value value);

typedef struct operand_list {
    const ir_value *values;
    uint32_t count;
} operand_list;

/* No node of the legalised form has both kinds of operands. */
static inline operand_list legal_operands_of(const ir_function *function, const ir_node *node)
{
    if (ir_has_trait(node, TRAIT_LIST))
        return (operand_list){ir_list_of(function, node), node->c};
    return (operand_list){node->operands, ir_ops[node->op].values};
}

/* Replaces multiples of loop counters by counters of their own, and counted exits by pointer compares. */
void legal_reduce_induction(legal_builder *builder);

/* Removes dead nodes, fuses pairs that the machine does at once, sinks nodes to their uses, and closes each block with
 * its terminator.  Ends the building.  Returns the use counts. */
uint32_t *legal_place(legal_builder *builder);

/* Checks a placed function: its types are legal, and its definitions dominate their uses.  Returns a fault or NULL. */
const char *legal_verify(const legal_builder *builder);

#endif
