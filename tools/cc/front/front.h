/* The front end: how clang is run so that it compiles a source file as GCC would read it. */
#ifndef HILO_TOOLS_CC_FRONT_H
#define HILO_TOOLS_CC_FRONT_H

#include "../cc.h"

/* run.c: each returns whether it worked, having reported any failure. */

/* Compiles a source file to LLVM IR in memory.  The IR is left raw if `*optimiser` is then hilo's. */
bool front_end_make_module(const command *command, const argument *input, optimiser_choice *optimiser,
                           hilo_bytes *module);
/* Preprocesses a file into `output`, which is standard output if it is NULL. */
bool front_end_preprocess(const command *command, const argument *input, const char *output);
/* Preprocesses a file into one in memory, and returns its path, or NULL on failure. */
const char *front_end_preprocess_in_memory(const command *command, const argument *input);
/* Does all the work for a source file or header that is only checked, written as IR, or precompiled. */
bool front_end_finish(const command *command, const argument *input);

/* headers.c */

/* A system header that clang is given a corrected copy of. */
typedef struct mended_header {
    struct stat status; /* of the original */
    const char *text;
    struct mended_header *next;
} mended_header;

/* How clang is to find the system's headers. */
typedef struct header_setup {
    words early_flags, late_flags; /* to go before and after the user's own */
    mended_header *mended;
} header_setup;

header_setup headers_set_up(const command *command, const language *language);

/* flags.c: clang's command line, without the input, the output or the action. */
words front_end_flags(const command *command, const argument *input, const language *language,
                      const header_setup *headers);

/* macros.c: adds what GCC predefines and clang lacks or gets wrong. */
void macros_define(const command *command, const language *language, words *line);

/* attributes.c */

/* The attributes that clang drops, or reads otherwise than GCC does, on this machine. */
words attributes_at_risk(const machine *machine);
/* Rewrites those attributes in preprocessed text so that they keep GCC's meaning.  The result is empty if the text has
 * none.
 */
hilo_bytes attributes_keep(const machine *machine, const char *path, hilo_bytes text);

/* search.c: whether a compilation may have met one of those attributes.  `text` is its main file, and `graph` is what
 * clang's -dependency-dot wrote. */
bool search_for_attributes(const command *command, const header_setup *headers, const char *text, const char *graph);

#endif
