/* Rules for sums, products and quotients, and the steps that all integer operations share.
 *
 * The usual form has a constant on the right, adds a negative constant instead of subtracting, and shifts instead of
 * multiplying by a power of two. */
#include "opt/fold/folder.h"

#include "ir/evaluate.h"

static bool is_negation(const folder *self, const ir_node *node)
{
    return node->op == IR_SUB && fold_equals(self, node->a, 0);
}

static ir_value add_constant(folder *self, const ir_node *node, int64_t addend)
{
    ir_node left = fold_at(self, node->a);
    unsigned width = type_width(node->type);
    ir_value inner;
    int64_t earlier;
    if (!addend)
        return node->a;
    if (fold_matches(self, node->a, IR_ADD, &inner, &earlier)) {
        int64_t sum;
        bool is_exact = !__builtin_add_overflow(earlier, addend, &sum) && fits_signed(sum, width);
        return fold_flagged(self, IR_ADD, inner, fold_constant(self, node->type, sum),
                            is_exact ? node->flags & left.flags & IR_NO_SIGNED_WRAP : 0);
    }
    if (left.op == IR_SUB && fold_op(self, left.a) == IR_CONSTANT)
        return fold_binary(self, IR_SUB, fold_with(self, IR_ADD, left.a, addend), left.b);
    if (fold_matches(self, node->a, IR_XOR, &inner, &earlier) && earlier == -1 && addend == 1)
        return fold_negate(self, inner);
    return NONE;
}

/* Tried with the operands in both orders. */
static ir_value add_values(folder *self, const ir_node *node, ir_value one, ir_value other)
{
    ir_node first = fold_at(self, one);
    ir_value inner;
    int64_t constant;
    if (is_negation(self, &first))
        return fold_binary(self, IR_SUB, other, first.b);
    if (first.op == IR_SUB && first.b == other)
        return first.a;
    /* A constant moves outwards, where it meets others or becomes the offset of an access.  Where indices are extended,
     * the promise not to wrap is worth more. */
    bool keeps_promise = (node->flags & IR_NO_SIGNED_WRAP) && type_width(node->type) < 8 * self->module->pointer_size;
    if (fold_matches(self, one, IR_ADD, &inner, &constant) && fold_has_one_use(self, one) && !keeps_promise &&
        fold_op(self, other) == IR_ADD && fold_op(self, fold_at(self, other).b) == IR_CONSTANT &&
        fold_has_one_use(self, other))
        return fold_with(self, IR_ADD, fold_binary(self, IR_ADD, inner, other), constant);
    return NONE;
}

static ir_value add(folder *self, ir_node *node)
{
    int64_t constant;
    if (fold_is_constant(self, node->b, &constant)) {
        /* A sum that is known not to wrap can be extended to an address term by term. */
        unsigned width = type_width(node->type);
        if (width < 8 * self->module->pointer_size && range_can_add(fold_range(self, node->a), constant, true, width))
            node->flags |= IR_NO_SIGNED_WRAP;
        return add_constant(self, node, constant);
    }
    if (node->a == node->b)
        return fold_flagged(self, IR_MUL, node->a, fold_constant(self, node->type, 2),
                            type_width(node->type) > 2 ? node->flags : 0);
    ir_value result = add_values(self, node, node->a, node->b);
    result = result != NONE ? result : add_values(self, node, node->b, node->a);
    return result != NONE ? result : fold_idiom(self, node);
}

/* Splits a number or an address into a value and a constant that is added to it. */
static ir_value without_constant(folder *self, ir_value value, int64_t *constant)
{
    ir_node node = fold_at(self, value);
    ir_value inner;
    if (fold_matches(self, value, IR_ADD, &inner, constant))
        return inner;
    *constant = node.op == IR_OFFSET || node.op == IR_ADDRESS ? (int32_t)node.c : 0;
    if (!*constant)
        return value;
    node.c = 0;
    return node.op == IR_OFFSET ? node.a : fold_floating(self, node);
}

