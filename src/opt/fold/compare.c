/* Rules for compares of integers and addresses.
 *
 * The usual form has a constant on the right and then a strict order, and compares narrow values rather than their
 * extensions, so that a branch tells of the value itself. */
#include "opt/fold/folder.h"

#include "ir/evaluate.h"

static bool is_equality(ir_condition condition)
{
    return condition == IR_EQ || condition == IR_NE;
}

static ir_condition as_unsigned(ir_condition condition)
{
    static const uint8_t twins[] = {[IR_LT] = IR_ULT, [IR_GE] = IR_UGE, [IR_GT] = IR_UGT, [IR_LE] = IR_ULE};
    return ir_is_signed(condition) ? twins[condition] : condition;
}

bool fold_as_range_test(const ir_function *function, ir_value condition, ir_value *value, int_range *range)
{
    const ir_node *node = ir_node_at(function, condition);
    if (node->op != IR_COMPARE || ir_node_at(function, node->b)->op != IR_CONSTANT)
        return false;
    const ir_node *left = ir_node_at(function, node->a);
    unsigned width = type_width(left->type);
    uint64_t limit = (uint64_t)ir_constant_of(ir_node_at(function, node->b));
    *value = node->a;
    *range = range_where(node->variant, range_between(limit, limit, width), width);
    if (left->op == IR_ADD && ir_node_at(function, left->b)->op == IR_CONSTANT) {
        *value = left->a;
        *range = range_shifted(*range, -(uint64_t)ir_constant_of(ir_node_at(function, left->b)), width);
    }
    return !range_is_full(*range, width);
}

bool fold_as_bits_test(const ir_function *function, ir_value condition, bool holds, bits_test *test)
{
    const ir_node *node = ir_node_at(function, condition);
    if (node->op != IR_COMPARE || !is_equality(node->variant) || ir_node_at(function, node->b)->op != IR_CONSTANT)
        return false;
    const ir_node *masked = ir_node_at(function, node->a);
    if (masked->op != IR_AND || ir_node_at(function, masked->b)->op != IR_CONSTANT)
        return false;
    uint64_t all = low_mask(type_width(masked->type));
    *test = (bits_test){masked->a, (uint64_t)ir_constant_of(ir_node_at(function, masked->b)) & all,
                        (uint64_t)ir_constant_of(ir_node_at(function, node->b)) & all};
    if (test->bits & ~test->mask)
        return false;
    if ((node->variant == IR_EQ) == holds)
        return true;
    test->bits ^= test->mask;
    return is_power_of_two(test->mask);
}

/* The constant lies within the range of the extension, or the compare would have been decided. */
static ir_value compare_extension(folder *self, ir_condition condition, const ir_node *extension, int64_t constant)
{
    unsigned width = fold_width(self, extension->a);
    if (ir_evaluate_cast(extension->op, width, type_width(extension->type), sign_extend((uint64_t)constant, width)) !=
        constant)
        return NONE;
    return fold_compare_with(self, extension->op == IR_ZERO_EXTEND ? as_unsigned(condition) : condition, extension->a,
                             constant);
}

static ir_value compare_choice(folder *self, const ir_node *node, const ir_node *choice)
{
    verdict if_true = fold_decide(self, node->variant, choice->b, node->b);
    verdict if_false = fold_decide(self, node->variant, choice->c, node->b);
    unsigned open = (if_true == VERDICT_UNKNOWN) + (if_false == VERDICT_UNKNOWN);
    if (open > fold_has_one_use(self, node->a))
        return NONE;
    ir_value first = fold_compare(self, node->variant, choice->b, node->b);
    return fold_select(self, choice->a, first, fold_compare(self, node->variant, choice->c, node->b));
}

static ir_value test_for_zero(folder *self, ir_condition condition, ir_value value)
{
    ir_node node = fold_at(self, value);
    ir_value inner;
    int64_t mask;
    int64_t count;
    if (node.type == TYPE_I1)
        return condition == IR_NE ? value : fold_not(self, value);
    if (node.op == IR_SUB && fold_equals(self, node.a, 0))
        return fold_compare_with(self, condition, node.b, 0);
    if (!fold_has_one_use(self, value))
        return NONE;
    if (fold_matches(self, value, IR_AND, &inner, &mask) &&
        mask == sign_extend(BIT(type_width(node.type) - 1), type_width(node.type)) && type_width(node.type) >= 32)
        return fold_compare_with(self, condition == IR_NE ? IR_LT : IR_GE, inner, 0);
    if (fold_matches(self, value, IR_SREM, &inner, &count) && count > 0 && is_power_of_two((uint64_t)count))
        return fold_compare_with(self, condition, fold_with(self, IR_AND, inner, count - 1), 0);
    if (node.op == IR_SUB || node.op == IR_XOR)
        return fold_compare(self, condition, node.a, node.b);
    bool is_exact = (node.flags & IR_EXACT) && (node.op == IR_ASHR || node.op == IR_LSHR || node.op == IR_SDIV);
    if (is_exact || is_intrinsic(&node, INTRINSIC_BSWAP))
        return fold_compare_with(self, condition, is_exact ? node.a : fold_argument(self, &node, 0), 0);
    if (node.op == IR_TRUNCATE && type_has_facts(fold_type(self, node.a)) &&
        fits_unsigned(fold_possible_bits(self, node.a), type_width(node.type)))
        return fold_compare_with(self, condition, node.a, 0);
    if (node.op == IR_AND && fold_is_constant(self, node.b, &mask) && fold_has_one_use(self, node.a) &&
        fold_matches(self, node.a, IR_LSHR, &inner, &count) && (uint64_t)count < 16 &&
        fits_unsigned((uint64_t)mask, 16 - (unsigned)count))
        return fold_compare_with(self, condition, fold_with(self, IR_AND, inner, mask << count), 0);
    return NONE;
}

