/* Parses attributes, attribute groups and calling conventions in textual IR. */
#include "llvm/text/text.h"

/* Gives memory(...) as bitcode does, though with all kinds of memory after the first two as one. */
static uint64_t read_memory_effects(text_lexer *lexer)
{
    enum { READS = 1, WRITES = 2, ARGUMENTS = 1, INACCESSIBLE = 1 << 2, OTHER = 1 << 4 };
    uint64_t effects = 0;
    text_expect(lexer, '(');
    FOR_EACH_ITEM (lexer, ')') {
        llvm_string kind = lexer->token.text;
        uint64_t kinds = !text_accept(lexer, TOKEN_LABEL)          ? ARGUMENTS | INACCESSIBLE | OTHER
                         : llvm_string_is(kind, "argmem")          ? ARGUMENTS
                         : llvm_string_is(kind, "inaccessiblemem") ? INACCESSIBLE
                                                                   : OTHER;
        if (!text_at_word(lexer, "none"))
            effects |=
                kinds * ((text_at_word(lexer, "write") ? 0 : READS) | (text_at_word(lexer, "read") ? 0 : WRITES));
        text_expect(lexer, TOKEN_WORD);
    }
    return effects;
}

/* Gives 0 for captures(none), as bitcode does. */
static uint64_t read_captures(text_lexer *lexer)
{
    bool may_capture = false;
    text_expect(lexer, '(');
    FOR_EACH_ITEM (lexer, ')') {
        text_accept(lexer, TOKEN_LABEL);
        may_capture |= !text_at_word(lexer, "none");
        text_expect(lexer, TOKEN_WORD);
    }
    return may_capture;
}

/* Packs the numbers of the two arguments as bitcode does. */
static uint64_t read_allocation_size(text_lexer *lexer)
{
    text_expect(lexer, '(');
    uint64_t size = text_expect_unsigned(lexer);
    uint32_t count = text_accept(lexer, ',') ? (uint32_t)text_expect_unsigned(lexer) : NONE;
    text_expect(lexer, ')');
    return size << 32 | count;
}

static uint64_t read_argument(text_reader *text, uint32_t code)
{
    text_lexer *lexer = &text->lexer;
    if (code == ATTRIBUTE_MEMORY)
        return read_memory_effects(lexer);
    if (code == ATTRIBUTE_CAPTURES)
        return read_captures(lexer);
    if (code == ATTRIBUTE_ALLOCSIZE)
        return read_allocation_size(lexer);
    bool takes_number = code == ATTRIBUTE_ALIGN || code == ATTRIBUTE_DEREFERENCEABLE || code == ATTRIBUTE_ALIGNSTACK;
    if (takes_number || code == ATTRIBUTE_BYVAL || code == ATTRIBUTE_ELEMENTTYPE) {
        bool is_bracketed = !text_accept(lexer, '=') && text_accept(lexer, '(');
        uint64_t value = takes_number ? text_expect_unsigned(lexer) : text_type(text);
        if (is_bracketed)
            text_expect(lexer, ')');
        return value;
    }
    if (lexer->token.kind == '(' || text_accept(lexer, '='))
        text_skip(lexer);
    return 0;
}

static bool accept_attribute(text_reader *text, llvm_attribute_set *set)
{
    text_lexer *lexer = &text->lexer;
    if (lexer->token.kind == TOKEN_STRING) {
        ir_property property = {llvm_c_string(lexer->site, text->arena, text_expect_string(lexer, text->arena)), ""};
        if (text_accept(lexer, '='))
            property.value = llvm_c_string(lexer->site, text->arena, text_expect_string(lexer, text->arena));
        PUSH(text->arena, set->properties.list, property);
        return true;
    }
    llvm_site start = *lexer->site;
    uint32_t code;
    if (!text_accept_keyword(text, KEYWORD_ATTRIBUTE, &code))
        return false;
    llvm_add_attribute(&start, set, code, read_argument(text, code));
    return true;
}

ir_passing text_parameter_attributes(text_reader *text)
{
    llvm_attribute_set set = {0};
    while (accept_attribute(text, &set))
        continue;
    return llvm_passing(text->lexer.site, &set);
}

static bool accept_group(text_reader *text, llvm_attribute_set *set)
{
    uint64_t number;
    const text_token *token = &text->lexer.token;
    if (token->kind != TOKEN_HASH || !text_is_numbered(token, &number))
        return false;
    /* LLVM takes a group that is not defined for an empty one. */
    uint32_t index = *text_name_slot(&text->group_names, text->arena, token);
    text_advance(&text->lexer);
    if (index >= text->groups.count)
        return true;
    const llvm_attributes *group = &text->groups.items[index];
    set->flags |= group->flags;
    if (group->properties && !text->locals) {
        FOR_EACH (const ir_property, property, group->properties->list)
            PUSH(text->arena, set->properties.list, *property);
    }
    return true;
}

void text_function_attributes(text_reader *text, llvm_attributes *attributes, uint64_t *alignment)
{
    llvm_attribute_set set = {0};
    while (accept_group(text, &set) || accept_attribute(text, &set))
        continue;
    attributes->flags = set.flags;
    attributes->properties = llvm_share_properties(text->reader, &set.properties);
    if (alignment)
        *alignment = set.alignment;
}

void text_result_attributes(text_reader *text, llvm_attributes *attributes)
{
    text_lexer *lexer = &text->lexer;
    llvm_string word = lexer->token.text;
    uint32_t convention;
    if (text_accept_word(lexer, "cc"))
        llvm_check_convention(lexer->site, text_expect_unsigned(lexer));
    else if (!text_accept_keyword(text, KEYWORD_CONVENTION, &convention) && lexer->token.kind == TOKEN_WORD &&
             word.length > 2 && memcmp(word.text + word.length - 2, "cc", 2) == 0)
        llvm_fail(lexer->site, "the calling convention '%.*s' is not supported", LLVM_QUOTED(word));
    attributes->result.flags = text_parameter_attributes(text).flags & LLVM_RESULT_PASSING;
}
