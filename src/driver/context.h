/* What lies behind a hilo_context. */
#ifndef HILO_DRIVER_CONTEXT_H
#define HILO_DRIVER_CONTEXT_H

#include "base/arena.h"

/* Something that a client may free, and that its owner frees otherwise.  The owner heads a ring of them. */
typedef struct context_resource {
    struct context_resource *next, *previous;
    void (*release)(struct context_resource *resource);
} context_resource;

struct hilo_context {
    hilo_allocator allocator;
    arena arena; /* results, which live as long as the context */
    context_resource resources;
    hilo_bytes report;
    uint32_t last_serial; /* tells built functions apart */
    bool failed;
    guard guard;
};

/* The boundary of the public API: runs `job` unless the context has failed, and makes its failure stick. */
bool context_run(hilo_context *context, void (*job)(void *data), void *data);

/* The same boundary for a public function whose body is its job.  It returns the last argument, which may be empty,
 * if the context is NULL or has failed, or when the body fails. */
#define CONTEXT_ENTER(context, ...)                                                                                    \
    jmp_buf context_exit;                                                                                              \
    hilo_context *const entered_context = (context);                                                                   \
    if (!entered_context || entered_context->failed)                                                                   \
        return __VA_ARGS__;                                                                                            \
    if (setjmp(context_exit)) {                                                                                        \
        entered_context->failed = true;                                                                                \
        return __VA_ARGS__;                                                                                            \
    }                                                                                                                  \
    entered_context->guard.exit = &context_exit

/* Fails if a client's pointer is NULL. */
void context_require(hilo_context *context, const void *pointer, const char *what);
/* Fails if a client's bytes have a size but no address. */
void context_check_bytes(hilo_context *context, hilo_bytes bytes);

void context_adopt(context_resource *owner, context_resource *resource, void (*release)(context_resource *));
void context_release(context_resource *resource);
void context_release_all(context_resource *owner);

/* Zeroed memory that lives as long as the context.  NULL if the context is NULL or has failed, or fails now. */
void *context_allocate(hilo_context *context, size_t size);

#endif
