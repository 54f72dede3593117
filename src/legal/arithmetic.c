/* Builds integer arithmetic.  It folds constants, applies algebraic identities, uses known bits to drop needless masks
 * and extensions, and recognises the patterns of `ext`, `ins`, `seb`, `seh` and `nor`. */
#include "legal/builder.h"

#include "ir/evaluate.h"

static unsigned width_of(const legal_builder *builder, ir_value value)
{
    return type_width(legal_type(builder, value));
}

static bool has_bit_fields(const legal_builder *builder)
{
    return target_has(builder->target, HAS_RELEASE2);
}

static ir_value plain_with(legal_builder *builder, ir_op op, ir_value left, int64_t right)
{
    return legal_plain(builder, op, left, legal_constant(builder, legal_type(builder, left), right));
}

ir_value legal_only_bits(legal_builder *builder, ir_value value, uint64_t needed)
{
    enum { FARTHEST = 16 };
    for (unsigned steps = 0; steps < FARTHEST; steps++) {
        const ir_node *node = legal_node(builder, value);
        ir_value inner;
        int64_t constant;
        bool is_idle = false;
        if (legal_matches(builder, value, IR_AND, &inner, &constant))
            is_idle = !(~(uint64_t)constant & needed);
        else if (node->op == IR_OR || node->op == IR_XOR)
            is_idle = !(legal_possible_bits(builder, node->b) & needed);
        else if (node->op == IR_EXTEND_BITS)
            is_idle = fits_unsigned(needed, node->c);
        if (!is_idle)
            break;
        value = inner;
    }
    return value;
}

static ir_value add_constant(legal_builder *builder, ir_value value, int64_t addend)
{
    ir_node node = *legal_node(builder, value);
    ir_value inner;
    int64_t earlier;
    if ((node.op == IR_ADDRESS || node.op == IR_SLOT) && !node.variant && fits_signed(addend, 31) &&
        fits_signed((int32_t)node.c + addend, 31)) {
        node.c += (uint32_t)addend;
        return legal_floating(builder, node);
    }
    if (legal_matches(builder, value, IR_ADD, &inner, &earlier)) {
        int64_t sum = sign_extend((uint64_t)earlier + (uint64_t)addend, type_width(node.type));
        if (fits_signed(sum, 16) || !fits_signed(addend, 16))
            return sum ? plain_with(builder, IR_ADD, inner, sum) : inner;
    }
    return plain_with(builder, IR_ADD, value, addend);
}

static ir_value and_constant(legal_builder *builder, ir_value value, int64_t mask)
{
    uint64_t all = low_mask(width_of(builder, value));
    if (legal_possible_bits(builder, value) & all & ~(uint64_t)mask)
        value = legal_only_bits(builder, value, (uint64_t)mask & all);
    uint64_t possible = legal_possible_bits(builder, value) & all;
    if (!(possible & ~(uint64_t)mask))
        return value;
    if (!(possible & (uint64_t)mask))
        return legal_constant(builder, legal_type(builder, value), 0);

    ir_value inner;
    int64_t constant;
    if (legal_matches(builder, value, IR_AND, &inner, &constant) && fits_unsigned((uint64_t)(constant & mask), 16))
        return and_constant(builder, inner, constant & mask);
    unsigned size = 64 - leading_zeros((uint64_t)mask & possible);
    if (!(possible & low_mask(size) & ~(uint64_t)mask)) {
        mask = (int64_t)low_mask(size);
        if (has_bit_fields(builder) &&
            (legal_matches(builder, value, IR_LSHR, &inner, &constant) ||
             legal_matches(builder, value, IR_ASHR, &inner, &constant)) &&
            constant + size <= width_of(builder, value))
            return legal_pure(builder, (ir_node){.op = IR_EXTRACT_BITS,
                                                 .type = legal_type(builder, value),
                                                 .a = inner,
                                                 .b = (uint32_t)constant,
                                                 .c = size});
    } else if (size <= 16) {
        mask &= (int64_t)low_mask(16);
    }
    return plain_with(builder, IR_AND, value, mask);
}

static ir_value xor_constant(legal_builder *builder, ir_value value, int64_t bits)
{
    ir_node node = *legal_node(builder, value);
    ir_value inner;
    int64_t earlier;
    if (legal_matches(builder, value, IR_XOR, &inner, &earlier))
        return legal_with_constant(builder, IR_XOR, inner, earlier ^ bits);
    if (bits == 1 && node.op == IR_COMPARE)
        return legal_compare(builder, ir_invert(node.variant), node.a, node.b);
    if (bits == 1 && node.op == IR_FCOMPARE) {
        node.variant ^= IR_ANY_OUTCOME;
        return legal_pure(builder, node);
    }
    if (bits == -1 && node.op == IR_OR && legal_node(builder, node.b)->op != IR_CONSTANT)
        return legal_plain(builder, IR_NOR, node.a, node.b);
    return plain_with(builder, IR_XOR, value, bits);
}

