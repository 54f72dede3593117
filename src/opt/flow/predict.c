/* Evaluates a block's condition at the end of one path.  The phis along it have the inputs of its edges, and its
 * branches and those before it tell of other values. */
#include "opt/flow/predict.h"

#include "analysis/facts.h"

enum { BRANCHES_BEFORE = 5, DEEPEST_CONDITION = 4, MOST_CASES = 256 };

/* A branch on the way to the block, and the side that was taken. */
typedef struct passed_branch {
    ir_value condition;
    bool holds;
} passed_branch;

typedef struct predictor {
    const opt_function *owner;
    const ir_function *ir;
    const opt_path *path;
    passed_branch branches[OPT_LONGEST_PATH + BRANCHES_BEFORE];
    unsigned count;
} predictor;

static bool is_made_on_path(const predictor *self, ir_value value)
{
    for (unsigned i = 0; i < self->path->count; i++) {
        if (self->path->edges[i]->to == ir_node_at(self->ir, value)->block)
            return true;
    }
    return false;
}

/* Looks through the phis of the path. */
static ir_value on_path(const predictor *self, ir_value value)
{
    for (unsigned i = 0; i < self->path->count; i++) {
        const ir_node *node = ir_node_at(self->ir, value);
        if (node->op == IR_PHI && node->block == self->path->edges[i]->to)
            value = opt_input(self->owner, value, self->path->edges[i]);
    }
    return value;
}

static void pass_branch(predictor *self, const cfg_edge *edge)
{
    const ir_node *terminator = ir_terminator(self->ir, edge->from);
    if (terminator->op == IR_BRANCH)
        self->branches[self->count++] =
            (passed_branch){on_path(self, terminator->a), edge == cfg_exit_edge(&self->owner->graph, edge->from, 0)};
}

static void list_branches(predictor *self)
{
    const cfg *graph = &self->owner->graph;
    for (unsigned i = 0; i < self->path->count; i++)
        pass_branch(self, self->path->edges[i]);
    uint32_t block = self->path->edges[self->path->count - 1]->from;
    for (unsigned steps = 0; block && steps < BRANCHES_BEFORE; steps++, block = graph->blocks[block].dominator) {
        if (graph->blocks[block].entry_count == 1)
            pass_branch(self, cfg_entry_edge(graph, block, 0));
    }
}

/* Adds what the branches tell of a value. */
static int_facts narrow_by_branches(const predictor *self, ir_value value, int_facts facts)
{
    unsigned width = type_width(ir_type_of(self->ir, value));
    for (unsigned i = 0; i < self->count && facts.range.span; i++) {
        passed_branch branch = self->branches[i];
        const ir_node *test = ir_node_at(self->ir, branch.condition);
        if (branch.condition == value)
            return facts_of_number(branch.holds, width);
        if (test->op == IR_COMPARE && on_path(self, test->a) == value) {
            int_range limit = facts_look_up(self->owner->module, self->ir, test->b).range;
            facts = facts_within(
                facts, range_where(branch.holds ? test->variant : ir_invert(test->variant), limit, width), width);
        }
    }
    return facts;
}

static int_facts facts_of(const predictor *self, ir_value value, unsigned depth);

static verdict decide(const predictor *self, const ir_node *compare, unsigned depth)
{
    ir_value left = on_path(self, compare->a);
    ir_value right = on_path(self, compare->b);
    for (unsigned i = 0; i < self->count; i++) {
        const ir_node *test = ir_node_at(self->ir, self->branches[i].condition);
        if (test->op == IR_COMPARE && on_path(self, test->a) == left && on_path(self, test->b) == right &&
            (test->variant == compare->variant || test->variant == ir_invert(compare->variant)))
            return (verdict)((test->variant == compare->variant) == self->branches[i].holds);
    }
    if (!type_has_facts(ir_type_of(self->ir, compare->a)))
        return VERDICT_UNKNOWN;
    return range_decide(compare->variant, facts_of(self, compare->a, depth).range,
                        facts_of(self, compare->b, depth).range, type_width(ir_type_of(self->ir, compare->a)));
}

static int_facts deduce(const predictor *self, ir_value value, unsigned depth)
{
    const ir_node *node = ir_node_at(self->ir, value);
    if (!is_made_on_path(self, value) || depth == DEEPEST_CONDITION || !ir_has_trait(node, TRAIT_MOVABLE))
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

static int_facts facts_of(const predictor *self, ir_value value, unsigned depth)
{
    value = on_path(self, value);
    return narrow_by_branches(self, value, deduce(self, value, depth));
}

const cfg_edge *opt_predict_exit(const opt_function *owner, const opt_path *path)
{
    const cfg_edge *entry = path->edges[0];
    const ir_node *terminator = ir_terminator(owner->ir, entry->to);
    if ((terminator->op != IR_BRANCH && terminator->op != IR_SWITCH) || terminator->c > MOST_CASES ||
        !type_has_facts(ir_type_of(owner->ir, terminator->a)))
        return NULL;
    predictor self = {.owner = owner, .ir = owner->ir, .path = path};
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
