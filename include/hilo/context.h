/* Contexts.  Every other function of the library takes a context, or an object that belongs to one.  The context owns
 * the memory of those objects and of their results, and records errors.
 *
 * The first error is kept, and later calls on that context do nothing and return an empty result.  A client can
 * therefore make a series of calls and check hilo_error once, at the end.  hilo_clear_error makes the context usable
 * again.  Calls that free something or patch compiled code work even while there is an error.
 *
 * Only one thread may use a context at a time.  Separate contexts share nothing, so different threads can use them
 * freely. */
#ifndef HILO_CONTEXT_H
#define HILO_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HILO_API __attribute__((visibility("default")))

typedef struct hilo_context hilo_context;

/* A source of memory.  `allocate` returns memory aligned as malloc's is, or
 * NULL.  Both functions are called from several threads when a compilation
 * uses several. */
typedef struct hilo_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} hilo_allocator;

/* A pointer and a size.  Each function that returns bytes says who owns them. */
typedef struct hilo_bytes {
    const void *data;
    size_t size;
} hilo_bytes;

/* The library's version, as "major.minor.patch". */
HILO_API const char *hilo_version(void);

/* Creates a context, or returns NULL if there is no memory for it.  With a NULL allocator it uses malloc and free. */
HILO_API hilo_context *hilo_context_create(const hilo_allocator *allocator);

/* Frees the context and all that it owns.  Accepts NULL. */
HILO_API void hilo_context_destroy(hilo_context *context);

/* The first error's message, without a final newline, or NULL if there has been none. */
HILO_API const char *hilo_error(const hilo_context *context);

/* Forgets the error, so that the context can be used again.  JITs, compiled code and earlier results are unaffected.  A
 * module on which a call failed, or was skipped because of the error, is incomplete and can only be destroyed. */
HILO_API void hilo_clear_error(hilo_context *context);

/* Frees a result of hilo_compile, hilo_report, hilo_module_compile or hilo_assemble before its owner does.  Accepts the
 * empty result of a call that failed. */
HILO_API void hilo_result_free(hilo_bytes result);

/* Writes bytes to a file, or to standard output if the path is "-".  An existing regular file is replaced in one step,
 * and only once the new contents are completely written.  Returns false on an error. */
HILO_API bool hilo_write_file(hilo_context *context, const char *path, hilo_bytes contents);

#ifdef __cplusplus
}
#endif

#endif
