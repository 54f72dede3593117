/* Reads linker scripts for the symbols and the input files that they name.
 *
 * A script that places the sections of a file by its name cannot find them in a merged object, so such a file is linked
 * as machine code.  Scripts are not parsed.  Every word is taken both for a symbol and for a pattern of files, and a
 * wrong guess costs only some optimisation. */
#include <fnmatch.h>
#include <string.h>

#include "lto.h"

enum { DEEPEST_INCLUSION = 10 };

/* With -ffunction-sections a script names a function through its section, as in KEEP(*(.text.reset)). */
void lto_keep_names(hilo_lto *link, const char *text)
{
    words names = words_split(text, " \t\r\n\"()[]{}<>,;:=+-*/%&|^~!?");
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *second_dot = *name == '.' ? strchr(name + 1, '.') : NULL;
        hilo_lto_keep(link, second_dot ? second_dot + 1 : name);
    }
}

static void blank_comments(char *text)
{
    while ((text = strstr(text, "/*"))) {
        /* In a pattern of files, these two characters are a wildcard for all that is in a folder. */
        char *end = text[-1] && !strchr(" \t\r\n;(){},", text[-1]) ? NULL : strstr(text + 2, "*/");
        if (end)
            memset(text, ' ', (size_t)(end + 2 - text));
        text += 2;
    }
}

/* Returns the text after a space, or NULL. */
static char *load_script(const lto_scripts *scripts, const char *name)
{
    hilo_bytes bytes = tool_map(name);
    for (size_t i = 0; !bytes.size && i < scripts->folders.count; i++)
        bytes = tool_map(cc_format("%s/%s", scripts->folders.items[i], name));
    return bytes.size ? cc_format(" %.*s", (int)bytes.size, (const char *)bytes.data) : NULL;
}

/* A pattern that also fits the objects that hilo makes, such as `*` or `*.o`, treats merged files like any other. */
static bool tells_files_apart(const char *pattern)
{
    return !cc_matches(pattern, "[*] [*].o [*].[*] [*].o[*] : [*]:[*]");
}

/* Whether a word picks out the sections of certain functions or variables, and not all that a compiler makes. */
static bool tells_sections_apart(const char *word)
{
    return cc_matches(word, ".text.?* .data.?* .rodata.?* .bss.?* .[st]data.?* .[st]bss.?*") &&
           !cc_matches(word, ".text.[*] .data.[*] .rodata.[*] .bss.[*] .[st]data.[*] .[st]bss.[*] .rodata.str[0-9*]* "
                             ".rodata.cst[0-9*]* .data.rel.ro .data.rel.ro[*] .data.rel.ro.[*] .data.rel.ro.local "
                             ".data.rel.ro.local[*] .text.startup* .text.unlikely* .text.exit* .text.hot.[*]");
}

static void read_script(lto_scripts *scripts, hilo_lto *link, const char *name, unsigned depth)
{
    char *text = depth < DEEPEST_INCLUSION ? load_script(scripts, name) : NULL;
    if (!text)
        return;
    blank_comments(text);
    lto_keep_names(link, text);
    words parts = words_split(text, " \t\r\n\"(){},;=");
    for (size_t i = 0; i < parts.count; i++) {
        if (strcmp(parts.items[i], "INCLUDE") == 0 && i + 1 < parts.count)
            read_script(scripts, link, parts.items[++i], depth + 1);
        else if (tells_sections_apart(parts.items[i]))
            hilo_lto_place(link, parts.items[i]);
        else if (tells_files_apart(parts.items[i]))
            words_add(&scripts->file_patterns, parts.items[i]);
    }
}

void lto_read_script(lto_scripts *scripts, hilo_lto *link, const char *name)
{
    read_script(scripts, link, name, 0);
}

/* A name without wildcards is also looked for in the folders of -L. */
static bool fits(const char *pattern, const char *path)
{
    return fnmatch(pattern, path, 0) == 0 || strcmp(pattern, path_name(path)) == 0;
}

/* A pattern may be ARCHIVE:MEMBER, in which either half may be empty. */
static bool pattern_names(const char *pattern, const char *path, const char *member)
{
    const char *colon = strchr(pattern, ':');
    if (!colon)
        return fits(pattern, path) || (member && fits(pattern, member));
    if (colon == pattern)
        return !member && fits(colon + 1, path);
    return member && (!colon[1] || fits(colon + 1, member)) &&
           fits(cc_format("%.*s", (int)(colon - pattern), pattern), path);
}

bool lto_scripts_name(const lto_scripts *scripts, const char *path, const char *member)
{
    for (size_t i = 0; i < scripts->file_patterns.count; i++) {
        if (pattern_names(scripts->file_patterns.items[i], path, member))
            return true;
    }
    return false;
}
