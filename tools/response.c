/* Response files: arguments in a file, between white space, with quotes and backslashes as in GNU's tools. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tool.h"

enum { FILE_LIMIT = 1000 };

typedef struct arguments {
    char **words; /* kept for the rest of the process's life */
    size_t count, capacity;
    int files_read;
} arguments;

static bool add_argument(arguments *arguments, char *word);

static bool append(arguments *arguments, char *word)
{
    if (arguments->count == arguments->capacity) {
        arguments->capacity = 2 * arguments->capacity + 16;
        char **larger = (char **)realloc((void *)arguments->words, arguments->capacity * sizeof *larger);
        if (!larger)
            return !tool_error("out of memory");
        arguments->words = larger;
    }
    arguments->words[arguments->count++] = word;
    return true;
}

/* Removes the quoting from the word at `at`, in place, and returns what follows it. */
static char *end_word(char *at)
{
    char *out = at;
    char quote = '\0';
    for (; *at && (quote || !strchr(" \t\r\n", *at)); at++) {
        if (*at == '\\' && at[1])
            *out++ = *++at;
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            *out++ = *at;
    }
    char *next = at + (*at != '\0');
    *out = '\0';
    return next;
}

static bool add_file(arguments *arguments, const char *path)
{
    hilo_bytes contents;
    if (++arguments->files_read > FILE_LIMIT)
        return !tool_error("more than %d response files, the last of them %s", FILE_LIMIT, path);
    if (!tool_read(path, &contents))
        return false;
    char *at = (char *)contents.data;
    at += strncmp(at, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (*(at += strspn(at, " \t\r\n"))) {
        char *word = at;
        at = end_word(at);
        if (!add_argument(arguments, word))
            return false;
    }
    return true;
}

static bool add_argument(arguments *arguments, char *word)
{
    return word[0] == '@' && access(word + 1, F_OK) == 0 ? add_file(arguments, word + 1) : append(arguments, word);
}

bool tool_expand_response_files(invocation *invocation)
{
    bool has_any = false;
    for (int i = 1; i < invocation->argc; i++)
        has_any |= invocation->argv[i][0] == '@';
    if (!has_any)
        return true;
    arguments arguments = {0};
    bool done = append(&arguments, invocation->argv[0]);
    for (int i = 1; done && i < invocation->argc; i++)
        done = add_argument(&arguments, invocation->argv[i]);
    if (!done || !append(&arguments, NULL)) {
        free((void *)arguments.words);
        return false;
    }
    invocation->argc = (int)arguments.count - 1;
    invocation->argv = arguments.words;
    return true;
}
