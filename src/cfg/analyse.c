/* Analyses of the control-flow graph: dominators (by the method of Cooper, Harvey and Kennedy), natural loops, and
 * estimated block frequencies (by that of Wu and Larus). */
#include "cfg/cfg.h"

/* Loops nested deeper than this are assumed to run a fixed number of times, which keeps the estimate linear. */
enum { DEEPEST_MEASURED_LOOP = 6 };
static const float default_rounds = 2;
static const float most_rounds = 64;
static const float loop_exit_penalty = 1.0F / 12;
static const float lowest_frequency = 1e-5F;
static const float highest_frequency = 1e12F;

static uint32_t meet(const cfg *graph, uint32_t first, uint32_t second)
{
    while (first != second) {
        if (first > second)
            first = graph->blocks[first].dominator;
        else
            second = graph->blocks[second].dominator;
    }
    return first;
}

/* Predecessors are visited from the last to the first, so that a chain of tests with a common exit is climbed only
 * once. */
static bool refine_dominators(cfg *graph, bool follow_cycles)
{
    bool changed = false;
    for (uint32_t block = 1; block < graph->block_count; block++) {
        uint32_t dominator = NONE;
        for (uint32_t i = graph->blocks[block].entry_count; i--;) {
            uint32_t from = cfg_entry_edge(graph, block, i)->from;
            if (from < block || follow_cycles)
                dominator = dominator == NONE ? from : meet(graph, dominator, from);
        }
        changed |= graph->blocks[block].dominator != dominator;
        graph->blocks[block].dominator = dominator;
    }
    return changed;
}

static void number_dominator_tree(cfg *graph, uint32_t *next_child)
{
    cfg_block *blocks = graph->blocks;
    for (uint32_t block = 0; block < graph->block_count; block++)
        blocks[block].tree_size = 1;
    for (uint32_t block = graph->block_count; --block;)
        blocks[blocks[block].dominator].tree_size += blocks[block].tree_size;
    next_child[0] = 1;
    for (uint32_t block = 1; block < graph->block_count; block++) {
        blocks[block].tree_start = next_child[blocks[block].dominator];
        next_child[blocks[block].dominator] += blocks[block].tree_size;
        next_child[block] = blocks[block].tree_start + 1;
    }
}

static bool is_reducible(const cfg *graph)
{
    for (const cfg_edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        if (edge->to <= edge->from && !cfg_dominates(graph, edge->to, edge->from))
            return false;
    }
    return true;
}

static void find_dominators(cfg *graph, uint32_t *scratch)
{
    graph->blocks[0].dominator = NONE;
    refine_dominators(graph, false);
    number_dominator_tree(graph, scratch);
    if (is_reducible(graph))
        return;
    while (refine_dominators(graph, true))
        continue;
    number_dominator_tree(graph, scratch);
}

static bool is_header(const cfg *graph, uint32_t block)
{
    for (uint32_t i = graph->blocks[block].entry_count; i--;) {
        uint32_t from = cfg_entry_edge(graph, block, i)->from;
        if (from < block)
            break;
        if (cfg_dominates(graph, block, from))
            return true;
    }
    return false;
}

/* Walks back from the latches to the header.  Inner loops are done already, and are stepped over by their headers.
 * `outermost` leads from a loop to the outermost one found around it so far. */
static void collect_loop(cfg *graph, uint32_t loop, uint32_t *stack, uint32_t *outermost)
{
    uint32_t header = graph->loops[loop].header;
    uint32_t depth = 0;
    graph->blocks[header].loop = outermost[loop] = loop;
    stack[depth++] = header;
    while (depth) {
        uint32_t block = stack[--depth];
        for (uint32_t i = 0; i < graph->blocks[block].entry_count; i++) {
            uint32_t from = cfg_entry_edge(graph, block, i)->from;
            uint32_t inner = graph->blocks[from].loop;
            if (!cfg_dominates(graph, header, from))
                continue;
            if (!inner) {
                graph->blocks[from].loop = loop;
                stack[depth++] = from;
                continue;
            }
            while (outermost[inner] != inner)
                inner = outermost[inner] = outermost[outermost[inner]];
            if (inner != loop) {
                graph->loops[inner].parent = outermost[inner] = loop;
                stack[depth++] = graph->loops[inner].header;
            }
        }
    }
}

static void number_loop_tree(cfg *graph, uint32_t *next_child)
{
    cfg_loop *loops = graph->loops;
    for (uint32_t loop = graph->loop_count; --loop;)
        loops[loops[loop].parent].tree_size += loops[loop].tree_size;
    next_child[0] = 1;
    for (uint32_t loop = 1; loop < graph->loop_count; loop++) {
        loops[loop].depth = loops[loops[loop].parent].depth + 1;
        loops[loop].tree_start = next_child[loops[loop].parent];
        next_child[loops[loop].parent] += loops[loop].tree_size;
        next_child[loop] = loops[loop].tree_start + 1;
    }
}

