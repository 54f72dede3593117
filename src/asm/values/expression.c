/* Reads expressions by precedence climbing.  Whatever is already known is folded at once. */
#include "asm/values/section.h"

enum { DEPTH_LIMIT = 1000, FORMULA_STEPS = 32 };

static const struct {
    char text[3];
    uint8_t operation, rank;
} binary_operators[] = {
    {"+", OPERATOR_ADD, 4},          {"-", OPERATOR_SUBTRACT, 4},  {"*", OPERATOR_MULTIPLY, 6},
    {"/", OPERATOR_DIVIDE, 6},       {"%", OPERATOR_REMAINDER, 6}, {"<<", OPERATOR_SHIFT_LEFT, 6},
    {">>", OPERATOR_SHIFT_RIGHT, 6}, {"&&", OPERATOR_BOTH, 2},     {"||", OPERATOR_EITHER, 1},
    {"==", OPERATOR_EQUAL, 3},       {"!=", OPERATOR_UNEQUAL, 3},  {"<>", OPERATOR_UNEQUAL, 3},
    {"<=", OPERATOR_AT_MOST, 3},     {">=", OPERATOR_AT_LEAST, 3}, {"<", OPERATOR_LESS, 3},
    {">", OPERATOR_GREATER, 3},      {"&", OPERATOR_AND, 5},       {"|", OPERATOR_OR, 5},
    {"^", OPERATOR_XOR, 5},          {"!!", OPERATOR_XOR, 5},      {"!", OPERATOR_OR_NOT, 5},
};

static asm_value read_term(assembler *as);

static unsigned read_radix(assembler *as)
{
    if (as->at[0] != '0')
        return 10;
    char letter = asm_lower(as->at[1]);
    if (letter != 'x' && (letter != 'b' || (unsigned)hex_digit(as->at[2]) > 1))
        return 8;
    as->at += 2;
    return letter == 'x' ? 16 : 2;
}

void asm_read_literal(assembler *as, uint64_t halves[2])
{
    const char *start = as->at;
    unsigned radix = read_radix(as);
    uint64_t low = 0;
    uint64_t high = 0;
    const char *at = as->at;
    for (unsigned digit; (digit = (unsigned)hex_digit(*at)) < radix; at++) {
        if (high || low >> 59) {
            uint64_t carry = ((low >> 32) * radix + (((low & UINT32_MAX) * radix + digit) >> 32)) >> 32;
            if (__builtin_mul_overflow(high, radix, &high) || __builtin_add_overflow(high, carry, &high))
                asm_fail(as, start, "the number has more than 128 bits");
        }
        low = low * radix + digit;
    }
    as->at = at;
    halves[0] = low;
    halves[1] = high;
}

static asm_value read_number(assembler *as)
{
    const char *start = as->at;
    uint64_t halves[2];
    asm_read_literal(as, halves);
    if (halves[1])
        asm_fail(as, start, "the number has more than 64 bits");
    if (!asm_is(*as->at, CHARACTER_IN_NAME))
        return asm_number((int64_t)halves[0]);

    if (*as->at == '$') {
        as->at++;
        return (asm_value){asm_dollar_label(as, halves[0]), 0};
    }
    if (*as->at == 'f' || *as->at == 'b') {
        asm_symbol *label = asm_numeric_label(as, halves[0], *as->at++ == 'f');
        if (!label)
            asm_fail(as, start, "no label %.*s comes before this", (int)(as->at - start - 1), start);
        return (asm_value){label, 0};
    }
    while (asm_lower(*as->at) == 'u' || asm_lower(*as->at) == 'l') /* C's suffixes, from shared headers */
        as->at++;
    if (asm_is(*as->at, CHARACTER_IN_NAME))
        asm_fail(as, start, "this is not an integer");
    return asm_number((int64_t)halves[0]);
}

static asm_value read_formula(assembler *as, asm_symbol *symbol)
{
    const char *resume = as->at;
    as->at = symbol->formula;
    asm_value value = asm_read_value(as);
    size_t length = (size_t)(as->at - symbol->formula);
    as->at = resume;
    asm_count_steps(as, FORMULA_STEPS + length);
    return value;
}

