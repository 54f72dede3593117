/* The public functions of link-time optimisation, which check their arguments and call the steps in link.h. */
#include "driver/context.h"
#include "lto/link.h"
#include "lto/record.h"

static void free_scratch(void *scratch)
{
    arena_free(scratch);
}

hilo_bytes hilo_lto_embed(hilo_context *context, hilo_bytes object, hilo_bytes module, const char *const *flags)
{
    CONTEXT_ENTER(context, (hilo_bytes){0});
    context_check_bytes(context, object);
    context_check_bytes(context, module);
    context_require(context, (const void *)flags, "the list of flags");
    elf_reader reader;
    if (!elf_open(&reader, object) || lto_format_of(object) != HILO_LTO_PLAIN)
        guard_fail(&context->guard, "error: IR can be embedded only in a relocatable MIPS object that has none");

    arena *scratch = context_new(context, NULL, sizeof *scratch, free_scratch);
    *scratch = arena_make(&context->allocator, &context->guard);
    buffer joined = {.arena = scratch};
    for (const char *const *flag = flags; *flag; flag++)
        buffer_append(&joined, *flag, strlen(*flag) + 1);
    hilo_bytes file = lto_write_record(scratch, &reader, (lto_record){{joined.data, joined.size}, module});
    hilo_bytes result = context_keep_result(context, NULL, file);
    context_delete(scratch);
    return result;
}

hilo_lto_format hilo_lto_format_of(hilo_bytes file)
{
    return file.data ? lto_format_of(file) : HILO_LTO_PLAIN;
}

static hilo_context *context_of(const hilo_lto *link)
{
    return link ? link->context : NULL;
}

static const char *copy_text(hilo_lto *link, const char *text, const char *what)
{
    context_require(link->context, text, what);
    return arena_string(&link->arena, text, strlen(text));
}

static void require_stage(const hilo_lto *link, bool is_right, const char *cause)
{
    if (!is_right)
        guard_fail(link->arena.guard, "error: %s", cause);
}

static void finish_link(void *object)
{
    hilo_lto *link = object;
    thread_pool_destroy(link->pool);
    arena_free(&link->arena);
}

hilo_lto *hilo_lto_create(hilo_context *context, const char *abi, bool big_endian, const char *const *flags)
{
    CONTEXT_ENTER(context, NULL);
    context_require(context, (const void *)flags, "the list of flags");
    context_require(context, abi, "the ABI");
    if (!abi_find(abi))
        guard_fail(&context->guard, "error: unknown ABI '%.200s'", abi);
    hilo_lto *link = context_new(context, NULL, sizeof *link, finish_link);
    link->abi = abi_find(abi);
    link->big_endian = big_endian;
    link->context = context;
    link->arena = arena_make(&context->allocator, &context->guard);
    link->report.arena = &link->arena;
    link->pool = thread_pool_create(&link->arena, 1);
    for (const char *const *flag = flags; *flag; flag++)
        PUSH(&link->arena, link->bitcode_flags, copy_text(link, *flag, "a flag"));
    lto_parse_flags(link, link->bitcode_flags);
    return link;
}

void hilo_lto_destroy(hilo_lto *link)
{
    context_delete(link);
}

bool hilo_lto_set(hilo_lto *link, const char *flag)
{
    CONTEXT_ENTER(context_of(link), false);
    require_stage(link, !link->files.count, "a flag must be set before files are added to the link");
    PUSH(&link->arena, link->added_flags, copy_text(link, flag, "the flag"));
    lto_parse_flags(link, link->bitcode_flags);
    return true;
}

bool hilo_lto_keep(hilo_lto *link, const char *name)
{
    CONTEXT_ENTER(context_of(link), false);
    const char *copy = copy_text(link, name, "the name");
    lto_keep(link, copy, strlen(copy));
    return true;
}

bool hilo_lto_place(hilo_lto *link, const char *pattern)
{
    CONTEXT_ENTER(context_of(link), false);
    PUSH(&link->arena, link->placed_sections, copy_text(link, pattern, "the pattern"));
    return true;
}

bool hilo_lto_wrap(hilo_lto *link, const char *name)
{
    CONTEXT_ENTER(context_of(link), false);
    require_stage(link, !link->files.count, "a symbol must be wrapped before files are added to the link");
    const char *copy = copy_text(link, name, "the name");
    const char *wrapper = arena_printf(&link->arena, "__wrap_%s", copy);
    lto_keep(link, wrapper, strlen(wrapper));
    lto_keep(link, copy, strlen(copy));
    lto_find_global(link, copy)->is_wrapped = true;
    return true;
}

hilo_lto_file *hilo_lto_add(hilo_lto *link, const char *name, hilo_bytes file, bool may_merge)
{
    CONTEXT_ENTER(context_of(link), NULL);
    context_check_bytes(link->context, file);
    require_stage(link, !link->is_compiled, "a file cannot be added to a link that has been compiled");
    lto_file *added = lto_add_file(link, copy_text(link, name, "the file's name"), file, may_merge);
    link->context->guard.file = NULL;
    return added ? &added->listing : NULL;
}

static void publish_report(hilo_lto *link)
{
    context_set_report(link->context, (hilo_bytes){link->report.data, link->report.size});
    link->report.size = 0;
}

hilo_lto_objects hilo_lto_compile(hilo_lto *link)
{
    CONTEXT_ENTER(context_of(link), (hilo_lto_objects){0});
    require_stage(link, !link->is_compiled, "a link can be compiled only once");
    link->is_compiled = true;
    lto_compile(link);
    publish_report(link);
    return (hilo_lto_objects){link->objects.items, link->objects.count};
}

bool hilo_lto_admits(hilo_lto *link, hilo_bytes file)
{
    CONTEXT_ENTER(context_of(link), false);
    context_check_bytes(link->context, file);
    elf_reader object;
    if (!elf_open(&object, file))
        return lto_format_of(file) != HILO_LTO_BITCODE;
    elf_symbols symbols = elf_global_symbols(&object, &link->arena);
    FOR_EACH (const hilo_lto_symbol, symbol, symbols) {
        const lto_global *global = lto_find_global(link, symbol->name);
        if (global && global->owner && !global->is_exported)
            return false;
    }
    return true;
}

hilo_bytes hilo_lto_compile_alone(hilo_lto *link, const char *name, hilo_bytes bitcode)
{
    CONTEXT_ENTER(context_of(link), (hilo_bytes){0});
    context_check_bytes(link->context, bitcode);
    hilo_bytes object = lto_compile_alone(link, copy_text(link, name, "the file's name"), bitcode);
    publish_report(link);
    return object;
}
