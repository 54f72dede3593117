/* Numbers the types that landing pads catch. */
#include "ir/landing.h"

uint32_t ir_type_number(ir_type_numbers *self, arena *arena, const ir_node *clause)
{
    static const uint32_t anything = NONE;
    const uint32_t *symbol = clause->op == IR_ADDRESS ? &clause->a : &anything;
    name_entry *entry = name_map_entry(&self->numbers, arena, (const char *)symbol, sizeof *symbol);
    if (entry->value == NONE) {
        PUSH(arena, self->types, *symbol);
        entry->value = self->types.count;
    }
    return entry->value;
}

void ir_number_caught_types(ir_type_numbers *self, arena *arena, const ir_function *function)
{
    FOR_EACH (const ir_node, node, function->nodes) {
        for (uint32_t i = 0; node->op == IR_LANDING_PAD && i < node->c; i++) {
            const ir_node *clause = ir_node_at(function, ir_list_of(function, node)[i]);
            if (!ir_is_filter(clause))
                ir_type_number(self, arena, clause);
        }
    }
}
