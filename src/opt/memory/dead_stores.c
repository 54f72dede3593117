/* The pass `dead-stores` removes a write if every path overwrites its bytes, or ends their variable's life, before
 * anything may read them.  It walks the function backwards with a small set of such dead spans. */
#include "analysis/alias.h"
#include "opt/debug.h"
#include "opt/passes.h"

enum { MOST_DEAD = 16 };

typedef struct dead_set {
    uint32_t count;
    memory_span spans[MOST_DEAD]; /* one without a base stands for a whole variable */
} dead_set;

typedef struct eliminator {
    opt_function *owner;
    const ir_module *module;
    const ir_function *ir;
    const dead_set **on_entry; /* by block; NULL for an empty set */
    bool *is_read;             /* by value: a private variable that something may read */
    index_vector nodes;
    VECTOR(opt_write) writes; /* only if there is debug information */
    bool has_changed;
} eliminator;

static bool is_variable(const eliminator *self, const memory_span *span)
{
    return !(span->object & PLACE_SYMBOL) && ir_node_at(self->ir, span->object)->op == IR_ALLOCA;
}

/* Reads were checked against the tag of the dead span, so an earlier write must have the same one. */
static bool holds(const dead_set *set, const memory_span *span)
{
    for (uint32_t i = 0; i < set->count; i++) {
        const memory_span *dead = &set->spans[i];
        if (dead->base == NONE ? dead->object == span->object
                               : alias_covers(dead, span) && (!dead->tag || dead->tag == span->tag))
            return true;
    }
    return false;
}

/* Whether several dead spans cover a block together, as the stores to each member of a cleared structure do. */
static bool holds_in_pieces(const dead_set *set, memory_span rest)
{
    for (uint32_t i = 0; rest.base != NONE && rest.size && i < set->count; i++) {
        const memory_span *dead = &set->spans[i];
        int64_t covered = dead->offset + dead->size - rest.offset;
        if (dead->base != rest.base || (dead->tag && dead->tag != rest.tag) || dead->offset > rest.offset ||
            covered <= 0)
            continue;
        if (covered >= rest.size)
            return true;
        rest.offset += covered;
        rest.size -= (uint32_t)covered;
        return holds_in_pieces(set, rest);
    }
    return false;
}

static void add(dead_set *set, const memory_span *span)
{
    if (set->count == MOST_DEAD)
        memmove(set->spans, set->spans + 1, --set->count * sizeof *span);
    set->spans[set->count++] = *span;
}

static dead_set dead_at_return(const eliminator *self)
{
    dead_set set = {0};
    FOR_EACH_NODE (value, self->ir, 0) {
        if (ir_node_at(self->ir, value)->op != IR_ALLOCA || set.count == MOST_DEAD / 2)
            continue;
        set.spans[set.count] = alias_span(self->module, self->ir, value, 0);
        set.spans[set.count++].base = NONE;
    }
    return set;
}

static void find_dead_at_end(const eliminator *self, uint32_t block, dead_set *set)
{
    const cfg *graph = &self->owner->graph;
    const dead_set *first = graph->blocks[block].exit_count ? self->on_entry[cfg_exit_edge(graph, block, 0)->to] : NULL;
    set->count = 0;
    for (uint32_t i = 0; first && i < first->count; i++) {
        bool is_dead = true;
        for (uint32_t exit = 1; is_dead && exit < graph->blocks[block].exit_count; exit++) {
            const dead_set *other = self->on_entry[cfg_exit_edge(graph, block, exit)->to];
            is_dead = other && holds(other, &first->spans[i]);
        }
        if (is_dead)
            add(set, &first->spans[i]);
    }
}

static void revive_what_is_read(const eliminator *self, ir_value value, dead_set *set)
{
    memory_effect read = alias_read_by(self->module, self->ir, value);
    bool leaves = may_leave(self->ir, ir_node_at(self->ir, value));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        if (!(leaves && !is_variable(self, &set->spans[i])) &&
            !alias_reaches(self->module, self->ir, &read, &set->spans[i]))
            set->spans[kept++] = set->spans[i];
    }
    set->count = kept;
}

