/* Counts the uses of each value in a legalised function.  Only uses by live nodes count, so this also finds the dead
 * nodes. */
#include "legal/passes.h"

static inline bool has_effect(const ir_node *node)
{
    bool is_ordered_load = (node->op == IR_LOAD) & ((node->flags & (IR_VOLATILE | IR_ATOMIC)) != 0);
    return is_ordered_load | (!ir_has_trait(node, TRAIT_REMOVABLE) & (node->op != IR_PHI));
}

/* Counts the operands of a live node, and of the nodes that this makes live although the backward sweep, which is now
 * at `sweep`, has passed them. */
NEVER_INLINE static void count_operands(const ir_function *function, uint32_t *uses, ir_value sweep,
                                        index_vector *pending)
{
    for (ir_value value = sweep;; value = POP(*pending)) {
        operand_list operands = legal_operands_of(function, ir_node_at(function, value));
        for (uint32_t i = 0; i < operands.count; i++) {
            if (!uses[operands.values[i]]++ && operands.values[i] > sweep)
                PUSH(function->arena, *pending, operands.values[i]);
        }
        if (!pending->count)
            return;
    }
}

/* Operands mostly precede their users, so one sweep backwards meets them.  Neither the liveness of a node nor the
 * number of its operands can be predicted, so the usual node is counted without a branch. */
void legal_count_uses(legal_builder *builder)
{
    const ir_function *function = builder->function;
    uint32_t *uses = NEW_ARRAY(function->arena, uint32_t, function->nodes.count);
    index_vector pending = {0};
    const ir_node *node = function->nodes.items + function->nodes.count;
    for (ir_value value = function->nodes.count; value--;) {
        bool is_live = uses[value] += has_effect(--node);
        unsigned count = ir_ops[node->op].values;
        ir_value first = node->a & -(ir_value)(count > 0), second = node->b & -(ir_value)(count > 1);
        if (RARELY(ir_has_trait(node, TRAIT_LIST) | (count > 2) | (MAX(first, second) > value))) {
            if (is_live)
                count_operands(function, uses, value, &pending);
        } else {
            uses[first] += is_live & (count > 0);
            uses[second] += is_live & (count > 1);
        }
    }
    builder->uses = (index_vector){uses, function->nodes.count, function->nodes.count};
}

/* Adds or removes one use, and propagates the change: a node that becomes live uses its operands, and one that dies no
 * longer does. */
static void change_uses(legal_builder *builder, ir_value value, bool adds)
{
    ir_function *function = builder->function;
    while (builder->uses.count < function->nodes.count)
        PUSH(function->arena, builder->uses, 0);
    index_vector pending = {0};
    for (;; value = POP(pending)) {
        if (adds ? !builder->uses.items[value]++ : !--builder->uses.items[value]) {
            operand_list operands = legal_operands_of(function, ir_node_at(function, value));
            for (uint32_t i = 0; i < operands.count; i++)
                PUSH(function->arena, pending, operands.values[i]);
        }
        if (!pending.count)
            return;
    }
}

void legal_add_use(legal_builder *builder, ir_value value)
{
    change_uses(builder, value, true);
}

void legal_remove_use(legal_builder *builder, ir_value value)
{
    change_uses(builder, value, false);
}
