#include "driver/context.h"

#include <stdlib.h>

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
    context->resources.next = context->resources.previous = &context->resources;
    return context;
}

void hilo_context_destroy(hilo_context *context)
{
    if (!context)
        return;
    context_release_all(&context->resources);
    arena_free(&context->arena);
    context->allocator.release(context->allocator.user, context, sizeof *context);
}

const char *hilo_error(const hilo_context *context)
{
    if (!context)
        return "error: out of memory";
    return context->failed ? context->guard.message : NULL;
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

void *context_allocate(hilo_context *context, size_t size)
{
    CONTEXT_ENTER(context, NULL);
    return arena_zeroed(&context->arena, 1, size);
}

void context_adopt(context_resource *owner, context_resource *resource, void (*release)(context_resource *))
{
    *resource = (context_resource){owner->next, owner, release};
    owner->next = resource->next->previous = resource;
}

void context_release(context_resource *resource)
{
    resource->previous->next = resource->next;
    resource->next->previous = resource->previous;
    resource->release(resource);
}

void context_release_all(context_resource *owner)
{
    while (owner->next != owner)
        context_release(owner->next);
}
