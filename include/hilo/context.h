/* Contexts: the owner of memory and errors for every other call.
 *
 * The first error sticks to its context, and later calls on it do nothing, so
 * a client may check once at the end.  One thread uses a context at a time;
 * separate contexts share nothing. */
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

/* A run of bytes.  One that hilo returns belongs to the context. */
typedef struct hilo_bytes {
    const void *data;
    size_t size;
} hilo_bytes;

/* The library's version, as "major.minor.patch". */
HILO_API const char *hilo_version(void);

/* Makes a context, or returns NULL without memory.  A NULL allocator means malloc. */
HILO_API hilo_context *hilo_context_create(const hilo_allocator *allocator);

/* Frees the context and all that it owns.  Accepts NULL. */
HILO_API void hilo_context_destroy(hilo_context *context);

/* The first error's message, without a final newline, or NULL if there has been none. */
HILO_API const char *hilo_error(const hilo_context *context);

/* Writes bytes to a file, or to standard output for "-".  A regular file is replaced only once its successor is whole.
 */
HILO_API bool hilo_write_file(hilo_context *context, const char *path, hilo_bytes contents);

#ifdef __cplusplus
}
#endif

#endif
