/* Reads a linker's command line for what matters to link-time optimisation: the files that hold IR, the linker scripts,
 * and the flags that name symbols. */
#include <string.h>
#include <unistd.h>

#include "archive.h"
#include "lto.h"

static void add_linker_word(words *line, const char *word)
{
    invocation expanded = {2, (char *[]){"", (char *)word, NULL}, NULL};
    if (!tool_expand_response_files(&expanded))
        cc_fail("cannot read the linker's arguments in %s", word);
    for (int i = 1; i < expanded.argc; i++)
        WORDS_ADD(line, "-Xlinker", expanded.argv[i]);
}

static words flatten(words line)
{
    words flat = {0};
    for (size_t i = 0; i < line.count; i++) {
        if (cc_matches(line.items[i], "-Wl,*")) {
            words parts = words_split(line.items[i] + strlen("-Wl,"), ",");
            for (size_t part = 0; part < parts.count; part++)
                add_linker_word(&flat, parts.items[part]);
        } else if (strcmp(line.items[i], "-Xlinker") == 0 && i + 1 < line.count) {
            add_linker_word(&flat, line.items[++i]);
        } else {
            words_add(&flat, line.items[i]);
        }
    }
    return flat;
}

typedef struct line_reader {
    words line;
    size_t at;
} line_reader;

/* Steps to the next word that is not -Xlinker.  Returns NULL at the end. */
static const char *advance(line_reader *reader)
{
    do
        reader->at++;
    while (reader->at < reader->line.count && strcmp(reader->line.items[reader->at], "-Xlinker") == 0);
    return reader->at < reader->line.count ? reader->line.items[reader->at] : NULL;
}

/* Returns the value of the present word if it is this flag, or else NULL.  A long name has one dash or two, and its
 * value follows "=".  A letter is joined to its value.  Either kind may instead take the next word. */
static const char *take_value(line_reader *reader, const char *name)
{
    const char *word = reader->at < reader->line.count ? reader->line.items[reader->at] : "";
    size_t length = strlen(name);
    if (*word++ != '-')
        return NULL;
    word += length > 1 && *word == '-';
    if (strncmp(word, name, length) != 0)
        return NULL;
    if (!word[length])
        return advance(reader);
    return length == 1 ? word + 1 : word[length] == '=' ? word + length + 1 : NULL;
}

static const char *take_any(line_reader *reader, const char *const *names)
{
    const char *value = NULL;
    while (*names && !value)
        value = take_value(reader, *names++);
    return value;
}

#define TAKE_ANY(reader, ...) take_any((reader), (const char *const[]){__VA_ARGS__, NULL})

/* Only the folders of -L are searched, so a library with IR in one of the toolchain's own is not seen. */
static const char *find_library(const lto_survey *survey, const char *name, bool is_static)
{
    for (size_t i = 0; i < survey->folders.count; i++) {
        const char *folder = survey->folders.items[i];
        if (*name != ':' && !is_static && access(cc_format("%s/lib%s.so", folder, name), R_OK) == 0)
            return NULL;
        const char *path = *name == ':' ? cc_format("%s/%s", folder, name + 1) : cc_format("%s/lib%s.a", folder, name);
        if (access(path, R_OK) == 0)
            return path;
    }
    return NULL;
}

static unsigned formats_in(const char *path, hilo_bytes bytes)
{
    archive archive;
    if (!archive_open(&archive, path, bytes))
        return 1U << hilo_lto_format_of(bytes);
    unsigned formats = 0;
    for (archive_member member = {0}; archive_next(&archive, &member);)
        formats |= member.is_table ? 0 : 1U << hilo_lto_format_of(member.contents);
    return formats;
}

/* An input that is text is a linker script. */
static void add_input(lto_survey *survey, const char *path, size_t first_word, size_t last_word)
{
    hilo_bytes bytes = path ? tool_map(path) : (hilo_bytes){0};
    if (!bytes.size)
        return;
    unsigned formats = formats_in(path, bytes);
    if (formats == 1U << HILO_LTO_PLAIN && !memchr(bytes.data, '\0', bytes.size))
        words_add(&survey->server_flags, cc_format("--script=%s", path));
    survey->formats |= formats;
    survey->inputs[survey->input_count++] =
        (lto_input){path, bytes, first_word, last_word - first_word + 1, formats >> HILO_LTO_BITCODE & 1};
}

/* Returns false if the word is none of the flags that matter here.  Long names come before the letters that they start
 * with. */
static bool read_flag(lto_survey *survey, line_reader *reader)
{
    const char *value;
    if ((value = TAKE_ANY(reader, "wrap")))
        words_add(&survey->server_flags, cc_format("--wrap=%s", value));
    else if ((value = TAKE_ANY(reader, "defsym", "init", "fini")))
        words_add(&survey->server_flags, cc_format("--keep=%s", value));
    else if ((value = TAKE_ANY(reader, "script", "default-script", "dT", "T")))
        words_add(&survey->server_flags, cc_format("--script=%s", value));
    else if ((value = TAKE_ANY(reader, "plugin-opt")))
        survey->level = cc_matches(value, "O[0-3]") ? cc_format("-%s", value) : survey->level;
    else
        value = TAKE_ANY(reader, "library-path", "L", "o", "Map", "version-script", "dynamic-list", "dependency-file",
                         "soname");
    return value;
}

lto_survey lto_survey_line(words line)
{
    lto_survey survey = {.line = flatten(line)};
    survey.inputs = cc_allocate(survey.line.count, sizeof *survey.inputs);
    /* These two kinds of flag apply to the libraries before them too. */
    bool is_static = false;
    for (line_reader reader = {survey.line, 0}; advance(&reader);) {
        is_static |= cc_matches(survey.line.items[reader.at], "-static -static-pie");
        words_add(&survey.folders, TAKE_ANY(&reader, "library-path", "L"));
    }

    line_reader reader = {survey.line, 0};
    for (const char *word; (word = advance(&reader));) {
        size_t first = reader.at;
        if (*word != '-') {
            add_input(&survey, word, first, first);
        } else if (cc_matches(word, "-Bstatic -Bdynamic")) {
            is_static = cc_matches(word, "-Bstatic");
        } else if (cc_matches(word, "-r -i -Ur --relocatable")) {
            survey.is_relocatable = true;
        } else if (cc_matches(word, "--gc-sections -gc-sections")) {
            survey.collects_garbage = true;
        } else if (!read_flag(&survey, &reader)) {
            const char *library = TAKE_ANY(&reader, "library", "l");
            add_input(&survey, library ? find_library(&survey, library, is_static) : NULL, first, reader.at);
        }
    }
    return survey;
}
