/* Preloaded into hilo, this lets half of the first write to a file through, and then kills or fills the disk. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t write(int file, const void *bytes, size_t size)
{
    if (lseek(file, 0, SEEK_CUR) == 0)
        return syscall(SYS_write, file, bytes, size / 2);
    if (getenv("KILLS"))
        (void)raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

/* As without /proc, so that hilo falls back on a draft with a name. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int linkat(int old_folder, const char *old_path, int new_folder, const char *new_path, int flags)
{
    (void)old_folder, (void)old_path, (void)new_folder, (void)new_path, (void)flags;
    errno = ENOENT;
    return -1;
}
