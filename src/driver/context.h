/* What lies behind a hilo_context: the error state, and the objects that it owns.
 *
 * Everything that a client can free is an object.  Objects form a tree under the context (a JIT owns its code, and a
 * module its results), and deleting one deletes all that it owns. */
#ifndef HILO_DRIVER_CONTEXT_H
#define HILO_DRIVER_CONTEXT_H

#include "base/arena.h"

/* The header that precedes each object. */
typedef struct context_object context_object;

struct hilo_context {
    hilo_allocator allocator;
    arena arena; /* for small things that live as long as the context */
    context_object *objects;
    hilo_bytes report, stack_usage;
    uint32_t last_serial; /* tells built functions apart */
    bool failed;
    guard guard;
};

/* The boundary of the public API: runs `job` unless the context has failed, and makes its failure stick. */
bool context_run(hilo_context *context, void (*job)(void *data), void *data);

/* The same boundary for a public function whose body is its job.  The last argument is a list of statements that must
 * return.  They run if the context is NULL or has already failed, and when the body fails. */
#define CONTEXT_ENTER_OR(context, ...)                                                                                 \
    jmp_buf context_exit;                                                                                              \
    hilo_context *const entered_context = (context);                                                                   \
    if (!entered_context || entered_context->failed) {                                                                 \
        __VA_ARGS__;                                                                                                   \
    }                                                                                                                  \
    if (setjmp(context_exit)) {                                                                                        \
        entered_context->failed = true;                                                                                \
        __VA_ARGS__;                                                                                                   \
    }                                                                                                                  \
    entered_context->guard.exit = &context_exit

/* The usual case, in which a failure only returns the last argument, which may be empty. */
#define CONTEXT_ENTER(context, ...) CONTEXT_ENTER_OR(context, return __VA_ARGS__)

/* Records an error unless there is one already.  This is for the calls that work in a failed context. */
void context_note_error(hilo_context *context, const char *format, ...) PRINTF_LIKE(2);

/* Fails if a client's pointer is NULL. */
void context_require(hilo_context *context, const void *pointer, const char *what);
/* Fails if a client's bytes have a size but no address. */
void context_check_bytes(hilo_context *context, hilo_bytes bytes);

/* Makes a zeroed object, which belongs to the object `owner`, or to the context if that is NULL.  When it is deleted,
 * `finish` runs after the objects that it owns have gone, unless it is NULL. */
void *context_new(hilo_context *context, void *owner, size_t size, void (*finish)(void *object));
/* Accepts NULL. */
void context_delete(void *object);

/* Makes an object of the context at the boundary of the API.  Returns NULL if the context has failed, or fails now. */
void *context_allocate(hilo_context *context, size_t size);

/* Copies a result into an object of its own, which hilo_result_free deletes. */
hilo_bytes context_keep_result(hilo_context *context, void *owner, hilo_bytes result);

/* Replaces what hilo_report gives. */
void context_set_report(hilo_context *context, hilo_bytes report);

#endif
