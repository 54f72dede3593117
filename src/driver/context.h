/* What lies behind a hilo_context. */
#ifndef HILO_DRIVER_CONTEXT_H
#define HILO_DRIVER_CONTEXT_H

#include "base/arena.h"

struct hilo_context {
    hilo_allocator allocator;
    arena arena; /* results, which live as long as the context */
    hilo_bytes report;
    bool failed;
    guard guard;
};

/* The boundary of the public API: runs `job` unless the context has failed, and makes its failure stick. */
bool context_run(hilo_context *context, void (*job)(void *data), void *data);

/* Zeroed memory that lives as long as the context.  NULL if the context is NULL or has failed, or fails now. */
void *context_allocate(hilo_context *context, size_t size);

#endif
