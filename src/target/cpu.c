/* The processors that GNU as, GCC and LLVM name. */
#include "target/cpu.h"

#include <string.h>

enum {
    DSP2 = ASE_DSP | ASE_DSPR2,
    DSP_MT = ASE_DSP | ASE_MT,
    SIBYTE = ASE_MIPS3D | ASE_MDMX,
    LOONGSON3 = ASE_LOONGSON_MMI | ASE_LOONGSON_CAM | ASE_LOONGSON_EXT,
    GS464E = LOONGSON3 | ASE_LOONGSON_EXT2,
    APTIV_MR2 = DSP_MT | ASE_EVA | ASE_MIPS16E2,
    P5600 = ASE_VIRT | ASE_EVA | ASE_XPA,
    WARRIOR = ASE_VIRT | ASE_MSA,
    I6500 = WARRIOR | ASE_CRC | ASE_GINV,
    EMOTION = CPU_LIKELY | CPU_INTEGER_MOVE | CPU_SINGLE_FLOAT | CPU_ERRATUM_R5900,
};

/* The architectures come first, in their own order. */
/* clang-format off */
static const cpu_info cpus[] = {
    {"mips1",          ARCH_MIPS1,    FAMILY_GENERIC,        0,                0},
    {"mips2",          ARCH_MIPS2,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"mips3",          ARCH_MIPS3,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"mips4",          ARCH_MIPS4,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"mips5",          ARCH_MIPS5,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"mips32",         ARCH_MIPS32,   FAMILY_GENERIC,        0,                0},
    {"mips32r2",       ARCH_MIPS32R2, FAMILY_GENERIC,        0,                0},
    {"mips32r3",       ARCH_MIPS32R3, FAMILY_GENERIC,        0,                0},
    {"mips32r5",       ARCH_MIPS32R5, FAMILY_GENERIC,        0,                0},
    {"mips32r6",       ARCH_MIPS32R6, FAMILY_GENERIC,        0,                0},
    {"mips64",         ARCH_MIPS64,   FAMILY_GENERIC,        0,                0},
    {"mips64r2",       ARCH_MIPS64R2, FAMILY_GENERIC,        0,                0},
    {"mips64r3",       ARCH_MIPS64R3, FAMILY_GENERIC,        0,                0},
    {"mips64r5",       ARCH_MIPS64R5, FAMILY_GENERIC,        0,                0},
    {"mips64r6",       ARCH_MIPS64R6, FAMILY_GENERIC,        0,                0},

    {"r3000",          ARCH_MIPS1,    FAMILY_GENERIC,        0,                0},
    {"r2000",          ARCH_MIPS1,    FAMILY_GENERIC,        0,                0},
    {"r3900",          ARCH_MIPS1,    FAMILY_R3900,          0,                0},
    {"r6000",          ARCH_MIPS2,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"r4000",          ARCH_MIPS3,    FAMILY_GENERIC,        0,                CPU_LIKELY | CPU_ERRATUM_R4000},
    {"r4010",          ARCH_MIPS2,    FAMILY_R4010,          0,                CPU_LIKELY},
    {"vr4100",         ARCH_MIPS3,    FAMILY_VR4100,         0,                CPU_LIKELY},
    {"vr4111",         ARCH_MIPS3,    FAMILY_VR4111,         0,                CPU_LIKELY},
    {"vr4181",         ARCH_MIPS3,    FAMILY_VR4111,         0,                CPU_LIKELY},
    {"vr4120",         ARCH_MIPS3,    FAMILY_VR4120,         0,                CPU_LIKELY},
    {"vr4130",         ARCH_MIPS3,    FAMILY_VR4120,         0,                CPU_LIKELY},
    {"vr4300",         ARCH_MIPS3,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"r4400",          ARCH_MIPS3,    FAMILY_GENERIC,        0,                CPU_LIKELY | CPU_ERRATUM_R4400},
    {"r4600",          ARCH_MIPS3,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"orion",          ARCH_MIPS3,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"r4700",          ARCH_MIPS3,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"r4650",          ARCH_MIPS3,    FAMILY_R4650,          0,                CPU_LIKELY},
    {"r5900",          ARCH_MIPS3,    FAMILY_R5900,          0,                EMOTION},
    {"loongson2e",     ARCH_MIPS3,    FAMILY_LOONGSON2E,     0,                CPU_INTEGER_MOVE},
    {"loongson2f",     ARCH_MIPS3,    FAMILY_LOONGSON2F,     ASE_LOONGSON_MMI, CPU_INTEGER_MOVE},
    {"r8000",          ARCH_MIPS4,    FAMILY_GENERIC,        0,                CPU_LIKELY | CPU_FUSES},
    {"r10000",         ARCH_MIPS4,    FAMILY_R10000,         0,                CPU_LIKELY | CPU_ERRATUM_R10000},
    {"r12000",         ARCH_MIPS4,    FAMILY_R12000,         0,                CPU_LIKELY},
    {"r14000",         ARCH_MIPS4,    FAMILY_R12000,         0,                CPU_LIKELY},
    {"r16000",         ARCH_MIPS4,    FAMILY_R12000,         0,                CPU_LIKELY},
    {"vr5000",         ARCH_MIPS4,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"vr5400",         ARCH_MIPS4,    FAMILY_VR5400,         0,                CPU_LIKELY},
    {"vr5500",         ARCH_MIPS4,    FAMILY_VR5500,         0,                CPU_LIKELY},
    {"rm5200",         ARCH_MIPS4,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"rm5230",         ARCH_MIPS4,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"rm5231",         ARCH_MIPS4,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"rm5261",         ARCH_MIPS4,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"rm5721",         ARCH_MIPS4,    FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"rm7000",         ARCH_MIPS4,    FAMILY_RM7000,         0,                CPU_LIKELY},
    {"rm9000",         ARCH_MIPS4,    FAMILY_RM9000,         0,                CPU_LIKELY},

    {"4kc",            ARCH_MIPS32,   FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"4km",            ARCH_MIPS32,   FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"4kp",            ARCH_MIPS32,   FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"4ksc",           ARCH_MIPS32,   FAMILY_GENERIC,        ASE_SMARTMIPS,    CPU_LIKELY},
    {"4kec",           ARCH_MIPS32R2, FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"4kem",           ARCH_MIPS32R2, FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"4kep",           ARCH_MIPS32R2, FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"4ksd",           ARCH_MIPS32R2, FAMILY_GENERIC,        ASE_SMARTMIPS,    CPU_LIKELY},
    {"m4k",            ARCH_MIPS32R2, FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"m4kp",           ARCH_MIPS32R2, FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"m14k",           ARCH_MIPS32R2, FAMILY_GENERIC,        ASE_MCU,          CPU_LIKELY},
    {"m14kc",          ARCH_MIPS32R2, FAMILY_GENERIC,        ASE_MCU,          CPU_LIKELY},
    {"m14ke",          ARCH_MIPS32R2, FAMILY_GENERIC,        ASE_MCU | DSP2,   CPU_LIKELY},
    {"m14kec",         ARCH_MIPS32R2, FAMILY_GENERIC,        ASE_MCU | DSP2,   CPU_LIKELY},
    {"24kc",           ARCH_MIPS32R2, FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"24kf2_1",        ARCH_MIPS32R2, FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"24kf",           ARCH_MIPS32R2, FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"24kf1_1",        ARCH_MIPS32R2, FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"24kfx",          ARCH_MIPS32R2, FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"24kx",           ARCH_MIPS32R2, FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"24kec",          ARCH_MIPS32R2, FAMILY_GENERIC,        ASE_DSP,          CPU_LIKELY},
    {"24kef2_1",       ARCH_MIPS32R2, FAMILY_GENERIC,        ASE_DSP,          CPU_LIKELY},
    {"24kef",          ARCH_MIPS32R2, FAMILY_GENERIC,        ASE_DSP,          CPU_LIKELY},
    {"24kef1_1",       ARCH_MIPS32R2, FAMILY_GENERIC,        ASE_DSP,          CPU_LIKELY},
    {"24kefx",         ARCH_MIPS32R2, FAMILY_GENERIC,        ASE_DSP,          CPU_LIKELY},
    {"24kex",          ARCH_MIPS32R2, FAMILY_GENERIC,        ASE_DSP,          CPU_LIKELY},
    {"34kc",           ARCH_MIPS32R2, FAMILY_GENERIC,        DSP_MT,           CPU_LIKELY},
    {"34kf2_1",        ARCH_MIPS32R2, FAMILY_GENERIC,        DSP_MT,           CPU_LIKELY},
    {"34kf",           ARCH_MIPS32R2, FAMILY_GENERIC,        DSP_MT,           CPU_LIKELY},
    {"34kf1_1",        ARCH_MIPS32R2, FAMILY_GENERIC,        DSP_MT,           CPU_LIKELY},
    {"34kfx",          ARCH_MIPS32R2, FAMILY_GENERIC,        DSP_MT,           CPU_LIKELY},
    {"34kx",           ARCH_MIPS32R2, FAMILY_GENERIC,        DSP_MT,           CPU_LIKELY},
    {"34kn",           ARCH_MIPS32R2, FAMILY_GENERIC,        ASE_MT,           CPU_LIKELY},
    {"74kc",           ARCH_MIPS32R2, FAMILY_GENERIC,        DSP2,             CPU_LIKELY},
    {"74kf2_1",        ARCH_MIPS32R2, FAMILY_GENERIC,        DSP2,             CPU_LIKELY},
    {"74kf",           ARCH_MIPS32R2, FAMILY_GENERIC,        DSP2,             CPU_LIKELY},
    {"74kf1_1",        ARCH_MIPS32R2, FAMILY_GENERIC,        DSP2,             CPU_LIKELY},
    {"74kfx",          ARCH_MIPS32R2, FAMILY_GENERIC,        DSP2,             CPU_LIKELY},
    {"74kx",           ARCH_MIPS32R2, FAMILY_GENERIC,        DSP2,             CPU_LIKELY},
    {"74kf3_2",        ARCH_MIPS32R2, FAMILY_GENERIC,        DSP2,             CPU_LIKELY},
    {"1004kc",         ARCH_MIPS32R2, FAMILY_GENERIC,        DSP_MT,           CPU_LIKELY},
    {"1004kf2_1",      ARCH_MIPS32R2, FAMILY_GENERIC,        DSP_MT,           CPU_LIKELY},
    {"1004kf",         ARCH_MIPS32R2, FAMILY_GENERIC,        DSP_MT,           CPU_LIKELY},
    {"1004kf1_1",      ARCH_MIPS32R2, FAMILY_GENERIC,        DSP_MT,           CPU_LIKELY},
    {"interaptiv",     ARCH_MIPS32R2, FAMILY_GENERIC,        DSP_MT,           CPU_LIKELY},
    {"interaptiv-mr2", ARCH_MIPS32R3, FAMILY_INTERAPTIV_MR2, APTIV_MR2,        CPU_LIKELY},
    {"m5100",          ARCH_MIPS32R5, FAMILY_GENERIC,        ASE_MCU,          CPU_NAN2008},
    {"m5101",          ARCH_MIPS32R5, FAMILY_GENERIC,        ASE_MCU,          CPU_NAN2008},
    {"p5600",          ARCH_MIPS32R5, FAMILY_GENERIC,        P5600,            0},

    {"5kc",            ARCH_MIPS64,   FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"5kf",            ARCH_MIPS64,   FAMILY_GENERIC,        0,                CPU_LIKELY},
    {"sr71000",        ARCH_MIPS64,   FAMILY_GENERIC,        0,                0},
    {"20kc",           ARCH_MIPS64,   FAMILY_GENERIC,        ASE_MIPS3D,       0},
    {"25kf",           ARCH_MIPS64,   FAMILY_GENERIC,        ASE_MIPS3D,       0},
    {"sb1",            ARCH_MIPS64,   FAMILY_SB1,            SIBYTE,           0},
    {"sb1a",           ARCH_MIPS64,   FAMILY_SB1,            SIBYTE,           0},
    {"loongson3a",     ARCH_MIPS64R2, FAMILY_GS464,          LOONGSON3,        CPU_FUSES},
    {"gs464",          ARCH_MIPS64R2, FAMILY_GS464,          LOONGSON3,        CPU_FUSES},
    {"gs464e",         ARCH_MIPS64R2, FAMILY_GS464E,         GS464E,           CPU_FUSES},
    {"gs264e",         ARCH_MIPS64R2, FAMILY_GS264E,         GS464E | ASE_MSA, CPU_FUSES | CPU_USES_MSA},
    {"octeon",         ARCH_MIPS64R2, FAMILY_OCTEON,         0,                0},
    {"octeon+",        ARCH_MIPS64R2, FAMILY_OCTEON_PLUS,    0,                0},
    {"octeon2",        ARCH_MIPS64R2, FAMILY_OCTEON2,        0,                0},
    {"octeon3",        ARCH_MIPS64R5, FAMILY_OCTEON3,        ASE_VIRT,         0},
    {"xlr",            ARCH_MIPS64,   FAMILY_XLR,            0,                0},
    {"xlp",            ARCH_MIPS64R2, FAMILY_XLR,            0,                0},
    {"i6400",          ARCH_MIPS64R6, FAMILY_GENERIC,        WARRIOR,          0},
    {"i6500",          ARCH_MIPS64R6, FAMILY_GENERIC,        I6500,            0},
    {"p6600",          ARCH_MIPS64R6, FAMILY_GENERIC,        WARRIOR,          0},
};
/* clang-format on */

