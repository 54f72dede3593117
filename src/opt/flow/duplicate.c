/* Copies blocks, and repairs SSA form afterwards. */
#include "opt/flow/duplicate.h"

#include "analysis/cost.h"
#include "ir/edit/clone.h"
#include "ir/edit/ssa.h"

duplicator duplicate_start(opt_function *owner)
{
    return (duplicator){.owner = owner, .value_count = owner->ir->nodes.count};
}

/* Whether a callee is assembly that may define a label or a macro, which a copy would define again. */
static bool may_define_name(const ir_function *ir, const ir_node *callee)
{
    const char *text = callee->op == IR_ASSEMBLY ? ir->assemblies.items[callee->a].text : "";
    return strchr(text, ':') || strstr(text, ".macro");
}

bool duplicate_is_possible(const opt_function *owner, uint32_t block)
{
    const ir_function *ir = owner->ir;
    FOR_EACH_NODE (value, ir, block) {
        const ir_node *node = ir_node_at(ir, value);
        bool is_unique_call = node->op == IR_CALL && (may_define_name(ir, ir_node_at(ir, node->a)) ||
                                                      (ir_call_of(ir, node)->attributes & IR_RETURNS_TWICE));
        if (is_unique_call || node->op == IR_ALLOCA || node->op == IR_LANDING_PAD)
            return false;
    }
    ir_op ending = ir_terminator(ir, block)->op;
    return ending == IR_JUMP || ending == IR_BRANCH || ending == IR_SWITCH;
}

/* Whether the node only serves to compute the condition, so that a copy with a known outcome lacks it. */
static bool only_feeds(const opt_function *owner, ir_value value, ir_value condition, unsigned depth)
{
    const ir_node *node = ir_node_at(owner->ir, condition);
    if (owner->uses[condition] != 1 || !ir_has_trait(node, TRAIT_MOVABLE) || depth > 3)
        return false;
    for (unsigned i = 0; value != condition && i < ir_ops[node->op].values; i++) {
        if (only_feeds(owner, value, node->operands[i], depth + 1))
            return true;
    }
    return value == condition;
}

uint32_t duplicate_cost(const opt_function *owner, uint32_t block, uint32_t limit)
{
    uint32_t cost = 0;
    FOR_EACH_NODE (value, owner->ir, block) {
        const ir_node *node = ir_node_at(owner->ir, value);
        if (node->op != IR_PHI && node->next != NONE &&
            !only_feeds(owner, value, ir_terminator(owner->ir, block)->a, 0))
            cost += cost_of_node(owner->module, owner->target, owner->ir, node);
        if (cost > limit)
            break;
    }
    return cost;
}

static void use_local_copy(const duplicator *self, ir_value *operand, uint32_t block)
{
    if (*operand != NONE && ir_node_at(self->owner->ir, *operand)->block == block)
        *operand = self->copies[*operand];
}

static void copy_node(duplicator *self, ir_value value, uint32_t block, uint32_t to)
{
    ir_function *ir = self->owner->ir;
    ir_node node = *ir_node_at(ir, value);
    ir_cursor cursor = {ir, to, node.location};
    ir_value copy =
        ir_emit(&cursor, node.op == IR_PHI ? ir_phi_node(ir, node.type, 0) : ir_node_with_list(ir, ir, value));
    FOR_EACH_OPERAND (operand, ir, copy)
        use_local_copy(self, operand, block);
    if (node.op == IR_BINDING)
        use_local_copy(self, &ir_node_at(ir, copy)->a, block);
    self->copies[value] = copy;
    while (self->originals.count <= copy - self->value_count)
        PUSH(self->owner->arena, self->originals, NONE);
    LAST(self->originals) = value;
}

uint32_t duplicate_block(duplicator *self, uint32_t block, const cfg_edge *only_exit)
{
    opt_function *owner = self->owner;
    ir_function *ir = owner->ir;
    if (!self->copies)
        self->copies = arena_indices(owner->arena, self->value_count);
    uint32_t copy = ir_add_block(ir);
    FOR_EACH_NODE (value, ir, block) {
        if (!only_exit || value != ir->blocks.items[block].last)
            copy_node(self, value, block, copy);
    }
    if (only_exit)
        ir_emit_jump(&(ir_cursor){ir, copy, ir_terminator(ir, block)->location}, only_exit->to);
    else
        ir_copy_exits(ir, copy, ir, block, 0);
    for (uint32_t i = 0; i < (only_exit ? 1 : owner->graph.blocks[block].exit_count); i++) {
        const cfg_edge *edge = only_exit ? only_exit : cfg_exit_edge(&owner->graph, block, i);
        ir_successors(ir, copy)[i] = edge->to;
        opt_share_inputs(owner, edge, copy);
    }
    return copy;
}

