/* Builds the nodes for LLVM's instructions.  Calls are in calls.c, and getelementptr is in address.c. */
#include "base/sort.h"
#include "llvm/builder.h"
#include "llvm/clang/coercions.h"

ir_value llvm_binary(llvm_builder *builder, ir_op op, ir_value left, ir_value right, uint8_t flags)
{
    ir_node node = {.op = (uint8_t)op, .flags = flags, .type = llvm_type_of(builder, left), .a = left, .b = right};
    return llvm_emit(builder, node);
}

ir_value llvm_unary(llvm_builder *builder, ir_op op, ir_value value, uint8_t flags)
{
    ir_node node = {.op = (uint8_t)op, .flags = flags, .type = llvm_type_of(builder, value), .a = value};
    return llvm_emit(builder, node);
}

ir_value llvm_convert(llvm_builder *builder, uint64_t cast, ir_value value, type_id type, uint8_t flags)
{
    static const uint8_t ops[CAST_COUNT] = {
        [CAST_TRUNC] = IR_TRUNCATE,           [CAST_ZEXT] = IR_ZERO_EXTEND,       [CAST_SEXT] = IR_SIGN_EXTEND,
        [CAST_FPTOUI] = IR_FLOAT_TO_UNSIGNED, [CAST_FPTOSI] = IR_FLOAT_TO_SIGNED, [CAST_UITOFP] = IR_UNSIGNED_TO_FLOAT,
        [CAST_SITOFP] = IR_SIGNED_TO_FLOAT,   [CAST_FPTRUNC] = IR_FLOAT_RESIZE,   [CAST_FPEXT] = IR_FLOAT_RESIZE,
        [CAST_PTRTOINT] = IR_ZERO_EXTEND,     [CAST_INTTOPTR] = IR_ZERO_EXTEND,   [CAST_BITCAST] = IR_BITCAST,
        [CAST_ADDRSPACECAST] = IR_BITCAST,    [CAST_PTRTOADDR] = IR_ZERO_EXTEND};
    if (cast >= CAST_COUNT)
        llvm_fail(&builder->site, "a cast is of an unknown kind");
    type_id from = llvm_type_of(builder, value);
    ir_node node = {.op = ops[cast], .flags = flags, .type = llvm_value_type(&builder->site, type), .a = value};
    if (cast >= CAST_PTRTOINT) {
        if (from == type)
            return value;
        if (node.op == IR_ZERO_EXTEND && type_width(from) > type_width(type))
            node.op = IR_TRUNCATE;
    }
    return llvm_emit(builder, node);
}

static const struct {
    char name[4];
    uint8_t condition;
} integer_predicates[] = {{"eq", IR_EQ},   {"ne", IR_NE},  {"ugt", IR_UGT}, {"uge", IR_UGE}, {"ult", IR_ULT},
                          {"ule", IR_ULE}, {"sgt", IR_GT}, {"sge", IR_GE},  {"slt", IR_LT},  {"sle", IR_LE}};

uint32_t llvm_find_predicate(llvm_string name, bool is_float)
{
    static const char float_predicates[][6] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                               "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
    for (uint32_t i = 0; i < (is_float ? COUNT_OF(float_predicates) : COUNT_OF(integer_predicates)); i++) {
        if (llvm_string_is(name, is_float ? float_predicates[i] : integer_predicates[i].name))
            return is_float ? i : LLVM_FIRST_INTEGER_PREDICATE + i;
    }
    return NONE;
}

ir_value llvm_compare(llvm_builder *builder, uint64_t predicate, ir_value left, ir_value right, uint8_t flags)
{
    ir_node node = {.type = type_vector(TYPE_I1, type_lanes(llvm_type_of(builder, left))), .a = left, .b = right};
    if (predicate <= IR_ANY_OUTCOME) {
        node.op = IR_FCOMPARE;
        node.variant = (uint8_t)predicate;
        node.flags = flags;
    } else if (predicate - LLVM_FIRST_INTEGER_PREDICATE < COUNT_OF(integer_predicates)) {
        node.op = IR_COMPARE;
        node.variant = integer_predicates[predicate - LLVM_FIRST_INTEGER_PREDICATE].condition;
    } else {
        llvm_fail(&builder->site, "a comparison has an unknown predicate");
    }
    return llvm_emit(builder, node);
}

ir_value llvm_select(llvm_builder *builder, ir_value condition, ir_value then, ir_value otherwise, uint8_t flags)
{
    ir_node node = {.op = IR_SELECT, .type = llvm_type_of(builder, then), .a = condition, .b = then, .c = otherwise};
    node.flags = type_is_float(node.type) ? flags : 0;
    return llvm_emit(builder, node);
}

