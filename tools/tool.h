/* What the subcommands share: messages and files. */
#ifndef HILO_TOOLS_TOOL_H
#define HILO_TOOLS_TOOL_H

#include <hilo/context.h>

/* How a subcommand was started. */
typedef struct invocation {
    int argc; /* argv[0] is the subcommand, or the link that stands for it */
    char **argv;
    const char *triple; /* from the name of a link such as mipsel-linux-gnu-as, or NULL */
} invocation;

/* Prints "hilo: error: ..." and returns the exit status 1. */
int tool_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the error of a context, which may be NULL, and returns the exit status 1. */
int tool_library_error(const hilo_context *context);

/* Prints the version line and returns the exit status 0. */
int tool_version(void);

/* Prints a line of help for each of the library's flags that goes to a hilo_stage.  With 0 for the stage, it prints
 * those that go to none, which are llc's own. */
void tool_print_flags(unsigned stage);

/* Reads a file, or standard input for "-", for the rest of the process's life.  Reports its own failure. */
bool tool_read(const char *path, hilo_bytes *contents);

/* Maps a regular file for the rest of the process's life.  The result is empty if that fails. */
hilo_bytes tool_map(const char *path);

/* Reads an open file to its end, and puts a zero after the contents.  A failure is left in errno. */
bool tool_read_descriptor(int file, hilo_bytes *contents);

/* Writes a file, or standard output for "-".  A regular file is replaced only once its successor is whole.  Reports
 * its own failure. */
bool tool_write(const char *path, hilo_bytes contents);

/* Whether two paths lead to the same regular file. */
bool tool_same_file(const char *first, const char *second);

/* After a failure, removes a regular file that an earlier run left, so that no build takes it for the result. */
void tool_remove_output(const char *path);

/* Reads the value of -gz or --compress-debug-sections, which may be NULL.  Reports its own failure. */
bool tool_read_compression(const char *kind, bool *compresses);

/* Compresses the debug sections of an object in place.  On failure it reports that, and removes the file. */
bool tool_compress_debug_sections(const char *path);

/* Replaces each argument @FILE by the words in that file, as GNU's tools do.  Reports its own failure. */
bool tool_expand_response_files(invocation *invocation);

/* Receives a flag of the assembler without its dashes, and its value or NULL. */
typedef void assembler_flag_taker(void *taker, const char *name, const char *value);

/* Takes apart a command line of `hilo as` that has only flags.  Returns -1, or else an exit status if the line is wrong
 * or has been answered, as --version is. */
int as_read_flags(const invocation *invocation, assembler_flag_taker *take_flag, void *taker);

#endif
