/* Declares the decoder of single instructions, which finds the length, the row and the address that each refers to. */
#ifndef HILO_DISASM_DECODE_H
#define HILO_DISASM_DECODE_H

#include "disasm/machine.h"

/* A run of code in one encoding. */
typedef struct disasm_code {
    const uint8_t *bytes;
    size_t size;
    uint64_t address;
    encoding encoding;
} disasm_code;

typedef struct disasm_insn {
    isa_op op;     /* OP_COUNT if the bits mean nothing */
    unsigned size; /* 0 if the code ends before the instruction does */
    uint32_t bits;
    bool has_target;
    uint64_t target;
    int64_t values[ISA_MAX_OPERANDS];
} disasm_insn;

void disasm_decode(disasm_machine *machine, const disasm_code *code, size_t offset, disasm_insn *insn);

static inline bool disasm_has(const disasm_insn *insn, uint32_t effects)
{
    return insn->op != OP_COUNT && isa_has(insn->op, effects);
}

/* Appends the instruction, or a directive for its bits.  `target` is the text for its target, if it has one. */
void disasm_print(buffer *out, const disasm_insn *insn, encoding encoding, const char *target, const isa_style *style);

#endif
