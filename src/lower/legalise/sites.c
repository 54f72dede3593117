/* Builds the nodes through which a legalised function reaches the machine directly: reads and writes of physical
 * registers, sites (calls and other instructions with fixed registers), and specific machine instructions. */
#include "isa/registers.h"
#include "lower/legalise/legaliser.h"

ir_value reserved_register(legaliser *self, mach_register reg)
{
    return legal_floating(self->builder, (ir_node){.op = IR_GET_REGISTER, .type = self->address, .c = reg});
}

ir_value get_register(legaliser *self, mach_register reg, type_id type)
{
    return legal_append(self->builder, (ir_node){.op = IR_GET_REGISTER, .type = type, .c = reg});
}

void set_register(legaliser *self, mach_register reg, ir_value value)
{
    legal_append(self->builder, (ir_node){.op = IR_SET_REGISTER, .a = value, .c = reg});
}

/* The dollar sign may be missing, and Zig writes r2 for $2. */
mach_register register_by_name(const legaliser *self, const char *name, size_t length)
{
    char spelling[8] = "$";
    bool has_prefix = length > 1 && (*name == '$' || (*name == 'r' && name[1] <= '9'));
    if (length - has_prefix >= sizeof spelling)
        return NONE;
    memcpy(spelling + 1, name + has_prefix, length - has_prefix);
    isa_register reg = isa_find_register(spelling, length - has_prefix + 1, self->target->abi);
    if (reg.classes & BIT(ISA_GPR))
        return isa_register_number(reg, ISA_GPR);
    uint32_t number = MIN(isa_register_number(reg, ISA_SINGLE), isa_register_number(reg, ISA_MSA));
    return number == NONE ? NONE : REG_F0 + number;
}

ir_value read_register(legaliser *self, mach_register reg, type_id type)
{
    ir_value source = reserved_register(self, reg);
    ir_machine copy = {
        .op = MACH_COPY, .flags = MACH_VOLATILE, .immediate = type == TYPE_I64 ? CLASS_DOUBLEWORD : CLASS_WORD};
    return machine_insn(self, type, copy, &source, 1);
}

/* Whether the value has just been read from the register, as for a global register variable that is an operand. */
static bool is_fresh_from(const legaliser *self, mach_register reg, ir_value value)
{
    const ir_function *function = self->builder->function;
    const ir_node *node = ir_node_at(function, value);
    if (node->op != IR_MACHINE || node->c != 1 || node->block != self->builder->block ||
        ir_list_of(function, node)[1] != MACH_COPY)
        return false;
    const ir_node *source = ir_node_at(function, ir_list_of(function, node)[0]);
    return source->op == IR_GET_REGISTER && source->c == reg && !self->machine->frame.moves_stack;
}

void write_register(legaliser *self, mach_register reg, ir_value value)
{
    if (reg == REG_ZERO || (reg == REG_SP && is_fresh_from(self, reg, value)))
        return;
    self->machine->frame.moves_stack |= reg == REG_SP;
    set_register(self, reg, value);
}

uint32_t add_site(legaliser *self, mach_site site)
{
    PUSH(self->arena, self->machine->sites, site);
    return self->machine->sites.count - 1;
}

void reach_site(legaliser *self, unsigned pseudo, uint32_t site)
{
    legal_append(self->builder, (ir_node){.op = IR_SITE, .b = pseudo, .c = site});
}

ir_value machine_insn(legaliser *self, type_id type, ir_machine insn, const ir_value *operands, uint32_t count)
{
    ir_function *function = self->builder->function;
    uint32_t list = ir_add_list(function, count + sizeof insn / sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++)
        function->lists.items[list + i] = operands[i];
    memcpy(function->lists.items + list + count, &insn, sizeof insn);
    return legal_append(self->builder, (ir_node){.op = IR_MACHINE, .type = type, .b = list, .c = count});
}
