/* The lexer of textual IR.  It holds one current token, and can be moved to any earlier position, which lets the parser
 * read a module's parts out of order. */
#ifndef HILO_LLVM_TEXT_LEXER_H
#define HILO_LLVM_TEXT_LEXER_H

#include "base/text.h"
#include "llvm/reader.h"

/* Punctuation is its own character. */
typedef enum text_token_kind {
    TOKEN_END = 256,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_LABEL,    /* name: */
    TOKEN_LOCAL,    /* %name */
    TOKEN_GLOBAL,   /* @name */
    TOKEN_COMDAT,   /* $name */
    TOKEN_METADATA, /* !name */
    TOKEN_HASH,     /* #name */
    TOKEN_SUMMARY,  /* ^name */
} text_token_kind;

typedef struct text_token {
    int kind;
    bool is_quoted;
    const char *start;
    llvm_string text; /* without sigil, colon or quotes, and with its escapes */
} text_token;

/* The text ends in a zero byte.  The site follows the current token. */
typedef struct text_lexer {
    llvm_site *site;
    text_token token;
    const char *next, *end;
} text_lexer;

void text_advance(text_lexer *lexer);
/* Makes the token that starts here the current one. */
void text_seek(text_lexer *lexer, const char *position);
/* The kind of the token after the current one. */
int text_peek(const text_lexer *lexer);

/* Fails with "expected WHAT, found ...". */
_Noreturn void text_expected(const text_lexer *lexer, const char *what);

static inline bool text_accept(text_lexer *lexer, int kind)
{
    if (lexer->token.kind != kind)
        return false;
    text_advance(lexer);
    return true;
}

static inline bool text_at_word(const text_lexer *lexer, const char *word)
{
    return lexer->token.kind == TOKEN_WORD && llvm_string_is(lexer->token.text, word);
}

static inline bool text_accept_word(text_lexer *lexer, const char *word)
{
    return text_at_word(lexer, word) && text_accept(lexer, TOKEN_WORD);
}

text_token text_expect(text_lexer *lexer, int kind);
void text_expect_word(text_lexer *lexer, const char *word);
uint64_t text_expect_unsigned(text_lexer *lexer);
llvm_string text_expect_string(text_lexer *lexer, arena *arena);
/* Whether a list in brackets has another item, whose comma it takes.  At the end it takes the bracket. */
bool text_list_continues(text_lexer *lexer, int closing, bool is_first);

/* Visits the items of a list whose opening bracket has been read. */
#define FOR_EACH_ITEM(lexer, closing)                                                                                  \
    for (bool is_first = true; text_list_continues(lexer, closing, is_first); is_first = false)

/* Steps over one token, or over a bracket and all up to its partner. */
void text_skip(text_lexer *lexer);

/* A token's text without escapes, which is copied only if it has any. */
llvm_string text_unescape(arena *arena, const text_token *token);
/* Whether a token is a plain number, such as %7, that fits. */
bool text_is_numbered(const text_token *token, uint64_t *number);
#endif
