/* The pass `branches`, for processors without a conditional move.
 *
 * The back end makes a select there from a mask, which takes several instructions, because it cannot know whether the
 * source had avoided a branch on purpose.  clang writes a select only for C's `?:` between constants, where it had not.
 * So this pass comes first, and gives those selects their branches back. */
#include "analysis/facts.h"
#include "opt/flow/expand.h"
#include "opt/memory/pieces.h"
#include "opt/passes.h"

/* A choice that a mask or an addition makes cheaply is often meant as a mask. */
static bool is_costly_choice(const opt_function *self, const ir_node *node)
{
    if (node->op != IR_SELECT || !type_has_facts(node->type))
        return false;
    const ir_node *first = ir_node_at(self->ir, node->b), *second = ir_node_at(self->ir, node->c);
    if (first->op == IR_CONSTANT && second->op == IR_CONSTANT) {
        uint64_t step = (uint64_t)ir_constant_of(first) - (uint64_t)ir_constant_of(second);
        return ir_constant_of(first) && ir_constant_of(second) && step + 1 > 2;
    }
    return first->block == NONE && second->block == NONE;
}

static void branch_for_choice(opt_function *self, ir_cursor *cursor, ir_value value)
{
    ir_function *ir = self->ir;
    ir_node select = *ir_node_at(ir, value);
    uint32_t ways[] = {ir_add_block(ir), 0};
    ways[1] = ir_add_block(ir);
    opt_add_phi_input(self, value, ways[0], select.b);
    opt_add_phi_input(self, value, cursor->block, select.c);
    cursor->location = select.location;
    ir_emit_end(cursor, (ir_node){.op = IR_BRANCH, .a = select.a}, ways, COUNT_OF(ways));
    cursor->block = ways[0];
    ir_emit_jump(cursor, ways[1]);
    cursor->block = ways[1];
    *ir_node_at(ir, value) = (ir_node){.op = IR_PHI, .type = select.type};
}

/* An optimiser that had turned masks into selects would also have promoted the variables. */
static bool is_as_written(opt_function *self)
{
    opt_analyse(self);
    partition parts = opt_partition_variables(self);
    return parts.staying_count < parts.variables.count;
}

void opt_restore_branches(opt_function *self)
{
    if (self->module->is_from_clang && !target_has(self->target, HAS_INTEGER_MOVE | HAS_RELEASE6) &&
        is_as_written(self))
        opt_expand_nodes(self, is_costly_choice, branch_for_choice);
}
