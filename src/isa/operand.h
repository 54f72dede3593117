/* Operands: how each is written, what values it takes and where its bits lie.
 *
 * Every operand has one value, an int64_t:
 *   a register       its architectural number, even where the field holds an index into a subset
 *   an integer       the number as written, before scaling
 *   a branch         the distance in bytes from the end of the branch instruction to the target
 *   a jump           the target's address, of which the field takes the low bits
 *   a PC offset      the distance in bytes from the instruction's own address, rounded down to 1 << `alignment`
 *   the others       as isa_operand_type says */
#ifndef HILO_ISA_OPERAND_H
#define HILO_ISA_OPERAND_H

#include "isa/registers.h"

typedef enum isa_operand_type {
    ISA_REGISTER,
    ISA_INTEGER,
    ISA_BRANCH,
    ISA_JUMP,
    ISA_PC_OFFSET,
    /* A set of general registers, a bit for each, written as names and ranges between commas: lwm, swm. */
    ISA_REGISTER_LIST,
    /* The whole operand list of MIPS16's entry and exit: general registers as above, and ISA_LIST_F0, ISA_LIST_F1. */
    ISA_ENTRY_LIST,
    /* The whole operand list of save and restore: see isa_save_list. */
    ISA_SAVE_LIST,
    /* MDMX's last operand: see isa_selection. */
    ISA_SELECTION,
    /* Channels of the R5900's vector unit, written with no separator: x is 8, y 4, z 2 and w 1. */
    ISA_CHANNELS,
} isa_operand_type;

typedef enum isa_syntax {
    SYNTAX_COMMA,     /* after a comma, unless it is the first */
    SYNTAX_BASE,      /* in parentheses, straight after an offset or index */
    SYNTAX_ELEMENT,   /* in brackets, straight after a vector register */
    SYNTAX_ATTACHED,  /* straight after a register: $vf1xyz; may be left out if it has no field */
    SYNTAX_SUFFIX,    /* after a dot at the end of the mnemonic: vadd.xyz; all four channels if it is left out */
    SYNTAX_INDIRECT,  /* after a comma, in parentheses: ($vi1) */
    SYNTAX_INCREMENT, /* after a comma: ($vi1++) */
    SYNTAX_DECREMENT, /* after a comma: (--$vi1) */
    SYNTAX_OPEN,      /* straight after an offset and an opening parenthesis: the base in 8($4,$5) */
    SYNTAX_CLOSE,     /* after a comma and before a closing parenthesis: the index there */
} isa_syntax;

/* How a value becomes a field, and what else it must satisfy. */
typedef enum isa_coding {
    CODING_PLAIN, /* (value - bias) >> scale */
    /* As plain, with a condition. */
    CODING_NONZERO,
    CODING_ABOVE_PREVIOUS,    /* a register with a higher number than the previous operand */
    CODING_BELOW_PREVIOUS,    /* a lower one, but not $0 */
    CODING_AT_LEAST_PREVIOUS, /* one that is not lower */
    CODING_AT_MOST_PREVIOUS,  /* one that is not higher */
    CODING_NOT_PREVIOUS,      /* a different one, but not $0 */
    CODING_SIZE,              /* a bit field's size; with the position before it, at most `limit` */
    CODING_LAST_PLAIN = CODING_SIZE,
    CODING_END,           /* a bit field's size, of which the field holds the sum with the position */
    CODING_MAPPED,        /* an index into a list of values */
    CODING_TWICE,         /* in both the field at `shift` and the one above it */
    CODING_NONZERO_TWICE, /* likewise, but not $0 */
    CODING_SCATTERED,     /* as plain, but with a layout */
    CODING_SAME_AS_FIRST, /* no field: repeats the first operand */
    CODING_SAME_AS_PREVIOUS,
    CODING_PAIR_FIRST, /* movep's destinations, which share a field */
    CODING_PAIR_SECOND,
    CODING_STACK_STEP, /* addiusp */
    CODING_SPECIAL,    /* by a rule of the operand's type */
} isa_coding;

