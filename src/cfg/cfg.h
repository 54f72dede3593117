/* A control-flow graph with its dominator tree, loops and block frequencies.  It knows nothing of instructions, so it
 * serves both the IR and the machine form.
 *
 * A client describes its blocks and edges in a cfg_outline.  The graph renumbers the reachable blocks in reverse
 * postorder, so a block comes after its dominators, and every edge to an earlier block closes a cycle.  Throughout
 * hilo, a block's "exits" are its outgoing edges and its "entries" are its incoming edges. */
#ifndef HILO_CFG_CFG_H
#define HILO_CFG_CFG_H

#include "base/vector.h"

typedef struct cfg_exit {
    uint32_t to;
    float weight; /* relative to the block's other exits */
} cfg_exit;

typedef struct cfg_outline {
    uint32_t block_count;       /* block 0 is the entry */
    const uint32_t *first_exit; /* for each block, and one more that ends the last */
    const cfg_exit *exits;
    /* For each block, whether its weights are only guesses, in which case edges that leave a loop are made less likely.
     * NULL if none are guesses. */
    const bool *is_guessed;
} cfg_outline;

typedef struct cfg_edge {
    uint32_t from, to;
    uint32_t entry; /* its place among the entries of `to` */
    float probability;
} cfg_edge;

typedef struct cfg_block {
    uint32_t original;                 /* its number in the outline */
    uint32_t first_exit, exit_count;   /* in `edges`, in the outline's order */
    uint32_t first_entry, entry_count; /* in `entries`, by rising source */
    uint32_t dominator;                /* the immediate one; NONE for the entry */
    uint32_t tree_start, tree_size;    /* the blocks that it dominates, in a preorder of the dominator tree */
    uint32_t loop;                     /* the innermost; 0 outside all loops */
    float frequency;                   /* estimated executions per call of the function */
} cfg_block;

/* A natural loop.  Loop 0 stands for the whole function.  A cycle with several entries does not count as a loop. */
typedef struct cfg_loop {
    uint32_t header;
    uint32_t parent; /* has a lower number */
    uint32_t depth;
    uint32_t tree_start, tree_size; /* as for dominators */
} cfg_loop;

typedef struct cfg {
    cfg_block *blocks;
    cfg_edge *edges;
    uint32_t *entries; /* edge numbers */
    cfg_loop *loops;
    uint32_t *renumbered; /* by the outline's numbers; NONE if unreachable */
    uint32_t block_count, edge_count, loop_count;
} cfg;

/* Orders the blocks and links the edges.  The rest is left for cfg_analyse. */
cfg cfg_order(arena *arena, const cfg_outline *outline);
/* The cheap analysis for -O0: finds dominators but no loops, and gives every block the frequency 1. */
void cfg_analyse_briefly(arena *arena, cfg *graph);
/* Finds dominators, loops, probabilities and frequencies. */
void cfg_analyse(arena *arena, cfg *graph, const cfg_outline *outline);
/* The two halves of cfg_analyse.  The second takes each edge's probability as its weight, and `is_guessed` as in the
 * outline. */
void cfg_find_loops(arena *arena, cfg *graph);
void cfg_find_frequencies(arena *arena, cfg *graph, const bool *is_guessed);

/* The blocks in the preorder of the dominator tree.  Each comes after the sources of its edges from earlier blocks. */
uint32_t *cfg_preorder(arena *arena, const cfg *graph);

static inline cfg_edge *cfg_exit_edge(const cfg *graph, uint32_t block, uint32_t index)
{
    return &graph->edges[graph->blocks[block].first_exit + index];
}

static inline cfg_edge *cfg_entry_edge(const cfg *graph, uint32_t block, uint32_t index)
{
    return &graph->edges[graph->entries[graph->blocks[block].first_entry + index]];
}

static inline float cfg_edge_frequency(const cfg *graph, const cfg_edge *edge)
{
    return graph->blocks[edge->from].frequency * edge->probability;
}

static inline bool cfg_dominates(const cfg *graph, uint32_t above, uint32_t below)
{
    return graph->blocks[below].tree_start - graph->blocks[above].tree_start < graph->blocks[above].tree_size;
}

static inline bool cfg_loop_contains(const cfg *graph, uint32_t loop, uint32_t block)
{
    return graph->loops[graph->blocks[block].loop].tree_start - graph->loops[loop].tree_start <
           graph->loops[loop].tree_size;
}

/* The nearest block that dominates both. */
static inline uint32_t cfg_common_dominator(const cfg *graph, uint32_t first, uint32_t second)
{
    uint32_t above = MIN(first, second);
    while (!cfg_dominates(graph, above, MAX(first, second)))
        above = graph->blocks[above].dominator;
    return above;
}

#endif
