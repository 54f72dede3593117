/* Other processes, and the files that pass between them and this one. */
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

/* What a program has left.  A zero follows each of the runs of bytes. */
typedef struct process_result {
    bool succeeded;
    hilo_bytes output, messages; /* its standard output and its standard error */
} process_result;

/* Runs a program, and collects all that it writes. */
process_result process_collect(words line);
/* Likewise, but regardless of process_configure: the command is always run, and never shown. */
process_result process_collect_silently(words line);

/* Makes a file that exists only in memory, so that nothing is left of it however this process ends.  The programs that
 * are started later inherit the descriptor. */
int process_memory_file(void);
/* Makes such a file with these contents, and returns its path. */
const char *process_file_of(hilo_bytes contents);
/* The path by which this process and those programs can open a descriptor. */
const char *process_file_path(int file);
hilo_bytes process_file_contents(int file);

/* Calls `job` for 0 to count - 1, `width` at a time.  If there are several, each has a process of its own.  Returns
 * whether all worked. */
bool process_each(size_t count, size_t width, bool (*job)(size_t index, const void *data), const void *data);

/* A fresh path that ends in `name`.  Its file is removed when this process exits or is interrupted. */
const char *process_temporary(const char *name);

#endif
