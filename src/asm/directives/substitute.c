/* Replaces the parameters in the body of a macro.
 *
 * A parameter is written `\name` or `&name`, and under .altmacro also by its bare name.  `\()` parts it from the text
 * after it, and `\@` is the number of macros invoked so far. */
#include "asm/directives/macro.h"

asm_binding *asm_find_binding(assembler *as, asm_name name)
{
    asm_count_steps(as, as->macros->bindings.count / 4 + 1);
    FOR_EACH (asm_binding, binding, as->macros->bindings) {
        if (binding->name.length == name.length && memcmp(binding->name.text, name.text, name.length) == 0)
            return binding;
    }
    return NULL;
}

static asm_name name_at(const char *at)
{
    return (asm_name){at, (size_t)(asm_skip(at, CHARACTER_IN_NAME) - at)};
}

/* If the name at `at` is bound, appends its value and returns its end, past a `joiner` that follows it. */
static const char *replace_name(assembler *as, const char *at, char joiner)
{
    asm_name name = name_at(at);
    const asm_binding *binding = name.length ? asm_find_binding(as, name) : NULL;
    if (!binding)
        return NULL;
    if (binding->length)
        buffer_append(&as->macros->expansion, as->macros->values.data + binding->start, binding->length);
    at += name.length;
    return at + (*at == joiner || (*at == '&' && as->options.alternate_macros));
}

static const char *replace_escape(assembler *as, const char *at)
{
    buffer *out = &as->macros->expansion;
    if (*at == '@') {
        buffer_decimal(out, as->macros->invocations);
        return at + 1;
    }
    if (*at != '(')
        return replace_name(as, at, '\'');
    const char *end = memchr(at, ')', (size_t)(asm_line_end(at) - at));
    if (end)
        buffer_append(out, at + 1, (size_t)(end - at - 1));
    return end ? end + 1 : NULL;
}

/* Binds each name after LOCAL to a label that no other expansion has.  Returns the end of the list. */
static const char *bind_locals(assembler *as, const char *at)
{
    struct asm_macros *macros = as->macros;
    for (asm_name name; (name = name_at(asm_skip(at, CHARACTER_SPACE))).length; at += *at == ',') {
        size_t start = macros->values.size;
        buffer_printf(&macros->values, ".LL%04x", ++macros->locals);
        PUSH(as->arena, macros->bindings, (asm_binding){name, start, macros->values.size - start});
        at = asm_skip(name.text + name.length, CHARACTER_SPACE);
    }
    return at;
}

static bool starts_statement(const asm_macro *macro, const char *at)
{
    while (at > macro->body.text && asm_is(at[-1], CHARACTER_SPACE))
        at--;
    return at == macro->body.text || at[-1] == '\n' || at[-1] == ';' || at[-1] == ':';
}

static const char *replace_word(assembler *as, const asm_macro *macro, const char *at)
{
    asm_name word = name_at(at);
    if (macro->name && asm_name_is_any_case(word, "local") && starts_statement(macro, at))
        return bind_locals(as, at + word.length);
    const char *end = replace_name(as, at, '\'');
    if (!end)
        buffer_append(&as->macros->expansion, word.text, word.length);
    return end ? end : at + word.length;
}

void asm_substitute(assembler *as, const asm_macro *macro)
{
    buffer *out = &as->macros->expansion;
    unsigned words = as->options.alternate_macros ? CHARACTER_STARTS_NAME : 0;
    const char *end = macro->body.text + macro->body.length;
    for (const char *at = macro->body.text; at < end;) {
        const char *start = at;
        while (at < end && *at != '\\' && *at != '&' && !asm_is(*at, words))
            at++;
        buffer_append(out, start, (size_t)(at - start));
        asm_check_new_text(as, out->size);
        if (at == end)
            break;
        const char *rest = *at == '\\'  ? replace_escape(as, at + 1)
                           : *at == '&' ? replace_name(as, at + 1, '&')
                                        : replace_word(as, macro, at);
        if (!rest)
            buffer_byte(out, (uint8_t)*at);
        at = rest ? rest : at + 1;
    }
    if (!out->size || out->data[out->size - 1] != '\n')
        buffer_byte(out, '\n');
}
