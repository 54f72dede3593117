/* Measures inline assembly, by assembling it on trial.
 *
 * The compiler must know how far apart its branches are long before the object is laid out.  A trial sees the macros
 * and constants of the module's top-level assembly, which a prelude has read once, and those of earlier statements of
 * its own function.  It cannot see other functions, so that the result does not depend on the order in which threads
 * compile them.  Whatever fails to assemble on trial counts as unbounded, and is reported when the object is made. */
#ifndef HILO_ASM_MEASURE_H
#define HILO_ASM_MEASURE_H

#include "asm/asm.h"

/* Stands for any size, since no conditional branch reaches across it. */
enum { ASM_UNBOUNDED = 1 << 18 };

typedef struct assembler assembler;

typedef struct asm_measurement {
    /* A multiple of 4 that the code does not exceed wherever it lies, with any nops for hazards around it.  A statement
     * that is not complete in itself, such as a `.rept` whose `.endr` is in another, is unbounded. */
    uint32_t most_bytes;
    uint32_t used_gprs; /* a bit for each that its instructions name; all of them if it is unbounded */
} asm_measurement;

/* Reads a module's top-level assembly.  Threads may share the result once nothing more is noted in it. */
assembler *asm_read_prelude(arena *arena, const asm_options *options, const char *text);

/* Makes the prelude unsure of the macros and symbols that a statement in some function defines. */
void asm_note_definitions(assembler *prelude, const char *text);

/* The statements of one function, which are measured in order. */
typedef struct asm_trial {
    arena *arena;
    const asm_options *options;
    const assembler *prelude; /* or NULL */
    const target *target;
    assembler *as; /* made when first needed */
} asm_trial;

asm_measurement asm_measure(asm_trial *trial, const char *text);

#endif
