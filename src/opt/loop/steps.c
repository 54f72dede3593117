/* The pass `counters` gives counted loops the one shape that the other passes know: the latch tests the counter after
 * its step, against a limit that is computed before the loop.  `while (n--)` tests it before the step, and so keeps two
 * values alive; `i <= n` is left by the sweep with the limit `n + 1` inside the loop. */
#include "opt/loop/counter.h"
#include "opt/loop/loops.h"
#include "opt/passes.h"

/* The compare that the latch branches on, or NONE. */
static ir_value latch_test(const opt_function *owner, const loop_shape *loop)
{
    const ir_node *branch = loop->latch == NONE ? NULL : ir_terminator(owner->ir, loop->latch);
    return branch && branch->op == IR_BRANCH && ir_node_at(owner->ir, branch->a)->op == IR_COMPARE ? branch->a : NONE;
}

static ir_value add_to_preheader(opt_function *owner, const loop_shape *loop, ir_node node)
{
    ir_value value = ir_add_node(owner->ir, node);
    ir_insert_after(owner->ir, loop->preheader, ir_before_terminator(owner->ir, loop->preheader), value);
    return value;
}

/* Looks through the phi that a new preheader has for a single entry. */
static const ir_node *node_before_loop(const ir_function *ir, ir_value value)
{
    const ir_node *node = ir_node_at(ir, value);
    return node->op == IR_PHI && node->c == 1 ? ir_node_at(ir, ir_list_of(ir, node)[0]) : node;
}

/* The phi that holds what the counter had in the round before.  It is made if the loop has none. */
static ir_value lagging_phi(opt_function *owner, const loop_shape *loop, const loop_counter *counter, ir_value start)
{
    ir_function *ir = owner->ir;
    FOR_EACH_PHI (phi, ir, loop->header) {
        const ir_value *inputs = ir_list_of(ir, ir_node_at(ir, phi));
        if (inputs[1] == counter->phi && node_before_loop(ir, inputs[0]) == ir_node_at(ir, start))
            return phi;
    }
    ir_value phi = ir_add_node(ir, ir_phi_node(ir, ir_type_of(ir, counter->phi), 0));
    ir_insert_after(ir, loop->header, NONE, phi);
    opt_add_phi_input(owner, phi, loop->preheader, start);
    opt_add_phi_input(owner, phi, loop->latch, counter->phi);
    return phi;
}

static void move_behind_phis(ir_function *ir, ir_value phi)
{
    uint32_t block = ir_node_at(ir, phi)->block;
    ir_value *link = &ir->blocks.items[block].first;
    while (*link != phi)
        link = &ir_node_at(ir, *link)->next;
    *link = ir_node_at(ir, phi)->next;
    ir_value last = NONE;
    FOR_EACH_PHI (other, ir, block)
        last = other;
    ir_insert_after(ir, block, last, phi);
}

/* Turns phi(x + step, phi + step) into phi(x, sum) and sum = phi + step. */
static bool step_first(opt_function *owner, const loop_shape *loop, ir_value phi)
{
    ir_function *ir = owner->ir;
    loop_counter counter;
    if (ir_node_at(ir, phi)->op != IR_PHI || ir_node_at(ir, phi)->block != loop->header ||
        !loop_find_counter(owner, phi, &counter) || ir_node_at(ir, counter.next)->op != IR_ADD ||
        owner->uses[counter.next] != 1)
        return false;
    ir_node step = *ir_node_at(ir, counter.next);
    ir_node first = *node_before_loop(ir, counter.start);
    ir_value start = first.a;
    if (first.op != IR_ADD || ir_node_at(ir, first.b)->op != IR_CONSTANT ||
        ir_constant_of(ir_node_at(ir, first.b)) != counter.step) {
        first.flags = 0;
        start =
            add_to_preheader(owner, loop, (ir_node){.op = IR_SUB, .type = step.type, .a = counter.start, .b = step.b});
    }
    step.flags &= first.flags;
    step.a = lagging_phi(owner, loop, &counter, start);
    move_behind_phis(ir, phi);
    step.block = loop->header;
    step.next = ir_node_at(ir, phi)->next;
    *ir_node_at(ir, phi) = step;
    return true;
}

static bool hoist_limit(opt_function *owner, const loop_shape *loop, ir_value limit)
{
    ir_node node = *ir_node_at(owner->ir, limit);
    if (node.op != IR_ADD || !loop_holds(owner, loop, limit) || loop_holds(owner, loop, node.a) ||
        loop_holds(owner, loop, node.b))
        return false;
    drop_promises(&node);
    ir_replace(owner->ir, limit, add_to_preheader(owner, loop, node));
    return true;
}

void opt_shape_counters(opt_function *owner)
{
    loop_shapes loops = loop_prepare(owner, false);
    bool has_changed = false;
    FOR_EACH (const loop_shape, loop, loops) {
        ir_value test = latch_test(owner, loop);
        if (test == NONE)
            continue;
        ir_node compare = *ir_node_at(owner->ir, test);
        has_changed |= hoist_limit(owner, loop, compare.b) ||
                       (!loop_holds(owner, loop, compare.b) && step_first(owner, loop, compare.a));
    }
    opt_finish_pass(owner, has_changed);
}