ir_value llvm_lane_operation(llvm_builder *builder, ir_op op, ir_value a, ir_value b, ir_value c)
{
    type_id type = llvm_type_of(builder, a);
    if (op != IR_INSERT_LANE)
        type = type_vector(type_lane(type), op == IR_SHUFFLE ? type_lanes(llvm_type_of(builder, c)) : 0);
    return llvm_emit(builder, (ir_node){.op = (uint8_t)op, .type = type, .a = a, .b = b, .c = c});
}

static ir_value extract_member(llvm_builder *builder, ir_value aggregate, uint32_t index)
{
    const type_table *types = &builder->site.module->types;
    type_id type = llvm_type_of(builder, aggregate);
    if (!type_is_aggregate(type) || index >= type_aggregate(types, type)->count)
        llvm_fail(&builder->site, "an index names no member of its aggregate");
    ir_node node = {.op = IR_EXTRACT_MEMBER, .type = type_member(types, type, index), .a = aggregate, .c = index};
    return llvm_emit(builder, node);
}

static void require_path(const llvm_builder *builder, uint32_t base)
{
    if (builder->operands.count == base)
        llvm_fail(&builder->site, "extractvalue and insertvalue need an index");
}

ir_value llvm_extract_value(llvm_builder *builder, ir_value aggregate, uint32_t base)
{
    require_path(builder, base);
    for (uint32_t i = base; i < builder->operands.count; i++)
        aggregate = extract_member(builder, aggregate, builder->operands.items[i]);
    builder->operands.count = base;
    return aggregate;
}

ir_value llvm_insert_value(llvm_builder *builder, ir_value aggregate, ir_value member, uint32_t base)
{
    require_path(builder, base);
    uint32_t end = builder->operands.count;
    llvm_push_operand(builder, aggregate);
    for (uint32_t i = base; i + 1 < end; i++)
        llvm_push_operand(builder, extract_member(builder, LAST(builder->operands), builder->operands.items[i]));
    for (uint32_t i = end; i-- > base;) {
        ir_node node = {.op = IR_INSERT_MEMBER, .a = POP(builder->operands), .b = member};
        node.c = builder->operands.items[i];
        node.type = llvm_type_of(builder, node.a);
        member = llvm_emit(builder, node);
    }
    builder->operands.count = base;
    return member;
}

static void require_only_phis_before(const llvm_builder *builder, const char *instruction)
{
    ir_value last = LAST(builder->function.blocks).last;
    if (!llvm_block_count(builder) || (last != NONE && ir_node_at(&builder->function, last)->op != IR_PHI))
        llvm_fail(&builder->site, "a %s must open its block, which must not be the entry", instruction);
}

ir_value llvm_phi(llvm_builder *builder, type_id type, uint32_t base, uint8_t flags)
{
    require_only_phis_before(builder, "phi");
    ir_node node = {.op = IR_PHI, .flags = type_is_float(type) ? flags : 0, .c = (builder->operands.count - base) / 2};
    node.type = llvm_value_type(&builder->site, type);
    node.b = ir_add_list(&builder->function, 2 * node.c);
    uint32_t *list = ir_list_of(&builder->function, &node);
    const uint32_t *pair = builder->operands.items + base;
    for (uint32_t i = 0; i < node.c; i++, pair += 2) {
        list[i] = pair[0];
        list[node.c + i] = pair[1];
    }
    builder->operands.count = base;
    ir_value phi = llvm_emit(builder, node);
    PUSH(builder->scratch, builder->phis, phi);
    return phi;
}

uint8_t llvm_ordering_flags(const llvm_site *site, uint64_t ordering, bool is_single_thread)
{
    static const uint8_t flags[] = {[ORDER_ACQUIRE] = IR_ACQUIRE,
                                    [ORDER_RELEASE] = IR_RELEASE,
                                    [ORDER_ACQUIRE_RELEASE] = IR_ACQUIRE | IR_RELEASE,
                                    [ORDER_SEQUENTIAL] = IR_ACQUIRE | IR_RELEASE | IR_SEQUENTIAL};
    if (ordering == ORDER_NONE || ordering >= COUNT_OF(flags))
        llvm_fail(site, "an atomic operation has no valid ordering");
    return IR_ATOMIC | flags[ordering] | (is_single_thread ? IR_SINGLE_THREAD : 0);
}

