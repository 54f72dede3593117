/* Reads .if and its kin.  A branch that is not taken is skimmed at once, so the main loop never asks whether it is in
 * one. */
#include "asm/directives/macro.h"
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
        } else if ((asm_name_is_any_case(word, ".endif") || asm_name_is_any_case(word, ".endc")) && !depth--) {
            as->conditions.count--;
            return;
        } else if (!depth && wants_branch) {
            if (asm_name_is_any_case(word, ".else") || asm_name_is_any_case(word, ".elsec") ||
                (asm_name_is_any_case(word, ".elseif") && asm_read_constant(as)))
                return;
        }
    }
    asm_error(as, POP(as->conditions).location, "this conditional has no .endif");
    as->statement = as->end - 1;
}

/* This comes before the condition is read, so that a wrong one still has its .else and .endif. */
static void open_conditional(assembler *as)
{
    as->has_guessed = false;
    PUSH(as->arena, as->conditions, (asm_condition){asm_here(as), false});
}

static void choose_branch(assembler *as, bool holds)
{
    asm_expect_end(as);
    LAST(as->conditions).takes_all = as->prelude && as->has_guessed;
    if (!holds && !LAST(as->conditions).takes_all)
        skip_branches(as, true);
}

void asm_directive_if(assembler *as, int signs)
{
    open_conditional(as);
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    asm_result result = asm_read_now(as);
    if (!asm_is_constant(result))
        asm_error(as, asm_locate(as, start), "the condition is not known at this point");
    int sign = result.number < 0 ? WHEN_NEGATIVE : result.number ? WHEN_POSITIVE : WHEN_ZERO;
    choose_branch(as, signs & sign);
}

void asm_directive_if_defined(assembler *as, int wanted)
{
    open_conditional(as);
    const asm_symbol *symbol = asm_find_symbol(as, asm_read_name(as));
    as->has_guessed = !symbol || symbol->kind == KIND_UNDEFINED;
    choose_branch(as, (symbol && symbol->kind != KIND_UNDEFINED && symbol->kind != KIND_REGISTER) == wanted);
}

void asm_directive_if_blank(assembler *as, int wanted)
{
    open_conditional(as);
    bool blank = asm_at_end(as);
    as->at = asm_statement_end(as->at);
    choose_branch(as, blank == wanted);
}

/* Text up to the separator or the end of the statement, without needless spaces and any single quotes around it. */
static asm_name read_text(assembler *as, char separator)
{
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    const char *end = *start == '\'' ? memchr(start + 1, '\'', (size_t)(asm_line_end(start) - start)) : NULL;
    if (end) {
        as->at = end + 1;
        return (asm_name){start + 1, (size_t)(end - start - 1)};
    }
    buffer text = {.arena = as->arena};
    asm_read_squeezed(as, separator, &text);
    return (asm_name){text.size ? (const char *)text.data : "", text.size};
}

void asm_directive_if_same(assembler *as, int wanted)
{
    open_conditional(as);
    asm_name left = read_text(as, ',');
    asm_expect(as, ',');
    asm_name right = read_text(as, '\n');
    choose_branch(as, (left.length == right.length && memcmp(left.text, right.text, left.length) == 0) == wanted);
}

void asm_directive_if_same_string(assembler *as, int wanted)
{
    open_conditional(as);
    const char *left = asm_read_string(as);
    asm_expect(as, ',');
    choose_branch(as, (strcmp(left, asm_read_string(as)) == 0) == wanted);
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
