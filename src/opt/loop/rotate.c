/* The pass `rotate` turns a loop that tests at its top into one that tests at its bottom, by putting a copy of the test
 * before it.  Each round then takes one branch, and the body is sure to run, so loads can be hoisted from it. */
#include "analysis/cost.h"
#include "opt/flow/duplicate.h"
#include "opt/flow/predict.h"
#include "opt/loop/loops.h"
#include "opt/passes.h"

/* The largest test that is copied, and what may be added to that if the copy will fold. */
enum { LARGEST_TEST = 5 * COST_WORD, LARGEST_FOLDED_TEST = 4 * COST_WORD };
static const float cold_frequency = 0.05F;

static bool leaves_from(const loop_shape *loop, uint32_t block)
{
    FOR_EACH (const cfg_edge, exit, loop->exits) {
        if (exit->from == block)
            return true;
    }
    return false;
}

static bool is_worth_rotating(const opt_function *owner, const loop_shape *loop)
{
    const ir_function *ir = owner->ir;
    if (ir_terminator(ir, loop->header)->op != IR_BRANCH || !leaves_from(loop, loop->header) ||
        leaves_from(loop, loop->latch) || ir_successors(ir, loop->header)[0] == loop->header ||
        ir_successors(ir, loop->header)[1] == loop->header || !duplicate_is_possible(owner, loop->header))
        return false;
    uint32_t cost = 0;
    FOR_EACH_NODE (value, ir, loop->header) {
        const ir_node *node = ir_node_at(ir, value);
        cost += node->op == IR_PHI || node->next == NONE ? 0 : cost_of_node(owner->module, owner->target, ir, node);
    }
    /* A test that is known to pass at first leaves no copy. */
    bool is_known = opt_predict_exit(owner, &(opt_path){{cfg_entry_edge(&owner->graph, loop->header, 0)}, 1});
    bool is_small = owner->optimises_size || owner->graph.blocks[loop->header].frequency < cold_frequency;
    if (is_small)
        return is_known && cost < LARGEST_FOLDED_TEST;
    return cost <= (uint32_t)LARGEST_TEST + (is_known ? LARGEST_FOLDED_TEST : 0);
}

void opt_rotate_loops(opt_function *owner)
{
    loop_shapes loops = loop_prepare(owner, false);
    if (loops.count)
        opt_find_frequencies(owner);
    duplicator copier = duplicate_start(owner);
    FOR_EACH (const loop_shape, loop, loops) {
        if (!is_worth_rotating(owner, loop))
            continue;
        const cfg_edge *entry = cfg_entry_edge(&owner->graph, loop->header, 0);
        uint32_t copy = duplicate_block(&copier, loop->header, NULL);
        duplicate_redirect(&copier, entry, copy);
    }
    /* This sweep gives the counters the shape in which the next one knows them. */
    opt_finish_lazily(owner, opt_finish_pass(owner, duplicate_finish(&copier)));
}
