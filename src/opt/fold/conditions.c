/* The facts that dominating branches give, in the manner of Go's `prove`: ranges for compares with constants, and a
 * short list of relations for compares of two values. */
#include "opt/fold/folder.h"

#include "ir/evaluate.h"

enum { MOST_RELATIONS_SEARCHED = 24, DEEPEST_ASSUMPTION = 4 };

void fold_enter_scope(folder *self, uint32_t scope)
{
    const cfg *graph = &self->owner->graph;
    self->scope = scope;
    while (self->narrowings.count && !cfg_dominates(graph, LAST(self->narrowings).scope, scope)) {
        narrowing last = POP(self->narrowings);
        self->values.items[last.value].facts = last.before;
    }
    while (self->relations.count && !cfg_dominates(graph, LAST(self->relations).scope, scope))
        self->relations.count--;
}

static void assume_range(folder *self, ir_value value, int_range range, unsigned depth);

/* Passes what is now known of a result on to the operand that it was made from. */
static void narrow_operand(folder *self, ir_value value, unsigned depth)
{
    ir_node node = fold_at(self, value);
    int_range range = fold_range(self, value);
    ir_value inner;
    int64_t constant;
    if (fold_matches(self, value, IR_ADD, &inner, &constant)) {
        assume_range(self, inner, range_shifted(range, -(uint64_t)constant, type_width(node.type)), depth);
    } else if ((node.op == IR_ZERO_EXTEND || node.op == IR_SIGN_EXTEND) &&
               range.span <= low_mask(fold_width(self, node.a))) {
        assume_range(self, node.a, range_shifted(range, 0, fold_width(self, node.a)), depth);
    } else if (node.type == TYPE_I1 && !range.span && node.op == IR_COMPARE) {
        fold_assume_compare(self, range.low ? node.variant : ir_invert(node.variant), node.a, node.b);
    } else if (!range.span && node.op == IR_FCOMPARE) {
        PUSH(self->arena, self->relations,
             (relation){self->scope, node.a, node.b, range.low ? node.variant : node.variant ^ IR_ANY_OUTCOME});
    } else if (!range.span &&
               (node.op == IR_OR ? !range.low : node.op == IR_AND && node.type == TYPE_I1 && range.low)) {
        assume_range(self, node.a, range, depth);
        assume_range(self, node.b, range, depth);
    }
}

static void assume_range(folder *self, ir_value value, int_range range, unsigned depth)
{
    int_facts *facts = &self->values.items[value].facts;
    int_facts narrowed = facts_within(*facts, range, fold_width(self, value));
    if (narrowed.range.span >= facts->range.span || fold_op(self, value) == IR_UNDEFINED)
        return;
    PUSH(self->arena, self->narrowings, (narrowing){self->scope, value, *facts});
    *facts = narrowed;
    if (depth < DEEPEST_ASSUMPTION && self->depth < DEEPEST_ASSUMPTION) {
        self->depth++;
        narrow_operand(self, value, depth + 1);
        self->depth--;
    }
}

void fold_assume(folder *self, ir_value condition, bool holds)
{
    assume_range(self, condition, (int_range){holds, 0}, 0);
}

void fold_assume_compare(folder *self, ir_condition condition, ir_value left, ir_value right)
{
    if (!type_has_facts(fold_type(self, left)))
        return;
    unsigned width = fold_width(self, left);
    assume_range(self, left, range_where(condition, fold_range(self, right), width), 0);
    if (fold_op(self, right) == IR_CONSTANT)
        return;
    assume_range(self, right, range_where(ir_mirror(condition), fold_range(self, left), width), 0);
    PUSH(self->arena, self->relations, (relation){self->scope, left, right, condition});
}

/* Two numbers are equal, or are ordered one way or the other as signed ones and as unsigned ones.  This gives the set
 * of those five cases in which a condition holds. */
static unsigned cases_of(ir_condition condition)
{
    static const int8_t samples[][2] = {{0, 0}, {0, 1}, {1, 0}, {-1, 0}, {0, -1}};
    unsigned cases = 0;
    for (unsigned i = 0; i < COUNT_OF(samples); i++)
        cases |= (unsigned)ir_holds(condition, samples[i][0], samples[i][1]) << i;
    return cases;
}

/* A branch may have told of `n` since `n - 1` was made. */
static int_range current_range(const folder *self, ir_value value)
{
    ir_value inner;
    int64_t constant;
    if (!fold_matches(self, value, IR_ADD, &inner, &constant))
        return fold_range(self, value);
    unsigned width = fold_width(self, value);
    int_range shifted = range_shifted(fold_range(self, inner), (uint64_t)constant, width);
    return shifted.span < fold_range(self, value).span ? shifted : fold_range(self, value);
}

verdict fold_decide(const folder *self, ir_condition condition, ir_value left, ir_value right)
{
    if (left == right)
        return (verdict)ir_holds(condition, 0, 0);
    verdict by_range = range_decide(condition, fold_range(self, left), fold_range(self, right), fold_width(self, left));
    if (by_range == VERDICT_UNKNOWN && (fold_op(self, left) == IR_ADD || fold_op(self, right) == IR_ADD))
        by_range =
            range_decide(condition, current_range(self, left), current_range(self, right), fold_width(self, left));
    if (by_range != VERDICT_UNKNOWN || fold_op(self, right) == IR_CONSTANT)
        return by_range;
    unsigned possible = UINT32_MAX;
    for (uint32_t i = self->relations.count, end = i - MIN(i, MOST_RELATIONS_SEARCHED); i > end; i--) {
        const relation *known = &self->relations.items[i - 1];
        if (known->left == left && known->right == right)
            possible &= cases_of(known->condition);
        else if (known->left == right && known->right == left)
            possible &= cases_of(ir_mirror(known->condition));
    }
    if (possible == UINT32_MAX)
        return VERDICT_UNKNOWN;
    unsigned wanted = cases_of(condition);
    return !(possible & wanted) ? VERDICT_FALSE : !(possible & ~wanted) ? VERDICT_TRUE : VERDICT_UNKNOWN;
}

unsigned fold_possible_outcomes(const folder *self, ir_value left, ir_value right)
{
    unsigned possible = IR_ANY_OUTCOME;
    for (uint32_t i = self->relations.count, end = i - MIN(i, MOST_RELATIONS_SEARCHED); i > end; i--) {
        const relation *known = &self->relations.items[i - 1];
        unsigned cases = known->condition;
        if (known->left == left && known->right == right)
            possible &= cases;
        else if (known->left == right && known->right == left)
            possible &= (cases & (IR_EQUAL | IR_UNORDERED)) | (cases & IR_LESS ? IR_GREATER : 0) |
                        (cases & IR_GREATER ? IR_LESS : 0);
    }
    return possible;
}
