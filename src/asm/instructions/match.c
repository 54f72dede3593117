/* Decides whether the tokens of an instruction suit a row of the instruction table, and finds the values of its
 * operands. */
#include "asm/instructions/instruction.h"

typedef struct matcher {
    assembler *as;
    const asm_token *token;
    asm_instance *instance;
    asm_strictness strictness;
    const char *reason;
} matcher;

static bool refuse(matcher *matcher, const char *reason)
{
    matcher->reason = reason;
    return false;
}

static bool is_plain_number(const asm_token *token)
{
    return token->kind == TOKEN_VALUE && !token->operand.value.symbol && !token->operand.types[0];
}

static uint32_t register_number(isa_register reg, isa_class class)
{
    if (class == ISA_MDMX)
        return isa_register_number(reg, class);
    return reg.classes >> class & 1 ? reg.number : NONE;
}

static bool match_register(matcher *matcher, const isa_operand *operand, unsigned index)
{
    const asm_token *token = matcher->token;
    int64_t *values = matcher->instance->values;
    if (token->kind == TOKEN_END && operand->syntax == SYNTAX_BASE && matcher->as->encoding != ENCODING_MIPS16) {
        values[index] = REG_ZERO;
        return asm_operand_accepts(operand, values, index);
    }
    bool offset_left_out = operand->syntax == SYNTAX_BASE && token->syntax == SYNTAX_INDIRECT &&
                           isa_operand_at(matcher->instance->op, index - 1)->type == ISA_INTEGER;
    if (token->kind != TOKEN_REGISTER || (token->syntax != operand->syntax && !offset_left_out))
        return false;
    uint32_t number = register_number(token->reg, operand->class);
    values[index] = number;
    if (number == NONE || !asm_operand_accepts(operand, values, index))
        return false;
    matcher->token++;
    return true;
}

static bool take_symbolic(matcher *matcher, unsigned index)
{
    matcher->instance->values[index] = 0;
    matcher->instance->symbolic = &matcher->token++->operand;
    matcher->instance->symbolic_index = index;
    return true;
}

/* Whether a macro instruction can make up for an offset that this field does not hold. */
static bool reaches_any_address(const isa_operand *operand, unsigned index)
{
    return operand->flags & ISA_OFFSET && index && !operand->scale && operand->min < 0 && operand->width >= 9 &&
           operand->width != 10;
}

static bool match_symbolic_integer(matcher *matcher, const isa_operand *operand, unsigned index)
{
    const asm_operand *given = &matcher->token->operand;
    const isa_row *row = &isa_rows[matcher->instance->op];
    if (operand->flags & ISA_RELOCATABLE && given->types[0] && operand->width >= 16)
        return take_symbolic(matcher, index);
    if (!given->types[0] && row->form & (ISA_EXTENDABLE | ISA_EXTENDED) &&
        asm_elastic_operand(matcher->instance->op) == index)
        return take_symbolic(matcher, index);
    if (operand->flags & ISA_RELOCATABLE && operand->width >= 16 && matcher->strictness == MATCH_LOOSELY)
        return take_symbolic(matcher, index);
    return refuse(matcher, given->types[0] ? "this operand takes no relocation operator" : NULL);
}

/* Whether this is a part of a plain number, such as %lo(4), in a MIPS16 instruction that may do without extending. */
static bool is_short_part(const matcher *matcher, const isa_operand *operand, const asm_operand *given)
{
    return isa_rows[matcher->instance->op].form & ISA_EXTENDABLE && operand->flags & ISA_RELOCATABLE &&
           !given->value.symbol && !given->types[1] && obj_reloc_has(given->types[0], TRAIT_CONSTANT);
}

static bool match_integer(matcher *matcher, const isa_operand *operand, unsigned index)
{
    const asm_token *token = matcher->token;
    int64_t *values = matcher->instance->values;
    bool is_address = matcher->strictness == MATCH_ADDRESS && reaches_any_address(operand, index);
    if (token->kind == TOKEN_REGISTER && (token->syntax == SYNTAX_INDIRECT || token->syntax == SYNTAX_OPEN) &&
        operand->flags & ISA_OFFSET) {
        values[index] = 0;
        return asm_operand_accepts(operand, values, index);
    }
    if (token->kind != TOKEN_VALUE || token->syntax != operand->syntax)
        return false;
    if (is_address)
        return take_symbolic(matcher, index);
    int64_t number = token->operand.value.number;
    if (token->operand.types[0] && is_short_part(matcher, operand, &token->operand))
        number = sign_extend(obj_reloc_part(token->operand.types[0], number), 16);
    else if (!is_plain_number(token))
        return match_symbolic_integer(matcher, operand, index);

    values[index] = number;
    if (!asm_operand_accepts(operand, values, index)) {
        bool is_signed_half = operand->flags & ISA_RELOCATABLE && operand->width == 16 && operand->min < 0 &&
                              matcher->as->encoding != ENCODING_MIPS16;
        if (matcher->strictness != MATCH_LOOSELY || !is_signed_half || !fits_unsigned((uint64_t)number, 16))
            return false;
    }
    matcher->token++;
    return true;
}

