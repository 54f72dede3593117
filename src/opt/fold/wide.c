/* Rules for 64-bit division on 32-bit processors, where it is a slow call of the run-time library.  That call also
 * branches on its operands, which may be secrets.  The rules make code larger, so they wait until inlining is over. */
#include "opt/fold/folder.h"

#include "base/reciprocal.h"

static ir_value high_product(folder *self, ir_value value, uint64_t factor)
{
    type_id wide = type_integer(128);
    ir_value left = fold_cast(self, IR_ZERO_EXTEND, wide, value);
    ir_value right = fold_cast(self, IR_ZERO_EXTEND, wide, fold_constant(self, TYPE_I64, (int64_t)factor));
    ir_value count = fold_cast(self, IR_ZERO_EXTEND, wide, fold_constant(self, TYPE_I64, 64));
    return fold_cast(self, IR_TRUNCATE, TYPE_I64,
                     fold_binary(self, IR_LSHR, fold_binary(self, IR_MUL, left, right), count));
}

static ir_value quotient_by_constant(folder *self, ir_value value, uint64_t divisor)
{
    if (is_power_of_two(divisor))
        return fold_with(self, IR_LSHR, value, trailing_zeros(divisor));
    if (divisor > INT64_MAX)
        return fold_cast(self, IR_ZERO_EXTEND, TYPE_I64, fold_compare_with(self, IR_UGE, value, (int64_t)divisor));
    reciprocal magic = find_reciprocal(divisor, 64, 64);
    ir_value high = high_product(self, value, magic.multiplier);
    if (!magic.overflows)
        return fold_with(self, IR_LSHR, high, magic.shift);
    ir_value half = fold_with(self, IR_LSHR, fold_binary(self, IR_SUB, value, high), 1);
    return fold_with(self, IR_LSHR, fold_binary(self, IR_ADD, half, high), magic.shift - 1);
}

/* `sign` is 0 or -1. */
static ir_value with_sign(folder *self, ir_value value, ir_value sign)
{
    return fold_binary(self, IR_SUB, fold_binary(self, IR_XOR, value, sign), sign);
}

static ir_value signed_quotient_by_constant(folder *self, ir_value value, uint64_t magnitude, bool is_negative)
{
    ir_value sign = fold_with(self, IR_ASHR, value, 63);
    ir_value quotient = quotient_by_constant(self, with_sign(self, value, sign), magnitude);
    return with_sign(self, quotient, is_negative ? fold_with(self, IR_XOR, sign, -1) : sign);
}

static bool is_quotient_of(const ir_node *node, ir_op quotient, const ir_node *remainder)
{
    return node->op == quotient && node->a == remainder->a && node->b == remainder->b;
}

/* Whether the quotient has been made already, or soon follows the remainder that is being copied. */
static bool has_twin_quotient(folder *self, ir_op quotient, const ir_node *remainder)
{
    enum { REACH = 32 };
    const ir_function *old = self->owner->ir;
    unsigned distance = 0;
    for (ir_value value = self->original; value != NONE && distance < REACH; value = ir_node_at(old, value)->next) {
        if (is_quotient_of(ir_node_at(old, value), quotient, ir_node_at(old, self->original)))
            return true;
        distance += ir_node_at(old, value)->op != IR_BINDING;
    }
    return fold_has_numbered(
        self, (ir_node){.op = (uint8_t)quotient, .type = remainder->type, .a = remainder->a, .b = remainder->b});
}

ir_value fold_wide_division(folder *self, const ir_node *node)
{
    const opt_function *owner = self->owner;
    if (node->type != TYPE_I64 || target_word_size(owner->target) != 4 || !owner->is_past_inlining)
        return NONE;
    int64_t divisor = 0;
    bool is_signed = ir_has_trait(node, TRAIT_SIGNED), is_constant = fold_is_constant(self, node->b, &divisor);
    uint64_t magnitude = is_signed && divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor;
    /* The back end shifts for a positive power of two. */
    bool is_left_alone = magnitude < 2 || (divisor > 0 && is_power_of_two(magnitude));
    bool is_expanded = is_constant && !is_left_alone && !owner->optimises_size;
    if (!ir_has_trait(node, TRAIT_REMAINDER)) {
        return !is_expanded ? NONE
               : is_signed  ? signed_quotient_by_constant(self, node->a, magnitude, divisor < 0)
                            : quotient_by_constant(self, node->a, magnitude);
    }
    ir_op op = node->op == IR_UREM ? IR_UDIV : IR_SDIV;
    if (!is_expanded && !has_twin_quotient(self, op, node))
        return NONE;
    return fold_binary(self, IR_SUB, node->a,
                       fold_binary(self, IR_MUL, fold_binary(self, op, node->a, node->b), node->b));
}
