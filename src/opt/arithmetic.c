/* Folding and simplification of integer arithmetic. */
#include "opt/builder.h"

static unsigned width_of(const opt_builder *builder, ir_value value)
{
    return type_width(opt_type(builder, value));
}

static bool has_bit_fields(const opt_builder *builder)
{
    return target_has(builder->target, HAS_RELEASE2);
}

static ir_value plain_with(opt_builder *builder, ir_op op, ir_value left, int64_t right)
{
    return opt_plain(builder, op, left, opt_constant(builder, opt_type(builder, left), right));
}

/* Division is folded by opt_divide_by. */
static uint64_t fold(ir_op op, uint64_t left, uint64_t right, unsigned width)
{
    unsigned count = right & (width - 1);
    uint64_t bits = left & low_mask(width);
    switch (op) {
    case IR_ADD: return left + right;
    case IR_MUL: return left * right;
    case IR_AND: return left & right;
    case IR_OR: return left | right;
    case IR_XOR: return left ^ right;
    case IR_SHL: return left << count;
    case IR_LSHR: return bits >> count;
    case IR_ASHR: return (uint64_t)((int64_t)left >> count);
    default: return bits >> count | bits << (-count & (width - 1));
    }
}

ir_value opt_only_bits(opt_builder *builder, ir_value value, uint64_t needed)
{
    enum { FARTHEST = 16 };
    for (unsigned steps = 0; steps < FARTHEST; steps++) {
        const ir_node *node = opt_node(builder, value);
        ir_value inner;
        int64_t constant;
        bool is_idle = false;
        if (opt_matches(builder, value, IR_AND, &inner, &constant))
            is_idle = !(~(uint64_t)constant & needed);
        else if (node->op == IR_OR || node->op == IR_XOR)
            is_idle = !(opt_possible_bits(builder, node->b) & needed);
        else if (node->op == IR_EXTEND_BITS)
            is_idle = fits_unsigned(needed, node->c);
        if (!is_idle)
            break;
        value = inner;
    }
    return value;
}

static ir_value add_constant(opt_builder *builder, ir_value value, int64_t addend)
{
    ir_node node = *opt_node(builder, value);
    ir_value inner;
    int64_t earlier;
    if ((node.op == IR_ADDRESS || node.op == IR_SLOT) && !node.variant && fits_signed(addend, 31) &&
        fits_signed((int32_t)node.c + addend, 31)) {
        node.c += (uint32_t)addend;
        return opt_floating(builder, node);
    }
    if (opt_matches(builder, value, IR_ADD, &inner, &earlier)) {
        int64_t sum = sign_extend((uint64_t)earlier + (uint64_t)addend, type_width(node.type));
        if (fits_signed(sum, 16) || !fits_signed(addend, 16))
            return sum ? plain_with(builder, IR_ADD, inner, sum) : inner;
    }
    return plain_with(builder, IR_ADD, value, addend);
}

static ir_value and_constant(opt_builder *builder, ir_value value, int64_t mask)
{
    uint64_t all = low_mask(width_of(builder, value));
    if (opt_possible_bits(builder, value) & all & ~(uint64_t)mask)
        value = opt_only_bits(builder, value, (uint64_t)mask & all);
    uint64_t possible = opt_possible_bits(builder, value) & all;
    if (!(possible & ~(uint64_t)mask))
        return value;
    if (!(possible & (uint64_t)mask))
        return opt_constant(builder, opt_type(builder, value), 0);

    ir_value inner;
    int64_t constant;
    if (opt_matches(builder, value, IR_AND, &inner, &constant) && fits_unsigned((uint64_t)(constant & mask), 16))
        return and_constant(builder, inner, constant & mask);
    unsigned size = 64 - leading_zeros((uint64_t)mask & possible);
    if (!(possible & low_mask(size) & ~(uint64_t)mask)) {
        mask = (int64_t)low_mask(size);
        if (has_bit_fields(builder) &&
            (opt_matches(builder, value, IR_LSHR, &inner, &constant) ||
             opt_matches(builder, value, IR_ASHR, &inner, &constant)) &&
            constant + size <= width_of(builder, value))
            return opt_pure(builder, (ir_node){.op = IR_EXTRACT_BITS,
                                               .type = opt_type(builder, value),
                                               .a = inner,
                                               .b = (uint32_t)constant,
                                               .c = size});
    } else if (size <= 16) {
        mask &= (int64_t)low_mask(16);
    }
    return plain_with(builder, IR_AND, value, mask);
}

