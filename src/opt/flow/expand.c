/* Splits blocks at the nodes that a pass wants to replace by small branches. */
#include "opt/flow/expand.h"

#include "opt/passes.h"

/* The last of the new blocks takes over the exits. */
static void split_block(opt_function *self, uint32_t block, node_test *is_wanted, node_expander *expand)
{
    ir_function *ir = self->ir;
    ir_block old = ir->blocks.items[block];
    ir_cursor cursor = {ir, block, 0};
    FOR_EACH_IN_CHAIN (value, ir, ir_cut_after(ir, block, NONE)) {
        if (is_wanted(self, ir_node_at(ir, value)))
            expand(self, &cursor, value);
        ir_append(ir, cursor.block, value);
    }
    ir_block *last = &ir->blocks.items[cursor.block];
    last->successors = old.successors;
    last->successor_count = old.successor_count;
    last->weights = old.weights;
    for (uint32_t i = 0; i < self->graph.blocks[block].exit_count; i++)
        opt_share_inputs(self, cfg_exit_edge(&self->graph, block, i), cursor.block);
}

static bool should_split(const opt_function *self, uint32_t block, node_test *is_wanted)
{
    bool is_found = false;
    FOR_EACH_NODE (value, self->ir, block) {
        const ir_node *node = ir_node_at(self->ir, value);
        /* A variable must stay in its block. */
        if (is_found && node->op == IR_ALLOCA)
            return false;
        is_found |= is_wanted(self, node);
    }
    return is_found;
}

void opt_expand_nodes(opt_function *self, node_test *is_wanted, node_expander *expand)
{
    opt_analyse(self);
    bool has_changed = false;
    for (uint32_t block = 0; block < self->graph.block_count; block++) {
        if (should_split(self, block, is_wanted)) {
            split_block(self, block, is_wanted, expand);
            has_changed = true;
        }
    }
    opt_finish_lazily(self, has_changed);
}
