/* Builds comparisons, and the selects and branches that test them.
 *
 * The only ordered comparison that MIPS has is "less than".  So every comparison is normalised to EQ, NE, LT, GE, ULT
 * or UGE, with any constant on the right: `x > 5` becomes `x >= 6`. */
#include "legal/builder.h"

#include "ir/evaluate.h"

static bool is_greater(ir_condition condition)
{
    return condition == IR_GT || condition == IR_LE || condition == IR_UGT || condition == IR_ULE;
}

static ir_value truth(legal_builder *builder, bool value)
{
    return legal_constant(builder, TYPE_I32, value);
}

static ir_value plain_compare(legal_builder *builder, ir_condition condition, ir_value left, ir_value right)
{
    return legal_pure(
        builder, (ir_node){.op = IR_COMPARE, .variant = (uint8_t)condition, .type = TYPE_I32, .a = left, .b = right});
}

static ir_value compare_with_zero(legal_builder *builder, ir_condition condition, ir_value value)
{
    ir_node node = *legal_node(builder, value);
    if (node.type == TYPE_I32 && legal_fits_unsigned(builder, value, 1))
        return legal_with_constant(builder, IR_XOR, value, condition == IR_EQ);
    if (node.op == IR_SIGN_EXTEND || node.op == IR_ZERO_EXTEND)
        return compare_with_zero(builder, condition, node.a);
    if (node.op == IR_XOR && legal_node(builder, node.b)->op != IR_CONSTANT)
        return plain_compare(builder, condition, node.a, node.b);
    return plain_compare(builder, condition, value, legal_constant(builder, node.type, 0));
}

/* A test that `(x - low) & mask` is below `count` needs no mask if x lies within it, and so does all of the range. */
static ir_value without_wrapping(const legal_builder *builder, ir_value value, int64_t count)
{
    ir_value sum;
    ir_value original;
    int64_t mask;
    int64_t addend;
    if (!legal_matches(builder, value, IR_AND, &sum, &mask) || mask <= 0 || !is_power_of_two((uint64_t)mask + 1) ||
        !legal_matches(builder, sum, IR_ADD, &original, &addend))
        return value;
    bool is_within = !(legal_possible_bits(builder, original) & ~(uint64_t)mask);
    return is_within && addend < 0 && addend >= -mask && count > 0 && count <= mask + 1 + addend ? sum : value;
}

static ir_value compare_with_constant(legal_builder *builder, ir_condition condition, ir_value value, int64_t constant)
{
    type_id type = legal_type(builder, value);
    if (is_greater(condition)) {
        int64_t largest = ir_is_signed(condition) ? (int64_t)low_mask(type_width(type) - 1) : -1;
        if (constant == largest)
            return truth(builder, condition & 1);
        constant = sign_extend((uint64_t)constant + 1, type_width(type));
        condition = ir_invert(ir_mirror(condition));
    }
    int64_t known;
    if (legal_is_constant(builder, value, &known))
        return truth(builder, ir_holds(condition, known, constant));

    uint64_t possible = legal_possible_bits(builder, value);
    if (condition <= IR_NE) {
        if ((uint64_t)constant & ~possible)
            return truth(builder, condition == IR_NE);
        if (!constant || (uint64_t)constant == possible)
            if (!constant || is_power_of_two(possible))
                return compare_with_zero(builder, constant ? ir_invert(condition) : condition, value);
    } else if (!ir_is_signed(condition) || (int64_t)possible >= 0) {
        /* The value lies between 0 and `possible`. */
        if (ir_holds(condition, 0, constant) == ir_holds(condition, (int64_t)possible, constant))
            return truth(builder, ir_holds(condition, 0, constant));
        if (constant == 1)
            return compare_with_zero(builder, condition & 1 ? IR_NE : IR_EQ, value);
        if (!ir_is_signed(condition))
            value = without_wrapping(builder, value, constant);
    }
    return plain_compare(builder, condition, value, legal_constant(builder, type, constant));
}

