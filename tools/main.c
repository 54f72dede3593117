/* The hilo command: picks a subcommand from its first argument or its own name. */
#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "tool.h"

#define COMMAND(id, name, link, summary) int run_##id(const invocation *invocation);
#include "commands.def"
#undef COMMAND

typedef struct command {
    const char *name, *link, *summary;
    int (*run)(const invocation *invocation);
} command;

static const command commands[] = {
#define COMMAND(id, name, link, summary) {name, link, summary, run_##id},
#include "commands.def"
#undef COMMAND
    {0},
};

/* The names under which builds look for a cross compiler, after a triple. */
static const command cross_compilers[] = {
    {"cc", "cc", NULL, run_cc},
    {"cc", "gcc", NULL, run_cc},
    {"c++", "c++", NULL, run_cxx},
    {"c++", "g++", NULL, run_cxx},
    {0},
};

static int print_help(void)
{
    puts("usage: hilo COMMAND [OPTION...] [FILE...]\n\nAn optimising compiler for MIPS.\n\ncommands:");
    for (const command *command = commands; command->name; command++)
        printf("  %-5s %s\n", command->name, command->summary);
    puts("\n'hilo COMMAND --help' lists a command's options; 'hilo --version' prints the version.");
    return EXIT_SUCCESS;
}

/* Whether `program` is LINK or TRIPLE-LINK.  Sets the length of the triple. */
static bool is_link_to(const char *program, const char *link, size_t *triple_length)
{
    size_t length = strlen(program);
    if (!link || length < strlen(link))
        return false;
    size_t start = length - strlen(link);
    *triple_length = start ? start - 1 : 0;
    return strcmp(program + start, link) == 0 && (start == 0 || program[start - 1] == '-');
}

static const command *find_linked(const command *table, const char *program, size_t *triple_length)
{
    while (table->name && !is_link_to(program, table->link, triple_length))
        table++;
    return table->name ? table : NULL;
}

static int dispatch(int argc, char **argv)
{
    const char *slash = strrchr(argv[0], '/');
    const char *program = slash ? slash + 1 : argv[0];
    size_t length;
    const command *linked = find_linked(commands, program, &length);
    linked = linked ? linked : find_linked(cross_compilers, program, &length);
    if (linked) {
        char triple[FILENAME_MAX];
        snprintf(triple, sizeof triple, "%.*s", (int)length, program);
        return linked->run(&(invocation){argc, argv, length ? triple : NULL});
    }
    if (argc < 2)
        return tool_error("no command given; try 'hilo --help'");
    for (const command *command = commands; command->name; command++) {
        if (strcmp(argv[1], command->name) == 0)
            return command->run(&(invocation){argc - 1, argv + 1, NULL});
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        return print_help();
    if (strcmp(argv[1], "--version") == 0)
        return tool_version();
    return tool_error("unknown command '%s'; try 'hilo --help'", argv[1]);
}

/* Page faults would be a large part of a short run.  So glibc is told to keep one heap that never shrinks, and the
 * kernel to back that with huge pages. */
static void prepare_heap(void)
{
#ifdef __GLIBC__
    /* The size is only address space until it is used. */
    enum { HEAP_SIZE = sizeof(void *) > 4 ? 1 << 30 : 64 << 20, HUGE_PAGE_SIZE = 2 << 20 };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    char *heap = malloc(HEAP_SIZE);
    if (!heap)
        return;
    size_t lead = -(uintptr_t)heap % HUGE_PAGE_SIZE;
    madvise(heap + lead, HEAP_SIZE - HUGE_PAGE_SIZE, MADV_HUGEPAGE);
    /* Shrinking frees the rest, and keeps the part before the first huge page out of use. */
    static void *volatile kept;
    kept = realloc(heap, lead + 1);
    (void)kept;
#endif
}

int main(int argc, char **argv)
{
    /* A file-size limit is then a failed write, which is reported and cleaned up like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    prepare_heap();
    int status = dispatch(argc, argv);
    if (status == EXIT_SUCCESS && (fflush(stdout) != 0 || ferror(stdout)))
        return tool_error("cannot write to standard output");
    return status;
}
