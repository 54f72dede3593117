/* Rules for the bitwise operations and shifts.
 *
 * None of them makes a select out of a mask, since code that handles secrets relies on masks to have no branches. */
#include "opt/fold/folder.h"

enum { DEEPEST_DEMAND = 4 };

static ir_value only_bits(folder *self, ir_value value, uint64_t needed, unsigned depth);

/* Makes a node again if fewer bits of its operands allow simpler ones.  It must have no other use. */
static ir_value rebuild(folder *self, ir_value value, uint64_t left_bits, uint64_t right_bits, unsigned depth)
{
    ir_node node = fold_at(self, value);
    ir_value left = only_bits(self, node.a, left_bits, depth + 1);
    ir_value right = right_bits ? only_bits(self, node.b, right_bits, depth + 1) : node.b;
    return left == node.a && right == node.b ? value : fold_binary(self, node.op, left, right);
}

static ir_value only_bits(folder *self, ir_value value, uint64_t needed, unsigned depth)
{
    ir_node node = fold_at(self, value);
    unsigned width = type_width(node.type);
    if (!(fold_possible_bits(self, value) & needed))
        return fold_constant(self, node.type, 0);
    if (depth > DEEPEST_DEMAND || !ir_has_trait(&node, TRAIT_INTEGER))
        return value;
    /* Carries only go upwards. */
    uint64_t low = low_mask(64 - leading_zeros(needed));
    uint64_t relevant = ir_has_trait(&node, TRAIT_BITWISE) ? needed : low;
    int64_t constant;
    bool has_constant = fold_is_constant(self, node.b, &constant);
    bool ignores_zeros = node.op == IR_OR || node.op == IR_XOR || ir_has_trait(&node, TRAIT_SUM);
    if (node.op == IR_AND ? has_constant && !(needed & ~(uint64_t)constant)
                          : ignores_zeros && !(fold_possible_bits(self, node.b) & relevant))
        return only_bits(self, node.a, needed, depth + 1);
    if (ignores_zeros && node.op != IR_SUB && !(fold_possible_bits(self, node.a) & relevant))
        return only_bits(self, node.b, needed, depth + 1);
    if (!fold_has_one_use(self, value) || ir_has_trait(&node, TRAIT_DIVISION))
        return value;
    if (!ir_has_trait(&node, TRAIT_SHIFT))
        return rebuild(self, value, relevant, has_constant ? 0 : relevant, depth);
    if (!has_constant || (uint64_t)constant >= width)
        return value;
    if (node.op == IR_SHL)
        return rebuild(self, value, needed >> constant, 0, depth);
    bool needs_sign = node.op == IR_ASHR && (needed & ~low_mask(width - (unsigned)constant));
    return rebuild(self, value, (needed << constant & low_mask(width)) | (needs_sign ? BIT(width - 1) : 0), 0, depth);
}

ir_value fold_only_bits(folder *self, ir_value value, uint64_t needed)
{
    return only_bits(self, value, needed & low_mask(fold_width(self, value)), 0);
}

static ir_value and_constant(folder *self, const ir_node *node, uint64_t mask)
{
    ir_node left = fold_at(self, node->a);
    ir_value inner;
    int64_t earlier;
    if (!(fold_possible_bits(self, node->a) & ~mask))
        return node->a;
    if (fold_matches(self, node->a, IR_OR, &inner, &earlier) && !(mask & ~(uint64_t)earlier))
        return node->b;
    /* Stores to neighbouring bit-fields then clear and set all their bits at once. */
    if (fold_matches(self, node->a, IR_OR, &inner, &earlier) && fold_has_one_use(self, node->a) &&
        fold_op(self, inner) == IR_AND && fold_op(self, fold_at(self, inner).b) == IR_CONSTANT)
        return fold_with(self, IR_OR, fold_binary(self, IR_AND, inner, node->b), earlier & (int64_t)mask);
    if (fold_matches(self, node->a, IR_AND, &inner, &earlier))
        return fold_with(self, IR_AND, inner, earlier & (int64_t)mask);
    if (left.op == IR_SIGN_EXTEND && fits_unsigned(mask, fold_width(self, left.a)) && fold_has_one_use(self, node->a) &&
        fold_width(self, left.a) > 1)
        return fold_binary(self, IR_AND, fold_cast(self, IR_ZERO_EXTEND, node->type, left.a), node->b);
    bool is_shifted = fold_matches(self, node->a, IR_LSHR, &inner, &earlier) && fold_has_one_use(self, node->a) &&
                      (uint64_t)earlier < 64;
    ir_value field = fold_load_of_field(self, is_shifted ? inner : node->a, is_shifted ? (unsigned)earlier : 0, mask);
    if (field != NONE)
        return field;
    ir_value simpler = fold_only_bits(self, node->a, mask);
    return simpler == node->a ? NONE : fold_binary(self, IR_AND, simpler, node->b);
}