/* A buffer is an array of at least `shortest` characters.  A type too intricate to search counts as one. */
static ir_contents contents_of(const type_table *types, type_id type, uint64_t shortest, unsigned *budget)
{
    if (!type_is_aggregate(type))
        return HOLDS_SCALARS;
    const aggregate_type *aggregate = type_aggregate(types, type);
    if (aggregate->is_array && aggregate->members[0] == TYPE_I8 && aggregate->count >= shortest)
        return HOLDS_BUFFER;
    ir_contents found = aggregate->is_array ? HOLDS_ARRAY : HOLDS_SCALARS;
    for (uint64_t i = 0; i < (aggregate->is_array ? 1 : aggregate->count) && found != HOLDS_BUFFER; i++) {
        ir_contents member = --*budget ? contents_of(types, aggregate->members[i], shortest, budget) : HOLDS_BUFFER;
        found = MAX(found, member);
    }
    return found;
}

static ir_contents variable_contents(const llvm_builder *builder, type_id type, ir_value count)
{
    const ir_module *module = builder->site.module;
    const ir_node *number = ir_node_at(&builder->function, count);
    const ir_symbol *function = ir_symbol_at(module, builder->function.symbol);
    if (!(function->attributes & (IR_STACK_PROTECT | IR_STACK_PROTECT_STRONG | IR_STACK_PROTECT_ALL)))
        return HOLDS_SCALARS;
    if (number->op != IR_CONSTANT || ir_constant_of(number) != 1)
        return HOLDS_BUFFER;
    unsigned budget = 200;
    return contents_of(&module->types, type, ir_number_property(function, "stack-protector-buffer-size", 8), &budget);
}

ir_value llvm_alloca(llvm_builder *builder, type_id type, ir_value count, uint64_t alignment)
{
    const type_table *types = &builder->site.module->types;
    uint64_t size = type_size(types, llvm_value_type(&builder->site, type));
    if (size > INT32_MAX)
        llvm_fail(&builder->site, "local variables of 2 GiB or more are not supported");
    ir_node node = {.op = IR_ALLOCA, .type = builder->reader->pointer, .a = count, .c = (uint32_t)size};
    node.alignment = llvm_alignment(&builder->site, alignment ? alignment : type_alignment(types, type));
    node.variant = (uint8_t)variable_contents(builder, type, count);
    ir_value address = llvm_emit(builder, node);
    llvm_note_home(builder, address, type);
    return address;
}

/* The swap is strong, so it has succeeded just when it found what it expected. */
static ir_value pair_with_success(llvm_builder *builder, ir_value old, ir_value expected)
{
    unsigned logarithm = trailing_zeros(type_width(llvm_type_of(builder, old)) / 8);
    if (logarithm >= COUNT_OF(builder->reader->swap_results))
        llvm_fail(&builder->site, "cmpxchg of more than 128 bits is not supported");
    uint32_t base = builder->operands.count;
    llvm_push_operand(builder, old);
    llvm_push_operand(builder, llvm_compare(builder, LLVM_FIRST_INTEGER_PREDICATE, old, expected, 0));
    ir_node pair = {.op = IR_BUILD, .type = builder->reader->swap_results[logarithm]};
    return llvm_emit(builder, llvm_with_list(builder, pair, base));
}

ir_value llvm_access(llvm_builder *builder, ir_node node, uint64_t alignment)
{
    const type_table *types = &builder->site.module->types;
    type_id type = node.op == IR_LOAD ? llvm_value_type(&builder->site, node.type) : llvm_type_of(builder, node.b);
    if (!alignment)
        alignment = node.flags & IR_ATOMIC ? type_size(types, type) : type_alignment(types, type);
    node.alignment = llvm_alignment(&builder->site, alignment);
    node.type = node.op == IR_STORE ? TYPE_VOID : type;
    ir_value value = llvm_emit(builder, node);
    return node.op == IR_COMPARE_SWAP ? pair_with_success(builder, value, node.b) : value;
}

static bool is_type_info(const ir_node *node)
{
    return (node->op == IR_ADDRESS && !node->c) || (node->op == IR_CONSTANT && !ir_constant_of(node));
}

static bool is_clause(const llvm_builder *builder, const ir_node *node)
{
    if (!type_is_aggregate(node->type))
        return is_type_info(node);
    for (uint32_t i = 0; node->op == IR_BUILD && i < node->c; i++) {
        if (!is_type_info(ir_node_at(&builder->function, ir_list_of(&builder->function, node)[i])))
            return false;
    }
    const aggregate_type *array = type_aggregate(&builder->site.module->types, node->type);
    return array->is_array && (node->op == IR_BUILD || (node->op == IR_ZERO && array->count <= LLVM_NESTING_LIMIT));
}

