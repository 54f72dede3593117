/* Builds address arithmetic, loads and stores.  Constant terms of an address are moved into the 16-bit offset of the
 * access, so that `a[i]` and `a[i + 1]` share one base register. */
#include "legal/builder.h"

/* An offset may grow by this much when an access is split, and must still fit its field. */
enum { SPLIT_ROOM = 16 };

/* Takes a constant term off a value and adds it, scaled, to `offset`. */
static ir_value peel_constant(legal_builder *builder, ir_value value, int64_t scale, uint64_t *offset)
{
    ir_node node = *legal_node(builder, value);
    ir_value inner;
    int64_t constant;
    bool is_extended = node.op == IR_SIGN_EXTEND && (legal_node(builder, node.a)->flags & IR_NO_SIGNED_WRAP);
    if (!legal_matches(builder, is_extended ? node.a : value, IR_ADD, &inner, &constant) ||
        !fits_signed(constant, 16) || !fits_signed(constant * scale, 15))
        return value;
    *offset += (uint64_t)(constant * scale);
    return legal_resize(builder, inner, node.type, true);
}

ir_value legal_index(legal_builder *builder, ir_value base, ir_value index, int64_t scale)
{
    uint64_t offset = 0;
    if (builder->optimises) {
        base = peel_constant(builder, base, 1, &offset);
        if (scale != 1 || legal_node(builder, index)->block == builder->block)
            index = peel_constant(builder, index, scale, &offset);
    }
    ir_value sum = legal_binary(builder, IR_ADD, base, legal_with_constant(builder, IR_MUL, index, scale));
    return legal_with_constant(builder, IR_ADD, sum, (int64_t)offset);
}

static bool fits_offset(int64_t offset)
{
    return offset >= INT16_MIN && offset <= INT16_MAX - SPLIT_ROOM;
}

/* Neighbouring accesses share the rounded part, which `lui` alone loads. */
NEVER_INLINE static void split_offset(legal_builder *builder, ir_node *access, int64_t offset)
{
    int64_t low = sign_extend((uint64_t)offset, 16);
    low = fits_offset(low) ? low : 0;
    access->a = legal_with_constant(builder, IR_ADD, access->a, offset - low);
    access->c = (uint32_t)low;
}

NEVER_INLINE static ir_value without_offset(legal_builder *builder, ir_node address)
{
    address.c = 0;
    return legal_floating(builder, address);
}

/* The same for an absolute address, such as a device's register.  Returns the offset that is left.  A 64-bit processor
 * does not wrap a sum of 32-bit addresses, so the rounded part must have the sign of the whole. */
NEVER_INLINE static int64_t split_absolute(legal_builder *builder, ir_node *access, int64_t offset)
{
    type_id type = legal_type(builder, access->a);
    uint64_t address = (uint64_t)ir_constant_of(legal_node(builder, access->a)) + (uint64_t)offset;
    int64_t low = sign_extend(address, 16);
    if (!fits_offset(low) || (low < 0 && (uint32_t)(address - (uint64_t)low) == BIT(31)))
        return offset;
    access->a = legal_constant(builder, type, sign_extend(address - (uint64_t)low, type_width(type)));
    return low;
}

/* Moves the constant part of the address into the access's offset, as far as that has room. */
ALWAYS_INLINE void fold_offset(legal_builder *builder, ir_node *access)
{
    const ir_node *base = legal_node(builder, access->a);
    ir_op op = base->op;
    int64_t offset = (int32_t)access->c;
    ir_value inner;
    int64_t constant;
    if ((op == IR_SLOT || op == IR_ADDRESS) && base->c && fits_signed(offset + (int32_t)base->c, 31)) {
        offset += (int32_t)base->c;
        access->a = without_offset(builder, *base);
    } else if (legal_matches(builder, access->a, IR_ADD, &inner, &constant) && fits_signed(constant, 31) &&
               fits_signed(offset + constant, 31)) {
        offset += constant;
        access->a = inner;
    } else if (RARELY(op == IR_CONSTANT) && builder->target->encoding != ENCODING_MIPS16) {
        offset = split_absolute(builder, access, offset);
    }
    access->c = (uint32_t)offset;
    if (RARELY(!fits_offset(offset)) && op != IR_SLOT)
        split_offset(builder, access, offset);
}

ir_value legal_load(legal_builder *builder, ir_node *load)
{
    load->op = IR_LOAD;
    fold_offset(builder, load);
    if (load->flags & (IR_VOLATILE | IR_ATOMIC)) {
        builder->memory_epoch++;
        return legal_append_at(builder, load);
    }
    load->b = builder->memory_epoch;
    return legal_numbered(builder, load);
}

void legal_store(legal_builder *builder, ir_node *store)
{
    store->op = IR_STORE;
    fold_offset(builder, store);
    while (type_is_integer(legal_type(builder, store->b))) {
        store->b = legal_only_bits(builder, store->b, low_mask(8 * ir_access_size(store)));
        const ir_node *node = legal_node(builder, store->b);
        bool is_resized = node->op == IR_TRUNCATE || node->op == IR_SIGN_EXTEND || node->op == IR_ZERO_EXTEND;
        if (!is_resized || ir_access_size(store) > 4)
            break;
        store->b = node->a;
    }
    /* A constant is cheaper in a general register. */
    const ir_node *value = legal_node(builder, store->b);
    if (value->op == IR_CONSTANT && type_is_float(value->type) &&
        ir_access_size(store) <= target_word_size(builder->target))
        store->b = legal_constant(builder, type_integer(type_width(value->type)), ir_constant_of(value));
    else if (value->op == IR_CONSTANT && ir_access_size(store) < 4 && builder->target->encoding == ENCODING_MIPS16)
        store->b =
            legal_constant(builder, TYPE_I32, ir_constant_of(value) & (int64_t)low_mask(8 * ir_access_size(store)));
    else if (value->op == IR_CONSTANT && ir_access_size(store) < 4 &&
             !fits_signed(ir_constant_of(value), 8 * ir_access_size(store) + 1))
        store->b =
            legal_constant(builder, TYPE_I32, sign_extend((uint64_t)ir_constant_of(value), 8 * ir_access_size(store)));
    if (legal_node(builder, store->b)->op != IR_UNDEFINED || store->flags)
        legal_append_at(builder, store);
}
