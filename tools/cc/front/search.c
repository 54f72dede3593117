/* Decides whether a file must be preprocessed and compiled again for the sake of a construct (see rewriter.h).
 *
 * Preprocessing costs about as much as compiling a small file, so it is not done just to look.  Instead the files that
 * clang has read are searched as they stand.  An attribute's name counts where it is in a list of attributes, is an
 * argument of a macro, or is the text of a macro.  Inside a definition it counts only if that macro is used in turn. So
 * Linux's
 *
 *     #define __aligned_largest __attribute__((__aligned__))
 *
 * costs nothing in the files that never use it.  The search ignores #if, so it errs on the side of looking again. */
#include <string.h>
#include <unistd.h>

#include "rewriter.h"

/* Each pass reads all the sources.  After this many, preprocessing is the quicker way to find out. */
enum { MOST_PASSES = 64 };

typedef struct search {
    words sources; /* the texts of the files */
    words names;   /* the attributes, and then the macros that may expand to one */
    size_t attribute_count;
    unsigned passes;
} search;

/* Returns whether the file exists.  Pipes and devices cannot be read again, so they count as missing. */
static bool add_file(search *self, const header_setup *headers, const char *path)
{
    struct stat status;
    const char *text = cc_read_regular_file(path, &status);
    for (const mended_header *each = headers->mended; text && each; each = each->next) {
        if (each->status.st_dev == status.st_dev && each->status.st_ino == status.st_ino)
            text = each->text;
    }
    words_add(&self->sources, text);
    return text;
}

/* A label of the graph, without its escapes. */
static const char *read_label(const char *text)
{
    char *label = cc_allocate(strcspn(text, "\n") + 1, 1);
    for (char *out = label; *text && *text != '"' && *text != '\n'; text++)
        *out++ = *(text += *text == '\\' && text[1]);
    return label;
}

/* clang takes the system root off the front of a path, even if that is just "/", so a label has two readings. */
static bool add_included_files(search *self, const command *command, const header_setup *headers, const char *graph)
{
    static const char marker[] = "label=\"";
    bool has_all = true;
    while ((graph = strstr(graph, marker))) {
        const char *label = read_label(graph += strlen(marker));
        bool is_rooted = add_file(self, headers, cc_format("%s%s", command->sysroot ? command->sysroot : "/", label));
        has_all &= add_file(self, headers, label) || is_rooted || strcmp(label, "<stdin>") == 0;
    }
    return has_all;
}

/* The graph lacks what the command line itself defines and includes. */
static void add_command_line(search *self, const command *command, const header_setup *headers)
{
    const preprocessor_flags *flags = &command->preprocessor;
    for (size_t i = 0; i < flags->definitions.count; i++)
        words_add(&self->sources, cc_format("#define %s", flags->definitions.items[i]));
    for (size_t i = 0; i < flags->forced_headers.count; i++) {
        const char *name = flags->forced_headers.items[i];
        bool is_found = add_file(self, headers, name);
        for (size_t j = 0; !is_found && j < flags->folders.count; j++)
            add_file(self, headers, cc_format("%s/%s", flags->folders.items[j], name));
    }
}

/* Nor does the graph have the files within a precompiled header.  clang takes one for -include if it finds one. */
static bool uses_precompiled_header(const preprocessor_flags *flags)
{
    for (size_t i = 0; i < flags->forced_headers.count; i++) {
        const char *name = flags->forced_headers.items[i];
        if (access(cc_format("%s.gch", name), F_OK) == 0 || access(cc_format("%s.pch", name), F_OK) == 0)
            return true;
    }
    return flags->precompiled.count;
}

static bool is_macro(search *self, token callee)
{
    if (!callee.start || !is_word_character(*callee.start))
        return false;
    const char *name = token_text(callee);
    if (cc_matches(name, "if while switch sizeof return"))
        return false;
    if (++self->passes > MOST_PASSES)
        return true;
    for (size_t i = 0; i < self->sources.count; i++) {
        const char *text = self->sources.items[i];
        for (const char *at = text; (at = strstr(at, name)); at++) {
            const char *before = at;
            while (before > text && (before[-1] == ' ' || before[-1] == '\t'))
                before--;
            size_t length = strlen("define");
            if (!is_word_character(at[strlen(name)]) && before < at && (size_t)(before - text) >= length &&
                strncmp(before - length, "define", length) == 0)
                return true;
        }
    }
    return false;
}

