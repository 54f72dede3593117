#include "process.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../tool.h"

extern char **environ;

static const int interruptions[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};

static bool shows_commands;
static bool runs_commands = true;

/* A signal handler needs these. */
static struct {
    char *folder;
    words files;
} temporaries;

void process_configure(bool shows, bool runs)
{
    shows_commands = shows;
    runs_commands = runs;
}

bool process_announce(words line)
{
    for (size_t i = 0; shows_commands && i < line.count; i++) {
        bool is_plain = *line.items[i] && !strpbrk(line.items[i], " \t\"");
        fprintf(stderr, is_plain ? " %s%s" : " '%s'%s", line.items[i], i + 1 == line.count ? "\n" : "");
    }
    return runs_commands;
}

/* `writer` replaces the program's `stream`, unless it is negative. */
static pid_t start(words line, int stream, int writer)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (writer >= 0)
        posix_spawn_file_actions_adddup2(&actions, writer, stream);
    pid_t child;
    fflush(stdout);
    int error = posix_spawnp(&child, line.items[0], &actions, NULL, (char *const *)line.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        cc_fail("cannot run %s: %s", line.items[0], strerror(error));
    return child;
}

/* A process that exits has given its own reasons; one that is killed has not. */
static bool succeeds(pid_t child, const char *name)
{
    int status;
    if (waitpid(child, &status, 0) < 0)
        cc_fail("cannot wait for %s: %s", name, strerror(errno));
    if (WIFSIGNALED(status))
        tool_error("%s was stopped by a signal: %s", name, strsignal(WTERMSIG(status)));
    return status == 0;
}

bool process_run(words line)
{
    return !process_announce(line) || succeeds(start(line, 0, -1), line.items[0]);
}

bool process_capture(words line, int stream, hilo_bytes *output)
{
    *output = (hilo_bytes){"", 0};
    if (!process_announce(line))
        return true;
    int ends[2];
    if (pipe(ends) != 0)
        cc_fail("cannot make a pipe: %s", strerror(errno));
    pid_t child = start(line, stream, ends[1]);
    close(ends[1]);
    if (!tool_read_descriptor(ends[0], output))
        cc_fail("cannot read from %s: %s", line.items[0], strerror(errno));
    close(ends[0]);
    return succeeds(child, line.items[0]);
}

bool process_each(size_t count, size_t width, bool (*job)(size_t index, const void *data), const void *data)
{
    bool all_worked = true;
    size_t started = 0;
    for (size_t ended = 0; ended < count; ended++) {
        for (; started < count && started - ended < width; started++) {
            fflush(stdout);
            pid_t child = fork();
            if (child < 0)
                cc_fail("cannot start a process: %s", strerror(errno));
            if (child == 0) {
                /* The parent's files are not this process's to remove. */
                memset(&temporaries, 0, sizeof temporaries);
                exit(job(started, data) ? EXIT_SUCCESS : EXIT_FAILURE);
            }
        }
        all_worked &= succeeds(-1, "the compiler");
    }
    return all_worked;
}

static void remove_temporaries(void)
{
    for (size_t i = 0; i < temporaries.files.count; i++)
        unlink(temporaries.files.items[i]);
    if (temporaries.folder)
        rmdir(temporaries.folder);
}

static void handle_interruption(int number)
{
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

static void make_temporary_folder(void)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    temporaries.folder = mkdtemp(cc_format("%s/hilo-XXXXXX", parent));
    if (!temporaries.folder)
        cc_fail("cannot make a folder in %s: %s", parent, strerror(errno));
    atexit(remove_temporaries);
    for (size_t i = 0; i < sizeof interruptions / sizeof *interruptions; i++) {
        if (signal(interruptions[i], handle_interruption) == SIG_IGN)
            signal(interruptions[i], SIG_IGN);
    }
}

const char *process_temporary(const char *name)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    if (!temporaries.folder)
        make_temporary_folder();
    const char *path = cc_format("%s/%zu-%.100s", temporaries.folder, temporaries.files.count, name);
    words_add(&temporaries.files, path);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return path;
}
