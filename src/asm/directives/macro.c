/* Reads the definitions and the invocations of macros, and the repeats .rept, .irp and .irpc. */
#include "asm/directives/macro.h"

#include "asm/instructions/memo.h"
#include "asm/values/symbol.h"

enum { PARAMETER_LIMIT = 1000 };

/* Empties the scratch space for a new expansion. */
static struct asm_macros *start_expansion(assembler *as)
{
    if (!as->macros) {
        as->macros = NEW(as->arena, struct asm_macros);
        as->macros->values.arena = as->macros->expansion.arena = as->arena;
    }
    as->macros->bindings.count = 0;
    as->macros->values.size = as->macros->expansion.size = 0;
    return as->macros;
}

static bool opens_repeat(asm_name word)
{
    static const char *const openers[] = {".rept", ".rep", ".irp", ".irpc", ".irep", ".irepc"};
    for (size_t i = 0; i < COUNT_OF(openers); i++) {
        if (asm_name_is_any_case(word, openers[i]))
            return true;
    }
    return false;
}

/* Skims from the end of the current statement past the matching .endm or .endr, and returns what lies between. */
static asm_name read_body(assembler *as, bool is_macro)
{
    const char *closer = is_macro ? ".endm" : ".endr";
    const char *statement = as->statement;
    const char *start = as->at = asm_statement_end(as->at);
    uint32_t depth = 0;
    for (asm_name word; asm_skim_statement(as, &word);) {
        if (is_macro ? asm_name_is_any_case(word, ".macro") : opens_repeat(word)) {
            depth++;
        } else if (asm_name_is_any_case(word, closer) && !depth--) {
            const char *end = word.text;
            while (asm_is(end[-1], CHARACTER_SPACE))
                end--;
            as->statement = statement;
            return (asm_name){start, (size_t)(end - start)};
        }
    }
    asm_give_up(as, asm_locate(as, statement), "this has no %s", closer);
}

static void read_parameter(assembler *as, asm_macro *macro)
{
    const char *start = as->at;
    asm_parameter added = {.name = asm_read_name(as)};
    if (asm_find_binding(as, added.name))
        asm_fail(as, start, "the macro already has a parameter of this name");
    if (macro->parameters.count == PARAMETER_LIMIT)
        asm_fail(as, start, "a macro takes at most %d parameters", PARAMETER_LIMIT);
    if (asm_accept(as, ':')) {
        asm_name qualifier = asm_read_word(as);
        added.is_required = asm_name_is(qualifier, "req");
        added.takes_rest = asm_name_is(qualifier, "vararg");
        if (!added.is_required && !added.takes_rest)
            asm_fail(as, qualifier.text, "expected req or vararg");
    }
    buffer fallback = {.arena = as->arena};
    if (asm_accept(as, '='))
        asm_read_argument(as, &fallback);
    added.fallback = (asm_name){(const char *)fallback.data, fallback.size};
    PUSH(as->arena, macro->parameters, added);
    PUSH(as->arena, as->macros->bindings, (asm_binding){.name = added.name});
}

void asm_define_macro(assembler *as, asm_name name)
{
    asm_macro *macro = NEW(as->arena, asm_macro);
    macro->name = arena_string(as->arena, name.text, name.length);
    start_expansion(as);
    for (asm_accept(as, ','); !asm_at_end(as); asm_accept(as, ','))
        read_parameter(as, macro);
    macro->body = read_body(as, true);
    macro->origin = asm_locate(as, macro->body.text);

    asm_keyword *keyword = asm_keyword_named(as, name);
    if (keyword->macro)
        asm_error(as, asm_here(as), "the macro '%s' is already defined", macro->name);
    if (keyword->directive != NONE)
        asm_warn(as, asm_here(as), "%s is a directive, so this macro is ignored", macro->name);
    asm_memo_forget(as);
    keyword->macro = macro;
}

void asm_directive_macro(assembler *as, int unused)
{
    (void)unused;
    asm_define_macro(as, asm_read_name(as));
}

void asm_directive_purge(assembler *as, int unused)
{
    (void)unused;
    do {
        asm_keyword *keyword = asm_keyword_named(as, asm_read_name(as));
        if (!keyword->macro)
            asm_warn(as, asm_here(as), "there is no macro '%.*s'", NAME_TEXT(keyword->name));
        keyword->macro = NULL;
    } while (asm_accept(as, ','));
}

void asm_directive_alternate(assembler *as, int is_on)
{
    as->options.alternate_macros = is_on;
}

