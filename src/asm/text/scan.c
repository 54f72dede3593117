/* Reads names, strings and floating-point numbers, and classifies characters. */
#include "asm/text/scan.h"

#include <stdlib.h>

#define S CHARACTER_SPACE
#define D CHARACTER_DIGIT
#define N CHARACTER_STARTS_NAME
#define E CHARACTER_ENDS_STATEMENT
#define O CHARACTER_OPERATOR
#define NAMES_16 N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N

/* clang-format off */
const uint8_t asm_character_classes[256] = {
    0, 0, 0, 0, 0, 0, 0, 0, 0, S, E, 0, S, S, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    S, O, 0, E, N, O, O, 0, 0, 0, O, O, 0, O, N, O, /*  !"#$%&'()*+,-./ */
    D, D, D, D, D, D, D, D, D, D, 0, E, O, O, O, 0, /* 0123456789:;<=>? */
    0, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, /* @ABCDEFGHIJKLMNO */
    N, N, N, N, N, N, N, N, N, N, N, 0, 0, 0, O, N, /* PQRSTUVWXYZ[\]^_ */
    0, N, N, N, N, N, N, N, N, N, N, N, N, N, N, N, /* `abcdefghijklmno */
    N, N, N, N, N, N, N, N, N, N, N, 0, O, 0, 0, 0, /* pqrstuvwxyz{|}~  */
    NAMES_16, NAMES_16, NAMES_16, NAMES_16, NAMES_16, NAMES_16, NAMES_16, NAMES_16,
};
/* clang-format on */

bool asm_name_is_any_case(asm_name name, const char *text)
{
    for (size_t i = 0; i < name.length; i++) {
        if (!text[i] || asm_lower(name.text[i]) != text[i])
            return false;
    }
    return !text[name.length];
}

const char *asm_find_multibyte(asm_name text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.text[i] & 0x80)
            return text.text + i;
    }
    return NULL;
}

static const char *skip_character(const char *at)
{
    return at + (at[0] == '\\' && at[1] != '\n' ? 2 : 1);
}

const char *asm_skip_item(const char *at)
{
    char quote = *at++;
    if (quote == '"') {
        while (*at != '"' && *at != '\n')
            at = skip_character(at);
    } else if (quote == '\'' && *at != '\n') {
        at = skip_character(at);
    } else {
        return at;
    }
    return at + (*at == quote);
}

const char *asm_statement_end(const char *at)
{
    while (!asm_is(*at, CHARACTER_ENDS_STATEMENT))
        at = asm_skip_item(at);
    return at;
}

void asm_expect(assembler *as, char character)
{
    if (!asm_accept(as, character))
        asm_fail(as, as->at, "expected '%c'", character);
}

void asm_expect_end(assembler *as)
{
    if (!asm_at_end(as))
        asm_fail(as, as->at, "expected the end of the statement");
}

asm_name asm_read_name(assembler *as)
{
    if (asm_is(asm_peek(as), CHARACTER_STARTS_NAME))
        return asm_read_word(as);
    const char *start = as->at;
    const char *text = *start == '"' ? asm_read_string(as) : "";
    if (!*text)
        asm_fail(as, start, "expected a name");
    return (asm_name){text, strlen(text)};
}

uint8_t asm_read_escape(assembler *as)
{
    static const char letters[] = "bfnrtv";
    static const char meanings[] = "\b\f\n\r\t\v";
    unsigned value = 0;
    if (*as->at == '\n')
        asm_fail(as, as->at, "the line ends after a backslash");
    if (asm_is(*as->at, CHARACTER_DIGIT)) {
        for (int i = 0; i < 3 && asm_is(*as->at, CHARACTER_DIGIT); i++)
            value = value * 8 + (unsigned)(*as->at++ - '0');
        return (uint8_t)value;
    }
    char letter = *as->at++;
    if (asm_lower(letter) == 'x') {
        while (hex_digit(*as->at) >= 0)
            value = value * 16 + (unsigned)hex_digit(*as->at++);
        return (uint8_t)value;
    }
    const char *known = memchr(letters, letter, sizeof letters - 1);
    return (uint8_t)(known ? meanings[known - letters] : letter);
}

