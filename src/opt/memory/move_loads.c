/* The pass `move-loads` removes partly redundant loads.
 *
 * Where control meets, a load may find on most ways in that its value has just been stored or loaded, as when a loop
 * reads at its top what it wrote at its bottom.  Such a load is replaced by one at the end of each predecessor, and the
 * sweep that follows forwards all but the one that is needed. */
#include "analysis/alias.h"
#include "opt/flow/duplicate.h"
#include "opt/passes.h"

enum { MOST_ENTRIES = 6, MOST_CANDIDATES = 8, LONGEST_SEARCH = 48 };

typedef struct mover {
    opt_function *owner;
    ir_function *ir;
    ir_value *last_access;    /* by block: the last node that touches memory, or NONE */
    ir_value *earlier_access; /* by such a node: the one before it in its block, or NONE */
    index_vector moved;
} mover;

typedef struct search {
    const mover *mover;
    memory_span span;
    type_id type;
    uint32_t origin; /* the block of the load */
    unsigned budget;
} search;

static void chain_accesses(mover *self)
{
    for (uint32_t block = 0; block < self->ir->blocks.count; block++) {
        FOR_EACH_NODE (value, self->ir, block) {
            if (!touches_memory(ir_node_at(self->ir, value)))
                continue;
            self->earlier_access[value] = self->last_access[block];
            self->last_access[block] = value;
        }
    }
}

static bool may_write(const opt_function *owner, ir_value value, const memory_span *span)
{
    memory_effect write = alias_written_by(owner->module, owner->ir, value);
    return alias_reaches(owner->module, owner->ir, &write, span);
}

static bool supplies(const search *self, const ir_node *node)
{
    const opt_function *owner = self->mover->owner;
    if (!is_plain_access(node) || access_type(owner->ir, node) != self->type)
        return false;
    memory_span span = alias_span_of(owner->module, owner->ir, node);
    return alias_covers(&span, &self->span);
}

/* Whether every path to the end of a block has the value in a register. */
static bool is_available(search *self, uint32_t block)
{
    const opt_function *owner = self->mover->owner;
    for (ir_value value = self->mover->last_access[block]; value != NONE; value = self->mover->earlier_access[value]) {
        const ir_node *node = ir_node_at(owner->ir, value);
        if (!self->budget || is_real_call(owner->ir, node))
            return false;
        self->budget--;
        if (supplies(self, node))
            return node->op == IR_STORE || block != self->origin || !opt_heads_cycle(owner, block);
        if (may_write(owner, value, &self->span))
            return false;
    }
    uint32_t count = owner->graph.blocks[block].entry_count;
    if (!count || count > self->budget || opt_heads_cycle(owner, block))
        return false;
    self->budget -= count;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_available(self, cfg_entry_edge(&owner->graph, block, i)->from))
            return false;
    }
    return true;
}

/* What a load's address is made from by a constant offset. */
static ir_value base_of(const ir_function *ir, const ir_node *load, int32_t *offset)
{
    const ir_node *address = ir_node_at(ir, load->a);
    bool is_split = address->op == IR_OFFSET && address->block == load->block;
    *offset = is_split ? (int32_t)address->c : 0;
    return is_split ? address->a : load->a;
}

/* What a value of the edge's target is on that edge, or NONE if it is yet to be computed. */
static ir_value value_on(const opt_function *owner, ir_value value, const cfg_edge *edge)
{
    const ir_node *node = ir_node_at(owner->ir, value);
    return node->block != edge->to ? value : node->op == IR_PHI ? opt_input(owner, value, edge) : NONE;
}

static bool is_available_on(const mover *self, const ir_node *load, const cfg_edge *edge)
{
    int32_t offset;
    ir_node there = *load;
    there.a = value_on(self->owner, base_of(self->ir, load, &offset), edge);
    search search = {self, alias_span_of(self->owner->module, self->ir, &there), load->type, edge->to, LONGEST_SEARCH};
    search.span.offset += offset;
    return is_available(&search, edge->from);
}

/* Whether the load is needed on at most one entry, which is no back edge.  For size, it must need no block of its own.
 */
static bool is_worth_moving(const mover *self, const ir_node *load)
{
    const cfg *graph = &self->owner->graph;
    const cfg_edge *missing = NULL;
    for (uint32_t i = 0; i < graph->blocks[load->block].entry_count; i++) {
        const cfg_edge *edge = cfg_entry_edge(graph, load->block, i);
        if (is_available_on(self, load, edge))
            continue;
        if (missing || edge->from >= edge->to)
            return false;
        missing = edge;
    }
    return !missing || graph->blocks[missing->from].exit_count == 1 || !self->owner->optimises_size;
}