static void find_loops(arena *arena, cfg *graph, uint32_t *scratch)
{
    graph->loop_count = 1;
    scratch[0] = 0;
    for (uint32_t block = 1; block < graph->block_count; block++) {
        if (is_header(graph, block))
            scratch[graph->loop_count++] = block;
    }
    graph->loops = NEW_UNSET(arena, cfg_loop, graph->loop_count);
    for (uint32_t loop = 0; loop < graph->loop_count; loop++)
        graph->loops[loop] = (cfg_loop){.header = scratch[loop], .tree_size = 1};
    uint32_t *outermost = NEW_UNSET(arena, uint32_t, graph->loop_count);
    for (uint32_t loop = graph->loop_count; --loop;)
        collect_loop(graph, loop, scratch, outermost);
    number_loop_tree(graph, scratch);
}

static void weigh_exits(cfg *graph, uint32_t block, bool is_guessed)
{
    cfg_edge *edges = cfg_exit_edge(graph, block, 0);
    uint32_t count = graph->blocks[block].exit_count;
    uint32_t loop = graph->blocks[block].loop;
    float total = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (is_guessed && loop && !cfg_loop_contains(graph, loop, edges[i].to))
            edges[i].probability *= loop_exit_penalty;
        total += edges[i].probability;
    }
    for (uint32_t i = 0; i < count; i++)
        edges[i].probability = total > 0 ? edges[i].probability / total : 1.0F / (float)count;
}

static float inflow(const cfg *graph, uint32_t block, bool from_later)
{
    float sum = 0;
    for (uint32_t i = 0; i < graph->blocks[block].entry_count; i++) {
        const cfg_edge *edge = cfg_entry_edge(graph, block, i);
        if ((edge->from >= block) == from_later)
            sum += cfg_edge_frequency(graph, edge);
    }
    return sum;
}

/* Gives each block in a loop of this depth its frequency for one iteration of that loop. */
static void spread_frequencies(cfg *graph, uint32_t depth, const float *rounds)
{
    for (uint32_t index = 0; index < graph->block_count; index++) {
        cfg_block *block = &graph->blocks[index];
        const cfg_loop *loop = &graph->loops[block->loop];
        if (loop->depth < depth)
            continue;
        bool is_head = loop->header == index;
        float frequency = is_head && loop->depth == depth ? 1 : inflow(graph, index, false);
        if (is_head && loop->depth > depth)
            frequency *= rounds[block->loop];
        block->frequency = MIN(MAX(frequency, lowest_frequency), highest_frequency);
    }
}

static void find_frequencies(arena *arena, cfg *graph)
{
    float *rounds = NEW_UNSET(arena, float, graph->loop_count);
    uint32_t deepest = 0;
    for (uint32_t loop = 0; loop < graph->loop_count; loop++) {
        rounds[loop] = default_rounds;
        deepest = MAX(deepest, graph->loops[loop].depth);
    }
    for (uint32_t depth = MIN(deepest, DEEPEST_MEASURED_LOOP); depth; depth--) {
        spread_frequencies(graph, depth, rounds);
        for (uint32_t loop = 1; loop < graph->loop_count; loop++) {
            if (graph->loops[loop].depth != depth)
                continue;
            float leaving = 1 - inflow(graph, graph->loops[loop].header, true);
            rounds[loop] = 1 / MAX(leaving, 1 / most_rounds);
        }
    }
    spread_frequencies(graph, 0, rounds);
}

void cfg_analyse_briefly(arena *arena, cfg *graph)
{
    find_dominators(graph, NEW_UNSET(arena, uint32_t, graph->block_count));
    graph->loop_count = 1;
    graph->loops = NEW(arena, cfg_loop);
    graph->loops->tree_size = 1;
    for (uint32_t block = 0; block < graph->block_count; block++)
        graph->blocks[block].frequency = 1;
}

void cfg_find_loops(arena *arena, cfg *graph)
{
    uint32_t *scratch = NEW_UNSET(arena, uint32_t, graph->block_count);
    find_dominators(graph, scratch);
    find_loops(arena, graph, scratch);
}

void cfg_find_frequencies(arena *arena, cfg *graph, const bool *is_guessed)
{
    for (uint32_t block = 0; block < graph->block_count; block++)
        weigh_exits(graph, block, is_guessed && is_guessed[graph->blocks[block].original]);
    find_frequencies(arena, graph);
}

void cfg_analyse(arena *arena, cfg *graph, const cfg_outline *outline)
{
    cfg_find_loops(arena, graph);
    cfg_find_frequencies(arena, graph, outline->is_guessed);
}

uint32_t *cfg_preorder(arena *arena, const cfg *graph)
{
    uint32_t *order = NEW_UNSET(arena, uint32_t, graph->block_count);
    for (uint32_t block = 0; block < graph->block_count; block++)
        order[graph->blocks[block].tree_start] = block;
    return order;
}
