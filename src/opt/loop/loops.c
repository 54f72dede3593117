/* Gives loops their preheaders, and lists their blocks and exits. */
#include "opt/loop/loops.h"

#include "opt/flow/duplicate.h"

enum { MOST_INNER_LOOPS = 48 };

/* The entries from outside come first. */
static uint32_t count_outer_entries(const cfg *graph, uint32_t header)
{
    uint32_t count = 0;
    while (count < graph->blocks[header].entry_count && cfg_entry_edge(graph, header, count)->from < header)
        count++;
    return count;
}

static uint32_t preheader_of(const opt_function *owner, uint32_t header)
{
    const cfg *graph = &owner->graph;
    for (uint32_t i = 1; i < graph->blocks[header].entry_count; i++) {
        if (!cfg_dominates(graph, header, cfg_entry_edge(graph, header, i)->from))
            return NONE;
    }
    uint32_t from = cfg_entry_edge(graph, header, 0)->from;
    return ir_terminator(owner->ir, from)->op == IR_JUMP ? from : NONE;
}

static bool add_preheader(opt_function *owner, uint32_t header)
{
    uint32_t count = count_outer_entries(&owner->graph, header);
    if (preheader_of(owner, header) != NONE)
        return false;
    const cfg_edge **edges = NEW_UNSET(owner->brief, const cfg_edge *, count);
    for (uint32_t i = 0; i < count; i++) {
        edges[i] = cfg_entry_edge(&owner->graph, header, i);
        if (!opt_can_redirect(owner, edges[i]))
            return false;
    }
    opt_split_edges(owner, edges, count);
    return true;
}

static bool split_exits(opt_function *owner)
{
    const cfg *graph = &owner->graph;
    bool has_changed = false;
    for (const cfg_edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        uint32_t loop = graph->blocks[edge->from].loop;
        if (loop && !cfg_loop_contains(graph, loop, edge->to) && graph->blocks[edge->to].entry_count > 1 &&
            ir_terminator(owner->ir, edge->from)->op == IR_BRANCH && *opt_successor(owner, edge) == edge->to) {
            opt_split_edges(owner, &edge, 1);
            has_changed = true;
        }
    }
    return has_changed;
}

/* Sorts the blocks by their loops' places in the tree of loops, so that those of each loop lie together. */
static uint32_t *sort_blocks(const opt_function *owner, uint32_t *first)
{
    const cfg *graph = &owner->graph;
    for (uint32_t block = 0; block < graph->block_count; block++)
        first[graph->loops[graph->blocks[block].loop].tree_start + 2]++;
    for (uint32_t i = 2; i < graph->loop_count + 2; i++)
        first[i] += first[i - 1];
    uint32_t *blocks = NEW_UNSET(owner->brief, uint32_t, graph->block_count);
    for (uint32_t block = 0; block < graph->block_count; block++)
        blocks[first[graph->loops[graph->blocks[block].loop].tree_start + 1]++] = block;
    return blocks;
}

static loop_shape shape_of(const opt_function *owner, uint32_t number, const uint32_t *blocks, const uint32_t *first)
{
    const cfg *graph = &owner->graph;
    const cfg_loop *info = &graph->loops[number];
    loop_shape loop = {.number = number,
                       .header = info->header,
                       .preheader = preheader_of(owner, info->header),
                       .latch = NONE,
                       .blocks = {blocks + first[info->tree_start],
                                  first[info->tree_start + info->tree_size] - first[info->tree_start]},
                       .is_innermost = info->tree_size == 1};
    if (loop.preheader != NONE && graph->blocks[loop.header].entry_count == 2)
        loop.latch = cfg_entry_edge(graph, loop.header, 1)->from;
    FOR_EACH (const uint32_t, block, loop.blocks) {
        for (uint32_t i = 0; i < graph->blocks[*block].exit_count; i++) {
            if (!cfg_loop_contains(graph, number, cfg_exit_edge(graph, *block, i)->to))
                PUSH(owner->brief, loop.exits, *cfg_exit_edge(graph, *block, i));
        }
    }
    return loop;
}

loop_shapes loop_prepare(opt_function *owner, bool splits_exits)
{
    loop_shapes loops = {0};
    const cfg *graph = &owner->graph;
    opt_analyse(owner);
    if (graph->loop_count == 1)
        return loops;
    bool has_changed = false;
    for (uint32_t loop = 1; loop < graph->loop_count; loop++)
        has_changed |= add_preheader(owner, graph->loops[loop].header);
    if ((splits_exits && split_exits(owner)) || has_changed)
        opt_reshaped(owner);
    opt_analyse(owner);
    uint32_t *first = NEW_ARRAY(owner->brief, uint32_t, (size_t)graph->loop_count + 2);
    const uint32_t *blocks = sort_blocks(owner, first);
    for (uint32_t number = 1; number < graph->loop_count; number++) {
        loop_shape loop = graph->loops[number].tree_size <= MOST_INNER_LOOPS ? shape_of(owner, number, blocks, first)
                                                                             : (loop_shape){.preheader = NONE};
        if (loop.preheader != NONE)
            PUSH(owner->brief, loops, loop);
    }
    return loops;
}
