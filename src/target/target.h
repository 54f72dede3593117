/* The machine that code is made for, as one run-time value. */
#ifndef HILO_TARGET_TARGET_H
#define HILO_TARGET_TARGET_H

#include "target/abis.h"
#include "target/cpu.h"

typedef enum float_abi { FLOAT_HARD, FLOAT_SINGLE, FLOAT_SOFT } float_abi;

/* The width of the FP registers that code may assume. */
typedef enum fpr_mode { FPR_32, FPR_XX, FPR_64 } fpr_mode;

typedef enum encoding { ENCODING_STANDARD, ENCODING_MICROMIPS, ENCODING_MIPS16 } encoding;

/* What the code generator may use.  These follow from the rest of the target. */
typedef enum capability {
    HAS_DOUBLE_ACCESS = 1 << 0,    /* ldc1, sdc1, trunc.w, sqrt and traps: MIPS II */
    HAS_LINKED_LOAD = 1 << 1,      /* ll and sc */
    HAS_CONDITIONAL_MOVE = 1 << 2, /* movn, movz, movt and movf, for both banks */
    HAS_MUL = 1 << 3,              /* the three-operand multiply */
    HAS_MADD = 1 << 4,             /* madd and msub on HI and LO */
    HAS_CLZ = 1 << 5,
    HAS_RELEASE2 = 1 << 6,      /* ext, ins, seb, seh, rotr, wsbh, mthc1 */
    HAS_RELEASE6 = 1 << 7,      /* its new instructions, and none of those that it removed */
    HAS_INDEXED_FLOAT = 1 << 8, /* lwxc1 and its kin */
    HAS_FLOAT_MADD = 1 << 9,    /* madd.fmt that rounds twice */
    HAS_BRANCH_LIKELY = 1 << 10,
    HAS_SHIFT_ADD = 1 << 11,         /* lsa and dlsa */
    HAS_OCTEON = 1 << 12,            /* bit branches, pop, seq, sne and dmul */
    HAS_INTEGER_MOVE = 1 << 13,      /* at least movn and movz for general registers */
    HAS_MISALIGNED_ACCESS = 1 << 14, /* by the plain loads and stores */
    HAS_PARTIAL_ACCESS = 1 << 15,    /* lwl, lwr and their kin */
    HAS_COMPACT_BRANCHES = 1 << 16,
    HAS_SYNCI = 1 << 17, /* and the flag to clear caches with it */
    HAS_SYNC = 1 << 18,
} capability;

/* Processor faults that code must steer around. */
typedef enum erratum {
    FIX_VR4300 = 1 << 0,
    FIX_R5900 = 1 << 1,
    FIX_LOONGSON3_LLSC = 1 << 2,
    FIX_R4000 = 1 << 3, /* which covers the R4400's too */
    FIX_R10000 = 1 << 4,
    FIX_24K = 1 << 5,
    FIX_DADDI = 1 << 6,
} erratum;

typedef enum division_check { DIVISION_TRAPS, DIVISION_BREAKS, DIVISION_UNCHECKED } division_check;

typedef struct target {
    const cpu_info *cpu;
    const cpu_info *tune;
    const abi_info *abi;
    uint32_t extensions;
    uint32_t capabilities;
    uint32_t errata;
    encoding encoding;
    bool big_endian;

    float_abi float_abi;
    fpr_mode fpr_mode;
    bool odd_singles;
    bool nan2008;
    bool abs2008;

    bool abicalls;
    bool pic;
    bool plt; /* code that is not PIC reaches external symbols directly */
    bool xgot;
    bool sym32;
    bool long_calls;
    bool hides_code;   /* only PC-relative loads can read it */
    bool pairs_halves; /* each %hi needs a %lo of its own */
    bool interlinks;   /* a function that is only declared may be compressed */
    bool has_local_small_data, has_external_small_data;
    uint32_t small_data_limit;    /* variables of up to this size are reached through $gp */
    uint32_t small_section_limit; /* and those of up to this size lie where other objects may do so */

    division_check division_check;
    uint64_t fixed_registers; /* those that code must leave alone: general ones, then FP ones */
    uint64_t call_saved_registers,
        call_used_registers;    /* those that a callee does or does not preserve, despite the ABI */
    bool hazard_jumps;          /* indirect jumps and calls are jr.hb and jalr.hb */
    bool passes_ra_address;     /* _mcount is told where $ra is saved */
    const char *flush_function; /* which synchronises the caches: NULL for the usual one, "" for none */
} target;

static inline bool target_has(const target *target, capability capability)
{
    return target->capabilities & capability;
}

/* The size in bytes of a general register, as the ABI uses it. */
static inline unsigned target_word_size(const target *target)
{
    return target->abi->word_size;
}

static inline unsigned target_pointer_size(const target *target)
{
    return target->abi->pointer_size;
}

/* The general registers, then the FP ones, that may carry an argument. */
static inline uint64_t target_argument_registers(const target *target)
{
    enum { FIRST_GENERAL = 4, FIRST_FLOAT = 32 + 12 };
    uint64_t run = low_mask(target->abi->argument_registers);
    return run << FIRST_GENERAL | run << FIRST_FLOAT;
}

static inline unsigned target_stack_alignment(const target *target)
{
    return target->abi->stack_alignment;
}

#endif
