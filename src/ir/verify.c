/* Checks the types of operands, the links of nodes and blocks, and that definitions dominate their uses. */
#include "ir/verify.h"

#include "ir/graph.h"

static bool is_scalar_integer(type_id type)
{
    return type_is_integer(type) && !type_lanes(type);
}

static bool is_number(type_id type)
{
    return type_is_integer(type) || type_is_float(type);
}

static bool is_valid_cast(ir_op op, type_id from, type_id to)
{
    if (op == IR_BITCAST)
        return is_number(from) && is_number(to) && type_bits(from) == type_bits(to);
    if (type_lanes(from) != type_lanes(to))
        return false;
    switch (op) {
    case IR_TRUNCATE: return type_is_integer(from) && type_is_integer(to) && type_width(from) > type_width(to);
    case IR_FLOAT_RESIZE: return type_is_float(from) && type_is_float(to) && type_width(from) != type_width(to);
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED: return type_is_float(from) && type_is_integer(to);
    case IR_SIGNED_TO_FLOAT:
    case IR_UNSIGNED_TO_FLOAT: return type_is_integer(from) && type_is_float(to);
    default: return type_is_integer(from) && type_is_integer(to) && type_width(from) < type_width(to);
    }
}

static bool has_member(const ir_module *module, type_id aggregate, uint32_t index, type_id member)
{
    return type_is_aggregate(aggregate) && index < type_aggregate(&module->types, aggregate)->count &&
           type_member(&module->types, aggregate, index) == member;
}

static bool is_valid_build(const ir_module *module, const ir_function *function, const ir_node *node)
{
    bool is_vector = type_lanes(node->type);
    if (!is_vector && !type_is_aggregate(node->type))
        return false;
    if (node->c != (is_vector ? type_lanes(node->type) : type_aggregate(&module->types, node->type)->count))
        return false;
    for (uint32_t i = 0; i < node->c; i++) {
        type_id member = is_vector ? type_lane(node->type) : type_member(&module->types, node->type, i);
        if (ir_node_at(function, ir_list_of(function, node)[i])->type != member)
            return false;
    }
    return true;
}

static bool is_valid_mask(const ir_function *function, const ir_node *mask, unsigned source_lanes)
{
    if (mask->op != IR_BUILD)
        return mask->op == IR_ZERO || mask->op == IR_UNDEFINED;
    for (uint32_t i = 0; i < mask->c; i++) {
        const ir_node *lane = ir_node_at(function, ir_list_of(function, mask)[i]);
        if (lane->op != IR_UNDEFINED && (lane->op != IR_CONSTANT || lane->a >= 2 * source_lanes))
            return false;
    }
    return true;
}

static bool list_has_type(const ir_function *function, const ir_node *node, type_id type)
{
    for (uint32_t i = 0; i < node->c; i++) {
        if (ir_node_at(function, ir_list_of(function, node)[i])->type != type)
            return false;
    }
    return true;
}

static bool can_be_atomic(type_id type)
{
    return is_number(type) && type_bits(type) >= 8 && is_power_of_two(type_bits(type));
}

static bool is_valid_update(ir_update update, type_id type)
{
    bool is_float = (update >= UPDATE_FADD && update <= UPDATE_FMIN) || update >= UPDATE_FMAXIMUM;
    return update < UPDATE_COUNT && can_be_atomic(type) &&
           (update == UPDATE_EXCHANGE || (is_float ? type_is_float(type) : is_scalar_integer(type)));
}

