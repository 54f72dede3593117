/* Declares the steps from the operands of an instruction to its bytes: splitting them into tokens, matching a row of
 * the instruction table, and emitting into the stream that pads hazards and fills delay slots. */
#ifndef HILO_ASM_INSTRUCTIONS_INSTRUCTION_H
#define HILO_ASM_INSTRUCTIONS_INSTRUCTION_H

#include "asm/text/keyword.h"
#include "asm/values/section.h"

enum { REG_ZERO = 0, REG_AT = 1, REG_T9 = 25, REG_GP = 28, REG_SP = 29, REG_FP = 30, REG_RA = 31 };

typedef enum asm_token_kind {
    TOKEN_END,
    TOKEN_REGISTER,
    TOKEN_RANGE, /* of registers */
    TOKEN_VALUE,
} asm_token_kind;

typedef struct asm_token {
    const char *text;
    uint8_t kind;
    uint8_t syntax; /* an isa_syntax */
    isa_register reg, last;
    asm_operand operand;
} asm_token;

enum { TOKEN_LIMIT = 32 };

/* A row with its operands. */
typedef struct asm_instance {
    isa_op op;
    int64_t values[ISA_MAX_OPERANDS];
    const asm_operand *symbolic; /* stands for values[symbolic_index], or is NULL */
    unsigned symbolic_index;
    bool was_short; /* it stands for a 16-bit branch, whose relocation comes after all others */
} asm_instance;

/* The hazards that a machine leaves to software. */
typedef enum asm_hazard {
    HAZARD_HI_LO = 1 << 0,
    HAZARD_LOAD = 1 << 1,
    HAZARD_COPROCESSOR_MOVE = 1 << 2,
    HAZARD_COPROCESSOR_LOAD = 1 << 3,
    HAZARD_FORBIDDEN_SLOT = 1 << 4,
    HAZARD_ERRATA = 1 << 5,
} asm_hazard;

static inline bool asm_is_release6(const asm_mode *mode)
{
    return architecture_release(mode->cpu->architecture) == 6;
}

static inline float_abi asm_float_abi(const asm_mode *mode)
{
    return mode->soft_float ? FLOAT_SOFT : mode->single_float ? FLOAT_SINGLE : FLOAT_HARD;
}

/* An instruction that came `age` before the last one. */
static inline asm_insn *asm_recent(assembler *as, unsigned age)
{
    return &as->history[(as->newest + age) % HISTORY_SIZE];
}

static inline bool asm_is_named(isa_op op, const char *mnemonic)
{
    return strcmp(isa_rows[op].mnemonic, mnemonic) == 0;
}

/* mode.c */

/* Sets an option that is both a flag and a word of `.set`.  Returns false if there is no such word. */
bool asm_set_mode_option(asm_mode *mode, asm_name name);
/* Likewise for the words that name a processor, such as `mips3` and `arch=vr4300`. */
bool asm_set_mode_cpu(asm_mode *mode, asm_name name);
/* Returns what is wrong with a mode, or NULL. */
const char *asm_check_mode(const asm_options *options, const asm_mode *mode);
/* Marks the start of code: the file's mode is final from here on. */
void asm_settle_mode(assembler *as);
/* Derives the machine, the encoding and the hazards after a change to the mode. */
void asm_apply_mode(assembler *as);
/* The width of the FP registers that instructions may assume now. */
fpr_mode asm_fpr_mode(const assembler *as);
bool asm_has_odd_singles(const asm_mode *mode);

/* tokens.c */

/* Reads the operands and a TOKEN_END.  A nonzero `float_size` makes the second one a floating-point number. */
void asm_read_tokens(assembler *as, asm_token *tokens, unsigned float_size);
/* The channels of the R5900's vector unit that letters such as "xyw" name, or 0. */
unsigned asm_channel_mask(asm_name letters);

/* match.c */

typedef enum asm_strictness {
    MATCH_EXACTLY,
    MATCH_ADDRESS, /* an offset may be any address, which a macro instruction then reaches */
    MATCH_LOOSELY, /* a 16-bit field takes the low half of a symbol, or a number of the other sign */
} asm_strictness;

