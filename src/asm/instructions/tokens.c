/* Splits an instruction's operands into registers and values, once, for all the rows that are then tried. */
#include "asm/instructions/plain.h"

static bool is_channel(char letter)
{
    return letter >= 'w' && letter <= 'z';
}

unsigned asm_channel_mask(asm_name letters)
{
    static const char order[] = "xyzw";
    unsigned mask = 0;
    size_t next = 0;
    for (size_t i = 0; i < sizeof order - 1; i++) {
        bool present = next < letters.length && asm_lower(letters.text[next]) == order[i];
        mask = mask << 1 | present;
        next += present;
    }
    return next == letters.length ? mask : 0;
}

/* Reads a register of the R5900's vector unit with channels after its name, as two tokens. */
static bool accept_channelled_register(assembler *as, asm_token *token)
{
    const char *end = asm_skip(as->at, CHARACTER_IN_NAME);
    const char *channels = end;
    while (is_channel(channels[-1]))
        channels--;
    unsigned mask = asm_channel_mask((asm_name){channels, (size_t)(end - channels)});
    token->reg = isa_find_register(as->at, (size_t)(channels - as->at), as->options.abi);
    if (!mask || !token->reg.classes)
        return false;
    token[1] = (asm_token){
        .text = channels, .kind = TOKEN_VALUE, .syntax = SYNTAX_ATTACHED, .operand = {.value = asm_number(mask)}};
    as->at = end;
    return true;
}

/* The next three return the token after those that they fill, or NULL if the text is of another kind. */
static asm_token *accept_register(assembler *as, asm_token *token)
{
    bool has_dollar = *as->at == '$';
    if (!has_dollar && !as->has_register_aliases)
        return NULL;
    token->kind = TOKEN_REGISTER;
    if (!as->has_register_aliases && asm_scan_numbered_register(as, &as->at, &token->reg))
        return token + 1;
    token->reg = asm_accept_register(as);
    if (token->reg.classes)
        return token + 1;
    return has_dollar && as->mode.cpu->family == FAMILY_R5900 && accept_channelled_register(as, token) ? token + 2
                                                                                                       : NULL;
}

/* Reads the rest of Loongson's `(base,index)`. */
static asm_token *read_index(assembler *as, asm_token *base)
{
    base->syntax = SYNTAX_OPEN;
    base[1] = (asm_token){.text = asm_skip(as->at, CHARACTER_SPACE), .kind = TOKEN_REGISTER, .syntax = SYNTAX_CLOSE};
    base[1].reg = asm_accept_register(as);
    asm_expect(as, ')');
    return base + 2;
}

static asm_token *accept_parenthesized_register(assembler *as, asm_token *token, isa_syntax plain)
{
    const char *start = as->at++;
    bool decrements = asm_peek(as) == '-' && as->at[1] == '-';
    as->at = asm_skip(as->at + (decrements ? 2 : 0), CHARACTER_SPACE);
    asm_token *next = accept_register(as, token);
    if (!next) {
        as->at = start;
        return NULL;
    }
    bool increments = asm_peek(as) == '+' && as->at[1] == '+';
    as->at += increments ? 2 : 0;
    if (asm_accept(as, ','))
        return read_index(as, token);
    asm_expect(as, ')');
    token->syntax = (uint8_t)(decrements ? SYNTAX_DECREMENT : increments ? SYNTAX_INCREMENT : plain);
    if (is_channel(*as->at)) {
        *next++ = (asm_token){
            .text = as->at, .kind = TOKEN_VALUE, .syntax = SYNTAX_ATTACHED, .operand = {.value = asm_number(0)}};
        next[-1].operand.value.number = asm_channel_mask(asm_read_word(as));
    }
    return next;
}

static asm_token *read_register_or_value(assembler *as, asm_token *token, isa_syntax syntax)
{
    char first = asm_peek(as);
    token->text = as->at;
    token->syntax = (uint8_t)syntax;
    asm_token *next =
        first == '(' ? accept_parenthesized_register(as, token, SYNTAX_INDIRECT) : accept_register(as, token);
    if (next)
        return next;
    token->kind = TOKEN_VALUE;
    token->operand = first == '%' || first == '(' ? asm_read_operand(as) : (asm_operand){.value = asm_read_value(as)};
    return token + 1;
}

/* Reads what may follow an operand without a comma: a base, an element or the end of a range. */
static asm_token *read_suffix(assembler *as, asm_token *token)
{
    asm_token *next = NULL;
    token->text = as->at;
    if (*as->at == '(') {
        next = accept_parenthesized_register(as, token, SYNTAX_BASE);
    } else if (asm_accept(as, '[')) {
        next = read_register_or_value(as, token, SYNTAX_ELEMENT);
        asm_expect(as, ']');
    } else if (token[-1].kind == TOKEN_REGISTER && asm_accept(as, '-')) {
        token[-1].kind = TOKEN_RANGE;
        token[-1].last = asm_accept_register(as);
        next = token[-1].last.classes ? token : NULL;
    }
    if (!next)
        asm_fail(as, as->at, "expected a comma or the end of the instruction");
    return next;
}

void asm_read_tokens(assembler *as, asm_token *tokens, unsigned float_size)
{
    enum { MOST_AT_ONCE = 5 };
    asm_token *token = asm_at_end(as) ? tokens : read_register_or_value(as, tokens, SYNTAX_COMMA);
    for (char next; !asm_is(next = asm_peek(as), CHARACTER_ENDS_STATEMENT);) {
        if (token + MOST_AT_ONCE >= tokens + TOKEN_LIMIT)
            asm_fail(as, as->at, "too many operands");
        if (next != ',') {
            token = read_suffix(as, token);
            continue;
        }
        as->at++;
        if (float_size) {
            *token = (asm_token){.text = as->at, .kind = TOKEN_VALUE};
            token++->operand.value.number = (int64_t)asm_read_float(as, float_size);
        } else {
            token = read_register_or_value(as, token, SYNTAX_COMMA);
        }
    }
    token->kind = TOKEN_END;
    token->syntax = SYNTAX_COMMA;
    token->text = as->at;
}
