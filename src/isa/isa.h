/* The instruction table: one row for each way to write an instruction.
 *
 * The rows are in the files of isa/rows/.  A canonical row has a name, OP_ID, and every operand explicit.  Aliases and
 * short forms are further rows without a name.  The table is constant and holds no pointers, so it costs nothing at
 * start-up; the assembler and the disassembler build their own indices (isa/index.h). */
#ifndef HILO_ISA_ISA_H
#define HILO_ISA_ISA_H

#include "isa/features.h"
#include "isa/operand.h"
#include "target/timing.h"

#define ISA_PASTE(a, b) a##b
#define ISA_UNNAMED(counter) ISA_PASTE(OP_UNNAMED_, counter)

typedef enum isa_op {
#define INSN(id, ...) OP_##id,
#define FORM(...) ISA_UNNAMED(__COUNTER__),
#include "isa/rows/all.def"
    OP_COUNT
} isa_op;

/* What an instruction does besides reading and writing its operands. */
typedef enum isa_effect {
    ISA_LOADS = 1 << 0,
    ISA_STORES = 1 << 1,
    ISA_VOLATILE = 1 << 2, /* may trap, or uses state that is not described here: never remove or reorder it */

    ISA_BRANCHES = 1 << 3, /* transfers control on a condition */
    ISA_JUMPS = 1 << 4,    /* always transfers control */
    ISA_CALLS = 1 << 5,    /* with either of those: writes a link, to an operand or by ISA_DEF_RA */
    ISA_LIKELY = 1 << 6,   /* annuls its slot when it is not taken */
    ISA_DELAY_SLOT = 1 << 7,
    ISA_SHORT_SLOT = 1 << 8, /* microMIPS: the slot must hold 16 bits */
    ISA_LONG_SLOT = 1 << 9,  /* or 32 */
    ISA_FORBIDDEN_SLOT = 1 << 10,
    ISA_NOT_IN_SLOT = 1 << 11, /* kept out of delay slots, as is every transfer of control */

    /* Registers that no operand names.  A row with an accumulator operand has these for whichever one it names. */
    ISA_USE_HI = 1 << 12,
    ISA_USE_LO = 1 << 13,
    ISA_DEF_HI = 1 << 14,
    ISA_DEF_LO = 1 << 15,
    ISA_USE_RA = 1 << 16,
    ISA_DEF_RA = 1 << 17,
    ISA_USE_SP = 1 << 18,
    ISA_DEF_SP = 1 << 19,
    ISA_USE_T8 = 1 << 20, /* MIPS16's condition register, $24 */
    ISA_DEF_T8 = 1 << 21,
    ISA_USE_PC = 1 << 22, /* computes with its own address, so it cannot move */
    ISA_USE_DSP_CONTROL = 1 << 23,
    ISA_DEF_DSP_CONTROL = 1 << 24,
    /* A coprocessor's condition codes.  These two are set even where an operand says which code. */
    ISA_USE_CC = 1 << 25,
    ISA_DEF_CC = 1 << 26,

    /* Results that come late on processors without interlocks. */
    ISA_LOAD_DELAY = 1 << 27,       /* from memory, to a general or a coprocessor's register: MIPS I */
    ISA_FROM_COPROCESSOR = 1 << 28, /* mfc1 and its kin: MIPS I to III */
    ISA_TO_COPROCESSOR = 1 << 29,   /* mtc1 and its kin: likewise */
    ISA_USE_COPROCESSOR = 1 << 30,  /* uses a coprocessor's register other than an FP data register */

    ISA_TRANSFERS = ISA_BRANCHES | ISA_JUMPS,
} isa_effect;

typedef enum isa_form {
    ISA_ALIAS = 1 << 0,    /* another name for a case of a canonical row, which listings prefer: move, beqz */
    ISA_SPELLING = 1 << 1, /* only ever read, never decoded: sll with three registers */
    /* The old divisions, which are written with `$0,` first, since the plain text is a macro.  The assembler does not
     * see these rows, but spellings that have the $0 as an operand. */
    ISA_ZERO_FIRST = 1 << 2,
    ISA_HALFWORD = 1 << 3,   /* 16 bits long */
    ISA_EXTENDABLE = 1 << 4, /* MIPS16: the next row is the same instruction with an EXTEND prefix */
    ISA_EXTENDED = 1 << 5,   /* that next row */
    ISA_MICROMIPS = 1 << 6,
    ISA_MIPS16 = 1 << 7,
} isa_form;

enum { ISA_MAX_OPERANDS = 7, ISA_MNEMONIC_SIZE = 18 };

typedef struct isa_row {
    isa_features features;
    uint32_t bits; /* with every operand zero; of two halfwords, the first is the high one */
    uint32_t effects;
    isa_use operands[ISA_MAX_OPERANDS + 1]; /* in the order of the syntax; a 0 follows the last */
    char mnemonic[ISA_MNEMONIC_SIZE];
    uint8_t timing;
    uint8_t form;
} isa_row;

extern const isa_row isa_rows[OP_COUNT];

static inline bool isa_has(isa_op op, uint32_t effects)
{
    return isa_rows[op].effects & effects;
}

static inline bool isa_available(isa_op op, isa_features machine)
{
    return isa_satisfies(machine, isa_rows[op].features);
}

/* In bytes. */
static inline unsigned isa_size(isa_op op)
{
    return isa_rows[op].form & ISA_HALFWORD ? 2 : 4;
}

static inline encoding isa_encoding(isa_op op)
{
    unsigned form = isa_rows[op].form;
    return form & ISA_MICROMIPS ? ENCODING_MICROMIPS : form & ISA_MIPS16 ? ENCODING_MIPS16 : ENCODING_STANDARD;
}

static inline unsigned isa_operand_count(isa_op op)
{
    unsigned count = 0;
    while (isa_rows[op].operands[count])
        count++;
    return count;
}

static inline const isa_operand *isa_operand_at(isa_op op, unsigned index)
{
    return isa_operand_of(isa_rows[op].operands[index]);
}

/* The index of the operand that a symbol may stand for, or NONE. */
uint32_t isa_symbolic_operand(isa_op op);

/* The index of the first operand that cannot hold its value, or NONE if all can. */
uint32_t isa_check(isa_op op, const int64_t *values);

/* The bits of an instruction, from a value for each operand.  Nothing is checked. */
static inline uint32_t isa_encode(isa_op op, const int64_t *values)
{
    const isa_row *row = &isa_rows[op];
    uint32_t bits = row->bits;
    for (unsigned i = 0; row->operands[i]; i++) {
        const isa_operand *operand = isa_operand_of(row->operands[i]);
        if (operand->coding <= CODING_LAST_PLAIN)
            bits |= ((uint32_t)values[i] - (uint32_t)operand->bias) >> operand->scale << operand->shift & operand->mask;
        else
            bits |= isa_operand_encode(operand, values, i);
    }
    return bits;
}

/* The bits that no operand covers, and that must therefore equal the row's. */
uint32_t isa_fixed_mask(isa_op op);

/* Whether `bits` is an instance of the row.  If so, `values` holds its operands. */
bool isa_match(isa_op op, uint32_t bits, int64_t *values);

/* Appends the mnemonic, a tab and the operands.  `symbol`, unless NULL, is the text for the symbolic operand, such as
 * "%lo(x)" or a label.  A NULL style gives text for an assembler. */
void isa_print(buffer *out, isa_op op, const int64_t *values, const char *symbol, const isa_style *style);

#endif