/* Why tokens do not suit a row. */
typedef struct asm_mismatch {
    const asm_token *token;
    const isa_operand *operand; /* what was expected there; NULL for the end */
    const char *reason;         /* or NULL if that says it all */
} asm_mismatch;

bool asm_match(assembler *as, const asm_token *tokens, asm_strictness strictness, asm_instance *instance,
               asm_mismatch *mismatch);

static inline bool asm_operand_accepts(const isa_operand *operand, const int64_t *values, unsigned index)
{
    if (operand->coding != CODING_PLAIN)
        return isa_operand_accepts(operand, values, index);
    return !(((uint64_t)values[index] - (uint64_t)operand->min) & ~(low_mask(operand->width) << operand->scale));
}

/* Returns what is wrong with the registers of a call, or NULL.  A call restarts after an exception in its slot. */
const char *asm_check_call(const asm_instance *instance);

/* The index of the operand that an EXTEND prefix widens in a MIPS16 row, or NONE. */
uint32_t asm_elastic_operand(isa_op op);

/* The first row of a mnemonic in the current encoding, or OP_COUNT. */
isa_op asm_first_row(assembler *as, asm_keyword *keyword);
/* The size that the next instruction must have to suit the delay slot that it is in, or 0 if any will do. */
unsigned asm_slot_size(assembler *as);

/* encode.c */

/* Encodes an instance and finds its registers, in one walk over its operands. */
void asm_encode(const assembler *as, const asm_instance *instance, asm_insn *insn);
void asm_add_operand_fixup(assembler *as, const asm_instance *instance, asm_insn *insn);
/* Puts a symbolic operand that is a number straight into its field, if it can go there. */
void asm_fold_number(assembler *as, asm_instance *instance);

/* stream.c */

void asm_emit(assembler *as, const asm_instance *instance);
/* Emits a standard instruction that has no symbolic operand, as `as->latest` once had it. */
void asm_emit_again(assembler *as, const asm_insn *earlier);
/* Writes an instruction's bytes, a halfword at a time if it is compressed. */
void asm_store_instruction(uint8_t *place, uint32_t bits, unsigned size, encoding encoding, bool big_endian);
/* Takes the pending labels to be of code in the current encoding. */
void asm_mark_labels(assembler *as);
/* Moves the pending labels past padding. */
void asm_move_labels(assembler *as);
/* Makes later padding of this chain suit the current encoding. */
void asm_choose_nops(assembler *as);
/* Adds the nops that any next instruction might need. */
void asm_pad_hazards(assembler *as);
/* Likewise, and forgets the instructions and labels so far: something else comes next. */
void asm_end_code(assembler *as);
/* These nest. */
void asm_begin_noreorder(assembler *as);
void asm_end_noreorder(assembler *as);

/* hazards.c */

/* The nops that must come between `history`, which is newest first, and `next`, or anything if that is NULL.  The
 * newest `ignored` instructions are taken to start no hazard. */
unsigned asm_nops_needed(const assembler *as, const asm_insn *history, unsigned ignored, const asm_insn *next);
/* Likewise, and for whatever a branch leads to. */
unsigned asm_nops_needed_at_targets(const assembler *as, const asm_insn *history, unsigned ignored,
                                    const asm_insn *next);
/* Whether the newest instruction may move into the slot of a branch. */
bool asm_may_fill_slot(assembler *as, const asm_insn *history, const asm_insn *branch, const asm_operand *target);

/* errata.c */

unsigned asm_errata_gap(const assembler *as, const asm_insn *first, const asm_insn *second);
unsigned asm_errata_nops(const assembler *as, const asm_insn *history, unsigned ignored, const asm_insn *next);
/* Whether filling this branch's slot would make a loop that is too short for the R5900. */
bool asm_is_short_loop(assembler *as, const asm_insn *history, const asm_insn *branch, const asm_operand *target);
/* Emits what must come before an instruction, and may change that. */
void asm_work_around(assembler *as, asm_instance *instance);

#endif