static ir_value or_constant(folder *self, const ir_node *node, uint64_t bits)
{
    ir_value inner;
    int64_t earlier;
    if (!bits || !(fold_possible_bits(self, node->a) & ~bits))
        return bits ? node->b : node->a;
    if (fold_matches(self, node->a, IR_OR, &inner, &earlier))
        return fold_with(self, IR_OR, inner, earlier | (int64_t)bits);
    ir_value simpler = fold_only_bits(self, node->a, ~bits);
    return simpler == node->a ? NONE : fold_binary(self, IR_OR, simpler, node->b);
}

static ir_value xor_constant(folder *self, const ir_node *node, int64_t bits)
{
    ir_node left = fold_at(self, node->a);
    ir_value inner;
    int64_t earlier;
    if (!bits)
        return node->a;
    if (fold_matches(self, node->a, IR_XOR, &inner, &earlier))
        return fold_with(self, IR_XOR, inner, earlier ^ bits);
    if (left.op == IR_COMPARE && fold_has_one_use(self, node->a))
        return fold_compare(self, ir_invert(left.variant), left.a, left.b);
    if (left.op == IR_FCOMPARE && fold_has_one_use(self, node->a)) {
        left.variant ^= IR_ANY_OUTCOME;
        return fold_node(self, left);
    }
    if (left.op == IR_ZERO_EXTEND && fold_type(self, left.a) == TYPE_I1 && bits == 1 && fold_has_one_use(self, node->a))
        return fold_cast(self, IR_ZERO_EXTEND, node->type, fold_not(self, left.a));
    return NONE;
}

static ir_value test_range(folder *self, ir_value value, int_range range)
{
    unsigned width = fold_width(self, value);
    if (range_is_full(range, width))
        return fold_truth(self, true);
    int_range outside = range_complement(range, width);
    if (!range.span || !outside.span)
        return fold_compare_with(self, range.span ? IR_NE : IR_EQ, value, (int64_t)(range.span ? outside : range).low);
    if (range.low == BIT(width - 1) || outside.low == BIT(width - 1))
        return range.low == BIT(width - 1) ? fold_compare_with(self, IR_LT, value, (int64_t)outside.low)
                                           : fold_compare_with(self, IR_GE, value, (int64_t)range.low);
    bool tests_outside = !outside.low || (range.low && outside.span < range.span);
    int_range tested = tests_outside ? outside : range;
    return fold_compare_with(self, tests_outside ? IR_UGT : IR_ULE, fold_with(self, IR_SUB, value, (int64_t)tested.low),
                             (int64_t)tested.span);
}

/* `a && b` or `a || b`, where both test one value against constants, may be one test. */
static ir_value join_ranges(folder *self, const ir_node *node)
{
    ir_value value;
    ir_value other_value;
    int_range one;
    int_range other;
    if (!fold_as_range_test(self->function, node->a, &value, &one) ||
        !fold_as_range_test(self->function, node->b, &other_value, &other) || value != other_value)
        return NONE;
    unsigned width = fold_width(self, value);
    if (node->op == IR_OR) {
        one = range_complement(one, width);
        other = range_complement(other, width);
    }
    if (!range_overlaps(one, other, width))
        return fold_truth(self, node->op == IR_OR);
    if (!range_intersects_exactly(one, other, width))
        return NONE;
    int_range both = range_intersection(one, other, width);
    return test_range(self, value, node->op == IR_OR ? range_complement(both, width) : both);
}

