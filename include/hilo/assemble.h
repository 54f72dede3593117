/* The assembler: text in the syntax of GNU as in, an ELF object out. */
#ifndef HILO_ASSEMBLE_H
#define HILO_ASSEMBLE_H

#include <hilo/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hilo_assembler hilo_assembler;

/* Whether a flag takes a value. */
typedef enum hilo_flag_value { HILO_NO_VALUE, HILO_NEEDED_VALUE, HILO_OPTIONAL_VALUE } hilo_flag_value;

/* A flag of GNU as. */
typedef struct hilo_assembler_flag {
    const char *name; /* without dashes: "march", "EL", "G" */
    hilo_flag_value value;
} hilo_assembler_flag;

/* The flags that hilo_assembler_set knows, counted from 0; NULL past the last. */
HILO_API const hilo_assembler_flag *hilo_assembler_flag_at(size_t index);

/* Makes an assembler with the defaults that GNU as has for a triple such as "mipsel-linux-gnu".  A NULL triple means
 * big-endian o32 for MIPS I.  The assembler belongs to the context.  Returns NULL on an error. */
HILO_API hilo_assembler *hilo_assembler_create(hilo_context *context, const char *triple);

/* Frees an assembler before its context does, with its objects and messages.  Accepts NULL. */
HILO_API void hilo_assembler_destroy(hilo_assembler *assembler);

/* Applies a flag, as in ("march", "mips32r2") or ("EL", NULL).  Accepts a NULL assembler, as do all that follow. */
HILO_API bool hilo_assembler_set(hilo_assembler *assembler, const char *flag, const char *value);

/* Appends a text to the input.  The name is for messages.  Neither is copied: both must last until hilo_assemble
 * returns. */
HILO_API bool hilo_assembler_add(hilo_assembler *assembler, const char *name, hilo_bytes text);

/* Assembles the input into a relocatable object, which belongs to the assembler.  The directives .include and .incbin
 * read files. */
HILO_API bool hilo_assemble(hilo_assembler *assembler, hilo_bytes *object);

/* All warnings and errors about the text, each with its line and a final newline; perhaps none.  hilo_error has only
 * the first of them. */
HILO_API hilo_bytes hilo_assembler_messages(const hilo_assembler *assembler);

/* The lines that the text has asked to be shown with .print; perhaps none. */
HILO_API hilo_bytes hilo_assembler_printed(const hilo_assembler *assembler);

/* The paths of the files that the text included, counted from 0; NULL past the last. */
HILO_API const char *hilo_assembler_included_file(const hilo_assembler *assembler, size_t index);

#ifdef __cplusplus
}
#endif

#endif
