/* Reads statements one by one, and hands each to its directive, macro or instruction.  An error abandons only its own
 * statement. */
#include "asm/directives/statement.h"
#include "asm/expansions/expand.h"
#include "asm/instructions/lines.h"
#include "asm/instructions/memo.h"
#include "asm/text/file.h"

#include "mc/frames.h"

static const struct {
    const char *name;
    void (*read)(assembler *as, int argument);
    int argument;
} directives[] = {
#define DIRECTIVE(name, function, argument) {name, asm_directive_##function, argument},
#include "asm/directives/directives.def"
#undef DIRECTIVE
};

void asm_start_statements(assembler *as)
{
    as->keywords = NEW(as->arena, struct asm_keywords);
    as->expansion = NEW(as->arena, struct asm_expansion);
    if (as->prelude) {
        as->next_pseudo = as->prelude->next_pseudo;
        memcpy(as->mnemonics, as->prelude->mnemonics, sizeof as->mnemonics);
        return;
    }
    for (uint32_t i = 0; i < COUNT_OF(directives); i++)
        asm_keyword_named(as, (asm_name){directives[i].name, strlen(directives[i].name)})->directive = i;
    asm_start_pseudos(as);
}

/* Reads `= value` or `== formula`. */
static void read_assignment(assembler *as, asm_name name)
{
    as->at++;
    if (*as->at == '=') {
        as->at++;
        asm_assign_formula(as, name);
    } else {
        asm_assign(as, name, true);
    }
    asm_expect_end(as);
}

/* A label just before .macro is the macro's name, and its symbol becomes 0. */
static void read_label(assembler *as, asm_name name)
{
    const char *rest = as->at;
    if (asm_peek(as) == '.' && asm_name_is_any_case(asm_read_word(as), ".macro")) {
        asm_set_value(as, asm_symbol_to_define(as, name), asm_number(0));
        asm_define_macro(as, name);
        return;
    }
    as->at = rest;
    asm_define_label(as, name);
    if (as->lines)
        asm_note_label(as);
}

static void read_named_statement(assembler *as)
{
    const char *at = as->at;
    uint64_t characters = 0;
    for (; asm_is(*at, CHARACTER_IN_NAME); at++)
        characters = characters << 8 | (uint8_t)*at;
    asm_name name = {as->at, (size_t)(at - as->at)};
    as->at = at = asm_skip(at, CHARACTER_SPACE);
    if (*at == ':') {
        as->at++;
        read_label(as, name);
        return;
    }
    if (*at == '=') {
        read_assignment(as, name);
        return;
    }

    asm_keyword *keyword = asm_cached_keyword(as, name, characters);
    if (keyword->directive != NONE) {
        asm_location start = asm_here(as);
        directives[keyword->directive].read(as, directives[keyword->directive].argument);
        if (asm_here(as) == start) /* otherwise it has gone on to other text */
            asm_expect_end(as);
    } else if (keyword->macro) {
        asm_invoke_macro(as, keyword->macro);
    } else if (keyword->is_unsure) {
        asm_fail(as, name.text, "the meaning of this word is not known");
    } else if (*name.text == '.') {
        asm_fail(as, name.text, "unknown directive %.*s", NAME_TEXT(name));
    } else {
        asm_read_instruction(as, keyword);
    }
}

/* Reads a statement that starts with a letter, and so is most likely an instruction. */
static void read_likely_instruction(assembler *as)
{
    asm_memo_place place;
    if (asm_memo_replay(as, &place))
        return;
    as->text_is_enough = false;
    read_named_statement(as);
    asm_memo_store(as, &place);
}

static void read_unusual_statement(assembler *as)
{
    const char *start = as->at;
    if (*start == '"') {
        asm_name name = asm_read_name(as);
        if (asm_peek(as) == '=') {
            read_assignment(as, name);
            return;
        }
        asm_expect(as, ':');
        asm_define_label(as, name);
        return;
    }
    uint64_t number = 0;
    for (; asm_is(*as->at, CHARACTER_DIGIT); as->at++)
        number = number * 10 + (uint64_t)(*as->at - '0');
    bool has_dollar = asm_accept(as, '$');
    if (!asm_is(*start, CHARACTER_DIGIT) || !asm_accept(as, ':'))
        asm_fail(as, start, "expected a label, a directive or an instruction");
    (has_dollar ? asm_define_dollar_label : asm_define_numeric_label)(as, number);
}

/* Obeys the C preprocessor's `# 12 "file"`, if that is what the comment at the start of a line is. */
static void read_line_mark(assembler *as)
{
    const char *digits = asm_skip(as->at + 1, CHARACTER_SPACE);
    if (strncmp(digits, "line ", 5) == 0)
        digits = asm_skip(digits + 5, CHARACTER_SPACE);
    uint32_t line = 0;
    const char *at = digits;
    for (; asm_is(*at, CHARACTER_DIGIT); at++)
        line = line * 10 + (uint32_t)(*at - '0');
    const char *quote = asm_skip(at, CHARACTER_SPACE);
    if (at == digits || *quote != '"' || asm_skip_item(quote) - quote < 2 || asm_skip_item(quote)[-1] != '"')
        return;
    as->statement = as->at;
    as->at = quote;
    asm_mark_line(as, asm_read_string(as), line);
}

static void skip_comment(assembler *as)
{
    if (as->at == as->text || as->at[-1] == '\n')
        read_line_mark(as);
    as->at = (const char *)memchr(as->at, '\n', (size_t)(as->end - as->at)) + 1;
}

static void read_until_error(void *data)
{
    assembler *as = data;
    while (as->at < as->end || asm_next_text(as)) {
        if (as->at >= as->end)
            continue;
        as->at += *as->at == '\n' && as->end - as->at > 1; /* the end of the statement before */
        char first = asm_peek(as);
        if (first == '\n' || first == ';') {
            as->at++;
        } else if (first == '#') {
            skip_comment(as);
        } else if (as->at < as->end) {
            as->statement = as->at;
            as->statement_count++;
            if (first >= 'a' && first <= 'z')
                read_likely_instruction(as);
            else if (asm_is(first, CHARACTER_STARTS_NAME))
                read_named_statement(as);
            else
                read_unusual_statement(as);
        }
    }
}

void asm_read_statements(assembler *as)
{
    guard *guard = as->arena->guard;
    while (!guard_run(guard, read_until_error, as)) {
        if (!as->statement_failed)
            guard_fail(guard, "%s", guard->message);
        as->statement_failed = as->in_instruction = as->decides_now = false;
        as->depth = 0;
        asm_abandon_expansion(as);
        as->at = asm_statement_end(as->statement);
    }
}

bool asm_skim_statement(assembler *as, asm_name *word)
{
    const char *end = asm_statement_end(as->at);
    as->at = (*end == '#' ? asm_line_end(end) : end) + 1;
    if (as->at >= as->end)
        return false;
    if (*as->at == '#') {
        read_line_mark(as);
        as->at = asm_line_end(as->at);
    }
    do
        *word = asm_read_word(as);
    while (word->length && asm_accept(as, ':'));
    as->statement = word->text;
    return as->statement < as->end;
}

void asm_directive_include(assembler *as, int unused)
{
    (void)unused;
    const char *name = asm_read_string(as);
    asm_expect_end(as);
    asm_include_file(as, name);
}
