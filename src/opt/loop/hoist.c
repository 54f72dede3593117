/* The pass `hoist` moves the loads and pure calls that a loop does not change to its preheader, and keeps in registers
 * the scalars that it does change.  The back end hoists all other nodes, since it knows which are worth a register.
 *
 * A scalar in a register is loaded once before the loop.  Its stores stay, unless nothing else in the loop can see
 * them, and one is sure to run.  They then move to the exits. */
#include "analysis/alias.h"
#include "ir/edit/ssa.h"
#include "opt/debug.h"
#include "opt/loop/loops.h"
#include "opt/passes.h"

enum { MOST_EFFECTS = 256, DEEPEST_ADDRESS = 5, MOST_SCALARS = 18 };
/* Each hoisted load takes a register for the whole loop, and few registers survive a call. */
enum { MOST_LOADS = 16, MOST_LOADS_ACROSS_CALLS = 4 };

typedef VECTOR(memory_effect) memory_effects;

typedef struct hoister {
    opt_function *owner;
    const ir_module *module;
    ir_function *ir;
    arena *arena;
    index_vector initial; /* by scalar */
    ssa_events events;
    bool has_changed;

    /* Of the loop at hand. */
    const loop_shape *loop;
    memory_effects writes, reads;
    uint32_t last_sure_block; /* it and its dominators run before control can leave the loop or go round */
    bool may_leave;           /* other than by an exit */
    bool *is_after_leaving;   /* by value: an earlier node of its block may leave */
    index_vector hoisted;
} hoister;

static void note_way_out(hoister *self, uint32_t block)
{
    self->last_sure_block =
        self->last_sure_block == NONE ? block : cfg_common_dominator(&self->owner->graph, self->last_sure_block, block);
}

static void survey_block(hoister *self, uint32_t block)
{
    bool has_left = false;
    FOR_EACH_NODE (value, self->ir, block) {
        const ir_node *node = ir_node_at(self->ir, value);
        if (!touches_memory(node))
            continue;
        memory_effect write = alias_written_by(self->module, self->ir, value);
        memory_effect read = alias_read_by(self->module, self->ir, value);
        if (write.reach != REACHES_NOTHING)
            PUSH(self->arena, self->writes, write);
        if (read.reach != REACHES_NOTHING)
            PUSH(self->arena, self->reads, read);
        self->is_after_leaving[value] = has_left;
        has_left |= may_leave(self->ir, node);
    }
    self->may_leave |= has_left;
    if (has_left)
        note_way_out(self, block);
}

/* Returns false for a loop with too many accesses to compare with each other.  For size it also does so for one with
 * calls, across which a hoisted value would have to be saved. */
static bool survey(hoister *self, const loop_shape *loop)
{
    const cfg *graph = &self->owner->graph;
    self->loop = loop;
    self->writes.count = self->reads.count = 0;
    self->last_sure_block = NONE;
    self->may_leave = false;
    FOR_EACH (const uint32_t, block, loop->blocks)
        survey_block(self, *block);
    FOR_EACH (const cfg_edge, exit, loop->exits)
        note_way_out(self, exit->from);
    for (uint32_t i = 1; i < graph->blocks[loop->header].entry_count; i++)
        note_way_out(self, cfg_entry_edge(graph, loop->header, i)->from);
    return !(self->owner->optimises_size && self->may_leave) && self->writes.count <= MOST_EFFECTS &&
           self->reads.count <= 4 * MOST_EFFECTS;
}

static bool is_sure_to_run(const hoister *self, ir_value value)
{
    return cfg_dominates(&self->owner->graph, ir_node_at(self->ir, value)->block, self->last_sure_block) &&
           !self->is_after_leaving[value];
}

static bool is_invariant(const hoister *self, ir_value value, unsigned depth)
{
    if (!loop_holds(self->owner, self->loop, value))
        return true;
    /* A load that is to read a register stands as undefined until its value is connected. */
    const ir_node *node = ir_node_at(self->ir, value);
    if (depth == DEEPEST_ADDRESS || node->op == IR_UNDEFINED || !is_speculable(self->ir, node))
        return false;
    FOR_EACH_OPERAND (operand, self->ir, value) {
        if (!is_invariant(self, *operand, depth + 1))
            return false;
    }
    return true;
}

/* The node joins the preheader in move_hoisted. */
static void hoist(hoister *self, ir_value value, bool was_sure_to_run)
{
    if (!loop_holds(self->owner, self->loop, value))
        return;
    FOR_EACH_OPERAND (operand, self->ir, value)
        hoist(self, *operand, was_sure_to_run);
    if (!was_sure_to_run)
        drop_promises(ir_node_at(self->ir, value));
    ir_node_at(self->ir, value)->block = self->loop->preheader;
    PUSH(self->arena, self->hoisted, value);
}

