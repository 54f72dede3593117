/* Describes which machines have which instructions.
 *
 * A row of the instruction table and a machine are each described by one word.  Its low bits are providers:
 * architecture levels, processor families and extensions.  The machine needs any one of the row's providers.  Its high
 * bits are conditions, and the machine must meet all of them.  For example, clz has the providers MIPS32 and VR5500,
 * and the condition "before release 6". */
#ifndef HILO_ISA_FEATURES_H
#define HILO_ISA_FEATURES_H

#include "base/buffer.h"
#include "target/target.h"

typedef uint64_t isa_features;

/* Providers: an `extension` stands for itself, and the following lie above those. */
typedef enum isa_provider {
    /* An architecture has its own level and all that it includes. */
    LEVEL_MIPS1 = 19,
    LEVEL_MIPS2,
    LEVEL_MIPS3,
    LEVEL_MIPS4,
    LEVEL_MIPS5,
    LEVEL_MIPS32,
    LEVEL_MIPS32R2,
    LEVEL_MIPS32R5,
    LEVEL_MIPS32R6,
    LEVEL_MIPS64,
    LEVEL_MIPS64R2,
    LEVEL_MIPS64R6,
    /* Sets of instructions that a vendor added. */
    VENDOR_R3900,
    VENDOR_R4010,
    VENDOR_VR4100,
    VENDOR_VR4111,
    VENDOR_VR4120,
    VENDOR_R4650,
    VENDOR_VR5400,
    VENDOR_VR5500,
    VENDOR_R5900,
    VENDOR_R10000,
    VENDOR_SB1,
    VENDOR_LOONGSON2E,
    VENDOR_LOONGSON2F,
    VENDOR_OCTEON,
    VENDOR_OCTEON_PLUS,
    VENDOR_OCTEON2,
    VENDOR_OCTEON3,
    VENDOR_XLR,
    VENDOR_INTERAPTIV_MR2,
    PROVIDER_END
} isa_provider;

#define ISA_PROVIDERS (BIT(PROVIDER_END) - 1)

/* Conditions. */
#define NEEDS_SINGLE BIT(PROVIDER_END)     /* an FPU */
#define NEEDS_DOUBLE BIT(PROVIDER_END + 1) /* an FPU with double precision */
#define NEEDS_64_BIT BIT(PROVIDER_END + 2) /* a 64-bit architecture, for the wide half of an extension */
#define NEEDS_R6 BIT(PROVIDER_END + 3)
#define NEEDS_PRE_R6 BIT(PROVIDER_END + 4)
#define NEEDS_VIRT BIT(PROVIDER_END + 5) /* as a second extension */
#define NEEDS_MT BIT(PROVIDER_END + 6)   /* likewise */
#define NEEDS_COP2 BIT(PROVIDER_END + 7) /* the generic instructions of coprocessor 2, which some vendors replace */
#define NEEDS_COP3 BIT(PROVIDER_END + 8)
#define NEEDS_NOT_R5900 BIT(PROVIDER_END + 9)
#define NEEDS_PRE_MIPS32 BIT(PROVIDER_END + 10)
#define NEEDS_PRE_MIPS2 BIT(PROVIDER_END + 11)
#define NEEDS_PRE_MIPS4 BIT(PROVIDER_END + 12)
#define NEEDS_NOT_OCTEON BIT(PROVIDER_END + 13)

/* The features of a machine.  `extensions` is taken as it is: nothing is added for the family, or for ASE_DSPR2. */
isa_features isa_machine(architecture architecture, cpu_family family, uint32_t extensions, float_abi float_abi);

static inline isa_features isa_target_machine(const target *target)
{
    return isa_machine(target->cpu->architecture, target->cpu->family, target->extensions, target->float_abi);
}

static inline bool isa_satisfies(isa_features machine, isa_features row)
{
    return (row & machine & ISA_PROVIDERS) && !(row & ~machine & ~ISA_PROVIDERS);
}

/* Says why a machine lacks a row, to follow the mnemonic in a message: "needs -mmsa", "was removed in release 6". */
void isa_explain_lack(buffer *out, isa_features machine, isa_features row);

#endif
