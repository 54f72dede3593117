/* Architectures, their extensions, and the processors that have them. */
#ifndef HILO_TARGET_CPU_H
#define HILO_TARGET_CPU_H

#include "base/bits.h"
#include "target/timing.h"

typedef enum architecture {
    ARCH_MIPS1,
    ARCH_MIPS2,
    ARCH_MIPS3,
    ARCH_MIPS4,
    ARCH_MIPS5,
    ARCH_MIPS32,
    ARCH_MIPS32R2,
    ARCH_MIPS32R3,
    ARCH_MIPS32R5,
    ARCH_MIPS32R6,
    ARCH_MIPS64,
    ARCH_MIPS64R2,
    ARCH_MIPS64R3,
    ARCH_MIPS64R5,
    ARCH_MIPS64R6,
    ARCH_COUNT
} architecture;

/* Application-specific extensions, which flags and `.set` switch on and off. */
typedef enum extension {
    ASE_DSP = 1 << 0,
    ASE_DSPR2 = 1 << 1,
    ASE_DSPR3 = 1 << 2,
    ASE_EVA = 1 << 3,
    ASE_MCU = 1 << 4,
    ASE_MDMX = 1 << 5,
    ASE_MIPS3D = 1 << 6,
    ASE_MT = 1 << 7,
    ASE_SMARTMIPS = 1 << 8,
    ASE_VIRT = 1 << 9,
    ASE_MSA = 1 << 10,
    ASE_XPA = 1 << 11,
    ASE_MIPS16E2 = 1 << 12,
    ASE_CRC = 1 << 13,
    ASE_GINV = 1 << 14,
    ASE_LOONGSON_MMI = 1 << 15,
    ASE_LOONGSON_CAM = 1 << 16,
    ASE_LOONGSON_EXT = 1 << 17,
    ASE_LOONGSON_EXT2 = 1 << 18,
} extension;

/* Processors with instructions or rules of their own. */
typedef enum cpu_family {
    FAMILY_GENERIC,
    FAMILY_R3900,
    FAMILY_R4010,
    FAMILY_VR4100,
    FAMILY_VR4111,
    FAMILY_VR4120,
    FAMILY_R4650,
    FAMILY_VR5400,
    FAMILY_VR5500,
    FAMILY_R5900,
    FAMILY_RM7000,
    FAMILY_RM9000,
    FAMILY_R10000,
    FAMILY_R12000, /* and its successors */
    FAMILY_SB1,
    FAMILY_LOONGSON2E,
    FAMILY_LOONGSON2F,
    FAMILY_GS464,
    FAMILY_GS464E,
    FAMILY_GS264E,
    FAMILY_OCTEON,
    FAMILY_OCTEON_PLUS,
    FAMILY_OCTEON2,
    FAMILY_OCTEON3,
    FAMILY_XLR,
    FAMILY_INTERAPTIV_MR2,
    FAMILY_COUNT
} cpu_family;

/* What the code generator must know of a processor, and an assembler need not. */
typedef enum cpu_trait {
    CPU_LIKELY = 1 << 0,        /* runs branch-likely well, though MIPS32 deprecates it */
    CPU_INTEGER_MOVE = 1 << 1,  /* has movn and movz before MIPS IV */
    CPU_FUSES = 1 << 2,         /* its madd.fmt rounds only once */
    CPU_SINGLE_FLOAT = 1 << 3,  /* has no doubles */
    CPU_NAN2008 = 1 << 4,       /* before release 6 */
    CPU_USES_MSA = 1 << 5,      /* even without -mmsa, in GCC's driver */
    CPU_ERRATUM_R4000 = 1 << 6, /* and so on: these are worked around unasked, as by GCC */
    CPU_ERRATUM_R4400 = 1 << 7,
    CPU_ERRATUM_R5900 = 1 << 8,
    CPU_ERRATUM_R10000 = 1 << 9,
} cpu_trait;

enum { MOST_CPU_ALIASES = 4 };

typedef struct cpu_info {
    const char *name;
    architecture architecture;
    cpu_family family;
    const uint8_t *latencies; /* by timing_class */
    uint32_t extensions;      /* those that it always has */
    uint32_t traits;
    const char *aliases[MOST_CPU_ALIASES + 1]; /* NULL follows the last */
} cpu_info;

/* The processor or architecture of this name, in any spelling of GCC, GNU as or LLVM; NULL if there is none. */
const cpu_info *cpu_find(const char *name);
/* The processor's name or alias that `given` is a spelling of, such as "vr4300" for "4300"; NULL if there is none. */
const char *cpu_spelling(const cpu_info *cpu, const char *given);
/* The processor that has an architecture and nothing more. */
const cpu_info *cpu_generic(architecture architecture);
/* The first processor of a family other than the generic one. */
const cpu_info *cpu_of_family(cpu_family family);

static inline bool architecture_is_64_bit(architecture architecture)
{
    return architecture >= ARCH_MIPS64 || (architecture >= ARCH_MIPS3 && architecture <= ARCH_MIPS5);
}

/* The release of MIPS32 or MIPS64, and 0 for MIPS I to V. */
static inline unsigned architecture_release(architecture architecture)
{
    static const uint8_t releases[ARCH_COUNT] = {0, 0, 0, 0, 0, 1, 2, 3, 5, 6, 1, 2, 3, 5, 6};
    return releases[architecture];
}

#endif
