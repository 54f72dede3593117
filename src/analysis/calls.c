/* Builds the call graph in one scan of the module's code and data. */
#include "analysis/calls.h"

#include "base/sort.h"

typedef struct scanner {
    arena *arena;
    const ir_module *module;
    call_graph graph;
    VECTOR(uint64_t) labels; /* as keys for sorting */
    index_vector addresses;  /* the current function's nodes that name local functions */
    VECTOR(bool) marks;      /* scratch for scan_operands */
} scanner;

/* The first word of a statement is an instruction, a directive or a macro, unless it is being defined. */
static bool is_operation(const char *start, const char *word, size_t length)
{
    const char *before = word;
    while (before > start && (before[-1] == ' ' || before[-1] == '\t'))
        before--;
    char next = word[length + strspn(word + length, " \t")];
    return (before == start || strchr("\n;:", before[-1])) && next != ':' && next != '=';
}

void mark_names_in_assembly(const ir_module *module, const char *text, bool *flags)
{
    const char *start = text;
    static const char name_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    while (*(text += strcspn(text, name_characters))) {
        size_t length = strspn(text, name_characters);
        uint32_t symbol = name_map_find(&module->names, text, length);
        if (symbol != NONE && !is_operation(start, text, length))
            flags[symbol] = true;
        text += length;
    }
}

static void note_place(scanner *self, ir_place place)
{
    if (place.symbol == NONE)
        return;
    if (place.block == NONE)
        self->graph.escapes[place.symbol] = true;
    else
        PUSH(self->arena, self->labels, (uint64_t)place.symbol << 32 | place.block);
}

static void note_call(scanner *self, const ir_function *function, const ir_node *call)
{
    const ir_node *callee = ir_node_at(function, call->a);
    if (callee->op == IR_ASSEMBLY) {
        mark_names_in_assembly(self->module, function->assemblies.items[callee->a].text, self->graph.escapes);
        return;
    }
    /* Both sides of a forced tail call must keep the standard convention. */
    bool is_forced = ir_call_of(function, call)->attributes & IR_MUST_TAIL_CALL;
    self->graph.forces_tail_call[function->symbol] |= is_forced;
    self->graph.escapes[function->symbol] |= is_forced;
    if (callee->op != IR_ADDRESS)
        return;
    if (callee->c || is_forced)
        self->graph.escapes[callee->a] = true;
    else
        PUSH(self->arena, self->graph.callees, callee->a);
}

static bool is_local_function(const scanner *self, const ir_node *address)
{
    const ir_symbol *symbol = ir_symbol_at(self->module, address->a);
    return symbol->kind == IR_FUNCTION && (ir_is_local(symbol) || symbol->is_discardable);
}

/* Finds the addresses that serve as more than a callee.  A loop over a node's operands would be mispredicted, so all
 * three fields are marked, and one that is no operand marks the element before the first. */
static void scan_operands(scanner *self, const ir_function *function)
{
    RESERVE(self->arena, self->marks, function->nodes.count + 1);
    bool *marks = self->marks.items;
    bool *is_operand = memset(marks + 1, 0, function->nodes.count);
    FOR_EACH (const ir_node, node, function->nodes) {
        unsigned count = ir_ops[node->op].values - (node->op == IR_CALL);
        marks[(node->a + 1) & -(uint32_t)(count > 0)] = true;
        marks[(node->b + 1) & -(uint32_t)(count > 1)] = true;
        marks[(node->c + 1) & -(uint32_t)(count > 2)] = true;
        for (uint32_t i = 0; ir_has_trait(node, TRAIT_LIST) && i < node->c; i++)
            is_operand[ir_list_of(function, node)[i]] = true;
    }
    FOR_EACH (const ir_value, address, self->addresses)
        self->graph.escapes[ir_node_at(function, *address)->a] |= is_operand[*address];
}

static void scan_function(scanner *self, const ir_function *function)
{
    self->addresses.count = 0;
    FOR_EACH (const ir_node, node, function->nodes) {
        if (node->op == IR_CALL) {
            note_call(self, function, node);
        } else if (node->op == IR_ADDRESS && is_local_function(self, node)) {
            PUSH(self->arena, self->addresses, (ir_value)(node - function->nodes.items));
        } else if (node->op == IR_BLOCK_ADDRESS) {
            note_place(self, (ir_place){node->a, node->b});
            if (node->a != function->symbol)
                PUSH(self->arena, self->graph.foreign_labels, (ir_place){node->a, node->b});
        }
    }
    if (self->addresses.count)
        scan_operands(self, function);
}

static void scan_symbol(scanner *self, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(self->module, index);
    bool *escapes = self->graph.escapes;
    escapes[index] |= symbol->is_retained || symbol->section;
    if (symbol->kind == IR_ALIAS || symbol->kind == IR_INDIRECT_FUNCTION) {
        escapes[symbol->target] = true;
    } else if (ir_has_contents(symbol) && symbol->kind == IR_FUNCTION) {
        if (symbol->personality != NONE)
            escapes[symbol->personality] = true;
        scan_function(self, symbol->function);
    } else if (ir_has_contents(symbol)) {
        FOR_EACH (const ir_reference, reference, symbol->data->references) {
            note_place(self, reference->place);
            note_place(self, reference->base);
        }
    }
}

call_graph call_graph_build(arena *arena, const ir_module *module)
{
    uint32_t count = module->symbols.count;
    scanner self = {.arena = arena,
                    .module = module,
                    .graph = {.first_callee = NEW_ARRAY(arena, uint32_t, count + 1),
                              .escapes = NEW_ARRAY(arena, bool, count),
                              .forces_tail_call = NEW_ARRAY(arena, bool, count)}};
    for (uint32_t symbol = 0; symbol < count; symbol++) {
        scan_symbol(&self, symbol);
        self.graph.first_callee[symbol + 1] = self.graph.callees.count;
    }
    FOR_EACH (const ir_initialiser, entry, module->constructors)
        self.graph.escapes[entry->function] = true;
    FOR_EACH (const ir_initialiser, entry, module->destructors)
        self.graph.escapes[entry->function] = true;
    mark_names_in_assembly(module, module->assembly, self.graph.escapes);

    sort_keys(arena, self.labels.items, self.labels.count);
    FOR_EACH (const uint64_t, key, self.labels)
        PUSH(arena, self.graph.labels, (ir_place){(uint32_t)(*key >> 32), (uint32_t)*key});
    return self.graph;
}