ir_value legal_compare(legal_builder *builder, ir_condition condition, ir_value left, ir_value right)
{
    int64_t constant;
    if (legal_is_constant(builder, right, &constant))
        return compare_with_constant(builder, condition, left, constant);
    if (legal_is_constant(builder, left, &constant))
        return compare_with_constant(builder, ir_mirror(condition), right, constant);
    if (is_greater(condition))
        return legal_compare(builder, ir_mirror(condition), right, left);
    if (left == right)
        return truth(builder, ir_holds(condition, 0, 0));
    return plain_compare(builder, condition, left, right);
}

/* Returns a cheaper value that is zero exactly when `test` is zero or, if it sets `is_inverted`, exactly when `test` is
 * not. */
static ir_value cheaper_test(legal_builder *builder, ir_value test, bool *is_inverted)
{
    ir_node node = *legal_node(builder, test);
    ir_value inner;
    int64_t constant;
    *is_inverted = true;
    if (legal_matches(builder, test, IR_XOR, &inner, &constant) && constant == 1 &&
        legal_fits_unsigned(builder, inner, 1))
        return inner;
    if (node.op == IR_COMPARE && (node.variant == IR_GE || node.variant == IR_UGE))
        return plain_compare(builder, ir_invert(node.variant), node.a, node.b);
    *is_inverted = node.op == IR_COMPARE && node.variant == IR_EQ;
    if (node.op != IR_COMPARE || node.variant > IR_NE)
        return test;
    bool is_small_negative = legal_is_constant(builder, node.b, &constant) && constant < 0 && constant > INT16_MIN;
    return legal_binary(builder, is_small_negative ? IR_SUB : IR_XOR, node.a, node.b);
}

/* A choice between constants that differ by a power of two needs no conditional move. */
static ir_value select_by_arithmetic(legal_builder *builder, ir_value test, ir_value if_true, ir_value if_false)
{
    type_id type = legal_type(builder, if_true);
    const ir_node *node = legal_node(builder, test);
    int64_t high;
    int64_t low;
    if (!type_is_integer(type) || !legal_is_constant(builder, if_true, &high) ||
        !legal_is_constant(builder, if_false, &low) || !legal_fits_unsigned(builder, test, 1) ||
        !fits_signed(low, 16) || node->op == IR_FCOMPARE)
        return NONE;
    uint64_t step = (uint64_t)high - (uint64_t)low;
    if (step == UINT64_MAX)
        return legal_binary(builder, IR_SUB, if_false, legal_resize(builder, test, type, true));
    if (step != 1 && (low || !is_power_of_two(step)))
        return NONE;
    ir_value scaled =
        legal_with_constant(builder, IR_SHL, legal_resize(builder, test, type, true), trailing_zeros(step));
    return legal_with_constant(builder, IR_ADD, scaled, low);
}

/* `x < 0 ? y : 0` is `y & (x >> 31)`, or likewise in 64 bits. */
static ir_value select_by_sign(legal_builder *builder, ir_value test, ir_value if_true, ir_value if_false)
{
    ir_node node = *legal_node(builder, test);
    if (node.op != IR_COMPARE || !ir_is_signed(node.variant) || !legal_equals(builder, node.b, 0))
        return NONE;
    ir_value if_negative = node.variant == IR_LT ? if_true : if_false;
    type_id type = legal_type(builder, if_negative);
    if (!type_is_integer(type) || !legal_equals(builder, if_true ^ if_false ^ if_negative, 0))
        return NONE;
    ir_value sign = legal_with_constant(builder, IR_ASHR, node.a, type_width(legal_type(builder, node.a)) - 1);
    return legal_binary(builder, IR_AND, if_negative, legal_resize(builder, sign, type, true));
}

