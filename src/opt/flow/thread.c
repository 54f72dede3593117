/* The pass `thread`: an edge into a small block whose branch it decides goes straight to where that branch would lead,
 * through a copy of the block's other nodes.  Edges with the same outcome share a copy. */
#include "analysis/cost.h"
#include "opt/flow/duplicate.h"
#include "opt/flow/predict.h"
#include "opt/passes.h"

enum { LARGEST_COPY = 3 * COST_WORD };

typedef struct threader {
    opt_function *owner;
    duplicator copier;
    const cfg_edge **outcomes; /* by entry of the block at hand */
} threader;

/* A copy saves more than a branch where it spares the predecessor from making a 0 or 1 of its own test. */
static bool brings_own_test(const opt_function *owner, const cfg_edge *entry)
{
    const ir_node *terminator = ir_terminator(owner->ir, entry->to);
    const ir_node *condition = ir_node_at(owner->ir, terminator->a);
    if (terminator->op != IR_BRANCH || condition->op != IR_PHI || condition->block != entry->to ||
        ir_terminator(owner->ir, entry->from)->op != IR_JUMP)
        return false;
    const ir_node *input = ir_node_at(owner->ir, opt_input(owner, terminator->a, entry));
    return input->block == entry->from && input->op != IR_PHI;
}

static void thread_block(threader *self, uint32_t block, bool is_bare)
{
    enum { MOST_COPIES = 8 };
    const cfg *graph = &self->owner->graph;
    uint32_t count = graph->blocks[block].entry_count;
    unsigned copies = 0;
    for (uint32_t i = 0; i < count; i++) {
        const cfg_edge *entry = cfg_entry_edge(graph, block, i);
        const cfg_edge *exit =
            opt_can_redirect(self->owner, entry) ? opt_predict_exit(self->owner, &(opt_path){{entry}, 1}) : NULL;
        /* A second way back would spoil a loop for the passes that need one latch. */
        self->outcomes[i] = exit && exit->to > block ? exit : NULL;
        if (!exit && is_bare && brings_own_test(self->owner, entry) && copies++ < MOST_COPIES)
            duplicate_redirect(&self->copier, entry, duplicate_block(&self->copier, block, NULL));
    }
    for (uint32_t i = 0; i < count && copies < MOST_COPIES * (is_bare ? 4 : 1); i++) {
        const cfg_edge *exit = self->outcomes[i];
        uint32_t copy = exit ? duplicate_block(&self->copier, block, exit) : NONE;
        copies += exit != NULL;
        for (uint32_t j = i; exit && j < count; j++) {
            if (self->outcomes[j] && self->outcomes[j]->to == exit->to) {
                duplicate_redirect(&self->copier, cfg_entry_edge(graph, block, j), copy);
                self->outcomes[j] = NULL;
            }
        }
    }
}

void opt_thread_jumps(opt_function *owner)
{
    opt_skip_empty_blocks(owner);
    opt_analyse(owner);
    uint32_t limit = owner->optimises_size ? 0 : LARGEST_COPY;
    threader self = {owner, duplicate_start(owner), NEW_UNSET(owner->brief, const cfg_edge *, owner->graph.edge_count)};
    for (uint32_t block = 1; block < owner->graph.block_count; block++) {
        ir_op ending = ir_terminator(owner->ir, block)->op;
        /* A copy of a loop's head would be a second way into the loop. */
        if ((ending != IR_BRANCH && ending != IR_SWITCH) || owner->graph.blocks[block].entry_count < 2 ||
            opt_heads_cycle(owner, block))
            continue;
        uint32_t cost = duplicate_cost(owner, block, limit);
        if (cost <= limit && duplicate_is_possible(owner, block))
            thread_block(&self, block, !cost);
    }
    if (opt_finish_pass(owner, duplicate_finish(&self.copier)))
        opt_skip_empty_blocks(owner);
}