/* The bytes of a removed write stay dead until they are overwritten, so a variable with no dead bytes is up to date. */
static void note_write(eliminator *self, ir_value value, const memory_span *span, const dead_set *set, bool is_removed)
{
    for (uint32_t i = 0; !is_removed && i < set->count; i++) {
        if (set->spans[i].object == span->object)
            return;
    }
    if (is_variable(self, span))
        PUSH(self->owner->brief, self->writes, (opt_write){value, span->object, is_removed});
}

static void visit(eliminator *self, ir_value value, dead_set *set)
{
    const ir_node *node = ir_node_at(self->ir, value);
    bool is_write = (node->op == IR_STORE && is_plain_access(node)) || is_block_operation(self->ir, node);
    if (is_write || is_lifetime_marker(node)) {
        memory_span span = alias_written_by(self->module, self->ir, value).span;
        bool is_dead = (span.kind == OBJECT_PRIVATE && !self->is_read[span.object]) ||
                       (is_write && (holds(set, &span) || holds_in_pieces(set, span)));
        if (is_write && self->ir->bindings.count)
            note_write(self, value, &span, set, is_dead);
        if (is_dead) {
            opt_delete(self->owner, value);
            self->has_changed = true;
            return;
        }
        if (is_write ? span.size != 0 : is_variable(self, &span))
            add(set, &span);
    }
    if (set->count && node->op != IR_STORE)
        revive_what_is_read(self, value, set);
    else if (node->op == IR_STORE && !is_write)
        set->count = 0;
}

static void visit_block(eliminator *self, uint32_t block, const dead_set *at_return)
{
    dead_set set;
    ir_op ending = ir_terminator(self->ir, block)->op;
    if (ending == IR_RETURN || ending == IR_RESUME)
        set = *at_return;
    else
        find_dead_at_end(self, block, &set);
    FOR_EACH_NODE (value, self->ir, block) {
        const ir_node *node = ir_node_at(self->ir, value);
        if (touches_memory(node) && node->op != IR_ALLOCA)
            PUSH(self->owner->brief, self->nodes, value);
    }
    while (self->nodes.count)
        visit(self, POP(self->nodes), &set);
    if (set.count)
        self->on_entry[block] =
            arena_copy(self->owner->brief, &set, offsetof(dead_set, spans) + set.count * sizeof *set.spans);
}

static void note_read(const eliminator *self, ir_value address)
{
    uint32_t object = alias_span(self->module, self->ir, address, 0).object;
    if (!(object & PLACE_SYMBOL))
        self->is_read[object] = true;
}

/* Returns false for a function that calls setjmp, after which any earlier store may be read again. */
static bool find_reads(const eliminator *self, bool has_variables)
{
    for (uint32_t block = 0; block < self->ir->blocks.count; block++) {
        FOR_EACH_NODE (value, self->ir, block) {
            const ir_node *node = ir_node_at(self->ir, value);
            if (node->op == IR_LOAD && has_variables)
                note_read(self, node->a);
            if (node->op != IR_CALL || is_lifetime_marker(node))
                continue;
            if (call_has(self->ir, node, IR_RETURNS_TWICE))
                return false;
            for (uint32_t i = is_block_operation(self->ir, node); has_variables && i < node->c; i++)
                note_read(self, ir_list_of(self->ir, node)[i]);
        }
    }
    return true;
}

void opt_remove_dead_stores(opt_function *owner)
{
    opt_find_escapes(owner);
    eliminator self = {.owner = owner,
                       .module = owner->module,
                       .ir = owner->ir,
                       .on_entry = NEW_ARRAY(owner->brief, const dead_set *, owner->graph.block_count),
                       .is_read = NEW_ARRAY(owner->brief, bool, owner->ir->nodes.count)};
    bool has_variables = false;
    FOR_EACH (const ir_node, node, owner->ir->nodes)
        has_variables |= node->op == IR_ALLOCA;
    if (!find_reads(&self, has_variables))
        return;
    dead_set at_return = dead_at_return(&self);
    for (uint32_t block = owner->graph.block_count; block--;)
        visit_block(&self, block, &at_return);
    if (self.has_changed && self.writes.count)
        opt_note_writes(owner, self.writes.items, self.writes.count);
    if (self.has_changed)
        opt_reshaped(owner);
}
