/* Instances of every row of the instruction table, for tests that walk all of it. */
#ifndef HILO_TESTS_ISA_SAMPLES_H
#define HILO_TESTS_ISA_SAMPLES_H

#include "isa/index.h"

enum { ALL_EXTENSIONS = 2 * ASE_LOONGSON_EXT2 - 1 };

typedef struct sample {
    uint32_t bits;
    int64_t values[ISA_MAX_OPERANDS];
} sample;

static inline uint32_t next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 32);
}

/* Fills a row's operands at random.  Returns false if no bits seem to suit them. */
static inline bool sample_row(isa_op op, uint64_t *seed, sample *sample)
{
    for (unsigned attempt = 0; attempt < 10000; attempt++) {
        sample->bits = isa_rows[op].bits | (next_random(seed) & ~isa_fixed_mask(op));
        if (isa_match(op, sample->bits, sample->values))
            return true;
    }
    return false;
}

typedef struct sample_machine {
    const cpu_info *cpu;
    uint32_t extensions;
} sample_machine;

static inline isa_features sample_features(sample_machine machine)
{
    return isa_machine(machine.cpu->architecture, machine.cpu->family, machine.extensions, FLOAT_HARD);
}

/* A machine that has the row, with no more extensions than it needs.  Its `cpu` is NULL if there is none. */
static inline sample_machine machine_for_row(isa_op op)
{
    static const architecture preferred[] = {ARCH_MIPS64R2, ARCH_MIPS64R5, ARCH_MIPS64R6, ARCH_MIPS64,
                                             ARCH_MIPS32,   ARCH_MIPS2,    ARCH_MIPS1};
    isa_features row = isa_rows[op].features;
    uint32_t offered = (uint32_t)row & ALL_EXTENSIONS;
    uint32_t needed = (offered & -offered) | (row & NEEDS_VIRT ? ASE_VIRT : 0) | (row & NEEDS_MT ? ASE_MT : 0);
    for (unsigned i = 0; i < COUNT_OF(preferred) + FAMILY_COUNT - 1; i++) {
        const cpu_info *cpu =
            i < COUNT_OF(preferred) ? cpu_generic(preferred[i]) : cpu_of_family(i - COUNT_OF(preferred) + 1);
        if (isa_available(op, sample_features((sample_machine){cpu, 0})))
            return (sample_machine){cpu, 0};
    }
    /* Three extensions came with release 6. */
    bool is_new = (row & NEEDS_R6) || (offered & (ASE_DSPR3 | ASE_CRC | ASE_GINV));
    sample_machine machine = {cpu_generic(is_new ? ARCH_MIPS64R6 : ARCH_MIPS64R2), needed};
    return isa_available(op, sample_features(machine)) ? machine : (sample_machine){0};
}

#endif
