/* The pass over preprocessed text that keeps GCC's meaning for constructs which clang would drop or read otherwise.
 *
 * No macro can hide a construct there.  Each one is rewritten into something that clang obeys, leads to a further flag
 * for the whole file, or is refused.  search.c decides which files are worth the pass. */
#ifndef HILO_TOOLS_CC_FRONT_REWRITER_H
#define HILO_TOOLS_CC_FRONT_REWRITER_H

#include <stdint.h>

#include "front.h"
#include "scanner.h"

typedef struct edit {
    token old;
    const char *text;
    size_t number; /* edits at one place are made in the order of these */
} edit;

/* A position in the text, and what its line markers call that. */
typedef struct source_place {
    const char *at;
    const char *file;
    unsigned long line;
} source_place;

enum { MOST_PUSHED_OPTIONS = 64 };

/* What the pragmas so far have asked for the functions that follow.  The sets are of optimize.c's function_option. */
typedef struct pragma_state {
    unsigned options;
    unsigned pushed[MOST_PUSHED_OPTIONS], depth;
    const char *lasting; /* an option that has been taken to hold to the end of the file, or NULL */
} pragma_state;

/* The attributes in these two stretches of an enumeration's definition belong to the type. */
typedef struct enumeration {
    token head, tail;   /* before and after its braces */
    const char *packed; /* where that attribute stands, or NULL */
} enumeration;

typedef struct rewriter {
    const command *command;
    const argument *input;
    scanner scanner;
    const char *declaration; /* where the current declaration or statement starts */
    unsigned braces;         /* how many are open, without those of namespaces and of extern "C" */
    uint64_t records;        /* a bit for each of those that holds members, with the innermost lowest */
    bool awaits_record;      /* the next brace will */
    enumeration enumeration; /* the latest that has been defined */
    source_place place;
    pragma_state pragmas;
    edit *edits;
    size_t edit_count, edit_capacity;
    rewriting result;
} rewriter;

static inline bool rewriter_is_in_record(const rewriter *self)
{
    return self->records & 1;
}

/* rewriter.c */

void rewriter_replace(rewriter *self, token old, const char *text);
void rewriter_insert(rewriter *self, const char *at, const char *text);
/* Removes something that changes nothing, but of which clang would warn. */
void rewriter_drop(rewriter *self, token old);
/* Has the whole file compiled with one more of GCC's flags. */
void rewriter_add_flag(rewriter *self, const char *flag);
/* The file and the line of the current token. */
source_place rewriter_place(rewriter *self);
_Noreturn void rewriter_refuse(rewriter *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Whether the current declaration has the attribute, before or after the current token. */
bool rewriter_sees_attribute(const rewriter *self, const char *name);

/* attributes.c: the current token is an attribute's name, or the first word of a pragma that fills `line`. */

void attributes_keep(rewriter *self);
void attributes_keep_pragma(rewriter *self, token line);
/* Whether the arguments of `#pragma pack` have a name, which may be a macro's. */
bool pack_has_name(const char *arguments);

/* optimize.c */

/* Whether the rest of a line of source, after "GCC optimize", is sure to hold no option that changes meaning. */
bool optimize_only_tunes(const command *command, const char *text);
/* Obeys the options of an `optimize` attribute, and returns the attributes of clang's that take its place. */
words optimize_read_attribute(rewriter *self, token arguments);
/* Obeys `#pragma GCC optimize` or one of its kin, and returns whether the line is such a pragma. */
bool optimize_read_pragma(rewriter *self, token line);
/* Ends what the pragmas have left open. */
void optimize_finish(rewriter *self);

/* declarations.c */

/* Looks at any other token. */
void declarations_keep(rewriter *self);
/* Whether GCC ignores the current token, an `aligned` with these arguments, because it stands on an enumeration. */
bool declarations_ignore_alignment(rewriter *self, const char *arguments);
/* Whether the compiler may keep values in a register, unless a global variable has it. */
bool is_allocatable_register(const char *name);

/* atomics.c */

/* The current token is _Atomic. */
void atomics_align(rewriter *self);
/* Whether a word is sure to begin a type that is no structure, unless _Complex follows. */
bool is_scalar_keyword(token word);

#endif
