/* Rules for truncations, extensions and other changes of an integer's type, and for the arithmetic of addresses. */
#include "opt/fold/folder.h"

#include "ir/evaluate.h"

static bool is_extension(ir_op op)
{
    return op == IR_ZERO_EXTEND || op == IR_SIGN_EXTEND;
}

/* Whether C's promotions have widened a computation that could as well be done in the narrow type. */
static bool is_promoted(const folder *self, ir_value value, unsigned width, unsigned depth)
{
    enum { DEEPEST = 3 };
    ir_node node = fold_at(self, value);
    if (node.op == IR_CONSTANT || (is_extension(node.op) && fold_width(self, node.a) <= width))
        return true;
    if (depth == DEEPEST || !fold_has_one_use(self, value))
        return false;
    if (node.op == IR_SELECT)
        return is_promoted(self, node.b, width, depth + 1) && is_promoted(self, node.c, width, depth + 1);
    if (node.op != IR_MUL && !ir_has_trait(&node, TRAIT_SUM | TRAIT_BITWISE))
        return false;
    /* Within a word, truncating the other operand is free. */
    bool left = is_promoted(self, node.a, width, depth + 1);
    bool right = is_promoted(self, node.b, width, depth + 1);
    if (type_width(node.type) > 32 || (left && right))
        return left && right;
    return left || (right && fold_op(self, node.b) != IR_CONSTANT);
}

static ir_value narrowed(folder *self, const ir_node *wide, type_id type)
{
    if (wide->op == IR_SELECT) {
        ir_value if_true = fold_cast(self, IR_TRUNCATE, type, wide->b);
        return fold_select(self, wide->a, if_true, fold_cast(self, IR_TRUNCATE, type, wide->c));
    }
    ir_value left = fold_cast(self, IR_TRUNCATE, type, wide->a);
    return fold_binary(self, wide->op, left, fold_cast(self, IR_TRUNCATE, type, wide->b));
}

static ir_value truncation(folder *self, const ir_node *node)
{
    ir_node wide = fold_at(self, node->a);
    unsigned width = type_width(node->type);
    if (is_extension(wide.op) || wide.op == IR_TRUNCATE)
        return fold_resize(self, wide.op, node->type, wide.a);
    if (!type_has_facts(wide.type))
        return NONE;
    if (width == 1)
        return fold_compare_with(self, IR_NE, fold_with(self, IR_AND, node->a, 1), 0);
    ir_value inner;
    int64_t count;
    if (fold_matches(self, node->a, IR_LSHR, &inner, &count) && fold_has_one_use(self, node->a) &&
        (uint64_t)count < 64) {
        ir_value field = fold_load_of_field(self, inner, (unsigned)count, low_mask(width));
        if (field != NONE)
            return fold_cast(self, IR_TRUNCATE, node->type, field);
    }
    ir_value simpler = fold_only_bits(self, node->a, low_mask(width));
    if (simpler != node->a)
        return fold_cast(self, IR_TRUNCATE, node->type, simpler);
    return is_promoted(self, node->a, width, 0) ? narrowed(self, &wide, node->type) : NONE;
}

static ir_value extension_of_truncation(folder *self, const ir_node *node, ir_value wide)
{
    unsigned width = fold_width(self, node->a);
    int_range range = fold_range(self, wide);
    bool fits = node->op == IR_ZERO_EXTEND
                    ? fits_unsigned(fold_possible_bits(self, wide), width)
                    : fits_signed(range_least_signed(range, fold_width(self, wide)), width) &&
                          fits_signed(range_greatest_signed(range, fold_width(self, wide)), width);
    if (fits)
        return fold_resize(self, node->op, node->type, wide);
    if (node->op == IR_ZERO_EXTEND && fold_type(self, wide) == node->type)
        return fold_with(self, IR_AND, wide, (int64_t)low_mask(width));
    return NONE;
}

static ir_value widening(folder *self, ir_node *node)
{
    ir_node narrow = fold_at(self, node->a);
    if (narrow.op == IR_ZERO_EXTEND || (narrow.op == IR_SIGN_EXTEND && node->op == IR_SIGN_EXTEND))
        return fold_cast(self, narrow.op, node->type, narrow.a);
    if (!type_has_facts(node->type))
        return NONE;
    if (narrow.op == IR_TRUNCATE && type_has_facts(fold_type(self, narrow.a)))
        return extension_of_truncation(self, node, narrow.a);
    if (narrow.op == IR_COMPARE && node->op == IR_ZERO_EXTEND && fold_equals(self, narrow.b, 0) &&
        (narrow.variant == IR_NE || narrow.variant == IR_EQ) && fold_possible_bits(self, narrow.a) == 1 &&
        fold_width(self, narrow.a) > 1) {
        ir_value bit = fold_resize(self, IR_ZERO_EXTEND, node->type, narrow.a);
        return narrow.variant == IR_NE ? bit
                                       : fold_plain(self, (ir_node){.op = IR_XOR,
                                                                    .type = node->type,
                                                                    .a = bit,
                                                                    .b = fold_constant(self, node->type, 1)});
    }
    /* A 64-bit processor extends the sign of a word for nothing. */
    if (node->op == IR_ZERO_EXTEND && narrow.type == TYPE_I32 && node->type == opt_address_type(self->owner) &&
        ((node->flags & IR_NOT_NEGATIVE) || fold_is_not_negative(self, node->a)))
        return fold_cast(self, IR_SIGN_EXTEND, node->type, node->a);
    if (node->op == IR_ZERO_EXTEND && narrow.type == TYPE_I32 && fold_is_not_negative(self, node->a))
        node->flags |= IR_NOT_NEGATIVE;
    return NONE;
}

