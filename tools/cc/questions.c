/* Asks a tool a question whose answer seldom changes, and keeps the answer for the other compilations of the same
 * build.
 *
 * Starting GCC or clang to learn a folder would add a third to the time of a small file.  An answer is reused only for
 * the same command line, the same files and the same environment, and only for a short while, since a tool may also
 * depend on files that its command line does not name.  The answers are in a fixed number of files in the user's cache
 * folder.  If they cannot be written, the question is simply asked each time. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cc.h"
#include "process.h"

extern char **environ;

enum { SLOT_COUNT = 64, SECONDS_KEPT = 60, FOLDER_MODE = 0700 };

/* These change within a build, and no compiler reads them. */
static const char passing_variables[] = "_=* PWD=* OLDPWD=* SHLVL=* MAKE*=* MFLAGS=* GLIBC_TUNABLES=*";

/* FNV-1a, with the final zero included. */
static uint64_t add_to_hash(uint64_t hash, const char *text)
{
    do
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    while (*text++);
    return hash;
}

/* A word that names a file, alone or after "=", also stands for that file's state. */
static uint64_t hash_question(words line)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < line.count; i++) {
        const char *equals = strchr(line.items[i], '=');
        struct stat file;
        hash = add_to_hash(hash, line.items[i]);
        if (stat(equals ? equals + 1 : line.items[i], &file) == 0)
            hash = add_to_hash(hash, cc_format("%ju %jd %ld", (uintmax_t)file.st_ino, (intmax_t)file.st_mtim.tv_sec,
                                               file.st_mtim.tv_nsec));
    }
    for (char **variable = environ; *variable; variable++)
        hash = cc_matches(*variable, passing_variables) ? hash : add_to_hash(hash, *variable);
    return hash;
}

/* NULL if the user has none. */
static const char *cache_folder(void)
{
    const char *folder = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    return folder && *folder ? folder : home && *home ? cc_format("%s/.cache", home) : NULL;
}

static void keep(const char *path, const char *text)
{
    mkdir(cache_folder(), FOLDER_MODE);
    mkdir(cc_format("%s/hilo", cache_folder()), FOLDER_MODE);
    hilo_context *context = hilo_context_create(NULL);
    (void)hilo_write_file(context, path, (hilo_bytes){text, strlen(text)});
    hilo_context_destroy(context);
}

bool question_ask(words line, bool (*still_holds)(const char *answer), const char **answer)
{
    uint64_t hash = hash_question(line);
    const char *key = cc_format("%016jx\n", (uintmax_t)hash);
    const char *path =
        cache_folder() ? cc_format("%s/hilo/answer-%u", cache_folder(), (unsigned)((hash >> 32) % SLOT_COUNT)) : NULL;
    struct stat status;
    const char *kept = path ? cc_read_regular_file(path, &status) : NULL;
    if (kept && strncmp(kept, key, strlen(key)) == 0 && llabs(time(NULL) - status.st_mtime) < SECONDS_KEPT &&
        (!still_holds || still_holds(kept + strlen(key)))) {
        *answer = kept + strlen(key);
        return true;
    }
    process_result result = process_collect_silently(line);
    *answer = cc_format("%s%s", (const char *)result.output.data, (const char *)result.messages.data);
    if (result.succeeded && path)
        keep(path, cc_format("%s%s", key, *answer));
    return result.succeeded;
}
