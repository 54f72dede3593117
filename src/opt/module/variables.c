/* The pass `variables` classes the module's own variables.  One that is only accessed by its name is confined: no
 * pointer can reach it.  If nothing writes such a variable its loads fold, and if nothing reads it its stores go. */
#include "analysis/alias.h"
#include "ir/edit/references.h"
#include "opt/passes.h"

typedef enum variable_use { IS_READ = 1, IS_WRITTEN = 2, ESCAPES = 4 } variable_use;

static void note_reference(uint32_t *symbol, bool is_label, void *data)
{
    (void)is_label;
    ((uint8_t *)data)[*symbol] |= ESCAPES;
}

static unsigned use_by(const ir_function *function, const ir_value *objects, ir_value user, uint32_t operand)
{
    const ir_node *node = ir_node_at(function, user);
    if (alias_lets_escape(function, objects, user, operand))
        return ESCAPES;
    if (node->op == IR_LOAD || node->op == IR_STORE)
        return node->op == IR_LOAD ? IS_READ : IS_WRITTEN;
    /* A callee that is given the address reaches the variable through a pointer. */
    if (node->op == IR_CALL)
        return !is_block_operation(function, node) ? ESCAPES
               : operand - 1 == BLOCK_DESTINATION  ? IS_READ | IS_WRITTEN
                                                   : IS_READ;
    return 0;
}

static void scan_function(optimiser *self, const ir_function *function, arena *scratch, uint8_t *uses)
{
    bool has_variable = false;
    FOR_EACH (const ir_node, node, function->nodes) {
        const ir_symbol *symbol = node->op == IR_ADDRESS ? ir_symbol_at(self->module, node->a) : NULL;
        has_variable |= symbol && symbol->kind == IR_VARIABLE && ir_is_local(symbol) && !symbol->is_constant;
    }
    const ir_value *objects = has_variable ? alias_find_objects(scratch, function) : NULL;
    for (ir_value value = 0; objects && value < function->nodes.count; value++) {
        FOR_EACH_OPERAND (operand, function, value) {
            const ir_node *object = ir_node_at(function, objects[*operand]);
            if (object->op == IR_ADDRESS)
                uses[object->a] |= (uint8_t)use_by(function, objects, value, operand_index);
        }
    }
}

void opt_classify_variables(optimiser *self)
{
    ir_module *module = self->module;
    uint8_t *uses = NEW_ARRAY(self->arena, uint8_t, module->symbols.count);
    FOR_EACH (ir_symbol, symbol, module->symbols) {
        if (symbol->kind != IR_FUNCTION)
            ir_visit_references(symbol, note_reference, uses);
        else if (ir_has_contents(symbol))
            scan_function(self, symbol->function, self->arena, uses);
    }
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        ir_symbol *symbol = ir_symbol_at(module, i);
        /* A linker script may find a variable by its section. */
        if (symbol->kind != IR_VARIABLE || !ir_is_local(symbol) || symbol->is_constant || symbol->section ||
            symbol->properties || self->symbols[i].is_pinned || (uses[i] & ESCAPES))
            continue;
        symbol->is_confined = true;
        symbol->is_never_written = !(uses[i] & IS_WRITTEN);
        self->symbols[i].is_never_read = !(uses[i] & IS_READ);
    }
}
