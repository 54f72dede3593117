/* Value numbering, and the way from a node to the rules for its kind. */
#include "opt/fold/folder.h"

/* Rules build their results with other rules.  This bounds that, whatever the input. */
enum { DEEPEST_RULE = 10 };

static void make_table(folder *self, uint32_t size)
{
    self->table = arena_indices(self->arena, size);
    self->table_mask = size - 1;
}

void fold_start(folder *self, opt_function *owner, ir_function *function)
{
    *self = (folder){.owner = owner, .module = owner->module, .arena = owner->brief, .function = function};
    RESERVE(self->arena, self->values, owner->ir->nodes.count);
    make_table(self, 1U << ceiling_log2(owner->ir->nodes.count + 8));
    fold_start_memory(self);
}

/* The part of a node's list that tells it from others. */
static uint32_t compared_length(const ir_node *node)
{
    return node->op == IR_PHI ? 2 * node->c : node->c;
}

static bool has_list(const ir_node *node)
{
    return ir_has_trait(node, TRAIT_LIST) || node->op == IR_WIDE_CONSTANT;
}

static uint32_t hash_of(const ir_function *function, const ir_node *node)
{
    uint64_t b = node->b;
    if (RARELY(has_list(node))) {
        b = 0;
        for (uint32_t i = 0; i < node->c; i++)
            b = 31 * b + ir_list_of(function, node)[i];
    }
    uint32_t kind = node->type ^ (uint32_t)node->op << 8 ^ (uint32_t)node->variant << 16;
    uint64_t hash = node->a * 0x9e3779b97f4a7c15 + b * 0xc2b2ae3d27d4eb4f + node->c * 0x165667b19e3779f9U + kind;
    return (uint32_t)((hash ^ hash >> 29) * 0x9e3779b97f4a7c15 >> 32);
}

static bool are_equal(const ir_function *function, const ir_node *one, const ir_node *other)
{
    if (one->op != other->op || one->a != other->a || one->c != other->c || one->type != other->type ||
        one->variant != other->variant)
        return false;
    if (!has_list(one))
        return one->b == other->b;
    return memcmp(ir_list_of(function, one), ir_list_of(function, other), compared_length(one) * sizeof(uint32_t)) == 0;
}

NEVER_INLINE static void grow_table(folder *self)
{
    const ir_value *old = self->table;
    uint32_t old_size = self->table_mask + 1;
    make_table(self, 4 * old_size);
    for (uint32_t i = 0; i < old_size; i++) {
        if (old[i] == NONE)
            continue;
        uint32_t place = self->values.items[old[i]].hash;
        while (self->table[place & self->table_mask] != NONE)
            place++;
        self->table[place & self->table_mask] = old[i];
    }
}

/* The table's entry for the latest equal node, or the empty one where it belongs. */
static ir_value *find_entry(folder *self, const ir_node *node, uint32_t hash)
{
    if (RARELY(2 * self->table_count > self->table_mask))
        grow_table(self);
    for (uint32_t place = hash;; place++) {
        ir_value *entry = &self->table[place & self->table_mask];
        if (*entry == NONE || (self->values.items[*entry].hash == hash &&
                               are_equal(self->function, ir_node_at(self->function, *entry), node)))
            return entry;
    }
}

static int_facts deduce(const folder *self, const ir_node *node)
{
    if (!type_has_facts(node->type) || node->op == IR_PHI)
        return facts_unknown(MIN(type_width(node->type), 64));
    const int_facts *result = opt_result_of(self->owner, self->function, node);
    if (result)
        return *result;
    const int_facts *operands[3] = {0};
    for (unsigned i = 0; i < ir_ops[node->op].values; i++)
        operands[i] = &self->values.items[node->operands[i]].facts;
    return facts_deduce(self->module, self->function, node, operands);
}

