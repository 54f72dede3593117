/* The plugin through which GNU ld and gold take part in link-time optimisation.
 *
 * The plugin knows nothing of IR.  Its options are the command line of a `hilo lto` process, to which it relays the
 * linker's files and resolutions.  So the compiler never shares a process with the linker, and need not be built as a
 * shared library.  The linker's hooks have no parameter for a plugin's state, which is therefore global. */
#include <hilo/lto.h>

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "linker.h"
#include "protocol.h"

extern char **environ;

typedef struct claimed_file {
    struct claimed_file *next;
    void *handle;
    int count; /* without the marker, which comes last */
    linker_symbol symbols[];
} claimed_file;

static linker_entry linker[LINKER_GET_SYMBOLS + 1]; /* by tag */
static pid_t compiler;
static FILE *requests, *replies;
static claimed_file *first_file, **next_file = &first_file;
static unsigned file_count;

static _Noreturn void fail(const char *cause)
{
    linker[LINKER_MESSAGE].message(LINKER_FATAL_MESSAGE, "%s", cause);
    exit(EXIT_FAILURE);
}

static void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        fail("hilo's plugin is out of memory");
    return memory;
}

static void check_connection(void)
{
    if (ferror(requests) || ferror(replies) || feof(replies))
        fail("link-time optimisation failed");
}

/* Sends the request, and returns the first field of the reply. */
static uint64_t await_reply(void)
{
    fflush(requests);
    uint64_t number = protocol_get_number(replies);
    check_connection();
    return number;
}

static linker_symbol receive_symbol(void)
{
    static const int roles[] = {[HILO_LTO_DEFINITION] = LINKER_DEFINITION,
                                [HILO_LTO_WEAK_DEFINITION] = LINKER_WEAK_DEFINITION,
                                [HILO_LTO_REFERENCE] = LINKER_REFERENCE,
                                [HILO_LTO_WEAK_REFERENCE] = LINKER_WEAK_REFERENCE,
                                [HILO_LTO_COMMON] = LINKER_COMMON};
    static const int visibilities[] = {LINKER_DEFAULT, LINKER_INTERNAL, LINKER_HIDDEN, LINKER_PROTECTED};
    linker_symbol symbol = {.name = protocol_get_text(replies)};
    symbol.role = roles[protocol_get_number(replies)];
    symbol.visibility = visibilities[protocol_get_number(replies)];
    symbol.size = protocol_get_number(replies);
    return symbol;
}

/* GNU ld also offers archive members that it only looks at, and does not say which of them it links.  So each file
 * defines a marker, which is in the linker's symbol table only if the file is linked. */
static linker_symbol make_marker(void)
{
    enum { NAME_SIZE = 32 };
    char *name = allocate(NAME_SIZE);
    snprintf(name, NAME_SIZE, "__hilo_file.%u", file_count++);
    return (linker_symbol){.name = name, .role = LINKER_DEFINITION, .visibility = LINKER_HIDDEN};
}

static linker_status claim(const linker_file *input, int *is_claimed)
{
    protocol_put_number(requests, REQUEST_CLAIM);
    protocol_put_text(requests, input->path);
    protocol_put_number(requests, (uint64_t)input->offset);
    protocol_put_number(requests, (uint64_t)input->size);
    *is_claimed = await_reply() != 0;
    if (!*is_claimed)
        return LINKER_OK;

    size_t count = protocol_get_number(replies);
    claimed_file *file = *next_file = allocate(sizeof *file + (count + 1) * sizeof(linker_symbol));
    next_file = &file->next;
    file->handle = input->handle;
    file->count = (int)count;
    for (size_t i = 0; i < count; i++)
        file->symbols[i] = receive_symbol();
    file->symbols[count] = make_marker();
    check_connection();
    return linker[LINKER_ADD_SYMBOLS].add_symbols(file->handle, file->count + 1, file->symbols);
}

static hilo_lto_resolution resolution_of(const linker_symbol *symbol)
{
    switch (symbol->resolution) {
    case LINKER_USED_BY_NOBODY: return HILO_LTO_INTERNAL;
    case LINKER_USED_BY_OBJECTS:
    case LINKER_USED_DYNAMICALLY: return HILO_LTO_EXPORTED;
    default: return HILO_LTO_ELSEWHERE;
    }
}

static void send_resolutions(claimed_file *file)
{
    /* To GNU ld a definition that it has never heard of prevails, so the marker is asked about as a reference. */
    linker_symbol *marker = &file->symbols[file->count];
    marker->role = LINKER_REFERENCE;
    if (linker[LINKER_GET_SYMBOLS].get_symbols(file->handle, file->count + 1, file->symbols) != LINKER_OK)
        fail("the linker gave hilo's plugin no resolutions");
    protocol_put_number(requests, resolution_of(marker) != HILO_LTO_ELSEWHERE);
    for (int i = 0; i < file->count; i++)
        protocol_put_number(requests, resolution_of(&file->symbols[i]));
}

static linker_status compile(void)
{
    protocol_put_number(requests, REQUEST_COMPILE);
    for (claimed_file *file = first_file; file; file = file->next)
        send_resolutions(file);
    for (uint64_t count = await_reply(); count > 0; count--) {
        const char *path = protocol_get_text(replies);
        check_connection();
        if (linker[LINKER_ADD_FILE].add_file(path) != LINKER_OK)
            return LINKER_ERROR;
    }
    return LINKER_OK;
}

static linker_status clean_up(void)
{
    shutdown(fileno(requests), SHUT_WR);
    waitpid(compiler, NULL, 0);
    return LINKER_OK;
}

static void start_compiler(char *const *arguments)
{
    int ends[2];
    posix_spawn_file_actions_t actions;
    if (!arguments[0] || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        posix_spawn_file_actions_init(&actions) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) != 0 ||
        posix_spawnp(&compiler, arguments[0], &actions, NULL, arguments, environ) != 0 ||
        !(replies = fdopen(ends[0], "r")) || !(requests = fdopen(fcntl(ends[0], F_DUPFD_CLOEXEC, 0), "w")))
        fail("hilo's plugin cannot start the command that its options name");
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
}

linker_status onload(const linker_entry *entries)
{
    size_t count = 0;
    for (; entries[count].tag != LINKER_END; count++) {
        if (entries[count].tag <= LINKER_GET_SYMBOLS)
            linker[entries[count].tag] = entries[count];
    }
    if (!linker[LINKER_GET_SYMBOLS].tag)
        fail("hilo's plugin needs binutils 2.22 or later");

    char **arguments = allocate((count + 1) * sizeof *arguments);
    for (size_t i = 0, taken = 0; i < count; i++) {
        if (entries[i].tag == LINKER_OPTION)
            arguments[taken++] = entries[i].option;
    }
    start_compiler(arguments);
    free((void *)arguments);

    linker[LINKER_ON_CLAIM].set_claim_hook(claim);
    linker[LINKER_ON_ALL_SYMBOLS_READ].set_hook(compile);
    return linker[LINKER_ON_CLEANUP].set_hook(clean_up);
}