/* The index of the parameter that `NAME=` chooses, if that comes next; otherwise NONE. */
static uint32_t accept_keyword(assembler *as, const asm_macro *macro)
{
    const char *start = as->at;
    asm_name name = asm_read_word(as);
    if (name.length && !asm_is(*name.text, CHARACTER_DIGIT) && !as->options.alternate_macros && asm_accept(as, '=') &&
        *as->at != '=') {
        const asm_binding *binding = asm_find_binding(as, name);
        if (!binding)
            asm_fail(as, start, "'%s' has no parameter '%.*s'", macro->name, NAME_TEXT(name));
        return (uint32_t)(binding - as->macros->bindings.items);
    }
    as->at = start;
    return NONE;
}

static void read_arguments(assembler *as, const asm_macro *macro)
{
    buffer *values = &as->macros->values;
    for (uint32_t position = 0; !asm_at_end(as); asm_accept(as, ',')) {
        uint32_t index = accept_keyword(as, macro);
        if (index == NONE && position == macro->parameters.count)
            asm_fail(as, as->at, "too many arguments for '%s'", macro->name);
        index = index == NONE ? position++ : index;
        asm_binding *binding = &as->macros->bindings.items[index];
        binding->start = values->size;
        if (macro->parameters.items[index].takes_rest)
            asm_read_squeezed(as, '\n', values);
        else
            asm_read_argument(as, values);
        binding->length = values->size - binding->start;
    }
}

void asm_invoke_macro(assembler *as, const asm_macro *macro)
{
    struct asm_macros *macros = start_expansion(as);
    asm_count_steps(as, macro->parameters.count);
    FOR_EACH (const asm_parameter, parameter, macro->parameters)
        PUSH(as->arena, macros->bindings, (asm_binding){.name = parameter->name});
    read_arguments(as, macro);
    for (uint32_t i = 0; i < macro->parameters.count; i++) {
        const asm_parameter *parameter = &macro->parameters.items[i];
        asm_binding *binding = &macros->bindings.items[i];
        if (!binding->length && parameter->is_required)
            asm_fail(as, as->statement, "'%s' needs a value for '%.*s'", macro->name, NAME_TEXT(parameter->name));
        if (!binding->length && parameter->fallback.length) {
            *binding = (asm_binding){parameter->name, macros->values.size, parameter->fallback.length};
            buffer_append(&macros->values, parameter->fallback.text, parameter->fallback.length);
        }
    }
    asm_substitute(as, macro);
    macros->invocations++;
    asm_push_expansion(as, &macros->expansion, macro->body, macro->origin, macro->name);
}

void asm_directive_exit_macro(assembler *as, int unused)
{
    (void)unused;
    if (!asm_leave_expansion(as))
        asm_warn(as, asm_here(as), ".exitm is outside any macro, and is ignored");
}

void asm_directive_repeat(assembler *as, int unused)
{
    (void)unused;
    int64_t count = asm_read_constant(as);
    asm_expect_end(as);
    asm_name body = read_body(as, false);
    if (count < 0)
        asm_error(as, asm_here(as), "the count is negative");
    else
        asm_push_repeat(as, body, (uint64_t)count);
}

static void iterate_over_arguments(assembler *as, const asm_macro *loop)
{
    struct asm_macros *macros = as->macros;
    for (; !asm_at_end(as); asm_accept(as, ',')) {
        macros->values.size = 0;
        asm_read_argument(as, &macros->values);
        macros->bindings.items[0].length = macros->values.size;
        asm_substitute(as, loop);
    }
}

/* Spaces count only within quotes, but commas always do. */
static void iterate_over_characters(assembler *as, const asm_macro *loop)
{
    struct asm_macros *macros = as->macros;
    asm_binding *binding = macros->bindings.items;
    while (!asm_at_end(as)) {
        if (*as->at == '"')
            asm_read_argument(as, &macros->values);
        else
            buffer_byte(&macros->values, (uint8_t)*as->at++);
    }
    for (binding->length = 1; binding->start < macros->values.size; binding->start++)
        asm_substitute(as, loop);
}

void asm_directive_iterate(assembler *as, int by_character)
{
    struct asm_macros *macros = start_expansion(as);
    asm_name variable = asm_read_name(as);
    PUSH(as->arena, macros->bindings, (asm_binding){.name = variable});
    asm_accept(as, ',');
    const char *values = as->at;
    asm_macro loop = {.body = read_body(as, false)};
    loop.origin = asm_locate(as, loop.body.text);
    const char *resume = as->at;

    as->at = values;
    if (asm_at_end(as))
        asm_substitute(as, &loop);
    else
        (by_character ? iterate_over_characters : iterate_over_arguments)(as, &loop);
    as->at = resume;
    if (macros->expansion.size)
        asm_push_expansion(as, &macros->expansion, loop.body, loop.origin, NULL);
}

void asm_directive_stray_end(assembler *as, int unused)
{
    (void)unused;
    asm_warn(as, asm_here(as), "this ends no macro or repeat, and is ignored");
}
