/* Computes the features of a machine from its architecture, family and extensions.  For error messages, it also
 * explains which flag or processor a missing instruction needs. */
#include "isa/features.h"

#define UP_TO_MIPS2 (BIT(LEVEL_MIPS1) | BIT(LEVEL_MIPS2))
#define UP_TO_MIPS3 (UP_TO_MIPS2 | BIT(LEVEL_MIPS3))
#define UP_TO_MIPS4 (UP_TO_MIPS3 | BIT(LEVEL_MIPS4))
#define UP_TO_MIPS5 (UP_TO_MIPS4 | BIT(LEVEL_MIPS5))
#define UP_TO_MIPS32 (UP_TO_MIPS2 | BIT(LEVEL_MIPS32))
#define UP_TO_MIPS32R2 (UP_TO_MIPS32 | BIT(LEVEL_MIPS32R2))
#define UP_TO_MIPS32R5 (UP_TO_MIPS32R2 | BIT(LEVEL_MIPS32R5))
#define UP_TO_MIPS32R6 (UP_TO_MIPS32R5 | BIT(LEVEL_MIPS32R6))
#define UP_TO_MIPS64 (UP_TO_MIPS5 | BIT(LEVEL_MIPS32) | BIT(LEVEL_MIPS64))
#define UP_TO_MIPS64R2 (UP_TO_MIPS64 | BIT(LEVEL_MIPS32R2) | BIT(LEVEL_MIPS64R2))

static const isa_features levels[ARCH_COUNT] = {
    [ARCH_MIPS1] = BIT(LEVEL_MIPS1),
    [ARCH_MIPS2] = UP_TO_MIPS2,
    [ARCH_MIPS3] = UP_TO_MIPS3,
    [ARCH_MIPS4] = UP_TO_MIPS4,
    [ARCH_MIPS5] = UP_TO_MIPS5,
    [ARCH_MIPS32] = UP_TO_MIPS32,
    [ARCH_MIPS32R2] = UP_TO_MIPS32R2,
    [ARCH_MIPS32R3] = UP_TO_MIPS32R2,
    [ARCH_MIPS32R5] = UP_TO_MIPS32R5,
    [ARCH_MIPS32R6] = UP_TO_MIPS32R6,
    [ARCH_MIPS64] = UP_TO_MIPS64,
    [ARCH_MIPS64R2] = UP_TO_MIPS64R2,
    [ARCH_MIPS64R3] = UP_TO_MIPS64R2,
    [ARCH_MIPS64R5] = UP_TO_MIPS64R2 | BIT(LEVEL_MIPS32R5),
    [ARCH_MIPS64R6] = UP_TO_MIPS64R2 | BIT(LEVEL_MIPS32R5) | BIT(LEVEL_MIPS32R6) | BIT(LEVEL_MIPS64R6),
};

#define UP_TO_OCTEON_PLUS (BIT(VENDOR_OCTEON) | BIT(VENDOR_OCTEON_PLUS))

static const isa_features vendor_sets[FAMILY_COUNT] = {
    [FAMILY_R3900] = BIT(VENDOR_R3900),
    [FAMILY_R4010] = BIT(VENDOR_R4010),
    [FAMILY_VR4100] = BIT(VENDOR_VR4100),
    [FAMILY_VR4111] = BIT(VENDOR_VR4111),
    [FAMILY_VR4120] = BIT(VENDOR_VR4120),
    [FAMILY_R4650] = BIT(VENDOR_R4650),
    [FAMILY_VR5400] = BIT(VENDOR_VR5400),
    [FAMILY_VR5500] = BIT(VENDOR_VR5500),
    [FAMILY_R5900] = BIT(VENDOR_R5900),
    [FAMILY_RM7000] = BIT(VENDOR_R4650),
    [FAMILY_RM9000] = BIT(VENDOR_R4650),
    [FAMILY_R10000] = BIT(VENDOR_R10000),
    [FAMILY_R12000] = BIT(VENDOR_R10000),
    [FAMILY_SB1] = BIT(VENDOR_SB1),
    [FAMILY_LOONGSON2E] = BIT(VENDOR_LOONGSON2E),
    [FAMILY_LOONGSON2F] = BIT(VENDOR_LOONGSON2F),
    [FAMILY_OCTEON] = BIT(VENDOR_OCTEON),
    [FAMILY_OCTEON_PLUS] = UP_TO_OCTEON_PLUS,
    [FAMILY_OCTEON2] = UP_TO_OCTEON_PLUS | BIT(VENDOR_OCTEON2),
    [FAMILY_OCTEON3] = UP_TO_OCTEON_PLUS | BIT(VENDOR_OCTEON2) | BIT(VENDOR_OCTEON3),
    [FAMILY_XLR] = BIT(VENDOR_XLR),
    [FAMILY_INTERAPTIV_MR2] = BIT(VENDOR_INTERAPTIV_MR2),
};

