/* Gives the parts of bound values their registers, and lays the trail. */
#include "mach/trail.h"

#include "lower/select/selector.h"

static void select_part(const selector *self, mach_part *part)
{
    ir_value value = part->index;
    const ir_node *node = node_at(self, value);
    if (node->op == IR_CONSTANT) {
        part->kind = PART_CONSTANT;
        part->number = ir_constant_of(node);
    } else if (node->op == IR_SLOT) {
        part->kind = PART_SLOT;
        part->index = mach_reference_index(node->a);
        part->number = (int32_t)node->c;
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
