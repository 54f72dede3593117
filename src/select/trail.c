/* Records where the values of source variables are after selection: in a virtual register, a stack slot or a constant.
 * It then tags the instructions that define and use those registers, as mach/trail.h describes. */
#include "mach/trail.h"

#include "select/selector.h"

static bool is_stack_argument(const selector *self, const ir_node *node, unsigned size)
{
    if (node->op != IR_LOAD || !(node->flags & IR_INVARIANT) || self->unit->changes_incoming)
        return false;
    const ir_node *base = node_at(self, node->a);
    return base->op == IR_SLOT && ir_access_size(node) == size &&
           self->machine->slots.items[mach_reference_index(base->a)].kind == SLOT_INCOMING;
}

static void select_part(const selector *self, mach_part *part)
{
    ir_value value = part->index;
    const ir_node *node = node_at(self, value);
    if (node->op == IR_CONSTANT) {
        part->kind = PART_CONSTANT;
        part->number = ir_constant_of(node);
    } else if (node->op == IR_SLOT) {
        *part = (mach_part){PART_SLOT, part->size, mach_reference_index(node->a), (int32_t)node->c};
    } else if (is_stack_argument(self, node, part->size)) {
        const ir_node *slot = node_at(self, node->a);
        *part = (mach_part){PART_ARGUMENT, part->size, mach_reference_index(slot->a), (int32_t)(slot->c + node->c)};
    } else {
        /* No place ever holds REG_ZERO as a value. */
        bool has_register = node->block != NONE && self->unit->uses[value] && mach_is_virtual(self->registers[value]);
        part->index = has_register ? self->registers[value] : REG_ZERO;
    }
}

void select_trail(selector *self)
{
    FOR_EACH (mach_part, part, self->machine->trail->parts) {
        if (part->kind == PART_VALUE)
            select_part(self, part);
    }
    mach_lay_trail(self->machine);
}
