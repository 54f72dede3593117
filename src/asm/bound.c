/* Every word is taken for the first of a statement.  That can only overestimate, and spares the reading of labels,
 * strings and comments. */
#include "asm/bound.h"

#include <stdlib.h>

#include "asm/text/scan.h"

enum { STATEMENT_SIZE = 32, LARGEST_DATUM = 16, WIDEST_CHARACTER = 8, WORD_ROOM = 48 };

/* In lower case, and cut short if need be. */
typedef struct word {
    char text[WORD_ROOM];
    const char *end;
} word;

static word word_at(const char *at)
{
    word found = {.end = asm_skip(at, CHARACTER_IN_NAME)};
    for (size_t i = 0; i < MIN((size_t)(found.end - at), WORD_ROOM - 1); i++)
        found.text[i] = asm_lower(at[i]);
    return found;
}

static void note_macro(asm_macro_names *macros, arena *arena, const char *after_directive)
{
    word name = word_at(asm_skip(after_directive, CHARACTER_SPACE));
    size_t length = strlen(name.text);
    macros->are_unknown |= !length || *name.end == '\\' || strchr(name.text, '$');
    name_map_entry(&macros->names, arena, arena_string(arena, name.text, length), length)->value = 0;
}

void asm_note_macros(asm_macro_names *macros, arena *arena, const char *text)
{
    while ((text = strchr(text, '.'))) {
        word directive = word_at(text);
        macros->are_unknown |= strcmp(directive.text, ".include") == 0;
        if (strcmp(directive.text, ".macro") == 0)
            note_macro(macros, arena, directive.end);
        text = directive.end;
    }
}

static uint64_t padding_bound(const word *directive)
{
    char *end;
    uint64_t amount = strtoul(directive->end, &end, 0);
    bool is_literal = end != directive->end && strchr(",;#\n", *asm_skip(end, CHARACTER_SPACE));
    if (!is_literal || amount >= ASM_UNBOUNDED)
        return ASM_UNBOUNDED;
    return starts_with(directive->text, ".balign") ? amount : BIT(MIN(amount, 32));
}

static uint64_t directive_bound(const word *directive)
{
    static const char unbounded[][8] = {".space", ".skip", ".zero", ".ds",  ".dcb",
                                        ".fill",  ".inc",  ".org",  ".rep", ".irp"};
    const char *name = directive->text;
    for (size_t i = 0; i < COUNT_OF(unbounded); i++) {
        if (starts_with(name, unbounded[i]))
            return ASM_UNBOUNDED;
    }
    char next = *asm_skip(directive->end, CHARACTER_SPACE);
    if (!name[1] && (next == '=' || next == ','))
        return ASM_UNBOUNDED;
    if (starts_with(name, ".asci") || starts_with(name, ".string"))
        return strcspn(directive->end, "\n") * (name[1] == 's' ? WIDEST_CHARACTER : 1);
    bool aligns = starts_with(name, ".align") || starts_with(name, ".balign") || starts_with(name, ".p2align");
    return aligns ? padding_bound(directive) : 0;
}

uint32_t asm_size_bound(const asm_macro_names *macros, const char *text)
{
    uint64_t size = *text ? STATEMENT_SIZE : 0;
    unsigned operand_size = 4;
    while (*text && size < ASM_UNBOUNDED) {
        if (!asm_is(*text, CHARACTER_IN_NAME)) {
            size += *text == '\n' || *text == ';' ? STATEMENT_SIZE : *text == ',' ? operand_size : 0;
            operand_size = *text++ == '\n' ? 4 : operand_size;
            continue;
        }
        word next = word_at(text);
        if (macros->are_unknown || name_map_find(&macros->names, next.text, strlen(next.text)) != NONE)
            return ASM_UNBOUNDED;
        if (*text == '.') {
            size += directive_bound(&next);
            operand_size = LARGEST_DATUM;
        }
        text = next.end;
    }
    return (uint32_t)MIN(size, ASM_UNBOUNDED);
}
