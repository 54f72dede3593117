/* Real registers, sites and single instructions in the legal function. */
#include "lower/legalise/legaliser.h"

ir_value reserved_register(legaliser *self, mach_register reg)
{
    return opt_floating(self->builder, (ir_node){.op = IR_GET_REGISTER, .type = self->address, .c = reg});
}

ir_value get_register(legaliser *self, mach_register reg, type_id type)
{
    return opt_append(self->builder, (ir_node){.op = IR_GET_REGISTER, .type = type, .c = reg});
}

void set_register(legaliser *self, mach_register reg, ir_value value)
{
    opt_append(self->builder, (ir_node){.op = IR_SET_REGISTER, .a = value, .c = reg});
}

uint32_t add_site(legaliser *self, mach_site site)
{
    PUSH(self->arena, self->machine->sites, site);
    return self->machine->sites.count - 1;
}

void reach_site(legaliser *self, unsigned pseudo, uint32_t site)
{
    opt_append(self->builder, (ir_node){.op = IR_SITE, .b = pseudo, .c = site});
}

ir_value machine_insn(legaliser *self, type_id type, ir_machine insn, const ir_value *operands, uint32_t count)
{
    ir_function *function = self->builder->function;
    uint32_t list = ir_add_list(function, count + sizeof insn / sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++)
        function->lists.items[list + i] = operands[i];
    memcpy(function->lists.items + list + count, &insn, sizeof insn);
    return opt_append(self->builder, (ir_node){.op = IR_MACHINE, .type = type, .b = list, .c = count});
}