static ir_value xor_constant(opt_builder *builder, ir_value value, int64_t bits)
{
    ir_node node = *opt_node(builder, value);
    ir_value inner;
    int64_t earlier;
    if (opt_matches(builder, value, IR_XOR, &inner, &earlier))
        return opt_with_constant(builder, IR_XOR, inner, earlier ^ bits);
    if (bits == 1 && node.op == IR_COMPARE)
        return opt_compare(builder, ir_invert(node.variant), node.a, node.b);
    if (bits == 1 && node.op == IR_FCOMPARE) {
        node.variant ^= IR_ANY_OUTCOME;
        return opt_pure(builder, node);
    }
    if (bits == -1 && node.op == IR_OR && opt_node(builder, node.b)->op != IR_CONSTANT)
        return opt_plain(builder, IR_NOR, node.a, node.b);
    return plain_with(builder, IR_XOR, value, bits);
}

static ir_value shift_right(opt_builder *builder, ir_op op, ir_value value, unsigned count)
{
    unsigned width = width_of(builder, value);
    ir_value inner;
    int64_t earlier;
    if (opt_fits_unsigned(builder, value, count))
        return opt_constant(builder, opt_type(builder, value), 0);
    if (opt_fits_unsigned(builder, value, width - 1))
        op = IR_LSHR;
    if (opt_matches(builder, value, op, &inner, &earlier) && earlier + count < width)
        return plain_with(builder, op, inner, earlier + count);
    if (opt_matches(builder, value, IR_SHL, &inner, &earlier) && earlier == count) {
        if (op == IR_LSHR && (has_bit_fields(builder) || width - count <= 16))
            return opt_zero_extend_bits(builder, inner, width - count);
        if (op == IR_ASHR)
            return opt_sign_extend_bits(builder, inner, width - count);
    }
    if (op == IR_LSHR && has_bit_fields(builder) && opt_matches(builder, value, IR_AND, &inner, &earlier) &&
        earlier > 0 && is_power_of_two(((uint64_t)earlier >> count) + 1))
        return and_constant(builder, shift_right(builder, op, inner, count), earlier >> count);
    return plain_with(builder, op, value, count);
}

static ir_value shift_left(opt_builder *builder, ir_value value, unsigned count)
{
    unsigned width = width_of(builder, value);
    ir_value inner;
    int64_t earlier;
    value = opt_only_bits(builder, value, low_mask(width - count));
    if (opt_matches(builder, value, IR_SHL, &inner, &earlier) && earlier + count < width)
        return plain_with(builder, IR_SHL, inner, earlier + count);
    if (opt_matches(builder, value, IR_LSHR, &inner, &earlier) ||
        opt_matches(builder, value, IR_ASHR, &inner, &earlier)) {
        if (earlier <= count && !(opt_possible_bits(builder, inner) & low_mask((unsigned)earlier)))
            return opt_with_constant(builder, IR_SHL, inner, count - earlier);
    }
    return plain_with(builder, IR_SHL, value, count);
}

static ir_value shift_constant(opt_builder *builder, ir_op op, ir_value value, unsigned count)
{
    if (!count)
        return value;
    if (op == IR_ROTATE)
        return plain_with(builder, op, value, count);
    return op == IR_SHL ? shift_left(builder, value, count) : shift_right(builder, op, value, count);
}

static ir_value division(opt_builder *builder, ir_op op, ir_value left, ir_value right)
{
    return opt_numbered(builder, &(ir_node){.op = (uint8_t)op, .type = opt_type(builder, left), .a = left, .b = right});
}

static bool is_division(ir_op op)
{
    return op >= IR_SDIV && op <= IR_UREM;
}

ir_value opt_with_constant(opt_builder *builder, ir_op op, ir_value left, int64_t right)
{
    type_id type = opt_type(builder, left);
    unsigned width = type_width(type);
    right = sign_extend(op == IR_SUB ? -(uint64_t)right : (uint64_t)right, width);
    op = op == IR_SUB ? IR_ADD : op;
    if (is_division(op)) {
        ir_value result = opt_divide_by(builder, op, left, right);
        return result != NONE ? result : division(builder, op, left, opt_constant(builder, type, right));
    }
    int64_t constant;
    if (opt_is_constant(builder, left, &constant))
        return opt_constant(builder, type, (int64_t)fold(op, (uint64_t)constant, (uint64_t)right, width));
    switch (op) {
    case IR_ADD: return right ? add_constant(builder, left, right) : left;
    case IR_AND: return and_constant(builder, left, right);
    case IR_XOR: return right ? xor_constant(builder, left, right) : left;
    case IR_OR:
        if (!(opt_possible_bits(builder, left) & ~(uint64_t)right))
            return opt_constant(builder, type, right);
        return right ? plain_with(builder, op, left, right) : left;
    case IR_MUL: {
        ir_value product = opt_multiply_by(builder, left, right);
        return product != NONE ? product : plain_with(builder, op, left, right);
    }
    default: return shift_constant(builder, op, left, (unsigned)right & (width - 1));
    }
}

