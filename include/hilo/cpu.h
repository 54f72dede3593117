/* The processors and the target triples that hilo knows.  A compiler driver needs them to set up its front end. */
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
    unsigned release;         /* 1 to 6 for MIPS32 and MIPS64, and 0 for the earlier levels */
    unsigned dsp_revision;    /* 0 without the DSP extension */
    bool has_msa;             /* these three are what GCC assumes of it, unless a flag says otherwise */
    bool is_single_float;
    bool has_2008_nans;
} hilo_cpu;

/* Describes a processor or architecture, named as GCC, GNU as or LLVM would name it.  Returns false if it is unknown.
 */
HILO_API bool hilo_cpu_find(const char *name, hilo_cpu *cpu);

/* What a front end needs to know of an ABI.  Sizes are in bytes, and the string is a constant. */
typedef struct hilo_abi {
    const char *name; /* as GCC's -mabi spells it: "32", "o64", "n32" or "64" */
    unsigned register_size, pointer_size, long_double_size;
} hilo_abi;

/* Describes an ABI, named as GCC or LLVM would name it.  Returns false, with an error in the context, if hilo does not
 * compile for it. */
HILO_API bool hilo_abi_find(hilo_context *context, const char *name, hilo_abi *abi);

/* The C library of a triple.  Bare metal and the BSDs have HILO_OTHER_LIBC. */
typedef enum hilo_libc { HILO_OTHER_LIBC, HILO_GLIBC, HILO_MUSL, HILO_UCLIBC } hilo_libc;

/* What a triple such as "mipsisa64r6el-linux-gnuabi64" says.  The strings are constants. */
typedef struct hilo_triple {
    const char *cpu; /* the processor or architecture that it names, or NULL if it names none, as "mips-elf" does */
    const char *abi; /* as -mabi spells it: "32", "o64", "n32" or "64" */
    hilo_libc libc;
    bool is_big_endian;
    bool is_hosted;     /* it names an operating system */
    bool is_elf;        /* it is one of GCC's triples for bare metal, for which int32_t is long */
    bool is_soft_float; /* as "mips-linux-muslsf" and "mipsel-sony-psx" are */
    bool is_single_float;
    bool has_small_data;        /* its compiler reaches small variables through $gp unless told otherwise */
    bool has_short_long_double; /* long double has 8 bytes under every ABI, as on the PlayStation 2 */
} hilo_triple;

/* Describes a triple.  Returns false, with an error in the context, if it is not one for MIPS and ELF. */
HILO_API bool hilo_triple_parse(hilo_context *context, const char *text, hilo_triple *triple);

#ifdef __cplusplus
}
#endif

#endif
