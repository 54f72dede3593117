/* Error handling.  A guard works like a try block: guard_run starts a job, and guard_fail or guard_refuse abandons it
 * from any depth with a message.
 *
 * All memory belongs to arenas, so a failure has nothing to clean up, and jumps straight back to guard_run.  A guard
 * serves one thread. */
#ifndef HILO_BASE_GUARD_H
#define HILO_BASE_GUARD_H

#include <setjmp.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))

enum { GUARD_MESSAGE_SIZE = 8192 };

typedef struct guard {
    jmp_buf *exit;
    const char *file, *function; /* being worked on, or NULL */
    char message[GUARD_MESSAGE_SIZE];
} guard;

/* Runs `job`.  Returns false, with the message in the guard, if it failed.  Runs may nest. */
bool guard_run(guard *guard, void (*job)(void *data), void *data);

/* Abandons the innermost job.  The caller supplies the complete message, as in "file:line:column: error: cause". */
_Noreturn void guard_fail(guard *guard, const char *format, ...) PRINTF_LIKE(2);
/* Like guard_fail, for code that does not know where its input came from.  The caller supplies only the cause, and the
 * guard's file and function are put before it. */
_Noreturn void guard_refuse(guard *guard, const char *format, ...) PRINTF_LIKE(2);

#endif