static bool is_well_typed(const ir_module *module, const ir_function *function, const ir_node *node)
{
    unsigned values = ir_ops[node->op].values;
    type_id type = node->type;
    type_id a = values > 0 ? ir_node_at(function, node->a)->type : TYPE_VOID;
    type_id b = values > 1 ? ir_node_at(function, node->b)->type : TYPE_VOID;
    type_id c = values > 2 ? ir_node_at(function, node->c)->type : TYPE_VOID;
    type_id address = type_integer(8 * module->pointer_size);
    switch (node->op) {
    case IR_CONSTANT: return is_number(type) && !type_lanes(type) && type_width(type) <= 64;
    case IR_ADDRESS:
    case IR_BLOCK_ADDRESS: return type == address && node->a < module->symbols.count;
    case IR_BUILD: return is_valid_build(module, function, node);
    case IR_PHI: return list_has_type(function, node, type);
    case IR_COPY:
    case IR_FREEZE: return a == type;
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return type_is_integer(type) && a == type && b == type;
    case IR_COMPARE: return type_is_integer(a) && a == b && node->variant <= IR_ULE;
    case IR_OFFSET: return type == address && a == address;
    case IR_INDEX: return type == address && a == address && is_scalar_integer(b);
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FDIV:
    case IR_FREM: return type_is_float(type) && a == type && b == type;
    case IR_FNEG: return type_is_float(type) && a == type;
    case IR_FCOMPARE: return type_is_float(a) && a == b && node->variant <= IR_ANY_OUTCOME;
    case IR_TRUNCATE:
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND:
    case IR_FLOAT_RESIZE:
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED:
    case IR_SIGNED_TO_FLOAT:
    case IR_UNSIGNED_TO_FLOAT:
    case IR_BITCAST: return is_valid_cast(node->op, a, type);
    case IR_SELECT: return (a == TYPE_I1 || a == type_vector(TYPE_I1, type_lanes(type))) && b == type && c == type;
    case IR_EXTRACT_MEMBER: return has_member(module, a, node->c, type);
    case IR_INSERT_MEMBER: return a == type && has_member(module, a, node->c, b);
    case IR_EXTRACT_LANE: return type_lanes(a) && type == type_lane(a) && is_scalar_integer(b);
    case IR_INSERT_LANE: return type_lanes(a) && a == type && b == type_lane(a) && is_scalar_integer(c);
    case IR_SHUFFLE:
        return type_lanes(a) && a == b && type_lanes(c) && type_lane(c) == TYPE_I32 &&
               is_valid_mask(function, ir_node_at(function, node->c), type_lanes(a));
    case IR_ALLOCA: return type == address && is_scalar_integer(a);
    case IR_LOAD: return a == address && (!(node->flags & IR_ATOMIC) || can_be_atomic(type));
    case IR_STORE: return a == address && (!(node->flags & IR_ATOMIC) || can_be_atomic(b));
    case IR_ATOMIC_UPDATE:
        /* Lowering leaves one that is not atomic, which takes the old value itself. */
        return a == (node->flags & IR_ATOMIC ? address : type) && b == type && is_valid_update(node->variant, type);
    case IR_COMPARE_SWAP: return a == address && b == type && c == type && is_valid_update(UPDATE_ADD, type);
    case IR_VA_ARG:
    case IR_CALL:
    case IR_INDIRECT_JUMP: return a == address;
    case IR_LANDING_PAD: return has_member(module, type, 0, address) && has_member(module, type, 1, TYPE_I32);
    case IR_RESUME: return has_member(module, a, 0, address);
    case IR_BRANCH: return a == TYPE_I1;
    case IR_SWITCH: return is_scalar_integer(a) && list_has_type(function, node, a);
    case IR_RETURN:
        return node->c == (function->result_type != TYPE_VOID) && list_has_type(function, node, function->result_type);
    default: return true;
    }
}

const char *ir_check_types(const ir_module *module, const ir_function *function, const ir_node *node)
{
    return is_well_typed(module, function, node) ? NULL : "has operands or a result of the wrong type";
}

static bool is_landing_pad(const ir_function *function, uint32_t block)
{
    ir_value first = function->blocks.items[block].first;
    while (ir_node_at(function, first)->op == IR_PHI)
        first = ir_node_at(function, first)->next;
    return ir_node_at(function, first)->op == IR_LANDING_PAD;
}

const char *ir_check_edges(const ir_module *module, const ir_function *function)
{
    bool may_catch = ir_symbol_at(module, function->symbol)->personality != NONE;
    if (may_catch && is_landing_pad(function, 0))
        return "the entry block is a landing pad";
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        const uint32_t *successors = ir_successors(function, block);
        for (uint32_t i = 0; i < function->blocks.items[block].successor_count; i++) {
            if (successors[i] >= function->blocks.count)
                return "a branch goes to a block that does not exist";
            if (successors[i] == 0)
                return "a branch goes to the entry block";
            bool unwinds = i == 1 && ir_terminator(function, block)->op == IR_INVOKED;
            if ((may_catch || unwinds) && unwinds != is_landing_pad(function, successors[i]))
                return unwinds ? "an invoke unwinds to a block that is no landing pad"
                               : "a branch goes to a landing pad";
        }
    }
    return NULL;
}

static bool has_operands(const ir_function *function, const ir_node *node)
{
    for (unsigned i = 0; i < ir_ops[node->op].values; i++) {
        if (node->operands[i] >= function->nodes.count)
            return false;
    }
    if (!ir_has_trait(node, TRAIT_LIST) || !node->c)
        return true;
    if ((uint64_t)node->b + node->c > function->lists.count)
        return false;
    for (uint32_t i = 0; i < node->c; i++) {
        if (ir_list_of(function, node)[i] >= function->nodes.count)
            return false;
    }
    return true;
}