void duplicate_enter(const duplicator *self, const cfg_edge *edge, uint32_t from)
{
    FOR_EACH_PHI (phi, self->owner->ir, edge->to)
        opt_add_phi_input(self->owner, self->copies[phi], from, opt_input(self->owner, phi, edge));
}

void duplicate_redirect(const duplicator *self, const cfg_edge *edge, uint32_t copy)
{
    duplicate_enter(self, edge, edge->from);
    *opt_successor(self->owner, edge) = copy;
}

typedef struct repair {
    const duplicator *copier;
    ir_function *ir;
    arena *arena;
    uint32_t *variables; /* by value, or NONE */
    uint32_t *homes;     /* by value: its block, once the walk has passed it */
    index_vector initial;
    ssa_events events;
} repair;

static void number_variables(repair *self)
{
    const duplicator *copier = self->copier;
    for (uint32_t i = 0; i < copier->originals.count; i++) {
        ir_value original = copier->originals.items[i];
        if (original == NONE || ir_type_of(self->ir, original) == TYPE_VOID)
            continue;
        if (self->variables[original] == NONE) {
            self->variables[original] = self->initial.count;
            PUSH(self->arena, self->initial, ir_undefined(self->ir, ir_type_of(self->ir, original)));
        }
        self->variables[copier->value_count + i] = self->variables[original];
    }
}

/* What stands for a value at the present end of a block. */
static ir_value read_in(repair *self, ir_value value, uint32_t block)
{
    if (value == NONE || self->variables[value] == NONE || self->homes[value] == block)
        return value;
    ir_value read = ir_add_node(self->ir, (ir_node){.op = IR_COPY, .type = ir_type_of(self->ir, value)});
    PUSH(self->arena, self->events, (ssa_event){self->variables[value], block, read, false});
    return read;
}

static void repair_operands(repair *self, ir_value user, uint32_t block)
{
    for (uint32_t i = 0, count = ir_operand_count(ir_node_at(self->ir, user)); i < count; i++) {
        const ir_node *node = ir_node_at(self->ir, user);
        uint32_t place = node->op == IR_PHI ? ir_list_of(self->ir, node)[count + i] : block;
        ir_value value = read_in(self, *ir_operand(self->ir, user, i), place);
        *ir_operand(self->ir, user, i) = value;
    }
    if (ir_node_at(self->ir, user)->op == IR_BINDING) {
        ir_value value = read_in(self, ir_node_at(self->ir, user)->a, block);
        ir_node_at(self->ir, user)->a = value;
    }
}

bool duplicate_finish(duplicator *copier)
{
    opt_function *owner = copier->owner;
    ir_function *ir = owner->ir;
    if (!copier->copies)
        return false;
    opt_order_blocks(owner);
    repair self = {.copier = copier,
                   .ir = ir,
                   .arena = owner->brief,
                   .variables = arena_indices(owner->brief, ir->nodes.count),
                   .homes = arena_indices(owner->brief, ir->nodes.count)};
    number_variables(&self);
    for (uint32_t block = 0; block < ir->blocks.count; block++) {
        FOR_EACH_NODE (value, ir, block) {
            if (ir_node_at(ir, value)->op != IR_PHI)
                repair_operands(&self, value, block);
            self.homes[value] = block;
            if (self.variables[value] != NONE)
                PUSH(self.arena, self.events, (ssa_event){self.variables[value], block, value, true});
        }
    }
    /* A phi reads at the end of a predecessor, after all else there. */
    for (uint32_t block = 1; block < ir->blocks.count; block++) {
        FOR_EACH_PHI (phi, ir, block)
            repair_operands(&self, phi, block);
    }
    ir_make_ssa(self.arena, ir, &owner->graph, &self.initial, &self.events);
    opt_changed(owner);
    return true;
}

uint32_t opt_split_edges(opt_function *owner, const cfg_edge *const *edges, uint32_t count)
{
    ir_function *ir = owner->ir;
    ir_cursor cursor = {ir, ir_add_block(ir), 0};
    FOR_EACH_PHI (phi, ir, edges[0]->to) {
        ir_value merged = ir_emit(&cursor, ir_phi_node(ir, ir_type_of(ir, phi), 0));
        for (uint32_t i = 0; i < count; i++)
            opt_add_phi_input(owner, merged, edges[i]->from, opt_input(owner, phi, edges[i]));
        opt_add_phi_input(owner, phi, cursor.block, merged);
    }
    ir_emit_jump(&cursor, edges[0]->to);
    for (uint32_t i = 0; i < count; i++)
        *opt_successor(owner, edges[i]) = cursor.block;
    return cursor.block;
}