static bool match_address(matcher *matcher, unsigned index)
{
    const asm_token *token = matcher->token;
    if (token->kind != TOKEN_VALUE || token->syntax != SYNTAX_COMMA)
        return false;
    if (token->operand.types[0] && isa_rows[matcher->instance->op].form & (ISA_HALFWORD | ISA_MIPS16))
        return false;
    return take_symbolic(matcher, index);
}

/* The registers of a token, a bit for each; none if it has none of this class.  A range from $16 skips $24 to $29. */
static uint32_t register_set(const asm_token *token, isa_class class)
{
    if ((token->kind != TOKEN_REGISTER && token->kind != TOKEN_RANGE) || token->syntax != SYNTAX_COMMA)
        return 0;
    uint32_t first = register_number(token->reg, class);
    uint32_t last = token->kind == TOKEN_RANGE ? register_number(token->last, class) : first;
    if (last == NONE || first > last)
        return 0;
    uint32_t set = (uint32_t)(low_mask(last + 1) & ~low_mask(first));
    return first >= 16 && first < 24 && last >= REG_FP ? set & ~0x3f000000U : set;
}

static uint32_t read_register_set(matcher *matcher, isa_class class)
{
    uint32_t all = 0;
    for (uint32_t set; (set = register_set(matcher->token, class)); matcher->token++)
        all |= set;
    return all;
}

static bool read_save_list(matcher *matcher, int64_t *value)
{
    enum { ARGUMENT_REGISTERS = 0xf0 };
    uint32_t before = read_register_set(matcher, ISA_GPR);
    if (!is_plain_number(matcher->token))
        return refuse(matcher, "expected the size of the frame");
    int64_t size = matcher->token++->operand.value.number;
    uint32_t saved = read_register_set(matcher, ISA_GPR) | (before & ~(uint32_t)ARGUMENT_REGISTERS);
    *value =
        isa_save_list(before & ARGUMENT_REGISTERS, size < 0 || size > UINT16_MAX ? UINT16_MAX : (uint32_t)size, saved);
    return true;
}

static bool read_selection(matcher *matcher, int64_t *value)
{
    const asm_token *token = matcher->token;
    if (is_plain_number(token) && fits_unsigned((uint64_t)token->operand.value.number, 8)) {
        *value = isa_selection(SELECT_CONSTANT, (unsigned)matcher->token++->operand.value.number, 0);
        return true;
    }
    uint32_t number = token->kind == TOKEN_REGISTER ? register_number(token->reg, ISA_MDMX) : NONE;
    if (number == NONE)
        return false;
    bool has_element = token[1].syntax == SYNTAX_ELEMENT && is_plain_number(&token[1]) &&
                       fits_unsigned((uint64_t)token[1].operand.value.number, 8);
    *value = has_element ? isa_selection(SELECT_ELEMENT, number, (unsigned)token[1].operand.value.number)
                         : isa_selection(SELECT_VECTOR, number, 0);
    matcher->token += 1 + has_element;
    return true;
}

static bool match_channels(matcher *matcher, const isa_operand *operand, unsigned index)
{
    const asm_token *token = matcher->token;
    int64_t *values = matcher->instance->values;
    bool is_given = token->kind == TOKEN_VALUE && token->syntax == operand->syntax;
    int64_t implied = operand->coding == CODING_SAME_AS_FIRST ? values[0] : operand->min;
    values[index] = is_given ? token->operand.value.number : operand->syntax == SYNTAX_SUFFIX ? 0xf : implied;
    matcher->token += is_given;
    return asm_operand_accepts(operand, values, index);
}

