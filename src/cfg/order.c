/* Builds the graph from its outline: numbers the reachable blocks in reverse postorder, and lists each block's outgoing
 * and incoming edges. */
#include "cfg/cfg.h"

typedef struct visit {
    uint32_t block, next_exit;
} visit;

/* Numbers the reachable blocks in postorder.  Exits are tried last first, so that first exits come early. */
static uint32_t number_in_postorder(arena *arena, const cfg_outline *outline, uint32_t *numbers)
{
    visit *stack = NEW_UNSET(arena, visit, outline->block_count);
    uint32_t depth = 0;
    uint32_t count = 0;
    numbers[0] = 0;
    stack[depth++] = (visit){0, outline->first_exit[1]};
    while (depth) {
        visit *top = &stack[depth - 1];
        if (top->next_exit == outline->first_exit[top->block]) {
            numbers[top->block] = count++;
            depth--;
            continue;
        }
        uint32_t to = outline->exits[--top->next_exit].to;
        if (numbers[to] == NONE) {
            numbers[to] = 0;
            stack[depth++] = (visit){to, outline->first_exit[to + 1]};
        }
    }
    return count;
}

static void link_exits(cfg *graph, const cfg_outline *outline)
{
    for (uint32_t from = 0; from < graph->block_count; from++) {
        cfg_block *block = &graph->blocks[from];
        block->first_exit = graph->edge_count;
        for (uint32_t i = outline->first_exit[block->original]; i < outline->first_exit[block->original + 1]; i++) {
            uint32_t to = graph->renumbered[outline->exits[i].to];
            graph->edges[graph->edge_count++] =
                (cfg_edge){from, to, graph->blocks[to].entry_count++, outline->exits[i].weight};
        }
        block->exit_count = graph->edge_count - block->first_exit;
    }
}

static void link_entries(cfg *graph)
{
    uint32_t first = 0;
    for (uint32_t block = 0; block < graph->block_count; block++) {
        graph->blocks[block].first_entry = first;
        first += graph->blocks[block].entry_count;
    }
    for (uint32_t i = 0; i < graph->edge_count; i++)
        graph->entries[graph->blocks[graph->edges[i].to].first_entry + graph->edges[i].entry] = i;
}

cfg cfg_order(arena *arena, const cfg_outline *outline)
{
    cfg graph = {.renumbered = arena_indices(arena, outline->block_count)};
    graph.block_count = number_in_postorder(arena, outline, graph.renumbered);
    graph.blocks = NEW_ARRAY(arena, cfg_block, graph.block_count);
    graph.edges = NEW_UNSET(arena, cfg_edge, outline->first_exit[outline->block_count]);
    graph.entries = NEW_UNSET(arena, uint32_t, outline->first_exit[outline->block_count]);
    for (uint32_t original = 0; original < outline->block_count; original++) {
        uint32_t *number = &graph.renumbered[original];
        if (*number != NONE) {
            *number = graph.block_count - 1 - *number;
            graph.blocks[*number].original = original;
        }
    }
    link_exits(&graph, outline);
    link_entries(&graph);
    return graph;
}
