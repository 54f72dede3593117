/* The verifier of the legalised form.  It checks that every value fits a register, that operands have the right types
 * and dominate their uses, and that each block ends in a terminator. */
#include "legal/passes.h"

static bool is_legal(const target *target, type_id type)
{
    return type == TYPE_VOID || type == TYPE_I32 || (type == TYPE_I64 && target_word_size(target) == 8) ||
           type == TYPE_F32 || type == TYPE_F64 || type == TYPE_VECTOR;
}

static bool has_operands_of_its_type(ir_op op)
{
    return (ir_op_is(op, TRAIT_INTEGER | TRAIT_FLOAT) && !ir_op_is(op, TRAIT_SHIFT)) || op == IR_PHI || op == IR_NOR ||
           op == IR_MULTIPLY_HIGH || op == IR_FMULADD;
}

static const char *check_node(const legal_builder *builder, const ir_node *node, const bool *is_made)
{
    const ir_function *function = builder->function;
    operand_list list = legal_operands_of(function, node);
    const ir_value *operands = list.values;
    if (!is_legal(builder->target, node->type))
        return "has a type that fits no register";
    if (ir_has_trait(node, TRAIT_TERMINATOR) != (node->next == NONE))
        return "is misplaced for a terminator";
    for (uint32_t i = 0; i < list.count; i++) {
        const ir_node *operand = ir_node_at(function, operands[i]);
        uint32_t user = node->op == IR_PHI ? operands[node->c + i] : node->block;
        if (operand->block != NONE &&
            (!cfg_dominates(builder->graph, operand->block, user) || (node->op != IR_PHI && !is_made[operands[i]])))
            return "has an operand that does not dominate it";
        if (has_operands_of_its_type(node->op) && operand->type != node->type)
            return "has an operand of another type";
    }
    return NULL;
}

const char *legal_verify(const legal_builder *builder)
{
    const ir_function *function = builder->function;
    bool *is_made = NEW_ARRAY(function->arena, bool, function->nodes.count);
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        FOR_EACH_NODE (value, function, block) {
            const char *fault = check_node(builder, ir_node_at(function, value), is_made);
            if (fault)
                return arena_printf(function->arena, "%%%u (%s) %s", value,
                                    ir_ops[ir_node_at(function, value)->op].name, fault);
            is_made[value] = true;
        }
    }
    return NULL;
}