/* What `other` does to `base`, if it is `base op change` for an operation that a zero leaves without effect. */
static ir_value change_from(const legal_builder *builder, ir_value base, ir_value other)
{
    const ir_node *node = legal_node(builder, other);
    if (node->op != IR_ADD && node->op != IR_SUB && node->op != IR_OR && node->op != IR_XOR)
        return NONE;
    return node->a == base ? node->b : node->b == base && node->op != IR_SUB ? node->a : NONE;
}

/* Whether apply_mask takes fewer instructions with these two in this order than it does in general. */
static bool suits_a_mask(const legal_builder *builder, ir_value base, ir_value other)
{
    int64_t from;
    int64_t to;
    if (legal_is_constant(builder, base, &from) && legal_is_constant(builder, other, &to))
        return !from || (to && fits_unsigned((uint64_t)to - (uint64_t)from, 16));
    return legal_equals(builder, base, 0) || legal_equals(builder, other, -1) ||
           change_from(builder, base, other) != NONE;
}

/* Gives `other` if the mask is all ones, and `base` if it is zero. */
static ir_value apply_mask(legal_builder *builder, ir_value mask, ir_value base, ir_value other)
{
    if (legal_equals(builder, other, -1))
        return legal_binary(builder, IR_OR, base, mask);
    ir_value change = change_from(builder, base, other);
    ir_op op = legal_node(builder, other)->op;
    if (change == NONE) {
        op = op == IR_CONSTANT && legal_node(builder, base)->op == IR_CONSTANT ? IR_ADD : IR_XOR;
        change = legal_binary(builder, op == IR_ADD ? IR_SUB : IR_XOR, other, base);
    }
    return legal_binary(builder, op, base, legal_binary(builder, IR_AND, change, mask));
}

/* Chooses without a conditional move, and without a branch.  The source may have used a mask so that its timing does
 * not depend on a secret, and an optimiser that turns the mask into a select leaves no trace of that. */
static ir_value select_by_mask(legal_builder *builder, ir_value test, ir_value if_true, ir_value if_false)
{
    type_id type = legal_type(builder, if_true);
    ir_node node = *legal_node(builder, test);
    if (node.op == IR_COMPARE && node.variant == IR_LT && legal_equals(builder, node.b, 0)) {
        ir_value sign = legal_with_constant(builder, IR_ASHR, node.a, type_width(legal_type(builder, node.a)) - 1);
        return apply_mask(builder, legal_resize(builder, sign, type, true), if_false, if_true);
    }
    /* "The test is zero and this bit is set" is just "the test is below this bit". */
    if (legal_equals(builder, if_true, 0) && type == node.type && legal_fits_unsigned(builder, if_false, 1))
        return legal_resize(builder, legal_compare(builder, IR_ULT, test, if_false), type, true);
    if (!legal_fits_unsigned(builder, test, 1)) {
        ir_value is_zero = plain_compare(builder, IR_EQ, test, legal_constant(builder, node.type, 0));
        ir_value if_zero = if_false;
        if_false = if_true;
        if_true = if_zero;
        test = is_zero;
    }
    test = legal_resize(builder, test, type, true);
    if (suits_a_mask(builder, if_false, if_true))
        return apply_mask(builder, legal_binary(builder, IR_SUB, legal_constant(builder, type, 0), test), if_false,
                          if_true);
    return apply_mask(builder, legal_with_constant(builder, IR_ADD, test, -1), if_true, if_false);
}

