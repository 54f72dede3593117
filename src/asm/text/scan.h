/* Reads the small pieces of a statement.  Every line ends with a newline, past which nothing here looks. */
#ifndef HILO_ASM_TEXT_SCAN_H
#define HILO_ASM_TEXT_SCAN_H

#include "asm/text/source.h"
#include "base/text.h"

typedef enum asm_character_class {
    CHARACTER_SPACE = 1 << 0,
    CHARACTER_DIGIT = 1 << 1,
    CHARACTER_STARTS_NAME = 1 << 2,
    CHARACTER_ENDS_STATEMENT = 1 << 3,
    CHARACTER_OPERATOR = 1 << 4, /* may start a binary one */
    CHARACTER_IN_NAME = CHARACTER_STARTS_NAME | CHARACTER_DIGIT,
} asm_character_class;

extern const uint8_t asm_character_classes[256];

static inline bool asm_is(char character, unsigned classes)
{
    return asm_character_classes[(uint8_t)character] & classes;
}

static inline char asm_lower(char character)
{
    return (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

static inline const char *asm_skip(const char *at, unsigned classes)
{
    while (asm_is(*at, classes))
        at++;
    return at;
}

static inline const char *asm_line_end(const char *at)
{
    while (*at != '\n')
        at++;
    return at;
}

/* Skips spaces and returns the next character. */
static inline char asm_peek(assembler *as)
{
    const char *at = asm_skip(as->at, CHARACTER_SPACE);
    as->at = at;
    return *at;
}

static inline bool asm_accept(assembler *as, char character)
{
    if (asm_peek(as) != character)
        return false;
    as->at++;
    return true;
}

static inline bool asm_at_end(assembler *as)
{
    return asm_is(asm_peek(as), CHARACTER_ENDS_STATEMENT);
}

/* The letters, digits and other characters of a name that come next; perhaps none. */
static inline asm_name asm_read_word(assembler *as)
{
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    as->at = asm_skip(start, CHARACTER_IN_NAME);
    return (asm_name){start, (size_t)(as->at - start)};
}

/* Reads the common case of a value, which is a small decimal number with no operator after it, and moves
 * `*text` past it. */
static inline bool asm_scan_plain_number(const char **text, int64_t *value)
{
    enum { MOST_DIGITS = 10 };
    const char *digits = *text + (**text == '-');
    const char *at = digits;
    uint64_t number = 0;
    for (; asm_is(*at, CHARACTER_DIGIT); at++)
        number = number * 10 + (uint64_t)(*at - '0');
    if (at == digits || at - digits > MOST_DIGITS || (*digits == '0' && at - digits > 1) ||
        asm_is(*at, CHARACTER_IN_NAME))
        return false;
    while (*at == ' ') /* many may lead to a comment */
        at++;
    if (asm_is(*at, CHARACTER_OPERATOR | CHARACTER_SPACE))
        return false;
    *value = digits == *text ? (int64_t)number : -(int64_t)number;
    *text = at;
    return true;
}

static inline bool asm_name_is(asm_name name, const char *text)
{
    return (!name.length || *name.text == *text) && name.length == strlen(text) &&
           memcmp(name.text, text, name.length) == 0;
}

/* Takes a prefix off a name, if it has it. */
static inline bool asm_strip_prefix(asm_name *name, const char *prefix)
{
    size_t length = strlen(prefix);
    if (name->length < length || memcmp(name->text, prefix, length) != 0)
        return false;
    *name = (asm_name){name->text + length, name->length - length};
    return true;
}

/* `text` is in lower case. */
bool asm_name_is_any_case(asm_name name, const char *text);

/* The first character outside ASCII, or NULL. */
const char *asm_find_multibyte(asm_name text);

/* The end of the string, the character constant or the single character at `at`, which is not a newline. */
const char *asm_skip_item(const char *at);
/* The character that ends the statement in which `at` lies. */
const char *asm_statement_end(const char *at);

/* The rest of these fail the statement if the text is not what they read. */
void asm_expect(assembler *as, char character);
void asm_expect_end(assembler *as);
/* A symbol's name, plain or in quotes. */
asm_name asm_read_name(assembler *as);
/* The character after a backslash or a sequence of digits there, as the byte that it stands for. */
uint8_t asm_read_escape(assembler *as);
/* The rest of a character constant, after its opening quote. */
uint8_t asm_read_character(assembler *as);
/* Appends the bytes of a string in quotes. */
void asm_read_string_to(assembler *as, buffer *out);
/* A string in quotes, as a C string. */
const char *asm_read_string(assembler *as);
/* A decimal floating-point number, as the bits of a `size`-byte one. */
uint64_t asm_read_float(assembler *as, unsigned size);

#endif
