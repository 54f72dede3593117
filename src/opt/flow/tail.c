/* The passes `tail-calls` and `recursion`.  The first marks the calls before which the frame may be popped, and the
 * second turns a function's last call of itself into a loop.  Both need that no callee can reach the frame. */
#include "analysis/alias.h"
#include "opt/passes.h"

static bool is_in_frame(const opt_function *self, ir_value value)
{
    const ir_node *node = ir_node_at(self->ir, value);
    return node->op == IR_ALLOCA || (node->op == IR_PARAMETER && (self->ir->parameters[node->a].flags & PASS_BY_VALUE));
}

static bool allows_tail_calls(opt_function *self)
{
    const char *forbids = ir_property_of(self->symbol, "disable-tail-calls");
    if (forbids && strcmp(forbids, "true") == 0)
        return false;
    opt_find_escapes(self);
    for (uint32_t block = 0; block < self->ir->blocks.count; block++) {
        FOR_EACH_NODE (value, self->ir, block) {
            const ir_node *node = ir_node_at(self->ir, value);
            if (is_in_frame(self, value) && !(node->flags & IR_CONFINED))
                return false;
            if (node->op == IR_CALL &&
                (call_has(self->ir, node, IR_RETURNS_TWICE) || node->variant == INTRINSIC_FRAMEADDRESS))
                return false;
        }
    }
    return true;
}

static bool is_given_frame(const opt_function *self, const ir_node *call)
{
    for (uint32_t i = 0; i < call->c; i++) {
        uint32_t object = alias_span(self->module, self->ir, ir_list_of(self->ir, call)[i], 0).object;
        if (!(object & PLACE_SYMBOL) && is_in_frame(self, object))
            return true;
    }
    return false;
}

static bool is_idle(const ir_node *node)
{
    return node->op == IR_BINDING || is_intrinsic(node, INTRINSIC_LIFETIME_END);
}

/* Whether the function returns the value, or nothing, once a block is over. */
static bool returns_after(const opt_function *self, uint32_t block, ir_value value)
{
    const ir_function *ir = self->ir;
    if (ir_terminator(ir, block)->op == IR_JUMP) {
        const cfg_edge *edge = cfg_exit_edge(&self->graph, block, 0);
        block = edge->to;
        FOR_EACH_NODE (other, ir, block) {
            const ir_node *node = ir_node_at(ir, other);
            if (node->op == IR_PHI && opt_input(self, other, edge) == value)
                value = other;
            else if (node->op != IR_PHI && !is_idle(node) && node->next != NONE)
                return false;
        }
    }
    const ir_node *exit = ir_terminator(ir, block);
    return exit->op == IR_RETURN && (!exit->c || ir_list_of(ir, exit)[0] == value);
}

/* The node that does the last work in a block that may return, or NONE. */
static ir_value last_work(const opt_function *self, uint32_t block)
{
    ir_value last = NONE;
    ir_op ending = ir_terminator(self->ir, block)->op;
    if (ending != IR_JUMP && ending != IR_RETURN)
        return NONE;
    FOR_EACH_NODE (value, self->ir, block) {
        if (!is_idle(ir_node_at(self->ir, value)) && value != self->ir->blocks.items[block].last)
            last = value;
    }
    return last;
}

/* The call in tail position that ends a block, or NONE. */
static ir_value last_call(const opt_function *self, uint32_t block)
{
    ir_value last = last_work(self, block);
    const ir_node *call = last == NONE ? NULL : ir_node_at(self->ir, last);
    bool is_fit = call && is_real_call(self->ir, call) &&
                  !(ir_call_of(self->ir, call)->attributes & (IR_NO_TAIL_CALL | IR_MUST_TAIL_CALL));
    return is_fit && returns_after(self, block, last) && !is_given_frame(self, call) ? last : NONE;
}

/* The symbol of the routine that the back end would call for a node, or NONE. */
static uint32_t routine_for(const opt_function *self, const ir_node *node)
{
    enum { LONGEST_IN_LINE = 128 };
    library_routine routine = is_intrinsic(node, INTRINSIC_MEMCPY)    ? LIBRARY_MEMCPY
                              : is_intrinsic(node, INTRINSIC_MEMMOVE) ? LIBRARY_MEMMOVE
                              : is_intrinsic(node, INTRINSIC_MEMSET)  ? LIBRARY_MEMSET
                                                                      : LIBRARY_NONE;
    if (!routine || !is_block_operation(self->ir, node))
        return NONE;
    const ir_node *size = ir_node_at(self->ir, ir_list_of(self->ir, node)[BLOCK_SIZE]);
    bool is_long = size->op != IR_CONSTANT || ir_constant_of(size) > LONGEST_IN_LINE;
    return is_long && size->type == opt_address_type(self) ? self->optimiser->routines[routine] : NONE;
}

/* Makes a copy or fill that comes last into a call of the library, so that it can be a tail call. */
static void call_library_last(opt_function *self, uint32_t block)
{
    ir_function *ir = self->ir;
    ir_value last = last_work(self, block);
    uint32_t symbol = last == NONE ? NONE : routine_for(self, ir_node_at(ir, last));
    if (symbol == NONE || !returns_after(self, block, last) || is_given_frame(self, ir_node_at(ir, last)))
        return;
    ir_node old = *ir_node_at(ir, last);
    ir_value arguments[BLOCK_SIZE + 1];
    memcpy(arguments, ir_list_of(ir, &old), sizeof arguments);
    ir_value callee = ir_add_node(ir, (ir_node){.op = IR_ADDRESS, .type = opt_address_type(self), .a = symbol});
    ir_node call = ir_call_node(ir, TYPE_VOID, callee, arguments, COUNT_OF(arguments), IR_NO_UNWIND | IR_NO_BUILTIN);
    ir_call_of(ir, &call)->arguments[BLOCK_SOURCE].flags = is_fill(&old) ? PASS_ZERO_EXTEND : 0;
    ir_overwrite(ir, last, call);
}