static ir_value insert_bits(opt_builder *builder, ir_value base, ir_value field, unsigned position, unsigned size)
{
    ir_node node = {
        .op = IR_INSERT_BITS, .variant = (uint8_t)size, .type = opt_type(builder, base), .a = base, .c = position};
    node.b = opt_only_bits(builder, field, low_mask(size));
    return opt_pure(builder, node);
}

/* (base & ~mask) | field, where the field lies within the mask, is one instruction. */
static ir_value insert_field(opt_builder *builder, ir_value cleared, ir_value field)
{
    unsigned width = width_of(builder, cleared);
    ir_value base;
    ir_value inner;
    int64_t kept;
    int64_t constant;
    if (!opt_matches(builder, cleared, IR_AND, &base, &kept))
        return NONE;
    uint64_t mask = ~(uint64_t)kept & low_mask(width);
    unsigned position = trailing_zeros(mask);
    if (!is_power_of_two((mask >> position) + 1) || (opt_possible_bits(builder, field) & low_mask(width) & ~mask))
        return NONE;
    field = opt_only_bits(builder, field, mask);
    if (position) {
        if (!opt_matches(builder, field, IR_SHL, &inner, &constant) || constant != position)
            return NONE;
        field = inner;
    }
    return insert_bits(builder, base, field, position, count_ones(mask));
}

/* So is base | field << position, if the base has no bits where the field goes. */
static ir_value insert_shifted(opt_builder *builder, ir_value base, ir_value shifted)
{
    ir_value field;
    int64_t position;
    if (!opt_matches(builder, shifted, IR_SHL, &field, &position) || opt_node(builder, base)->block != builder->block)
        return NONE;
    uint64_t bits = opt_possible_bits(builder, shifted) & low_mask(width_of(builder, base));
    unsigned size = 64 - leading_zeros(bits >> position);
    if (!size || (opt_possible_bits(builder, base) & low_mask(size) << position))
        return NONE;
    return insert_bits(builder, base, field, (unsigned)position, size);
}

static ir_value simplify_or(opt_builder *builder, ir_value left, ir_value right)
{
    ir_value inserted = NONE;
    for (unsigned rule = 0; rule < 4 && inserted == NONE && has_bit_fields(builder); rule++)
        inserted =
            (rule < 2 ? insert_field : insert_shifted)(builder, rule % 2 ? right : left, rule % 2 ? left : right);
    return inserted;
}

static bool is_negation(const opt_builder *builder, ir_value value)
{
    const ir_node *node = opt_node(builder, value);
    return node->op == IR_SUB && opt_equals(builder, node->a, 0);
}

/* Returns NONE if no rule applies. */
static ir_value simplify(opt_builder *builder, ir_op op, ir_value left, ir_value right)
{
    switch (op) {
    case IR_ADD:
        if (is_negation(builder, right))
            return opt_binary(builder, IR_SUB, left, opt_node(builder, right)->b);
        return is_negation(builder, left) ? opt_binary(builder, IR_SUB, right, opt_node(builder, left)->b) : NONE;
    case IR_SUB:
    case IR_XOR: return left == right ? opt_constant(builder, opt_type(builder, left), 0) : NONE;
    case IR_AND: return left == right ? left : NONE;
    case IR_OR: return left == right ? left : simplify_or(builder, left, right);
    case IR_MUL: return NONE;
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
    case IR_ROTATE:
        if (opt_equals(builder, left, 0))
            return left;
        /* The machine reads only the low bits of a count. */
        right = opt_only_bits(builder, right, width_of(builder, left) - 1);
        if (opt_node(builder, right)->op == IR_ZERO_EXTEND || opt_node(builder, right)->op == IR_TRUNCATE)
            right = opt_node(builder, right)->a;
        return opt_plain(builder, op, left, right);
    default: return division(builder, op, left, right);
    }
}

ir_value opt_binary(opt_builder *builder, ir_op op, ir_value left, ir_value right)
{
    int64_t constant;
    bool commutes = ir_ops[op].traits & TRAIT_COMMUTES;
    if (opt_is_constant(builder, right, &constant))
        return opt_with_constant(builder, op, left, constant);
    if (commutes && opt_is_constant(builder, left, &constant))
        return opt_with_constant(builder, op, right, constant);
    ir_value simpler = simplify(builder, op, left, right);
    if (simpler != NONE)
        return simpler;
    return commutes && left > right ? opt_plain(builder, op, right, left) : opt_plain(builder, op, left, right);
}

