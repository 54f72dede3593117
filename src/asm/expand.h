/* Macro instructions: text that stands for a sequence of instructions.
 *
 * An expansion is written once, in standard instructions; asm_build finds their microMIPS counterparts.  Where it
 * depends on what a symbol turns out to be, both alternatives are written and layout keeps one. */
#ifndef HILO_ASM_EXPAND_H
#define HILO_ASM_EXPAND_H

#include "asm/instruction.h"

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

/* A macro instruction with its operands. */
typedef struct asm_pseudo {
    const char *name;
    isa_op op;        /* from its row */
    unsigned variant; /* likewise */
    unsigned regs[4], register_count;
    bool has_number;
    int64_t number;
    asm_operand address;
    unsigned base;
} asm_pseudo;

/* The variants of pseudos.def. */
enum {
    WIDE = 1 << 0,
    UNSIGNED = 1 << 1,
    SWAPPED = 1 << 2, /* compares the second operand with the first */
    NEGATED = 1 << 3,
    LIKELY = 1 << 4,
    REMAINDER = 1 << 5,
    LEFT = 1 << 6,
    FOR_CALL = 1 << 7,
    SHORT_SLOT = 1 << 8,
    OVERRIDES = 1 << 9, /* it is tried before the instruction table */
};

#define PSEUDO(name, pattern, function, ...) void asm_expand_##function(assembler *, const asm_pseudo *);
#include "asm/pseudos.def"
#undef PSEUDO

static inline unsigned asm_alternative(const assembler *as)
{
    return as->expansion->alternative;
}

static inline bool asm_has_pseudo(const assembler *as, const asm_keyword *keyword)
{
    return keyword->pseudo_encodings >> as->encoding & 1;
}

static inline asm_operand asm_under(reloc_type type, asm_value value)
{
    return (asm_operand){value, {(uint8_t)type}};
}

/* pseudo.c */

void asm_start_pseudos(assembler *as);
/* Expands the first macro instruction that suits the tokens, among those that override the table or among the rest. */
bool asm_try_pseudos(assembler *as, asm_keyword *keyword, const asm_token *tokens, bool overriding);
/* What a machine needs for a macro instruction that suits the tokens, or 0 if none does. */
isa_features asm_pseudo_features(assembler *as, asm_keyword *keyword, const asm_token *tokens);

/* build.c */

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

/* expand_constant.c */

/* Takes a 32-bit number to be signed. */
int64_t asm_narrow(int64_t number);
void asm_load_constant(assembler *as, unsigned reg, int64_t number, bool wide);

/* expand_arithmetic.c */

/* An operation on three registers, with any number in the place of the last. */
void asm_build_immediate(assembler *as, isa_op op, unsigned to, unsigned from, int64_t number, bool wide);

/* expand_address.c */

void asm_add_address(assembler *as, unsigned to, unsigned left, unsigned right);
void asm_add_offset(assembler *as, unsigned to, unsigned from, asm_operand offset);
/* Loads an entry of the GOT, in one instruction. */
void asm_load_got(assembler *as, unsigned reg, reloc_type type, asm_value value);
/* Loads one of a large GOT: `high` is RELOC_GOT_HI16 or RELOC_CALL_HI16. */
void asm_load_far_got(assembler *as, unsigned reg, reloc_type high, asm_value value);
/* Loads a local symbol's page and adds the rest. */
void asm_load_local(assembler *as, unsigned reg, asm_value value);
/* o32: loads a symbol's address from the GOT. */
void asm_load_old_abi_symbol(assembler *as, unsigned reg, asm_symbol *symbol);
/* o32: loads a global symbol's entry, or the page of a local one and its offset. */
void asm_load_entry_or_page(assembler *as, unsigned reg, asm_value value);
/* Whether $gp may reach a value, as far as is known, or for certain once the text is read. */
bool asm_is_small_data(const assembler *as, asm_value value, bool certainly);
/* Whether the last instruction loads $gp, and needs a nop before its use. */
bool asm_gp_is_late(assembler *as);
/* Fails unless the value is a number or a symbol plus one. */
void asm_expect_simple(assembler *as, asm_value value);
/* Fails unless a symbol's offset and the `extra` bytes after it fit 16 bits. */
void asm_expect_near(assembler *as, asm_value value, int extra);
/* Loads all but the low 16 bits of a symbol's absolute address, plus a base unless that is 0. */
void asm_load_upper_address(assembler *as, unsigned reg, asm_value value, unsigned base);
void asm_load_address(assembler *as, unsigned reg, asm_value value);

/* expand_memory.c */

/* Whether an offset and the `extra` bytes after it fit a field of so many bits. */
bool asm_is_short_offset(asm_operand offset, int extra, unsigned bits);
/* Expands a load or store whose offset is any address. */
void asm_expand_access(assembler *as, const asm_instance *access);
/* Loads or stores a doubleword as two words. */
void asm_build_pair(assembler *as, isa_op op, unsigned reg, asm_operand offset, unsigned base);
/* Loads or stores a register at a constant offset of up to 32 bits. */
void asm_build_frame_access(assembler *as, isa_op op, unsigned reg, int64_t offset, unsigned base);

#endif
