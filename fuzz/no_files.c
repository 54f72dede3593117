/* Keeps .include and .incbin, also in inline assembly, from the machine's files.  The linker sends the library's calls
 * of stat here. */
#include <errno.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __wrap_stat64(const char *path, void *status)
{
    (void)path;
    (void)status;
    errno = ENOENT;
    return -1;
}