static ir_value shift_right(legal_builder *builder, ir_op op, ir_value value, unsigned count)
{
    unsigned width = width_of(builder, value);
    ir_value inner;
    int64_t earlier;
    if (legal_fits_unsigned(builder, value, count))
        return legal_constant(builder, legal_type(builder, value), 0);
    if (legal_fits_unsigned(builder, value, width - 1))
        op = IR_LSHR;
    if (legal_matches(builder, value, op, &inner, &earlier) && earlier + count < width)
        return plain_with(builder, op, inner, earlier + count);
    if (legal_matches(builder, value, IR_SHL, &inner, &earlier) && earlier == count) {
        if (op == IR_LSHR && (has_bit_fields(builder) || width - count <= 16))
            return legal_zero_extend_bits(builder, inner, width - count);
        if (op == IR_ASHR)
            return legal_sign_extend_bits(builder, inner, width - count);
    }
    if (op == IR_LSHR && legal_matches(builder, value, IR_AND, &inner, &earlier) && earlier > 0 &&
        is_power_of_two(((uint64_t)earlier >> count) + 1) &&
        (has_bit_fields(builder) || earlier >> count <= UINT16_MAX))
        return and_constant(builder, shift_right(builder, op, inner, count), earlier >> count);
    return plain_with(builder, op, value, count);
}

static ir_value shift_left(legal_builder *builder, ir_value value, unsigned count)
{
    unsigned width = width_of(builder, value);
    ir_value inner;
    int64_t earlier;
    value = legal_only_bits(builder, value, low_mask(width - count));
    if (legal_matches(builder, value, IR_SHL, &inner, &earlier) && earlier + count < width)
        return plain_with(builder, IR_SHL, inner, earlier + count);
    if (legal_matches(builder, value, IR_LSHR, &inner, &earlier) ||
        legal_matches(builder, value, IR_ASHR, &inner, &earlier)) {
        if (earlier <= count && !(legal_possible_bits(builder, inner) & low_mask((unsigned)earlier)))
            return legal_with_constant(builder, IR_SHL, inner, count - earlier);
    }
    return plain_with(builder, IR_SHL, value, count);
}

static ir_value shift_constant(legal_builder *builder, ir_op op, ir_value value, unsigned count)
{
    if (!count)
        return value;
    if (op == IR_ROTATE)
        return plain_with(builder, op, value, count);
    return op == IR_SHL ? shift_left(builder, value, count) : shift_right(builder, op, value, count);
}

static ir_value division(legal_builder *builder, ir_op op, ir_value left, ir_value right)
{
    return legal_numbered(builder,
                          &(ir_node){.op = (uint8_t)op, .type = legal_type(builder, left), .a = left, .b = right});
}

ir_value legal_with_constant(legal_builder *builder, ir_op op, ir_value left, int64_t right)
{
    type_id type = legal_type(builder, left);
    unsigned width = type_width(type);
    right = sign_extend(op == IR_SUB ? -(uint64_t)right : (uint64_t)right, width);
    op = op == IR_SUB ? IR_ADD : op;
    if (ir_op_is(op, TRAIT_DIVISION)) {
        ir_value result = legal_divide_by(builder, op, left, right);
        return result != NONE ? result : division(builder, op, left, legal_constant(builder, type, right));
    }
    int64_t constant;
    if (legal_is_constant(builder, left, &constant))
        return legal_constant(builder, type, ir_evaluate(op, width, constant, right));
    switch (op) {
    case IR_ADD: return right ? add_constant(builder, left, right) : left;
    case IR_AND: return and_constant(builder, left, right);
    case IR_XOR: return right ? xor_constant(builder, left, right) : left;
    case IR_OR:
        if (!(legal_possible_bits(builder, left) & ~(uint64_t)right))
            return legal_constant(builder, type, right);
        return right ? plain_with(builder, op, left, right) : left;
    case IR_MUL: {
        ir_value product = legal_multiply_by(builder, left, right);
        return product != NONE ? product : plain_with(builder, op, left, right);
    }
    default: return shift_constant(builder, op, left, (unsigned)right & (width - 1));
    }
}