static bool is_small_scalar(type_id type)
{
    return !type_is_aggregate(type) && !type_lanes(type) && type_width(type) <= 64;
}

ir_value fold_conversion(folder *self, ir_node *node)
{
    ir_node operand = fold_at(self, node->a);
    if (operand.op == IR_UNDEFINED && (node->op == IR_TRUNCATE || node->op == IR_BITCAST))
        return fold_undefined(self, node->type);
    if (is_small_scalar(node->type) && is_small_scalar(operand.type) &&
        (operand.op == IR_CONSTANT || operand.op == IR_UNDEFINED))
        return fold_constant(self, node->type,
                             ir_evaluate_cast(node->op, type_width(operand.type), 64, ir_constant_of(&operand)));
    if (node->op == IR_FREEZE)
        return operand.op == IR_FREEZE || operand.op == IR_ADDRESS || operand.op == IR_ALLOCA ? node->a : NONE;
    if (node->op == IR_BITCAST)
        return operand.op == IR_BITCAST ? fold_cast(self, IR_BITCAST, node->type, operand.a) : NONE;
    if (type_lanes(node->type))
        return NONE;
    return node->op == IR_TRUNCATE ? truncation(self, node) : widening(self, node);
}

static ir_value offset(folder *self, const ir_node *node)
{
    ir_node base = fold_at(self, node->a);
    int64_t sum = (int64_t)(int32_t)node->c + (int32_t)base.c;
    if (!node->c)
        return node->a;
    if (base.op == IR_CONSTANT)
        return fold_with(self, IR_ADD, node->a, (int32_t)node->c);
    if ((base.op != IR_OFFSET && base.op != IR_ADDRESS) || !fits_signed(sum, 32))
        return NONE;
    base.c = (uint32_t)sum;
    return base.op == IR_OFFSET ? fold_node(self, base) : fold_floating(self, base);
}

static ir_value indexed(folder *self, ir_value base, ir_value index, int64_t scale)
{
    return fold_node(
        self, (ir_node){.op = IR_INDEX, .type = fold_type(self, base), .a = base, .b = index, .c = (uint32_t)scale});
}

static bool shift_keeps_sign(const folder *self, const ir_node *shift, unsigned count)
{
    unsigned width = type_width(shift->type);
    return count < width && type_has_facts(shift->type) &&
           ((shift->flags & IR_NO_SIGNED_WRAP) || fits_unsigned(fold_possible_bits(self, shift->a), width - count - 1));
}

/* Constants move to the outside of an address, where they tell accesses apart. */
static ir_value index_address(folder *self, const ir_node *node)
{
    enum { SMALL_BITS = 15 };
    ir_node base = fold_at(self, node->a);
    ir_node index = fold_at(self, node->b);
    int64_t scale = (int32_t)node->c;
    ir_value inner;
    int64_t constant;
    if (fold_is_constant(self, node->b, &constant) && fits_signed(constant, 32) && fits_signed(constant * scale, 32))
        return fold_offset(self, node->a, constant * scale);
    if (base.op == IR_OFFSET && fits_signed((int32_t)base.c, SMALL_BITS))
        return fold_offset(self, indexed(self, base.a, node->b, scale), (int32_t)base.c);
    if (index.op == IR_SIGN_EXTEND && index.type == node->type && fold_width(self, index.a) == 32)
        return indexed(self, node->a, index.a, scale);
    bool is_whole = index.type == node->type;
    if (fold_matches(self, node->b, IR_ADD, &inner, &constant) && (is_whole || (index.flags & IR_NO_SIGNED_WRAP)) &&
        fits_signed(constant, SMALL_BITS) && fits_signed(constant * scale, SMALL_BITS))
        return fold_offset(self, indexed(self, node->a, inner, scale), constant * scale);
    if (fold_matches(self, node->b, IR_SHL, &inner, &constant) && !is_whole && (uint64_t)constant < SMALL_BITS &&
        fits_signed(scale, SMALL_BITS) && shift_keeps_sign(self, &index, (unsigned)constant))
        return indexed(self, node->a, inner, scale * (1 << constant));
    if (!is_whole || !(index.flags & IR_EXACT))
        return NONE;
    /* A difference of addresses that indexes another array need not be divided and multiplied again. */
    if (fold_matches(self, node->b, IR_ASHR, &inner, &constant) && (uint64_t)constant < 31 &&
        scale % (1 << constant) == 0)
        return indexed(self, node->a, inner, scale / (1 << constant));
    if (fold_matches(self, node->b, IR_SDIV, &inner, &constant) && constant > 0 && scale % constant == 0)
        return indexed(self, node->a, inner, scale / constant);
    return NONE;
}

ir_value fold_address(folder *self, const ir_node *node)
{
    return node->op == IR_OFFSET ? offset(self, node) : index_address(self, node);
}
