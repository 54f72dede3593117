/* Two spans are compared first by base and offset, then by their objects, and by their alias tags last.  That order
 * keeps working the type punning that GCC tolerates, where the compiler can see that one object is meant. */
#include "analysis/alias.h"

/* An object escapes where an address is derived from it in more steps than the first limit, so a search for it can give
 * up at the second. */
enum { LONGEST_DERIVATION = 12, LONGEST_SEARCH = 64 };

static bool derives_address(const ir_node *node)
{
    return node->op == IR_OFFSET || node->op == IR_INDEX || node->op == IR_COPY;
}

static bool makes_object(const ir_function *function, const ir_node *node)
{
    if (node->op == IR_PARAMETER)
        return function->parameters[node->a].flags & (PASS_NO_ALIAS | PASS_BY_VALUE);
    return node->op == IR_ALLOCA || (node->op == IR_CALL && (ir_call_of(function, node)->result.flags & PASS_NO_ALIAS));
}

ir_value *alias_find_objects(arena *scratch, const ir_function *function)
{
    ir_value *objects = NEW_UNSET(scratch, ir_value, function->nodes.count);
    uint8_t *steps = NEW_ARRAY(scratch, uint8_t, function->nodes.count);
    for (ir_value value = 0; value < function->nodes.count; value++)
        objects[value] = value;
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        FOR_EACH_NODE (value, function, block) {
            const ir_node *node = ir_node_at(function, value);
            if (derives_address(node) && steps[node->a] < LONGEST_DERIVATION) {
                objects[value] = objects[node->a];
                steps[value] = steps[node->a] + 1;
            }
        }
    }
    return objects;
}

bool alias_lets_escape(const ir_function *function, const ir_value *objects, ir_value user, uint32_t operand)
{
    const ir_node *node = ir_node_at(function, user);
    if (node->op == IR_CALL)
        return !operand ||
               !(ir_call_of(function, node)->arguments[operand - 1].flags & (PASS_NO_CAPTURE | PASS_BY_VALUE));
    return node->op != IR_COMPARE && (operand || !(objects[user] != user || is_plain_access(node)));
}

static bool names_confined_variable(const ir_module *module, const ir_node *node)
{
    return node->op == IR_ADDRESS && ir_symbol_at(module, node->a)->is_confined;
}

void alias_find_escapes(arena *scratch, const ir_module *module, ir_function *function)
{
    const ir_value *objects = alias_find_objects(scratch, function);
    bool *escapes = NEW_ARRAY(scratch, bool, function->nodes.count);
    index_vector candidates = {0};
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        FOR_EACH_NODE (value, function, block) {
            const ir_node *node = ir_node_at(function, value);
            if (node->op == IR_PARAMETER || makes_object(function, node))
                PUSH(scratch, candidates, value);
            FOR_EACH_OPERAND (operand, function, value)
                escapes[objects[*operand]] |= alias_lets_escape(function, objects, value, operand_index);
        }
    }
    function->mixes_confined = false;
    for (ir_value value = 0; value < function->nodes.count; value++)
        function->mixes_confined |= escapes[value] && names_confined_variable(module, ir_node_at(function, value));
    FOR_EACH (const ir_value, value, candidates) {
        ir_node *node = ir_node_at(function, *value);
        node->flags = (uint8_t)((node->flags & ~IR_CONFINED) | (escapes[*value] ? 0 : IR_CONFINED));
    }
}

static void describe_symbol(const ir_module *module, const ir_function *function, uint32_t index, memory_span *span)
{
    const ir_symbol *symbol = ir_symbol_at(module, index);
    span->object = PLACE_SYMBOL | (symbol->kind == IR_ALIAS ? symbol->target : index);
    span->kind = symbol->is_constant || symbol->is_never_written    ? OBJECT_CONSTANT
                 : symbol->is_confined && !function->mixes_confined ? OBJECT_CONFINED
                                                                    : OBJECT_GLOBAL;
}

static void find_object(const ir_module *module, const ir_function *function, ir_value address, memory_span *span)
{
    const ir_node *node = ir_node_at(function, address);
    for (unsigned steps = 0; derives_address(node) && steps < LONGEST_SEARCH; steps++) {
        address = node->a;
        node = ir_node_at(function, address);
    }
    span->object = address;
    if (node->op == IR_ADDRESS)
        describe_symbol(module, function, node->a, span);
    else if (!makes_object(function, node))
        span->kind = node->op == IR_PARAMETER ? OBJECT_ARGUMENT : OBJECT_UNKNOWN;
    else if (!(node->flags & IR_CONFINED))
        span->kind = OBJECT_LOCAL;
    else
        span->kind = node->op == IR_ALLOCA ? OBJECT_PRIVATE : OBJECT_CONFINED;
}

