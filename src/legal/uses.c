/* Counts the uses of each value in a legalised function.  Only uses by live nodes count, so this also finds the dead
 * nodes. */
#include "legal/passes.h"

static inline bool has_effect(const ir_node *node)
{
    bool is_ordered_load = (node->op == IR_LOAD) & ((node->flags & (IR_VOLATILE | IR_ATOMIC)) != 0);
    return is_ordered_load | (!ir_has_trait(node, TRAIT_REMOVABLE) & (node->op != IR_PHI));
}

/* Counts the operands of a node that turns out to be live after the backward sweep, which is now at `sweep`, has passed
 * it. */
NEVER_INLINE static void count_behind(const ir_function *function, uint32_t *uses, ir_value value, ir_value sweep,
                                      index_vector *pending)
{
    for (;; value = POP(*pending)) {
        operand_list operands = legal_operands_of(function, ir_node_at(function, value));
        for (uint32_t i = 0; i < operands.count; i++) {
            if (!uses[operands.values[i]]++ && operands.values[i] > sweep)
                PUSH(function->arena, *pending, operands.values[i]);
        }
        if (!pending->count)
            return;
    }
}

/* Operands mostly precede their users, so one sweep backwards meets them. */
void legal_count_uses(legal_builder *builder)
{
    const ir_function *function = builder->function;
    uint32_t *uses = NEW_ARRAY(function->arena, uint32_t, function->nodes.count);
    index_vector pending = {0};
    const ir_node *node = function->nodes.items + function->nodes.count;
    for (ir_value value = function->nodes.count; value--;) {
        if (!(uses[value] += has_effect(--node)))
            continue;
        operand_list operands = legal_operands_of(function, node);
        for (uint32_t i = 0; i < operands.count; i++) {
            ir_value operand = operands.values[i];
            uses[operand]++;
            if (RARELY(operand > value) && uses[operand] == 1)
                count_behind(function, uses, operand, value, &pending);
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
