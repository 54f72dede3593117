/* Other processes, and the temporary files between them. */
#ifndef HILO_TOOLS_CC_PROCESS_H
#define HILO_TOOLS_CC_PROCESS_H

#include <hilo/context.h>

#include "words.h"

/* With `shows`, each command is printed on standard error.  Without `runs`, that is all that happens. */
void process_configure(bool shows, bool runs);
/* Prints a command if that was asked for, and returns whether to run it. */
bool process_announce(words line);

/* Runs a program, without a shell, and returns whether it succeeded. */
bool process_run(words line);
/* Likewise, but collects what it writes to the file descriptor `stream`.  A zero follows those bytes. */
bool process_capture(words line, int stream, hilo_bytes *output);

/* Calls `job` for 0 to count - 1, each in a process of its own and `width` at a time.  Returns whether all worked. */
bool process_each(size_t count, size_t width, bool (*job)(size_t index, const void *data), const void *data);

/* A fresh path that ends in `name`.  Its file is removed when this process exits or is interrupted. */
const char *process_temporary(const char *name);

#endif
