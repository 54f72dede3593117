/* The pass `thread-paths` threads jumps through several blocks.  From each branch it searches backwards for an edge
 * that decides it, and gives that edge its own copy of the blocks in between. */
#include "analysis/cost.h"
#include "opt/flow/duplicate.h"
#include "opt/flow/predict.h"
#include "opt/passes.h"

enum { LARGEST_COPY = 6 * COST_WORD, BRANCH_COST = 2 * COST_WORD, STEPS_PER_BRANCH = 32 };

/* How often an edge must run, per call, for each word that is copied.  The figure is low because frequencies are
 * guessed as if branches were independent, which these are not. */
static const float least_frequency = 0.01F;

typedef struct path_search {
    opt_function *owner;
    duplicator copier;
    opt_path path;
    unsigned steps_left;
} path_search;

/* Makes the earliest edge of the path lead through copies to `exit`. */
static void thread_path(path_search *self, const cfg_edge *exit)
{
    const opt_path *path = &self->path;
    uint32_t copy = duplicate_block(&self->copier, exit->from, exit);
    for (unsigned i = 0; i + 1 < path->count; i++) {
        const cfg_edge *edge = path->edges[i];
        uint32_t before = duplicate_block(&self->copier, edge->from, NULL);
        *opt_successor_in(self->owner, before, edge) = copy;
        duplicate_enter(&self->copier, edge, before);
        copy = before;
    }
    duplicate_redirect(&self->copier, path->edges[path->count - 1], copy);
}

static void extend_path(path_search *self, uint32_t block, uint32_t cost);

/* `cost` is the size of the blocks that the path has so far. */
static void try_edge(path_search *self, const cfg_edge *edge, uint32_t cost)
{
    const opt_function *owner = self->owner;
    if (!opt_can_redirect(owner, edge) || *opt_successor(owner, edge) != edge->to ||
        cfg_edge_frequency(&owner->graph, edge) * COST_WORD < least_frequency * (float)cost)
        return;
    self->steps_left--;
    self->path.edges[self->path.count++] = edge;
    const cfg_edge *exit = owner->graph.blocks[edge->to].entry_count > 1 ? opt_predict_exit(owner, &self->path) : NULL;
    ir_op ending = ir_terminator(owner->ir, edge->from)->op;
    /* A second way back would spoil a loop for the passes that need one latch. */
    if (exit && exit->to > exit->from)
        thread_path(self, exit);
    else if (!exit && self->path.count < OPT_LONGEST_PATH && ending != IR_SWITCH)
        extend_path(self, edge->from, cost + (ending == IR_BRANCH ? BRANCH_COST : 0));
    self->path.count--;
}

static void extend_path(path_search *self, uint32_t block, uint32_t cost)
{
    const opt_function *owner = self->owner;
    /* A copy of a loop's head would be a second way into the loop. */
    if (opt_heads_cycle(owner, block))
        return;
    cost += duplicate_cost(owner, block, LARGEST_COPY);
    if (cost > LARGEST_COPY || !duplicate_is_possible(owner, block))
        return;
    for (uint32_t i = 0; i < owner->graph.blocks[block].entry_count && self->steps_left; i++)
        try_edge(self, cfg_entry_edge(&owner->graph, block, i), cost);
}

void opt_thread_paths(opt_function *owner)
{
    if (owner->optimises_size)
        return;
    opt_analyse(owner);
    opt_find_frequencies(owner);
    path_search self = {.owner = owner, .copier = duplicate_start(owner)};
    for (uint32_t block = 1; block < owner->graph.block_count; block++) {
        ir_op ending = ir_terminator(owner->ir, block)->op;
        self.steps_left = STEPS_PER_BRANCH;
        if (ending == IR_BRANCH || ending == IR_SWITCH)
            extend_path(&self, block, 0);
    }
    if (opt_finish_pass(owner, duplicate_finish(&self.copier)))
        opt_skip_empty_blocks(owner);
}
