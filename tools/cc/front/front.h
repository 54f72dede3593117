/* The front end: how clang is run so that it compiles a source file as GCC would read it. */
#ifndef HILO_TOOLS_CC_FRONT_H
#define HILO_TOOLS_CC_FRONT_H

#include "../cc.h"

/* run.c: each returns whether it worked, having reported any failure. */

/* Compiles a source file to LLVM IR in memory.  The IR is left raw if `*optimiser` is then hilo's.  The flags that the
 * source itself asks for are added to the command. */
bool front_end_make_module(command *command, const argument *input, optimiser_choice *optimiser, hilo_bytes *module);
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

/* rewriter.c: keeps GCC's meaning for the constructs of preprocessed text that clang would drop or read otherwise. */

typedef struct rewriting {
    hilo_bytes text;
    words flags;          /* of GCC's, which the file needs beside the command's */
    bool is_edited;       /* if only to spare it clang's warnings */
    bool changes_meaning; /* by its edits or its flags */
} rewriting;

rewriting rewrite(const command *command, const argument *input, hilo_bytes text);

/* attributes.c: the attributes that may need such rewriting under this command. */
words attributes_at_risk(const command *command, const language *language);

/* search.c: whether a compilation may have met such a construct.  `text` is its main file, and `graph` is what clang's
 * -dependency-dot wrote. */
bool search_for_constructs(const command *command, const language *language, const header_setup *headers,
                           const char *text, const char *graph);

/* order.c */

/* Preprocessed text in which a later definition always has a later line. */
hilo_bytes order_spread_lines(hilo_bytes text);
/* The names that a module defines, by their lines and with commas between them.  It is text with debug information. */
const char *order_list_definitions(const char *module);

#endif
