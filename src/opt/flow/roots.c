/* The pass `square-roots`.  A call of sqrt has to stay only because it sets errno for a negative number, so the FPU's
 * instruction serves for all others. */
#include "opt/flow/expand.h"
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

void opt_inline_square_roots(opt_function *self)
{
    const uint32_t *routines = self->optimiser->routines;
    const target *target = self->target;
    if ((routines[LIBRARY_SQRT] == NONE && routines[LIBRARY_SQRTF] == NONE) || self->optimises_size ||
        (self->symbol->attributes & IR_STRICT_FLOAT) || target->float_abi != FLOAT_HARD ||
        target->encoding == ENCODING_MIPS16 || !target_has(target, HAS_DOUBLE_ACCESS))
        return;
    opt_expand_nodes(self, is_square_root, take_root);
}
