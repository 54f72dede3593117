/* Builds constants.  They are nodes that belong to no block, and a hash table ensures that each exists only once in a
 * function. */
#include "llvm/builder.h"

enum { SMALLEST_TABLE = 64 };

void llvm_begin_constant(llvm_builder *builder)
{
    if (++builder->constant_depth > LLVM_NESTING_LIMIT)
        llvm_fail(&builder->site, "a constant is nested more than %d deep", LLVM_NESTING_LIMIT);
}

static bool has_list(const ir_node *node)
{
    return node->op == IR_BUILD || node->op == IR_WIDE_CONSTANT;
}

static uint64_t mix(uint64_t hash, uint32_t low, uint32_t high)
{
    hash = (hash ^ ((uint64_t)high << 32 | low)) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static uint32_t hash_of(const ir_function *function, const ir_node *node)
{
    uint64_t hash = mix(node->op, node->c, node->type);
    if (!has_list(node))
        return (uint32_t)mix(hash, node->a, node->b);
    for (uint32_t i = 0; i < node->c; i++)
        hash = mix(hash, ir_list_of(function, node)[i], 0);
    return (uint32_t)hash;
}

static bool are_equal(const ir_function *function, const ir_node *one, const ir_node *other)
{
    if (one->a != other->a || one->c != other->c || one->type != other->type || one->op != other->op ||
        one->variant != other->variant || one->flags != other->flags)
        return false;
    if (!has_list(one))
        return one->b == other->b;
    return memcmp(ir_list_of(function, one), ir_list_of(function, other), one->c * sizeof(uint32_t)) == 0;
}

static uint32_t *find_slot(const llvm_builder *builder, const ir_node *node)
{
    const ir_function *function = &builder->function;
    for (uint32_t i = hash_of(function, node);; i++) {
        uint32_t *slot = &builder->constants[i & (builder->constant_capacity - 1)];
        if (*slot == NONE || are_equal(function, ir_node_at(function, *slot), node))
            return slot;
    }
}

static void grow_table(llvm_builder *builder)
{
    const uint32_t *old = builder->constants;
    uint32_t old_capacity = builder->constant_capacity;
    builder->constant_capacity = MAX(4 * old_capacity, SMALLEST_TABLE);
    builder->constants = arena_indices(builder->scratch, builder->constant_capacity);
    for (uint32_t i = 0; i < old_capacity; i++) {
        if (old[i] != NONE)
            *find_slot(builder, ir_node_at(&builder->function, old[i])) = old[i];
    }
}

ir_value llvm_intern(llvm_builder *builder, ir_node node)
{
    if (builder->is_initialiser)
        return ir_add_node(&builder->function, node);
    if (builder->constant_count >= builder->constant_capacity / 2)
        grow_table(builder);
    uint32_t *slot = find_slot(builder, &node);
    if (*slot == NONE) {
        *slot = ir_add_node(&builder->function, node);
        builder->constant_count++;
    } else if (has_list(&node)) {
        builder->function.lists.count = node.b;
    }
    return *slot;
}

static bool is_scalar(type_id type)
{
    return (type_is_integer(type) || type_is_float(type)) && !type_lanes(type);
}

/* Makes a NaN that clang has folded quiet: see ir_nan_repair.  `top` has the highest 64 bits of the number at its own
 * top, and any lower ones are zero. */
static uint64_t repair_nan(const ir_module *module, type_id type, uint64_t top)
{
    unsigned exponent_bits = type == TYPE_F32 ? 8 : type == TYPE_F64 ? 11 : 15;
    uint64_t signalling = BIT(62 - exponent_bits), quiet = signalling >> 1;
    uint64_t rest = (top & ~BIT(63)) ^ low_mask(exponent_bits) << (63 - exponent_bits);
    bool is_folded = rest == (signalling | quiet) || (rest == signalling && module->nan_repair == REPAIR_FOLDED_NANS);
    return is_folded ? (top & ~signalling) | quiet : top;
}

static uint64_t repair_narrow(const ir_module *module, type_id type, uint64_t bits)
{
    if (!module->nan_repair || (type != TYPE_F32 && type != TYPE_F64))
        return bits;
    unsigned spare = 64 - type_width(type);
    return repair_nan(module, type, bits << spare) >> spare;
}

ir_value llvm_scalar(llvm_builder *builder, type_id type, const uint64_t *words, uint32_t count)
{
    if (!is_scalar(llvm_value_type(&builder->site, type)) || !count)
        llvm_fail(&builder->site, "a number does not suit its type");
    const ir_module *module = builder->site.module;
    unsigned width = type_width(type);
    if (width <= 64)
        return llvm_intern(builder, ir_constant_node(type, repair_narrow(module, type, words[0])));

    uint64_t repaired[2] = {0};
    if (module->nan_repair && type == TYPE_F128 && count == COUNT_OF(repaired) && !words[0]) {
        repaired[1] = repair_nan(module, type, words[1]);
        words = repaired;
    }
    ir_node node = {.op = IR_WIDE_CONSTANT, .type = type, .c = (width + 31) / 32};
    node.b = ir_add_list(&builder->function, node.c);
    uint32_t *list = ir_list_of(&builder->function, &node);
    uint64_t extension = (uint64_t)((int64_t)words[count - 1] >> 63);
    for (uint32_t i = 0; i < node.c; i++)
        list[i] = (uint32_t)((i / 2 < count ? words[i / 2] : extension) >> i % 2 * 32);
    list[node.c - 1] = (uint32_t)sign_extend(list[node.c - 1], (width - 1) % 32 + 1);
    return llvm_intern(builder, node);
}

ir_value llvm_integer(llvm_builder *builder, type_id type, int64_t value)
{
    return llvm_scalar(builder, type, &(uint64_t){(uint64_t)value}, 1);
}

ir_value llvm_zero(llvm_builder *builder, type_id type)
{
    if (is_scalar(llvm_value_type(&builder->site, type)))
        return llvm_integer(builder, type, 0);
    return llvm_intern(builder, (ir_node){.op = IR_ZERO, .type = type});
}

ir_value llvm_undefined(llvm_builder *builder, type_id type)
{
    return llvm_intern(builder, (ir_node){.op = IR_UNDEFINED, .type = llvm_value_type(&builder->site, type)});
}

ir_value llvm_aggregate(llvm_builder *builder, type_id type, uint32_t base)
{
    ir_node node = {.op = IR_BUILD, .type = llvm_value_type(&builder->site, type)};
    llvm_begin_constant(builder);
    ir_value value = llvm_emit(builder, llvm_with_list(builder, node, base));
    llvm_end_constant(builder);
    return value;
}

ir_value llvm_splat(llvm_builder *builder, type_id vector, ir_value lane)
{
    uint32_t base = builder->operands.count;
    for (unsigned i = 0; i < type_lanes(vector); i++)
        llvm_push_operand(builder, lane);
    return llvm_aggregate(builder, vector, base);
}

type_id llvm_packed_element(const llvm_site *site, type_id type, uint64_t count)
{
    type_id element = type_lanes(llvm_value_type(site, type)) == count && count ? type_lane(type) : TYPE_VOID;
    if (type_is_aggregate(type)) {
        const aggregate_type *array = type_aggregate(&site->module->types, type);
        if (array->is_array && array->count == count)
            element = array->members[0];
    }
    unsigned width = type_width(element);
    if (!is_scalar(element) || !is_power_of_two(width) || width < 8 || width > 64 || count > INT32_MAX / 8)
        llvm_fail(site, "a string or sequence of numbers does not suit its type");
    return element;
}

ir_value llvm_packed(llvm_builder *builder, type_id type, const uint8_t *bytes, uint32_t count)
{
    type_id element = llvm_packed_element(&builder->site, type, count);
    unsigned size = type_width(element) / 8;
    bool may_need_repair = builder->site.module->nan_repair && type_is_float(element);
    if (builder->is_initialiser && type_is_aggregate(type) && !may_need_repair) {
        /* A node for each element would be wasteful, so here a wide constant may be an array of `a` bytes. */
        ir_node node = {.op = IR_WIDE_CONSTANT, .type = type, .a = count * size};
        node.b = ir_add_list(&builder->function, (node.a + 3) / 4);
        memcpy(ir_list_of(&builder->function, &node), bytes, node.a);
        return llvm_intern(builder, node);
    }
    uint32_t base = builder->operands.count;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = load_integer(bytes + i * size, size, builder->site.module->big_endian);
        llvm_push_operand(builder, llvm_scalar(builder, element, &bits, 1));
    }
    return llvm_aggregate(builder, type, base);
}

