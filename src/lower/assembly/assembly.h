/* A statement of inline assembly, on its way from constraints to text.
 *
 * Operands get real registers here, before the allocator runs, which then treats the statement as it does a call. */
#ifndef HILO_LOWER_ASSEMBLY_ASSEMBLY_H
#define HILO_LOWER_ASSEMBLY_ASSEMBLY_H

#include "lower/legalise/legaliser.h"

typedef enum operand_home {
    HOME_GENERAL,
    HOME_FLOAT,
    HOME_HI,
    HOME_LO,
    HOME_HI_LO,
    HOME_MEMORY, /* at `number` from the address in its register */
    HOME_NUMBER,
    HOME_SYMBOL, /* plus `number` */
    HOME_LABEL,  /* of exit `number` */
} operand_home;

typedef struct assembly_operand {
    const char *codes; /* its constraint past the prefixes, up to a comma or the end */
    bool is_output, is_early, is_indirect, is_label;
    ir_value argument; /* in the source, or NONE */
    type_id type;      /* of the value; void if the operand is indirect and that is unknown */
    uint32_t match;    /* the operand that shares its place, or NONE */

    operand_home home;
    mach_register reg; /* the first, or NONE until it is chosen */
    uint32_t count;    /* of registers, which hold the words in the order of memory */
    uint32_t symbol;
    int64_t number;
    run value; /* what goes into the registers */
} assembly_operand;

typedef struct assembly {
    const ir_node *call;
    const char *text;
    VECTOR(assembly_operand) operands;
    register_set clobbers;
    memory_place results; /* where an `asm goto` leaves them for the blocks in which its ways meet */
} assembly;

/* Reads the constraints, and gives each operand its place. */
void assembly_place_operands(legaliser *self, assembly *statement, const char *constraints);

/* The text of the statement, with its operands in place. */
const char *assembly_fill_text(legaliser *self, const assembly *statement);
/* The filled text, with a made-up name for each label of an `asm goto`, whose real names are not known yet. */
const char *assembly_text_for_trial(legaliser *self, const char *text);

/* The value that was stored, if `value` is loaded from a variable that never changes; or else `value`. */
ir_value assembly_see_through_variables(legaliser *self, ir_value value);

static inline bool is_in_accumulator(const assembly_operand *operand)
{
    return operand->home >= HOME_HI && operand->home <= HOME_HI_LO;
}

static inline register_set operand_registers(const assembly_operand *operand)
{
    return operand->count ? low_mask(operand->count) << operand->reg : 0;
}

#endif