/* Whether the attribute's name, at which the scanner stands, may be in use as that attribute. */
static bool may_be_attribute(search *self, const scanner *at)
{
    if (at->directive == IN_PRAGMA)
        return false;
    scanner next = *at;
    scanner_advance(&next);
    bool has_arguments = token_is(next.current, "(") && next.directive == at->directive;
    if (has_arguments && token_names_attribute(at->current, "aligned") && !token_is(scanner_peek(at, 2), ")"))
        return false;
    if (scanner_is_at_attribute(at))
        return true;
    if (!has_arguments &&
        (token_names_attribute(at->current, "copy") || token_names_attribute(at->current, "optimize")))
        return false;
    bool is_definition = at->directive == IN_DEFINITION;
    bool starts_item =
        (at->earlier[0].start && strchr("(,", *at->earlier[0].start)) ||
        (is_definition && (at->earlier[0].start < at->macro.end || strchr(")=:", *at->earlier[0].start)));
    bool ends_item = strchr("(),", *next.current.start) || (is_definition && next.macro.start != at->macro.start) ||
                     next.directive != at->directive;
    return starts_item && ends_item && ((is_definition && !at->depth) || is_macro(self, scanner_callee(at)));
}

/* Spares the scanner the files in which the name is only part of another, or only a word of a comment's prose. */
static bool mentions(const char *text, const char *name, bool is_attribute)
{
    for (const char *at = text; (at = strstr(at, name)); at++) {
        token word = {at, at + strlen(name)};
        while (word.start > text && is_word_character(word.start[-1]))
            word.start--;
        while (is_word_character(*word.end))
            word.end++;
        const char *next = word.end + strspn(word.end, " \t");
        if (is_attribute ? token_names_attribute(word, name) && !is_word_character(*next) : token_is(word, name))
            return true;
    }
    return false;
}

static void add_macro(search *self, token macro)
{
    for (size_t i = self->attribute_count; i < self->names.count; i++) {
        if (token_is(macro, self->names.items[i]))
            return;
    }
    words_add(&self->names, token_text(macro));
}

static bool is_use(search *self, const scanner *at, size_t index)
{
    const char *name = self->names.items[index];
    return index < self->attribute_count ? token_names_attribute(at->current, name) && may_be_attribute(self, at)
                                         : token_is(at->current, name);
}

/* Whether a source uses one of the names from `first` to `end` outside any definition.  Macros that use one are added
 * to the names.  One scan serves them all, since a source may have megabytes. */
static bool uses(search *self, const char *text, size_t first, size_t end)
{
    size_t mentioned[MOST_PASSES + 1];
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        if (mentions(text, self->names.items[i], i < self->attribute_count))
            mentioned[count++] = i;
    }
    for (scanner at = scanner_start(text); count && scanner_advance(&at);) {
        for (size_t i = 0; i < count && is_word_character(*at.current.start); i++) {
            if (!is_use(self, &at, mentioned[i]))
                continue;
            if (at.directive != IN_DEFINITION || self->names.count > MOST_PASSES)
                return true;
            add_macro(self, at.macro);
        }
    }
    return false;
}

