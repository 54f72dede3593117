/* Decides which functions get a stack guard, and declares the symbols that their checks refer to.  The checks
 * themselves are added by lower/protect.c. */
#include "plan/protector.h"

enum { PROTECTIONS = IR_STACK_PROTECT | IR_STACK_PROTECT_STRONG | IR_STACK_PROTECT_ALL };

static bool is_variable(const ir_function *function, ir_value value)
{
    return ir_node_at(function, value)->op == IR_ALLOCA;
}

/* Whether the node does more with a variable's address than load or store through it. */
static bool takes_address(const ir_function *function, const ir_node *node)
{
    for (unsigned i = node->op == IR_LOAD || node->op == IR_STORE; i < ir_ops[node->op].values; i++) {
        if (is_variable(function, node->operands[i]))
            return true;
    }
    for (uint32_t i = 0; ir_has_trait(node, TRAIT_LIST) && i < node->c; i++) {
        if (is_variable(function, ir_list_of(function, node)[i]))
            return true;
    }
    return false;
}

static bool is_at_risk(const ir_function *function, bool is_strong)
{
    FOR_EACH (const ir_node, node, function->nodes) {
        if (node->op == IR_ALLOCA && node->variant >= (is_strong ? HOLDS_ARRAY : HOLDS_BUFFER))
            return true;
        if (is_strong && node->block != NONE && takes_address(function, node))
            return true;
    }
    return false;
}

static bool asks_for_protection(const ir_symbol *symbol)
{
    return symbol->kind == IR_FUNCTION && symbol->is_defined && (symbol->attributes & PROTECTIONS) &&
           !(symbol->attributes & IR_NAKED);
}

bool protector_guards(const ir_symbol *function)
{
    return asks_for_protection(function) &&
           ((function->attributes & IR_STACK_PROTECT_ALL) ||
            is_at_risk(function->function, function->attributes & IR_STACK_PROTECT_STRONG));
}

static uint32_t add_name(ir_module *module, uint32_t function)
{
    const char *name = ir_symbol_at(module, function)->name;
    ir_data *data = NEW(module->arena, ir_data);
    *data = (ir_data){.bytes = (const uint8_t *)name, .length = strlen(name), .string_unit = 1};
    uint32_t symbol = ir_declare(module, arena_printf(module->arena, "name of symbol %u", function), IR_VARIABLE);
    ir_symbol *string = ir_symbol_at(module, symbol);
    string->linkage = LINKAGE_PRIVATE;
    string->is_defined = string->is_constant = string->is_unnamed_address = true;
    string->size = data->length + 1;
    string->alignment = 1;
    string->data = data;
    return symbol;
}

/* OpenBSD gives each program and library a secret of its own, and its handler logs the name of the function. */
static stack_protector declare_for_openbsd(ir_module *module)
{
    uint32_t count = module->symbols.count;
    stack_protector protector = {.names = arena_indices(module->arena, count)};
    protector.secret = ir_declare(module, "__guard_local", IR_VARIABLE);
    protector.handler = ir_declare(module, "__stack_smash_handler", IR_FUNCTION);
    ir_symbol_at(module, protector.secret)->visibility = VISIBILITY_HIDDEN;
    for (uint32_t i = 0; i < count; i++) {
        if (protector_guards(ir_symbol_at(module, i)))
            protector.names[i] = add_name(module, i);
    }
    return protector;
}

stack_protector protector_declare(ir_module *module)
{
    stack_protector protector = {NONE, NONE, NULL};
    bool is_needed = false;
    FOR_EACH (const ir_symbol, symbol, module->symbols)
        is_needed |= asks_for_protection(symbol);
    if (!is_needed)
        return protector;
    if (strstr(module->triple, "openbsd"))
        return declare_for_openbsd(module);
    bool is_named = module->guard_name && *module->guard_name;
    protector.secret = ir_declare(module, is_named ? module->guard_name : "__stack_chk_guard", IR_VARIABLE);
    protector.handler = ir_declare(module, "__stack_chk_fail", IR_FUNCTION);
    return protector;
}
