/* A scanner of C and C++ that knows just enough to find attributes, in source text or in preprocessed text. */
#ifndef HILO_TOOLS_CC_FRONT_SCANNER_H
#define HILO_TOOLS_CC_FRONT_SCANNER_H

#include <stdbool.h>

typedef struct token {
    const char *start, *end;
} token;

/* The scanner returns the tokens of definitions and pragmas, and skips those of other directives. */
typedef enum directive { NO_DIRECTIVE, IN_DEFINITION, IN_PRAGMA, IN_OTHER_DIRECTIVE } directive;

enum { REMEMBERED_LEVELS = 32 };

typedef struct scanner {
    token current, earlier[2]; /* the latest first */
    directive directive;
    token macro;                      /* the name that is being defined, if the directive is a definition */
    unsigned depth;                   /* of parentheses and brackets */
    token callees[REMEMBERED_LEVELS]; /* for the innermost levels, the token before the opening parenthesis */
    unsigned list_depth;              /* the depth of the list of attributes that is being read, or 0 */
    bool is_bracketed;                /* that list is in [[ ]] */
    bool is_typedef;                  /* the current declaration is one */
    bool is_within_line;              /* a token has been read since the last newline */
} scanner;

/* The text ends with a zero. */
scanner scanner_start(const char *text);
/* Moves to the next token.  Returns false at the end of the text. */
bool scanner_advance(scanner *self);
/* The token that comes `distance` tokens after the current one. */
token scanner_peek(const scanner *self, unsigned distance);

/* Whether the current token stands directly in a list of attributes. */
bool scanner_is_at_attribute(const scanner *self);
/* The token before the parenthesis that encloses the current one, such as f in f(a, (b)). */
token scanner_callee(const scanner *self);

/* The parentheses that follow the current token, with all that they hold; or else the empty text at its end. */
token scanner_arguments(const scanner *self);

/* Moves to the next token that is no part of an attribute or of an alignment specifier. */
void scanner_advance_past_attributes(scanner *self);
/* Moves from an opening bracket to the one that closes it. */
void scanner_skip_enclosed(scanner *self, const char *opener, const char *closer);
/* Moves from a keyword such as `struct` to the token after the name, and returns the name, which may be empty. */
token scanner_skip_tag(scanner *self);

const char *token_text(token token);
bool token_is(token token, const char *text);
/* Whether the token is a word that fits one of the shell patterns, which spaces separate. */
bool token_is_one_of(token word, const char *names);
/* Whether the token is an attribute's name, with or without two underscores at each end. */
bool token_names_attribute(token token, const char *name);
bool is_word_character(char character);

#endif
