/* Lowers arithmetic, shifts and comparisons on integers that take several registers, such as i64 on o32. */
#include "lower/legalise/legaliser.h"

/* The code for a product grows with the square of the width. */
enum { WIDEST_PRODUCT = 16384 };

static ir_value zero_word(legaliser *self)
{
    return legal_constant(self->builder, self->word, 0);
}

static ir_value is_below(legaliser *self, ir_value left, ir_value right)
{
    return legal_resize(self->builder, legal_compare(self->builder, IR_ULT, left, right), self->word, true);
}

static ir_value sign_word(legaliser *self, ir_value value)
{
    return legal_with_constant(self->builder, IR_ASHR, value, type_width(self->word) - 1);
}

/* Adds or subtracts, and adds what is carried or borrowed to `carry`. */
static ir_value add_words(legaliser *self, ir_op op, ir_value left, ir_value right, ir_value *carry)
{
    legal_builder *builder = self->builder;
    ir_value result = legal_binary(builder, op, left, right);
    if (legal_equals(builder, right, 0) || (op == IR_ADD && legal_equals(builder, left, 0)))
        return result;
    /* Either operand shows the carry, and a sum that goes round a loop is best overwritten. */
    ir_value other =
        legal_node(builder, left)->op == IR_PHI && legal_node(builder, right)->op != IR_CONSTANT ? right : left;
    ir_value carried = op == IR_SUB                       ? is_below(self, left, right)
                       : legal_equals(builder, right, 1)  ? is_below(self, result, right)
                       : legal_equals(builder, right, -1) ? is_below(self, zero_word(self), left)
                                                          : is_below(self, result, other);
    *carry = legal_binary(builder, IR_ADD, *carry, carried);
    return result;
}

static run add(legaliser *self, ir_op op, run left, run right)
{
    /* Subtracting a small number takes a step less than adding its high word of ones. */
    int64_t low;
    if (op == IR_ADD && count_parts(self, left.type) == 2 && legal_equals(self->builder, part(self, right, 1), -1) &&
        legal_is_constant(self->builder, part(self, right, 0), &low) && low < 0 && low > INT16_MIN)
        return add(self, IR_SUB, left, run_integer(self, left.type, -low));
    run result = run_new(self, left.type);
    ir_value carry = zero_word(self);
    for (uint32_t i = 0, count = count_parts(self, left.type); i < count; i++) {
        ir_value carry_in = carry;
        carry = zero_word(self);
        ir_value sum = add_words(self, op, part(self, left, i), part(self, right, i), &carry);
        set_part(self, result, i, add_words(self, op, sum, carry_in, &carry));
    }
    return result;
}

/* Whether a value of two words is its low word, sign-extended. */
static bool is_signed_word(legaliser *self, run value)
{
    ir_value low = part(self, value, 0);
    ir_value high = part(self, value, 1);
    ir_value inner;
    int64_t constant;
    if (legal_is_constant(self->builder, low, &constant))
        return legal_equals(self->builder, high, constant >> 63);
    if (legal_equals(self->builder, high, 0))
        return legal_fits_unsigned(self->builder, low, type_width(self->word) - 1);
    if (!legal_matches(self->builder, high, IR_ASHR, &inner, &constant) || constant != type_width(self->word) - 1)
        return false;
    return inner == low ||
           (legal_node(self->builder, low)->op == IR_ASHR && legal_node(self->builder, low)->a == inner);
}

static run multiply(legaliser *self, run left, run right)
{
    legal_builder *builder = self->builder;
    uint32_t count = count_parts(self, left.type);
    if (type_width(left.type) > WIDEST_PRODUCT)
        REFUSE(self, "a multiplication of %u bits is wider than the limit of %d", type_width(left.type),
               WIDEST_PRODUCT);
    bool is_signed = count == 2 && is_signed_word(self, left) && is_signed_word(self, right);
    run result = run_integer(self, left.type, 0);
    for (uint32_t i = 0; i < (is_signed ? 1 : count); i++) {
        ir_value carry = zero_word(self);
        for (uint32_t j = 0; i + j < count; j++) {
            ir_value first = part(self, left, i);
            ir_value second = is_signed && j ? zero_word(self) : part(self, right, j);
            ir_value high =
                i + j + 1 < count ? legal_multiply_high(builder, first, second, is_signed) : zero_word(self);
            /* The low word comes with the high one, so it is not worth finding another way. */
            ir_value low = legal_equals(builder, high, 0) ? legal_binary(builder, IR_MUL, first, second)
                                                          : legal_plain(builder, IR_MUL, first, second);
            low = add_words(self, IR_ADD, low, carry, &high);
            set_part(self, result, i + j, add_words(self, IR_ADD, low, part(self, result, i + j), &high));
            carry = high;
        }
    }
    return result;
}

