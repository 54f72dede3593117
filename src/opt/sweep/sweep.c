/* The pass `simplify`: a sweep copies the function into a fresh one, as V8's Turboshaft does.
 *
 * Every node goes through the folder, which simplifies it, numbers it and forwards loads, using what dominating
 * branches have shown.  Only the blocks that a live edge reaches are copied, so a constant that decides one branch can
 * decide the next in the same sweep.  A block that only one jump reaches continues the block of that jump. */
#include "opt/sweep/sweep.h"

#include "ir/edit/clone.h"
#include "opt/passes.h"

ir_node sweep_with_new_operands(sweep *self, ir_value old)
{
    ir_function *function = self->folder.function;
    ir_node node = ir_node_with_list(function, self->old, old);
    for (unsigned i = 0; i < ir_ops[node.op].values; i++)
        node.operands[i] = sweep_map(self, node.operands[i]);
    for (uint32_t i = 0; ir_has_trait(&node, TRAIT_LIST) && i < node.c; i++) {
        ir_value item = sweep_map(self, ir_list_of(function, &node)[i]);
        ir_list_of(function, &node)[i] = item;
    }
    return node;
}

ir_value sweep_map_constant(sweep *self, ir_value old)
{
    const ir_node *node = ir_node_at(self->old, old);
    /* Only a block that has turned out to be unreachable uses a value that was not copied. */
    if (node->block != NONE)
        return fold_undefined(&self->folder, node->type);
    ir_value value = node->op == IR_ZERO && type_has_facts(node->type)
                         ? fold_constant(&self->folder, node->type, 0)
                         : fold_floating(&self->folder, sweep_with_new_operands(self, old));
    return self->values[old] = value;
}

/* A register that is known to hold some other number serves better than that number. */
static ir_value known_if_free(folder *self, ir_value value)
{
    return fold_range(self, value).low && fold_type(self, value) != TYPE_I1 ? value : fold_known(self, value);
}

static ir_value copy_call(sweep *self, ir_node call, bool jumps)
{
    folder *folder = &self->folder;
    for (uint32_t i = 0; i < call.c; i++) {
        ir_value argument = fold_known(folder, fold_argument(folder, &call, i));
        ir_list_of(folder->function, &call)[i] = argument;
    }
    return jumps ? fold_effect(folder, call) : fold_call(folder, call);
}

static void copy_binding(sweep *self, ir_node binding)
{
    if (binding.a != NONE && self->folder.is_approximated && self->folder.is_approximated[binding.a])
        binding.a = NONE;
    if (binding.a != NONE)
        binding.a =
            ir_node_at(self->old, binding.a)->block == NONE ? sweep_map(self, binding.a) : self->values[binding.a];
    fold_append(&self->folder, binding);
}

static ir_value copy_node(sweep *self, ir_value old)
{
    folder *folder = &self->folder;
    ir_node node = sweep_with_new_operands(self, old);
    switch (node.op) {
    case IR_BINDING: copy_binding(self, node); return NONE;
    case IR_LOAD: return fold_load(folder, node);
    case IR_STORE:
        node.b = known_if_free(folder, node.b);
        fold_store(folder, node);
        return NONE;
    case IR_CALL: return copy_call(self, node, ir_node_at(self->old, node.next)->op == IR_ASSEMBLY_JUMP);
    case IR_ALLOCA: return fold_append(folder, node);
    default: return ir_has_trait(&node, TRAIT_REMOVABLE) ? fold_node(folder, node) : fold_effect(folder, node);
    }
}

/* The new value takes over the old one's uses.  If it was an operand of the old one, it loses that use. */
static void note_copy(sweep *self, ir_value old, ir_value value)
{
    const ir_node *node = ir_node_at(self->old, old);
    fold_value *info = &self->folder.values.items[value];
    self->values[old] = value;
    info->uses += self->folder.owner->uses[old] - (ir_ops[node->op].values && self->values[node->a] == value);
    if (info->origin == NONE)
        info->origin = old;
}

static bool never_returns(const sweep *self, ir_value value)
{
    const ir_function *function = self->folder.function;
    const ir_node *node = ir_node_at(function, value);
    return node->op == IR_CALL && call_has(function, node, IR_NO_RETURN) &&
           !call_has(function, node, IR_MUST_TAIL_CALL);
}

static void copy_body(sweep *self, uint32_t block)
{
    ir_value made = NONE;
    ir_value first_new = 0; /* of the nodes that were made for the last one that was copied */
    FOR_EACH_NODE (old, self->old, block) {
        const ir_node *node = ir_node_at(self->old, old);
        self->folder.location = node->location;
        self->folder.original = old;
        if (node->op == IR_PHI) {
            note_copy(self, old, self->values[old]);
        } else if (node->next == NONE) {
            /* A call that has folded to an earlier one must not lend that its landing pad. */
            sweep_terminator(self, block, made >= first_new ? made : NONE);
        } else {
            first_new = self->folder.function->nodes.count;
            made = copy_node(self, old);
            if (made == NONE)
                continue;
            note_copy(self, old, made);
            if (node->op == IR_CALL && never_returns(self, made) && !follows_call(ir_node_at(self->old, node->next))) {
                sweep_end_unreachably(self, block);
                return;
            }
        }
    }
}

