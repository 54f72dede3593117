#include "tool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ_SIZE = 1 << 16, NEW_FILE_MODE = 0666 };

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

int tool_version(void)
{
    printf("hilo %s\n", hilo_version());
    return EXIT_SUCCESS;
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
            capacity = capacity ? 2 * capacity : (size_t)status.st_size + FIRST_READ_SIZE;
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

static bool write_and_close(int file, hilo_bytes contents)
{
    if (file < 0)
        return false;
    ssize_t count = 0;
    for (size_t done = 0; done < contents.size && count >= 0; done += (size_t)count)
        count = write(file, (const char *)contents.data + done, contents.size - done);
    int cause = errno;
    if (close(file) != 0)
        return false;
    errno = cause;
    return count >= 0;
}

static bool replace_file(const char *path, hilo_bytes contents)
{
    /* The draft is a sibling with a short name, so that any name that is legal for the output works. */
    const char *slash = strrchr(path, '/');
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof draft, "%.*s.hilo-XXXXXX", slash ? (int)(slash + 1 - path) : 0, path);
    int file = mkstemp(draft);
    if (file < 0)
        return false;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(file, NEW_FILE_MODE & ~mask);
    if (write_and_close(file, contents) && rename(draft, path) == 0)
        return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

static bool write_path(const char *path, hilo_bytes contents)
{
    if (strcmp(path, "-") == 0)
        return write_and_close(dup(STDOUT_FILENO), contents);
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_and_close(open(path, O_WRONLY), contents);
    /* A symbolic link stays one. */
    char resolved[PATH_MAX];
    return replace_file(realpath(path, resolved) ? resolved : path, contents);
}

bool tool_write(const char *path, hilo_bytes contents)
{
    bool done = write_path(path, contents);
    if (!done)
        tool_error("cannot write %s: %s", path, strerror(errno));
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
