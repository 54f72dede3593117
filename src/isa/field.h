/* The conversions between operand values and instruction fields that operand.c and compound.c share. */
#ifndef HILO_ISA_FIELD_H
#define HILO_ISA_FIELD_H

#include "isa/operand.h"

/* The variants of the compound operands. */
enum { LIST_ENTRY, LIST_EXIT };
enum { SELECT_BYTES, SELECT_HALFWORDS, SELECT_NO_VECTOR, SELECT_ONLY_CONSTANT };

/* For CODING_SPECIAL: the field for a value, or NONE if there is none. */
uint32_t isa_compound_field(const isa_operand *operand, int64_t value);
/* The value of a field.  One that is reserved gives a value that isa_compound_field does not map back to it. */
int64_t isa_compound_value(const isa_operand *operand, uint32_t field);

/* Registers `first` to `first + count - 1` as a set. */
static inline uint32_t isa_register_run(unsigned first, unsigned count)
{
    return (uint32_t)(low_mask(count) << first);
}

#endif
