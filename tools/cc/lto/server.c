/* `hilo lto`: the process that the linker plugin starts.  It answers the plugin's requests with the library's functions
 * for link-time optimisation.  tools/plugin/protocol.h describes the conversation. */
#include <string.h>

#include "../../plugin/protocol.h"
#include "../process.h"
#include "archive.h"
#include "lto.h"

static const char usage[] =
    "usage: hilo lto -EB|-EL -mabi=ABI [LLC-FLAG...] [OPTION...]\n"
    "\n"
    "Optimises and compiles the IR in a link.  hilo's linker plugin starts this command and talks to it\n"
    "on its standard input and output; 'hilo cc -flto' arranges all of that.  The flags of 'hilo llc'\n"
    "say how to compile bitcode.\n"
    "\n"
    "  --all=FLAG      add a flag of 'hilo llc' to those of every file\n"
    "  --wrap=SYMBOL   the linker wraps this symbol\n"
    "  --keep=TEXT     keep the symbols that this piece of a linker script names\n"
    "  --folder=PATH   look for the linker scripts that follow in this folder too\n"
    "  --script=FILE   keep the symbols that this linker script names, and merge no file that it names\n";

typedef struct taken_file {
    struct taken_file *next;
    hilo_lto_file *file;
} taken_file;

typedef struct server {
    hilo_context *context;
    hilo_lto *link;
    lto_scripts scripts;
    const char *path; /* the last file that the linker has read, which is often an archive that it reads again */
    hilo_bytes bytes;
    taken_file *first_file, **next_file;
    bool has_compiled;
} server;

/* An input, or a member of one. */
typedef struct offer {
    const char *name, *member;
    hilo_bytes bytes;
} offer;

static void check(const server *self)
{
    if (hilo_error(self->context))
        exit(tool_library_error(self->context));
}

static offer receive_offer(server *self)
{
    const char *path = protocol_get_text(stdin);
    uint64_t offset = protocol_get_number(stdin);
    uint64_t size = protocol_get_number(stdin);
    if (!path)
        cc_fail("the linker's request is cut short");
    if (!self->path || strcmp(path, self->path) != 0)
        self->bytes = tool_map(self->path = path);

    /* The linker reports what it cannot read. */
    if (offset >= self->bytes.size)
        return (offer){.name = path};
    size_t rest = self->bytes.size - (size_t)offset;
    offer offer = {.name = path, .bytes = {(const char *)self->bytes.data + offset, size < rest ? (size_t)size : rest}};
    archive archive;
    if (offset > ARCHIVE_HEADER_SIZE && archive_open(&archive, path, self->bytes)) {
        offer.member = archive_name_at(&archive, (size_t)offset - ARCHIVE_HEADER_SIZE);
        offer.name = cc_format("%s(%s)", path, offer.member);
    }
    return offer;
}

static hilo_lto_file *take(server *self, offer offer)
{
    if (self->has_compiled) {
        bool is_admitted = hilo_lto_admits(self->link, offer.bytes);
        check(self);
        if (!is_admitted)
            cc_fail("%s " LTO_LATE_MEMBER, offer.name);
        return NULL;
    }
    bool may_merge = !lto_scripts_name(&self->scripts, self->path, offer.member);
    hilo_lto_file *file = hilo_lto_add(self->link, offer.name, offer.bytes, may_merge);
    check(self);
    return file;
}

static void answer_claim(server *self)
{
    hilo_lto_file *file = take(self, receive_offer(self));
    protocol_put_number(stdout, file != NULL);
    if (!file)
        return;
    taken_file *taken = *self->next_file = cc_allocate(1, sizeof *taken);
    taken->file = file;
    self->next_file = &taken->next;
    protocol_put_number(stdout, file->count);
    for (const hilo_lto_symbol *symbol = file->symbols; symbol < file->symbols + file->count; symbol++) {
        protocol_put_text(stdout, symbol->name);
        protocol_put_number(stdout, symbol->role);
        protocol_put_number(stdout, symbol->visibility);
        protocol_put_number(stdout, symbol->size);
    }
}

static void answer_compile(server *self)
{
    for (taken_file *taken = self->first_file; taken; taken = taken->next) {
        taken->file->is_linked = protocol_get_number(stdin);
        for (size_t i = 0; i < taken->file->count; i++)
            taken->file->symbols[i].resolution = (hilo_lto_resolution)protocol_get_number(stdin);
    }
    hilo_lto_objects objects = hilo_lto_compile(self->link);
    self->has_compiled = true;
    lto_report(self->context);
    protocol_put_number(stdout, objects.count);
    for (size_t i = 0; i < objects.count; i++) {
        const char *path = process_temporary("lto.o");
        if (!tool_write(path, objects.items[i]))
            exit(EXIT_FAILURE);
        protocol_put_text(stdout, path);
    }
}

static bool is_own_option(const char *word)
{
    return cc_matches(word, "--all=* --wrap=* --keep=* --folder=* --script=*");
}

static void apply_option(server *self, const char *word)
{
    const char *value = strchr(word, '=') + 1;
    if (cc_matches(word, "--all=*"))
        hilo_lto_set(self->link, value);
    else if (cc_matches(word, "--wrap=*"))
        hilo_lto_wrap(self->link, value);
    else if (cc_matches(word, "--keep=*"))
        lto_keep_names(self->link, value);
    else if (cc_matches(word, "--folder=*"))
        words_add(&self->scripts.folders, value);
    else
        lto_read_script(&self->scripts, self->link, value);
}

static void start_link(server *self, const invocation *invocation)
{
    words flags = {0};
    for (int i = 1; i < invocation->argc; i++)
        words_add(&flags, is_own_option(invocation->argv[i]) ? NULL : invocation->argv[i]);
    self->context = hilo_context_create(NULL);
    self->link = lto_start_link(self->context, flags);
    for (int i = 1; i < invocation->argc; i++) {
        if (is_own_option(invocation->argv[i]))
            apply_option(self, invocation->argv[i]);
    }
    /* GNU ld starts a program here if neither a flag nor a script says where, and does not count that as a use. */
    hilo_lto_keep(self->link, "__start");
    check(self);
}

int run_lto(const invocation *invocation)
{
    if (invocation->argc == 2 && strcmp(invocation->argv[1], "--help") == 0) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    server self = {.next_file = &self.first_file};
    start_link(&self, invocation);
    for (uint64_t request; (request = protocol_get_number(stdin)); fflush(stdout)) {
        if (request == REQUEST_CLAIM)
            answer_claim(&self);
        else
            answer_compile(&self);
    }
    return EXIT_SUCCESS;
}
