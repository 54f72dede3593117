/* Implements hilo_write_file.  The contents go to a temporary file in the same directory, which is then renamed, so a
 * crash or a full disk never leaves a partial output. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _GNU_SOURCE /* for O_TMPFILE */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "driver/context.h"

enum { NEW_FILE_MODE = 0666, SHORT_NAME_SIZE = 48, MOST_ATTEMPTS = 10000 };

/* A sibling of the output with a short name, so that any name that is legal for the output works. */
typedef struct draft {
    char path[PATH_MAX + SHORT_NAME_SIZE];
    size_t folder_length;
    unsigned attempts;
} draft;

static bool write_all(int file, hilo_bytes contents)
{
    for (size_t done = 0; done < contents.size;) {
        ssize_t count = write(file, (const char *)contents.data + done, contents.size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

static bool write_and_close(int file, hilo_bytes contents)
{
    if (file < 0)
        return false;
    bool is_written = write_all(file, contents);
    int cause = errno;
    if (close(file) != 0)
        return false;
    errno = cause;
    return is_written;
}

static const char *next_name(draft *draft)
{
    (void)snprintf(draft->path + draft->folder_length, SHORT_NAME_SIZE, ".hilo-%ld-%u", (long)getpid(),
                   draft->attempts++);
    return draft->path;
}

static bool was_taken(const draft *draft)
{
    return errno == EEXIST && draft->attempts < MOST_ATTEMPTS;
}

static bool discard(const draft *draft)
{
    int cause = errno;
    unlink(draft->path);
    errno = cause;
    return false;
}

/* The draft gets its name only once it is whole, so not even a kill leaves a part of it. */
static bool write_nameless(draft *draft, hilo_bytes contents)
{
    int file = open(draft->folder_length ? draft->path : ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
    if (file < 0)
        return false;
    char link[SHORT_NAME_SIZE];
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    bool is_whole = write_all(file, contents);
    while (is_whole && linkat(AT_FDCWD, link, AT_FDCWD, next_name(draft), AT_SYMLINK_FOLLOW) != 0)
        is_whole = was_taken(draft);
    return close(file) == 0 ? is_whole : is_whole && discard(draft);
}

/* For file systems that have no nameless files.  mkstemp would give it a mode that cannot be mended without changing
 * the umask, which threads share. */
static bool write_named(draft *draft, hilo_bytes contents)
{
    int file;
    while ((file = open(next_name(draft), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE)) < 0) {
        if (!was_taken(draft))
            return false;
    }
    return write_and_close(file, contents) || discard(draft);
}

static bool replace_file(const char *path, hilo_bytes contents)
{
    const char *slash = strrchr(path, '/');
    draft draft = {.folder_length = slash ? MIN((size_t)(slash + 1 - path), PATH_MAX) : 0};
    memcpy(draft.path, path, draft.folder_length);
    return (write_nameless(&draft, contents) || write_named(&draft, contents)) &&
           (rename(draft.path, path) == 0 || discard(&draft));
}

static bool write_path(const char *path, hilo_bytes contents)
{
    if (strcmp(path, "-") == 0)
        return write_and_close(dup(STDOUT_FILENO), contents);
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
        return replace_file(path, contents);
    /* A symbolic link stays one.  Those such as /dev/stdout stand for an open file, whose owner must see the result. */
    char resolved[PATH_MAX];
    if (!starts_with(path, "/dev/") && !starts_with(path, "/proc/") && stat(path, &status) == 0 &&
        S_ISREG(status.st_mode) && realpath(path, resolved))
        return replace_file(resolved, contents);
    return write_and_close(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, NEW_FILE_MODE), contents);
}

bool hilo_write_file(hilo_context *context, const char *path, hilo_bytes contents)
{
    CONTEXT_ENTER(context, false);
    context_check_bytes(context, contents);
    context_require(context, path, "the path of a file");
    if (!write_path(path, contents))
        guard_fail(&context->guard, "error: cannot write %s: %s", path, strerror(errno));
    return true;
}
