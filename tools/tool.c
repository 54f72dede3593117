/* The messages, help and file handling that the subcommands share. */
#include "tool.h"

#include <hilo/flags.h>

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ_SIZE = 1 << 16, HELP_COLUMN = 28 };

int tool_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("hilo: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return EXIT_FAILURE;
}

int tool_library_error(const hilo_context *context)
{
    const char *message = hilo_error(context);
    fprintf(stderr, "%s%s\n", strncmp(message, "error:", strlen("error:")) == 0 ? "hilo: " : "", message);
    return EXIT_FAILURE;
}

int tool_version(void)
{
    printf("hilo %s\n", hilo_version());
    return EXIT_SUCCESS;
}

void tool_print_flags(unsigned stage)
{
    const hilo_flag *flag;
    for (size_t i = 0; (flag = hilo_flag_at(i)); i++) {
        if (!flag->help || (stage ? !(flag->stages & stage) : flag->stages != 0))
            continue;
        int width = printf("  -%s%s", flag->name, flag->value ? flag->value : "");
        width += flag->opposite ? printf(", -%s", flag->opposite) : 0;
        bool fits = width < HELP_COLUMN;
        printf("%s%*s%s\n", fits ? "" : "\n", HELP_COLUMN - (fits ? width : 0), "", flag->help);
    }
}

bool tool_read_descriptor(int file, hilo_bytes *contents)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return false;
    char *data = NULL;
    size_t size = 0;
    size_t capacity = 0;
    for (ssize_t count = 1; count != 0; size += (size_t)count) {
        if (size == capacity) {
            capacity = capacity ? 2 * capacity : status.st_size ? (size_t)status.st_size + 1 : FIRST_READ_SIZE;
            char *larger = realloc(data, capacity);
            if (!larger) {
                free(data);
                return false;
            }
            data = larger;
        }
        count = read(file, data + size, capacity - size);
        if (count < 0) {
            free(data);
            return false;
        }
    }
    /* The last read found room, and nothing to put there. */
    data[size] = '\0';
    *contents = (hilo_bytes){data, size};
    return true;
}

bool tool_read(const char *path, hilo_bytes *contents)
{
    int file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    bool done = file >= 0 && tool_read_descriptor(file, contents);
    if (!done)
        tool_error("cannot read %s: %s", path, strerror(errno));
    if (file >= 0)
        close(file);
    return done;
}

hilo_bytes tool_map(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (hilo_bytes){0};
    int file = open(path, O_RDONLY);
    if (file < 0)
        return (hilo_bytes){0};
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return data == MAP_FAILED ? (hilo_bytes){0} : (hilo_bytes){data, (size_t)status.st_size};
}

bool tool_write(const char *path, hilo_bytes contents)
{
    hilo_context *context = hilo_context_create(NULL);
    bool done = hilo_write_file(context, path, contents);
    if (!done)
        tool_library_error(context);
    hilo_context_destroy(context);
    return done;
}

bool tool_same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && S_ISREG(a.st_mode) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

void tool_remove_output(const char *path)
{
    struct stat status;
    if (strcmp(path, "-") != 0 && lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}
