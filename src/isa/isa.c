/* Operations on a whole row of the instruction table: checking operand values, and matching an instruction word.  Each
 * walks the row's operand list, and none depends on a particular opcode. */
#include "isa/isa.h"

uint32_t isa_symbolic_operand(isa_op op)
{
    for (unsigned i = 0; isa_rows[op].operands[i]; i++) {
        if (isa_operand_is_symbolic(isa_operand_at(op, i)))
            return i;
    }
    return NONE;
}

uint32_t isa_check(isa_op op, const int64_t *values)
{
    for (unsigned i = 0; isa_rows[op].operands[i]; i++) {
        if (!isa_operand_accepts(isa_operand_at(op, i), values, i))
            return i;
    }
    return NONE;
}

uint32_t isa_fixed_mask(isa_op op)
{
    uint32_t covered = 0;
    for (unsigned i = 0; isa_rows[op].operands[i]; i++)
        covered |= isa_operand_at(op, i)->mask;
    return ~covered;
}

bool isa_match(isa_op op, uint32_t bits, int64_t *values)
{
    if ((bits & isa_fixed_mask(op)) != isa_rows[op].bits)
        return false;
    for (unsigned i = 0; isa_rows[op].operands[i]; i++) {
        if (!isa_operand_decode(isa_operand_at(op, i), bits, values, i))
            return false;
    }
    return true;
}