ir_value llvm_landing_pad(llvm_builder *builder, type_id type, bool is_cleanup, uint32_t base)
{
    require_only_phis_before(builder, "landingpad");
    if (ir_symbol_at(builder->site.module, builder->function.symbol)->personality == NONE)
        llvm_fail(&builder->site, "a landingpad needs a function with a personality");
    for (uint32_t i = base; i < builder->operands.count; i++) {
        ir_node *clause = ir_node_at(&builder->function, builder->operands.items[i]);
        /* LLVM writes an empty filter as undefined. */
        if (clause->op == IR_UNDEFINED && type_is_aggregate(clause->type))
            builder->operands.items[i] = llvm_zero(builder, clause->type);
        if (!is_clause(builder, ir_node_at(&builder->function, builder->operands.items[i])))
            llvm_fail(&builder->site, "a clause of a landingpad must be a global, null, or an array of those");
    }
    ir_node node = {.op = IR_LANDING_PAD, .variant = is_cleanup, .type = llvm_value_type(&builder->site, type)};
    return llvm_emit(builder, llvm_with_list(builder, node, base));
}

/* Equal constants are one node. */
static void check_cases(llvm_builder *builder, const ir_value *cases, uint32_t count)
{
    uint64_t *sorted = NEW_UNSET(builder->scratch, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        ir_op op = ir_node_at(&builder->function, cases[i])->op;
        if (op != IR_CONSTANT && op != IR_WIDE_CONSTANT)
            llvm_fail(&builder->site, "a case of a switch is not an integer constant");
        sorted[i] = cases[i];
    }
    sort_keys(builder->scratch, sorted, count);
    for (uint32_t i = 1; i < count; i++) {
        if (sorted[i] == sorted[i - 1])
            llvm_fail(&builder->site, "a switch has the same case twice");
    }
}

void llvm_switch(llvm_builder *builder, ir_value value, uint32_t base)
{
    ir_node node = {.op = IR_SWITCH, .a = value, .c = (builder->operands.count - base) / 2};
    node.b = ir_add_list(&builder->function, node.c);
    uint32_t *cases = ir_list_of(&builder->function, &node);
    uint32_t *successors = builder->operands.items + base + 1;
    for (size_t i = 0; i < node.c; i++) {
        cases[i] = successors[2 * i];
        successors[i] = successors[2 * i + 1];
    }
    builder->operands.count = base + 1 + node.c;
    check_cases(builder, cases, node.c);
    llvm_terminate(builder, node, base);
}

void llvm_return(llvm_builder *builder, ir_value value)
{
    uint32_t base = builder->operands.count;
    if (value != NONE)
        llvm_push_operand(builder, value);
    llvm_terminate(builder, llvm_with_list(builder, (ir_node){.op = IR_RETURN}, base), base);
}

void llvm_attach_profile(llvm_builder *builder, ir_value value, const ir_metadata *profile)
{
    const llvm_metadata_table *table = builder->metadata;
    const ir_node *node = ir_node_at(&builder->function, value);
    if (!ir_has_trait(node, TRAIT_TERMINATOR) ||
        !llvm_string_is(llvm_metadata_string(llvm_metadata_item(table, profile, 0)), "branch_weights"))
        return;
    /* A second string says where the weights came from. */
    uint32_t first = llvm_metadata_item(table, profile, 1)->kind == METADATA_STRING ? 2 : 1;
    ir_block *block = &builder->function.blocks.items[node->block];
    if (profile->count - first != block->successor_count || block->weights != NONE)
        return;
    block->weights = ir_add_list(&builder->function, block->successor_count);
    for (uint32_t i = 0; i < block->successor_count; i++) {
        const ir_metadata *weight = llvm_metadata_item(table, profile, first + i);
        builder->function.lists.items[block->weights + i] =
            weight->kind == METADATA_INTEGER ? (uint32_t)weight->number : 1;
    }
}

void llvm_attach_alias_tag(llvm_builder *builder, ir_value value, uint32_t id)
{
    ir_node *node = ir_node_at(&builder->function, value);
    if (builder->site.module->is_for_optimiser && (node->op == IR_LOAD || node->op == IR_STORE))
        node->c = id + 1;
}

void llvm_attach_range(llvm_builder *builder, ir_value value, const ir_metadata *range)
{
    ir_node *node = ir_node_at(&builder->function, value);
    const ir_metadata *low = llvm_metadata_item(builder->metadata, range, 0);
    const ir_metadata *end = llvm_metadata_item(builder->metadata, range, 1);
    if (builder->site.module->is_for_optimiser && node->op == IR_LOAD && range->count == 2 &&
        low->kind == METADATA_INTEGER && end->kind == METADATA_INTEGER)
        node->variant = low->number == 0 && end->number == 2;
}