/* Whether the value is the whole product of two words, made in this block for one reader alone. */
static bool is_fresh_product(legaliser *self, ir_value source, run value)
{
    const ir_node *low = legal_node(self->builder, part(self, value, 0));
    const ir_node *high = legal_node(self->builder, part(self, value, 1));
    return low->op == IR_MUL && high->op == IR_MULTIPLY_HIGH && low->block == self->builder->block &&
           ((low->a == high->a && low->b == high->b) || (low->a == high->b && low->b == high->a)) &&
           ir_node_at(self->source, source)->op == IR_MUL && has_one_reader(self, source);
}

run wide_accumulate(legaliser *self, const ir_node *node, run left, run right)
{
    legal_builder *builder = self->builder;
    if (self->word != TYPE_I32 || !builder->optimises || !target_has(self->target, HAS_MADD))
        return no_result();
    /* Of two products, the earlier one is in HI and LO already. */
    bool is_left = node->op == IR_ADD && is_fresh_product(self, node->a, left);
    bool is_right = is_fresh_product(self, node->b, right) && !(is_left && part(self, left, 0) > part(self, right, 0));
    run addend = is_right ? left : right;
    /* A single word is as quickly added, and a chain of carries need not wait for the multiplier. */
    if (!(is_left || is_right) || legal_node(builder, part(self, addend, 1))->op == IR_CONSTANT)
        return no_result();
    ir_node sum = *legal_node(builder, part(self, is_right ? right : left, 1));
    sum.op = IR_ACCUMULATE;
    sum.variant = (sum.variant ? ACCUMULATES_SIGNED : 0) | (node->op == IR_SUB ? ACCUMULATES_NEGATED : 0);
    sum.c = legal_pure(builder, (ir_node){.op = IR_PAIR, .a = part(self, addend, 0), .b = part(self, addend, 1)});
    run result = run_new(self, TYPE_I64);
    set_part(self, result, 0, legal_pure(builder, sum));
    sum.variant |= GIVES_HIGH_WORD;
    set_part(self, result, 1, legal_pure(builder, sum));
    return result;
}

typedef struct shifter {
    ir_op op;
    uint32_t count;
    ir_value fill; /* what lies beyond the end that bits come from */
} shifter;

/* The word that is `distance` words upstream of word `index`. */
static ir_value upstream(const legaliser *self, const shifter *shift, run value, uint32_t index, uint32_t distance)
{
    uint32_t from = shift->op == IR_SHL ? index - distance : index + distance;
    return from < shift->count ? part(self, value, from) : shift->fill;
}

/* Shifts each word by less than a word, taking in bits from its neighbour.  The counts may be constants. */
static run shift_bits(legaliser *self, const shifter *shift, run value, ir_value bits)
{
    legal_builder *builder = self->builder;
    ir_op along = shift->op == IR_SHL ? IR_SHL : IR_LSHR;
    ir_op against = shift->op == IR_SHL ? IR_LSHR : IR_SHL;
    ir_value rest = legal_with_constant(builder, IR_XOR, bits, type_width(self->word) - 1);
    run result = run_new(self, value.type);
    for (uint32_t i = 0; i < shift->count; i++) {
        ir_value own = part(self, value, i);
        ir_value neighbour = upstream(self, shift, value, i, 1);
        bool is_last = shift->op != IR_SHL && i + 1 == shift->count;
        if (is_last || (shift->op == IR_ASHR && neighbour == sign_word(self, own))) {
            set_part(self, result, i, own == shift->fill ? own : legal_binary(builder, shift->op, own, bits));
            continue;
        }
        /* Two steps, because a shift by a whole word is a shift by nothing. */
        ir_value taken = legal_binary(builder, against, legal_with_constant(builder, against, neighbour, 1), rest);
        set_part(self, result, i, legal_binary(builder, IR_OR, legal_binary(builder, along, own, bits), taken));
    }
    return result;
}

static run shift_words(legaliser *self, const shifter *shift, run value, uint32_t distance)
{
    run result = run_new(self, value.type);
    for (uint32_t i = 0; i < shift->count; i++)
        set_part(self, result, i, upstream(self, shift, value, i, distance));
    return result;
}

static run shift(legaliser *self, ir_op op, run value, ir_value amount)
{
    legal_builder *builder = self->builder;
    unsigned word_bits = type_width(self->word);
    shifter shift = {op, count_parts(self, value.type), zero_word(self)};
    if (op != IR_SHL)
        value = integer_extended(self, value, op == IR_ASHR);
    if (op == IR_ASHR)
        shift.fill = sign_word(self, part(self, value, shift.count - 1));
    int64_t constant;
    if (legal_is_constant(builder, amount, &constant)) {
        value = shift_words(self, &shift, value, (uint32_t)MIN((uint64_t)constant / word_bits, shift.count));
        return constant % word_bits
                   ? shift_bits(self, &shift, value, legal_with_constant(builder, IR_AND, amount, word_bits - 1))
                   : value;
    }
    value = shift_bits(self, &shift, value, amount);
    for (uint32_t distance = 1; distance < shift.count; distance *= 2) {
        ir_value is_further = legal_with_constant(builder, IR_AND, amount, (int64_t)distance * word_bits);
        value = run_select(self, is_further, shift_words(self, &shift, value, distance), value);
    }
    return value;
}

