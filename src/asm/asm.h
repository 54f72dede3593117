/* Declares the assembler, which turns text in GNU's syntax into an object.  obj/elf.h writes that as a file. */
#ifndef HILO_ASM_ASM_H
#define HILO_ASM_ASM_H

#include <hilo/assemble.h>

#include "obj/object.h"

/* A setting that follows from the others unless it is chosen. */
typedef enum asm_choice { CHOICE_DEFAULT, CHOICE_NO, CHOICE_YES } asm_choice;

/* What flags and `.module` choose for a file, and `.set` for a part of it. */
typedef struct asm_mode {
    const cpu_info *cpu; /* NULL for the least that suits the ABI */
    uint32_t extensions;
    uint32_t chosen_extensions; /* those switched on or off by name */
    asm_choice wide_gprs, odd_singles;
    fpr_mode fpr_mode;
    bool has_fpr_mode;
    bool mips16, micromips;
    bool soft_float, single_float;
    bool sym32, insn32, no_auto_extend;
    bool no_macros, no_moves;
    uint8_t at;         /* the register that macro instructions may use, or 0 */
    uint8_t no_reorder; /* a depth, since macro instructions set it too */
} asm_mode;

/* Workarounds for faults of processors. */
typedef enum asm_workaround {
    WORKAROUND_24K = 1 << 0,
    WORKAROUND_CN63XXP1 = 1 << 1,
    WORKAROUND_LOONGSON2F_JUMP = 1 << 2,
    WORKAROUND_LOONGSON2F_NOP = 1 << 3,
    WORKAROUND_LOONGSON3_LLSC = 1 << 4,
    WORKAROUND_R5900 = 1 << 5,
    WORKAROUND_RM7000_HI_LO = 1 << 6,
    WORKAROUND_RM7000_MULTIPLY = 1 << 7,
    WORKAROUND_VR4120 = 1 << 8,
    WORKAROUND_VR4130 = 1 << 9,
} asm_workaround;

/* Which characters outside ASCII draw a warning. */
typedef enum asm_multibyte { MULTIBYTE_ALLOWED, MULTIBYTE_NOWHERE, MULTIBYTE_NOT_IN_SYMBOLS } asm_multibyte;

typedef struct asm_options {
    asm_mode mode;
    const cpu_info *default_cpu; /* or NULL */
    const abi_info *abi;
    bool big_endian;
    asm_choice nan2008;

    bool abicalls, pic, xgot;
    bool no_shared; /* `.cpload` may take $gp from __gnu_local_gp */
    bool has_small_data_limit;
    uint32_t small_data_limit;

    uint8_t optimization; /* 1 leaves out needless nops, and 2 also fills delay slots */
    uint32_t workarounds, chosen_workarounds;
    bool traps; /* macro instructions trap rather than break */
    bool relax_branches, ignore_branch_mode, no_float_construction;

    bool is_embedded; /* the object is a compiler's, and gets none of the sections and padding that GNU as adds */
    bool no_pdr, no_padding, keep_locals;
    bool pc_relative_frames; /* in .eh_frame */
    asm_choice executable_stack;
    uint8_t dwarf_version; /* or 0 */
    bool describe_source;  /* make a line table for the assembly text itself */

    bool strips_local_constants; /* from the symbol table */
    bool types_commons;          /* as STT_COMMON */
    bool folds_data;             /* .data goes to the end of .text */

    bool alternate_macros, substitutes_sections;
    bool no_warnings, fatal_warnings;
    bool tolerates_sizes; /* a .size that is not a constant draws only a warning */
    asm_multibyte multibyte;
    VECTOR(const char *) include_folders;
    VECTOR(const char *) definitions; /* NAME=VALUE */
    VECTOR(const char *) prefix_maps; /* OLD=NEW, for paths in debug information */
} asm_options;

typedef struct asm_input {
    const char *name;
    hilo_bytes text; /* must outlive the object, whose names point into it */
} asm_input;

/* What a run leaves besides the object.  Start it zeroed. */
typedef struct asm_report {
    buffer messages; /* warnings and errors, each with its line of source */
    buffer printed;  /* by .print */
    VECTOR(const char *) included_files;
} asm_report;

/* GNU as's defaults: big-endian o32 for MIPS I. */
asm_options asm_default_options(void);

/* The options under which a compiler's text for this target gives what the compiler would have written itself. */
asm_options asm_target_options(const target *target);

/* The flags that asm_set_option knows; NULL past the last. */
const hilo_assembler_flag *asm_flag_at(size_t index);

/* Applies a flag of GNU as, given without its dashes, and with a value if it takes one.  Fails the guard if wrong. */
void asm_set_option(asm_options *options, arena *arena, const char *name, const char *value);

/* Assembles the inputs as one text.  On any error the arena's guard fails with the first messages; the report has all
 * of them. */
obj_file *asm_assemble(arena *arena, const asm_options *options, const asm_input *inputs, size_t input_count,
                       asm_report *report);

#endif
