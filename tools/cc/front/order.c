/* Finds the order in which a file defines its functions and variables, for -fno-toplevel-reorder.
 *
 * The IR has them in the order of their first use, and only its debug information tells their lines.  Lines of
 * different files cannot be compared, and a macro puts several definitions on one.  So the preprocessed text is
 * compiled once more, without its line markers and with each declaration on a line of its own. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "front.h"
#include "scanner.h"

typedef struct definition {
    token name;
    unsigned long line;
} definition;

hilo_bytes order_spread_lines(hilo_bytes contents)
{
    const char *text = contents.data;
    char *result = cc_allocate(2 * contents.size + 1, 1), *out = result;
    for (scanner at = scanner_start(text); scanner_advance(&at);) {
        /* What the scanner has skipped stays, such as the start of a pragma, but not the line markers. */
        for (; text < at.current.end; text++) {
            if (text < at.current.start && *text == '#' &&
                (strncmp(text, "#line", 5) == 0 ||
                 cc_matches(token_text((token){text, text + strnlen(text, 3)}), "#?[0-9]")))
                text += strcspn(text, "\n");
            *out++ = *text;
        }
        if (at.directive == NO_DIRECTIVE && strchr(";,{}", *at.current.start))
            *out++ = '\n';
    }
    return (hilo_bytes){result, (size_t)(out - result)};
}

static unsigned long number_after(const char *line, const char *label)
{
    const char *found = strstr(line, label);
    return found ? strtoul(found + strlen(label), NULL, 10) : 0;
}

/* Metadata is written in the order of its numbers, from "!0 = " on.  Returns "" for a number that has no line. */
static const char *metadata(words lines, size_t first, unsigned long number)
{
    return number < lines.count - first ? lines.items[first + number] : "";
}

static definition read_definition(words lines, size_t first_metadata, const char *line)
{
    const char *name = strchr(line, '@') + 1;
    bool is_quoted = *name == '"';
    name += is_quoted + (strncmp(name, "\"\\01", 4) == 0 ? 3 : 0);
    const char *attachment = line;
    for (const char *later; (later = strstr(attachment + 1, " !dbg !"));)
        attachment = later;
    const char *description = metadata(lines, first_metadata, number_after(attachment, "!dbg !"));
    if (*line == '@')
        description = metadata(lines, first_metadata, number_after(description, "(var: !"));
    return (definition){{name, name + strcspn(name, is_quoted ? "\"" : " (")}, number_after(description, ", line: ")};
}

static int compare_definitions(const void *one, const void *other)
{
    const definition *first = one, *second = other;
    bool is_earlier = first->line != second->line ? first->line < second->line : first->name.start < second->name.start;
    return is_earlier ? -1 : 1;
}

const char *order_list_definitions(const char *module)
{
    words lines = words_split(module, "\n");
    size_t first_metadata = 0, count = 0;
    while (first_metadata < lines.count && strncmp(lines.items[first_metadata], "!0 = ", strlen("!0 = ")) != 0)
        first_metadata++;
    definition *definitions = cc_allocate(lines.count + 1, sizeof *definitions);
    for (size_t i = 0; i < first_metadata; i++) {
        const char *line = lines.items[i];
        if ((*line == '@' || strncmp(line, "define ", strlen("define ")) == 0) && strstr(line, " !dbg !"))
            definitions[count++] = read_definition(lines, first_metadata, line);
    }
    qsort(definitions, count, sizeof *definitions, compare_definitions);
    char *list = cc_allocate(strlen(module) + 1, 1), *out = list;
    for (size_t i = 0; i < count; i++)
        out += sprintf(out, "%s%.*s", i ? "," : "", (int)(definitions[i].name.end - definitions[i].name.start),
                       definitions[i].name.start);
    free(definitions);
    return list;
}