static bool match_compound(matcher *matcher, const isa_operand *operand, unsigned index)
{
    const asm_token *first = matcher->token;
    int64_t *value = &matcher->instance->values[index];
    bool is_read = true;
    if (operand->type == ISA_SAVE_LIST)
        is_read = read_save_list(matcher, value);
    else if (operand->type == ISA_SELECTION)
        is_read = read_selection(matcher, value);
    else
        *value = read_register_set(matcher, ISA_GPR);
    if (operand->type == ISA_ENTRY_LIST)
        *value |= (int64_t)((uint64_t)read_register_set(matcher, ISA_SINGLE) << 32);
    if (is_read && isa_operand_accepts(operand, matcher->instance->values, index))
        return true;
    matcher->token = first;
    return false;
}

static bool match_operand(matcher *matcher, const isa_operand *operand, unsigned index)
{
    switch (operand->type) {
    case ISA_REGISTER: return match_register(matcher, operand, index);
    case ISA_INTEGER: return match_integer(matcher, operand, index);
    case ISA_BRANCH:
    case ISA_JUMP:
    case ISA_PC_OFFSET: return match_address(matcher, index);
    case ISA_CHANNELS: return match_channels(matcher, operand, index);
    default: return match_compound(matcher, operand, index);
    }
}

/* Whether an optional register is left out, to judge by what comes in its place. */
static bool is_left_out(const asm_token *token, bool is_last)
{
    if (is_last)
        return token->kind == TOKEN_END;
    return token->kind != TOKEN_REGISTER || token[1].kind == TOKEN_END || token[1].syntax == SYNTAX_ELEMENT;
}

const char *asm_check_call(const asm_instance *instance)
{
    const isa_row *row = &isa_rows[instance->op];
    if (!(row->effects & ISA_DELAY_SLOT) || !row->operands[0] || row->form & ISA_MIPS16)
        return NULL;
    if (row->operands[0] & ISA_WRITTEN)
        return instance->values[0] == instance->values[1] ? "the link and the target need different registers" : NULL;
    bool reads_link = row->operands[0] & ISA_READ && instance->values[0] == REG_RA;
    return reads_link ? "a call cannot read $31, which it writes" : NULL;
}

bool asm_match(assembler *as, const asm_token *tokens, asm_strictness strictness, asm_instance *instance,
               asm_mismatch *mismatch)
{
    const isa_row *row = &isa_rows[instance->op];
    matcher matcher = {as, tokens, instance, strictness, NULL};
    instance->symbolic = NULL;
    instance->was_short = false;
    isa_use use;
    for (unsigned index = 0; (use = row->operands[index]); index++) {
        const isa_operand *operand = isa_operand_of(use);
        const asm_token *next = matcher.token;
        bool repeats_first = use & ISA_OPTIONAL && index && is_left_out(next, !row->operands[index + 1]);
        if (repeats_first)
            matcher.token = tokens;
        if (!match_operand(&matcher, operand, index)) {
            *mismatch = (asm_mismatch){repeats_first ? next : matcher.token, operand, matcher.reason};
            return false;
        }
        if (repeats_first)
            matcher.token = next;
    }
    const char *reason = row->effects & ISA_CALLS ? asm_check_call(instance) : NULL;
    if (matcher.token->kind == TOKEN_END && !reason)
        return true;
    *mismatch = (asm_mismatch){matcher.token, NULL, matcher.token->kind == TOKEN_END ? reason : NULL};
    return false;
}

uint32_t asm_elastic_operand(isa_op op)
{
    isa_op short_form = isa_rows[op].form & ISA_EXTENDED ? op - 1 : op;
    for (uint32_t i = 0; isa_rows[op].operands[i]; i++) {
        if (isa_rows[short_form].operands[i] != isa_rows[short_form + 1].operands[i])
            return i;
    }
    return NONE;
}

isa_op asm_first_row(assembler *as, asm_keyword *keyword)
{
    encoding encoding = as->encoding;
    if (!(keyword->known_rows >> encoding & 1)) {
        if (!as->mnemonics[encoding].next)
            as->mnemonics[encoding] = isa_index_mnemonics(as->arena, encoding);
        keyword->first_row[encoding] =
            isa_first_row(&as->mnemonics[encoding], keyword->name.text, keyword->name.length);
        keyword->known_rows |= (uint8_t)(1 << encoding);
    }
    return (isa_op)keyword->first_row[encoding];
}

unsigned asm_slot_size(assembler *as)
{
    uint32_t effects = asm_recent(as, 0)->effects;
    return effects & ISA_SHORT_SLOT ? 2 : effects & ISA_LONG_SLOT ? 4 : 0;
}
