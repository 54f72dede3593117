/* Finds out what the assembly in a module means for merging it with others.
 *
 * Assembly names symbols by their spelling, and what it defines is visible to the rest of its file.  Merging renames
 * local symbols, puts many files into one, and copies code between them.  So a module is merged only if its assembly
 * names no local symbol and defines no name.  The text is taken word by word, comments and strings included, which can
 * only keep a module from being merged. */
#include "base/text.h"
#include "lto/link.h"

static const char word_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";

typedef struct word {
    const char *text;
    size_t length;
} word;

/* Has length 0 at the end of the text. */
static word next_word(const char *text)
{
    text += strcspn(text, word_characters);
    return (word){text, strspn(text, word_characters)};
}

#define FOR_EACH_WORD(each, start)                                                                                     \
    for (word each = next_word(start); (each).length; (each) = next_word((each).text + (each).length))

static char character_after(word word)
{
    const char *end = word.text + word.length;
    return end[strspn(end, " \t")];
}

static bool is_directive(word word, const char *name)
{
    for (size_t i = 0; i < word.length; i++) {
        if ((word.text[i] | ' ') != name[i])
            return false;
    }
    return !name[word.length];
}

/* A numbered label may be defined again and again. */
static bool defines_name(word word)
{
    static const char directives[][12] = {".macro", ".purgem", ".include", ".incbin",  ".equ",    ".equiv",
                                          ".eqv",   ".comm",   ".lcomm",   ".weakref", ".symver", ".module"};
    for (size_t i = 0; *word.text == '.' && i < COUNT_OF(directives); i++) {
        if (is_directive(word, directives[i]))
            return true;
    }
    if (is_directive(word, ".set"))
        return character_after(next_word(word.text + word.length)) == ',';
    bool is_number = *word.text >= '0' && *word.text <= '9';
    bool is_setting = word.length == strlen("arch") && starts_with(word.text, "arch");
    return !is_number && !is_setting && (character_after(word) == ':' || character_after(word) == '=');
}

static bool can_move(const ir_module *module, const char *text)
{
    FOR_EACH_WORD (word, text) {
        uint32_t symbol = name_map_find(&module->names, word.text, word.length);
        if (defines_name(word) || (symbol != NONE && ir_is_local(ir_symbol_at(module, symbol))))
            return false;
    }
    return true;
}

/* Assembly outside functions could change the assembler's state for all that follows it.  The exception is a list of
 * .globl directives, since libstdc++ puts one into every file that includes <iostream>. */
static bool only_declares(const char *text)
{
    bool expects_name = false;
    FOR_EACH_WORD (word, text) {
        if (!expects_name && !is_directive(word, ".globl"))
            return false;
        expects_name = !expects_name;
    }
    return true;
}

bool lto_can_move_assembly(const ir_module *module)
{
    FOR_EACH (const ir_symbol, symbol, module->symbols) {
        if (symbol->kind != IR_FUNCTION || !ir_has_contents(symbol))
            continue;
        FOR_EACH (const ir_assembly, assembly, symbol->function->assemblies) {
            if (!can_move(module, assembly->text))
                return false;
        }
    }
    return only_declares(module->assembly) && can_move(module, module->assembly);
}

static void keep_names(hilo_lto *link, const char *text)
{
    FOR_EACH_WORD (word, text)
        lto_keep(link, word.text, word.length);
}

void lto_keep_assembly_names(hilo_lto *link, const ir_module *module)
{
    keep_names(link, module->assembly);
    FOR_EACH (const ir_symbol, symbol, module->symbols) {
        if (symbol->kind != IR_FUNCTION || !ir_has_contents(symbol))
            continue;
        FOR_EACH (const ir_assembly, assembly, symbol->function->assemblies)
            keep_names(link, assembly->text);
    }
}
