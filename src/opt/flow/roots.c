/* The pass `square-roots`.  A call of sqrt has to stay only because it sets errno for a negative number, so the FPU's
 * instruction serves for all others. */
#include "opt/passes.h"

enum { USUAL_WEIGHT = 2000 };

static bool is_square_root(const opt_function *self, const ir_node *call)
{
    uint32_t callee = is_real_call(self->ir, call) ? direct_callee(self->ir, call) : NONE;
    if (callee == NONE || call->c != 1 || follows_call(ir_node_at(self->ir, call->next)))
        return false;
    const ir_symbol *symbol = ir_symbol_at(self->module, callee);
    library_routine routine = self->optimiser->symbols[callee].routine;
    return (routine == LIBRARY_SQRT || routine == LIBRARY_SQRTF) && !symbol->is_defined &&
           !(ir_call_of(self->ir, call)->attributes & (IR_NO_BUILTIN | IR_MUST_TAIL_CALL)) &&
           library_is_allowed(self->symbol, symbol->name) &&
           library_describe_call(self->module, self->ir, call, routine);
}

/* Ends the cursor's block with the test, and leaves the cursor in the block where the two ways meet. */
static void take_root(opt_function *self, ir_cursor *cursor, ir_value value)
{
    ir_function *ir = self->ir;
    ir_node call = *ir_node_at(ir, value);
    ir_value operand = ir_list_of(ir, &call)[0];
    uint32_t head = cursor->block;
    uint32_t ways[] = {ir_add_block(ir), 0};
    ways[1] = ir_add_block(ir);
    cursor->location = call.location;
    ir_value root = ir_emit(cursor, opt_intrinsic_call(self, LIBRARY_LLVM_SQRT, call.type, &operand, 1));
    ir_node test = {.op = IR_FCOMPARE, .variant = IR_LESS, .type = TYPE_I1, .a = operand};
    test.b = ir_add_node(ir, ir_constant_node(call.type, 0));
    ir_emit_end(cursor, (ir_node){.op = IR_BRANCH, .a = ir_emit(cursor, test)}, ways, COUNT_OF(ways));
    uint32_t weights = ir_add_items(ir, (const uint32_t[]){1, USUAL_WEIGHT}, COUNT_OF(ways));
    ir->blocks.items[head].weights = weights;

    cursor->block = ways[0];
    opt_add_phi_input(self, value, ways[0], ir_emit(cursor, call));
    opt_add_phi_input(self, value, head, root);
    ir_emit_jump(cursor, ways[1]);

    cursor->block = ways[1];
    *ir_node_at(ir, value) = (ir_node){.op = IR_PHI, .type = call.type};
}

/* The last of the new blocks takes over the exits. */
static void split_block(opt_function *self, uint32_t block)
{
    ir_function *ir = self->ir;
    ir_block old = ir->blocks.items[block];
    ir_cursor cursor = {ir, block, 0};
    FOR_EACH_IN_CHAIN (value, ir, ir_cut_after(ir, block, NONE)) {
        if (is_square_root(self, ir_node_at(ir, value)))
            take_root(self, &cursor, value);
        ir_append(ir, cursor.block, value);
    }
    ir_block *last = &ir->blocks.items[cursor.block];
    last->successors = old.successors;
    last->successor_count = old.successor_count;
    last->weights = old.weights;
    for (uint32_t i = 0; i < self->graph.blocks[block].exit_count; i++)
        opt_share_inputs(self, cfg_exit_edge(&self->graph, block, i), cursor.block);
}

static bool has_square_root(const opt_function *self, uint32_t block)
{
    bool is_found = false;
    FOR_EACH_NODE (value, self->ir, block) {
        const ir_node *node = ir_node_at(self->ir, value);
        /* A variable must stay in its block. */
        if (is_found && node->op == IR_ALLOCA)
            return false;
        is_found |= is_square_root(self, node);
    }
    return is_found;
}

void opt_inline_square_roots(opt_function *self)
{
    const uint32_t *routines = self->optimiser->routines;
    const target *target = self->target;
    if ((routines[LIBRARY_SQRT] == NONE && routines[LIBRARY_SQRTF] == NONE) || self->optimises_size ||
        (self->symbol->attributes & IR_STRICT_FLOAT) || target->float_abi != FLOAT_HARD ||
        target->encoding == ENCODING_MIPS16 || !target_has(target, HAS_DOUBLE_ACCESS))
        return;
    opt_analyse(self);
    bool has_changed = false;
    for (uint32_t block = 0; block < self->graph.block_count; block++) {
        if (has_square_root(self, block)) {
            split_block(self, block);
            has_changed = true;
        }
    }
    opt_finish_lazily(self, has_changed);
}
