/* Conditionals.  A branch that is not taken is skimmed at once, so the main loop never asks whether it is in one. */
#include "asm/directives/statement.h"
#include "asm/values/symbol.h"

static bool opens_conditional(asm_name word)
{
    return word.length >= 3 && asm_name_is_any_case((asm_name){word.text, 3}, ".if");
}

/* Skims to the .endif of the innermost conditional, or, if `wants_branch`, to an earlier branch that is taken. */
static void skip_branches(assembler *as, bool wants_branch)
{
    uint32_t depth = 0;
    for (asm_name word; asm_skim_statement(as, &word);) {
        if (opens_conditional(word)) {
            depth++;
        } else if (asm_name_is_any_case(word, ".endif") && !depth--) {
            as->conditions.count--;
            return;
        } else if (!depth && wants_branch) {
            if (asm_name_is_any_case(word, ".else") || (asm_name_is_any_case(word, ".elseif") && asm_read_constant(as)))
                return;
        }
    }
    asm_error(as, POP(as->conditions).location, "this conditional has no .endif");
    as->statement = as->end - 1;
}

static void open_conditional(assembler *as, bool holds)
{
    asm_expect_end(as);
    bool takes_all = as->is_quiet && as->prelude && as->has_guessed;
    as->has_guessed = false;
    PUSH(as->arena, as->conditions, (asm_condition){asm_here(as), takes_all});
    if (!holds && !takes_all)
        skip_branches(as, true);
}

void asm_directive_if(assembler *as, int signs)
{
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    asm_result result = asm_evaluate(as, asm_read_value(as));
    if (!asm_is_constant(result))
        asm_error(as, asm_locate(as, start), "the condition is not known at this point");
    int sign = result.number < 0 ? WHEN_NEGATIVE : result.number ? WHEN_POSITIVE : WHEN_ZERO;
    open_conditional(as, signs & sign);
}

void asm_directive_if_defined(assembler *as, int wanted)
{
    const asm_symbol *symbol = asm_find_symbol(as, asm_read_name(as));
    as->has_guessed = !symbol || symbol->kind == KIND_UNDEFINED;
    open_conditional(as, (symbol && symbol->kind != KIND_UNDEFINED && symbol->kind != KIND_REGISTER) == wanted);
}

void asm_directive_if_blank(assembler *as, int wanted)
{
    bool blank = asm_at_end(as);
    as->at = asm_statement_end(as->at);
    open_conditional(as, blank == wanted);
}

/* Text up to the separator or the end of the statement, without the spaces and any single quotes around it. */
static asm_name read_text(assembler *as, char separator)
{
    bool quoted = asm_accept(as, '\'');
    const char *start = as->at;
    while (quoted ? *as->at != '\'' && *as->at != '\n'
                  : *as->at != separator && !asm_is(*as->at, CHARACTER_ENDS_STATEMENT))
        as->at = *as->at == '"' ? asm_skip_item(as->at) : as->at + 1;
    const char *end = as->at;
    if (quoted)
        asm_expect(as, '\'');
    while (!quoted && end > start && asm_is(end[-1], CHARACTER_SPACE))
        end--;
    return (asm_name){start, (size_t)(end - start)};
}

void asm_directive_if_same(assembler *as, int wanted)
{
    asm_name left = read_text(as, ',');
    asm_expect(as, ',');
    asm_name right = read_text(as, '\n');
    open_conditional(as, (left.length == right.length && memcmp(left.text, right.text, left.length) == 0) == wanted);
}

void asm_directive_if_same_string(assembler *as, int wanted)
{
    const char *left = asm_read_string(as);
    asm_expect(as, ',');
    open_conditional(as, (strcmp(left, asm_read_string(as)) == 0) == wanted);
}

static void expect_open_conditional(assembler *as)
{
    if (!as->conditions.count)
        asm_fail(as, as->statement, "no conditional is open");
}

/* The main loop comes to this only at the end of a branch that was taken. */
void asm_directive_else(assembler *as, int unused)
{
    (void)unused;
    expect_open_conditional(as);
    if (LAST(as->conditions).takes_all)
        asm_directive_ignore(as, 0);
    else
        skip_branches(as, false);
}

void asm_directive_endif(assembler *as, int unused)
{
    (void)unused;
    expect_open_conditional(as);
    as->conditions.count--;
}
