/* Functions that emit instructions which the text does not spell out: those of macro instructions and of workarounds
 * for errata. */
#ifndef HILO_ASM_INSTRUCTIONS_BUILD_H
#define HILO_ASM_INSTRUCTIONS_BUILD_H

#include "asm/instructions/instruction.h"

/* The expansion being written. */
struct asm_expansion {
    unsigned alternative;           /* 1 or 2 within a choice, or 0 */
    asm_symbol *subject;            /* of the choice */
    size_t starts[2];               /* of the alternatives in the chain */
    unsigned count;                 /* of its instructions, not counting second alternatives */
    asm_insn history[HISTORY_SIZE]; /* after the first alternative */
    unsigned newest;
    bool is_open;
    bool uses_at;
    bool in_delay_slot;
    uint8_t no_reorder; /* before it */
    asm_symbol *skip_label;
    uint32_t skip_labels;
};

static inline unsigned asm_alternative(const assembler *as)
{
    return as->expansion->alternative;
}

static inline asm_operand asm_under(reloc_type type, asm_value value)
{
    return (asm_operand){value, {(uint8_t)type}};
}

void asm_begin_expansion(assembler *as);
void asm_end_expansion(assembler *as);
/* Tidies up after an error. */
void asm_abandon_expansion(assembler *as);
/* The register that expansions may use. */
unsigned asm_use_at(assembler *as);

/* Finds a row of the current encoding for a mnemonic and values.  Only `may_be_short` admits a halfword. */
bool asm_find_form(assembler *as, const char *mnemonic, const int64_t *values, unsigned count, bool may_be_short,
                   asm_instance *found);
/* The counterpart of a standard instruction in the current encoding, if it has one that takes these values. */
bool asm_find_counterpart(assembler *as, isa_op op, const int64_t values[3], asm_instance *found);
/* Emits a standard instruction or its counterpart.  Unused values are 0. */
void asm_build(assembler *as, isa_op op, int64_t first, int64_t second, int64_t third);
/* Likewise for one with a symbolic operand; the two values are for the others. */
void asm_build_with(assembler *as, isa_op op, int64_t first, int64_t second, asm_operand symbolic);
/* Emits a row that asm_find_form finds, perhaps with a symbolic last operand. */
void asm_build_named(assembler *as, const char *mnemonic, const int64_t *values, unsigned count, bool may_be_short,
                     const asm_operand *symbolic);
/* Emits a row of the current encoding with another operand at `index`. */
void asm_build_instance(assembler *as, asm_instance instance, unsigned index, asm_operand symbolic);
void asm_build_nop(assembler *as);
void asm_build_move(assembler *as, unsigned to, unsigned from);
/* A shift by 0 to 63 bits: `op` is OP_DSLL or OP_DSRL if that may be more than 31. */
void asm_build_shift(assembler *as, isa_op op, unsigned to, unsigned from, unsigned amount);
/* A nop after a load, where that needs one. */
void asm_build_load_delay(assembler *as);
/* A branch over the `distance` bytes that follow it in the standard encoding, up to asm_end_skip. */
void asm_build_skip(assembler *as, isa_op op, unsigned first, unsigned second, int distance);
void asm_end_skip(assembler *as);
/* A label that stands for a place in microMIPS code which an expansion or layout has yet to reach. */
asm_symbol *asm_new_skip_label(assembler *as);

/* The first alternative is for a small-data symbol, or under PIC for a global one. */
void asm_begin_choice(assembler *as, asm_symbol *subject);
void asm_begin_second(assembler *as);
void asm_end_choice(assembler *as);

#endif