/* So may two tests of different flags in one value. */
static ir_value join_flags(folder *self, const ir_node *node)
{
    bool needs_both = node->op == IR_AND;
    bits_test one;
    bits_test other;
    if (!fold_as_bits_test(self->function, node->a, needs_both, &one) ||
        !fold_as_bits_test(self->function, node->b, needs_both, &other) || one.value != other.value ||
        (one.mask & other.mask))
        return NONE;
    return fold_compare_with(self, needs_both ? IR_EQ : IR_NE,
                             fold_with(self, IR_AND, one.value, (int64_t)(one.mask | other.mask)),
                             (int64_t)(one.bits | other.bits));
}

/* `a == 0 && b == 0` is `(a | b) == 0`, and likewise for its opposite and for the signs. */
static ir_value join_zero_tests(folder *self, const ir_node *node)
{
    ir_node left = fold_at(self, node->a);
    ir_node right = fold_at(self, node->b);
    if (left.op != IR_COMPARE || right.op != IR_COMPARE || left.variant != right.variant || left.b != right.b ||
        !fold_equals(self, left.b, 0) || !fold_has_one_use(self, node->a) || !fold_has_one_use(self, node->b))
        return NONE;
    bool is_alike = node->op == IR_AND ? left.variant == IR_EQ : left.variant == IR_NE || left.variant == IR_LT;
    return is_alike ? fold_compare(self, left.variant, fold_binary(self, IR_OR, left.a, right.a), left.b) : NONE;
}

static ir_value join_tests(folder *self, const ir_node *node)
{
    ir_value result = join_ranges(self, node);
    result = result != NONE ? result : join_flags(self, node);
    return result != NONE ? result : join_zero_tests(self, node);
}

/* Tried with the operands in both orders. */
static ir_value combine_with_operand(folder *self, ir_op op, ir_value compound, ir_value value)
{
    ir_node node = fold_at(self, compound);
    if (!ir_has_trait(&node, TRAIT_BITWISE) || (node.a != value && node.b != value))
        return NONE;
    ir_value other = node.a == value ? node.b : node.a;
    if (node.op == op)
        return op == IR_XOR ? other : compound;
    if (node.op == IR_XOR && fold_equals(self, other, -1))
        return op == IR_AND ? fold_constant(self, node.type, 0) : other;
    return node.op == IR_XOR || op == IR_XOR ? NONE : value;
}

static ir_value combine_alike(folder *self, const ir_node *node)
{
    ir_node left = fold_at(self, node->a);
    ir_node right = fold_at(self, node->b);
    if (left.op == IR_AND && right.op == IR_AND && left.a == right.a && fold_op(self, left.b) == IR_CONSTANT &&
        fold_op(self, right.b) == IR_CONSTANT)
        return fold_binary(self, IR_AND, left.a, fold_binary(self, node->op, left.b, right.b));
    if (left.op == IR_FCOMPARE && right.op == IR_FCOMPARE && node->op != IR_XOR && left.a == right.a &&
        left.b == right.b) {
        left.variant = node->op == IR_AND ? left.variant & right.variant : left.variant | right.variant;
        left.flags &= right.flags;
        return fold_node(self, left);
    }
    if (left.op != right.op || !fold_has_one_use(self, node->a) || !fold_has_one_use(self, node->b))
        return NONE;
    if (left.op == IR_ZERO_EXTEND && fold_type(self, left.a) == TYPE_I1 && fold_type(self, right.a) == TYPE_I1)
        return fold_cast(self, IR_ZERO_EXTEND, node->type, fold_binary(self, node->op, left.a, right.a));
    if (left.op == IR_XOR && node->op != IR_XOR && fold_equals(self, left.b, -1) && fold_equals(self, right.b, -1))
        return fold_not(self, fold_binary(self, node->op == IR_AND ? IR_OR : IR_AND, left.a, right.a));
    return NONE;
}