static void open_block(sweep *self, uint32_t block)
{
    ir_function *function = self->folder.function;
    self->folder.block = ir_add_block(function);
    LAST(function->blocks).label = self->old->blocks.items[block].label;
    PUSH(self->folder.arena, self->terminators, NONE);
}

/* Whether a cycle can be entered here and elsewhere too, so that an edge which is still to come may be the only way in.
 */
static bool has_side_entry(const sweep *self, uint32_t block)
{
    for (uint32_t i = self->graph->blocks[block].entry_count;
         i-- && cfg_entry_edge(self->graph, block, i)->from >= block;) {
        if (!cfg_dominates(self->graph, block, cfg_entry_edge(self->graph, block, i)->from))
            return true;
    }
    return false;
}

/* Lists the live edges from earlier blocks, and gives the last. */
static const cfg_edge *list_entries(sweep *self, uint32_t block)
{
    const cfg_edge *last = NULL;
    self->entries.count = 0;
    for (uint32_t i = 0; i < self->graph->blocks[block].entry_count; i++) {
        const cfg_edge *edge = cfg_entry_edge(self->graph, block, i);
        if (edge->from < block && self->is_live[edge - self->graph->edges]) {
            PUSH(self->folder.arena, self->entries,
                 (memory_entry){self->ends[edge->from].block, self->ends[edge->from].memory});
            last = edge;
        }
    }
    return last;
}

/* Returns false if nothing reaches the block. */
static bool enter_block(sweep *self, uint32_t block)
{
    folder *folder = &self->folder;
    const cfg_edge *edge = list_entries(self, block);
    bool is_cycle = opt_heads_cycle(folder->owner, block);
    bool is_irreducible = is_cycle && has_side_entry(self, block);
    if (!edge && !(is_irreducible && self->blocks[self->graph->blocks[block].dominator] != NONE))
        return false;
    fold_enter_scope(folder, block);
    bool has_one_way = self->entries.count == 1 && !is_irreducible;
    if (has_one_way && !is_cycle && !self->old->blocks.items[block].label &&
        fold_op(folder, self->terminators.items[self->entries.items->block]) == IR_JUMP)
        folder->block = self->entries.items->block;
    else
        open_block(self, block);
    if (edge)
        fold_merge_memory(folder, self->entries.items, self->entries.count);
    if (is_cycle)
        fold_enter_cycle(folder, is_irreducible ? 0 : self->graph->blocks[block].loop);
    if (has_one_way)
        sweep_assume_edge(self, edge);
    self->blocks[block] = folder->block;
    sweep_phis(self, block);
    return true;
}

static void link_blocks(const sweep *self)
{
    ir_function *function = self->folder.function;
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        ir_append(function, block, self->terminators.items[block]);
        uint32_t *successors = ir_successors(function, block);
        for (uint32_t i = 0; i < function->blocks.items[block].successor_count; i++)
            successors[i] = self->blocks[successors[i]];
    }
}

bool opt_sweep(opt_function *owner)
{
    opt_find_escapes(owner);
    ir_function *old = owner->ir;
    ir_function *fresh = owner->spare;
    const cfg *graph = &owner->graph;
    ir_start_like(owner->arena, fresh, old);
    fresh->assemblies = old->assemblies;
    fresh->locations = old->locations;
    fresh->bindings = old->bindings;
    sweep self = {.old = old,
                  .graph = graph,
                  .values = arena_indices(owner->brief, old->nodes.count),
                  .blocks = arena_indices(owner->brief, graph->block_count),
                  .ends = NEW_UNSET(owner->brief, block_end, graph->block_count),
                  .is_live = NEW_ARRAY(owner->brief, bool, graph->edge_count)};
    fold_start(&self.folder, owner, fresh);
    const uint32_t *order = cfg_preorder(owner->brief, graph);
    open_block(&self, self.blocks[0] = 0);
    for (uint32_t i = 0; i < graph->block_count; i++) {
        if (!i || enter_block(&self, order[i]))
            copy_body(&self, order[i]);
    }
    sweep_close_phis(&self);
    link_blocks(&self);
    owner->ir = fresh;
    owner->spare = old;
    opt_changed(owner);
    opt_analyse(owner);
    return self.folder.invites_repeat;
}

void opt_simplify(opt_function *self)
{
    enum { MOST_SWEEPS = 3 };
    if (!self->is_simplified && opt_may_change(self)) {
        for (unsigned i = 0; i < MOST_SWEEPS && opt_sweep(self); i++)
            continue;
    }
    opt_analyse(self);
    self->is_simplified = true;
}

static bool awaits_end_of_inlining(const ir_node *node)
{
    if (node->op == IR_CALL)
        return ir_intrinsic_family(node->variant) == FAMILY_CONSTANT;
    return ir_has_trait(node, TRAIT_DIVISION) && node->type == TYPE_I64;
}

void opt_answer_questions(opt_function *self)
{
    bool has_question = false;
    FOR_EACH (const ir_node, node, self->ir->nodes)
        has_question |= awaits_end_of_inlining(node);
    self->is_past_inlining = true;
    opt_finish_pass(self, has_question);
}