ir_value llvm_address(llvm_builder *builder, const llvm_global *global)
{
    if (global->symbol == NONE || ir_symbol_at(builder->site.module, global->symbol)->intrinsic)
        llvm_fail(&builder->site, "'%.200s' has no address", global->facts.name);
    return llvm_callee(builder, global);
}

ir_value llvm_block_address(llvm_builder *builder, ir_value function, uint32_t block)
{
    const ir_node *address = ir_node_at(&builder->function, function);
    if (address->op != IR_ADDRESS || block == NONE)
        llvm_fail(&builder->site, "a block address needs a function and one of its blocks");
    builder->reader->has_block_addresses = true;
    return llvm_intern(builder, (ir_node){.op = IR_BLOCK_ADDRESS, .type = address->type, .a = address->a, .b = block});
}

ir_value llvm_assembly(llvm_builder *builder, llvm_string text, llvm_string constraints, uint32_t flags)
{
    ir_function *function = &builder->function;
    ir_node node = {.op = IR_ASSEMBLY, .type = builder->reader->pointer, .a = function->assemblies.count};
    PUSH(builder->scratch, function->assemblies,
         (ir_assembly){llvm_c_string(&builder->site, builder->scratch, text),
                       llvm_c_string(&builder->site, builder->scratch, constraints), flags});
    return ir_add_node(function, node);
}
