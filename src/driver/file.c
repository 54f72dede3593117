/* Writes a result to a file, whole or not at all. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/context.h"

enum { NEW_FILE_MODE = 0666, DRAFT_NAME_SIZE = 48, MOST_ATTEMPTS = 10000 };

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

/* The draft is a sibling with a short name, so that any name that is legal for the output works.  mkstemp would give
 * it a mode that cannot be mended without changing the umask, which threads share. */
static int create_draft(char *draft, size_t size, const char *path)
{
    const char *slash = strrchr(path, '/');
    for (unsigned attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        (void)snprintf(draft, size, "%.*s.hilo-%ld-%u", slash ? (int)(slash + 1 - path) : 0, path, (long)getpid(),
                       attempt);
        int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
    return -1;
}

static bool replace_file(const char *path, hilo_bytes contents)
{
    char draft[PATH_MAX + DRAFT_NAME_SIZE];
    int file = create_draft(draft, sizeof draft, path);
    if (file < 0)
        return false;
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
        return write_and_close(open(path, O_WRONLY | O_CLOEXEC), contents);
    /* A symbolic link stays one. */
    char resolved[PATH_MAX];
    return replace_file(realpath(path, resolved) ? resolved : path, contents);
}

bool hilo_write_file(hilo_context *context, const char *path, hilo_bytes contents)
{
    CONTEXT_ENTER(context, false);
    context_check_bytes(context, contents);
    if (!path)
        guard_fail(&context->guard, "error: a file needs a path");
    if (!write_path(path, contents))
        guard_fail(&context->guard, "error: cannot write %s: %s", path, strerror(errno));
    return true;
}
