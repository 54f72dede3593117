/* Chooses registers for microMIPS and MIPS16.  Their 16-bit instructions can name only eight registers, and many of
 * them overwrite an operand, so a range prefers those eight, and among them the register of a value that it
 * replaces. */
#include "isa/isa.h"
#include "regalloc/allocator.h"

/* How many of its first operands the result may replace in the short form. */
static unsigned count_replaceable(const allocator *self, const mach_insn *insn)
{
    bool is_mips16 = self->function->target->encoding == ENCODING_MIPS16;
    switch (insn->op) {
    case OP_AND:
    case OP_OR:
    case OP_XOR: return 2;
    case OP_ADDIU: return 1;
    case OP_SLLV:
    case OP_SRLV:
    case OP_SRAV: return is_mips16;
    case OP_ANDI: return is_mips16 && (insn->immediate == UINT8_MAX || insn->immediate == UINT16_MAX);
    default: return 0;
    }
}

static register_set register_of(const allocator *self, mach_register reg)
{
    return mach_is_virtual(reg) ? last_register_of(self, reg) : BIT(reg);
}

/* The registers of the values that the range replaces, or is replaced by. */
static register_set find_neighbours(const allocator *self, const range *own)
{
    enum { MOST_OPERANDS = 16 };
    register_set neighbours = 0;
    uint32_t operand = own->operands;
    for (unsigned seen = 0; operand != NONE && seen < MOST_OPERANDS; seen++, operand = self->next_operand[operand]) {
        const mach_insn *insn = self->insns[operand / OPERANDS];
        unsigned count = insn ? count_replaceable(self, insn) : 0;
        if (operand % OPERANDS < count)
            neighbours |= register_of(self, insn->def);
        for (unsigned i = 0; operand % OPERANDS == DEF && i < count; i++)
            neighbours |= register_of(self, insn->uses[i]);
    }
    return neighbours;
}

unsigned choose_for_size(const allocator *self, const range *range, register_set free)
{
    const mach_function *function = self->function;
    const register_set arguments = low_mask(4) << REG_A0;
    if (function->target->encoding == ENCODING_MIPS16)
        free = preferring(free, function->favoured);
    free = preferring_cheap(self, range, free);
    free = preferring(free, function->favoured);
    free = preferring(free, find_neighbours(self, range));
    free = preferring(free, ~function->callee_saved & ~BIT(REG_RA));
    free = preferring(free, ~self->hinted);
    /* The first arguments are the ones most often wanted. */
    free = preferring(free, BIT(REG_V0) | BIT(REG_V1));
    return free & arguments ? 63 - leading_zeros(free & arguments) : trailing_zeros(free);
}