ir_value fold_detached(folder *self, ir_node node)
{
    node.location = self->location;
    fold_value value = {.facts = deduce(self, &node), .scope = self->scope, .origin = NONE, .last_load = NONE};
    PUSH(self->arena, self->values, value);
    return ir_add_node(self->function, node);
}

ir_value fold_append(folder *self, ir_node node)
{
    ir_value value = fold_detached(self, node);
    ir_append(self->function, self->block, value);
    return value;
}

static ir_value enter(folder *self, ir_value *entry, uint32_t hash, ir_value value)
{
    self->table_count += *entry == NONE;
    self->values.items[value].hash = hash;
    return *entry = value;
}

ir_value fold_floating(folder *self, ir_node node)
{
    uint32_t hash = ~hash_of(self->function, &node);
    ir_value *entry = find_entry(self, &node, hash);
    if (*entry != NONE && ir_node_at(self->function, *entry)->block == NONE)
        return *entry;
    ir_value value = enter(self, entry, hash, fold_detached(self, node));
    self->values.items[value].scope = 0;
    return value;
}

/* Facts may have been drawn from a node's flags, so it cannot stand for one that promises less. */
static bool can_serve(const folder *self, ir_value known, const ir_node *wanted)
{
    return known != NONE && cfg_dominates(&self->owner->graph, self->values.items[known].scope, self->scope) &&
           !(ir_node_at(self->function, known)->flags & ~wanted->flags & ~(IR_CONFINED | IR_WAS_INLINED));
}

bool fold_has_numbered(folder *self, ir_node node)
{
    return can_serve(self, *find_entry(self, &node, hash_of(self->function, &node)), &node);
}

ir_value fold_numbered(folder *self, ir_node node, uint32_t memory)
{
    /* Equal nodes have equal hashes only in equal states. */
    uint32_t hash = hash_of(self->function, &node) + memory;
    ir_value *entry = find_entry(self, &node, hash);
    return fold_known(self,
                      can_serve(self, *entry, &node) ? *entry : enter(self, entry, hash, fold_append(self, node)));
}

ir_value fold_plain(folder *self, ir_node node)
{
    return fold_numbered(self, node, 0);
}

void fold_deduce_phi(folder *self, ir_value phi)
{
    ir_node node = fold_at(self, phi);
    if (node.op != IR_PHI || !type_has_facts(node.type))
        return;
    const ir_value *inputs = ir_list_of(self->function, &node);
    int_facts facts = self->values.items[inputs[0]].facts;
    for (uint32_t i = 1; i < node.c && !range_is_full(facts.range, type_width(node.type)); i++)
        facts = facts_of_either(facts, self->values.items[inputs[i]].facts, type_width(node.type));
    if (!range_is_full(facts.range, type_width(node.type)))
        self->values.items[phi].facts = facts;
}

static ir_value apply_rules(folder *self, ir_node *node)
{
    switch (node->op) {
    case IR_COMPARE: return fold_comparison(self, node);
    case IR_OFFSET:
    case IR_INDEX: return fold_address(self, node);
    case IR_SELECT: return fold_choice(self, node);
    case IR_FREEZE:
    case IR_TRUNCATE:
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND:
    case IR_BITCAST: return fold_conversion(self, node);
    case IR_FCOMPARE: return fold_float(self, node);
    default: break;
    }
    if (ir_has_trait(node, TRAIT_INTEGER))
        return type_has_facts(node->type) ? fold_arithmetic(self, node) : NONE;
    return ir_has_trait(node, TRAIT_FLOAT | TRAIT_CONVERSION) ? fold_float(self, node) : fold_member(self, node);
}

ir_value fold_node(folder *self, ir_node node)
{
    for (unsigned i = 0; i < ir_ops[node.op].values; i++)
        node.operands[i] = fold_known(self, node.operands[i]);
    self->depth++;
    ir_value result = self->depth <= DEEPEST_RULE ? apply_rules(self, &node) : NONE;
    self->depth--;
    return result != NONE ? result : fold_plain(self, node);
}
