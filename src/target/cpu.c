/* Builds the table of processors from cpus.def, and finds a processor by any of its names. */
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

#define PIPELINE(id, load, multiply, multiply_64, divide, divide_64, transfer, fp_load, fp_add, fp_multiply,           \
                 fp_multiply_add, divide_single, divide_double)                                                        \
    static const uint8_t latencies_of_##id[TIMING_COUNT] = {                                                           \
        [TIMING_ALU] = 1,                                                                                              \
        [TIMING_LOAD] = load,                                                                                          \
        [TIMING_STORE] = 1,                                                                                            \
        [TIMING_BRANCH] = 1,                                                                                           \
        [TIMING_MULTIPLY] = multiply,                                                                                  \
        [TIMING_MULTIPLY_64] = multiply_64,                                                                            \
        [TIMING_DIVIDE] = divide,                                                                                      \
        [TIMING_DIVIDE_64] = divide_64,                                                                                \
        [TIMING_HI_LO] = 1,                                                                                            \
        [TIMING_TRANSFER] = transfer,                                                                                  \
        [TIMING_FP_LOAD] = fp_load,                                                                                    \
        [TIMING_FP_MOVE] = 1,                                                                                          \
        [TIMING_FP_ADD] = fp_add,                                                                                      \
        [TIMING_FP_COMPARE] = 2,                                                                                       \
        [TIMING_FP_CONVERT] = fp_add,                                                                                  \
        [TIMING_FP_MULTIPLY] = fp_multiply,                                                                            \
        [TIMING_FP_MULTIPLY_ADD] = fp_multiply_add,                                                                    \
        [TIMING_FP_DIVIDE_SINGLE] = divide_single,                                                                     \
        [TIMING_FP_DIVIDE_DOUBLE] = divide_double,                                                                     \
        [TIMING_VECTOR] = 2,                                                                                           \
    };
#include "target/pipelines.def"
#undef PIPELINE

/* The traits come first among the variable arguments, as C11 needs at least one. */
#define TRAITS_AND_ALIASES(traits, ...)                                                                                \
    traits,                                                                                                            \
    {                                                                                                                  \
        __VA_ARGS__                                                                                                    \
    }
static const cpu_info cpus[] = {
#define CPU(name, architecture, family, pipeline, extensions, ...)                                                     \
    {name,                                                                                                             \
     ARCH_##architecture,                                                                                              \
     FAMILY_##family,                                                                                                  \
     latencies_of_##pipeline,                                                                                          \
     extensions,                                                                                                       \
     TRAITS_AND_ALIASES(__VA_ARGS__, NULL)},
#include "target/cpus.def"
#undef CPU
};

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

const char *cpu_spelling(const cpu_info *cpu, const char *given)
{
    const char *const *next = cpu->aliases;
    const char *name = cpu->name;
    while (name && !same_name(name, given) && !same_model(name, given))
        name = *next++;
    return name;
}

const cpu_info *cpu_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(cpus); i++) {
        if (cpu_spelling(&cpus[i], name))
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
