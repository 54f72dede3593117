/* A short cut for operands that are written as compilers write them.  It reads the text against one row, without
 * tokens, and gives up at anything unusual.  What it accepts, asm_match accepts with the same values. */
#ifndef HILO_ASM_INSTRUCTIONS_PLAIN_H
#define HILO_ASM_INSTRUCTIONS_PLAIN_H

#include "asm/instructions/instruction.h"

/* Reads a register such as $5 or $f12 without looking up a name, and moves `*text` past it. */
static inline bool asm_scan_numbered_register(const assembler *as, const char **text, isa_register *reg)
{
    const char *at = *text;
    if (*at != '$')
        return false;
    bool is_float = at[1] == 'f';
    at += 1 + is_float;
    unsigned number = (unsigned)(*at++ - '0');
    if (number > 9)
        return false;
    if (number && asm_is(*at, CHARACTER_DIGIT))
        number = number * 10 + (unsigned)(*at++ - '0');
    if (number > REG_RA || asm_is(*at, CHARACTER_IN_NAME))
        return false;
    *reg = (isa_register){as->numbered_classes[is_float], (uint8_t)number};
    *text = at;
    return true;
}

/* Reads the operands of the standard row `instance->op`, while no register has a name from the text.  A symbolic one
 * is kept in `symbolic`.  On failure the place in the text is unspecified. */
bool asm_match_plainly(assembler *as, asm_instance *instance, asm_operand *symbolic);

#endif
