/* Inlines calls.  The block of a call is cut there, the callee's blocks are copied as they are, and its returns jump to
 * the rest.  The sweep that follows does all the folding.
 *
 * At an invoke, the callee's calls become invokes of the outer landing pad, its own pads gain the outer clauses, and a
 * `resume` jumps to the code of the outer pad.  For that, the outer pad is first parted from its code. */
#include "opt/inline/splice.h"

#include "analysis/alias.h"
#include "ir/edit/clone.h"
#include "opt/debug.h"

typedef struct splicer {
    opt_function *owner;
    ir_function *ir;
    arena *arena;
    ir_cursor cursor;
    uint32_t *pads;         /* by the old block of a landing pad: the block that has the pad now, or NONE */
    ir_value *exceptions;   /* likewise: the phi that has taken the pad's place */
    index_vector variables; /* new ones, which belong in the entry block */
} splicer;

/* One call that is being inlined. */
typedef struct site {
    ir_node call;
    const opt_summary *callee;
    const cfg_edge *unwinding; /* or NULL */
    ir_cloner cloner;
    index_vector unmarked; /* the new variables whose lifetime is that of the call */
    uint32_t rest;         /* the block that follows */
    ir_value result;       /* a phi there, or NONE */
} site;

static void part_landing_pad(splicer *self, uint32_t block)
{
    ir_function *ir = self->ir;
    ir_cursor head = {ir, self->pads[block] = ir_add_block(ir), 0};
    ir_value pad = opt_last_opener(ir, block);
    FOR_EACH_NODE (value, ir, block) {
        head.location = ir_node_at(ir, value)->location;
        opt_add_phi_input(self->owner, value, head.block, ir_emit(&head, ir_node_with_list(ir, ir, value)));
        if (value == pad)
            break;
    }
    ir_node *node = ir_node_at(ir, self->exceptions[block] = pad);
    node->op = IR_PHI;
    node->variant = 0;
    node->c = 0;
    ir_emit_jump(&head, block);
    for (uint32_t i = 0; i < self->owner->graph.blocks[block].entry_count; i++)
        *opt_successor(self->owner, cfg_entry_edge(&self->owner->graph, block, i)) = head.block;
}

/* Gives a block's phis, for a new way into it, the inputs that they have for an old edge. */
static void enter_like(const splicer *self, uint32_t block, uint32_t from, const cfg_edge *edge)
{
    FOR_EACH_PHI (phi, self->ir, block) {
        if (ir_node_at(self->ir, phi)->c)
            opt_add_phi_input(self->owner, phi, from, opt_input(self->owner, phi, edge));
    }
}

static ir_value call_intrinsic(splicer *self, library_routine routine, type_id type, const ir_value *arguments,
                               uint32_t count)
{
    return ir_emit(&self->cursor, opt_intrinsic_call(self->owner, routine, type, arguments, count));
}

static ir_value add_variable(splicer *self, site *site, ir_node alloca, uint64_t size, bool has_markers)
{
    alloca.a = ir_integer(self->ir, TYPE_I32, 1);
    alloca.c = (uint32_t)size;
    alloca.location = 0;
    ir_value variable = ir_add_node(self->ir, alloca);
    PUSH(self->arena, self->variables, variable);
    if (!has_markers && !ir_property_of(self->owner->symbol, "no-stack-reuse")) {
        PUSH(self->arena, site->unmarked, variable);
        call_intrinsic(self, LIBRARY_LLVM_START, TYPE_VOID, &variable, 1);
    }
    return variable;
}

static ir_value pass_argument(splicer *self, site *site, uint32_t index)
{
    ir_value argument = ir_list_of(self->ir, &site->call)[index];
    ir_passing passing = site->callee->body->parameters[index];
    if (!(passing.flags & PASS_BY_VALUE))
        return argument;
    ir_node alloca = {.op = IR_ALLOCA,
                      .alignment = (uint8_t)(passing.flags >> PASS_ALIGNMENT_SHIFT),
                      .type = opt_address_type(self->owner)};
    ir_value copy = add_variable(self, site, alloca, passing.size, false);
    ir_value size = ir_integer(self->ir, alloca.type, passing.size);
    const ir_value arguments[] = {copy, argument, size, ir_integer(self->ir, TYPE_I1, 0)};
    ir_value call = call_intrinsic(self, LIBRARY_LLVM_MEMCPY, TYPE_VOID, arguments, COUNT_OF(arguments));
    ir_passing *sides = ir_call_of(self->ir, ir_node_at(self->ir, call))->arguments;
    sides[BLOCK_DESTINATION].flags |= (uint32_t)alloca.alignment << PASS_ALIGNMENT_SHIFT;
    sides[BLOCK_SOURCE].flags |= (uint32_t)MIN(alloca.alignment, 2) << PASS_ALIGNMENT_SHIFT;
    return copy;
}

