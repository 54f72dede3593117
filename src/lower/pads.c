/* Recognises the landing pads that need no code, and those that catch the same exceptions. */
#include "lower/pads.h"

static bool is_named(const ir_module *module, uint32_t symbol, const char *name)
{
    return symbol != NONE && strcmp(ir_symbol_at(module, symbol)->name, name) == 0;
}

static bool catches_anything_first(const ir_function *function, const ir_node *pad)
{
    return pad->op == IR_LANDING_PAD && pad->c && ir_node_at(function, *ir_list_of(function, pad))->op == IR_CONSTANT;
}

bool pad_only_terminates(const ir_module *module, const ir_function *function, uint32_t block)
{
    enum { FARTHEST = 12 };
    if (ir_terminator(function, block)->op != IR_INVOKED ||
        !is_named(module, ir_symbol_at(module, function->symbol)->personality, "__gxx_personality_v0"))
        return false;
    bool catches = false;
    const ir_node *node = ir_node_at(function, function->blocks.items[ir_successors(function, block)[1]].first);
    for (unsigned steps = 0; steps < FARTHEST && node->op != IR_CALL; steps++) {
        catches |= catches_anything_first(function, node);
        if (node->op == IR_JUMP)
            node = ir_node_at(function, function->blocks.items[*ir_successors(function, node->block)].first);
        else if (node->op == IR_LANDING_PAD || node->op == IR_PHI || node->op == IR_EXTRACT_MEMBER)
            node = ir_node_at(function, node->next);
        else
            return false;
    }
    const ir_node *callee = node->op == IR_CALL ? ir_node_at(function, node->a) : NULL;
    return catches && callee && callee->op == IR_ADDRESS && is_named(module, callee->a, "__clang_call_terminate");
}

static bool have_same_clauses(const ir_function *function, const ir_node *one, const ir_node *other)
{
    return one->c == other->c && one->variant == other->variant &&
           (!one->c || memcmp(ir_list_of(function, one), ir_list_of(function, other), one->c * sizeof(ir_value)) == 0);
}

ir_value pad_with_same_clauses(arena *arena, const ir_function *function, index_vector *known, ir_value pad)
{
    enum { MOST_KNOWN = 32 };
    FOR_EACH (const ir_value, earlier, *known) {
        if (have_same_clauses(function, ir_node_at(function, *earlier), ir_node_at(function, pad)))
            return *earlier;
    }
    if (known->count < MOST_KNOWN)
        PUSH(arena, *known, pad);
    return pad;
}
