/* Looks up keywords, and keeps the symbol tables for the names of globals, types, local values and labels. */
#include <inttypes.h>

#include "llvm/text/text.h"

static const struct {
    char name[40];
    text_keyword keyword;
} keywords[] = {
#define KEYWORD(name, class, value) {name, {KEYWORD_##class, value}},
#define ATTRIBUTE(id, code, name, passing, flags) KEYWORD(name, ATTRIBUTE, code)
#define IGNORED_ATTRIBUTE(code, name) KEYWORD(name, ATTRIBUTE, code)
#define REFUSED_ATTRIBUTE(code, name) KEYWORD(name, ATTRIBUTE, code)
#define DWARF(name, value) KEYWORD(#name, DEBUG, value)
#include "ir/dwarf.def"
#include "llvm/text/keywords.def"
#include "llvm/vocabulary.def"
#undef DWARF
#undef KEYWORD
};

void text_load_keywords(text_reader *text)
{
    for (uint32_t i = 0; i < COUNT_OF(keywords); i++)
        name_map_entry(&text->keywords, text->arena, keywords[i].name, strlen(keywords[i].name))->value = i;
}

text_keyword text_keyword_here(const text_reader *text)
{
    const text_token *token = &text->lexer.token;
    uint32_t index =
        token->kind == TOKEN_WORD ? name_map_find(&text->keywords, token->text.text, token->text.length) : NONE;
    return index == NONE ? (text_keyword){KEYWORD_NONE, 0} : keywords[index].keyword;
}

bool text_accept_keyword(text_reader *text, keyword_class class, uint32_t *value)
{
    text_keyword keyword = text_keyword_here(text);
    if (keyword.class != class)
        return false;
    *value = keyword.value;
    text_advance(&text->lexer);
    return true;
}

void text_descend(text_reader *text)
{
    if (++text->depth > LLVM_NESTING_LIMIT)
        llvm_fail(text->lexer.site, "types or metadata are nested more than %d deep", LLVM_NESTING_LIMIT);
}

void text_fail_at(text_reader *text, const text_token *name, const char *cause)
{
    text->lexer.site->at = name->start;
    llvm_fail(text->lexer.site, "'%.*s%.*s' %s", name->kind != TOKEN_LABEL, name->start, LLVM_QUOTED(name->text),
              cause);
}

uint32_t *text_name_slot(text_names *names, arena *arena, const text_token *name)
{
    uint64_t number;
    llvm_string key = text_unescape(arena, name);
    name_map *map = text_is_numbered(name, &number) ? &names->numbered : &names->named;
    return &name_map_entry(map, arena, key.text, key.length)->value;
}

void text_define_name(text_reader *text, text_names *names, const text_token *name, uint32_t index)
{
    uint32_t *slot = text_name_slot(names, text->arena, name);
    if (*slot != NONE)
        text_fail_at(text, name, "is defined twice");
    *slot = index;
}

uint32_t text_expect_name(text_reader *text, text_names *names, int kind)
{
    text_token name = text_expect(&text->lexer, kind);
    uint32_t index = *text_name_slot(names, text->arena, &name);
    if (index == NONE)
        text_fail_at(text, &name, "is not defined");
    return index;
}

uint32_t text_local_index(text_reader *text, text_locals *locals, const text_token *name)
{
    arena *arena = text->keeps_locals ? text->arena : text->scratch;
    uint64_t number;
    uint32_t *slot;
    if (text_is_numbered(name, &number) && number < locals->small_limit) {
        while (locals->small_numbers.count <= number)
            PUSH(arena, locals->small_numbers, NONE);
        slot = &locals->small_numbers.items[number];
    } else {
        slot = text_name_slot(&locals->names, arena, name);
    }
    if (*slot == NONE) {
        *slot = locals->list.count;
        PUSH(arena, locals->list, (text_local){.value = NONE, .first_use = name->start});
    }
    return *slot;
}

static text_local *local_named(text_reader *text, const text_token *name)
{
    uint32_t index = text_local_index(text, text->locals, name);
    return &text->locals->list.items[index];
}

ir_value text_use_local(text_reader *text, type_id type, bool is_for_phi)
{
    text_token name = text_expect(&text->lexer, TOKEN_LOCAL);
    if (!text->locals || text->builder.constant_depth)
        text_fail_at(text, &name, "is not a constant");
    text_local *local = local_named(text, &name);
    if (local->is_label)
        text_fail_at(text, &name, "is a label, not a value");
    if (local->value == NONE)
        local->value = llvm_forward_reference(&text->builder, type);
    if (llvm_type_of(&text->builder, local->value) != type)
        text_fail_at(text, &name, "has another type than is expected here");
    text->builder.has_early_use |= !local->is_defined && !is_for_phi;
    return local->value;
}

uint32_t text_use_label(text_reader *text)
{
    text_token name = text_expect(&text->lexer, TOKEN_LOCAL);
    text_local *local = local_named(text, &name);
    if (!local->is_label && local->value != NONE)
        text_fail_at(text, &name, "is a value, not a label");
    local->is_label = true;
    return (uint32_t)(local - text->locals->list.items);
}

void text_define_local(text_reader *text, const text_token *name, uint32_t value, bool is_label)
{
    text_token implicit = {.kind = TOKEN_LABEL, .start = text->lexer.token.start};
    if (!name) {
        implicit.text.text = arena_printf(text->arena, "%" PRIu64, text->locals->next_number);
        implicit.text.length = strlen(implicit.text.text);
        name = &implicit;
    }
    text_local *local = local_named(text, name);
    uint64_t number;
    if (local->is_defined)
        text_fail_at(text, name, "is defined twice");
    if (text_is_numbered(name, &number))
        text->locals->next_number = number + 1;
    if (is_label ? local->value != NONE : local->is_label)
        text_fail_at(text, name, "is used both as a label and as a value");
    if (local->value != NONE) {
        if (llvm_type_of(&text->builder, local->value) != llvm_type_of(&text->builder, value))
            text_fail_at(text, name, "has been used with another type");
        llvm_resolve(&text->builder, local->value, value);
    }
    *local = (text_local){.value = value, .is_defined = true, .is_label = is_label};
}
