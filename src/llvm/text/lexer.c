/* Splits textual IR into tokens, and provides the helpers with which the parsers expect or skip them. */
#include "llvm/text/lexer.h"

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_name_character(char character)
{
    /* Letters, digits and "$-._", as a set of bits. */
    static const uint64_t set[4] = {0x03ff601000000000, 0x07fffffe87fffffe};
    return bitset_has(set, (uint8_t)character);
}

_Noreturn static void fail_at(const text_lexer *lexer, const char *position, const char *cause)
{
    lexer->site->at = position;
    llvm_fail(lexer->site, "%s", cause);
}

static const char *skip_blanks(const text_lexer *lexer, const char *at)
{
    for (;;) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
            at++;
        } else if (*at == ';') {
            at += strcspn(at, "\r\n");
        } else if (*at == '/' && at[1] == '*') {
            const char *close = strstr(at + 2, "*/");
            if (!close)
                fail_at(lexer, at, "this comment does not end");
            at = close + 2;
        } else {
            return at;
        }
    }
}

static const char *read_quoted(text_lexer *lexer, const char *quote)
{
    const char *close = memchr(quote + 1, '"', (size_t)(lexer->end - quote - 1));
    if (!close)
        fail_at(lexer, quote, "this string does not end");
    lexer->token.is_quoted = true;
    lexer->token.text = (llvm_string){quote + 1, (size_t)(close - quote - 1)};
    return close + 1;
}

/* Takes the sign of an exponent too. */
static const char *read_plain(text_lexer *lexer, const char *start)
{
    const char *at = start + (*start == '+');
    while (is_name_character(*at) || (*at == '+' && (at[-1] | ' ') == 'e') || *at == '\\')
        at++;
    lexer->token.text = (llvm_string){start, (size_t)(at - start)};
    return at;
}

static int kind_of_sigil(char sigil)
{
    switch (sigil) {
    case '%': return TOKEN_LOCAL;
    case '@': return TOKEN_GLOBAL;
    case '$': return TOKEN_COMDAT;
    case '!': return TOKEN_METADATA;
    case '#': return TOKEN_HASH;
    case '^': return TOKEN_SUMMARY;
    default: return 0;
    }
}

static const char *read_token(text_lexer *lexer, const char *at)
{
    text_token *token = &lexer->token;
    token->kind = kind_of_sigil(*at);
    if (token->kind && (is_name_character(at[1]) || (at[1] == '"' && *at != '!'))) {
        const char *end = at[1] == '"' ? read_quoted(lexer, at + 1) : read_plain(lexer, at + 1);
        if (*at != '$' || *end != ':')
            return end;
    }
    if (*at == '"' || *at == '+' || is_name_character(*at)) {
        bool is_number = is_digit(*at) || *at == '-' || *at == '+';
        token->kind = *at == '"' ? TOKEN_STRING : is_number ? TOKEN_NUMBER : TOKEN_WORD;
        at = *at == '"' ? read_quoted(lexer, at) : read_plain(lexer, at);
        if (*at != ':')
            return at;
        token->kind = TOKEN_LABEL;
        return at + 1;
    }
    token->kind = at == lexer->end ? TOKEN_END : (uint8_t)*at;
    token->text = (llvm_string){at, at != lexer->end};
    return at + token->text.length;
}

void text_advance(text_lexer *lexer)
{
    const char *at = skip_blanks(lexer, lexer->next);
    lexer->site->at = lexer->token.start = at;
    lexer->token.is_quoted = false;
    lexer->next = read_token(lexer, at);
}

void text_seek(text_lexer *lexer, const char *position)
{
    lexer->next = position;
    text_advance(lexer);
}

int text_peek(const text_lexer *lexer)
{
    text_lexer ahead = *lexer;
    read_token(&ahead, skip_blanks(lexer, lexer->next));
    return ahead.token.kind;
}

void text_expected(const text_lexer *lexer, const char *what)
{
    enum { LONGEST_QUOTE = 60 };
    const text_token *token = &lexer->token;
    lexer->site->at = token->start;
    if (token->kind == TOKEN_END)
        llvm_fail(lexer->site, "expected %s, found the end of the file", what);
    if (token->kind < TOKEN_END && (token->kind < ' ' || token->kind > '~'))
        llvm_fail(lexer->site, "expected %s, found the byte 0x%02x", what, (unsigned)token->kind);
    size_t length = MIN((size_t)(lexer->next - token->start), strcspn(token->start, "\r\n"));
    llvm_fail(lexer->site, "expected %s, found '%.*s'", what, (int)MIN(length, LONGEST_QUOTE), token->start);
}

text_token text_expect(text_lexer *lexer, int kind)
{
    static const char names[][24] = {
        "the end of the file", "a keyword",     "a number", "a string", "a label",
        "a local name",        "a global name", "a comdat", "metadata", "an attribute group"};
    text_token token = lexer->token;
    if (!text_accept(lexer, kind))
        text_expected(lexer, kind < TOKEN_END ? (char[]){'\'', (char)kind, '\'', '\0'} : names[kind - TOKEN_END]);
    return token;
}

void text_expect_word(text_lexer *lexer, const char *word)
{
    char quoted[32] = "'";
    if (!text_accept_word(lexer, word))
        text_expected(lexer, strcat(strncat(quoted, word, sizeof quoted - 3), "'"));
}

bool text_is_numbered(const text_token *token, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < token->text.length; i++) {
        char digit = token->text.text[i];
        if (!is_digit(digit) || __builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, (unsigned)(digit - '0'), number))
            return false;
    }
    return !token->is_quoted;
}

uint64_t text_expect_unsigned(text_lexer *lexer)
{
    uint64_t number;
    if (lexer->token.kind != TOKEN_NUMBER || !text_is_numbered(&lexer->token, &number))
        text_expected(lexer, "an unsigned number of at most 64 bits");
    text_advance(lexer);
    return number;
}

llvm_string text_unescape(arena *arena, const text_token *token)
{
    llvm_string raw = token->text;
    if (!token->is_quoted || !memchr(raw.text, '\\', raw.length))
        return raw;
    char *text = arena_allocate(arena, raw.length);
    size_t length = 0;
    for (const char *at = raw.text; at < raw.text + raw.length; at++) {
        if (*at == '\\' && hex_digit(at[1]) >= 0 && hex_digit(at[2]) >= 0) {
            text[length++] = (char)(16 * hex_digit(at[1]) + hex_digit(at[2]));
            at += 2;
        } else {
            text[length++] = *at;
            at += *at == '\\' && at[1] == '\\';
        }
    }
    return (llvm_string){text, length};
}

llvm_string text_expect_string(text_lexer *lexer, arena *arena)
{
    text_token token = text_expect(lexer, TOKEN_STRING);
    return text_unescape(arena, &token);
}

bool text_list_continues(text_lexer *lexer, int closing, bool is_first)
{
    if (is_first ? lexer->token.kind != closing : text_accept(lexer, ','))
        return true;
    text_expect(lexer, closing);
    return false;
}

void text_skip(text_lexer *lexer)
{
    const char *start = lexer->token.start;
    long depth = 0;
    do {
        int kind = lexer->token.kind;
        if (kind == TOKEN_END && depth)
            fail_at(lexer, start, "this bracket is not closed");
        depth += (kind == '(' || kind == '[' || kind == '{' || kind == '<') -
                 (kind == ')' || kind == ']' || kind == '}' || kind == '>');
        if (kind == TOKEN_END || depth < 0)
            text_expected(lexer, "a value");
        text_advance(lexer);
    } while (depth);
}