memory_span alias_span(const ir_module *module, const ir_function *function, ir_value address, uint64_t size)
{
    memory_span span = {.size = size <= INT32_MAX ? (uint32_t)size : 0};
    const ir_node *node = ir_node_at(function, address);
    for (; node->op == IR_OFFSET || node->op == IR_COPY; node = ir_node_at(function, address)) {
        span.offset += (int32_t)node->c;
        address = node->a;
    }
    span.base = node->op == IR_ADDRESS ? PLACE_SYMBOL | node->a : address;
    span.offset += node->op == IR_ADDRESS ? (int32_t)node->c : 0;
    span.offset = sign_extend((uint64_t)span.offset, 8 * module->pointer_size);
    find_object(module, function, address, &span);
    return span;
}

uint64_t alias_access_size(const ir_module *module, type_id type)
{
    return type_is_aggregate(type) ? type_size(&module->types, type) : (type_bits(type) + 7) / 8;
}

memory_span alias_span_of(const ir_module *module, const ir_function *function, const ir_node *access)
{
    type_id type = access_type(function, access);
    memory_span span = alias_span(module, function, access->a, alias_access_size(module, type));
    span.tag = access->c;
    return span;
}

static memory_effect of_block(const ir_module *module, const ir_function *function, ir_value call, unsigned argument)
{
    const ir_value *arguments = ir_list_of(function, ir_node_at(function, call));
    const ir_node *size = ir_node_at(function, arguments[BLOCK_SIZE]);
    uint64_t bytes = size->op == IR_CONSTANT ? (uint64_t)ir_constant_of(size) : 0;
    return (memory_effect){REACHES_SPAN, call, alias_span(module, function, arguments[argument], bytes)};
}

/* Anywhere in the object that an address points into. */
static memory_span whole_object(const ir_module *module, const ir_function *function, ir_value address)
{
    memory_span span = {.base = NONE};
    find_object(module, function, address, &span);
    return span;
}

static memory_effect of_other(const ir_function *function, ir_value value, uint32_t exemption)
{
    const ir_node *node = ir_node_at(function, value);
    memory_effect effect = {.reach = REACHES_NOTHING, .node = value};
    if (node->op == IR_CALL && !call_has(function, node, exemption))
        effect.reach = call_has(function, node, IR_ARGUMENT_MEMORY) ? REACHES_ARGUMENTS : REACHES_ALL;
    else if (node->op == IR_VA_ARG || (ir_has_trait(node, TRAIT_MEMORY) && (node->flags & IR_ATOMIC)))
        effect.reach = REACHES_ALL;
    return effect;
}

memory_effect alias_written_by(const ir_module *module, const ir_function *function, ir_value value)
{
    const ir_node *node = ir_node_at(function, value);
    if (node->op == IR_STORE && !(node->flags & IR_ATOMIC))
        return (memory_effect){REACHES_SPAN, value, alias_span_of(module, function, node)};
    if (is_block_operation(function, node))
        return of_block(module, function, value, BLOCK_DESTINATION);
    /* Another variable may use the slot outside the lifetime. */
    if (is_lifetime_marker(node))
        return (memory_effect){REACHES_SPAN, value,
                               whole_object(module, function, ir_list_of(function, node)[node->c - 1])};
    return of_other(function, value, IR_NO_WRITES);
}

static bool passes_memory(const ir_function *function, const ir_node *call)
{
    for (uint32_t i = 0; i < call->c; i++) {
        if (ir_call_of(function, call)->arguments[i].flags & PASS_BY_VALUE)
            return true;
    }
    return false;
}

memory_effect alias_read_by(const ir_module *module, const ir_function *function, ir_value value)
{
    const ir_node *node = ir_node_at(function, value);
    if (node->op == IR_LOAD && !(node->flags & IR_ATOMIC))
        return (memory_effect){REACHES_SPAN, value, alias_span_of(module, function, node)};
    if (is_block_operation(function, node) && !is_fill(node))
        return of_block(module, function, value, BLOCK_SOURCE);
    if (is_lifetime_marker(node) || is_block_operation(function, node))
        return (memory_effect){.reach = REACHES_NOTHING, .node = value};
    memory_effect effect = of_other(function, value, IR_NO_READS);
    if (effect.reach == REACHES_NOTHING && node->op == IR_CALL && passes_memory(function, node))
        effect.reach = REACHES_ARGUMENTS;
    return effect;
}

uint32_t alias_common_tag(const ir_module *module, uint32_t one, uint32_t other)
{
    while (one != other) {
        uint32_t *later = one > other ? &one : &other;
        *later = module->alias_tags.items[*later].parent;
    }
    return one;
}

static bool is_known_object(const memory_span *span)
{
    return span->kind != OBJECT_UNKNOWN && span->kind != OBJECT_ARGUMENT;
}

static bool are_different_objects(const memory_span *one, const memory_span *other)
{
    return one->kind == OBJECT_CONFINED || one->kind == OBJECT_PRIVATE ||
           (is_known_object(one) && is_known_object(other)) ||
           (one->kind == OBJECT_LOCAL && other->kind == OBJECT_ARGUMENT);
}

