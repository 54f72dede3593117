/* The pass `selects`, which removes small branches.
 *
 * Where both ways from a branch meet again after a few cheap nodes, those run unconditionally and selects choose among
 * the results.  Where two branches in a row test one value against constants, they become one test of a range or of
 * several flags. */
#include "analysis/alias.h"
#include "analysis/cost.h"
#include "opt/debug.h"
#include "opt/fold/folder.h"
#include "opt/passes.h"

enum { UNAFFORDABLE = 1 << 20, CLEAR_BIAS = 16 };
/* What a branch and its delay slot are worth. */
enum { DEAREST_FOR_SPEED = 3 * COST_WORD, DEAREST_FOR_SIZE = 5 * COST_WORD };

/* What running a block's nodes on other paths too would cost. */
static uint32_t cost_of_speculation(const opt_function *owner, uint32_t block)
{
    const ir_function *ir = owner->ir;
    uint32_t cost = 0;
    if (owner->graph.blocks[block].entry_count != 1 || ir->blocks.items[block].label)
        return UNAFFORDABLE;
    FOR_EACH_NODE (value, ir, block) {
        const ir_node *node = ir_node_at(ir, value);
        if (node->op == IR_BINDING || node->next == NONE)
            continue;
        bool is_safe = node->op == IR_LOAD ? alias_can_load(owner->module, ir, node) : is_speculable(ir, node);
        bool is_slow = node->op == IR_MUL || ir_has_trait(node, TRAIT_DIVISION | TRAIT_FLOAT) ||
                       (ir_has_trait(node, TRAIT_CONVERSION) &&
                        (type_is_float(node->type) || type_is_float(ir_type_of(ir, node->a))));
        if (!is_safe || is_slow || cost >= UNAFFORDABLE)
            return UNAFFORDABLE;
        cost += MAX(cost_of_node(owner->module, owner->target, ir, node),
                    node->op == IR_OFFSET || node->op == IR_COMPARE ? COST_WORD : 1);
    }
    return cost;
}

static void speculate(const opt_function *owner, uint32_t block)
{
    opt_forget_bindings(owner, block);
    FOR_EACH_NODE (value, owner->ir, block) {
        if (ir_node_at(owner->ir, value)->op != IR_BINDING)
            drop_promises(ir_node_at(owner->ir, value));
    }
}

static bool is_biased(const ir_function *ir, uint32_t block)
{
    uint32_t list = ir->blocks.items[block].weights;
    const uint32_t *weights = ir->lists.items + (list == NONE ? 0 : list);
    return list != NONE && MAX(weights[0], weights[1]) / CLEAR_BIAS > MIN(weights[0], weights[1]);
}

static bool is_small_number(const ir_node *node)
{
    return node->op == IR_CONSTANT && ir_constant_of(node) >= -1 && ir_constant_of(node) <= 1;
}

static uint32_t cost_of_select(const opt_function *owner, const ir_node *condition, ir_value if_true, ir_value if_false)
{
    const ir_node *first = ir_node_at(owner->ir, if_true);
    const ir_node *second = ir_node_at(owner->ir, if_false);
    const target *target = owner->target;
    if (if_true == if_false)
        return 0;
    if (first->op == IR_UNDEFINED || second->op == IR_UNDEFINED)
        return 0;
    /* MIPS16 takes up to four instructions to make a 0 or 1. */
    if (target->encoding == ENCODING_MIPS16 && owner->optimises_size)
        return UNAFFORDABLE;
    bool is_float_test = condition->op == IR_FCOMPARE;
    bool is_truth = type_has_facts(first->type) && is_small_number(first) && is_small_number(second) &&
                    (!ir_constant_of(first) || !ir_constant_of(second));
    if (is_truth ||
        (first->type == TYPE_I1 && !is_float_test && (first->op == IR_CONSTANT || second->op == IR_CONSTANT)))
        return COST_WORD;
    bool is_float = first->type == TYPE_F32 || first->type == TYPE_F64;
    bool has_move =
        target->encoding != ENCODING_MIPS16 &&
        target_has(target, HAS_RELEASE6 | (is_float || is_float_test ? HAS_CONDITIONAL_MOVE : HAS_INTEGER_MOVE));
    if (!has_move || !(type_has_facts(first->type) || (is_float && target->float_abi == FLOAT_HARD)))
        return UNAFFORDABLE;
    uint32_t cost = COST_WORD * (target_has(target, HAS_RELEASE6) && !is_float ? 3 : 1);
    /* A branch would load only the constant that it needs, and that in its delay slot. */
    cost += (first->block == NONE) * COST_WORD + (second->block == NONE) * COST_WORD;
    return !is_float && type_width(first->type) > 8 * target_word_size(target) ? 2 * cost : cost;
}