/* Not tolower, which depends on the locale. */
static int lower_case(char character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

/* Whether the names are the same but for case, and for a final "k" in place of "000". */
static bool same_name(const char *canonical, const char *given)
{
    while (*given && lower_case(*given) == *canonical)
        given++, canonical++;
    if (!*given)
        return !*canonical;
    return lower_case(given[0]) == 'k' && !given[1] && strcmp(canonical, "000") == 0;
}

/* A model may also go by its number, alone or after an "r": 4300 and r4300 are the vr4300. */
static bool same_model(const char *canonical, const char *given)
{
    if (lower_case(*given) == 'r')
        given++;
    if (*given < '0' || *given > '9')
        return false;
    if (strncmp(canonical, "vr", 2) == 0 || strncmp(canonical, "rm", 2) == 0)
        canonical += 2;
    else if (*canonical == 'r')
        canonical++;
    return same_name(canonical, given);
}

const cpu_info *cpu_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(cpus); i++) {
        if (same_name(cpus[i].name, name) || same_model(cpus[i].name, name))
            return &cpus[i];
    }
    return NULL;
}

const cpu_info *cpu_generic(architecture architecture)
{
    return &cpus[architecture];
}

const cpu_info *cpu_of_family(cpu_family family)
{
    const cpu_info *cpu = cpus;
    while (cpu->family != family)
        cpu++;
    return cpu;
}
