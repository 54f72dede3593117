/* The state of one run of the assembler, which all of its layers share.
 *
 * The text is read once.  Bytes go straight into chains, one for each subsection.  Anything whose size is not yet known
 * ends a fragment of its chain, and anything whose value is not yet known becomes a fixup.  After the text, layout
 * sizes the fragments, and the fixups become bytes or relocations.
 *
 * Each folder is a layer that uses only those before it: text, values, instructions, expansions, directives and output.
 */
#ifndef HILO_ASM_ASSEMBLER_H
#define HILO_ASM_ASSEMBLER_H

#include "asm/asm.h"
#include "asm/refusals.h"
#include "isa/index.h"

/* A character of the text read so far, counting through all files and expansions. */
typedef uint32_t asm_location;

typedef struct asm_symbol asm_symbol;
typedef struct asm_fragment asm_fragment;
typedef struct asm_chain asm_chain;

/* FOR_EACH needs a name for the type of an item. */
typedef asm_symbol *asm_symbol_pointer;
typedef asm_chain *asm_chain_pointer;
typedef const char *asm_string;

/* A symbol plus a number.  Anything more complex hides behind a nameless symbol. */
typedef struct asm_value {
    asm_symbol *symbol; /* or NULL */
    int64_t number;
} asm_value;

/* A value under %operators, innermost first, as standard relocation types. */
typedef struct asm_operand {
    asm_value value;
    uint8_t types[3];
} asm_operand;

typedef struct asm_place {
    asm_fragment *fragment;
    uint32_t offset; /* from the fragment's start */
} asm_place;

/* An instruction, as the search for hazards needs it. */
typedef struct asm_insn {
    uint32_t bits;
    uint32_t effects;
    uint32_t gpr_reads, gpr_writes, fpr_reads, fpr_writes;
    uint32_t fixup; /* its index in the chain, or NONE */
    uint16_t op;
    uint8_t size;
    bool movable;   /* may yet go into a delay slot */
    bool unordered; /* was written under `.set noreorder` */
    bool unknown;   /* stands for whatever came before a jump or a directive */
} asm_insn;

enum { HISTORY_SIZE = 8 };

/* Nops before a `.set noreorder`, which the instructions after it may prove needless. */
typedef struct asm_spare_nops {
    asm_fragment *fragment; /* or NULL */
    unsigned held, required, since;
} asm_spare_nops;

typedef struct asm_procedure {
    asm_symbol *symbol; /* NULL outside .ent and .end */
    uint32_t gpr_mask, gpr_offset, fpr_mask, fpr_offset, frame_size, frame_register, return_register;
} asm_procedure;

/* What the directives of position-independent code have said about $gp. */
typedef struct asm_global_pointer {
    unsigned reg, frame_register;
    int64_t restore_offset; /* negative without .cprestore */
    int64_t saved_in;       /* by .cpsetup: a register, or an offset from $sp */
    bool saved_in_register;
} asm_global_pointer;

typedef struct asm_condition {
    asm_location location;
    bool takes_all; /* every branch is read, because a measurement cannot tell which one will be */
} asm_condition;

typedef struct assembler {
    const char *at;        /* the next character */
    const char *statement; /* where the current one starts */
    const char *text;      /* of the source being read */
    const char *end;
    asm_location text_location;
    uint32_t statement_count;

    arena *arena;
    obj_file *object;
    asm_options options; /* its mode is the file's */
    asm_report *report;
    uint32_t error_count, warning_count;
    bool statement_failed;
    bool is_quiet;                   /* errors are only counted, since this run only measures */
    const struct assembler *prelude; /* has read the macros and constants that this run inherits, or is NULL */

    asm_mode mode;
    bool mode_is_settled; /* code has begun, so `.module` is over */
    isa_features machine;
    encoding encoding;
    uint32_t hazards; /* the asm_hazard kinds that this machine has */
    VECTOR(asm_mode) saved_modes;

    name_map symbol_names;
    VECTOR(asm_symbol *) symbols;
    VECTOR(asm_symbol *) labels; /* those that wait for the next instruction or datum */
    struct asm_numeric_labels *numeric_labels;
    VECTOR(struct asm_version) versions;
    bool has_register_aliases;
    uint32_t numbered_classes[2]; /* those that registers such as $5 and $f5 may be of */
    uint32_t layout_round;        /* 0 until layout begins */
    bool decides_now;             /* the expression being read must have its value at once */
    unsigned depth;               /* of the expression being read or evaluated */

    asm_chain *chain;
    asm_fragment *fragment; /* the chain's last */
    struct asm_sections *sections;
    bool aligns_data;

    isa_mnemonics mnemonics[3]; /* by encoding, built when first needed */
    struct asm_keywords *keywords;
    uint32_t *next_pseudo;          /* of the same name, for each macro instruction */
    asm_insn history[HISTORY_SIZE]; /* a ring */
    unsigned newest;
    asm_spare_nops spare_nops;
    unsigned forced_size; /* of the current instruction, by a suffix of its mnemonic */
    bool in_instruction;
    struct asm_memo_entry *memo;
    uint32_t era;
    bool text_is_enough; /* no symbol, warning or expansion has had a part in the current instruction */
    asm_insn latest;     /* the last that was emitted from a row */
    struct asm_expansion *expansion;
    bool in_linked_span;          /* between ll and sc */
    asm_symbol *label_after_next; /* goes behind the next instruction */

    uint32_t used_gprs, used_fprs;
    bool used_noreorder, used_mips16, used_micromips;
    bool has_fp_abi;
    uint32_t fp_abi;
    VECTOR(struct obj_attribute) attributes;
    asm_procedure procedure;
    asm_global_pointer gp;

    struct asm_reader *reader;
    struct asm_files *files;
    struct asm_macros *macros;
    VECTOR(asm_condition) conditions; /* the open conditionals */
    bool has_guessed;                 /* the current condition involves a symbol that is not defined */
    struct asm_frames *frames;
    struct asm_lines *lines;
    bool has_file_symbol;
    asm_location compiled_code; /* stands in messages for what an embedding compiler has added */
} assembler;

static inline bool asm_has_wide_gprs(const assembler *as)
{
    return as->mode.wide_gprs == CHOICE_YES;
}

static inline bool asm_is_new_abi(const assembler *as)
{
    return !obj_has_addends_in_place(as->object);
}

static inline bool asm_has_wide_addresses(const assembler *as)
{
    return asm_has_wide_gprs(as) && (abi_has_wide_pointers(as->options.abi) || as->options.abi->follows_processor);
}

static inline bool asm_has_wide_symbols(const assembler *as)
{
    return asm_has_wide_addresses(as) && abi_has_wide_pointers(as->options.abi) && !as->mode.sym32;
}

#endif
