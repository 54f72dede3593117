/* Contexts: their creation, their error state, and the tree of objects that they own. */
#include "driver/context.h"

#include <hilo/compile.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct context_object {
    hilo_context *context;
    context_object *next, **link; /* among the objects of its owner; `link` is what points to this one */
    context_object *owned;
    void (*finish)(void *object);
    size_t size;
    bool is_unseen; /* a report that the client has not asked for, and so cannot free */
    _Alignas(ARENA_ALIGNMENT) uint8_t contents[];
};

static context_object *header_of(const void *object)
{
    return (context_object *)((uint8_t *)object - offsetof(context_object, contents));
}

static void delete_all(context_object **list)
{
    while (*list)
        context_delete((*list)->contents);
}

static void *system_allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void system_release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

const char *hilo_version(void)
{
    return HILO_VERSION;
}

hilo_context *hilo_context_create(const hilo_allocator *allocator)
{
    hilo_allocator chosen = allocator ? *allocator : (hilo_allocator){system_allocate, system_release, NULL};
    hilo_context *context = chosen.allocate(chosen.user, sizeof *context);
    if (!context)
        return NULL;
    *context = (hilo_context){.allocator = chosen};
    context->arena = arena_make(&context->allocator, &context->guard);
    return context;
}

void hilo_context_destroy(hilo_context *context)
{
    if (!context)
        return;
    delete_all(&context->objects);
    arena_free(&context->arena);
    context->allocator.release(context->allocator.user, context, sizeof *context);
}

const char *hilo_error(const hilo_context *context)
{
    if (!context)
        return "error: out of memory";
    return context->failed ? context->guard.message : NULL;
}

void hilo_clear_error(hilo_context *context)
{
    if (!context)
        return;
    context->failed = false;
    context->guard.file = context->guard.function = NULL;
}

void context_note_error(hilo_context *context, const char *format, ...)
{
    if (context->failed)
        return;
    context->failed = true;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context->guard.message, sizeof context->guard.message, format, arguments);
    va_end(arguments);
}

bool context_run(hilo_context *context, void (*job)(void *data), void *data)
{
    if (!context)
        return false;
    if (!context->failed && !guard_run(&context->guard, job, data))
        context->failed = true;
    context->guard.file = NULL;
    return !context->failed;
}

void context_require(hilo_context *context, const void *pointer, const char *what)
{
    if (!pointer)
        guard_fail(&context->guard, "error: %s is NULL", what);
}

void context_check_bytes(hilo_context *context, hilo_bytes bytes)
{
    if (bytes.size && !bytes.data)
        guard_fail(&context->guard, "error: a run of %zu bytes is NULL", bytes.size);
}

static context_object *add_object(hilo_context *context, void *owner, size_t size, void (*finish)(void *object))
{
    const hilo_allocator *allocator = &context->allocator;
    context_object *object = size > SIZE_MAX / 2 ? NULL : allocator->allocate(allocator->user, sizeof *object + size);
    if (!object)
        arena_fail(&context->arena);
    context_object **list = owner ? &header_of(owner)->owned : &context->objects;
    *object = (context_object){.context = context, .next = *list, .link = list, .finish = finish, .size = size};
    if (*list)
        (*list)->link = &object->next;
    return *list = object;
}

void *context_new(hilo_context *context, void *owner, size_t size, void (*finish)(void *object))
{
    return memset(add_object(context, owner, size, finish)->contents, 0, size);
}

void context_delete(void *object)
{
    if (!object)
        return;
    context_object *header = header_of(object);
    *header->link = header->next;
    if (header->next)
        header->next->link = header->link;
    delete_all(&header->owned);
    if (header->finish)
        header->finish(object);
    const hilo_allocator *allocator = &header->context->allocator;
    allocator->release(allocator->user, header, sizeof *header + header->size);
}

void *context_allocate(hilo_context *context, size_t size)
{
    CONTEXT_ENTER(context, NULL);
    return context_new(context, NULL, size, NULL);
}

hilo_bytes context_keep_result(hilo_context *context, void *owner, hilo_bytes result)
{
    if (!result.size)
        return (hilo_bytes){0};
    return (hilo_bytes){memcpy(add_object(context, owner, result.size, NULL)->contents, result.data, result.size),
                        result.size};
}

void hilo_result_free(hilo_bytes result)
{
    if (!result.data)
        return;
    hilo_context *context = header_of(result.data)->context;
    if (context->report.data == result.data)
        context->report = (hilo_bytes){0};
    if (context->stack_usage.data == result.data)
        context->stack_usage = (hilo_bytes){0};
    context_delete((void *)result.data);
}

void context_set_report(hilo_context *context, hilo_bytes report)
{
    if (context->report.data && header_of(context->report.data)->is_unseen)
        hilo_result_free(context->report);
    context->report = context_keep_result(context, NULL, report);
    if (context->report.data)
        header_of(context->report.data)->is_unseen = true;
}

hilo_bytes hilo_stack_usage(const hilo_context *context)
{
    return context ? context->stack_usage : (hilo_bytes){0};
}

hilo_bytes hilo_report(const hilo_context *context)
{
    if (!context || !context->report.data)
        return (hilo_bytes){0};
    header_of(context->report.data)->is_unseen = false;
    return context->report;
}
