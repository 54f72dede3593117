/* Errors that abandon a job.
 *
 * All memory belongs to arenas, so a failure has nothing to unwind: it jumps
 * straight back to the guard that started the job.  A guard serves one thread. */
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

/* Ends the innermost run.  The message is whole, as in "file:line:column: error: cause". */
_Noreturn void guard_fail(guard *guard, const char *format, ...) PRINTF_LIKE(2);
/* Likewise with a cause alone, for code that does not know its input: the guard's file and function come before it. */
_Noreturn void guard_refuse(guard *guard, const char *format, ...) PRINTF_LIKE(2);

#endif
