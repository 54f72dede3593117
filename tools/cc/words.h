/* Strings and lists of them, which last as long as the process. */
#ifndef HILO_TOOLS_CC_WORDS_H
#define HILO_TOOLS_CC_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* A list that ends with NULL, as exec wants it.  A zeroed list is empty. */
typedef struct words {
    const char **items;
    size_t count, capacity;
} words;

/* Prints "hilo: error: ..." and exits with status 1. */
_Noreturn void cc_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

void *cc_allocate(size_t count, size_t size);
/* Returns an array of `count` items with room for one more, which may have moved. */
void *cc_make_room(void *items, size_t count, size_t *capacity, size_t size);
char *cc_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Whether the text fits one of the shell patterns, which spaces separate. */
bool cc_matches(const char *text, const char *patterns);

/* The text of a file, and its status.  Returns NULL if it cannot be read, or is a pipe, a device or a folder. */
const char *cc_read_regular_file(const char *path, struct stat *status);

/* The part of a path after its last slash. */
const char *path_name(const char *path);
/* The last dot of a path's name and what follows, or the empty string at its end. */
const char *path_suffix(const char *path);
const char *path_with_suffix(const char *path, const char *suffix);

/* Ignores NULL. */
void words_add(words *list, const char *word);
void words_extend(words *list, words more);
words words_split(const char *text, const char *separators);

#define WORDS_ADD(list, ...)                                                                                           \
    words_extend((list),                                                                                               \
                 (words){(const char *[]){__VA_ARGS__}, sizeof(const char *[]){__VA_ARGS__} / sizeof(char *), 0})

#endif
