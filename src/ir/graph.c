/* Builds and weighs the graph of a function. */
#include "ir/graph.h"

cfg ir_graph(arena *arena, const ir_function *function)
{
    uint32_t count = function->blocks.count;
    uint32_t *first_exit = NEW_UNSET(arena, uint32_t, (size_t)count + 1);
    first_exit[0] = 0;
    for (uint32_t block = 0; block < count; block++)
        first_exit[block + 1] = first_exit[block] + function->blocks.items[block].successor_count;
    cfg_exit *exits = NEW_UNSET(arena, cfg_exit, first_exit[count]);
    for (uint32_t block = 0; block < count; block++) {
        for (uint32_t i = first_exit[block]; i < first_exit[block + 1]; i++)
            exits[i] = (cfg_exit){ir_successors(function, block)[i - first_exit[block]], 1};
    }
    cfg graph = cfg_order(arena, &(cfg_outline){count, first_exit, exits, NULL});
    cfg_find_loops(arena, &graph);
    return graph;
}

static bool is_sign_boundary(const ir_node *node)
{
    return node->op == IR_CONSTANT && ir_constant_of(node) >= -1 && ir_constant_of(node) <= 1;
}

float ir_guess_probability(const ir_function *function, ir_value condition)
{
    const ir_node *node = ir_node_at(function, condition);
    if (node->op == IR_FCOMPARE && (node->variant == IR_UNORDERED || node->variant == (IR_ANY_OUTCOME ^ IR_UNORDERED)))
        return node->variant == IR_UNORDERED ? IR_COLD_WEIGHT : 1 - IR_COLD_WEIGHT;
    if (node->op != IR_COMPARE)
        return 0.5F;
    bool tests_sign = is_sign_boundary(ir_node_at(function, node->b));
    if (node->variant == IR_EQ || (tests_sign && node->variant == IR_LT))
        return IR_UNLIKELY;
    return node->variant == IR_NE || (tests_sign && node->variant == IR_GT) ? 1 - IR_UNLIKELY : 0.5F;
}

static bool has_cold_node(const ir_function *function, uint32_t block)
{
    FOR_EACH_NODE (value, function, block) {
        const ir_node *node = ir_node_at(function, value);
        if (node->op == IR_LANDING_PAD || node->op == IR_UNREACHABLE ||
            (node->op == IR_CALL && (ir_call_of(function, node)->attributes & IR_COLD)))
            return true;
    }
    return false;
}

/* Takes the blocks from the last to the first, since a block is also cold if all its successors are. */
static void weigh_exits(cfg *graph, const ir_function *function, uint32_t index, bool *is_cold)
{
    uint32_t block = graph->blocks[index].original;
    const ir_block *home = &function->blocks.items[block];
    const ir_node *terminator = ir_terminator(function, block);
    float taken = terminator->op == IR_BRANCH ? ir_guess_probability(function, terminator->a) : 0.5F;
    bool leads_to_cold = home->successor_count > 0;
    for (uint32_t i = 0; i < home->successor_count; i++) {
        cfg_edge *edge = cfg_exit_edge(graph, index, i);
        leads_to_cold &= is_cold[edge->to];
        edge->probability = home->weights != NONE ? (float)function->lists.items[home->weights + i] + 0.01F
                                                  : (i ? 1 - taken : taken) * (is_cold[edge->to] ? IR_COLD_WEIGHT : 1);
    }
    is_cold[index] = leads_to_cold || has_cold_node(function, block);
}

void ir_weigh_graph(arena *arena, cfg *graph, const ir_function *function)
{
    bool *is_cold = NEW_ARRAY(arena, bool, graph->block_count);
    bool *is_guessed = NEW_UNSET(arena, bool, function->blocks.count);
    for (uint32_t index = graph->block_count; index--;) {
        uint32_t block = graph->blocks[index].original;
        is_guessed[block] = function->blocks.items[block].weights == NONE;
        weigh_exits(graph, function, index, is_cold);
    }
    cfg_find_frequencies(arena, graph, is_guessed);
}