static const char *check_node(const ir_module *module, const ir_function *function, uint32_t block, ir_value value)
{
    const ir_node *node = ir_node_at(function, value);
    bool is_last = node->next == NONE;
    if (node->block != block)
        return "names another block as its own";
    if (is_last != (value == function->blocks.items[block].last) || (!is_last && node->next >= function->nodes.count))
        return "is linked wrongly";
    if (is_last != ir_has_trait(node, TRAIT_TERMINATOR))
        return is_last ? "ends a block but is no terminator" : "is a terminator within a block";
    if (!is_last && node->op != IR_PHI && ir_node_at(function, node->next)->op == IR_PHI)
        return "stands before a phi";
    if (!has_operands(function, node))
        return "has an operand that does not exist";
    return ir_check_types(module, function, node);
}

typedef struct dominance_check {
    const ir_function *function;
    const cfg *graph;
    uint64_t *is_defined; /* the values of the blocks checked so far, and of this one up to here */
    uint32_t *feeds;      /* by block: the last phi that has a value for it */
    ir_value *fed_values;
} dominance_check;

static bool reaches_end_of(const dominance_check *self, ir_value value, uint32_t graph_block)
{
    uint32_t home = ir_node_at(self->function, value)->block;
    return home == NONE || (self->graph->renumbered[home] != NONE &&
                            cfg_dominates(self->graph, self->graph->renumbered[home], graph_block));
}

static const char not_dominated[] = "a value is used where its definition may not have run";

static const char *check_phi(const dominance_check *self, ir_value value, uint32_t graph_block)
{
    const ir_node *phi = ir_node_at(self->function, value);
    const uint32_t *list = ir_list_of(self->function, phi);
    for (uint32_t i = 0; i < phi->c; i++) {
        self->feeds[list[phi->c + i]] = value;
        self->fed_values[list[phi->c + i]] = list[i];
    }
    for (uint32_t i = 0; i < self->graph->blocks[graph_block].entry_count; i++) {
        uint32_t from = cfg_entry_edge(self->graph, graph_block, i)->from;
        uint32_t original = self->graph->blocks[from].original;
        if (self->feeds[original] != value)
            return "a phi has no value for one of the predecessors of its block";
        if (!reaches_end_of(self, self->fed_values[original], from))
            return not_dominated;
    }
    return NULL;
}

static const char *check_uses(const dominance_check *self, ir_value value, uint32_t graph_block)
{
    FOR_EACH_OPERAND (operand, self->function, value) {
        if (ir_node_at(self->function, *operand)->block != NONE &&
            (!bitset_has(self->is_defined, *operand) || !reaches_end_of(self, *operand, graph_block)))
            return not_dominated;
    }
    return NULL;
}

const char *ir_check_dominance(arena *scratch, const ir_function *function, const cfg *graph)
{
    dominance_check self = {function, graph, NEW_ARRAY(scratch, uint64_t, bitset_words(function->nodes.count)),
                            arena_indices(scratch, function->blocks.count),
                            NEW_UNSET(scratch, ir_value, function->blocks.count)};
    for (uint32_t block = 0; block < graph->block_count; block++) {
        FOR_EACH_NODE (value, function, graph->blocks[block].original) {
            bool is_phi = ir_node_at(function, value)->op == IR_PHI;
            const char *fault = is_phi ? check_phi(&self, value, block) : check_uses(&self, value, block);
            if (fault)
                return fault;
            bitset_add(self.is_defined, value);
        }
    }
    return NULL;
}

void ir_verify(arena *scratch, const ir_module *module, const ir_function *function)
{
    uint64_t *seen = NEW_ARRAY(scratch, uint64_t, bitset_words(function->nodes.count));
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        if (function->blocks.items[block].first >= function->nodes.count)
            ir_refuse(scratch->guard, module, function->symbol, "block %u is empty", block);
        FOR_EACH_NODE (value, function, block) {
            const char *fault = bitset_has(seen, value) ? "comes twice" : check_node(module, function, block, value);
            if (fault)
                ir_refuse(scratch->guard, module, function->symbol, "%%%u = %s %s", value,
                          ir_ops[ir_node_at(function, value)->op].name, fault);
            bitset_add(seen, value);
        }
    }
    const char *fault = function->blocks.count ? ir_check_edges(module, function) : "there is no block";
    if (!fault) {
        cfg graph = ir_graph(scratch, function);
        fault = ir_check_dominance(scratch, function, &graph);
    }
    if (fault)
        ir_refuse(scratch->guard, module, function->symbol, "%s", fault);
}
