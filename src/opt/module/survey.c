/* The pass `survey`, which comes before each stage.  It drops the definitions that nothing reaches, counts the calls of
 * the others, and orders the functions from the leaves of the call graph up. */
#include "analysis/calls.h"
#include "base/sort.h"
#include "ir/edit/references.h"
#include "opt/passes.h"

typedef struct surveyor {
    optimiser *owner;
    ir_module *module;
    arena *arena;
    bool *is_reached;
    index_vector pending;
    uint32_t *first_member, *next_member; /* by comdat, and by symbol */
} surveyor;

static void reach(uint32_t *symbol, bool is_label, void *data)
{
    (void)is_label;
    surveyor *self = data;
    if (!self->is_reached[*symbol])
        PUSH(self->arena, self->pending, *symbol);
    self->is_reached[*symbol] = true;
}

static bool can_be_dropped(const ir_symbol *symbol)
{
    return ir_is_local(symbol) || symbol->is_available || (symbol->linkage == LINKAGE_WEAK && symbol->is_discardable);
}

static void pin(const surveyor *self, const ir_initialiser *entry)
{
    self->owner->symbols[entry->function].is_pinned = true;
    if (entry->key != NONE)
        self->owner->symbols[entry->key].is_pinned = true;
}

/* Names in assembly that is later found dead stay pinned, which does no harm. */
static void find_pinned(const surveyor *self)
{
    const ir_module *module = self->module;
    bool *is_named = NEW_ARRAY(self->arena, bool, module->symbols.count);
    mark_names_in_assembly(module, module->assembly, is_named);
    FOR_EACH (const ir_symbol, symbol, module->symbols) {
        for (uint32_t i = 0;
             ir_has_contents(symbol) && symbol->kind == IR_FUNCTION && i < symbol->function->assemblies.count; i++)
            mark_names_in_assembly(module, symbol->function->assemblies.items[i].text, is_named);
    }
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(module, i);
        /* A function that must be inlined may not compile by itself, so the name can only be that of something else. */
        bool is_only_inlined = ir_is_local(symbol) && (symbol->attributes & IR_ALWAYS_INLINE);
        self->owner->symbols[i].is_pinned |= (is_named[i] && !is_only_inlined) || symbol->is_retained;
    }
    FOR_EACH (const ir_initialiser, entry, module->constructors)
        pin(self, entry);
    FOR_EACH (const ir_initialiser, entry, module->destructors)
        pin(self, entry);
}

static void find_reached(surveyor *self)
{
    ir_module *module = self->module;
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(module, i);
        if (symbol->is_defined && (!can_be_dropped(symbol) || self->owner->symbols[i].is_pinned))
            reach(&i, false, self);
        if (symbol->is_defined && symbol->comdat != NONE) {
            self->next_member[i] = self->first_member[symbol->comdat];
            self->first_member[symbol->comdat] = i;
        }
    }
    while (self->pending.count) {
        ir_symbol *symbol = ir_symbol_at(module, POP(self->pending));
        ir_visit_references(symbol, reach, self);
        /* The linker keeps one object's copy of a whole comdat, so that must have all that the others have. */
        for (uint32_t *member = symbol->comdat == NONE ? NULL : &self->first_member[symbol->comdat];
             member && *member != NONE; *member = self->next_member[*member])
            reach(member, false, self);
    }
}

/* Leaves a declaration that nothing names.  Its properties still tell the target of a module that has lost all code. */
static void drop_definition(ir_symbol *symbol)
{
    *symbol = (ir_symbol){.name = symbol->name,
                          .kind = symbol->kind == IR_VARIABLE ? IR_VARIABLE : IR_FUNCTION,
                          .comdat = NONE,
                          .personality = NONE,
                          .properties = symbol->properties};
}

static void drop_unreached(optimiser *owner)
{
    ir_module *module = owner->module;
    surveyor self = {owner,
                     module,
                     owner->arena,
                     NEW_ARRAY(owner->arena, bool, module->symbols.count),
                     {0},
                     arena_indices(owner->arena, module->comdats.count),
                     NEW_UNSET(owner->arena, uint32_t, module->symbols.count)};
    if (!owner->order.items)
        find_pinned(&self);
    find_reached(&self);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        ir_symbol *symbol = ir_symbol_at(module, i);
        if (!self.is_reached[i] && (symbol->is_defined || symbol->is_available)) {
            drop_definition(symbol);
            owner->symbols[i].earlier.body = NULL;
        }
    }
}