ir_value legal_select(legal_builder *builder, ir_value test, ir_value if_true, ir_value if_false)
{
    int64_t constant;
    if (legal_is_constant(builder, test, &constant))
        return constant ? if_true : if_false;
    if (if_true == if_false || legal_node(builder, if_false)->op == IR_UNDEFINED)
        return if_true;
    if (legal_node(builder, if_true)->op == IR_UNDEFINED)
        return if_false;
    ir_value computed = select_by_arithmetic(builder, test, if_true, if_false);
    if (computed == NONE)
        computed = select_by_sign(builder, test, if_true, if_false);
    if (computed != NONE)
        return computed;
    bool is_inverted;
    ir_node node = {
        .op = IR_SELECT, .type = legal_type(builder, if_true), .a = cheaper_test(builder, test, &is_inverted)};
    node.b = is_inverted ? if_false : if_true;
    node.c = is_inverted ? if_true : if_false;
    if (type_is_integer(node.type) && !target_has(builder->target, HAS_INTEGER_MOVE | HAS_RELEASE6) &&
        legal_node(builder, node.a)->op != IR_FCOMPARE)
        return select_by_mask(builder, node.a, node.b, node.c);
    return legal_pure(builder, node);
}

static void branch_on_zero(legal_builder *builder, ir_condition condition, ir_value value)
{
    ir_value zero = legal_constant(builder, legal_type(builder, value), 0);
    legal_terminate(builder, (ir_node){.op = IR_BRANCH_COMPARE, .variant = (uint8_t)condition, .a = value, .b = zero});
}

/* A mask too wide for `andi` would have to be loaded, but a shift finds its bits as well. */
static bool branch_on_bits(legal_builder *builder, ir_condition condition, ir_value masked)
{
    unsigned width = type_width(legal_type(builder, masked));
    ir_value value;
    int64_t signed_mask;
    if (!legal_matches(builder, masked, IR_AND, &value, &signed_mask))
        return false;
    uint64_t mask = (uint64_t)signed_mask & low_mask(width);
    unsigned lowest = trailing_zeros(mask);
    if (is_power_of_two(mask) && target_has(builder->target, HAS_OCTEON)) {
        legal_terminate(builder,
                        (ir_node){.op = IR_BRANCH_BIT, .variant = (uint8_t)condition, .a = value, .c = lowest});
        return true;
    }
    if (fits_unsigned(mask, 16))
        return false;
    if (is_power_of_two(mask))
        branch_on_zero(builder, condition == IR_EQ ? IR_GE : IR_LT,
                       legal_with_constant(builder, IR_SHL, value, width - 1 - lowest));
    else if ((mask | low_mask(lowest)) == low_mask(width))
        branch_on_zero(builder, condition, legal_with_constant(builder, IR_LSHR, value, lowest));
    else
        return false;
    return true;
}

void legal_branch(legal_builder *builder, ir_value test)
{
    ir_node node = *legal_node(builder, test);
    if (node.op == IR_FCOMPARE) {
        legal_terminate(builder, (ir_node){.op = IR_BRANCH, .a = test});
    } else if (node.op == IR_COMPARE && node.variant <= IR_NE) {
        if (!legal_equals(builder, node.b, 0) || !branch_on_bits(builder, node.variant, node.a))
            legal_terminate(builder,
                            (ir_node){.op = IR_BRANCH_COMPARE, .variant = node.variant, .a = node.a, .b = node.b});
    } else if (node.op == IR_COMPARE && builder->target->encoding == ENCODING_MIPS16 && node.block == builder->block) {
        legal_terminate(builder, (ir_node){.op = IR_BRANCH_COMPARE, .variant = node.variant, .a = node.a, .b = node.b});
    } else if (node.op == IR_COMPARE && ir_is_signed(node.variant) && legal_equals(builder, node.b, 0)) {
        branch_on_zero(builder, node.variant, node.a);
    } else if (node.op == IR_COMPARE && ir_is_signed(node.variant) && legal_equals(builder, node.b, 1)) {
        branch_on_zero(builder, node.variant == IR_LT ? IR_LE : IR_GT, node.a);
    } else {
        bool is_inverted;
        test = cheaper_test(builder, test, &is_inverted);
        if (!branch_on_bits(builder, is_inverted ? IR_EQ : IR_NE, test))
            branch_on_zero(builder, is_inverted ? IR_EQ : IR_NE, test);
    }
}