/* A register may be compared with anything, where the answer is wanted at once. */
static asm_value register_value(assembler *as, const char *start, asm_symbol *alias)
{
    if (!as->decides_now)
        asm_fail(as, start, "a register cannot be part of an expression");
    if (alias->kind == KIND_REGISTER)
        return (asm_value){alias, 0};
    isa_register reg = isa_find_register(alias->name, alias->name_length, as->options.abi);
    asm_symbol *symbol = NEW(as->arena, asm_symbol);
    *symbol = (asm_symbol){.kind = KIND_REGISTER, .register_classes = reg.classes, .value = reg.number};
    alias->internal = true;
    return (asm_value){symbol, 0};
}

/* `.startof.(SECTION)` and `.sizeof.(SECTION)` are symbols that GNU ld defines. */
static asm_name read_section_measure(assembler *as, asm_name word)
{
    bool is_start = asm_name_is_any_case(word, ".startof.");
    if ((!is_start && !asm_name_is_any_case(word, ".sizeof.")) || !asm_accept(as, '('))
        return word;
    asm_name section = asm_read_name(as);
    asm_expect(as, ')');
    const char *name = arena_printf(as->arena, "%s%.*s", is_start ? ".startof." : ".sizeof.", NAME_TEXT(section));
    return (asm_name){name, strlen(name)};
}

static asm_value read_symbol(assembler *as)
{
    const char *start = as->at;
    asm_name name = asm_read_name(as);
    if (*start == '.' && as->at[-1] == '.')
        name = read_section_measure(as, name);
    as->text_is_enough = false;
    if (name.length == 1 && *start == '.')
        return as->chain->is_absolute ? asm_number((int64_t)asm_place_address(asm_current_place(as)))
                                      : (asm_value){asm_dot(as), 0};
    asm_symbol *symbol = asm_symbol_named(as, name);
    switch (symbol->kind) {
    case KIND_CONSTANT:
        if (symbol->binding != BIND_WEAK)
            return asm_number(symbol->value);
        break;
    case KIND_FORMULA: return read_formula(as, symbol);
    case KIND_REGISTER: return register_value(as, start, symbol);
    case KIND_UNDEFINED:
        if (*start == '$' && !symbol->used && isa_find_register(name.text, name.length, as->options.abi).classes)
            return register_value(as, start, symbol);
        break;
    default: break;
    }
    symbol->used = true;
    symbol->weak_reference = false;
    return (asm_value){symbol, 0};
}

static asm_value read_enclosed(assembler *as, char closer)
{
    asm_value value = asm_read_value(as);
    asm_expect(as, closer);
    return value;
}

static asm_value read_unlimited_term(assembler *as)
{
    char first = asm_peek(as);
    if (asm_is(first, CHARACTER_DIGIT))
        return read_number(as);
    if (asm_is(first, CHARACTER_STARTS_NAME) || first == '"')
        return read_symbol(as);
    const char *start = as->at++;
    switch (first) {
    case '(': return read_enclosed(as, ')');
    case '[': return read_enclosed(as, ']');
    case '\'': return asm_number(asm_read_character(as));
    case '+': return read_term(as);
    case '-': return asm_combine(as, OPERATOR_SUBTRACT, asm_number(0), read_term(as));
    case '~': return asm_combine(as, OPERATOR_XOR, asm_number(-1), read_term(as));
    case '!':
        return asm_combine(as, OPERATOR_AND, asm_number(1),
                           asm_combine(as, OPERATOR_EQUAL, asm_number(0), read_term(as)));
    default: asm_fail(as, start, "expected an expression");
    }
}

static asm_value read_term(assembler *as)
{
    if (++as->depth > DEPTH_LIMIT)
        asm_fail(as, as->at, "the expression nests more than %d deep", DEPTH_LIMIT);
    asm_value value = read_unlimited_term(as);
    as->depth--;
    return value;
}

/* Reads the operators that bind more tightly than `rank`, with their right operands. */
static asm_value read_operations(assembler *as, asm_value left, unsigned rank)
{
    while (asm_is(asm_peek(as), CHARACTER_OPERATOR)) {
        size_t i = 0;
        for (const char *text; i < COUNT_OF(binary_operators); i++) {
            text = binary_operators[i].text;
            if (text[0] == as->at[0] && (!text[1] || text[1] == as->at[1]))
                break;
        }
        if (i == COUNT_OF(binary_operators) || binary_operators[i].rank <= rank)
            break;
        as->at += binary_operators[i].text[1] ? 2 : 1;
        asm_value right = read_operations(as, read_term(as), binary_operators[i].rank);
        left = (as->decides_now ? asm_decide : asm_combine)(as, binary_operators[i].operation, left, right);
    }
    return left;
}