ir_value fold_logic(folder *self, const ir_node *node)
{
    int64_t constant;
    if (fold_is_constant(self, node->b, &constant)) {
        uint64_t bits = (uint64_t)constant & low_mask(type_width(node->type));
        return node->op == IR_AND  ? and_constant(self, node, bits)
               : node->op == IR_OR ? or_constant(self, node, bits)
                                   : xor_constant(self, node, constant);
    }
    if (node->a == node->b)
        return node->op == IR_XOR ? fold_constant(self, node->type, 0) : node->a;
    ir_value result = combine_with_operand(self, node->op, node->a, node->b);
    result = result != NONE ? result : combine_with_operand(self, node->op, node->b, node->a);
    result = result != NONE ? result : combine_alike(self, node);
    if (result == NONE && node->type == TYPE_I1 && node->op != IR_XOR)
        return join_tests(self, node);
    return result != NONE || node->op == IR_AND ? result : fold_idiom(self, node);
}

static ir_value shift_left(folder *self, const ir_node *node, unsigned count)
{
    ir_node left = fold_at(self, node->a);
    ir_value inner;
    int64_t earlier;
    if (fold_matches(self, node->a, IR_MUL, &inner, &earlier) && fold_has_one_use(self, node->a))
        return fold_with(self, IR_MUL, inner, (int64_t)((uint64_t)earlier << count));
    if ((left.op != IR_LSHR && left.op != IR_ASHR) || !fold_is_constant(self, left.b, &earlier) ||
        (uint64_t)earlier >= type_width(node->type))
        return NONE;
    if ((left.flags & IR_EXACT) && earlier <= count)
        return fold_with(self, IR_SHL, left.a, count - earlier);
    return earlier == count ? fold_with(self, IR_AND, left.a, (int64_t)~low_mask(count)) : NONE;
}

static ir_value shift_right(folder *self, const ir_node *node, unsigned count)
{
    unsigned width = type_width(node->type);
    ir_node left = fold_at(self, node->a);
    if (left.op == IR_LOAD && node->op == IR_LSHR)
        return fold_load_of_field(self, node->a, count, low_mask(width - count));
    if (left.op != IR_SHL || left.b != node->b)
        return NONE;
    if (node->op == IR_LSHR)
        return fold_with(self, IR_AND, left.a, (int64_t)low_mask(width - count));
    int_range range = fold_range(self, left.a);
    bool fits = fits_signed(range_least_signed(range, width), width - count) &&
                fits_signed(range_greatest_signed(range, width), width - count);
    return fits || (left.flags & IR_NO_SIGNED_WRAP) ? left.a : NONE;
}

ir_value fold_shift(folder *self, const ir_node *node)
{
    unsigned width = type_width(node->type);
    ir_value inner;
    int64_t count;
    int64_t earlier;
    if (fold_equals(self, node->a, 0) || fold_equals(self, node->b, 0) ||
        (node->op == IR_ASHR && fold_equals(self, node->a, -1)))
        return node->a;
    if (node->op == IR_ASHR && fold_is_not_negative(self, node->a))
        return fold_flagged(self, IR_LSHR, node->a, node->b, node->flags);
    if (!fold_is_constant(self, node->b, &count) || (uint64_t)count >= width)
        return NONE;
    if (fold_matches(self, node->a, node->op, &inner, &earlier) && (uint64_t)earlier < width) {
        if (earlier + count >= width && node->op != IR_ASHR)
            return fold_constant(self, node->type, 0);
        return fold_flagged(self, node->op, inner, fold_constant(self, node->type, MIN(earlier + count, width - 1)),
                            earlier + count < width ? node->flags & fold_at(self, node->a).flags : 0);
    }
    ir_value result = (node->op == IR_SHL ? shift_left : shift_right)(self, node, (unsigned)count);
    if (result != NONE)
        return result;
    /* A flag speaks of the bits that are shifted out, so those must stay as they are. */
    ir_value simpler =
        node->flags
            ? node->a
            : fold_only_bits(self, node->a, node->op == IR_SHL ? low_mask(width) >> count : UINT64_MAX << count);
    return simpler == node->a ? NONE : fold_binary(self, node->op, simpler, node->b);
}
