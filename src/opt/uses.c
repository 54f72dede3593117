/* Use counts, which also tell the live nodes from the dead. */
#include "opt/passes.h"

static bool has_effect(const ir_node *node)
{
    if (node->op == IR_LOAD)
        return node->flags & (IR_VOLATILE | IR_ATOMIC);
    return !ir_has_trait(node, TRAIT_REMOVABLE) && node->op != IR_PHI;
}

void opt_count_uses(opt_builder *builder)
{
    const ir_function *function = builder->function;
    uint32_t *uses = NEW_ARRAY(function->arena, uint32_t, function->nodes.count);
    ir_value *stack = NEW_UNSET(function->arena, ir_value, function->nodes.count);
    /* Operands mostly precede their users, so one sweep backwards meets them; the stack takes the others. */
    for (ir_value value = function->nodes.count; value--;) {
        uses[value] += has_effect(ir_node_at(function, value));
        if (!uses[value])
            continue;
        uint32_t depth = 0;
        stack[depth++] = value;
        while (depth) {
            operand_list operands = opt_operands_of(function, ir_node_at(function, stack[--depth]));
            for (uint32_t i = 0; i < operands.count; i++) {
                if (!uses[operands.values[i]]++ && operands.values[i] > value)
                    stack[depth++] = operands.values[i];
            }
        }
    }
    builder->uses = (index_vector){uses, function->nodes.count, function->nodes.count};
}

/* Follows a change of one to its end: a node that comes to life uses its operands, and one that dies does not. */
static void change_uses(opt_builder *builder, ir_value value, bool adds)
{
    ir_function *function = builder->function;
    while (builder->uses.count < function->nodes.count)
        PUSH(function->arena, builder->uses, 0);
    index_vector pending = {0};
    for (;; value = POP(pending)) {
        if (adds ? !builder->uses.items[value]++ : !--builder->uses.items[value]) {
            operand_list operands = opt_operands_of(function, ir_node_at(function, value));
            for (uint32_t i = 0; i < operands.count; i++)
                PUSH(function->arena, pending, operands.values[i]);
        }
        if (!pending.count)
            return;
    }
}

void opt_add_use(opt_builder *builder, ir_value value)
{
    change_uses(builder, value, true);
}

void opt_remove_use(opt_builder *builder, ir_value value)
{
    change_uses(builder, value, false);
}