ir_value opt_without_wrap(opt_builder *builder, ir_op op, ir_value left, ir_value right)
{
    ir_value first_new = builder->function->nodes.count;
    ir_value result = opt_binary(builder, op, left, right);
    ir_node *node = ir_node_at(builder->function, result);
    /* An older node also stands for operations that may wrap. */
    if (result >= first_new && node->op == op && MIN(node->a, node->b) == MIN(left, right) &&
        MAX(node->a, node->b) == MAX(left, right))
        node->flags |= IR_NO_SIGNED_WRAP;
    return result;
}

ir_value opt_multiply_high(opt_builder *builder, ir_value left, ir_value right, bool is_signed)
{
    type_id type = opt_type(builder, left);
    if (opt_equals(builder, left, 0) || opt_equals(builder, right, 0))
        return opt_constant(builder, type, 0);
    return opt_pure(builder,
                    (ir_node){.op = IR_MULTIPLY_HIGH, .variant = is_signed, .type = type, .a = left, .b = right});
}

/* A load that extends the other way costs no more than an extension, and usually replaces the first load. */
static ir_value reload_extended(opt_builder *builder, ir_value value, unsigned bits, type_id type, bool is_signed)
{
    ir_node load = *opt_node(builder, value);
    if (load.op != IR_LOAD || 8 * ir_access_size(&load) != bits || (load.flags & (IR_VOLATILE | IR_ATOMIC)) ||
        load.alignment < (load.variant & ACCESS_SIZE_MASK))
        return NONE;
    load.variant = (load.variant & ACCESS_SIZE_MASK) | (is_signed ? ACCESS_SIGNED : 0);
    load.type = type;
    if (load.next != NONE) {
        const ir_node *next = opt_node(builder, load.next);
        if (next->op == IR_LOAD && next->variant == load.variant && next->type == load.type && next->a == load.a &&
            next->c == load.c && next->flags == load.flags)
            return load.next;
    }
    ir_value twin = opt_detached(builder, load);
    ir_node_at(builder->function, twin)->location = load.location;
    opt_insert_after(builder, value, twin);
    return twin;
}

ir_value opt_zero_extend_bits(opt_builder *builder, ir_value value, unsigned bits)
{
    if (bits >= width_of(builder, value) || opt_fits_unsigned(builder, value, bits))
        return value;
    return opt_with_constant(builder, IR_AND, value, (int64_t)low_mask(bits));
}

ir_value opt_sign_extend_bits(opt_builder *builder, ir_value value, unsigned bits)
{
    type_id type = opt_type(builder, value);
    int64_t constant;
    if (opt_fits_signed(builder, value, bits))
        return value;
    if (opt_is_constant(builder, value, &constant))
        return opt_constant(builder, type, sign_extend((uint64_t)constant, bits));
    if (bits == 1 && opt_fits_unsigned(builder, value, 1))
        return opt_binary(builder, IR_SUB, opt_constant(builder, type, 0), value);
    value = opt_only_bits(builder, value, low_mask(bits));
    if (opt_fits_signed(builder, value, bits))
        return value;
    ir_value reloaded = reload_extended(builder, value, bits, type, true);
    if (reloaded != NONE)
        return reloaded;
    if (bits == 32)
        return opt_resize(builder, opt_resize(builder, value, TYPE_I32, true), type, true);
    if (has_bit_fields(builder) && (bits == 8 || bits == 16) && opt_fits_signed(builder, value, 32))
        return opt_pure(builder, (ir_node){.op = IR_EXTEND_BITS, .type = type, .a = value, .c = bits});
    unsigned spare = type_width(type) - bits;
    return plain_with(builder, IR_ASHR, shift_left(builder, value, spare), spare);
}

static ir_value truncate_word(opt_builder *builder, ir_value value)
{
    value = opt_only_bits(builder, value, low_mask(32));
    const ir_node *node = opt_node(builder, value);
    if (node->op == IR_SIGN_EXTEND || node->op == IR_ZERO_EXTEND)
        return node->a;
    return opt_unary(builder, IR_TRUNCATE, TYPE_I32, value);
}

ir_value opt_resize(opt_builder *builder, ir_value value, type_id type, bool is_signed)
{
    ir_node node = *opt_node(builder, value);
    if (node.type == type)
        return value;
    if (node.op == IR_CONSTANT)
        return opt_constant(builder, type, is_signed ? ir_constant_of(&node) : node.a);
    if (type == TYPE_I32)
        return truncate_word(builder, value);
    if (!is_signed && !opt_fits_unsigned(builder, value, 31)) {
        ir_value reloaded = reload_extended(builder, value, 32, type, false);
        return reloaded != NONE ? reloaded : opt_unary(builder, IR_ZERO_EXTEND, type, value);
    }
    if (node.op == IR_TRUNCATE && opt_fits_signed(builder, node.a, 32))
        return node.a;
    return opt_unary(builder, IR_SIGN_EXTEND, type, value);
}
