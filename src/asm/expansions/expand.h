/* Declares the macro instructions, which stand for a sequence of real instructions.
 *
 * An expansion is written once, in standard instructions, and asm_build finds their microMIPS counterparts.  Where it
 * depends on what a symbol turns out to be, both alternatives are written and layout keeps one. */
#ifndef HILO_ASM_EXPANSIONS_EXPAND_H
#define HILO_ASM_EXPANSIONS_EXPAND_H

#include "asm/instructions/build.h"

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
#include "asm/expansions/pseudos.def"
#undef PSEUDO

static inline bool asm_has_pseudo(const assembler *as, const asm_keyword *keyword)
{
    return keyword->pseudo_encodings >> as->encoding & 1;
}

/* choose.c */

/* Reads the operands of a mnemonic, and emits the instruction or the expansion that suits them. */
void asm_read_instruction(assembler *as, asm_keyword *keyword);

/* pseudo.c */

void asm_start_pseudos(assembler *as);
/* Expands the first macro instruction that suits the tokens, among those that override the table or among the rest. */
bool asm_try_pseudos(assembler *as, asm_keyword *keyword, const asm_token *tokens, bool overriding);
/* What a machine needs for a macro instruction that suits the tokens, or 0 if none does. */
isa_features asm_pseudo_features(assembler *as, asm_keyword *keyword, const asm_token *tokens);

/* constant.c */

/* Takes a 32-bit number to be signed. */
int64_t asm_narrow(int64_t number);
void asm_load_constant(assembler *as, unsigned reg, int64_t number, bool wide);

/* arithmetic.c */

/* An operation on three registers, with any number in the place of the last. */
void asm_build_immediate(assembler *as, isa_op op, unsigned to, unsigned from, int64_t number, bool wide);

/* address.c */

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

/* memory.c */

/* Whether an offset and the `extra` bytes after it fit a field of so many bits. */
bool asm_is_short_offset(asm_operand offset, int extra, unsigned bits);
/* Expands a load or store whose offset is any address. */
void asm_expand_access(assembler *as, const asm_instance *access);
/* Loads or stores a doubleword as two words. */
void asm_build_pair(assembler *as, isa_op op, unsigned reg, asm_operand offset, unsigned base);
/* Loads or stores a register at a constant offset of up to 32 bits. */
void asm_build_frame_access(assembler *as, isa_op op, unsigned reg, int64_t offset, unsigned base);

#endif