static ir_value test_for_equality(folder *self, ir_condition condition, ir_value value, int64_t constant)
{
    uint64_t bits = (uint64_t)constant & low_mask(fold_width(self, value));
    uint64_t possible = fold_possible_bits(self, value);
    ir_value inner;
    int64_t term;
    if (bits & ~possible)
        return fold_truth(self, condition == IR_NE);
    if (fold_has_one_use(self, value) && fold_matches(self, value, IR_ADD, &inner, &term) && constant)
        return fold_compare_with(self, condition, inner, (int64_t)(bits - (uint64_t)term));
    if (!bits)
        return test_for_zero(self, condition, value);
    if (is_power_of_two(possible))
        return fold_compare_with(self, ir_invert(condition), value, 0);
    if (fold_has_one_use(self, value) && fold_matches(self, value, IR_XOR, &inner, &term))
        return fold_compare_with(self, condition, inner, constant ^ term);
    return NONE;
}

/* `i + 1 < n`, where `i < n` is known, is `i + 1 != n`, which a branch tests by itself.  That ends most loops. */
static ir_value compare_counter(folder *self, ir_condition condition, ir_value next, ir_value limit)
{
    ir_value counter = fold_at(self, next).a;
    int64_t step = (int32_t)fold_at(self, next).c;
    if ((fold_op(self, next) != IR_OFFSET && !fold_matches(self, next, IR_ADD, &counter, &step)) ||
        fold_op(self, counter) != IR_PHI || (step != 1 && step != -1))
        return NONE;
    ir_condition onwards = step > 0 ? condition : ir_mirror(condition);
    bool is_inverted = onwards == IR_GE || onwards == IR_UGE || onwards == IR_GT || onwards == IR_UGT;
    ir_condition goes_on = is_inverted ? ir_invert(condition) : condition;
    if (fold_decide(self, goes_on, counter, limit) != VERDICT_TRUE)
        return NONE;
    if (ir_holds(goes_on, 0, 0)) {
        /* Only a counter that cannot wrap stops one step past its limit. */
        if (!ir_is_signed(goes_on) || !(fold_at(self, next).flags & IR_NO_SIGNED_WRAP))
            return NONE;
        limit = fold_with(self, IR_ADD, limit, step);
    }
    return fold_plain(
        self,
        (ir_node){.op = IR_COMPARE, .variant = is_inverted ? IR_EQ : IR_NE, .type = TYPE_I1, .a = next, .b = limit});
}

/* An order that only 0 satisfies, or only 0 fails, is an equality. */
static ir_value order_as_equality(folder *self, ir_condition condition, ir_value value, ir_value limit)
{
    unsigned width = fold_width(self, value);
    for (unsigned is_inverted = 0; is_inverted < 2; is_inverted++) {
        int_range side = range_where(is_inverted ? ir_invert(condition) : condition, fold_range(self, limit), width);
        int_range left = range_intersection(side, fold_range(self, value), width);
        if (!left.span && !left.low && range_intersects_exactly(side, fold_range(self, value), width))
            return fold_compare_with(self, is_inverted ? IR_NE : IR_EQ, value, 0);
    }
    return NONE;
}

static ir_value test_order(folder *self, const ir_node *node, int64_t constant)
{
    ir_condition condition = node->variant;
    ir_node left = fold_at(self, node->a);
    ir_value inner;
    int64_t term;
    /* The compare was not decided, so the constant is not at the end of its range. */
    if (ir_holds(condition, 0, 0)) {
        uint64_t step = condition == IR_LE || condition == IR_ULE ? 1 : UINT64_MAX;
        return fold_compare_with(self, ir_invert(ir_mirror(condition)), node->a, (int64_t)((uint64_t)constant + step));
    }
    ir_value result = order_as_equality(self, condition, node->a, node->b);
    if (result != NONE)
        return result;
    if (ir_is_signed(condition) && (left.flags & IR_NO_SIGNED_WRAP) && fold_has_one_use(self, node->a)) {
        if (fold_matches(self, node->a, IR_ADD, &inner, &term) && !__builtin_sub_overflow(constant, term, &term) &&
            fits_signed(term, MIN(type_width(left.type), 16)))
            return fold_compare_with(self, condition, inner, term);
    }
    return NONE;
}