/* Whether the load could stand at the start of its block. */
static bool can_lead_block(const mover *self, ir_value value)
{
    const ir_node *load = ir_node_at(self->ir, value);
    int32_t offset;
    if (load->op != IR_LOAD || !is_plain_access(load) || type_is_aggregate(load->type) ||
        value_on(self->owner, base_of(self->ir, load, &offset), cfg_entry_edge(&self->owner->graph, load->block, 0)) ==
            NONE)
        return false;
    memory_span span = alias_span_of(self->owner->module, self->ir, load);
    for (ir_value earlier = self->earlier_access[value]; earlier != NONE; earlier = self->earlier_access[earlier]) {
        if (may_write(self->owner, earlier, &span))
            return false;
    }
    return true;
}

static bool has_plain_entries(const opt_function *owner, uint32_t block)
{
    uint32_t count = owner->graph.blocks[block].entry_count;
    for (uint32_t i = 0; i < count && count <= MOST_ENTRIES; i++) {
        uint32_t from = cfg_entry_edge(&owner->graph, block, i)->from;
        ir_op op = ir_terminator(owner->ir, from)->op;
        if ((op != IR_JUMP && op != IR_BRANCH) || (i && cfg_entry_edge(&owner->graph, block, i - 1)->from == from))
            return false;
    }
    return count > 1 && count <= MOST_ENTRIES;
}

static void find_moves(mover *self, uint32_t block)
{
    unsigned count = 0;
    FOR_EACH_NODE (value, self->ir, block) {
        const ir_node *node = ir_node_at(self->ir, value);
        if (may_leave(self->ir, node) || (touches_memory(node) && ++count > MOST_CANDIDATES))
            return;
        if (can_lead_block(self, value) && is_worth_moving(self, node))
            PUSH(self->owner->brief, self->moved, value);
    }
}

/* The block in which to put what is to happen only on an edge. */
static uint32_t block_on(opt_function *owner, const cfg_edge *edge)
{
    if (*opt_successor(owner, edge) != edge->to)
        return *opt_successor(owner, edge);
    return owner->graph.blocks[edge->from].exit_count > 1 ? opt_split_edges(owner, &edge, 1) : edge->from;
}

/* Gives the load's value on an edge. */
static ir_value load_on(const mover *self, ir_node load, const cfg_edge *edge, uint32_t block)
{
    int32_t offset;
    ir_value base = value_on(self->owner, base_of(self->ir, &load, &offset), edge);
    ir_cursor cursor = {self->ir, block, load.location};
    ir_value jump = ir_reopen(self->ir, block);
    load.a = ir_emit_offset(&cursor, base, offset);
    ir_value value = ir_emit(&cursor, load);
    ir_append(self->ir, block, jump);
    return value;
}

/* The first load of a block splits all its critical edges, before the block has a phi that lacks inputs. */
static void move_load(const mover *self, ir_value value)
{
    opt_function *owner = self->owner;
    ir_node load = *ir_node_at(self->ir, value);
    ir_value phi = ir_add_node(self->ir, ir_phi_node(self->ir, load.type, 0));
    for (uint32_t i = 0; i < owner->graph.blocks[load.block].entry_count; i++) {
        const cfg_edge *edge = cfg_entry_edge(&owner->graph, load.block, i);
        uint32_t block = block_on(owner, edge);
        opt_add_phi_input(owner, phi, block, load_on(self, load, edge, block));
    }
    ir_insert_after(self->ir, load.block, NONE, phi);
    ir_replace(self->ir, value, phi);
}

void opt_move_loads(opt_function *owner)
{
    opt_analyse(owner);
    if (owner->graph.block_count < 3)
        return;
    opt_find_escapes(owner);
    mover self = {owner,
                  owner->ir,
                  arena_indices(owner->brief, owner->graph.block_count),
                  NEW_UNSET(owner->brief, ir_value, owner->ir->nodes.count),
                  {0}};
    chain_accesses(&self);
    for (uint32_t block = 1; block < owner->graph.block_count; block++) {
        if (has_plain_entries(owner, block))
            find_moves(&self, block);
    }
    FOR_EACH (const ir_value, load, self.moved)
        move_load(&self, *load);
    opt_finish_lazily(owner, self.moved.count);
}