/* The difference of two values if one is made from the other, or NONE. */
static ir_value related_difference(folder *self, ir_value minuend, ir_value subtrahend)
{
    ir_node left = fold_at(self, minuend);
    ir_node right = fold_at(self, subtrahend);
    if (minuend == subtrahend)
        return fold_constant(self, left.type, 0);
    if (left.op == IR_ADD && (left.a == subtrahend || left.b == subtrahend))
        return left.a == subtrahend ? left.b : left.a;
    if (right.op == IR_ADD && (right.a == minuend || right.b == minuend))
        return fold_negate(self, right.a == minuend ? right.b : right.a);
    if (right.op == IR_SUB && right.a == minuend)
        return right.b;
    if (left.op == IR_SUB && left.a == subtrahend)
        return fold_negate(self, left.b);
    if (left.op == IR_INDEX && left.a == subtrahend && type_has_facts(fold_type(self, left.b)))
        return fold_with(self, IR_MUL, fold_resize(self, IR_SIGN_EXTEND, left.type, left.b), (int32_t)left.c);
    return NONE;
}

static ir_value subtract(folder *self, const ir_node *node)
{
    ir_node right = fold_at(self, node->b);
    int64_t first;
    int64_t second;
    if (fold_is_constant(self, node->b, &second)) {
        bool has_negation = second != sign_extend(BIT(type_width(node->type) - 1), type_width(node->type));
        return fold_flagged(self, IR_ADD, node->a, fold_constant(self, node->type, (int64_t)-(uint64_t)second),
                            has_negation ? node->flags & IR_NO_SIGNED_WRAP : 0);
    }
    if (is_negation(self, &right))
        return fold_binary(self, IR_ADD, node->a, right.b);
    if (is_negation(self, node) && right.op == IR_SUB && fold_has_one_use(self, node->b))
        return fold_binary(self, IR_SUB, right.b, right.a);
    if (fold_equals(self, node->a, -1))
        return fold_not(self, node->b);
    ir_value subtrahend = without_constant(self, node->b, &second);
    if (fold_op(self, node->a) == IR_CONSTANT && right.op == IR_ADD && second && fold_has_one_use(self, node->b))
        return fold_binary(self, IR_SUB, fold_with(self, IR_SUB, node->a, second), subtrahend);
    ir_value difference = related_difference(self, node->a, node->b);
    if (difference != NONE)
        return difference;
    difference = related_difference(self, without_constant(self, node->a, &first), subtrahend);
    return difference == NONE ? NONE
                              : fold_with(self, IR_ADD, difference, (int64_t)((uint64_t)first - (uint64_t)second));
}

static ir_value multiply(folder *self, const ir_node *node)
{
    unsigned width = type_width(node->type);
    ir_value inner;
    int64_t factor;
    int64_t earlier;
    if (width == 1)
        return fold_binary(self, IR_AND, node->a, node->b);
    if (!fold_is_constant(self, node->b, &factor))
        return NONE;
    if (factor >= -1 && factor <= 1)
        return !factor ? node->b : factor == 1 ? node->a : fold_negate(self, node->a);
    if (fold_matches(self, node->a, IR_SDIV, &inner, &earlier) && earlier == factor &&
        (fold_at(self, node->a).flags & IR_EXACT))
        return inner;
    if (fold_matches(self, node->a, IR_MUL, &inner, &earlier) && fold_has_one_use(self, node->a))
        return fold_with(self, IR_MUL, inner, ir_evaluate(IR_MUL, width, earlier, factor));
    if (factor > 0 && is_power_of_two((uint64_t)factor))
        return fold_flagged(self, IR_SHL, node->a, fold_constant(self, node->type, trailing_zeros((uint64_t)factor)),
                            node->flags);
    return NONE;
}

