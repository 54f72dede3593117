/* Finds the macro instruction that tokens suit. */
#include "asm/expansions/expand.h"

#define I1 BIT(LEVEL_MIPS1)
#define I2 BIT(LEVEL_MIPS2)
#define I3 BIT(LEVEL_MIPS3)
#define I64R2 BIT(LEVEL_MIPS64R2)
#define OLD NEEDS_PRE_R6
#define SINGLE NEEDS_SINGLE
#define DOUBLE NEEDS_DOUBLE
#define ROTATES (BIT(LEVEL_MIPS32R2) | ASE_SMARTMIPS)
#define HI_LO_64 (I3 | OLD | NEEDS_NOT_R5900)
#define HAS_LIKELY (I2 | BIT(VENDOR_R3900) | OLD)

enum {
    STANDARD = 1 << ENCODING_STANDARD,
    MICROMIPS = 1 << ENCODING_MICROMIPS,
    MIPS16 = 1 << ENCODING_MIPS16,
    BOTH = STANDARD | MICROMIPS,
};

typedef struct pseudo_row {
    char name[10], pattern[5];
    uint8_t encodings;
    uint16_t op, variant;
    isa_features features;
    void (*expand)(assembler *as, const asm_pseudo *pseudo);
} pseudo_row;

static const pseudo_row rows[] = {
#define PSEUDO(name, pattern, function, op, variant, machines, encodings)                                              \
    {name, pattern, encodings, OP_##op, variant, machines, asm_expand_##function},
#include "asm/expansions/pseudos.def"
#undef PSEUDO
};

void asm_start_pseudos(assembler *as)
{
    as->next_pseudo = NEW_UNSET(as->arena, uint32_t, COUNT_OF(rows));
    for (uint32_t i = COUNT_OF(rows); i-- > 0;) {
        asm_keyword *keyword = asm_keyword_named(as, (asm_name){rows[i].name, strlen(rows[i].name)});
        as->next_pseudo[i] = keyword->pseudo;
        keyword->pseudo = i;
        keyword->pseudo_encodings |= rows[i].encodings;
        keyword->overrides |= (rows[i].variant & OVERRIDES) != 0;
        keyword->float_size = rows[i].pattern[1] == 'S' ? 4 : rows[i].pattern[1] == 'D' ? 8 : 0;
    }
}

typedef struct pattern_matcher {
    const assembler *as;
    const asm_token *token;
    asm_pseudo *pseudo;
    unsigned register_count;
} pattern_matcher;

static bool match_register(pattern_matcher *matcher, isa_class class, isa_syntax syntax, unsigned *number)
{
    const asm_token *token = matcher->token;
    if (token->kind != TOKEN_REGISTER || token->syntax != syntax)
        return false;
    *number = isa_register_number(token->reg, class);
    matcher->token += *number != NONE;
    return *number != NONE;
}

static bool match_next_register(pattern_matcher *matcher, isa_class class)
{
    bool matches = match_register(matcher, class, SYNTAX_COMMA, &matcher->pseudo->regs[matcher->register_count]);
    matcher->register_count += matches;
    return matches;
}

static bool match_value(pattern_matcher *matcher, asm_operand *operand)
{
    if (matcher->token->kind != TOKEN_VALUE || matcher->token->syntax != SYNTAX_COMMA)
        return false;
    *operand = matcher->token++->operand;
    return true;
}

static bool match_number(pattern_matcher *matcher, bool is_integer)
{
    asm_operand operand;
    if (!match_value(matcher, &operand) || operand.value.symbol || operand.types[0])
        return false;
    matcher->pseudo->has_number = true;
    bool narrows = is_integer && !asm_has_wide_gprs(matcher->as);
    matcher->pseudo->number = narrows ? asm_narrow(operand.value.number) : operand.value.number;
    return true;
}

static bool match_address(pattern_matcher *matcher)
{
    asm_pseudo *pseudo = matcher->pseudo;
    if (match_register(matcher, ISA_GPR, SYNTAX_INDIRECT, &pseudo->base))
        return true;
    if (!match_value(matcher, &pseudo->address))
        return false;
    if (!pseudo->address.value.symbol && !asm_has_wide_addresses(matcher->as))
        pseudo->address.value.number = asm_narrow(pseudo->address.value.number);
    return matcher->token->kind == TOKEN_END || match_register(matcher, ISA_GPR, SYNTAX_BASE, &pseudo->base);
}

static bool match_letter(pattern_matcher *matcher, const char *letter)
{
    const asm_token *token = matcher->token;
    switch (*letter) {
    case 'o':
        if (token->kind == TOKEN_REGISTER && (!letter[1] || token[1].kind != TOKEN_END))
            return match_next_register(matcher, ISA_GPR);
        matcher->pseudo->regs[matcher->register_count++] = matcher->pseudo->regs[0];
        return true;
    case 'r': return match_next_register(matcher, ISA_GPR);
    case 'f': return match_next_register(matcher, ISA_SINGLE);
    case 'c': return match_next_register(matcher, ISA_FCC) || match_next_register(matcher, ISA_COP2_CC);
    case 'x': return match_next_register(matcher, ISA_GPR) || match_number(matcher, true);
    case 'n': return match_number(matcher, true);
    case 'a': return match_address(matcher);
    case 't': return match_value(matcher, &matcher->pseudo->address) && !matcher->pseudo->address.types[0];
    default: return match_number(matcher, false);
    }
}

static bool match(const assembler *as, const pseudo_row *row, const asm_token *tokens, asm_pseudo *pseudo)
{
    if (!(row->encodings >> as->encoding & 1))
        return false;
    *pseudo = (asm_pseudo){.name = row->name, .op = row->op, .variant = row->variant};
    pattern_matcher matcher = {as, tokens, pseudo, 0};
    for (const char *letter = row->pattern; *letter; letter++) {
        if (!match_letter(&matcher, letter))
            return false;
    }
    pseudo->register_count = matcher.register_count;
    return matcher.token->kind == TOKEN_END;
}

bool asm_try_pseudos(assembler *as, asm_keyword *keyword, const asm_token *tokens, bool overriding)
{
    for (uint32_t i = keyword->pseudo; i != NONE; i = as->next_pseudo[i]) {
        const pseudo_row *row = &rows[i];
        asm_pseudo pseudo;
        if (overriding != ((row->variant & OVERRIDES) != 0) || !isa_satisfies(as->machine, row->features))
            continue;
        /* Where the instruction table has the real thing, these leave it to that. */
        if (row->expand == asm_expand_register_pair && asm_has_wide_gprs(as))
            continue;
        if (row->expand == asm_expand_float_pair && isa_available(OP_LDC1, as->machine))
            continue;
        if (match(as, row, tokens, &pseudo)) {
            asm_begin_expansion(as);
            row->expand(as, &pseudo);
            asm_end_expansion(as);
            return true;
        }
    }
    return false;
}

isa_features asm_pseudo_features(assembler *as, asm_keyword *keyword, const asm_token *tokens)
{
    asm_pseudo pseudo;
    for (uint32_t i = keyword->pseudo; i != NONE; i = as->next_pseudo[i]) {
        if (match(as, &rows[i], tokens, &pseudo))
            return rows[i].features;
    }
    return 0;
}
