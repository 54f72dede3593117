/* Copies nodes with all that they refer to: lists, constants, inline assembly, locations and bindings. */
#include "ir/edit/clone.h"

static uint32_t copy_list(ir_function *to, const ir_function *from, uint32_t list, uint32_t length)
{
    uint32_t copy = ir_add_list(to, length);
    if (length)
        memcpy(to->lists.items + copy, from->lists.items + list, length * sizeof(uint32_t));
    return copy;
}

ir_node ir_node_with_list(ir_function *to, const ir_function *from, ir_value value)
{
    ir_node node = *ir_node_at(from, value);
    if (ir_has_trait(&node, TRAIT_LIST) || node.op == IR_WIDE_CONSTANT) {
        uint32_t length = node.op == IR_CALL ? ir_call_list_length(node.c) : node.op == IR_PHI ? 2 * node.c : node.c;
        node.b = copy_list(to, from, node.b, length);
    }
    return node;
}

void ir_copy_exits(ir_function *to, uint32_t block, const ir_function *from, uint32_t original, uint32_t shift)
{
    ir_block old = from->blocks.items[original];
    ir_block *home = &to->blocks.items[block];
    home->successor_count = old.successor_count;
    home->successors = copy_list(to, from, old.successors, old.successor_count);
    home->weights = old.weights == NONE ? NONE : copy_list(to, from, old.weights, old.successor_count);
    for (uint32_t i = 0; i < old.successor_count; i++)
        ir_successors(to, block)[i] += shift;
}

ir_cloner ir_start_cloning(arena *scratch, ir_function *to, const ir_function *from, uint32_t call_site)
{
    ir_cloner self = {to, from, arena_indices(scratch, from->nodes.count), NULL, call_site, to->blocks.count};
    /* A body has no place in the debug information of another unless the call has. */
    if (from->locations.count && (call_site || !to->blocks.count))
        self.locations = arena_indices(scratch, from->locations.count);
    if (self.locations && !to->locations.count)
        PUSH(to->arena, to->locations, from->locations.items[0]);
    RESERVE(to->arena, to->nodes, from->nodes.count);
    for (uint32_t block = 0; block < from->blocks.count; block++)
        ir_add_block(to);
    return self;
}

/* Copies the chain of inlined calls from its inner end, up to where it has been copied before. */
static uint32_t clone_location(ir_cloner *self, uint32_t location)
{
    if (!self->locations || !location)
        return self->call_site;
    for (uint32_t at = location; at && self->locations[at] == NONE; at = self->from->locations.items[at].inlined_at) {
        ir_location copy = self->from->locations.items[at];
        self->locations[at] = self->to->locations.count;
        uint32_t outer = copy.inlined_at ? self->locations[copy.inlined_at] : self->call_site;
        copy.inlined_at = outer == NONE ? self->to->locations.count + 1 : outer;
        PUSH(self->to->arena, self->to->locations, copy);
    }
    return self->locations[location];
}

static ir_value clone_node(ir_cloner *self, ir_value value);

/* An operand without a copy is a constant, or comes later and is a phi's. */
static ir_value clone_operand(ir_cloner *self, ir_value value)
{
    return self->values[value] != NONE ? self->values[value] : clone_node(self, value);
}

static void clone_operands(ir_cloner *self, ir_value copy)
{
    for (uint32_t i = 0, count = ir_operand_count(ir_node_at(self->to, copy)); i < count; i++) {
        ir_value operand = clone_operand(self, *ir_operand(self->to, copy, i));
        *ir_operand(self->to, copy, i) = operand;
    }
}

static ir_value clone_node(ir_cloner *self, ir_value value)
{
    ir_function *to = self->to;
    ir_node node = ir_node_with_list(to, self->from, value);
    node.location = node.block == NONE ? 0 : clone_location(self, node.location);
    if (node.op == IR_ASSEMBLY) {
        PUSH(to->arena, to->assemblies, self->from->assemblies.items[node.a]);
        node.a = to->assemblies.count - 1;
    } else if (node.op == IR_BINDING) {
        PUSH(to->arena, to->bindings, self->from->bindings.items[node.b]);
        node.b = to->bindings.count - 1;
        node.a = node.a == NONE ? NONE : clone_operand(self, node.a);
    }
    ir_value copy = self->values[value] = ir_add_node(to, node);
    if (node.op != IR_PHI)
        clone_operands(self, copy);
    return copy;
}

void ir_clone_blocks(ir_cloner *self)
{
    const ir_function *from = self->from;
    for (uint32_t block = 0; block < from->blocks.count; block++) {
        FOR_EACH_NODE (value, from, block) {
            if (self->values[value] == NONE && (self->locations || ir_node_at(from, value)->op != IR_BINDING))
                ir_append(self->to, self->first_block + block, clone_node(self, value));
        }
        ir_copy_exits(self->to, self->first_block + block, from, block, self->first_block);
        self->to->blocks.items[self->first_block + block].label = from->blocks.items[block].label;
    }
    for (uint32_t block = 1; block < from->blocks.count; block++) {
        FOR_EACH_PHI (value, from, block) {
            clone_operands(self, self->values[value]);
            const ir_node *phi = ir_node_at(self->to, self->values[value]);
            for (uint32_t i = 0; i < phi->c; i++)
                ir_list_of(self->to, phi)[phi->c + i] += self->first_block;
        }
    }
}

void ir_start_like(arena *arena, ir_function *to, const ir_function *from)
{
    ir_function empty = *from;
    empty.arena = arena;
    empty.nodes = to->nodes;
    empty.blocks = to->blocks;
    empty.lists = to->lists;
    empty.assemblies = to->assemblies;
    empty.locations = to->locations;
    empty.bindings = to->bindings;
    *to = empty;
    to->nodes.count = to->blocks.count = to->lists.count = 0;
    to->assemblies.count = to->locations.count = to->bindings.count = 0;
    RESERVE(arena, to->nodes, from->nodes.count);
    RESERVE(arena, to->blocks, from->blocks.count);
    RESERVE(arena, to->lists, from->lists.count + 1);
}

ir_function *ir_compact(arena *arena, const ir_function *function)
{
    ir_function *copy = NEW(arena, ir_function);
    ir_start_like(arena, copy, function);
    ir_cloner cloner = ir_start_cloning(arena, copy, function, 0);
    ir_clone_blocks(&cloner);
    return copy;
}
