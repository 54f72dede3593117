/* The pass `skip-empty`: an edge into a block that holds only phis and a jump goes straight to where that leads.
 *
 * It also drops the landing pads that do nothing but unwind further, which is what most cleanups become once their
 * destructors have been inlined. */
#include "opt/debug.h"
#include "opt/passes.h"

enum { LONGEST_PATH = 8 };

typedef struct skipper {
    opt_function *owner;
    const ir_function *ir;
    const cfg *graph;
    bool *is_empty;      /* by block */
    bool *has_passed_on; /* by block: its bindings to its successor */
    /* By block: the last predecessor that was found to have an edge to it, and that edge's old target. */
    uint32_t *entered_from, *entered_through;
} skipper;

/* Its phis must serve only those of its successor, where their inputs can stand for them. */
static bool is_empty(const skipper *self, uint32_t block)
{
    const ir_function *ir = self->ir;
    if (ir_terminator(ir, block)->op != IR_JUMP || ir->blocks.items[block].label || opt_heads_cycle(self->owner, block))
        return false;
    uint64_t uses = 0;
    FOR_EACH_NODE (value, ir, block) {
        ir_op op = ir_node_at(ir, value)->op;
        if (op != IR_PHI && op != IR_BINDING && op != IR_JUMP)
            return false;
        uses += op == IR_PHI ? self->owner->uses[value] : 0;
    }
    const cfg_edge *exit = cfg_exit_edge(self->graph, block, 0);
    /* A loop keeps its one way in and its one way back. */
    if (opt_heads_cycle(self->owner, exit->to) && self->graph->blocks[block].entry_count > 1)
        return false;
    FOR_EACH_PHI (phi, ir, exit->to) {
        if (!uses)
            break;
        uses -= ir_node_at(ir, opt_input(self->owner, phi, exit))->block == block;
    }
    return !uses;
}

/* What a phi at the end of a path gets, in terms of values from before the path. */
static ir_value input_along(const skipper *self, ir_value phi, const cfg_edge *const *path, unsigned length)
{
    ir_value value = phi;
    for (unsigned i = length; i--;) {
        if (ir_node_at(self->ir, value)->block == path[i]->to)
            value = opt_input(self->owner, value, path[i]);
    }
    return value;
}

/* Phis know their inputs by block, so two edges from one block must bring the same values. */
static bool may_enter(const skipper *self, const cfg_edge *first, uint32_t target)
{
    return self->entered_from[target] != first->from || self->entered_through[target] == first->to ||
           ir_node_at(self->ir, self->ir->blocks.items[target].first)->op != IR_PHI;
}

static bool skip_from(skipper *self, const cfg_edge *first)
{
    const cfg_edge *path[LONGEST_PATH] = {first};
    unsigned length = 1;
    for (; length < LONGEST_PATH && self->is_empty[path[length - 1]->to]; length++)
        path[length] = cfg_exit_edge(self->graph, path[length - 1]->to, 0);
    while (length > 1 && !may_enter(self, first, path[length - 1]->to))
        length--;
    uint32_t target = path[length - 1]->to;
    if (length == 1)
        return false;
    FOR_EACH_PHI (phi, self->ir, target)
        opt_add_phi_input(self->owner, phi, first->from, input_along(self, phi, path, length));
    for (unsigned i = 0; i + 1 < length; i++) {
        if (!self->has_passed_on[path[i]->to])
            opt_pass_bindings_on(self->owner, path[i]->to, path[i + 1]->to);
        self->has_passed_on[path[i]->to] = true;
    }
    self->entered_from[target] = first->from;
    self->entered_through[target] = first->to;
    *opt_successor(self->owner, first) = target;
    return true;
}

static bool skip_from_block(skipper *self, uint32_t block)
{
    uint32_t count = self->graph->blocks[block].exit_count;
    bool has_changed = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t to = cfg_exit_edge(self->graph, block, i)->to;
        self->entered_from[to] = block;
        self->entered_through[to] = to;
    }
    for (uint32_t i = 0; i < count; i++) {
        const cfg_edge *edge = cfg_exit_edge(self->graph, block, i);
        has_changed |= self->is_empty[edge->to] && opt_can_redirect(self->owner, edge) && skip_from(self, edge);
    }
    return has_changed;
}

static bool only_resumes(const skipper *self, uint32_t block, const bool *resumes)
{
    FOR_EACH_NODE (value, self->ir, block) {
        const ir_node *node = ir_node_at(self->ir, value);
        bool is_idle = !has_effect(self->ir, node) || is_intrinsic(node, INTRINSIC_LIFETIME_END) ||
                       (node->op == IR_LANDING_PAD && !node->c) || node->op == IR_RESUME || node->op == IR_JUMP ||
                       node->op == IR_BRANCH;
        if (!is_idle)
            return false;
    }
    for (uint32_t i = 0; i < self->graph->blocks[block].exit_count; i++) {
        if (!resumes[cfg_exit_edge(self->graph, block, i)->to])
            return false;
    }
    return true;
}

static bool drop_idle_pads(const skipper *self)
{
    bool *resumes = NEW_ARRAY(self->owner->brief, bool, self->graph->block_count);
    bool has_changed = false;
    for (uint32_t block = self->graph->block_count; block--;) {
        resumes[block] = only_resumes(self, block, resumes);
        ir_block *home = &self->ir->blocks.items[block];
        if (ir_terminator(self->ir, block)->op != IR_INVOKED || !resumes[cfg_exit_edge(self->graph, block, 1)->to])
            continue;
        ir_terminator(self->ir, block)->op = IR_JUMP;
        home->successor_count = 1;
        home->weights = NONE;
        has_changed = true;
    }
    return has_changed;
}

/* Needs no sweep, unless a branch now has one target for both its ways. */
static bool skip_once(opt_function *owner)
{
    opt_analyse(owner);
    uint32_t count = owner->graph.block_count;
    skipper self = {owner,
                    owner->ir,
                    &owner->graph,
                    NEW_ARRAY(owner->brief, bool, count),
                    NEW_ARRAY(owner->brief, bool, count),
                    arena_indices(owner->brief, count),
                    NEW_UNSET(owner->brief, uint32_t, count)};
    if (owner->summary.personality != NONE && opt_finish_pass(owner, drop_idle_pads(&self)))
        return true;
    for (uint32_t block = 1; block < count; block++)
        self.is_empty[block] = is_empty(&self, block);
    bool has_changed = false;
    bool needs_sweep = false;
    for (uint32_t block = 0; block < count; block++) {
        if (!skip_from_block(&self, block))
            continue;
        const uint32_t *successors = ir_successors(owner->ir, block);
        has_changed = true;
        needs_sweep |= ir_terminator(owner->ir, block)->op == IR_BRANCH && successors[0] == successors[1];
    }
    if (has_changed)
        opt_reshaped(owner);
    return opt_finish_pass(owner, needs_sweep);
}

void opt_skip_empty_blocks(opt_function *self)
{
    enum { MOST_ROUNDS = 4 };
    for (unsigned round = 0; round < MOST_ROUNDS && self->ir->blocks.count > 1 && skip_once(self); round++)
        continue;
}