static ir_value insert_bits(legal_builder *builder, ir_value base, ir_value field, unsigned position, unsigned size)
{
    ir_node node = {
        .op = IR_INSERT_BITS, .variant = (uint8_t)size, .type = legal_type(builder, base), .a = base, .c = position};
    node.b = legal_only_bits(builder, field, low_mask(size));
    return legal_pure(builder, node);
}

/* (base & ~mask) | field, where the field lies within the mask, is one instruction. */
static ir_value insert_field(legal_builder *builder, ir_value cleared, ir_value field)
{
    unsigned width = width_of(builder, cleared);
    ir_value base;
    ir_value inner;
    int64_t kept;
    int64_t constant;
    if (!legal_matches(builder, cleared, IR_AND, &base, &kept))
        return NONE;
    uint64_t mask = ~(uint64_t)kept & low_mask(width);
    unsigned position = trailing_zeros(mask);
    if (!is_power_of_two((mask >> position) + 1) || (legal_possible_bits(builder, field) & low_mask(width) & ~mask))
        return NONE;
    field = legal_only_bits(builder, field, mask);
    if (position) {
        if (!legal_matches(builder, field, IR_SHL, &inner, &constant) || constant != position)
            return NONE;
        field = inner;
    }
    return insert_bits(builder, base, field, position, count_ones(mask));
}

/* So is base | field << position, if the base has no bits where the field goes. */
static ir_value insert_shifted(legal_builder *builder, ir_value base, ir_value shifted)
{
    ir_value field;
    int64_t position;
    if (!legal_matches(builder, shifted, IR_SHL, &field, &position) ||
        legal_node(builder, base)->block != builder->block)
        return NONE;
    uint64_t bits = legal_possible_bits(builder, shifted) & low_mask(width_of(builder, base));
    unsigned size = 64 - leading_zeros(bits >> position);
    if (!size || (legal_possible_bits(builder, base) & low_mask(size) << position))
        return NONE;
    return insert_bits(builder, base, field, (unsigned)position, size);
}

static ir_value simplify_or(legal_builder *builder, ir_value left, ir_value right)
{
    ir_value inserted = NONE;
    for (unsigned rule = 0; rule < 4 && inserted == NONE && has_bit_fields(builder); rule++)
        inserted =
            (rule < 2 ? insert_field : insert_shifted)(builder, rule % 2 ? right : left, rule % 2 ? left : right);
    return inserted;
}

static bool is_negation(const legal_builder *builder, ir_value value)
{
    const ir_node *node = legal_node(builder, value);
    return node->op == IR_SUB && legal_equals(builder, node->a, 0);
}

/* Returns NONE if no rule applies. */
static ir_value simplify(legal_builder *builder, ir_op op, ir_value left, ir_value right)
{
    switch (op) {
    case IR_ADD:
        if (is_negation(builder, right))
            return legal_binary(builder, IR_SUB, left, legal_node(builder, right)->b);
        return is_negation(builder, left) ? legal_binary(builder, IR_SUB, right, legal_node(builder, left)->b) : NONE;
    case IR_SUB:
    case IR_XOR: return left == right ? legal_constant(builder, legal_type(builder, left), 0) : NONE;
    case IR_AND: return left == right ? left : NONE;
    case IR_OR: return left == right ? left : simplify_or(builder, left, right);
    case IR_MUL: return NONE;
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
    case IR_ROTATE:
        if (legal_equals(builder, left, 0))
            return left;
        /* The machine reads only the low bits of a count. */
        right = legal_only_bits(builder, right, width_of(builder, left) - 1);
        if (legal_node(builder, right)->op == IR_ZERO_EXTEND || legal_node(builder, right)->op == IR_TRUNCATE)
            right = legal_node(builder, right)->a;
        return legal_plain(builder, op, left, right);
    default: return division(builder, op, left, right);
    }
}

ir_value legal_binary(legal_builder *builder, ir_op op, ir_value left, ir_value right)
{
    int64_t constant;
    bool commutes = ir_ops[op].traits & TRAIT_COMMUTES;
    if (legal_is_constant(builder, right, &constant))
        return legal_with_constant(builder, op, left, constant);
    if (commutes && legal_is_constant(builder, left, &constant))
        return legal_with_constant(builder, op, right, constant);
    ir_value simpler = simplify(builder, op, left, right);
    if (simpler != NONE)
        return simpler;
    return commutes && left > right ? legal_plain(builder, op, right, left) : legal_plain(builder, op, left, right);
}

ir_value legal_without_wrap(legal_builder *builder, ir_op op, ir_value left, ir_value right)
{
    ir_value first_new = builder->function->nodes.count;
    ir_value result = legal_binary(builder, op, left, right);
    ir_node *node = ir_node_at(builder->function, result);
    /* An older node also stands for operations that may wrap. */
    if (result >= first_new && node->op == op && MIN(node->a, node->b) == MIN(left, right) &&
        MAX(node->a, node->b) == MAX(left, right))
        node->flags |= IR_NO_SIGNED_WRAP;
    return result;
}

