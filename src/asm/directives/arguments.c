/* Splits the arguments of a macro as GNU as does.
 *
 * GNU as drops every space that does not stand between two words before it looks for arguments.  A space that is left
 * separates two arguments, unless it is within brackets.  So `m a + b c` has the arguments `a+b` and `c`, and `m (a) b`
 * has only one.  A comma separates them even within brackets, which lets a macro be called as `m(1, 2)`. */
#include "asm/directives/macro.h"
#include "asm/values/symbol.h"

/* Skips spaces, and returns whether they stand between two words. */
static bool skip_spaces(assembler *as, const buffer *out, size_t start)
{
    char before = (char)(out->size > start ? out->data[out->size - 1] : ',');
    char after = asm_peek(as);
    return (asm_is(before, CHARACTER_IN_NAME) || before == '"') &&
           (asm_is(after, CHARACTER_IN_NAME) || after == '"' || after == '\'' || after == '\\');
}

/* Copies a string or a single character.  A character constant becomes its number. */
static void copy_item(assembler *as, buffer *out)
{
    const char *start = as->at;
    if (*start == '\'' && start[1] != '\n') {
        as->at++;
        buffer_decimal(out, asm_read_character(as));
        return;
    }
    as->at = asm_skip_item(start);
    buffer_append(out, start, (size_t)(as->at - start));
}

void asm_read_squeezed(assembler *as, char separator, buffer *out)
{
    for (size_t start = out->size; *as->at != separator && !asm_is(*as->at, CHARACTER_ENDS_STATEMENT);) {
        if (!asm_is(*as->at, CHARACTER_SPACE))
            copy_item(as, out);
        else if (skip_spaces(as, out, start))
            buffer_byte(out, ' ');
    }
}

static void read_plain(assembler *as, buffer *out)
{
    size_t start = out->size;
    uint32_t depth = 0;
    for (char next; (next = *as->at) != ',' && !asm_is(next, CHARACTER_ENDS_STATEMENT);) {
        if (next == '<' && as->options.alternate_macros)
            return;
        if (!asm_is(next, CHARACTER_SPACE)) {
            depth += next == '(' || next == '[';
            depth -= depth && (next == ')' || next == ']');
            copy_item(as, out);
        } else if (skip_spaces(as, out, start)) {
            if (!depth)
                return;
            buffer_byte(out, ' ');
        }
    }
}

/* Appends what lies between quotes.  A quote within them is doubled or has a backslash before it. */
static void read_quoted(assembler *as, buffer *out)
{
    const char *opening = as->at++;
    while (*as->at != *opening || *++as->at == *opening) {
        bool is_escape = *as->at == '\\' || (*as->at == '!' && as->options.alternate_macros);
        if (*as->at == '\\')
            buffer_byte(out, '\\');
        as->at += is_escape;
        if (*as->at == '\n')
            asm_fail(as, opening, "the string has no closing quote");
        buffer_byte(out, (uint8_t)*as->at++);
    }
}

/* Appends what lies between angle brackets, which nest.  `!` makes the next character an ordinary one. */
static void read_bracketed(assembler *as, buffer *out)
{
    const char *opening = as->at++;
    size_t start = out->size;
    for (uint32_t depth = 0; *as->at != '>' || depth;) {
        if (*as->at == '\n')
            asm_fail(as, opening, "this has no closing '>'");
        if (*as->at == '!' && as->at[1] != '\n') {
            buffer_byte(out, (uint8_t)as->at[1]);
            as->at += 2;
        } else if (!asm_is(*as->at, CHARACTER_SPACE)) {
            depth += (*as->at == '<') - (*as->at == '>');
            copy_item(as, out);
        } else if (skip_spaces(as, out, start)) {
            buffer_byte(out, ' ');
        }
    }
    as->at++;
}

/* Whether single quotes enclose more than one character, and so cannot be those of a character constant. */
static bool is_single_quoted(const char *at)
{
    const char *end = asm_skip_item(at);
    return *at == '\'' && end[-1] != '\'' && memchr(end, '\'', (size_t)(asm_line_end(end) - end));
}

/* Under .altmacro a string keeps its quotes, and `%` turns an expression into its decimal value. */
static void read_alternate(assembler *as, buffer *out)
{
    if (asm_accept(as, '%')) {
        buffer_decimal(out, asm_read_constant(as));
    } else if (*as->at == '"' || is_single_quoted(as->at)) {
        buffer_byte(out, '"');
        read_quoted(as, out);
        buffer_byte(out, '"');
    } else if (*as->at != '<') {
        read_plain(as, out);
    } else {
        while (asm_peek(as) == '<')
            read_bracketed(as, out);
    }
}

void asm_read_argument(assembler *as, buffer *out)
{
    char first = asm_peek(as);
    (as->options.alternate_macros ? read_alternate : first == '"' ? read_quoted : read_plain)(as, out);
}