/* The position of a constant's only bit, or NONE. */
static uint32_t single_bit_of(legaliser *self, run value)
{
    uint32_t position = NONE;
    for (uint32_t i = count_parts(self, value.type); i--;) {
        int64_t constant;
        if (!legal_is_constant(self->builder, part(self, value, i), &constant))
            return NONE;
        uint64_t bits = (uint64_t)constant & low_mask(type_width(self->word));
        if (bits && (position != NONE || !is_power_of_two(bits)))
            return NONE;
        if (bits)
            position = i * type_width(self->word) + trailing_zeros(bits);
    }
    return position;
}

static run divide_by_power(legaliser *self, ir_op op, run value, uint32_t power)
{
    unsigned width = type_width(value.type);
    run rounded = value;
    if ((op == IR_SDIV || op == IR_SREM) && power) {
        run bias = integer_with(self, IR_LSHR, integer_with(self, IR_ASHR, value, width - 1), width - power);
        rounded = integer_binary(self, IR_ADD, value, bias);
    }
    run quotient = integer_with(self, op == IR_SDIV ? IR_ASHR : IR_LSHR, rounded, power);
    if (op == IR_SDIV || op == IR_UDIV)
        return quotient;
    return integer_binary(self, IR_SUB, value, integer_with(self, IR_SHL, quotient, power));
}

/* Wider divisions have been written out as loops. */
static run divide(legaliser *self, ir_op op, run left, run right)
{
    bool is_signed = op == IR_SDIV || op == IR_SREM;
    type_id whole = type_integer(2 * type_width(self->word));
    uint32_t power = single_bit_of(self, integer_extended(self, right, false));
    if (power < type_width(left.type) - 1)
        return divide_by_power(self, op, left, power);
    if (type_width(left.type) > type_width(whole))
        REFUSE(self, "a division of %u bits is not supported here", type_width(left.type));
    run arguments[2];
    arguments[0] = integer_resize(self, left, whole, is_signed);
    arguments[1] = integer_resize(self, right, whole, is_signed);
    if (legal_equals(self->builder, part(self, arguments[0], 1), 0) &&
        legal_equals(self->builder, part(self, arguments[1], 1), 0)) {
        run result = integer_binary(self, ir_op_is(op, TRAIT_REMAINDER) ? IR_UREM : IR_UDIV, (run){self->word, left.at},
                                    (run){self->word, right.at});
        return integer_resize(self, result, left.type, false);
    }
    runtime_routine routine = runtime_for_division(op, whole);
    return integer_resize(self, call_runtime(self, routine, whole, arguments, 2), left.type, is_signed);
}

run wide_binary(legaliser *self, ir_op op, run left, run right)
{
    switch (op) {
    case IR_ADD:
    case IR_SUB: return add(self, op, left, right);
    case IR_MUL: return multiply(self, left, right);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return shift(self, op, left, part(self, right, 0));
    case IR_AND:
    case IR_OR:
    case IR_XOR: break;
    default: return divide(self, op, left, right);
    }
    run result = run_new(self, left.type);
    for (uint32_t i = 0, count = count_parts(self, left.type); i < count; i++)
        set_part(self, result, i, legal_binary(self->builder, op, part(self, left, i), part(self, right, i)));
    return result;
}

ir_value wide_compare(legaliser *self, ir_condition condition, run left, run right)
{
    legal_builder *builder = self->builder;
    uint32_t count = count_parts(self, left.type);
    left = integer_extended(self, left, ir_is_signed(condition));
    right = integer_extended(self, right, ir_is_signed(condition));
    if (condition <= IR_NE) {
        ir_value difference = zero_word(self);
        for (uint32_t i = 0; i < count; i++)
            difference = legal_binary(builder, IR_OR, difference,
                                      legal_binary(builder, IR_XOR, part(self, left, i), part(self, right, i)));
        return legal_compare(builder, condition, difference, zero_word(self));
    }
    /* Each word decides, unless it is equal and leaves that to the words below. */
    ir_condition strict = condition & ~1U;
    ir_value result = legal_constant(builder, TYPE_I32, 0);
    for (uint32_t i = 0; i < count; i++) {
        ir_condition own = ir_is_signed(strict) && i + 1 < count ? strict + (IR_ULT - IR_LT) : strict;
        ir_value decided = legal_compare(builder, own, part(self, left, i), part(self, right, i));
        if (!legal_equals(builder, result, 0)) {
            ir_value difference = legal_binary(builder, IR_XOR, part(self, left, i), part(self, right, i));
            /* Without a conditional move it is shorter to use that equal words give a `decided` of 0. */
            decided =
                target_has(self->target, HAS_INTEGER_MOVE)
                    ? legal_select(builder, difference, decided, result)
                    : legal_binary(builder, IR_OR, decided,
                                   legal_select(builder, difference, legal_constant(builder, TYPE_I32, 0), result));
        }
        result = decided;
    }
    return legal_with_constant(builder, IR_XOR, result, condition & 1);
}
