/* Finds the constant in a variable, for an operand that must be one.
 *
 * Even without optimisation GCC replaces a `const` parameter of an `always_inline` function with its argument, and
 * headers rely on that for constraints such as "i".  clang leaves such a parameter in a variable, with one store. */
#include "lower/assembly/assembly.h"

/* For each variable that is only loaded, and stored once, the value of that store.  NONE for every other node. */
static ir_value *find_sole_values(const ir_function *function, arena *arena)
{
    ir_value *values = arena_indices(arena, function->nodes.count);
    bool *varies = NEW_ARRAY(arena, bool, function->nodes.count);
    for (ir_value user = 0; user < function->nodes.count; user++) {
        const ir_node *node = ir_node_at(function, user);
        FOR_EACH_OPERAND (operand, function, user) {
            bool is_access = (node->op == IR_LOAD || node->op == IR_STORE) && operand == &node->a && !node->flags;
            bool is_store = is_access && node->op == IR_STORE;
            varies[*operand] |= !is_access || (is_store && values[*operand] != NONE);
            values[*operand] = is_store ? node->b : values[*operand];
        }
    }
    for (ir_value value = 0; value < function->nodes.count; value++)
        values[value] = varies[value] || ir_node_at(function, value)->op != IR_ALLOCA ? NONE : values[value];
    return values;
}

ir_value assembly_see_through_variables(legaliser *self, ir_value value)
{
    const ir_function *source = self->source;
    if (!self->sole_values)
        self->sole_values = find_sole_values(source, self->arena);
    /* Inlined functions may hand the constant on.  The count ends a cycle, which unreachable code may have. */
    for (uint32_t step = 0; step < source->nodes.count && ir_node_at(source, value)->op == IR_LOAD; step++) {
        ir_value stored = self->sole_values[ir_node_at(source, value)->a];
        if (stored == NONE || ir_type_of(source, stored) != ir_type_of(source, value))
            break;
        value = stored;
    }
    return value;
}
