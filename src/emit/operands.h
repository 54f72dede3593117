/* Converts the operands of a machine instruction to the forms that the instruction table and the relocations need. */
#ifndef HILO_EMIT_OPERANDS_H
#define HILO_EMIT_OPERANDS_H

#include "emit/code.h"
#include "mach/compressed.h"

enum {
    REGISTER_NUMBER_MASK = 31,
    ALLOCATED_CLASSES = 1 << ISA_GPR | 1 << ISA_SINGLE | 1 << ISA_DOUBLE | 1 << ISA_MSA,
    IMPLICIT_CLASSES = 1 << ISA_FCC,
};

/* Gives each operand of the row its value, by the rules of mach/insn.h, with `number` as the immediate. */
static inline void emit_operand_values(const mach_insn *insn, int32_t number, int64_t *values)
{
    if (mach_packed_values(insn, values))
        return;
    const isa_use *uses = isa_rows[insn->op].operands;
    const mach_register *next_use = insn->uses + ((insn->flags & MACH_TIED) != 0);
    int64_t *first_number = NULL;
    for (unsigned i = 0; uses[i]; i++) {
        const isa_operand *operand = isa_operand_of(uses[i]);
        unsigned class = operand->type == ISA_REGISTER ? 1U << operand->class : 0;
        if (class & ALLOCATED_CLASSES) {
            values[i] = (uses[i] & ISA_WRITTEN ? insn->def : *next_use++) & REGISTER_NUMBER_MASK;
        } else if (class & IMPLICIT_CLASSES) {
            values[i] = 0;
        } else if (first_number) {
            *first_number = number & UINT16_MAX;
            values[i] = number >> 16;
        } else {
            first_number = &values[i];
            values[i] = number;
        }
    }
}

/* The fixup for an instruction with a modifier other than a distance. */
emit_fixup emit_modified_operand(const emit_walk *walk, const mach_insn *insn);

/* Whether a call through $t9 tells the linker its callee, so that it may become a branch. */
bool emit_has_call_hint(const emit_walk *walk, const mach_insn *insn, const mach_site *site);

static inline bool emit_is_distance(const mach_insn *insn)
{
    return insn->modifier == MOD_DISTANCE_HI || insn->modifier == MOD_DISTANCE_LO;
}

#endif
