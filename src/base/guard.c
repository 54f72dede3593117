/* Guards are built on setjmp and longjmp.  This file also puts the file and the function in front of an error
 * message. */
#include "base/guard.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool guard_run(guard *guard, void (*job)(void *data), void *data)
{
    jmp_buf exit;
    jmp_buf *outer = guard->exit;
    guard->exit = &exit;
    if (setjmp(exit)) {
        guard->exit = outer;
        return false;
    }
    job(data);
    guard->exit = outer;
    return true;
}

void guard_fail(guard *guard, const char *format, ...)
{
    /* An argument may be the guard's own message, from an inner run. */
    char message[GUARD_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(guard->message, message, strlen(message) + 1);
    longjmp(*guard->exit, 1);
}

void guard_refuse(guard *guard, const char *format, ...)
{
    char cause[GUARD_MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!guard->file)
        guard_fail(guard, "error: %s", cause);
    if (!guard->function)
        guard_fail(guard, "%s: error: %s", guard->file, cause);
    guard_fail(guard, "%s: error: in function '%.1000s': %s", guard->file, guard->function, cause);
}