/* The edge by which one way from a branch reaches the block where the ways may meet. */
static const cfg_edge *way_onwards(const opt_function *owner, const cfg_edge *exit, const cfg_edge *other)
{
    bool is_arm = owner->graph.blocks[exit->to].entry_count == 1 && ir_terminator(owner->ir, exit->to)->op == IR_JUMP;
    return is_arm && exit->to != other->to ? cfg_exit_edge(&owner->graph, exit->to, 0) : exit;
}

static void make_selects(opt_function *owner, uint32_t block, const cfg_edge *const ways[2])
{
    ir_function *ir = owner->ir;
    ir_node branch = *ir_node_at(ir, ir_reopen(ir, block));
    for (unsigned i = 0; i < 2; i++) {
        if (ways[i]->from == block)
            continue;
        speculate(owner, ways[i]->from);
        ir_value jump = ir_reopen(ir, ways[i]->from);
        ir_append_chain(ir, block, ir_cut_after(ir, ways[i]->from, NONE));
        ir_append(ir, ways[i]->from, jump);
    }
    ir_cursor cursor = {ir, block, branch.location};
    FOR_EACH_PHI (phi, ir, ways[0]->to)
        opt_add_phi_input(
            owner, phi, block,
            ir_emit_select(&cursor, branch.a, opt_input(owner, phi, ways[0]), opt_input(owner, phi, ways[1])));
    ir_emit_jump(&cursor, ways[0]->to);
}

static bool convert_branch(opt_function *owner, uint32_t block)
{
    const ir_function *ir = owner->ir;
    const cfg_edge *exits = cfg_exit_edge(&owner->graph, block, 0);
    const cfg_edge *ways[2] = {way_onwards(owner, exits, exits + 1), way_onwards(owner, exits + 1, exits)};
    if (ways[0]->to != ways[1]->to || ways[0]->from == ways[1]->from || ways[0]->to <= block || is_biased(ir, block))
        return false;
    const ir_node *condition = ir_node_at(ir, ir_terminator(ir, block)->a);
    uint64_t cost = 0;
    for (unsigned i = 0; i < 2; i++)
        cost += ways[i]->from == block ? 0 : cost_of_speculation(owner, ways[i]->from);
    FOR_EACH_PHI (phi, ir, ways[0]->to) {
        if (cost >= UNAFFORDABLE)
            break;
        cost += cost_of_select(owner, condition, opt_input(owner, phi, ways[0]), opt_input(owner, phi, ways[1]));
    }
    if (cost > (owner->optimises_size ? DEAREST_FOR_SIZE : DEAREST_FOR_SPEED))
        return false;
    make_selects(owner, block, ways);
    return true;
}

/* The values for which a block's branch takes an exit. */
static bool range_of_exit(const opt_function *owner, const cfg_edge *exit, ir_value *value, int_range *range)
{
    const ir_node *branch = ir_terminator(owner->ir, exit->from);
    if (branch->op != IR_BRANCH || !fold_as_range_test(owner->ir, branch->a, value, range))
        return false;
    if (exit != cfg_exit_edge(&owner->graph, exit->from, 0))
        *range = range_complement(*range, type_width(ir_type_of(owner->ir, *value)));
    return true;
}

