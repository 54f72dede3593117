/* Parses integer and floating-point literals of any width, independently of the locale. */
#include <stdlib.h>

#include "llvm/text/text.h"

enum { DOUBLE_FRACTION = 52, DOUBLE_BIAS = 1023, DOUBLE_SPECIAL = 2047, LONGEST_LITERAL = 20000 };

static bool skip_prefix(llvm_string *string, const char *prefix)
{
    size_t length = strlen(prefix);
    if (string->length < length || memcmp(string->text, prefix, length) != 0)
        return false;
    *string = (llvm_string){string->text + length, string->length - length};
    return true;
}

static void multiply_add(uint64_t *words, uint32_t count, unsigned factor, uint64_t carry)
{
    for (uint32_t i = 0; i < count; i++) {
        uint64_t low = (words[i] & UINT32_MAX) * factor + carry;
        uint64_t high = (words[i] >> 32) * factor + (low >> 32);
        words[i] = high << 32 | (low & UINT32_MAX);
        carry = high >> 32;
    }
}

/* The value wraps, as it does in LLVM. */
static bool parse_digits(llvm_string digits, unsigned radix, uint64_t *words, uint32_t count)
{
    memset(words, 0, count * sizeof *words);
    for (size_t i = 0; i < digits.length; i++) {
        int digit = hex_digit(digits.text[i]);
        if (digit < 0 || (unsigned)digit >= radix)
            return false;
        multiply_add(words, count, radix, (unsigned)digit);
    }
    return digits.length;
}

static bool parse_integer(llvm_string literal, type_id type, uint64_t *words, uint32_t count)
{
    if (llvm_string_is(literal, "true") || llvm_string_is(literal, "false")) {
        words[0] = literal.text[0] == 't' ? UINT64_MAX : 0;
        return type == TYPE_I1;
    }
    if (skip_prefix(&literal, "u0x"))
        return parse_digits(literal, 16, words, count);
    bool is_negative = skip_prefix(&literal, "-");
    if (!parse_digits(literal, 10, words, count))
        return false;
    if (is_negative) {
        for (uint32_t i = 0; i < count; i++)
            words[i] = ~words[i];
        multiply_add(words, count, 1, 1);
    }
    return true;
}

/* strtod is given the digits without their point, whose spelling depends on the locale. */
static bool parse_decimal(arena *scratch, llvm_string literal, uint64_t *bits)
{
    enum { LARGEST_EXPONENT = 1000000 };
    const char *start = literal.text;
    size_t sign = *start == '-' || *start == '+';
    size_t whole = sign + strspn(start + sign, "0123456789");
    if (whole == sign || start[whole] != '.')
        return false;
    const char *fraction = start + whole + 1;
    size_t decimals = strspn(fraction, "0123456789");
    const char *end = fraction + decimals;
    long exponent = 0;
    if (*end == 'e' || *end == 'E') {
        char *after;
        exponent = strtol(end + 1, &after, 10);
        exponent = MAX(MIN(exponent, LARGEST_EXPONENT), -LARGEST_EXPONENT);
        end = after == end + 1 ? end : after;
    }
    double value = strtod(
        arena_printf(scratch, "%.*s%.*se%ld", (int)whole, start, (int)decimals, fraction, exponent - (long)decimals),
        NULL);
    memcpy(bits, &value, sizeof value);
    return end == literal.text + literal.length;
}

/* Narrower numbers are written as the double of the same value.  Fails if there is no such number. */
static bool narrow(uint64_t *bits, type_id type)
{
    unsigned width = type_width(type);
    unsigned fraction_bits = type == TYPE_F32 ? 23 : type == TYPE_F16 ? 10 : 7;
    int special = (int)low_mask(width - 1 - fraction_bits);
    int exponent = (int)(*bits >> DOUBLE_FRACTION & DOUBLE_SPECIAL);
    uint64_t fraction = *bits & low_mask(DOUBLE_FRACTION);
    unsigned shift = DOUBLE_FRACTION - fraction_bits;
    if (exponent == DOUBLE_SPECIAL) {
        exponent = special;
    } else if (exponent || fraction) {
        exponent += special / 2 - DOUBLE_BIAS;
        if (exponent >= special || exponent < 1 - (int)fraction_bits)
            return false;
        if (exponent <= 0) {
            fraction |= BIT(DOUBLE_FRACTION);
            shift += (unsigned)(1 - exponent);
            exponent = 0;
        }
    }
    *bits = *bits >> 63 << (width - 1) | (uint64_t)exponent << fraction_bits | fraction >> shift;
    return !(fraction & low_mask(shift));
}

static bool parse_float(arena *scratch, llvm_string literal, type_id type, uint64_t *words)
{
    enum { WORD_DIGITS = 16 };
    if (type == TYPE_F128) {
        /* The low half comes first. */
        return skip_prefix(&literal, "0xL") && literal.length == 2 * (size_t)WORD_DIGITS &&
               parse_digits((llvm_string){literal.text, WORD_DIGITS}, 16, &words[0], 1) &&
               parse_digits((llvm_string){literal.text + WORD_DIGITS, WORD_DIGITS}, 16, &words[1], 1);
    }
    if (type_width(type) == 16 && skip_prefix(&literal, type == TYPE_F16 ? "0xH" : "0xR"))
        return literal.length <= 4 && parse_digits(literal, 16, words, 1);
    bool is_double = skip_prefix(&literal, "0x") ? literal.length <= WORD_DIGITS && parse_digits(literal, 16, words, 1)
                                                 : parse_decimal(scratch, literal, words);
    return is_double && (type == TYPE_F64 || narrow(words, type));
}

static bool accept_number(text_reader *text, type_id type, uint64_t *words, uint32_t count)
{
    const text_token *token = &text->lexer.token;
    if ((token->kind != TOKEN_NUMBER && token->kind != TOKEN_WORD) || token->text.length > LONGEST_LITERAL ||
        type_lanes(type))
        return false;
    bool is_valid = type_is_integer(type) ? parse_integer(token->text, type, words, count)
                                          : type_is_float(type) && parse_float(text->scratch, token->text, type, words);
    if (is_valid)
        text_advance(&text->lexer);
    return is_valid;
}

ir_value text_number(text_reader *text, type_id type)
{
    uint64_t few[2];
    uint32_t count = type_is_aggregate(type) ? 1 : (type_width(type) + 63) / 64;
    uint64_t *words = count <= COUNT_OF(few) ? few : NEW_UNSET(text->scratch, uint64_t, count);
    if (!accept_number(text, type, words, count))
        text_expected(&text->lexer, type_is_float(type) && text->lexer.token.kind == TOKEN_NUMBER
                                        ? "a floating-point number that its type holds exactly"
                                        : "a value of the stated type");
    return llvm_scalar(&text->builder, type, words, count);
}

bool text_accept_small_number(text_reader *text, type_id type, int64_t *value)
{
    uint64_t bits;
    if (type_is_aggregate(type) || type_width(type) > 64 || !accept_number(text, type, &bits, 1))
        return false;
    *value = type_is_integer(type) ? sign_extend(bits, type_width(type)) : (int64_t)bits;
    return true;
}
