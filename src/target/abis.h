/* The ABIs, as one row of properties each.
 *
 * Code outside src/target and src/abi never asks which ABI it has.  It asks for the property that it depends on, so
 * that a new ABI is a row in abis.c and, if it passes arguments in a new way, a classifier in src/abi. */
#ifndef HILO_TARGET_ABIS_H
#define HILO_TARGET_ABIS_H

#include "base/bits.h"

/* The rules by which src/abi gives arguments and results their places. */
typedef enum abi_classifier {
    CLASSIFIER_NONE, /* hilo assembles code for this ABI, but does not compile for it */
    CLASSIFIER_O32,
    CLASSIFIER_O64,
    CLASSIFIER_NEW, /* n32 and n64 */
} abi_classifier;

typedef struct abi_info {
    const char *name;        /* as messages and LLVM spell it */
    const char *gnu_name;    /* as the -mabi= of GCC and GNU as spells it */
    const char *mdebug_name; /* the empty section .mdebug.NAME tells a debugger the ABI */

    /* Sizes, in bytes. */
    uint8_t word_size; /* a general register or an argument slot; EABI may also have 8 */
    uint8_t pointer_size;
    uint8_t long_double_size;
    uint8_t stack_alignment;
    bool follows_processor; /* the width of the registers, and of addresses, is the processor's */

    /* Calls. */
    abi_classifier classifier;
    bool is_gcc_only;           /* LLVM lacks this ABI, so GCC's rules hold whichever front end made the IR */
    uint8_t argument_registers; /* from $4; where there are eight, $8 to $11 are called $a4 to $a7 */
    bool has_argument_homes;    /* the caller reserves stack for the arguments in registers too */
    bool returns_records;       /* a small structure is returned in registers, and not through a hidden pointer */
    bool splits_records;        /* a structure's members of type double are passed in FP registers */
    uint32_t saved_floats;      /* the FP registers that a callee preserves */
    bool has_fpr_modes;         /* code chooses between FP32, FPXX and FP64; elsewhere FP registers have 64 bits */

    /* Position-independent code. */
    bool preserves_gp;  /* a callee preserves $gp; elsewhere the caller reloads it after each call */
    bool has_got_pages; /* the GOT is read with %got_page, %got_ofst and %got_disp, and not with %got and %lo */

    /* Objects. */
    bool has_rela;        /* addends are in the relocation records, and not in the instructions */
    uint32_t header_flag; /* its mark in e_flags */
} abi_info;

typedef enum abi_kind { ABI_O32, ABI_N32, ABI_N64, ABI_O64, ABI_EABI, ABI_COUNT } abi_kind;

extern const abi_info abi_table[ABI_COUNT];

/* The ABI with this name, in either spelling, or NULL if there is none. */
const abi_info *abi_find(const char *name);

/* The ABI that GNU's tools assume when nothing names one. */
static inline const abi_info *abi_default(void)
{
    return &abi_table[ABI_O32];
}

static inline bool abi_has_wide_registers(const abi_info *abi)
{
    return abi->word_size == 8;
}

static inline bool abi_has_wide_pointers(const abi_info *abi)
{
    return abi->pointer_size == 8;
}

#endif
