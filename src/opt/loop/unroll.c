/* The pass `unroll` replaces a loop that runs a few times by that many copies of its body.  It does so where the copies
 * are no larger once the counter has been folded into them, where that lets an array leave memory or gives inline
 * assembly a constant that it needs, and at -O3 wherever they are small. */
#include "analysis/cost.h"
#include "opt/flow/duplicate.h"
#include "opt/loop/counter.h"
#include "opt/loop/loops.h"
#include "opt/passes.h"

enum { MOST_ROUNDS = 32, MOST_BLOCKS = 12 };
/* How much larger than the loop its copies may be. */
enum { GROWTH = 4 * COST_WORD, GROWTH_AT_O3 = 48 * COST_WORD, GROWTH_FOR_VARIABLE = 16 * COST_WORD };

typedef struct estimate {
    uint32_t rolled, each_copy;
    bool indexes_variable;
    bool makes_calls;
    bool needs_constants; /* inline assembly cannot be compiled while the loop is rolled */
} estimate;

/* Whether a node is computed from constants and from counters that start at constants. */
static bool will_fold(const opt_function *owner, const loop_shape *loop, ir_value value, bool *folds)
{
    const ir_node *node = ir_node_at(owner->ir, value);
    loop_counter counter;
    if (node->op == IR_PHI)
        return node->block == loop->header && loop_find_counter(owner, value, &counter) &&
               (ir_node_at(owner->ir, counter.start)->block == NONE ||
                ir_node_at(owner->ir, counter.next)->op == IR_OFFSET);
    if (node->op == IR_INDEX)
        return folds[node->b];
    bool is_folded = ir_has_trait(node, TRAIT_MOVABLE | TRAIT_DIVISION) || node->op == IR_BRANCH;
    FOR_EACH_OPERAND (operand, owner->ir, value)
        is_folded &= folds[*operand] || ir_node_at(owner->ir, *operand)->op == IR_CONSTANT;
    return is_folded;
}

/* Whether the node is inline assembly with an operand that must be a constant, and is not one yet. */
static bool awaits_constant(const ir_function *ir, const ir_node *node)
{
    if (node->op != IR_CALL || ir_node_at(ir, node->a)->op != IR_ASSEMBLY)
        return false;
    const char *codes = ir->assemblies.items[ir_node_at(ir, node->a)->a].constraints;
    for (uint32_t index = 0; *codes && index < node->c;) {
        size_t length = strcspn(codes, ",");
        ir_op argument = ir_node_at(ir, ir_list_of(ir, node)[index])->op;
        if (strspn(codes, "inIJKLMNOP") == length && argument != IR_CONSTANT && argument != IR_ADDRESS)
            return true;
        /* An output has an argument only if it is indirect. */
        index += *codes != '=' || memchr(codes, '*', length);
        codes += length + (codes[length] == ',');
    }
    return false;
}

static estimate estimate_sizes(const opt_function *owner, const loop_shape *loop, bool *folds)
{
    /* The counter's first value, its step and its limit. */
    estimate sizes = {.rolled = 2 * COST_WORD};
    FOR_EACH (const uint32_t, block, loop->blocks) {
        FOR_EACH_NODE (value, owner->ir, *block) {
            const ir_node *node = ir_node_at(owner->ir, value);
            uint32_t cost = cost_of_node(owner->module, owner->target, owner->ir, node);
            folds[value] = will_fold(owner, loop, value, folds);
            sizes.rolled += cost;
            bool vanishes = folds[value] || (node->op == IR_PHI && *block == loop->header) ||
                            (node->next == NONE && *block == loop->latch);
            sizes.each_copy += vanishes ? 0 : cost;
            sizes.needs_constants |= awaits_constant(owner->ir, node);
            sizes.makes_calls |= is_real_call(owner->ir, node);
            if (node->op == IR_INDEX && folds[value])
                sizes.indexes_variable |= ir_node_at(owner->ir, node->a)->op == IR_ALLOCA &&
                                          (ir_node_at(owner->ir, node->a)->flags & IR_CONFINED);
        }
    }
    return sizes;
}

static bool is_worth_unrolling(const opt_function *owner, const loop_shape *loop, uint32_t rounds, bool *folds)
{
    estimate sizes = estimate_sizes(owner, loop, folds);
    uint32_t growth = owner->optimiser->level > 2 ? GROWTH_AT_O3 : GROWTH;
    growth += sizes.indexes_variable ? GROWTH_FOR_VARIABLE : 0;
    if (owner->optimises_size || sizes.makes_calls)
        growth = 0;
    return rounds == 1 || sizes.needs_constants ||
           (uint64_t)rounds * sizes.each_copy <= (uint64_t)sizes.rolled + growth;
}

/* Puts a copy of one round between the block `from` and the loop.  That block stands for the source of `edge`, and
 * becomes the latch of the copy. */
static void peel(duplicator *copier, const loop_shape *loop, const cfg_edge *edge, uint32_t *from, uint32_t *copies)
{
    opt_function *owner = copier->owner;
    FOR_EACH (const uint32_t, block, loop->blocks)
        copies[*block] = duplicate_block(copier, *block, NULL);
    duplicate_enter(copier, edge, *from);
    *opt_successor_in(owner, *from, edge) = copies[loop->header];
    FOR_EACH (const uint32_t, block, loop->blocks) {
        for (uint32_t i = 0; i < owner->graph.blocks[*block].exit_count; i++) {
            const cfg_edge *inner = cfg_exit_edge(&owner->graph, *block, i);
            if (inner->to == loop->header || !cfg_loop_contains(&owner->graph, loop->number, inner->to))
                continue;
            duplicate_enter(copier, inner, copies[*block]);
            ir_successors(owner->ir, copies[*block])[i] = copies[inner->to];
        }
    }
    *from = copies[loop->latch];
}

static uint32_t rounds_of(const opt_function *owner, const loop_shape *loop)
{
    loop_counter counter;
    if (!loop->is_innermost || loop->latch == NONE || loop->blocks.count > MOST_BLOCKS ||
        !loop_find_tested_counter(owner, loop->header, &counter))
        return 0;
    FOR_EACH (const uint32_t, block, loop->blocks) {
        if (!duplicate_is_possible(owner, *block) || (*block != loop->header && opt_heads_cycle(owner, *block)))
            return 0;
    }
    return loop_count_rounds(owner, &counter, MOST_ROUNDS);
}

static bool unroll_innermost(opt_function *owner)
{
    loop_shapes loops = loop_prepare(owner, false);
    if (!loops.count)
        return false;
    opt_find_escapes(owner);
    duplicator copier = duplicate_start(owner);
    bool *folds = NEW_ARRAY(owner->brief, bool, owner->ir->nodes.count);
    uint32_t *copies = NEW_UNSET(owner->brief, uint32_t, owner->graph.block_count);
    FOR_EACH (const loop_shape, loop, loops) {
        uint32_t rounds = rounds_of(owner, loop);
        if (!rounds || !is_worth_unrolling(owner, loop, rounds, folds))
            continue;
        /* The sweep will find that the last copy never goes on to the loop itself. */
        uint32_t from = loop->preheader;
        for (uint32_t round = 0; round < rounds; round++)
            peel(&copier, loop, cfg_entry_edge(&owner->graph, loop->header, round > 0), &from, copies);
    }
    return opt_finish_pass(owner, duplicate_finish(&copier));
}

void opt_unroll_loops(opt_function *self)
{
    enum { DEEPEST_NEST = 3 };
    for (unsigned depth = 0; depth < DEEPEST_NEST && unroll_innermost(self); depth++)
        opt_promote(self);
}