/* Gives the callee's parameters and variables their values in the caller. */
static void prepare_entry(splicer *self, site *site)
{
    const ir_function *body = site->callee->body;
    bool *has_markers = NEW_ARRAY(self->arena, bool, body->nodes.count);
    FOR_EACH (const ir_node, node, body->nodes) {
        if (is_intrinsic(node, INTRINSIC_LIFETIME_START))
            has_markers[ir_list_of(body, node)[node->c - 1]] = true;
    }
    FOR_EACH_NODE (value, body, 0) {
        const ir_node *node = ir_node_at(body, value);
        if (node->op == IR_PARAMETER)
            site->cloner.values[value] = pass_argument(self, site, node->a);
        else if (opt_is_fixed_variable(body, node))
            site->cloner.values[value] =
                add_variable(self, site, *node, alias_variable_size(body, node), has_markers[value]);
    }
}

static void add_outer_clauses(const splicer *self, ir_value inner, uint32_t outer_block)
{
    ir_function *ir = self->ir;
    ir_node outer = *ir_node_at(ir, opt_last_opener(ir, outer_block));
    ir_node *pad = ir_node_at(ir, inner);
    uint32_t list = ir_add_list(ir, pad->c + outer.c);
    uint32_t *clauses = ir->lists.items + list;
    memcpy(clauses, ir_list_of(ir, pad), pad->c * sizeof *clauses);
    uint32_t count = pad->c;
    for (uint32_t i = 0; i < outer.c; i++) {
        /* Nothing gets past a catch of all exceptions. */
        if (!count || ir_node_at(ir, clauses[count - 1])->op != IR_CONSTANT)
            clauses[count++] = ir_list_of(ir, &outer)[i];
    }
    pad->b = list;
    pad->c = count;
    pad->variant |= outer.variant;
}

/* `next` is the node that follows the call. */
static void adapt_call(splicer *self, const site *site, ir_value value, ir_value next)
{
    ir_node *node = ir_node_at(self->ir, value);
    ir_call *call = ir_call_of(self->ir, node);
    node->flags |= IR_WAS_INLINED;
    /* Its arguments may now point into this frame. */
    call->attributes &= ~(uint32_t)IR_MAY_TAIL_CALL;
    if (follows_call(ir_node_at(self->ir, next)))
        return;
    call->attributes |= ir_call_of(self->ir, &site->call)->attributes & IR_NO_UNWIND;
    if (!site->unwinding || (call->attributes & IR_NO_UNWIND))
        return;
    const uint32_t successors[] = {ir_add_block(self->ir), self->pads[site->unwinding->to]};
    enter_like(self, successors[1], self->cursor.block, site->unwinding);
    ir_emit_end(&self->cursor, (ir_node){.op = IR_INVOKED}, successors, 2);
    self->cursor.block = successors[0];
}

static void move_exits(const splicer *self, const ir_block *old)
{
    ir_block *last = &self->ir->blocks.items[self->cursor.block];
    last->successors = old->successors;
    last->successor_count = old->successor_count;
    last->weights = old->weights;
}

static void adapt_terminator(splicer *self, const site *site, ir_value value, const ir_block *old)
{
    ir_node node = *ir_node_at(self->ir, value);
    if (node.op == IR_RETURN) {
        if (site->result != NONE)
            opt_add_phi_input(self->owner, site->result, self->cursor.block, ir_list_of(self->ir, &node)[0]);
        ir_emit_jump(&self->cursor, site->rest);
    } else if (node.op == IR_RESUME && site->unwinding) {
        uint32_t handler = site->unwinding->to;
        enter_like(self, handler, self->cursor.block, site->unwinding);
        opt_add_phi_input(self->owner, self->exceptions[handler], self->cursor.block, node.a);
        ir_emit_jump(&self->cursor, handler);
    } else {
        ir_append(self->ir, self->cursor.block, value);
        move_exits(self, old);
    }
}

/* Returns the last of the blocks that a copied one becomes. */
static uint32_t adapt_block(splicer *self, const site *site, uint32_t block)
{
    ir_block old = self->ir->blocks.items[block];
    self->cursor.block = block;
    FOR_EACH_IN_CHAIN (value, self->ir, ir_cut_after(self->ir, block, NONE)) {
        ir_op op = ir_node_at(self->ir, value)->op;
        self->cursor.location = ir_node_at(self->ir, value)->location;
        if (value == old.last) {
            adapt_terminator(self, site, value, &old);
            break;
        }
        ir_append(self->ir, self->cursor.block, value);
        if (op == IR_CALL)
            adapt_call(self, site, value, value_next);
        else if (op == IR_LANDING_PAD && site->unwinding)
            add_outer_clauses(self, value, self->pads[site->unwinding->to]);
    }
    return self->cursor.block;
}

