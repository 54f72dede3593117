/* Finds rows of the instruction table by mnemonic, for the assembler, and by bit pattern, for the disassembler. */
#ifndef HILO_ISA_INDEX_H
#define HILO_ISA_INDEX_H

#include "base/name_map.h"
#include "isa/isa.h"

/* The rows of one encoding by mnemonic, for every machine. */
typedef struct isa_mnemonics {
    name_map first;
    uint16_t *next;
} isa_mnemonics;

isa_mnemonics isa_index_mnemonics(arena *arena, encoding encoding);

/* The first row of a lower-case mnemonic, or OP_COUNT.  An assembler takes the first that is available and whose
 * operands fit; in microMIPS and MIPS16 the short rows come before the long ones. */
static inline isa_op isa_first_row(const isa_mnemonics *mnemonics, const char *name, size_t length)
{
    uint32_t op = name_map_find(&mnemonics->first, name, length);
    return op == NONE ? OP_COUNT : (isa_op)op;
}

/* The next row of the same mnemonic, or OP_COUNT. */
static inline isa_op isa_next_row(const isa_mnemonics *mnemonics, isa_op op)
{
    return (isa_op)mnemonics->next[op];
}

/* The rows of one encoding and one machine by their bits. */
typedef struct isa_decoder isa_decoder;

isa_decoder *isa_decoder_create(arena *arena, encoding encoding, isa_features machine, bool aliases);

/* Returns the most specific row that matches an instruction of `size` bytes, and stores its operands in `values`.
 * Returns OP_COUNT if none matches. */
isa_op isa_decode(const isa_decoder *decoder, uint32_t bits, unsigned size, int64_t *values);

#endif