static bool has_body(const ir_symbol *symbol)
{
    return symbol->kind == IR_FUNCTION && ir_has_contents(symbol);
}

static void count_calls(optimiser *self)
{
    const ir_module *module = self->module;
    call_graph graph = call_graph_build(self->arena, module);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(module, i);
        opt_symbol *info = &self->symbols[i];
        info->call_count = 0;
        info->first_label = NONE;
        info->is_only_called =
            has_body(symbol) && symbol->is_defined && can_be_dropped(symbol) && !graph.escapes[i] && !info->is_pinned;
    }
    FOR_EACH (const uint32_t, callee, graph.callees)
        self->symbols[*callee].call_count++;
    self->labels.items = graph.labels.items;
    self->labels.count = graph.labels.count;
    for (uint32_t i = graph.labels.count; i--;)
        self->symbols[graph.labels.items[i].symbol].first_label = i;
}

/* A function in the search, and how many of its nodes have been looked at. */
typedef struct visit {
    uint32_t symbol, next_node;
} visit;

/* A function lies above all that it names, except those that the search is within, which close a cycle. */
static void measure_heights(optimiser *self, uint32_t root, uint8_t *states, visit *stack)
{
    enum { UNSEEN, OPEN, DONE };
    uint32_t depth = 0;
    if (states[root] == UNSEEN) {
        stack[depth++] = (visit){root, 0};
        states[root] = OPEN;
    }
    while (depth) {
        visit *top = &stack[depth - 1];
        const ir_function *function = ir_symbol_at(self->module, top->symbol)->function;
        if (top->next_node == function->nodes.count) {
            states[stack[--depth].symbol] = DONE;
            continue;
        }
        const ir_node *node = ir_node_at(function, top->next_node);
        const ir_symbol *named = node->op == IR_ADDRESS ? ir_symbol_at(self->module, node->a) : NULL;
        uint32_t other = !named ? NONE : named->kind == IR_ALIAS ? named->target : node->a;
        bool is_function = named && has_body(ir_symbol_at(self->module, other));
        if (is_function && states[other] == UNSEEN) {
            stack[depth++] = (visit){other, 0};
            states[other] = OPEN;
            continue;
        }
        if (is_function && states[other] == DONE)
            self->symbols[top->symbol].height = MAX(self->symbols[top->symbol].height, self->symbols[other].height + 1);
        top->next_node++;
    }
}

static void order_functions(optimiser *self)
{
    enum { NODES_PER_TASK = 4000 };
    uint32_t count = self->module->symbols.count;
    uint8_t *states = NEW_ARRAY(self->arena, uint8_t, count);
    visit *stack = NEW_UNSET(self->arena, visit, count);
    VECTOR(uint64_t) keys = {0};
    for (uint32_t i = 0; i < count; i++)
        self->symbols[i].height = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!has_body(ir_symbol_at(self->module, i)))
            continue;
        measure_heights(self, i, states, stack);
        PUSH(self->arena, keys, (uint64_t)self->symbols[i].height << 32 | i);
    }
    sort_keys(self->arena, keys.items, keys.count);
    RESERVE(self->arena, self->order, 1);
    self->order.count = self->tasks.count = 0;
    uint64_t nodes = NODES_PER_TASK;
    FOR_EACH (const uint64_t, key, keys) {
        if (nodes >= NODES_PER_TASK) {
            PUSH(self->arena, self->tasks, self->order.count);
            nodes = 0;
        }
        nodes += ir_symbol_at(self->module, (uint32_t)*key)->function->nodes.count;
        self->symbols[(uint32_t)*key].task = self->tasks.count - 1;
        PUSH(self->arena, self->order, (uint32_t)*key);
    }
    PUSH(self->arena, self->tasks, self->order.count);
}

void opt_survey(optimiser *self)
{
    drop_unreached(self);
    count_calls(self);
    order_functions(self);
}
