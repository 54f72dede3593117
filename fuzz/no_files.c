/* Stops .include and .incbin, also in inline assembly, from reading the machine's files during fuzzing.  The linker
 * redirects the library's calls of stat to this file. */
#include <errno.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __wrap_stat64(const char *path, void *status)
{
    (void)path;
    (void)status;
    errno = ENOENT;
    return -1;
}
