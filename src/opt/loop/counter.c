/* Recognises counters and their tests. */
#include "opt/loop/counter.h"

#include "analysis/facts.h"
#include "ir/evaluate.h"

static void find_test(const opt_function *owner, const cfg_edge *back, loop_counter *counter)
{
    const ir_node *branch = ir_terminator(owner->ir, back->from);
    const ir_node *test = branch->op == IR_BRANCH ? ir_node_at(owner->ir, branch->a) : NULL;
    if (!test || test->op != IR_COMPARE || (test->a != counter->next && test->b != counter->next))
        return;
    ir_value limit = test->a == counter->next ? test->b : test->a;
    uint32_t home = ir_node_at(owner->ir, limit)->block;
    if (home != NONE && home >= back->to)
        return;
    ir_condition condition = test->a == counter->next ? test->variant : ir_mirror(test->variant);
    counter->limit = limit;
    counter->goes_on = back == cfg_exit_edge(&owner->graph, back->from, 0) ? condition : ir_invert(condition);
}

bool loop_find_counter(const opt_function *owner, ir_value phi, loop_counter *counter)
{
    const cfg *graph = &owner->graph;
    const ir_node *node = ir_node_at(owner->ir, phi);
    uint32_t header = node->block;
    if (node->c != 2 || !type_has_facts(node->type) || cfg_entry_edge(graph, header, 0)->from >= header)
        return false;
    const cfg_edge *back = cfg_entry_edge(graph, header, 1);
    *counter = (loop_counter){phi, ir_list_of(owner->ir, node)[0], ir_list_of(owner->ir, node)[1], .limit = NONE};
    const ir_node *next = ir_node_at(owner->ir, counter->next);
    bool adds = next->op == IR_ADD && ir_node_at(owner->ir, next->b)->op == IR_CONSTANT;
    if (!cfg_dominates(graph, header, back->from) || (!adds && next->op != IR_OFFSET) || next->a != phi)
        return false;
    counter->step = adds ? ir_constant_of(ir_node_at(owner->ir, next->b)) : (int32_t)next->c;
    counter->never_wraps = adds && (next->flags & IR_NO_SIGNED_WRAP);
    find_test(owner, back, counter);
    return counter->step != 0;
}

bool loop_find_tested_counter(const opt_function *owner, uint32_t header, loop_counter *counter)
{
    FOR_EACH_PHI (phi, owner->ir, header) {
        if (loop_find_counter(owner, phi, counter) && counter->limit != NONE)
            return true;
    }
    return false;
}

/* Splits a number or an address into a constant and what that is added to, which is NONE for a number. */
static uint64_t base_of(const ir_function *ir, ir_value value, int64_t *constant)
{
    const ir_node *node = ir_node_at(ir, value);
    *constant = node->op == IR_CONSTANT                           ? ir_constant_of(node)
                : node->op == IR_OFFSET || node->op == IR_ADDRESS ? (int32_t)node->c
                                                                  : 0;
    return node->op == IR_CONSTANT  ? NONE
           : node->op == IR_ADDRESS ? BIT(32) | node->a
           : node->op == IR_OFFSET  ? node->a
                                    : value;
}

uint32_t loop_count_rounds(const opt_function *owner, const loop_counter *counter, uint32_t most)
{
    int64_t value;
    int64_t limit;
    uint64_t base = base_of(owner->ir, counter->start, &value);
    if (base != base_of(owner->ir, counter->limit, &limit) || (base != NONE && counter->goes_on != IR_NE))
        return 0;
    for (uint32_t rounds = 1; rounds <= most; rounds++) {
        value = ir_evaluate(IR_ADD, type_width(ir_type_of(owner->ir, counter->phi)), value, counter->step);
        if (!ir_holds(counter->goes_on, value, limit))
            return rounds;
    }
    return 0;
}
