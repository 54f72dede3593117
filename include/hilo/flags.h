/* The table of hilo's flags.
 *
 * A compiler driver reads it to learn which of GCC's flags hilo obeys, and which other stages of a compilation must see
 * them too.  The help of the `hilo` command is printed from it. */
#ifndef HILO_FLAGS_H
#define HILO_FLAGS_H

#include <hilo/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The stages of a compilation, as bits of a set. */
typedef enum hilo_stage {
    HILO_FRONT_END = 1 << 0, /* clang */
    HILO_BACK_END = 1 << 1,  /* hilo_options_set */
    HILO_ASSEMBLER = 1 << 2, /* hilo_assembler_set */
    HILO_LINKER = 1 << 3,    /* the GCC that links, which chooses its libraries by the flag */
} hilo_stage;

/* One flag.  Its names lack the leading dash, and all of its strings are constants. */
typedef struct hilo_flag {
    const char *name;     /* such as "msoft-float" */
    const char *opposite; /* the flag that undoes it, such as "mhard-float", or NULL */
    const char *value;    /* how its value is written after the name in help, such as "=CPU"; NULL if it needs none */
    const char *help;     /* a phrase that says what it does, or NULL if it is taken and has no effect */
    const char *macro;    /* the macro that GCC predefines under it and that clang does not, or NULL */
    unsigned stages;      /* where a driver sends the flag; 0 for a flag of llc, which a driver does not pass on */
    unsigned group;       /* flags with the same number other than 0 exclude each other, as -mfp32 and -mfp64 do */
} hilo_flag;

/* The flags, counted from 0.  Returns NULL past the last. */
HILO_API const hilo_flag *hilo_flag_at(size_t index);

/* The flag that a word such as "-mhard-float" or "-ffixed-s0" gives, or NULL.  Unless `is_opposite` is NULL, it is set
 * to whether the word is the flag's opposite. */
HILO_API const hilo_flag *hilo_flag_find(const char *word, bool *is_opposite);

#ifdef __cplusplus
}
#endif

#endif
