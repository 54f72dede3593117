/* The pass `unroll-pairs` makes a short counted loop do two rounds for each test.  That halves the cost of the counter
 * and the branch, and gives the scheduler work with which to cover the delays of loads and multiplications.  If the
 * number of rounds is odd, a third copy of the body runs first. */
#include "analysis/cost.h"
#include "opt/flow/duplicate.h"
#include "opt/loop/counter.h"
#include "opt/loop/loops.h"
#include "opt/passes.h"

enum { LARGEST_BODY = 12 * COST_WORD, LARGEST_BODY_AT_O3 = 24 * COST_WORD };
/* Of entering the loop, for each call of the function. */
static const float least_frequency = 0.3F;

static bool is_short(const opt_function *owner, const loop_shape *loop)
{
    uint32_t cost = 0;
    FOR_EACH_NODE (value, owner->ir, loop->header) {
        const ir_node *node = ir_node_at(owner->ir, value);
        if (may_leave(owner->ir, node) || is_real_call(owner->ir, node))
            return false;
        cost += cost_of_node(owner->module, owner->target, owner->ir, node);
    }
    return cost <= (owner->optimiser->level > 2 ? LARGEST_BODY_AT_O3 : LARGEST_BODY);
}

static bool is_worth_pairing(const opt_function *owner, const loop_shape *loop, loop_counter *counter)
{
    return loop->blocks.count == 1 && owner->graph.blocks[loop->preheader].frequency >= least_frequency &&
           loop_find_tested_counter(owner, loop->header, counter) && counter->goes_on == IR_NE &&
           is_power_of_two(loop_stride(counter)) && duplicate_is_possible(owner, loop->header) && is_short(owner, loop);
}

static void branch_on_parity(opt_function *owner, const loop_shape *loop, const loop_counter *counter,
                             const uint32_t if_odd_and_even[2])
{
    ir_value jump = ir_reopen(owner->ir, loop->preheader);
    ir_cursor cursor = {owner->ir, loop->preheader, ir_node_at(owner->ir, jump)->location};
    ir_value distance = loop_emit_distance(&cursor, counter);
    ir_value parity = ir_emit_with_constant(&cursor, IR_AND, distance, (int64_t)loop_stride(counter));
    ir_value is_odd = ir_emit_compare(&cursor, IR_NE, parity, ir_integer(owner->ir, ir_type_of(owner->ir, parity), 0));
    ir_emit_end(&cursor, (ir_node){.op = IR_BRANCH, .a = is_odd}, if_odd_and_even, 2);
}

static void pair_rounds(duplicator *copier, const loop_shape *loop, const loop_counter *counter)
{
    opt_function *owner = copier->owner;
    const cfg_edge *entry = cfg_entry_edge(&owner->graph, loop->header, 0);
    const cfg_edge *back = cfg_entry_edge(&owner->graph, loop->header, 1);
    uint32_t odd_round = duplicate_block(copier, loop->header, NULL);
    duplicate_enter(copier, entry, loop->preheader);
    uint32_t untested_round = duplicate_block(copier, loop->header, back);
    duplicate_enter(copier, entry, loop->preheader);
    duplicate_enter(copier, back, odd_round);
    duplicate_enter(copier, back, loop->header);
    *opt_successor_in(owner, odd_round, back) = untested_round;
    *opt_successor(owner, back) = untested_round;
    branch_on_parity(owner, loop, counter, (const uint32_t[]){odd_round, untested_round});
}

void opt_unroll_pairs(opt_function *owner)
{
    if (owner->optimises_size)
        return;
    loop_shapes loops = loop_prepare(owner, false);
    if (loops.count)
        opt_find_frequencies(owner);
    duplicator copier = duplicate_start(owner);
    FOR_EACH (const loop_shape, loop, loops) {
        loop_counter counter;
        if (is_worth_pairing(owner, loop, &counter))
            pair_rounds(&copier, loop, &counter);
    }
    /* The back end reduces the strength of addresses only in a loop with one way in. */
    if (opt_finish_pass(owner, duplicate_finish(&copier)))
        loop_prepare(owner, false);
}
