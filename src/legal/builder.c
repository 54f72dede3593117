/* The core of the legaliser's builder: adding nodes, value numbering through a hash table, and hoisting loop-invariant
 * nodes into preheaders. */
#include "legal/builder.h"

/* Each hoisted value lives throughout its loop, so without a limit allocation would be quadratic. */
enum { MOST_HOISTED = 100 };

static void make_table(legal_builder *builder, uint32_t size)
{
    builder->numbered = arena_indices(builder->function->arena, size);
    builder->numbered_mask = size - 1;
}

void legal_start(legal_builder *builder, uint32_t expected_nodes)
{
    ir_function *function = builder->function;
    RESERVE(function->arena, function->nodes, expected_nodes);
    RESERVE(function->arena, builder->facts, function->nodes.capacity);
    RESERVE(function->arena, function->blocks, builder->graph->block_count);
    make_table(builder, 1U << ceiling_log2(builder->optimises ? expected_nodes : expected_nodes / 2));
    builder->hoisted_counts = NEW_ARRAY(function->arena, uint8_t, builder->graph->loop_count);
    builder->terminators = NEW_UNSET(function->arena, ir_value, builder->graph->block_count);
    for (uint32_t block = 0; block < builder->graph->block_count; block++)
        ir_add_block(function);
}

static uint32_t hash_node(const ir_node *node)
{
    uint32_t kind = node->type ^ (uint32_t)node->op << 8 ^ (uint32_t)node->variant << 16;
    uint64_t hash = node->a * 0x9e3779b97f4a7c15 + node->b * 0xc2b2ae3d27d4eb4f + node->c * 0x165667b19e3779f9U + kind;
    return (uint32_t)((hash ^ hash >> 29) * 0x9e3779b97f4a7c15 >> 32);
}

static bool same_node(const ir_node *first, const ir_node *second)
{
    return first->op == second->op && first->a == second->a && first->b == second->b && first->c == second->c &&
           first->type == second->type && first->variant == second->variant;
}

NEVER_INLINE static void grow_table(legal_builder *builder)
{
    const ir_value *old = builder->numbered;
    uint32_t old_size = builder->numbered_mask + 1;
    make_table(builder, 4 * old_size);
    for (uint32_t i = 0; i < old_size; i++) {
        if (old[i] == NONE)
            continue;
        uint32_t place = builder->facts.items[old[i]].hash;
        while (builder->numbered[place & builder->numbered_mask] != NONE)
            place++;
        builder->numbered[place & builder->numbered_mask] = old[i];
    }
}

/* The table's entry for the latest equal node, or the empty one where it belongs. */
ALWAYS_INLINE ir_value *find_entry(legal_builder *builder, const ir_node *node, uint32_t hash)
{
    if (RARELY(2 * builder->numbered_count > builder->numbered_mask))
        grow_table(builder);
    for (uint32_t place = hash;; place++) {
        ir_value *entry = &builder->numbered[place & builder->numbered_mask];
        if (*entry == NONE || same_node(legal_node(builder, *entry), node))
            return entry;
    }
}

/* The nodes and their facts grow together. */
NEVER_INLINE static void make_room(legal_builder *builder)
{
    RESERVE(builder->function->arena, builder->function->nodes, 1);
    RESERVE(builder->function->arena, builder->facts, builder->function->nodes.capacity - builder->facts.count);
}

ALWAYS_INLINE ir_value add_node(legal_builder *builder, const ir_node *node, uint32_t hash)
{
    ir_function *function = builder->function;
    ir_value value = function->nodes.count;
    if (RARELY(value == function->nodes.capacity))
        make_room(builder);
    builder->facts.count = function->nodes.count = value + 1;
    ir_node *added = ir_node_at(function, value);
    ir_copy_fresh(added, node);
    added->location = builder->location;
    legal_facts *facts = &builder->facts.items[value];
    *facts = (legal_facts){0, 1, hash};
    if (node->type == TYPE_I32 || node->type == TYPE_I64)
        legal_deduce(builder, node, facts);
    return value;
}

ir_value legal_detached(legal_builder *builder, ir_node node)
{
    return add_node(builder, &node, 0);
}

ir_value legal_append_at(legal_builder *builder, const ir_node *node)
{
    ir_value value = add_node(builder, node, 0);
    ir_append(builder->function, builder->block, value);
    if (!ir_has_trait(node, TRAIT_REMOVABLE))
        builder->memory_epoch++;
    return value;
}

void legal_insert_after(legal_builder *builder, ir_value before, ir_value value)
{
    ir_node *earlier = ir_node_at(builder->function, before);
    ir_node *node = ir_node_at(builder->function, value);
    node->block = earlier->block;
    node->next = earlier->next;
    earlier->next = value;
    if (node->next == NONE)
        builder->function->blocks.items[node->block].last = value;
}

ir_value legal_floating_at(legal_builder *builder, const ir_node *node)
{
    uint32_t hash = hash_node(node);
    ir_value *entry = find_entry(builder, node, hash);
    if (*entry == NONE) {
        builder->numbered_count++;
        *entry = add_node(builder, node, hash);
    }
    return *entry;
}

/* The least frequently executed block to which the node can be hoisted, out of the loops in which its operands are
 * invariant. */
static uint32_t hoisted_block(const legal_builder *builder, const ir_node *node)
{
    const cfg *graph = builder->graph;
    uint32_t best = builder->block;
    /* A loop with many exits goes round more often than is estimated, and a slow operation is worth that gamble. */
    float weight = node->op == IR_MUL || ir_has_trait(node, TRAIT_FLOAT) ? 4 : 1;
    for (uint32_t loop = graph->blocks[best].loop; loop; loop = graph->loops[loop].parent) {
        uint32_t preheader = builder->preheaders[loop];
        if (preheader == NONE || builder->hoisted_counts[loop] == MOST_HOISTED)
            break;
        for (unsigned i = 0; i < ir_ops[node->op].values; i++) {
            if (!legal_is_invariant(builder, node->operands[i], loop))
                return best;
        }
        if (graph->blocks[preheader].frequency < weight * graph->blocks[best].frequency) {
            builder->hoisted_counts[loop]++;
            best = preheader;
        }
    }
    return best;
}

static ir_value number(legal_builder *builder, const ir_node *node, bool may_hoist)
{
    uint32_t hash = hash_node(node);
    ir_value *entry = find_entry(builder, node, hash);
    if (*entry == NONE) {
        builder->numbered_count++;
    } else if (cfg_dominates(builder->graph, legal_node(builder, *entry)->block, builder->block)) {
        ir_node_at(builder->function, *entry)->flags &= node->flags;
        return *entry;
    }
    *entry = add_node(builder, node, hash);
    ir_append(builder->function, may_hoist ? hoisted_block(builder, node) : builder->block, *entry);
    return *entry;
}

ir_value legal_numbered(legal_builder *builder, const ir_node *node)
{
    return builder->optimises ? number(builder, node, false) : legal_append_at(builder, node);
}

ir_value legal_pure_at(legal_builder *builder, const ir_node *node)
{
    return builder->optimises ? number(builder, node, !ir_may_trap(builder->function, node))
                              : legal_append_at(builder, node);
}

void legal_terminate(legal_builder *builder, ir_node terminator)
{
    builder->terminators[builder->block] = legal_detached(builder, terminator);
}