static void adapt_body(splicer *self, const site *site)
{
    uint32_t first = site->cloner.first_block;
    uint32_t count = site->callee->body->blocks.count;
    uint32_t *last_blocks = NEW_UNSET(self->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        last_blocks[i] = adapt_block(self, site, first + i);
    for (uint32_t i = 1; site->unwinding && i < count; i++) {
        FOR_EACH_PHI (value, self->ir, first + i) {
            const ir_node *phi = ir_node_at(self->ir, value);
            uint32_t *sources = ir_list_of(self->ir, phi) + phi->c;
            for (uint32_t j = 0; j < phi->c; j++)
                sources[j] = last_blocks[sources[j] - first];
        }
    }
}

static void inherit(opt_summary *caller, const opt_summary *callee)
{
    const uint32_t protectors = IR_STACK_PROTECT | IR_STACK_PROTECT_STRONG | IR_STACK_PROTECT_ALL;
    /* A function that has no protector may run before there is a guard to check. */
    caller->attributes |=
        callee->attributes & IR_INHERITED & (caller->attributes & protectors ? UINT32_MAX : ~protectors);
    if (callee->has_loop && !(callee->attributes & IR_MUST_PROGRESS))
        caller->attributes &= ~(uint32_t)IR_MUST_PROGRESS;
    if (callee->personality != NONE)
        caller->personality = callee->personality;
}

static void splice(splicer *self, ir_value value, const opt_summary *callee, const cfg_edge *unwinding)
{
    ir_function *ir = self->ir;
    site site = {.call = *ir_node_at(ir, value), .callee = callee, .unwinding = unwinding, .result = NONE};
    uint32_t location = self->cursor.location = site.call.location;
    /* Copies of one call are different inlined calls to a debugger. */
    if (location)
        PUSH(ir->arena, ir->locations, ir->locations.items[location]);
    site.cloner = ir_start_cloning(self->arena, ir, callee->body, location ? ir->locations.count - 1 : 0);
    prepare_entry(self, &site);
    bool moves_stack = callee->obstacle == OBSTACLE_MOVES_STACK;
    ir_value stack =
        moves_stack ? call_intrinsic(self, LIBRARY_LLVM_SAVE, opt_address_type(self->owner), NULL, 0) : NONE;
    ir_emit_jump(&self->cursor, site.cloner.first_block);
    ir_clone_blocks(&site.cloner);

    ir_cursor rest = {ir, site.rest = ir_add_block(ir), location};
    if (site.call.type != TYPE_VOID)
        site.result = ir_emit(&rest, ir_phi_node(ir, site.call.type, 0));
    adapt_body(self, &site);
    self->cursor = rest;
    if (moves_stack)
        call_intrinsic(self, LIBRARY_LLVM_RESTORE, TYPE_VOID, &stack, 1);
    FOR_EACH (const ir_value, variable, site.unmarked)
        call_intrinsic(self, LIBRARY_LLVM_END, TYPE_VOID, variable, 1);
    if (site.result != NONE)
        ir_replace(ir, value, site.result);
    inherit(&self->owner->summary, callee);
    ir->floats_may_trap |= callee->body->floats_may_trap;
}

static void splice_block(splicer *self, uint32_t block, const opt_summary *const *callees)
{
    ir_function *ir = self->ir;
    const cfg *graph = &self->owner->graph;
    ir_block old = ir->blocks.items[block];
    self->cursor.block = block;
    FOR_EACH_IN_CHAIN (value, ir, ir_cut_after(ir, block, NONE)) {
        bool is_invoke = value_next != NONE && ir_node_at(ir, value_next)->op == IR_INVOKED;
        if (!block && self->cursor.block && opt_is_fixed_variable(ir, ir_node_at(ir, value)))
            PUSH(self->arena, self->variables, value);
        else if (!callees[value])
            ir_append(ir, self->cursor.block, value);
        else
            splice(self, value, callees[value], is_invoke ? cfg_exit_edge(graph, block, 1) : NULL);
        if (callees[value] && is_invoke) {
            ir_node_at(ir, value_next)->op = IR_JUMP;
            old.successor_count = 1;
            old.weights = NONE;
        }
    }
    move_exits(self, &old);
    for (uint32_t i = 0; self->cursor.block != block && i < old.successor_count; i++)
        enter_like(self, ir_successors(ir, self->cursor.block)[i], self->cursor.block, cfg_exit_edge(graph, block, i));
}

void opt_splice_callees(opt_function *owner, const opt_summary *const *callees)
{
    ir_function *ir = owner->ir;
    uint32_t count = ir->blocks.count;
    splicer self = {owner,
                    ir,
                    owner->brief,
                    {ir, 0, 0},
                    arena_indices(owner->brief, count),
                    NEW_UNSET(owner->brief, ir_value, count),
                    {0}};
    for (uint32_t block = 0; block < count; block++) {
        if (ir_terminator(ir, block)->op != IR_INVOKED || !callees[ir_before_terminator(ir, block)])
            continue;
        uint32_t pad = cfg_exit_edge(&owner->graph, block, 1)->to;
        if (self.pads[pad] == NONE)
            part_landing_pad(&self, pad);
    }
    for (uint32_t block = 0; block < count; block++)
        splice_block(&self, block, callees);
    ir_value parameters = opt_last_opener(ir, 0);
    while (self.variables.count)
        ir_insert_after(ir, 0, parameters, POP(self.variables));
}
