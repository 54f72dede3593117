/* Finds the symbols that a definition names. */
#include "ir/edit/references.h"

static void visit_function(ir_symbol *symbol, ir_reference_visitor *visit, void *data)
{
    if (symbol->personality != NONE)
        visit(&symbol->personality, false, data);
    FOR_EACH (ir_node, node, symbol->function->nodes) {
        if (node->op == IR_ADDRESS || node->op == IR_BLOCK_ADDRESS)
            visit(&node->a, node->op == IR_BLOCK_ADDRESS, data);
    }
}

static void visit_place(ir_place *place, ir_reference_visitor *visit, void *data)
{
    if (place->symbol != NONE)
        visit(&place->symbol, place->block != NONE, data);
}

void ir_visit_references(ir_symbol *symbol, ir_reference_visitor *visit, void *data)
{
    if (symbol->kind == IR_ALIAS || symbol->kind == IR_INDIRECT_FUNCTION) {
        visit(&symbol->target, false, data);
    } else if (ir_has_contents(symbol) && symbol->kind == IR_FUNCTION) {
        visit_function(symbol, visit, data);
    } else if (ir_has_contents(symbol)) {
        FOR_EACH (ir_reference, reference, symbol->data->references) {
            visit_place(&reference->place, visit, data);
            visit_place(&reference->base, visit, data);
        }
    }
}
