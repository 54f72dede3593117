/* The stack of texts being read, and messages about places in them.
 *
 * Lines are not counted while reading; a location is turned into a file and a line only when one is asked for. */
#ifndef HILO_ASM_TEXT_SOURCE_H
#define HILO_ASM_TEXT_SOURCE_H

#include "asm/assembler.h"

/* A piece of text.  Print it with "%.*s" and NAME_TEXT. */
typedef struct asm_name {
    const char *text;
    size_t length;
} asm_name;

#define NAME_TEXT(name) (int)MIN((name).length, 200), (name).text

typedef struct asm_position {
    const char *file;
    uint32_t line;
} asm_position;

static inline asm_location asm_locate(const assembler *as, const char *character)
{
    return as->text_location + (asm_location)(character - as->text);
}

/* Where the current statement starts. */
static inline asm_location asm_here(const assembler *as)
{
    return asm_locate(as, as->statement);
}

void asm_start_reader(assembler *as);

/* The next three suspend the current text, which resumes at `as->at`.  Every text ends with a newline. */
void asm_push_file(assembler *as, const char *name, asm_name text);
/* Text that was made from one or more copies of a body at `origin`.  `macro` is its name, or NULL for .irp. */
void asm_push_expansion(assembler *as, const buffer *text, asm_name body, asm_location origin, const char *macro);
/* Reads a part of the current text `count` times. */
void asm_push_repeat(assembler *as, asm_name body, uint64_t count);

/* At the end of a text, goes on with what follows.  Returns false if nothing does. */
bool asm_next_text(assembler *as);
/* Abandons the innermost expansion or repeat.  Returns false if there is none. */
bool asm_leave_expansion(assembler *as);

/* Makes a location in a text that has been read the current one, for later messages. */
void asm_return_to(assembler *as, asm_location location);

/* Records that the line after the current one is this one.  A NULL file stays the same. */
void asm_mark_line(assembler *as, const char *file, uint32_t line);
/* The file and line that a location has in messages. */
asm_position asm_position_of(assembler *as, asm_location location);
/* Likewise, but text from a macro has the line that invoked it. */
asm_position asm_outer_position_of(assembler *as, asm_location location);

/* Gives up if that much more text from expansions, repeats and included files would pass their limit. */
void asm_check_new_text(assembler *as, uint64_t size);
/* Counts work that a short statement can cause much of, and gives up past a limit. */
void asm_count_steps(assembler *as, uint64_t steps);

void asm_warn(assembler *as, asm_location location, const char *format, ...) PRINTF_LIKE(3);
void asm_error(assembler *as, asm_location location, const char *format, ...) PRINTF_LIKE(3);
/* Reports an error at a character of the current statement, and abandons that. */
_Noreturn void asm_fail(assembler *as, const char *character, const char *format, ...) PRINTF_LIKE(3);
/* Reports an error and abandons the whole run. */
_Noreturn void asm_give_up(assembler *as, asm_location location, const char *format, ...) PRINTF_LIKE(3);
/* Fails the guard with the messages so far. */
_Noreturn void asm_stop(assembler *as);

#endif
