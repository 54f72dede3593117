/* Starts programs without a shell, and manages temporary files. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _GNU_SOURCE /* for memfd_create */
#include "process.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../tool.h"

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

int process_memory_file(void)
{
    int file = memfd_create("hilo", 0);
    if (file < 0)
        cc_fail("cannot make a file in memory: %s", strerror(errno));
    return file;
}

const char *process_file_of(hilo_bytes contents)
{
    int file = process_memory_file();
    if (write(file, contents.data, contents.size) != (ssize_t)contents.size)
        cc_fail("cannot write a file in memory: %s", strerror(errno));
    return process_file_path(file);
}

const char *process_file_path(int file)
{
    return cc_format("/proc/self/fd/%d", file);
}

hilo_bytes process_file_contents(int file)
{
    hilo_bytes contents;
    if (lseek(file, 0, SEEK_SET) != 0 || !tool_read_descriptor(file, &contents))
        cc_fail("cannot read a file in memory: %s", strerror(errno));
    close(file);
    return contents;
}

/* `output` and `messages` become the program's standard output and standard error. */
static pid_t start(words line, int output, int messages)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output != STDOUT_FILENO)
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (messages != STDERR_FILENO)
        posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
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
    return !process_announce(line) || succeeds(start(line, STDOUT_FILENO, STDERR_FILENO), line.items[0]);
}

bool process_capture(words line, int stream, hilo_bytes *output)
{
    *output = (hilo_bytes){"", 0};
    if (!process_announce(line))
        return true;
    int file = process_memory_file();
    pid_t child =
        start(line, stream == STDOUT_FILENO ? file : STDOUT_FILENO, stream == STDERR_FILENO ? file : STDERR_FILENO);
    bool succeeded = succeeds(child, line.items[0]);
    *output = process_file_contents(file);
    return succeeded;
}

process_result process_collect_silently(words line)
{
    int output = process_memory_file();
    int messages = process_memory_file();
    bool succeeded = succeeds(start(line, output, messages), line.items[0]);
    return (process_result){succeeded, process_file_contents(output), process_file_contents(messages)};
}

process_result process_collect(words line)
{
    return process_announce(line) ? process_collect_silently(line) : (process_result){true, {"", 0}, {"", 0}};
}

bool process_each(size_t count, size_t width, bool (*job)(size_t index, const void *data), const void *data)
{
    if (count == 1)
        return job(0, data);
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