static void move_hoisted(hoister *self)
{
    if (!self->hoisted.count)
        return;
    FOR_EACH (const uint32_t, block, self->loop->blocks) {
        FOR_EACH_IN_CHAIN (value, self->ir, ir_cut_after(self->ir, *block, NONE)) {
            if (ir_node_at(self->ir, value)->block == *block)
                ir_append(self->ir, *block, value);
        }
    }
    ir_value jump = ir_reopen(self->ir, self->loop->preheader);
    FOR_EACH (const ir_value, value, self->hoisted)
        ir_append(self->ir, self->loop->preheader, *value);
    ir_append(self->ir, self->loop->preheader, jump);
    self->hoisted.count = 0;
    self->has_changed = true;
}

static bool is_written(const hoister *self, const memory_span *span)
{
    FOR_EACH (const memory_effect, write, self->writes) {
        if (span->kind != OBJECT_CONSTANT && alias_reaches(self->module, self->ir, write, span))
            return true;
    }
    return false;
}

static bool is_invariant_call(const hoister *self, ir_value value)
{
    const ir_node *call = ir_node_at(self->ir, value);
    if (!is_real_call(self->ir, call) || has_effect(self->ir, call) || call_has(self->ir, call, IR_MUST_TAIL_CALL))
        return false;
    FOR_EACH_OPERAND (operand, self->ir, value) {
        if (!is_invariant(self, *operand, 0))
            return false;
    }
    memory_effect read = alias_read_by(self->module, self->ir, value);
    FOR_EACH (const memory_effect, write, self->writes) {
        if (read.reach != REACHES_NOTHING &&
            (write->reach != REACHES_SPAN || alias_reaches(self->module, self->ir, &read, &write->span)))
            return false;
    }
    /* What depends on nothing, such as the address of errno, cannot fail. */
    return is_sure_to_run(self, value) ||
           (!call->c && read.reach == REACHES_NOTHING && direct_callee(self->ir, call) != NONE &&
            ir_symbol_at(self->module, direct_callee(self->ir, call))->linkage != LINKAGE_WEAK);
}

static void hoist_calls(hoister *self)
{
    const cfg_block *blocks = self->owner->graph.blocks;
    unsigned budget = MOST_LOADS_ACROSS_CALLS;
    FOR_EACH (const uint32_t, block, self->loop->blocks) {
        FOR_EACH_NODE (value, self->ir, *block) {
            if (budget && blocks[*block].frequency >= blocks[self->loop->preheader].frequency &&
                is_invariant_call(self, value)) {
                hoist(self, value, is_sure_to_run(self, value));
                budget--;
            }
        }
    }
}

static void hoist_loads(hoister *self)
{
    const cfg_block *blocks = self->owner->graph.blocks;
    unsigned budget = self->may_leave ? MOST_LOADS_ACROSS_CALLS : MOST_LOADS;
    FOR_EACH (const memory_effect, read, self->reads) {
        const ir_node *load = ir_node_at(self->ir, read->node);
        if (!budget || !is_plain_access(load) ||
            blocks[load->block].frequency < blocks[self->loop->preheader].frequency ||
            !is_invariant(self, load->a, 0) || is_written(self, &read->span))
            continue;
        bool is_sure = is_sure_to_run(self, read->node);
        if (is_sure || alias_can_load(self->module, self->ir, load)) {
            hoist(self, read->node, is_sure);
            budget--;
        }
    }
    move_hoisted(self);
}

/* A piece of memory that the loop stores to at one address, and how the loop uses it. */
typedef struct scalar {
    ir_node load; /* that would give its value */
    memory_span span;
    bool has_load, is_accessed_surely, is_stored_surely;
    bool is_seen; /* something else may read it, or write it out of order */
} scalar;

static bool accesses(const hoister *self, const scalar *place, const ir_node *node)
{
    return is_plain_access(node) && node->a == place->load.a && access_type(self->ir, node) == place->load.type;
}

static void note_own_accesses(const hoister *self, scalar *place, const memory_effects *effects)
{
    FOR_EACH (const memory_effect, effect, *effects) {
        const ir_node *node = ir_node_at(self->ir, effect->node);
        if (!accesses(self, place, node))
            continue;
        place->span.tag = place->load.c = alias_common_tag(self->module, place->load.c, node->c);
        place->load.alignment = MIN(place->load.alignment, node->alignment);
        place->has_load |= node->op == IR_LOAD;
        place->is_accessed_surely |= is_sure_to_run(self, effect->node);
        place->is_stored_surely |= node->op == IR_STORE && is_sure_to_run(self, effect->node);
    }
}

/* Returns false if anything else may write it. */
static bool examine(const hoister *self, scalar *place)
{
    note_own_accesses(self, place, &self->writes);
    note_own_accesses(self, place, &self->reads);
    FOR_EACH (const memory_effect, write, self->writes) {
        if (accesses(self, place, ir_node_at(self->ir, write->node)))
            continue;
        if (alias_reaches(self->module, self->ir, write, &place->span))
            return false;
        place->is_seen |= write->reach == REACHES_SPAN && alias_stores_conflict(self->module, place->span, write->span);
    }
    FOR_EACH (const memory_effect, read, self->reads)
        place->is_seen |= !accesses(self, place, ir_node_at(self->ir, read->node)) &&
                          alias_reaches(self->module, self->ir, read, &place->span);
    return true;
}

