/* Strings, patterns, paths and lists of words for the driver.  Running out of memory ends the process. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _GNU_SOURCE /* for vasprintf */
#include "words.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../tool.h"

enum { LONGEST_PATTERN = 64, LONGEST_MESSAGE = 4096 };

void cc_fail(const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    exit(tool_error("%s", message));
}

void *cc_allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        cc_fail("out of memory");
    return memory;
}

void *cc_make_room(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = 2 * *capacity + 16;
    void *larger = realloc(items, *capacity * size);
    if (!larger)
        cc_fail("out of memory");
    return larger;
}

char *cc_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        cc_fail("out of memory");
    return text;
}

static bool fits(const char *text, const char *start, size_t length)
{
    /* Most patterns fail in the plain text that they begin with, which is much quicker to compare. */
    if (strncmp(text, start, strcspn(start, " *?[")) != 0)
        return false;
    char pattern[LONGEST_PATTERN + 1] = {0};
    memcpy(pattern, start, length < LONGEST_PATTERN ? length : LONGEST_PATTERN);
    return fnmatch(pattern, text, 0) == 0;
}

bool cc_matches(const char *text, const char *patterns)
{
    while (*patterns) {
        size_t length = strcspn(patterns, " ");
        if (fits(text, patterns, length))
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

const char *cc_read_regular_file(const char *path, struct stat *status)
{
    int file = stat(path, status) == 0 && S_ISREG(status->st_mode) ? open(path, O_RDONLY) : -1;
    if (file < 0)
        return NULL;
    hilo_bytes contents = {0};
    tool_read_descriptor(file, &contents);
    close(file);
    return contents.data;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_suffix(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

const char *path_with_suffix(const char *path, const char *suffix)
{
    return cc_format("%.*s%s", (int)(path_suffix(path) - path), path, suffix);
}

void words_add(words *list, const char *word)
{
    if (!word)
        return;
    if (list->count + 1 >= list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        const char **items = cc_allocate(list->capacity, sizeof *items);
        if (list->count)
            memcpy(items, list->items, list->count * sizeof *items);
        free(list->items);
        list->items = items;
    }
    list->items[list->count++] = word;
}

void words_extend(words *list, words more)
{
    for (size_t i = 0; i < more.count; i++)
        words_add(list, more.items[i]);
}

words words_split(const char *text, const char *separators)
{
    words list = {0};
    char *rest;
    for (char *word = strtok_r(cc_format("%s", text), separators, &rest); word;
         word = strtok_r(NULL, separators, &rest))
        words_add(&list, word);
    return list;
}
