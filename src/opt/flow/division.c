/* The pass `short-divisions`.  On a 32-bit processor a division of 64 bits is a slow call of the run-time library.  Its
 * operands usually fit 32 bits all the same, and then the processor's own instruction serves. */
#include "opt/flow/expand.h"
#include "opt/passes.h"

enum { USUAL_WEIGHT = 4 };

/* A division by a constant has become shifts or multiplications, or will. */
static bool is_long_division(const opt_function *self, const ir_node *node)
{
    return ir_has_trait(node, TRAIT_DIVISION) && node->type == TYPE_I64 &&
           ir_node_at(self->ir, node->b)->op != IR_CONSTANT;
}

static void try_short_division(opt_function *self, ir_cursor *cursor, ir_value value)
{
    ir_function *ir = self->ir;
    ir_node division = *ir_node_at(ir, value);
    uint32_t head = cursor->block, ways[] = {ir_add_block(ir), 0};
    ways[1] = ir_add_block(ir);
    uint32_t join = ir_add_block(ir);
    cursor->location = division.location;
    ir_value high = ir_emit_with_constant(cursor, IR_LSHR, ir_emit_binary(cursor, IR_OR, division.a, division.b), 32);
    ir_value fits = ir_emit_compare(cursor, IR_EQ, ir_emit_resize(cursor, TYPE_I32, high), ir_integer(ir, TYPE_I32, 0));
    ir_emit_end(cursor, (ir_node){.op = IR_BRANCH, .a = fits}, ways, COUNT_OF(ways));
    uint32_t weights = ir_add_items(ir, (const uint32_t[]){USUAL_WEIGHT, 1}, 2);
    ir->blocks.items[head].weights = weights;

    cursor->block = ways[0];
    ir_value left = ir_emit_resize(cursor, TYPE_I32, division.a), right = ir_emit_resize(cursor, TYPE_I32, division.b);
    ir_value result = ir_emit_binary(cursor, ir_has_trait(&division, TRAIT_REMAINDER) ? IR_UREM : IR_UDIV, left, right);
    opt_add_phi_input(self, value, ways[0], ir_emit_resize(cursor, TYPE_I64, result));
    ir_emit_jump(cursor, join);

    cursor->block = ways[1];
    opt_add_phi_input(self, value, ways[1], ir_emit(cursor, division));
    ir_emit_jump(cursor, join);

    cursor->block = join;
    *ir_node_at(ir, value) = (ir_node){.op = IR_PHI, .type = TYPE_I64};
}

void opt_shorten_divisions(opt_function *self)
{
    if (target_word_size(self->target) == 4 && !self->optimises_size)
        opt_expand_nodes(self, is_long_division, try_short_division);
}