void asm_read_string_to(assembler *as, buffer *out)
{
    if (!asm_accept(as, '"'))
        asm_fail(as, as->at, "expected a string in quotes");
    for (const char *opening = as->at - 1;;) {
        const char *end = as->at;
        while (*end != '"' && *end != '\\' && *end != '\n')
            end++;
        buffer_append(out, as->at, (size_t)(end - as->at));
        if (*end == '\n')
            asm_fail(as, opening, "the string has no closing quote");
        as->at = end + 1;
        if (*end == '"')
            return;
        buffer_byte(out, asm_read_escape(as));
    }
}

const char *asm_read_string(assembler *as)
{
    buffer text = {.arena = as->arena};
    asm_read_string_to(as, &text);
    return buffer_string(&text);
}

static bool accept_sign(assembler *as)
{
    bool negative = *as->at == '-';
    as->at += negative || *as->at == '+';
    return negative;
}

/* Reads digits, a point and an exponent.  Returns them without the point, which strtod would take from the locale. */
static const char *read_decimal(assembler *as)
{
    enum { EXPONENT_LIMIT = 1000000 };
    buffer text = {.arena = as->arena};
    const char *start = as->at;
    int64_t scale = 0;
    for (bool past_point = false; asm_is(*as->at, CHARACTER_DIGIT) || (*as->at == '.' && !past_point); as->at++) {
        scale -= past_point;
        past_point |= *as->at == '.';
        if (*as->at != '.')
            buffer_byte(&text, (uint8_t)*as->at);
    }
    if (!text.size)
        asm_fail(as, start, "expected a floating-point number");
    if (asm_lower(*as->at) == 'e') {
        as->at++;
        bool negative = accept_sign(as);
        int64_t exponent = 0;
        for (; asm_is(*as->at, CHARACTER_DIGIT); as->at++)
            exponent = MIN(exponent * 10 + (*as->at - '0'), EXPONENT_LIMIT);
        scale += negative ? -exponent : exponent;
    }
    buffer_byte(&text, 'e');
    buffer_decimal(&text, scale);
    return buffer_string(&text);
}

static uint64_t read_magnitude(assembler *as, unsigned size)
{
    uint64_t infinity = size == 4 ? 0x7f800000 : 0x7ff0000000000000;
    const char *start = as->at;
    asm_name word = asm_read_word(as);
    if (asm_name_is_any_case(word, "inf") || asm_name_is_any_case(word, "infinity"))
        return infinity;
    if (asm_name_is_any_case(word, "nan") || asm_name_is_any_case(word, "qnan"))
        return low_mask(8 * size - 1);
    if (asm_name_is_any_case(word, "snan"))
        return low_mask(8 * size - 1) & ~BIT(size == 4 ? 22 : 51);

    as->at = start;
    const char *decimal = read_decimal(as);
    union {
        float single;
        uint32_t single_bits;
        double wide;
        uint64_t wide_bits;
    } number;
    if (size == 4)
        number.single = strtof(decimal, NULL);
    else
        number.wide = strtod(decimal, NULL);
    uint64_t bits = size == 4 ? number.single_bits : number.wide_bits;
    if (bits == infinity)
        asm_fail(as, start, "the number is too large for %u bytes", size);
    return bits;
}

uint64_t asm_read_float(assembler *as, unsigned size)
{
    if (asm_peek(as) == '0' && as->at[1] && strchr("defr", asm_lower(as->at[1])))
        as->at += 2;
    bool negative = accept_sign(as);
    return read_magnitude(as, size) | (uint64_t)negative << (8 * size - 1);
}

uint8_t asm_read_character(assembler *as)
{
    if (*as->at == '\n')
        asm_fail(as, as->at, "expected a character");
    uint8_t character = (uint8_t)*as->at++;
    if (character == '\\')
        character = asm_read_escape(as);
    as->at += *as->at == '\'';
    return character;
}
