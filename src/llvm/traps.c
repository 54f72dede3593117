/* Obeys clang's -ftrap-function, which has a function called in place of each trap instruction.
 *
 * The attribute for that stands on calls, whose string attributes the readers do not keep.  clang puts it on every call
 * of a module, so it is taken to hold for the module. */
#include "ir/intrinsic.h"
#include "llvm/reader.h"

static const char *find_trap_function(const llvm_reader *reader)
{
    const char *found = NULL;
    for (uint32_t i = 0; i < reader->properties.lists.count; i++) {
        const char *name =
            ir_property_of(&(ir_symbol){.properties = reader->properties.lists.items[i]}, "trap-func-name");
        if (name && found && strcmp(name, found) != 0)
            llvm_fail(&reader->site, "the attribute 'trap-func-name' names both '%.200s' and '%.200s'", found, name);
        found = name && *name ? name : found;
    }
    return found;
}

static bool is_trap(const ir_module *module, const ir_node *callee)
{
    ir_intrinsic id = callee->op == IR_ADDRESS ? ir_symbol_at(module, callee->a)->intrinsic : INTRINSIC_NONE;
    return id == INTRINSIC_TRAP || id == INTRINSIC_DEBUGTRAP || id == INTRINSIC_UBSANTRAP;
}

static void redirect(const ir_module *module, const ir_function *function, uint32_t handler)
{
    /* Unlike a trap, the function may look at any memory. */
    FOR_EACH (const ir_node, node, function->nodes) {
        if (node->op != IR_CALL || !is_trap(module, ir_node_at(function, node->a)))
            continue;
        ir_call *call = ir_call_of(function, node);
        call->attributes &= IR_NO_RETURN | IR_NO_UNWIND | IR_COLD | IR_NO_MERGE;
        if (node->c)
            call->arguments[0].flags = PASS_ZERO_EXTEND;
    }
    FOR_EACH (ir_node, node, function->nodes) {
        if (is_trap(module, node))
            node->a = handler;
    }
}

void llvm_redirect_traps(llvm_reader *reader)
{
    const char *name = find_trap_function(reader);
    if (!name)
        return;
    uint32_t handler = ir_declare(reader->module, name, IR_FUNCTION);
    FOR_EACH (const ir_symbol, symbol, reader->module->symbols) {
        if (symbol->kind == IR_FUNCTION && ir_has_contents(symbol))
            redirect(reader->module, symbol->function, handler);
    }
}