ir_value legal_multiply_high(legal_builder *builder, ir_value left, ir_value right, bool is_signed)
{
    type_id type = legal_type(builder, left);
    if (legal_equals(builder, left, 0) || legal_equals(builder, right, 0))
        return legal_constant(builder, type, 0);
    return legal_pure(builder,
                      (ir_node){.op = IR_MULTIPLY_HIGH, .variant = is_signed, .type = type, .a = left, .b = right});
}

/* A load that extends the other way costs no more than an extension, and usually replaces the first load. */
static ir_value reload_extended(legal_builder *builder, ir_value value, unsigned bits, type_id type, bool is_signed)
{
    ir_node load = *legal_node(builder, value);
    if (load.op != IR_LOAD || 8 * ir_access_size(&load) != bits || (load.flags & (IR_VOLATILE | IR_ATOMIC)) ||
        load.alignment < (load.variant & ACCESS_SIZE_MASK))
        return NONE;
    load.variant = (load.variant & ACCESS_SIZE_MASK) | (is_signed ? ACCESS_SIGNED : 0);
    load.type = type;
    if (load.next != NONE) {
        const ir_node *next = legal_node(builder, load.next);
        if (next->op == IR_LOAD && next->variant == load.variant && next->type == load.type && next->a == load.a &&
            next->c == load.c && next->flags == load.flags)
            return load.next;
    }
    ir_value twin = legal_detached(builder, load);
    ir_node_at(builder->function, twin)->location = load.location;
    legal_insert_after(builder, value, twin);
    return twin;
}

ir_value legal_zero_extend_bits(legal_builder *builder, ir_value value, unsigned bits)
{
    if (bits >= width_of(builder, value) || legal_fits_unsigned(builder, value, bits))
        return value;
    return legal_with_constant(builder, IR_AND, value, (int64_t)low_mask(bits));
}

ir_value legal_sign_extend_bits(legal_builder *builder, ir_value value, unsigned bits)
{
    type_id type = legal_type(builder, value);
    int64_t constant;
    if (legal_fits_signed(builder, value, bits))
        return value;
    if (legal_is_constant(builder, value, &constant))
        return legal_constant(builder, type, sign_extend((uint64_t)constant, bits));
    if (bits == 1 && legal_fits_unsigned(builder, value, 1))
        return legal_binary(builder, IR_SUB, legal_constant(builder, type, 0), value);
    value = legal_only_bits(builder, value, low_mask(bits));
    if (legal_fits_signed(builder, value, bits))
        return value;
    ir_value reloaded = reload_extended(builder, value, bits, type, true);
    if (reloaded != NONE)
        return reloaded;
    if (bits == 32)
        return legal_resize(builder, legal_resize(builder, value, TYPE_I32, true), type, true);
    if (has_bit_fields(builder) && (bits == 8 || bits == 16) && legal_fits_signed(builder, value, 32))
        return legal_pure(builder, (ir_node){.op = IR_EXTEND_BITS, .type = type, .a = value, .c = bits});
    unsigned spare = type_width(type) - bits;
    return plain_with(builder, IR_ASHR, shift_left(builder, value, spare), spare);
}

static ir_value truncate_word(legal_builder *builder, ir_value value)
{
    value = legal_only_bits(builder, value, low_mask(32));
    const ir_node *node = legal_node(builder, value);
    if (node->op == IR_SIGN_EXTEND || node->op == IR_ZERO_EXTEND)
        return node->a;
    return legal_unary(builder, IR_TRUNCATE, TYPE_I32, value);
}

ir_value legal_resize(legal_builder *builder, ir_value value, type_id type, bool is_signed)
{
    ir_node node = *legal_node(builder, value);
    if (node.type == type)
        return value;
    if (node.op == IR_CONSTANT)
        return legal_constant(builder, type, is_signed ? ir_constant_of(&node) : node.a);
    if (type == TYPE_I32)
        return truncate_word(builder, value);
    if (!is_signed && !legal_fits_unsigned(builder, value, 31)) {
        ir_value reloaded = reload_extended(builder, value, 32, type, false);
        return reloaded != NONE ? reloaded : legal_unary(builder, IR_ZERO_EXTEND, type, value);
    }
    if (node.op == IR_TRUNCATE && legal_fits_signed(builder, node.a, 32))
        return node.a;
    return legal_unary(builder, IR_SIGN_EXTEND, type, value);
}