static isa_features when(bool holds, isa_features condition)
{
    return holds ? condition : 0;
}

isa_features isa_machine(architecture architecture, cpu_family family, uint32_t extensions, float_abi float_abi)
{
    isa_features has = levels[architecture] | vendor_sets[family] | extensions;
    bool own_cop2 = has & (BIT(VENDOR_OCTEON) | BIT(VENDOR_VR5400));
    /* MIPS III gave some of coprocessor 3's opcodes to others, and release 2 the rest. */
    bool no_cop3 = has & (BIT(LEVEL_MIPS3) | BIT(LEVEL_MIPS32R2));
    return has | when(float_abi != FLOAT_SOFT, NEEDS_SINGLE) | when(float_abi == FLOAT_HARD, NEEDS_DOUBLE) |
           when(architecture_is_64_bit(architecture), NEEDS_64_BIT) |
           (has & BIT(LEVEL_MIPS32R6) ? NEEDS_R6 : NEEDS_PRE_R6) | when(extensions & ASE_VIRT, NEEDS_VIRT) |
           when(extensions & ASE_MT, NEEDS_MT) | when(!own_cop2, NEEDS_COP2) | when(!no_cop3, NEEDS_COP3) |
           when(family != FAMILY_R5900, NEEDS_NOT_R5900) | when(!(has & BIT(LEVEL_MIPS32)), NEEDS_PRE_MIPS32) |
           when(architecture == ARCH_MIPS1, NEEDS_PRE_MIPS2) |
           when(!(has & (BIT(LEVEL_MIPS4) | BIT(LEVEL_MIPS32))), NEEDS_PRE_MIPS4) |
           when(!(has & BIT(VENDOR_OCTEON)), NEEDS_NOT_OCTEON);
}

/* The flag that gives each provider, in the order of their bits. */
static const char provider_flags[PROVIDER_END][24] = {
    "-mdsp",
    "-mdspr2",
    "-mdspr3",
    "-meva",
    "-mmcu",
    "-mdmx",
    "-mips3d",
    "-mmt",
    "-msmartmips",
    "-mvirt",
    "-mmsa",
    "-mxpa",
    "-mmips16e2",
    "-mcrc",
    "-mginv",
    "-mloongson-mmi",
    "-mloongson-cam",
    "-mloongson-ext",
    "-mloongson-ext2",
    "-mips1",
    "-mips2",
    "-mips3",
    "-mips4",
    "-mips5",
    "-mips32",
    "-mips32r2",
    "-mips32r5",
    "-mips32r6",
    "-mips64",
    "-mips64r2",
    "-mips64r6",
    "-march=r3900",
    "-march=r4010",
    "-march=vr4100",
    "-march=vr4111",
    "-march=vr4120",
    "-march=r4650",
    "-march=vr5400",
    "-march=vr5500",
    "-march=r5900",
    "-march=r10000",
    "-march=sb1",
    "-march=loongson2e",
    "-march=loongson2f",
    "-march=octeon",
    "-march=octeon+",
    "-march=octeon2",
    "-march=octeon3",
    "-march=xlr",
    "-march=interaptiv-mr2",
};

/* What to say of each unmet condition, likewise. */
static const char unmet_conditions[][56] = {
    "needs -mhard-float",
    "needs -mhard-float and -mdouble-float",
    "needs a 64-bit architecture",
    "needs release 6",
    "was removed in release 6",
    "needs -mvirt",
    "needs -mmt",
    "is not on this processor, which has its own COP2",
    "is only in MIPS I, MIPS II and release 1 of MIPS32",
    "is not on the R5900",
    "is not in MIPS32 or MIPS64",
    "is only in MIPS I",
    "is only in MIPS I to III",
    "is not on the Octeon",
};

void isa_explain_lack(buffer *out, isa_features machine, isa_features row)
{
    isa_features unmet = row & ~machine & ~ISA_PROVIDERS;
    if (unmet && ((row & machine & ISA_PROVIDERS) || (unmet & NEEDS_PRE_R6))) {
        unsigned first = trailing_zeros(unmet & NEEDS_PRE_R6 ? NEEDS_PRE_R6 : unmet);
        buffer_text(out, unmet_conditions[first - PROVIDER_END]);
        return;
    }
    const char *separator = "needs ";
    FOR_EACH_BIT (provider, row & ISA_PROVIDERS) {
        buffer_text(out, separator);
        buffer_text(out, provider_flags[provider]);
        separator = " or ";
    }
}