static bool ends_before(const memory_span *first, const memory_span *second)
{
    return first->size && first->offset + first->size <= second->offset;
}

bool alias_may_overlap(const ir_module *module, const memory_span *one, const memory_span *other)
{
    if (one->base == other->base && one->base != NONE)
        return !ends_before(one, other) && !ends_before(other, one);
    if (one->object != other->object && (are_different_objects(one, other) || are_different_objects(other, one)))
        return false;
    if (!one->tag || !other->tag || (one->object == other->object && is_known_object(one)))
        return true;
    uint32_t common = alias_common_tag(module, one->tag, other->tag);
    return !common || common == one->tag || common == other->tag;
}

/* The depth of a tag below the root of the regions, or 0 if it lies elsewhere. */
static unsigned region_depth(const ir_module *module, uint32_t tag)
{
    const ir_alias_tag *tags = module->alias_tags.items;
    if (!tag || tags[tag].depth < 2 || tags[tag].depth > 3)
        return 0;
    uint32_t root = tags[tag].depth == 2 ? tags[tag].parent : tags[tags[tag].parent].parent;
    return strcmp(tags[root].name, IR_REGIONS_ROOT) == 0 ? tags[tag].depth - 1 : 0;
}

bool alias_is_region(const ir_module *module, uint32_t tag)
{
    return region_depth(module, tag) > 0;
}

bool alias_is_exclusive(const ir_module *module, uint32_t tag)
{
    return region_depth(module, tag) == 2;
}

bool alias_stores_conflict(const ir_module *module, memory_span one, memory_span other)
{
    if (!alias_is_region(module, one.tag))
        one.tag = 0;
    return alias_may_overlap(module, &one, &other);
}

static bool arguments_reach(const ir_module *module, const ir_function *function, const ir_node *call,
                            const memory_span *span)
{
    /* clang passes a large structure as a word for each argument. */
    enum { MOST_ARGUMENTS = 64 };
    if (call->c > MOST_ARGUMENTS)
        return true;
    for (uint32_t i = 0; i < call->c; i++) {
        const ir_node *argument = ir_node_at(function, ir_list_of(function, call)[i]);
        /* A vector of addresses has let their objects escape. */
        if (type_lane(argument->type) != type_integer(8 * module->pointer_size))
            continue;
        memory_span object = whole_object(module, function, ir_list_of(function, call)[i]);
        if (alias_may_overlap(module, &object, span))
            return true;
    }
    return false;
}

bool alias_reaches(const ir_module *module, const ir_function *function, const memory_effect *effect,
                   const memory_span *span)
{
    if (effect->reach == REACHES_SPAN)
        return alias_may_overlap(module, &effect->span, span);
    if (effect->reach == REACHES_ALL && span->kind != OBJECT_PRIVATE)
        return true;
    const ir_node *node = ir_node_at(function, effect->node);
    return effect->reach != REACHES_NOTHING && node->op == IR_CALL &&
           ir_intrinsic_family(node->variant) != FAMILY_REGISTER && arguments_reach(module, function, node, span);
}

uint64_t alias_variable_size(const ir_function *function, const ir_node *alloca)
{
    const ir_node *count = ir_node_at(function, alloca->a);
    uint64_t number = (uint64_t)ir_constant_of(count) & low_mask(type_width(count->type));
    return count->op == IR_CONSTANT && number <= INT32_MAX ? number * alloca->c : 0;
}

/* The bytes that surely lie at a base.  Also gives the logarithm of its alignment. */
static uint64_t extent_of(const ir_module *module, const ir_function *function, uint32_t base, unsigned *alignment)
{
    if (base & PLACE_SYMBOL) {
        const ir_symbol *symbol = ir_symbol_at(module, base & ~PLACE_SYMBOL);
        *alignment = trailing_zeros(MAX(symbol->alignment, 1));
        return symbol->kind == IR_VARIABLE && symbol->linkage != LINKAGE_WEAK && !symbol->tls_model ? symbol->size : 0;
    }
    const ir_node *node = ir_node_at(function, base);
    if (node->op == IR_PARAMETER) {
        *alignment = function->parameters[node->a].flags >> PASS_ALIGNMENT_SHIFT;
        return function->parameters[node->a].size;
    }
    *alignment = node->alignment;
    return node->op == IR_ALLOCA && node->block == 0 ? alias_variable_size(function, node) : 0;
}

bool alias_can_load(const ir_module *module, const ir_function *function, const ir_node *load)
{
    memory_span span = alias_span_of(module, function, load);
    unsigned alignment;
    uint64_t extent = extent_of(module, function, span.base, &alignment);
    return is_plain_access(load) && span.size && span.offset >= 0 && (uint64_t)span.offset + span.size <= extent &&
           MIN(alignment, trailing_zeros((uint64_t)span.offset)) >= load->alignment;
}
