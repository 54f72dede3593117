/* Translates getelementptr into plain address arithmetic: an INDEX node for each variable index, and then one OFFSET
 * node for the sum of the constant ones. */
#include "llvm/builder.h"
#include "llvm/clang/coercions.h"

typedef struct address_walk {
    llvm_builder *builder;
    type_id type; /* a pointer or a vector of them */
    ir_value address;
    uint64_t offset;
} address_walk;

static ir_value repeat(llvm_builder *builder, ir_value value, unsigned lanes)
{
    type_id type = llvm_type_of(builder, value);
    if (type_lanes(type) || !type_is_integer(type))
        llvm_fail(&builder->site, "the operands of a getelementptr do not agree");
    uint32_t base = builder->operands.count;
    for (unsigned i = 0; i < lanes; i++)
        llvm_push_operand(builder, value);
    ir_node node = {.op = IR_BUILD, .type = type_vector(type, lanes)};
    return llvm_emit(builder, llvm_with_list(builder, node, base));
}

static inline ir_value splat(llvm_builder *builder, ir_value value, unsigned lanes)
{
    return type_lanes(llvm_type_of(builder, value)) == lanes ? value : repeat(builder, value, lanes);
}

static ir_value amount(const address_walk *walk, int64_t value)
{
    return splat(walk->builder, llvm_integer(walk->builder, type_lane(walk->type), value), type_lanes(walk->type));
}

/* A vector's one constant lane, or else the vector itself. */
static const ir_node *common_lane(const ir_function *function, const ir_node *vector)
{
    const ir_value *lanes = ir_list_of(function, vector);
    const ir_node *first = ir_node_at(function, lanes[0]);
    for (uint32_t i = 1; i < vector->c; i++) {
        const ir_node *lane = ir_node_at(function, lanes[i]);
        if (lane->op != IR_CONSTANT || ir_constant_of(lane) != ir_constant_of(first))
            return vector;
    }
    return first;
}

/* Whether an index is one constant, in all its lanes. */
static inline bool constant_index(const ir_function *function, ir_value index, int64_t *value)
{
    const ir_node *node = ir_node_at(function, index);
    if (RARELY(node->op == IR_BUILD))
        node = common_lane(function, node);
    *value = node->op == IR_CONSTANT ? ir_constant_of(node) : 0;
    return node->op == IR_CONSTANT || node->op == IR_ZERO;
}

NEVER_INLINE static void add_variable(address_walk *walk, ir_value index, int64_t scale)
{
    llvm_builder *builder = walk->builder;
    if (!type_lanes(walk->type) && fits_signed(scale, 32)) {
        ir_node node = {.op = IR_INDEX, .type = walk->type, .a = walk->address, .b = index, .c = (uint32_t)scale};
        walk->address = llvm_emit_checked(builder, node);
        return;
    }
    index = splat(builder, index, type_lanes(walk->type));
    bool is_narrow = type_width(llvm_type_of(builder, index)) < type_width(walk->type);
    index = llvm_convert(builder, is_narrow ? CAST_SEXT : CAST_INTTOPTR, index, walk->type, 0);
    ir_value product = llvm_binary(builder, IR_MUL, index, amount(walk, scale), 0);
    walk->address = llvm_binary(builder, IR_ADD, walk->address, product, 0);
}

static inline void add_scaled(address_walk *walk, ir_value index, uint64_t size)
{
    int64_t constant;
    if (constant_index(&walk->builder->function, index, &constant))
        walk->offset += (uint64_t)constant * size;
    else if (sign_extend(size, type_width(walk->type)))
        add_variable(walk, index, sign_extend(size, type_width(walk->type)));
}

/* Steps into a type, and returns that of the member. */
static type_id enter(address_walk *walk, type_id type, ir_value index)
{
    const llvm_site *site = &walk->builder->site;
    const type_table *types = &site->module->types;
    if (type_lanes(type)) {
        add_scaled(walk, index, type_size(types, type_lane(type)));
        return type_lane(type);
    }
    if (!type_is_aggregate(type))
        llvm_fail(site, "a getelementptr has too many indices");
    const aggregate_type *aggregate = type_aggregate(types, type);
    if (aggregate->is_array) {
        add_scaled(walk, index, type_size(types, aggregate->members[0]));
        return aggregate->members[0];
    }
    int64_t member;
    if (!constant_index(&walk->builder->function, index, &member) || (uint64_t)member >= aggregate->count)
        llvm_fail(site, "a getelementptr names no member of its structure");
    walk->offset += aggregate->offsets[member];
    return aggregate->members[member];
}

static ir_value add_offset(const address_walk *walk)
{
    llvm_builder *builder = walk->builder;
    int64_t offset = sign_extend(walk->offset, type_width(walk->type));
    if (!offset)
        return walk->address;
    if (type_lanes(walk->type) || !fits_signed(offset, 32))
        return llvm_binary(builder, IR_ADD, walk->address, amount(walk, offset), 0);
    const ir_node *base = ir_node_at(&builder->function, walk->address);
    ir_node node = {.op = IR_OFFSET, .type = walk->type, .a = walk->address, .c = (uint32_t)offset};
    if (base->op != IR_ADDRESS || !fits_signed((int32_t)base->c + offset, 32))
        return llvm_emit_checked(builder, node);
    return llvm_intern(builder, (ir_node){.op = IR_ADDRESS, .type = node.type, .a = base->a, .c = base->c + node.c});
}

ir_value llvm_element_address(llvm_builder *builder, type_id type, uint32_t base)
{
    uint32_t end = builder->operands.count;
    type_id pointer = builder->reader->pointer;
    unsigned lanes = 0;
    bool is_valid = end > base && type_lane(llvm_type_of(builder, builder->operands.items[base])) == pointer;
    for (uint32_t i = base; i < end; i++) {
        type_id operand = llvm_type_of(builder, builder->operands.items[i]);
        lanes = MAX(lanes, type_lanes(operand));
        is_valid &= type_is_integer(operand);
    }
    if (!is_valid)
        llvm_fail(&builder->site, "a getelementptr needs a pointer and integers");

    address_walk walk = {builder, type_vector(pointer, lanes), splat(builder, builder->operands.items[base], lanes), 0};
    if (end > base + 1)
        add_scaled(&walk, builder->operands.items[base + 1],
                   type_size(&builder->site.module->types, llvm_value_type(&builder->site, type)));
    for (uint32_t i = base + 2; i < end; i++)
        type = enter(&walk, type, builder->operands.items[i]);
    builder->operands.count = base;
    ir_value address = add_offset(&walk);
    if (type_is_aggregate(type))
        llvm_note_home(builder, address, type);
    return address;
}
