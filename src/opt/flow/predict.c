/* Evaluates a block's condition on one entry.  Its phis have that entry's inputs, and the branches on the way there
 * tell of other values. */
#include "opt/flow/predict.h"

#include "analysis/facts.h"

enum { MOST_BRANCHES = 6, DEEPEST_CONDITION = 4, MOST_CASES = 256 };

/* A branch on the way to the edge, and the side that was taken. */
typedef struct passed_branch {
    ir_value condition;
    bool holds;
} passed_branch;

typedef struct predictor {
    const opt_function *owner;
    const ir_function *ir;
    const cfg_edge *entry;
    passed_branch branches[MOST_BRANCHES];
    unsigned count;
} predictor;

static void list_branches(predictor *self)
{
    const cfg *graph = &self->owner->graph;
    const cfg_edge *edge = self->entry;
    uint32_t block = edge->from;
    for (unsigned steps = 0; steps < MOST_BRANCHES; steps++) {
        if (edge && ir_terminator(self->ir, edge->from)->op == IR_BRANCH)
            self->branches[self->count++] =
                (passed_branch){ir_terminator(self->ir, edge->from)->a, edge == cfg_exit_edge(graph, edge->from, 0)};
        if (!block)
            break;
        edge = graph->blocks[block].entry_count == 1 ? cfg_entry_edge(graph, block, 0) : NULL;
        block = graph->blocks[block].dominator;
    }
}

/* The facts of a value that is made before the block. */
static int_facts facts_before(const predictor *self, ir_value value)
{
    unsigned width = type_width(ir_type_of(self->ir, value));
    int_facts facts = facts_look_up(self->owner->module, self->ir, value);
    for (unsigned i = 0; i < self->count && facts.range.span; i++) {
        passed_branch branch = self->branches[i];
        const ir_node *test = ir_node_at(self->ir, branch.condition);
        if (branch.condition == value)
            return facts_of_number(branch.holds, width);
        if (test->op == IR_COMPARE && test->a == value) {
            int_range limit = facts_look_up(self->owner->module, self->ir, test->b).range;
            facts = facts_within(
                facts, range_where(branch.holds ? test->variant : ir_invert(test->variant), limit, width), width);
        }
    }
    return facts;
}

static bool is_in_block(const predictor *self, ir_value value)
{
    return ir_node_at(self->ir, value)->block == self->entry->to;
}

/* The value from before the block that this one is, or NONE. */
static ir_value on_entry(const predictor *self, ir_value value)
{
    if (!is_in_block(self, value))
        return value;
    return ir_node_at(self->ir, value)->op == IR_PHI ? opt_input(self->owner, value, self->entry) : NONE;
}

static int_facts facts_of(const predictor *self, ir_value value, unsigned depth);

static verdict decide(const predictor *self, const ir_node *compare, unsigned depth)
{
    ir_value left = on_entry(self, compare->a);
    ir_value right = on_entry(self, compare->b);
    for (unsigned i = 0; i < self->count; i++) {
        const ir_node *test = ir_node_at(self->ir, self->branches[i].condition);
        if (test->op == IR_COMPARE && test->a == left && test->b == right &&
            (test->variant == compare->variant || test->variant == ir_invert(compare->variant)))
            return (verdict)((test->variant == compare->variant) == self->branches[i].holds);
    }
    if (!type_has_facts(ir_type_of(self->ir, compare->a)))
        return VERDICT_UNKNOWN;
    return range_decide(compare->variant, facts_of(self, compare->a, depth).range,
                        facts_of(self, compare->b, depth).range, type_width(ir_type_of(self->ir, compare->a)));
}

static int_facts facts_of(const predictor *self, ir_value value, unsigned depth)
{
    const ir_node *node = ir_node_at(self->ir, value);
    if (on_entry(self, value) != NONE)
        return facts_before(self, on_entry(self, value));
    if (depth == DEEPEST_CONDITION || !ir_has_trait(node, TRAIT_MOVABLE))
        return facts_look_up(self->owner->module, self->ir, value);
    if (node->op == IR_COMPARE) {
        verdict known = decide(self, node, depth + 1);
        return known == VERDICT_UNKNOWN ? facts_unknown(1) : facts_of_number(known, 1);
    }
    int_facts operands[3] = {0};
    for (unsigned i = 0; i < ir_ops[node->op].values; i++) {
        if (type_has_facts(ir_type_of(self->ir, node->operands[i])))
            operands[i] = facts_of(self, node->operands[i], depth + 1);
    }
    return facts_deduce(self->owner->module, self->ir, node,
                        (const int_facts *const[]){operands, operands + 1, operands + 2});
}

const cfg_edge *opt_predict_exit(const opt_function *owner, const cfg_edge *entry)
{
    const ir_node *terminator = ir_terminator(owner->ir, entry->to);
    if ((terminator->op != IR_BRANCH && terminator->op != IR_SWITCH) || terminator->c > MOST_CASES ||
        !type_has_facts(ir_type_of(owner->ir, terminator->a)))
        return NULL;
    predictor self = {.owner = owner, .ir = owner->ir, .entry = entry};
    list_branches(&self);
    int_range range = facts_of(&self, terminator->a, 0).range;
    if (terminator->op == IR_BRANCH)
        return range.span ? NULL : cfg_exit_edge(&owner->graph, entry->to, !range.low);
    for (uint32_t i = 0; i < terminator->c; i++) {
        const ir_node *constant = ir_node_at(owner->ir, ir_list_of(owner->ir, terminator)[i]);
        if (range_contains(range, (uint64_t)ir_constant_of(constant), type_width(constant->type)))
            return range.span ? NULL : cfg_exit_edge(&owner->graph, entry->to, i + 1);
    }
    return cfg_exit_edge(&owner->graph, entry->to, 0);
}
