/* Parses types.  A named type is parsed from its definition when it is first needed. */
#include "llvm/text/text.h"

bool text_address_space(text_reader *text)
{
    if (!text_accept_word(&text->lexer, "addrspace"))
        return false;
    text_expect(&text->lexer, '(');
    uint64_t space = text_expect_unsigned(&text->lexer);
    text_expect(&text->lexer, ')');
    return space;
}

/* With typed pointers, a definition may mention a type that holds it, as long as it only points there.  That shows
 * after the mention, so a member is first read without entering any definition. */
static type_id read_member(text_reader *text)
{
    if (!text->is_defining_type || text->is_probing_type)
        return text_type(text);
    const char *start = text->lexer.token.start;
    text->is_probing_type = true;
    type_id type = text_type(text);
    text->is_probing_type = false;
    if (type != LLVM_OPAQUE)
        return type;
    text_seek(&text->lexer, start);
    return text_type(text);
}

static type_id read_named(text_reader *text)
{
    text_named_type *named = &text->types.items[text_expect_name(text, &text->type_names, TOKEN_LOCAL)];
    if (named->state != TYPE_UNREAD || text->is_probing_type)
        return named->state == TYPE_READ ? named->type : LLVM_OPAQUE;
    const char *resume = text->lexer.token.start;
    bool was_defining = text->is_defining_type;
    named->state = TYPE_BEING_READ;
    text->is_defining_type = true;
    text_seek(&text->lexer, named->definition);
    named->type = text_at_word(&text->lexer, "opaque") ? LLVM_OPAQUE : text_type(text);
    named->state = TYPE_READ;
    text->is_defining_type = was_defining;
    text_seek(&text->lexer, resume);
    return named->type;
}

static type_id read_structure(text_reader *text, bool is_packed)
{
    uint32_t base = text->members.count;
    FOR_EACH_ITEM (&text->lexer, '}') {
        type_id member = read_member(text);
        PUSH(text->arena, text->members, member);
    }
    if (is_packed)
        text_expect(&text->lexer, '>');
    uint32_t count = text->members.count - base;
    text->members.count = base;
    return llvm_structure_type(text->reader, text->members.items + base, count, is_packed);
}

static type_id read_sequence(text_reader *text, int closing)
{
    text_lexer *lexer = &text->lexer;
    bool is_scalable = closing == '>' && text_accept_word(lexer, "vscale") && text_accept_word(lexer, "x");
    uint64_t count = text_expect_unsigned(lexer);
    text_expect_word(lexer, "x");
    type_id element = read_member(text);
    text_expect(lexer, closing);
    if (closing == ']')
        return llvm_array_type(text->reader, element, count);
    return is_scalable ? LLVM_SCALABLE : llvm_vector_type(lexer->site, element, count);
}

bool text_accept_integer_type(text_reader *text, type_id *type)
{
    text_token digits = text->lexer.token;
    if (digits.kind != TOKEN_WORD || digits.text.text[0] != 'i' || digits.text.length == 1)
        return false;
    digits.text = (llvm_string){digits.text.text + 1, digits.text.length - 1};
    uint64_t width;
    if (!text_is_numbered(&digits, &width))
        return false;
    *type = llvm_integer_type(text->lexer.site, width);
    text_advance(&text->lexer);
    return true;
}

static type_id read_plain_type(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    type_id type;
    if (text_accept_word(lexer, "ptr"))
        return text_address_space(text) ? LLVM_ADDRESS_SPACE : text->reader->pointer;
    if (text_accept_integer_type(text, &type) || text_accept_keyword(text, KEYWORD_TYPE, &type))
        return type;
    if (lexer->token.kind == TOKEN_LOCAL)
        return read_named(text);
    if (text_accept(lexer, '{'))
        return read_structure(text, false);
    if (text_accept(lexer, '['))
        return read_sequence(text, ']');
    if (text_accept(lexer, '<'))
        return text_accept(lexer, '{') ? read_structure(text, true) : read_sequence(text, '>');
    if (!text_accept_word(lexer, "target"))
        text_expected(lexer, "a type");
    text_skip(lexer);
    return LLVM_FOREIGN;
}

static void read_signature(text_reader *text, type_id result, llvm_signature *signature)
{
    index_vector parameters = {0};
    *signature = (llvm_signature){.result = result};
    FOR_EACH_ITEM (&text->lexer, ')') {
        if (text_accept_word(&text->lexer, "...")) {
            signature->is_variadic = true;
        } else {
            type_id parameter = text_type(text);
            PUSH(text->scratch, parameters, parameter);
        }
    }
    signature->count = parameters.count;
    signature->parameters = parameters.items;
}

type_id text_type_or_signature(text_reader *text, llvm_signature *signature)
{
    text_lexer *lexer = &text->lexer;
    text_descend(text);
    type_id type = read_plain_type(text);
    signature->count = NONE;
    for (;;) {
        if (text_accept(lexer, '(')) {
            read_signature(text, type, signature);
            type = LLVM_FUNCTION;
        } else if (lexer->token.kind == '*' || text_at_word(lexer, "addrspace")) {
            type = text_address_space(text) ? LLVM_ADDRESS_SPACE : text->reader->pointer;
            signature->count = NONE;
            text_expect(lexer, '*');
        } else {
            text->depth--;
            return type;
        }
    }
}

type_id text_type(text_reader *text)
{
    llvm_signature unused;
    return text_type_or_signature(text, &unused);
}

type_id text_value_type(text_reader *text)
{
    llvm_site start = *text->lexer.site;
    return llvm_value_type(&start, text_type(text));
}