static bool bits_of_exit(const opt_function *owner, const cfg_edge *exit, bits_test *test)
{
    const ir_node *branch = ir_terminator(owner->ir, exit->from);
    return branch->op == IR_BRANCH &&
           fold_as_bits_test(owner->ir, branch->a, exit == cfg_exit_edge(&owner->graph, exit->from, 0), test);
}

/* Whether the folder can make one test of taking both exits. */
static bool are_one_test(const opt_function *owner, const cfg_edge *first, const cfg_edge *second)
{
    bits_test one;
    bits_test other;
    /* A wider mask, or bits to compare with, would need a register. */
    if (bits_of_exit(owner, first, &one) && bits_of_exit(owner, second, &other) && one.value == other.value)
        return !(one.mask & other.mask) && (fits_unsigned(one.mask | other.mask, 16) || !(one.bits | other.bits));
    ir_value values[2];
    int_range ranges[2];
    return range_of_exit(owner, first, &values[0], &ranges[0]) &&
           range_of_exit(owner, second, &values[1], &ranges[1]) && values[0] == values[1] &&
           range_intersects_exactly(ranges[0], ranges[1], type_width(ir_type_of(owner->ir, values[0])));
}

/* `onwards` leads to a second test, and `away` to where that may lead as well. */
static bool join_tests(opt_function *owner, const cfg_edge *onwards, const cfg_edge *away)
{
    ir_function *ir = owner->ir;
    uint32_t second = onwards->to;
    if (ir_terminator(ir, second)->op != IR_BRANCH || ir_successors(ir, second)[0] == ir_successors(ir, second)[1])
        return false;
    unsigned shared = ir_successors(ir, second)[1] == away->to;
    if (ir_successors(ir, second)[shared] != away->to ||
        !are_one_test(owner, onwards, cfg_exit_edge(&owner->graph, second, !shared)) ||
        cost_of_speculation(owner, second) > DEAREST_FOR_SIZE)
        return false;
    FOR_EACH_PHI (phi, ir, away->to) {
        if (opt_input(owner, phi, away) != opt_input(owner, phi, cfg_exit_edge(&owner->graph, second, shared)))
            return false;
    }
    speculate(owner, second);
    ir_node *first = ir_terminator(ir, onwards->from);
    ir_value test = first->a;
    *first = (ir_node){.op = IR_JUMP, .block = first->block, .next = NONE, .location = first->location};
    ir_set_successors(ir, onwards->from, &second, 1);
    ir_value branch = ir_reopen(ir, second);
    ir_cursor cursor = {ir, second, ir_node_at(ir, branch)->location};
    if ((away != cfg_exit_edge(&owner->graph, away->from, 0)) != shared)
        test = ir_emit_with_constant(&cursor, IR_XOR, test, -1);
    test = ir_emit_binary(&cursor, shared ? IR_AND : IR_OR, test, ir_node_at(ir, branch)->a);
    ir_node_at(ir, branch)->a = test;
    ir_append(ir, second, branch);
    return true;
}

static bool convert_once(opt_function *owner)
{
    opt_analyse(owner);
    bool has_changed = false;
    for (uint32_t block = 0; block < owner->graph.block_count; block++) {
        const cfg_edge *exits = cfg_exit_edge(&owner->graph, block, 0);
        if (ir_terminator(owner->ir, block)->op == IR_BRANCH)
            has_changed |= join_tests(owner, exits, exits + 1) || join_tests(owner, exits + 1, exits) ||
                           convert_branch(owner, block);
    }
    return opt_finish_lazily(owner, has_changed);
}

void opt_make_selects(opt_function *self)
{
    enum { MOST_ROUNDS = 3 };
    for (unsigned round = 0; round < MOST_ROUNDS && convert_once(self); round++)
        continue;
}
