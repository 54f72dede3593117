/* The macros and repeats of the source text: .macro, .rept, .irp and .irpc.  They work on characters, not tokens. */
#include "asm/directives/statement.h"
#include "asm/instructions/memo.h"
#include "asm/values/symbol.h"

enum { PARAMETER_LIMIT = 1000 };

typedef struct parameter {
    asm_name name, fallback, value;
    bool required, takes_rest;
} parameter;

typedef struct asm_macro {
    const char *name;
    asm_name body;
    asm_location origin;
    VECTOR(parameter) parameters;
} macro;

struct asm_macros {
    VECTOR(parameter) arguments; /* of the macro being invoked */
    uint32_t invocations;        /* the value of \@ */
    buffer expansion;
};

static struct asm_macros *macros_of(assembler *as)
{
    if (!as->macros) {
        as->macros = NEW(as->arena, struct asm_macros);
        as->macros->expansion.arena = as->arena;
    }
    return as->macros;
}

static bool opens_repeat(asm_name word)
{
    return asm_name_is_any_case(word, ".rept") || asm_name_is_any_case(word, ".rep") ||
           asm_name_is_any_case(word, ".irp") || asm_name_is_any_case(word, ".irpc");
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

static asm_name read_quoted_argument(assembler *as)
{
    const char *start = as->at + 1;
    as->at = asm_skip_item(as->at);
    if (as->at == start || as->at[-1] != '"')
        asm_fail(as, start - 1, "the string has no closing quote");
    return (asm_name){start, (size_t)(as->at - 1 - start)};
}

/* Whether the spaces from `at` on separate two arguments, rather than lying around an operator within one. */
static bool separates_arguments(const char *at)
{
    char before = at[-1];
    char after = *asm_skip(at, CHARACTER_SPACE);
    if (after == ',' || asm_is(after, CHARACTER_ENDS_STATEMENT))
        return true;
    bool ends_term = asm_is(before, CHARACTER_IN_NAME) || before == '"' || before == '\'' || before == ')';
    return ends_term && (asm_is(after, CHARACTER_IN_NAME) || (after && strchr("\"'\\", after)));
}

static asm_name read_argument(assembler *as)
{
    if (asm_peek(as) == '"')
        return read_quoted_argument(as);
    const char *start = as->at;
    for (uint32_t depth = 0; !asm_is(*as->at, CHARACTER_ENDS_STATEMENT);) {
        char next = *as->at;
        if (!depth && (next == ',' || (asm_is(next, CHARACTER_SPACE) && separates_arguments(as->at))))
            break;
        depth += next == '(' || next == '[';
        depth -= depth && (next == ')' || next == ']');
        as->at = asm_is(next, CHARACTER_SPACE) ? asm_skip(as->at, CHARACTER_SPACE) : asm_skip_item(as->at);
    }
    return (asm_name){start, (size_t)(as->at - start)};
}

static parameter *find_parameter(assembler *as, const macro *macro, asm_name name)
{
    asm_count_steps(as, macro->parameters.count / 4 + 1);
    FOR_EACH (parameter, parameter, macro->parameters) {
        if (parameter->name.length == name.length && memcmp(parameter->name.text, name.text, name.length) == 0)
            return parameter;
    }
    return NULL;
}

static void read_parameter(assembler *as, macro *macro)
{
    const char *start = as->at;
    parameter added = {.name = asm_read_name(as), .fallback = {"", 0}};
    if (find_parameter(as, macro, added.name))
        asm_fail(as, start, "the macro already has a parameter of this name");
    if (macro->parameters.count == PARAMETER_LIMIT)
        asm_fail(as, start, "a macro takes at most %d parameters", PARAMETER_LIMIT);
    if (asm_accept(as, ':')) {
        asm_name qualifier = asm_read_word(as);
        added.required = asm_name_is(qualifier, "req");
        added.takes_rest = asm_name_is(qualifier, "vararg");
        if (!added.required && !added.takes_rest)
            asm_fail(as, qualifier.text, "expected req or vararg");
    }
    if (asm_accept(as, '='))
        added.fallback = read_argument(as);
    PUSH(as->arena, macro->parameters, added);
}

void asm_directive_macro(assembler *as, int unused)
{
    (void)unused;
    asm_name name = asm_read_name(as);
    macro defined = {.name = arena_string(as->arena, name.text, name.length)};
    for (asm_accept(as, ','); !asm_at_end(as); asm_accept(as, ','))
        read_parameter(as, &defined);
    defined.body = read_body(as, true);
    defined.origin = asm_locate(as, defined.body.text);

    asm_keyword *keyword = asm_keyword_named(as, name);
    if (keyword->macro)
        asm_error(as, asm_here(as), "the macro '%s' is already defined", defined.name);
    if (keyword->directive != NONE)
        asm_warn(as, asm_here(as), "%s is a directive, so this macro is ignored", defined.name);
    asm_memo_forget(as);
    keyword->macro = arena_copy(as->arena, &defined, sizeof defined);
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

/* Appends what the text after a backslash stands for, and returns its end. */
static const char *substitute_one(assembler *as, const macro *macro, const char *at, buffer *out)
{
    if (*at == '@') {
        buffer_decimal(out, as->macros->invocations);
        return at + 1;
    }
    if (at[0] == '(' && at[1] == ')')
        return at + 2;
    asm_name name = {at, (size_t)(asm_skip(at, CHARACTER_IN_NAME) - at)};
    const parameter *parameter = find_parameter(as, macro, name);
    if (!parameter) {
        buffer_byte(out, '\\');
        return at;
    }
    buffer_append(out, parameter->value.text, parameter->value.length);
    return at + name.length;
}

/* Appends the macro's body to the expansion, with the values that its parameters now have. */
static void expand(assembler *as, const macro *macro)
{
    buffer *out = &macros_of(as)->expansion;
    const char *end = macro->body.text + macro->body.length;
    for (const char *at = macro->body.text; at < end;) {
        const char *backslash = memchr(at, '\\', (size_t)(end - at));
        buffer_append(out, at, (size_t)((backslash ? backslash : end) - at));
        at = backslash ? substitute_one(as, macro, backslash + 1, out) : end;
        asm_check_new_text(as, out->size);
    }
    if (!out->size || out->data[out->size - 1] != '\n')
        buffer_byte(out, '\n');
}

/* The parameter that `NAME=` chooses, if that comes next. */
static parameter *accept_keyword(assembler *as, const macro *macro)
{
    const char *start = as->at;
    asm_name name = asm_read_word(as);
    if (name.length && !asm_is(*name.text, CHARACTER_DIGIT) && asm_accept(as, '=') && *as->at != '=') {
        parameter *parameter = find_parameter(as, macro, name);
        if (!parameter)
            asm_fail(as, start, "'%s' has no parameter '%.*s'", macro->name, NAME_TEXT(name));
        return parameter;
    }
    as->at = start;
    return NULL;
}

static asm_name read_rest(assembler *as)
{
    const char *start = as->at;
    const char *end = as->at = asm_statement_end(start);
    while (end > start && asm_is(end[-1], CHARACTER_SPACE))
        end--;
    return (asm_name){start, (size_t)(end - start)};
}

void asm_invoke_macro(assembler *as, const macro *definition)
{
    struct asm_macros *macros = macros_of(as);
    macros->arguments.count = 0;
    FOR_EACH (parameter, parameter, definition->parameters)
        PUSH(as->arena, macros->arguments, *parameter);
    macro invoked = *definition;
    invoked.parameters.items = macros->arguments.items;
    const macro *macro = &invoked;
    asm_count_steps(as, macro->parameters.count);
    FOR_EACH (parameter, parameter, macro->parameters)
        parameter->value.length = 0;
    for (uint32_t position = 0; !asm_at_end(as); asm_accept(as, ',')) {
        parameter *parameter = accept_keyword(as, macro);
        if (!parameter && position == macro->parameters.count)
            asm_fail(as, as->at, "too many arguments for '%s'", macro->name);
        parameter = parameter ? parameter : &macro->parameters.items[position++];
        parameter->value = parameter->takes_rest ? read_rest(as) : read_argument(as);
    }
    FOR_EACH (parameter, parameter, macro->parameters) {
        if (!parameter->value.length && parameter->required)
            asm_fail(as, as->statement, "'%s' needs a value for '%.*s'", macro->name, NAME_TEXT(parameter->name));
        if (!parameter->value.length)
            parameter->value = parameter->fallback;
    }
    as->macros->expansion.size = 0;
    expand(as, macro);
    as->macros->invocations++;
    asm_push_expansion(as, &as->macros->expansion, macro->body, macro->origin, macro->name);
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

void asm_directive_iterate(assembler *as, int by_character)
{
    parameter variable = {.name = asm_read_name(as), .value = {"", 0}};
    macro loop = {.parameters = {&variable, 1, 1}};
    asm_accept(as, ',');
    const char *values = as->at;
    loop.body = read_body(as, false);
    loop.origin = asm_locate(as, loop.body.text);
    const char *resume = as->at;

    macros_of(as)->expansion.size = 0;
    as->at = values;
    if (asm_at_end(as))
        expand(as, &loop);
    for (; !asm_at_end(as); asm_accept(as, ',')) {
        asm_name value = read_argument(as);
        for (size_t i = 0; i < (by_character ? value.length : 1); i++) {
            variable.value = by_character ? (asm_name){value.text + i, 1} : value;
            expand(as, &loop);
        }
    }
    as->at = resume;
    if (as->macros->expansion.size)
        asm_push_expansion(as, &as->macros->expansion, loop.body, loop.origin, NULL);
}

void asm_directive_stray_end(assembler *as, int unused)
{
    (void)unused;
    asm_warn(as, asm_here(as), "this ends no macro or repeat, and is ignored");
}
