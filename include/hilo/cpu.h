/* The processors that hilo knows. */
#ifndef HILO_CPU_H
#define HILO_CPU_H

#include <hilo/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a front end needs to know of a processor.  The strings are constants. */
typedef struct hilo_cpu {
    const char *name;         /* its usual spelling, such as "vr4300" for "4300" */
    const char *architecture; /* from "mips1" to "mips64r6" */
    unsigned level;           /* 1 to 5, 32 or 64 */
    unsigned release;         /* 1 to 6 for MIPS32 and MIPS64, else 0 */
    unsigned dsp_revision;    /* 0 without the DSP extension */
    bool has_msa;             /* these three are what GCC assumes of it, unless a flag says otherwise */
    bool is_single_float;
    bool has_2008_nans;
} hilo_cpu;

/* Describes a processor or architecture, named as GCC, GNU as or LLVM would.  Returns false if it is unknown. */
HILO_API bool hilo_cpu_find(const char *name, hilo_cpu *cpu);

#ifdef __cplusplus
}
#endif

#endif