static const char *line_start(const char *text, const char *at)
{
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

static const char *rest_of_line(const char *text)
{
    return token_text((token){text, text + strcspn(text, "\n")});
}

/* The word "pragma" need not come first, since a macro may make a pragma of its argument. */
static bool has_optimize_pragma(const command *command, const char *text)
{
    for (const char *at = text; (at = strstr(at, "GCC")); at++) {
        const char *word = at + strlen("GCC") + strspn(at + strlen("GCC"), " \t");
        if (strncmp(word, "optimize", strlen("optimize")) == 0 && !is_word_character(word[strlen("optimize")]) &&
            !optimize_only_tunes(command, rest_of_line(word + strlen("optimize"))))
            return true;
    }
    return false;
}

static bool has_layout_pragma(const char *text)
{
    for (const char *at = text; (at = strstr(at, "ragma")); at++) {
        const char *first = at + strlen("ragma") + strspn(at + strlen("ragma"), " \t(\"");
        if (strchr("amos", *first) &&
            cc_matches(rest_of_line(first), "align*=* ms_struct* options*align* scalar_storage_order*"))
            return true;
        if (strncmp(first, "pack", strlen("pack")) == 0 && pack_has_name(rest_of_line(first + strlen("pack"))))
            return true;
    }
    return false;
}

/* Whether an alignment may be stated before the braces of an enumeration, or on the line that closes them. */
static bool has_aligned_enumeration(const char *text)
{
    static const char alignment[] = "*aligned*[()]* *ALIGN*(*";
    for (const char *at = text; (at = strstr(at, "enum")); at++) {
        if ((at > text && is_word_character(at[-1])) || is_word_character(at[strlen("enum")]))
            continue;
        const char *opening = at + strcspn(at, ";{*/");
        const char *closing = *opening == '{' ? opening + 1 + strcspn(opening + 1, "{}") : opening;
        if (*closing == '}' &&
            (cc_matches(token_text((token){at, opening}), alignment) || cc_matches(rest_of_line(closing), alignment)))
            return true;
    }
    return false;
}

/* Whether a line places something in a section with an alignment of less than a word. */
static bool has_packed_entry(const char *text)
{
    for (const char *at = text; (at = strstr(at, "aligned")); at++) {
        const char *arguments = at + strlen("aligned") + strspn(at + strlen("aligned"), "_ ");
        bool is_attribute = at == text || at[-1] != '_' || at[strlen("aligned")] == '_';
        if (is_attribute && arguments[0] == '(' && strspn(arguments + 1, "124") == 1 && arguments[2] == ')' &&
            strstr(rest_of_line(line_start(text, at)), "section"))
            return true;
    }
    return false;
}

/* Whether _Atomic stands before a type that may be a structure. */
static bool has_atomic_structure(const char *text)
{
    if (!strstr(text, "_Atomic"))
        return false;
    for (scanner at = scanner_start(text); scanner_advance(&at);) {
        if (!token_is(at.current, "_Atomic") || token_is(at.earlier[0], "*") || is_scalar_keyword(at.earlier[0]))
            continue;
        scanner type = at;
        if (scanner_advance(&type) && token_is(type.current, "("))
            scanner_advance(&type);
        bool is_pointer = token_is(scanner_peek(&type, 1), "*") || token_is(scanner_peek(&type, 2), "*");
        bool is_complex = token_is(scanner_peek(&type, 1), "_Complex") || token_is(scanner_peek(&type, 1), "complex");
        if (is_complex || (!is_pointer && !is_scalar_keyword(type.current)))
            return true;
    }
    return false;
}

/* A local register variable is indented, also in the body of a macro.  A global one starts its line, or is all of a
 * macro's text. */
static bool has_global_register(const char *text)
{
    for (const char *at = text; (at = strstr(at, "register ")); at++) {
        const char *start = line_start(text, at);
        if (start < at && *start != '#' && *start != '_')
            continue;
        const char *declaration = token_text((token){at, at + strcspn(at, ";\n")});
        const char *label = strstr(declaration, "asm"), *name = label ? strchr(label, '"') : NULL;
        if (label &&
            (!name || is_allocatable_register(token_text((token){name + 1, name + 1 + strcspn(name + 1, "\"")}))))
            return true;
    }
    return false;
}

bool search_for_constructs(const command *command, const language *language, const header_setup *headers,
                           const char *text, const char *graph)
{
    if (command->packing.packs_all || command->packing.limit || uses_precompiled_header(&command->preprocessor))
        return true;
    search self = {.names = attributes_at_risk(command, language)};
    self.attribute_count = self.names.count;
    words_add(&self.sources, text);
    add_command_line(&self, command, headers);
    if (!add_included_files(&self, command, headers, graph))
        return true;
    for (size_t i = 0; i < self.sources.count; i++) {
        const char *source = self.sources.items[i];
        if (has_optimize_pragma(command, source) || has_layout_pragma(source) || has_packed_entry(source) ||
            has_aligned_enumeration(source) || has_global_register(source) ||
            (!language->is_cxx && has_atomic_structure(source)))
            return true;
    }
    for (size_t first = 0, end; first < (end = self.names.count); first = end) {
        for (size_t i = 0; i < self.sources.count; i++) {
            if (uses(&self, self.sources.items[i], first, end))
                return true;
        }
    }
    return false;
}