static ir_value divide_unsigned(folder *self, const ir_node *node)
{
    bool is_remainder = node->op == IR_UREM;
    ir_node right = fold_at(self, node->b);
    uint64_t divisor = (uint64_t)ir_constant_of(&right) & low_mask(type_width(node->type));
    if (fold_decide(self, IR_ULT, node->a, node->b) == VERDICT_TRUE)
        return is_remainder ? node->a : fold_constant(self, node->type, 0);
    bool is_shifted_one = right.op == IR_SHL && fold_equals(self, right.a, 1);
    if (!is_shifted_one && (right.op != IR_CONSTANT || !is_power_of_two(divisor)))
        return NONE;
    if (is_remainder)
        return fold_binary(self, IR_AND, node->a, fold_with(self, IR_ADD, node->b, -1));
    return fold_flagged(self, IR_LSHR, node->a,
                        is_shifted_one ? right.b : fold_constant(self, node->type, trailing_zeros(divisor)),
                        node->flags);
}

static ir_value divide_signed(folder *self, const ir_node *node)
{
    bool is_remainder = node->op == IR_SREM;
    ir_value inner;
    int64_t divisor;
    int64_t factor;
    if (fold_is_not_negative(self, node->a) && fold_is_not_negative(self, node->b))
        return fold_flagged(self, is_remainder ? IR_UREM : IR_UDIV, node->a, node->b, node->flags);
    if (!fold_is_constant(self, node->b, &divisor) || !divisor)
        return NONE;
    if (divisor == 1 || divisor == -1)
        return is_remainder ? fold_constant(self, node->type, 0) : fold_binary(self, IR_MUL, node->a, node->b);
    if (fold_matches(self, node->a, IR_MUL, &inner, &factor) && factor == divisor &&
        (fold_at(self, node->a).flags & IR_NO_SIGNED_WRAP))
        return is_remainder ? fold_constant(self, node->type, 0) : inner;
    if (!is_remainder && (node->flags & IR_EXACT) && divisor > 0 && is_power_of_two((uint64_t)divisor))
        return fold_flagged(self, IR_ASHR, node->a, fold_constant(self, node->type, trailing_zeros((uint64_t)divisor)),
                            IR_EXACT);
    return NONE;
}

/* Constants come last, and other values in the order in which they were made. */
static bool belongs_first(const folder *self, ir_value one, ir_value other)
{
    const ir_node *first = ir_node_at(self->function, one);
    const ir_node *second = ir_node_at(self->function, other);
    if (first->block == NONE || second->block == NONE)
        return second->block == NONE ? first->op != IR_CONSTANT : false;
    return one <= other;
}

ir_value fold_arithmetic(folder *self, ir_node *node)
{
    unsigned width = type_width(node->type);
    /* An undefined operand may be any one number, and most rules like 0 best. */
    for (unsigned i = 0; i < 2; i++) {
        if (fold_op(self, node->operands[i]) == IR_UNDEFINED)
            node->operands[i] = fold_constant(self, node->type, 0);
    }
    int64_t left;
    int64_t right;
    if (fold_is_constant(self, node->a, &left) && fold_is_constant(self, node->b, &right)) {
        bool fails = ir_has_trait(node, TRAIT_DIVISION) && ir_division_fails(node->op, width, left, right);
        return fails ? NONE : fold_constant(self, node->type, ir_evaluate(node->op, width, left, right));
    }
    if (ir_has_trait(node, TRAIT_COMMUTES) && !belongs_first(self, node->a, node->b))
        *node = (ir_node){.op = node->op, .flags = node->flags, .type = node->type, .a = node->b, .b = node->a};
    if (ir_has_trait(node, TRAIT_BITWISE))
        return fold_logic(self, node);
    if (ir_has_trait(node, TRAIT_SHIFT))
        return fold_shift(self, node);
    if (ir_has_trait(node, TRAIT_DIVISION)) {
        ir_value result = ir_has_trait(node, TRAIT_SIGNED) ? divide_signed(self, node) : divide_unsigned(self, node);
        return result != NONE ? result : fold_wide_division(self, node);
    }
    return node->op == IR_ADD ? add(self, node) : node->op == IR_SUB ? subtract(self, node) : multiply(self, node);
}