typedef enum isa_operand_flag {
    ISA_HEXADECIMAL = 1 << 0, /* in a listing */
    ISA_RELOCATABLE =
        1 << 1,          /* an integer that may be a symbol or a %operator; branches, jumps and PC offsets all may */
    ISA_OFFSET = 1 << 2, /* a memory offset, which may be left out before its base when it is 0 */
    ISA_SWITCHES_MODE = 1 << 3, /* the target of jalx */
    ISA_SELECT = 1 << 4,        /* the select of the COP0 register before it */
} isa_operand_flag;

typedef struct isa_operand {
    uint32_t mask; /* the bits of the instruction that it covers; none for a fixed register or number */
    int32_t min;   /* the least value; see isa_operand_max */
    int8_t bias;
    uint8_t shift, width; /* of the field */
    uint8_t scale;        /* values are multiples of 1 << scale */
    uint8_t coding;       /* an isa_coding */
    union {
        uint8_t map;     /* CODING_MAPPED and the pairs: which list */
        uint8_t limit;   /* CODING_SIZE and CODING_END */
        uint8_t variant; /* CODING_SPECIAL */
    };
    uint8_t layout;    /* of a field in several pieces, or 0 */
    uint8_t alignment; /* of an ISA_PC_OFFSET's base */
    uint8_t type;      /* an isa_operand_type */
    uint8_t class;     /* an ISA_REGISTER's isa_class */
    uint8_t syntax;    /* an isa_syntax */
    uint8_t flags;
} isa_operand;

/* A row's use of an operand: an index into isa_operands, and these. */
typedef uint16_t isa_use;
enum {
    ISA_READ = 1 << 12,
    ISA_WRITTEN = 1 << 13,
    ISA_OPTIONAL = 1 << 14, /* a register that is the same as the first operand if it is left out: addu $4,$5 */
    ISA_KIND_MASK = ISA_READ - 1,
};

extern const isa_operand isa_operands[];

static inline const isa_operand *isa_operand_of(isa_use use)
{
    return &isa_operands[use & ISA_KIND_MASK];
}

/* The greatest value of an operand that is not mapped. */
static inline int64_t isa_operand_max(const isa_operand *operand)
{
    return operand->min + (int64_t)(low_mask(operand->width) << operand->scale);
}

/* Whether a symbol may stand for the operand. */
static inline bool isa_operand_is_symbolic(const isa_operand *operand)
{
    return (operand->flags & ISA_RELOCATABLE) || (operand->type >= ISA_BRANCH && operand->type <= ISA_PC_OFFSET);
}

/* In the next three, `values` belongs to the whole instruction, as an operand may depend on those before it. */

/* Whether the operand can hold values[index]. */
bool isa_operand_accepts(const isa_operand *operand, const int64_t *values, unsigned index);
/* The bits for values[index], in place.  What does not fit is cut off. */
uint32_t isa_operand_encode(const isa_operand *operand, const int64_t *values, unsigned index);
/* Sets values[index] from an instruction.  Returns false if the field holds nothing that the operand accepts. */
bool isa_operand_decode(const isa_operand *operand, uint32_t bits, int64_t *values, unsigned index);

/* For messages: "a general register", "a multiple of 4 from -512 to 508". */
void isa_describe_operand(buffer *out, const isa_operand *operand);

#define ISA_LIST_F0 BIT(32)
#define ISA_LIST_F1 BIT(33)

/* The value of an ISA_SAVE_LIST.  Both sets have a bit for each general register: `arguments` are those of $4 to $7
 * that are written before the frame size, and `saved` is all that follows it. */
static inline int64_t isa_save_list(uint32_t arguments, uint32_t frame_size, uint32_t saved)
{
    return (int64_t)((uint64_t)MIN(frame_size, 0xffffU) << 40 | (uint64_t)(arguments & 0xff) << 32 | saved);
}

typedef enum isa_selection_kind { SELECT_VECTOR, SELECT_ELEMENT, SELECT_CONSTANT } isa_selection_kind;

/* The value of an ISA_SELECTION: `$v3`, `$v3[element]` or the constant `3`.  Both numbers are below 256. */
static inline int64_t isa_selection(isa_selection_kind kind, unsigned number, unsigned element)
{
    return (int64_t)kind << 16 | element << 8 | number;
}

#endif