asm_value asm_read_value(assembler *as)
{
    int64_t number;
    as->at = asm_skip(as->at, CHARACTER_SPACE);
    if (asm_scan_plain_number(&as->at, &number))
        return asm_number(number);
    asm_value value = read_term(as);
    if (asm_is(asm_peek(as), CHARACTER_OPERATOR))
        value = read_operations(as, value, 0);
    if (value.symbol && value.symbol->kind == KIND_EXPRESSION && value.symbol->name_length) {
        asm_result result = asm_evaluate(as, value);
        if (asm_is_constant(result))
            return asm_number(result.number);
    }
    return value;
}

asm_result asm_read_now(assembler *as)
{
    as->decides_now = true;
    asm_value value = asm_read_value(as);
    as->decides_now = false;
    return asm_evaluate(as, value);
}

int64_t asm_read_constant(assembler *as)
{
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    asm_result result = asm_read_now(as);
    if (!asm_is_constant(result))
        asm_fail(as, start, "expected a number that is known at this point");
    return result.number;
}

int64_t asm_read_bounded(assembler *as, int64_t least, int64_t most)
{
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    int64_t number = asm_read_constant(as);
    if (number < least || number > most)
        asm_fail(as, start, "expected a number from %lld to %lld", (long long)least, (long long)most);
    return number;
}

static reloc_type read_relocation_operator(assembler *as)
{
    const char *start = as->at++;
    asm_name name = asm_read_word(as);
    reloc_type found = asm_name_is_any_case(name, "gprel") ? RELOC_GPREL16 : RELOC_NONE;
    for (reloc_type type = RELOC_16; !found && type <= RELOC_PCLO16; type++) {
        const char *known = obj_reloc_table[type].operator_name;
        if (known && known[0] == asm_lower(name.text[0]) && asm_name_is_any_case(name, known))
            found = type;
    }
    if (!found)
        asm_fail(as, start, "unknown operator %%%.*s", NAME_TEXT(name));
    if (!obj_reloc_variant(found, as->encoding))
        asm_fail(as, start, "compressed code has no operator %%%.*s", NAME_TEXT(name));
    return found;
}

asm_operand asm_read_operand(assembler *as)
{
    asm_operand operand = {0};
    unsigned most = obj_has_addends_in_place(as->object) ? 1 : COUNT_OF(operand.types);
    unsigned open = 0;
    for (unsigned count = 0;; count++) {
        unsigned parentheses = 0;
        const char *at = asm_skip(as->at, CHARACTER_SPACE);
        for (; *at == '('; at = asm_skip(at + 1, CHARACTER_SPACE))
            parentheses++;
        if (*at != '%')
            break;
        if (count == most)
            asm_fail(as, at, "this ABI takes at most %u relocation operator%s here", most, most == 1 ? "" : "s");
        open += parentheses;
        as->at = at;
        memmove(operand.types + 1, operand.types, sizeof operand.types - 1);
        operand.types[0] = (uint8_t)read_relocation_operator(as);
    }
    operand.value = asm_read_value(as);
    for (; open; open--)
        asm_expect(as, ')');
    return operand;
}

/* A name that the text has defined hides a built-in register of that name. */
isa_register asm_accept_register(assembler *as)
{
    isa_register reg = {0};
    char first = asm_peek(as);
    if (first != '$' && !(as->has_register_aliases && asm_is(first, CHARACTER_STARTS_NAME)))
        return reg;
    const char *start = as->at;
    asm_name name = asm_read_word(as);
    const asm_symbol *alias = as->has_register_aliases ? asm_find_symbol(as, name) : NULL;
    if (alias && alias->kind == KIND_REGISTER)
        reg = (isa_register){alias->register_classes, (uint8_t)alias->value};
    else if (first == '$' && (!alias || alias->kind == KIND_UNDEFINED))
        reg = isa_find_register(name.text, name.length, as->options.abi);
    if (!reg.classes)
        as->at = start;
    return reg;
}

unsigned asm_read_gpr(assembler *as)
{
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    uint32_t number = isa_register_number(asm_accept_register(as), ISA_GPR);
    if (number == NONE)
        asm_fail(as, start, "expected a general register");
    return number;
}
