/* The pass `export`, which gives the module the form that the back end takes. */
#include "opt/debug.h"
#include "opt/passes.h"

/* By label: the block that has it now.  A label whose block has gone gets one that is never reached. */
static uint32_t *find_labels(optimiser *self, uint32_t index)
{
    ir_symbol *symbol = ir_symbol_at(self->module, index);
    ir_function *function = symbol->function = ir_copy_function(self->arena, symbol->function);
    uint32_t highest = 0;
    for (uint32_t i = self->symbols[index].first_label; i < self->labels.count && self->labels.items[i].symbol == index;
         i++)
        highest = self->labels.items[i].block;
    ir_cursor nowhere = {function, ir_add_block(function), 0};
    ir_emit_end(&nowhere, (ir_node){.op = IR_UNREACHABLE}, NULL, 0);
    uint32_t *blocks = NEW_UNSET(self->arena, uint32_t, (size_t)highest + 1);
    for (uint32_t label = 0; label <= highest; label++)
        blocks[label] = nowhere.block;
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        uint32_t label = function->blocks.items[block].label;
        if (label && label <= highest)
            blocks[label] = block;
        function->blocks.items[block].label = 0;
    }
    return blocks;
}

static void renumber_place(uint32_t *const *blocks, ir_place *place)
{
    if (place->symbol != NONE && place->block != NONE)
        place->block = blocks[place->symbol][place->block];
}

static void renumber_labels(optimiser *self)
{
    uint32_t **blocks = NEW_ARRAY(self->arena, uint32_t *, self->module->symbols.count);
    FOR_EACH (const ir_place, label, self->labels) {
        if (!blocks[label->symbol])
            blocks[label->symbol] = find_labels(self, label->symbol);
    }
    FOR_EACH (const ir_symbol, symbol, self->module->symbols) {
        if (ir_has_contents(symbol) && symbol->kind == IR_FUNCTION) {
            FOR_EACH (ir_node, node, symbol->function->nodes)
                node->b = node->op == IR_BLOCK_ADDRESS ? blocks[node->a][node->b] : node->b;
        } else if (ir_has_contents(symbol)) {
            FOR_EACH (ir_reference, reference, symbol->data->references) {
                renumber_place(blocks, &reference->place);
                renumber_place(blocks, &reference->base);
            }
        }
    }
}

static void forget_dropped_variables(ir_module *module)
{
    uint32_t kept = 0;
    FOR_EACH (const ir_described_symbol, variable, module->debug.variables) {
        if (ir_symbol_at(module, variable->symbol)->is_defined)
            module->debug.variables.items[kept++] = *variable;
    }
    module->debug.variables.count = kept;
}

void opt_export(optimiser *self)
{
    ir_module *module = self->module;
    FOR_EACH (ir_symbol, symbol, module->symbols) {
        symbol->is_available = false;
        /* Zeros are better off in .bss. */
        symbol->is_constant |= symbol->is_never_written && symbol->data->length && !symbol->tls_model;
    }
    opt_survey(self);
    if (self->labels.count)
        renumber_labels(self);
    FOR_EACH (const uint32_t, index, self->order) {
        ir_symbol *symbol = ir_symbol_at(module, *index);
        if (symbol->function->locations.count)
            symbol->function = opt_export_debug_info(module, symbol->function);
    }
    forget_dropped_variables(module);
}