static bool can_sink(const hoister *self, const scalar *place)
{
    enum { MOST_EXITS = 2, MOST_EXCLUSIVE_EXITS = 8 };
    /* No other thread may use a private variable or exclusive memory, so those may be stored on any path. */
    bool is_exclusive = alias_is_exclusive(self->module, place->span.tag);
    if (place->is_seen || self->may_leave ||
        !(place->is_stored_surely || place->span.kind == OBJECT_PRIVATE || is_exclusive) || !self->loop->exits.count ||
        self->loop->exits.count > (is_exclusive                  ? MOST_EXCLUSIVE_EXITS
                                   : self->owner->optimises_size ? 1
                                                                 : MOST_EXITS))
        return false;
    FOR_EACH (const cfg_edge, exit, self->loop->exits) {
        if (self->owner->graph.blocks[exit->to].entry_count > 1)
            return false;
    }
    return true;
}

static void store_on_exit(hoister *self, const scalar *place, uint32_t variable, uint32_t block)
{
    ir_node store = place->load;
    store.op = IR_STORE;
    store.type = TYPE_VOID;
    store.b = ir_add_node(self->ir, (ir_node){.op = IR_COPY, .type = place->load.type});
    PUSH(self->arena, self->events, (ssa_event){variable, block, store.b, false});
    ir_insert_after(self->ir, block, opt_last_opener(self->ir, block), ir_add_node(self->ir, store));
}

static void keep_in_register(hoister *self, const scalar *place, bool sinks)
{
    uint32_t variable = self->initial.count;
    PUSH(self->arena, self->initial, ir_undefined(self->ir, place->load.type));
    hoist(self, place->load.a, place->is_accessed_surely);
    ir_value first = ir_add_node(self->ir, place->load);
    PUSH(self->arena, self->hoisted, first);
    PUSH(self->arena, self->events, (ssa_event){variable, self->loop->preheader, first, true});
    FOR_EACH (const uint32_t, block, self->loop->blocks) {
        FOR_EACH_NODE (value, self->ir, *block) {
            const ir_node *node = ir_node_at(self->ir, value);
            if (!accesses(self, place, node))
                continue;
            PUSH(self->arena, self->events,
                 (ssa_event){variable, *block, node->op == IR_STORE ? node->b : value, node->op == IR_STORE});
            /* Until SSA construction, a load is a value of the loop that is made from nothing. */
            if (node->op == IR_LOAD || sinks)
                opt_delete(self->owner, value);
        }
    }
    for (uint32_t i = 0; sinks && i < self->loop->exits.count; i++)
        store_on_exit(self, place, variable, self->loop->exits.items[i].to);
}

static void promote_scalars(hoister *self)
{
    ir_value promoted[MOST_SCALARS];
    unsigned count = 0;
    FOR_EACH (const memory_effect, write, self->writes) {
        ir_node store = *ir_node_at(self->ir, write->node);
        bool is_new = count < MOST_SCALARS && store.op == IR_STORE && is_plain_access(&store);
        for (unsigned i = 0; i < count; i++)
            is_new &= promoted[i] != store.a;
        if (!is_new || type_is_aggregate(ir_type_of(self->ir, store.b)) || !is_invariant(self, store.a, 0))
            continue;
        scalar place = {.load = store, .span = write->span};
        place.load.op = IR_LOAD;
        place.load.type = ir_type_of(self->ir, store.b);
        place.load.b = 0;
        if (!examine(self, &place))
            continue;
        bool is_there = place.is_accessed_surely || alias_can_load(self->module, self->ir, &place.load) ||
                        alias_is_exclusive(self->module, place.span.tag);
        bool sinks = can_sink(self, &place);
        if (is_there && (place.has_load || sinks)) {
            keep_in_register(self, &place, sinks);
            promoted[count++] = store.a;
        }
    }
    move_hoisted(self);
}

static void connect_scalars(hoister *self)
{
    FOR_EACH (const ssa_event, event, self->events) {
        if (!event->is_set)
            ir_replace(self->ir, event->value, NONE);
    }
    ir_make_ssa(self->arena, self->ir, &self->owner->graph, &self->initial, &self->events);
}

void opt_hoist(opt_function *owner)
{
    loop_shapes loops = loop_prepare(owner, true);
    if (!loops.count)
        return;
    opt_find_escapes(owner);
    opt_find_frequencies(owner);
    /* Each scalar adds a load and a few stores. */
    size_t most_values = owner->ir->nodes.count + (size_t)loops.count * MOST_SCALARS * 20;
    hoister self = {.owner = owner,
                    .module = owner->module,
                    .ir = owner->ir,
                    .arena = owner->brief,
                    .is_after_leaving = NEW_ARRAY(owner->brief, bool, most_values)};
    for (uint32_t i = loops.count; i--;) {
        if (!survey(&self, &loops.items[i]))
            continue;
        hoist_calls(&self);
        hoist_loads(&self);
    }
    FOR_EACH (const loop_shape, loop, loops) {
        if (survey(&self, loop))
            promote_scalars(&self);
    }
    if (self.events.count)
        connect_scalars(&self);
    opt_finish_lazily(owner, self.has_changed);
}