static ir_value compare_with_constant(folder *self, const ir_node *node, int64_t constant)
{
    ir_node left = fold_at(self, node->a);
    ir_value result = NONE;
    if (left.op == IR_ZERO_EXTEND || left.op == IR_SIGN_EXTEND)
        result = compare_extension(self, node->variant, &left, constant);
    else if (left.op == IR_SELECT)
        result = compare_choice(self, node, &left);
    if (result != NONE)
        return result;
    return is_equality(node->variant) ? test_for_equality(self, node->variant, node->a, constant)
                                      : test_order(self, node, constant);
}

/* Whether an address lies within an object that nothing else can share or replace. */
static bool is_inside_own_object(const folder *self, const memory_span *span)
{
    uint64_t size = 0;
    if (span->base & PLACE_SYMBOL) {
        const ir_symbol *symbol = ir_symbol_at(self->module, span->base & ~PLACE_SYMBOL);
        if (symbol->kind != IR_ALIAS && opt_is_exact(self->module, symbol) && !symbol->is_unnamed_address)
            size = symbol->kind == IR_FUNCTION ? 1 : symbol->size;
    } else if (fold_op(self, span->base) == IR_ALLOCA) {
        size = alias_variable_size(self->function, ir_node_at(self->function, span->base));
    }
    return span->offset >= 0 && (uint64_t)span->offset < size;
}

static ir_value compare_addresses(folder *self, const ir_node *node)
{
    memory_span left = alias_span(self->module, self->function, node->a, 1);
    memory_span right = alias_span(self->module, self->function, node->b, 1);
    bool are_inside = is_inside_own_object(self, &left) && is_inside_own_object(self, &right);
    if (left.base == right.base && (is_equality(node->variant) || (are_inside && !ir_is_signed(node->variant))))
        return fold_truth(self, ir_holds(node->variant, left.offset, right.offset));
    return are_inside && is_equality(node->variant) ? fold_truth(self, node->variant == IR_NE) : NONE;
}

static ir_value compare_values(folder *self, const ir_node *node)
{
    ir_node left = fold_at(self, node->a);
    ir_node right = fold_at(self, node->b);
    if (left.op == right.op && (left.op == IR_ZERO_EXTEND || left.op == IR_SIGN_EXTEND) &&
        fold_type(self, left.a) == fold_type(self, right.a) &&
        (left.op == IR_ZERO_EXTEND || fold_width(self, left.a) >= 32))
        return fold_compare(self, left.op == IR_ZERO_EXTEND ? as_unsigned(node->variant) : node->variant, left.a,
                            right.a);
    for (unsigned side = 0; side < 2; side++) {
        ir_node sum = side ? right : left;
        ir_condition condition = side ? ir_mirror(node->variant) : node->variant;
        if (sum.op == IR_ADD && sum.a == node->operands[!side] &&
            (is_equality(condition) || (ir_is_signed(condition) && (sum.flags & IR_NO_SIGNED_WRAP))))
            return fold_compare_with(self, condition, sum.b, 0);
    }
    return left.type == opt_address_type(self->owner) ? compare_addresses(self, node) : NONE;
}

ir_value fold_comparison(folder *self, ir_node *node)
{
    if (!type_has_facts(fold_type(self, node->a)))
        return NONE;
    for (unsigned i = 0; i < 2; i++) {
        if (fold_op(self, node->operands[i]) == IR_UNDEFINED)
            node->operands[i] = fold_constant(self, fold_type(self, node->a), 0);
    }
    if (fold_op(self, node->a) == IR_CONSTANT)
        *node = (ir_node){.op = IR_COMPARE,
                          .variant = (uint8_t)ir_mirror(node->variant),
                          .type = TYPE_I1,
                          .a = node->b,
                          .b = node->a};
    verdict known = fold_decide(self, node->variant, node->a, node->b);
    if (known != VERDICT_UNKNOWN)
        return fold_truth(self, known);
    ir_value result = NONE;
    for (unsigned side = 0; side < 2 && result == NONE && !is_equality(node->variant); side++)
        result = compare_counter(self, side ? ir_mirror(node->variant) : node->variant, node->operands[side],
                                 node->operands[!side]);
    int64_t constant;
    if (result != NONE)
        return result;
    return fold_is_constant(self, node->b, &constant) ? compare_with_constant(self, node, constant)
                                                      : compare_values(self, node);
}
