/* The pass `constant-tables` removes a local array that is only ever a copy of a constant, as clang makes for one that
 * has an initialiser.  Its readers read the constant instead, and the function no longer copies it at each call. */
#include "analysis/alias.h"
#include "opt/passes.h"

/* In place of the address that a variable is a copy of. */
enum { NOT_A_COPY = NONE - 1 };

typedef struct finder {
    opt_function *owner;
    ir_function *ir;
    const ir_value *objects;
    ir_value *originals; /* by variable; NONE until it is written */
} finder;

static bool is_variable(const finder *self, ir_value value)
{
    return ir_node_at(self->ir, value)->op == IR_ALLOCA;
}

static bool copies_whole_constant(const ir_module *module, const ir_function *ir, const ir_node *call)
{
    if (!is_block_operation(ir, call) || is_fill(call))
        return false;
    const ir_node *to = ir_node_at(ir, ir_list_of(ir, call)[BLOCK_DESTINATION]);
    const ir_node *from = ir_node_at(ir, ir_list_of(ir, call)[BLOCK_SOURCE]);
    const ir_node *size = ir_node_at(ir, ir_list_of(ir, call)[BLOCK_SIZE]);
    if (!opt_is_fixed_variable(ir, to) || from->op != IR_ADDRESS || from->c || size->op != IR_CONSTANT)
        return false;
    const ir_symbol *constant = ir_symbol_at(module, from->a);
    return constant->is_constant && ir_is_local(constant) && constant->alignment >= BIT(to->alignment) &&
           (uint64_t)ir_constant_of(size) == alias_variable_size(ir, to);
}

static bool only_reads(const finder *self, ir_value user, uint32_t operand)
{
    const ir_node *node = ir_node_at(self->ir, user);
    if (node->op != IR_CALL)
        return !operand && (node->op == IR_LOAD ? is_plain_access(node) : self->objects[user] != user);
    return is_lifetime_marker(node) ||
           (is_block_operation(self->ir, node) && !is_fill(node) && operand == 1 + BLOCK_SOURCE);
}

static void note_uses(const finder *self, ir_value user)
{
    const ir_node *node = ir_node_at(self->ir, user);
    FOR_EACH_OPERAND (operand, self->ir, user) {
        ir_value object = self->objects[*operand];
        if (!is_variable(self, object) || only_reads(self, user, operand_index))
            continue;
        bool initialises = self->originals[object] == NONE && node->op == IR_CALL &&
                           copies_whole_constant(self->owner->module, self->ir, node);
        self->originals[object] = initialises ? ir_list_of(self->ir, node)[BLOCK_SOURCE] : NOT_A_COPY;
    }
}

static bool is_copy(const finder *self, ir_value address)
{
    return self->originals[self->objects[address]] < NOT_A_COPY;
}

static bool has_candidate(const opt_function *owner)
{
    FOR_EACH (const ir_node, node, owner->ir->nodes) {
        if (node->op == IR_CALL && node->block != NONE && copies_whole_constant(owner->module, owner->ir, node))
            return true;
    }
    return false;
}

void opt_share_tables(opt_function *owner)
{
    opt_analyse(owner);
    if (!has_candidate(owner))
        return;
    ir_function *ir = owner->ir;
    finder self = {owner, ir, alias_find_objects(owner->brief, ir), arena_indices(owner->brief, ir->nodes.count)};
    for (uint32_t block = 0; block < ir->blocks.count; block++) {
        FOR_EACH_NODE (value, ir, block)
            note_uses(&self, value);
    }
    bool has_changed = false;
    for (uint32_t block = 0; block < ir->blocks.count; block++) {
        FOR_EACH_NODE (value, ir, block) {
            const ir_node *node = ir_node_at(ir, value);
            if ((is_lifetime_marker(node) && is_copy(&self, ir_list_of(ir, node)[node->c - 1])) ||
                (is_block_operation(ir, node) && is_copy(&self, ir_list_of(ir, node)[BLOCK_DESTINATION]))) {
                opt_delete(owner, value);
            } else if (self.originals[value] < NOT_A_COPY) {
                ir_replace(ir, value, self.originals[value]);
                has_changed = true;
            }
        }
    }
    opt_finish_lazily(owner, has_changed);
}
