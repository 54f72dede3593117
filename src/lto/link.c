/* The link's table of global names, and the helpers that its steps share. */
#include "lto/link.h"

#include "driver/context.h"

uint32_t lto_global_number(hilo_lto *link, const char *name, size_t length)
{
    name_entry *entry = name_map_entry(&link->global_numbers, &link->arena, name, length);
    if (entry->value == NONE) {
        entry->value = link->globals.count;
        PUSH(&link->arena, link->globals, (lto_global){.copied_for = NONE});
    }
    return entry->value;
}

lto_global *lto_find_global(const hilo_lto *link, const char *name)
{
    uint32_t number = name_map_find(&link->global_numbers, name, strlen(name));
    return number == NONE ? NULL : &link->globals.items[number];
}

void lto_keep(hilo_lto *link, const char *name, size_t length)
{
    uint32_t number = lto_global_number(link, name, length);
    link->globals.items[number].is_exported = true;
}

/* A public call has left its error in the context.  This raises it again, for the step in progress to fail with. */
static void pass_on_failure(hilo_context *context)
{
    if (!context->failed)
        return;
    context->failed = false;
    guard_fail(&context->guard, "%s", context->guard.message);
}

const hilo_options *lto_parse_flags(hilo_lto *link, lto_flags flags)
{
    hilo_options *options = NEW(&link->arena, hilo_options);
    *options = options_default(link->context);
    for (uint32_t i = 0; i < flags.count; i++)
        hilo_options_set(options, flags.items[i]);
    for (uint32_t i = 0; i < link->added_flags.count; i++)
        hilo_options_set(options, link->added_flags.items[i]);
    pass_on_failure(link->context);
    return options;
}

void lto_finish_job(hilo_lto *link)
{
    pass_on_failure(link->context);
    hilo_bytes report = hilo_report(link->context);
    buffer_append(&link->report, report.data, report.size);
}
