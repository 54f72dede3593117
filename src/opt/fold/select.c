/* Rules for selects, and for taking aggregates and vectors apart. */
#include "opt/fold/folder.h"

/* Poison is here some arbitrary number, so `a && b` may be an `and` even if b is poison where a is false. */
static ir_value boolean_choice(folder *self, const ir_node *node)
{
    int64_t constant;
    if (fold_is_constant(self, node->b, &constant))
        return constant ? fold_binary(self, IR_OR, node->a, node->c)
                        : fold_binary(self, IR_AND, fold_not(self, node->a), node->c);
    if (fold_is_constant(self, node->c, &constant))
        return constant ? fold_binary(self, IR_OR, fold_not(self, node->a), node->b)
                        : fold_binary(self, IR_AND, node->a, node->b);
    return NONE;
}

/* The constant by which one value exceeds another, if it is 1 or -1; else 0. */
static int64_t unit_step(const folder *self, ir_value from, ir_value to)
{
    ir_value inner;
    int64_t step = 0;
    int64_t first;
    if (fold_is_constant(self, from, &first) && fold_is_constant(self, to, &step))
        step = sign_extend((uint64_t)step - (uint64_t)first, fold_width(self, from));
    else if (!fold_matches(self, to, IR_ADD, &inner, &step) || inner != from || !fold_has_one_use(self, to))
        return 0;
    return step == 1 || step == -1 ? step : 0;
}

static ir_value add_truth(folder *self, ir_value value, ir_value test, int64_t step)
{
    return fold_binary(self, step > 0 ? IR_ADD : IR_SUB, value,
                       fold_cast(self, IR_ZERO_EXTEND, fold_type(self, value), test));
}

static ir_value integer_choice(folder *self, const ir_node *node)
{
    ir_node test = fold_at(self, node->a);
    /* x == 5 ? 5 : x */
    if (test.op == IR_COMPARE && (test.variant == IR_EQ || test.variant == IR_NE) &&
        fold_op(self, test.b) == IR_CONSTANT && node->operands[1 + (test.variant == IR_NE)] == test.b &&
        node->operands[1 + (test.variant == IR_EQ)] == test.a)
        return test.a;
    bool are_constants = fold_op(self, node->b) == IR_CONSTANT && fold_op(self, node->c) == IR_CONSTANT;
    /* Other constants stay in the select, where a compare can see them. */
    if (are_constants && !fold_equals(self, node->b, 0) && !fold_equals(self, node->c, 0))
        return NONE;
    int64_t step = fold_equals(self, node->b, 0) ? 0 : unit_step(self, node->c, node->b);
    if (step)
        return add_truth(self, node->c, node->a, step);
    step = unit_step(self, node->b, node->c);
    return step ? add_truth(self, node->b, fold_not(self, node->a), step) : NONE;
}

ir_value fold_choice(folder *self, const ir_node *node)
{
    ir_node if_true = fold_at(self, node->b);
    ir_node if_false = fold_at(self, node->c);
    ir_value inner;
    int64_t constant;
    if (fold_is_constant(self, node->a, &constant))
        return constant ? node->b : node->c;
    if (node->b == node->c || if_false.op == IR_UNDEFINED || fold_op(self, node->a) == IR_UNDEFINED)
        return node->b;
    if (if_true.op == IR_UNDEFINED)
        return node->c;
    if (fold_matches(self, node->a, IR_XOR, &inner, &constant))
        return fold_select(self, inner, constant ? node->c : node->b, constant ? node->b : node->c);
    if (if_true.op == IR_SELECT && if_true.a == node->a)
        return fold_select(self, node->a, if_true.b, node->c);
    if (if_false.op == IR_SELECT && if_false.a == node->a)
        return fold_select(self, node->a, node->b, if_false.c);
    if (!type_has_facts(node->type))
        return NONE;
    return node->type == TYPE_I1 ? boolean_choice(self, node) : integer_choice(self, node);
}

static ir_value zero_of(folder *self, type_id type)
{
    if (type_is_aggregate(type) || type_lanes(type))
        return fold_floating(self, (ir_node){.op = IR_ZERO, .type = type});
    return type_width(type) <= 64 ? fold_constant(self, type, 0) : NONE;
}

/* The index of the member or lane that a node inserts or extracts, or NONE if that is not constant. */
static uint32_t position_of(const folder *self, const ir_node *node)
{
    if (node->op == IR_EXTRACT_MEMBER || node->op == IR_INSERT_MEMBER)
        return node->c;
    int64_t lane;
    bool is_known = fold_is_constant(self, node->op == IR_EXTRACT_LANE ? node->b : node->c, &lane);
    return is_known && lane >= 0 && lane < type_lanes(fold_type(self, node->a)) ? (uint32_t)lane : NONE;
}

static ir_value extraction(folder *self, const ir_node *node)
{
    enum { FARTHEST = 16 };
    uint32_t position = position_of(self, node);
    ir_node whole = fold_at(self, node->a);
    for (unsigned steps = 0; steps < FARTHEST && position != NONE; steps++, whole = fold_at(self, whole.a)) {
        if (whole.op == IR_BUILD)
            return ir_list_of(self->function, &whole)[position];
        if (whole.op == IR_UNDEFINED || whole.op == IR_ZERO)
            return whole.op == IR_ZERO ? zero_of(self, node->type) : fold_undefined(self, node->type);
        if ((whole.op != IR_INSERT_MEMBER && whole.op != IR_INSERT_LANE) || position_of(self, &whole) == NONE)
            break;
        if (position_of(self, &whole) == position)
            return whole.b;
    }
    return NONE;
}

/* A pair that is put together from the two members of another is that one. */
static ir_value insertion(const folder *self, const ir_node *node)
{
    ir_node half = fold_at(self, node->a);
    if (half.op != IR_INSERT_MEMBER || half.c == node->c ||
        type_aggregate(&self->module->types, node->type)->count != 2)
        return NONE;
    ir_node first = fold_at(self, half.b);
    ir_node second = fold_at(self, node->b);
    bool is_same = first.op == IR_EXTRACT_MEMBER && second.op == IR_EXTRACT_MEMBER && first.a == second.a &&
                   first.c == half.c && second.c == node->c && fold_type(self, first.a) == node->type;
    return is_same ? first.a : NONE;
}

ir_value fold_member(folder *self, const ir_node *node)
{
    if (node->op == IR_EXTRACT_MEMBER || node->op == IR_EXTRACT_LANE)
        return extraction(self, node);
    return node->op == IR_INSERT_MEMBER ? insertion(self, node) : NONE;
}
