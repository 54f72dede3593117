/* Defines the instruction table by including the rows of isa/rows/, and defines the short macros with which those rows
 * name machines and traits. */
#include "isa/isa.h"
#include "isa/kinds.h"

/* Machines.  Any of the providers gives a row; all of the conditions must hold. */
#define MIPS1 BIT(LEVEL_MIPS1)
#define MIPS2 BIT(LEVEL_MIPS2)
#define MIPS3 BIT(LEVEL_MIPS3)
#define MIPS4 BIT(LEVEL_MIPS4)
#define MIPS5 BIT(LEVEL_MIPS5)
#define MIPS32 BIT(LEVEL_MIPS32)
#define MIPS32R2 BIT(LEVEL_MIPS32R2)
#define MIPS32R5 BIT(LEVEL_MIPS32R5)
#define MIPS32R6 BIT(LEVEL_MIPS32R6)
#define MIPS64 BIT(LEVEL_MIPS64)
#define MIPS64R2 BIT(LEVEL_MIPS64R2)
#define MIPS64R6 BIT(LEVEL_MIPS64R6)
/* What MIPS32 took over from the 64-bit architectures, in its first release or its second. */
#define MIPS3_32 (MIPS3 | MIPS32)
#define MIPS4_32 (MIPS4 | MIPS32)
#define MIPS3_R2 (MIPS3 | MIPS32R2)
#define MIPS4_R2 (MIPS4 | MIPS32R2)
#define MIPS5_R2 (MIPS5 | MIPS32R2)

#define R3900 BIT(VENDOR_R3900)
#define R4010 BIT(VENDOR_R4010)
#define VR4100 BIT(VENDOR_VR4100)
#define VR4111 BIT(VENDOR_VR4111)
#define VR4120 BIT(VENDOR_VR4120)
#define R4650 BIT(VENDOR_R4650)
#define VR5400 BIT(VENDOR_VR5400)
#define VR5500 BIT(VENDOR_VR5500)
#define R5900 BIT(VENDOR_R5900)
#define R10000 BIT(VENDOR_R10000)
#define SB1 BIT(VENDOR_SB1)
#define LOONGSON2E BIT(VENDOR_LOONGSON2E)
#define LOONGSON2F BIT(VENDOR_LOONGSON2F)
#define OCTEON BIT(VENDOR_OCTEON)
#define OCTEON_PLUS BIT(VENDOR_OCTEON_PLUS)
#define OCTEON2 BIT(VENDOR_OCTEON2)
#define OCTEON3 BIT(VENDOR_OCTEON3)
#define XLR BIT(VENDOR_XLR)
#define INTERAPTIV_MR2 BIT(VENDOR_INTERAPTIV_MR2)

#define SINGLE NEEDS_SINGLE
#define DOUBLE NEEDS_DOUBLE
#define WIDE NEEDS_64_BIT
#define PRE_R6 NEEDS_PRE_R6
#define PRE_MIPS3_32 (NEEDS_COP3 | NEEDS_PRE_MIPS32)
#define NOT_R5900 NEEDS_NOT_R5900

/* Traits: effects in the low word, then at most one timing, then the form. */
#define TIME(timing) ((uint64_t)TIMING_##timing << 32)
#define AS(form) ((uint64_t)(form) << 40)

#define PURE 0
#define OVERFLOWS ISA_VOLATILE
#define DEF_HI_LO (ISA_DEF_HI | ISA_DEF_LO)
#define USE_HI_LO (ISA_USE_HI | ISA_USE_LO)
#define MULTIPLIES (DEF_HI_LO | TIME(MULTIPLY))
#define ACCUMULATES (USE_HI_LO | MULTIPLIES)
/* Accumulates, but reads HI and LO without the hazard that an old processor has after ISA_USE_HI or ISA_USE_LO. */
#define CHAINS (MULTIPLIES | ISA_VOLATILE)

#define LOAD (ISA_LOADS | ISA_LOAD_DELAY | TIME(LOAD))
#define FP_LOAD (ISA_LOADS | ISA_LOAD_DELAY | TIME(FP_LOAD))
#define STORE (ISA_STORES | TIME(STORE))
#define LOAD_LINKED (LOAD | ISA_VOLATILE)
#define STORE_LINKED (STORE | ISA_VOLATILE)
#define ATOMIC (ISA_LOADS | STORE | ISA_VOLATILE)
#define SAVES (STORE | TRAP | ISA_USE_RA | ISA_USE_SP | ISA_DEF_SP)
#define RESTORES (ISA_LOADS | TIME(LOAD) | TRAP | ISA_DEF_RA | ISA_USE_SP | ISA_DEF_SP)
#define PREFETCH (ISA_LOADS | TIME(STORE))

#define JUMP (ISA_JUMPS | ISA_DELAY_SLOT | TIME(BRANCH))
#define BRANCH (ISA_BRANCHES | ISA_DELAY_SLOT | TIME(BRANCH))
#define LIKELY (BRANCH | ISA_LIKELY)
#define LINKS (ISA_CALLS | ISA_DEF_RA)
#define CALL (JUMP | LINKS)
#define COMPACT_JUMP (ISA_JUMPS | ISA_NOT_IN_SLOT | TIME(BRANCH))
#define COMPACT_BRANCH (ISA_BRANCHES | ISA_NOT_IN_SLOT | ISA_FORBIDDEN_SLOT | TIME(BRANCH))
#define TRAP (ISA_VOLATILE | ISA_NOT_IN_SLOT)
#define BARRIER (ISA_VOLATILE | ISA_NOT_IN_SLOT)

#define SETS_CC (ISA_DEF_CC | TIME(FP_COMPARE))
#define MOVE_FROM (ISA_FROM_COPROCESSOR | TIME(TRANSFER))
#define MOVE_TO (ISA_TO_COPROCESSOR | TIME(TRANSFER))
#define SYSTEM (ISA_USE_COPROCESSOR | ISA_VOLATILE)
#define READ_SYSTEM (MOVE_FROM | SYSTEM)
#define WRITE_SYSTEM (MOVE_TO | SYSTEM | ISA_DEF_CC)
#define SIMD TIME(VECTOR)

#define SHORT_CALL (CALL | ISA_SHORT_SLOT)
#define LONG_CALL (CALL | ISA_LONG_SLOT)
#define SLOTLESS_BRANCH (ISA_BRANCHES | ISA_NOT_IN_SLOT | TIME(BRANCH))
#define MICRO AS(ISA_MICROMIPS)
#define HALFWORD AS(ISA_HALFWORD)

#define LIST(...) {__VA_ARGS__}
#define INSN(id, ...) FORM(__VA_ARGS__)
#define FORM(mnemonic, bits, operands, machines, traits)                                                               \
    {machines,                                                                                                         \
     bits,                                                                                                             \
     (uint32_t)(traits),                                                                                               \
     LIST operands,                                                                                                    \
     mnemonic,                                                                                                         \
     (uint8_t)((uint64_t)(traits) >> 32),                                                                              \
     (uint8_t)((uint64_t)(traits) >> 40 | (ROW_ENCODING))},

const isa_row isa_rows[OP_COUNT] = {
#include "isa/rows/all.def"
};