/* A lifetime that ends with the function needs no marker, and the back end wants nothing before a return. */
static void drop_ends_after(const opt_function *self, ir_value value)
{
    for (; value != NONE; value = ir_node_at(self->ir, value)->next) {
        if (is_intrinsic(ir_node_at(self->ir, value), INTRINSIC_LIFETIME_END))
            opt_delete(self, value);
    }
}

/* The return frees the arrays of variable length by itself. */
static void drop_last_restore(opt_function *self, uint32_t block)
{
    ir_value last = last_work(self, block);
    if (last == NONE || !is_intrinsic(ir_node_at(self->ir, last), INTRINSIC_STACKRESTORE))
        return;
    ir_value saved = ir_list_of(self->ir, ir_node_at(self->ir, last))[0];
    const ir_node *save = ir_node_at(self->ir, saved);
    if (is_intrinsic(save, INTRINSIC_STACKSAVE) && self->uses[saved] == 1U + has_effect(self->ir, save))
        opt_delete(self, saved);
    opt_delete(self, last);
    opt_reshaped(self);
}

void opt_mark_tail_calls(opt_function *self)
{
    opt_analyse(self);
    for (uint32_t block = 0; block < self->ir->blocks.count; block++) {
        if (ir_terminator(self->ir, block)->op == IR_RETURN)
            drop_last_restore(self, block);
    }
    if (!allows_tail_calls(self))
        return;
    index_vector calls = {0};
    for (uint32_t block = 0; block < self->ir->blocks.count; block++) {
        call_library_last(self, block);
        ir_value call = last_call(self, block);
        if (call != NONE)
            PUSH(self->brief, calls, call);
    }
    FOR_EACH (const ir_value, call, calls) {
        const ir_node *node = ir_node_at(self->ir, *call);
        ir_call_of(self->ir, node)->attributes |= IR_MAY_TAIL_CALL;
        drop_ends_after(self, *call);
        if (ir_terminator(self->ir, node->block)->op == IR_JUMP)
            drop_ends_after(self, self->ir->blocks.items[ir_successors(self->ir, node->block)[0]].first);
        opt_reshaped(self);
    }
}

static bool has_only_plain_state(const opt_function *self)
{
    const ir_function *ir = self->ir;
    FOR_EACH (const ir_node, node, ir->nodes) {
        if (node->op == IR_ALLOCA && node->block != NONE && !opt_is_fixed_variable(ir, node))
            return false;
    }
    for (uint32_t i = 0; i < ir->parameter_count; i++) {
        if (ir->parameters[i].flags & PASS_BY_VALUE)
            return false;
    }
    return !(self->symbol->attributes & IR_VARIADIC) && opt_is_final(self->module, self->symbol);
}

/* Moves all but the parameters and variables into a new block, where the old parameters become phis. */
static uint32_t open_loop(opt_function *self, ir_value *phis)
{
    ir_function *ir = self->ir;
    uint32_t head = ir_add_block(ir);
    ir->blocks.items[head] = ir->blocks.items[0];
    ir->blocks.items[head].first = ir->blocks.items[head].last = NONE;
    ir_cursor entry = {ir, 0, 0};
    FOR_EACH_IN_CHAIN (value, ir, ir_cut_after(ir, 0, NONE)) {
        ir_node node = *ir_node_at(ir, value);
        if (node.op == IR_PARAMETER) {
            opt_add_phi_input(self, phis[node.a] = value, 0, ir_emit(&entry, node));
            *ir_node_at(ir, value) = (ir_node){.op = IR_PHI, .type = node.type};
        }
        ir_append(ir, node.op == IR_ALLOCA ? 0 : head, value);
    }
    ir_emit_jump(&entry, head);
    for (uint32_t i = 0; i < self->graph.blocks[0].exit_count; i++)
        opt_share_inputs(self, cfg_exit_edge(&self->graph, 0, i), head);
    return head;
}

void opt_loop_recursion(opt_function *self)
{
    ir_function *ir = self->ir;
    if (!self->optimiser->symbols[ir->symbol].earlier.is_recursive || !allows_tail_calls(self) ||
        !has_only_plain_state(self))
        return;
    index_vector calls = {0};
    for (uint32_t block = 0; block < ir->blocks.count; block++) {
        ir_value call = last_call(self, block);
        if (call != NONE && direct_callee(ir, ir_node_at(ir, call)) == ir->symbol &&
            opt_call_fits(ir, ir_node_at(ir, call), ir))
            PUSH(self->brief, calls, call);
    }
    if (!calls.count)
        return;
    ir_value *phis = NEW_UNSET(self->brief, ir_value, ir->parameter_count);
    uint32_t head = open_loop(self, phis);
    FOR_EACH (const ir_value, value, calls) {
        ir_node call = *ir_node_at(ir, *value);
        for (uint32_t i = 0; i < ir->parameter_count; i++)
            opt_add_phi_input(self, phis[i], call.block, ir_list_of(ir, &call)[i]);
        ir_reopen(ir, call.block);
        opt_delete(self, *value);
        ir_emit_jump(&(ir_cursor){ir, call.block, call.location}, head);
    }
    opt_finish_pass(self, true);
}
