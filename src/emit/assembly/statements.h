/* The statements of inline assembly in a finished function, and the assembler's modes around them.
 *
 * As with GCC, a mode that one statement sets holds in the next.  Only `.set noreorder` and `.set nomacro` end sooner,
 * at the compiler's next branch, since GCC's own code switches them off there and programs rely on that.  Other modes
 * last to the end of the function, or of the module if its top-level assembly sets them.  The compiler's instructions
 * are never affected. */
#ifndef HILO_EMIT_ASSEMBLY_STATEMENTS_H
#define HILO_EMIT_ASSEMBLY_STATEMENTS_H

#include "emit/syntax.h"

#define EMIT_REORDER "\t.set\tmacro\n\t.set\treorder\n"
#define EMIT_STANDARD_ENCODING "\t.set\tnomips16\n\t.set\tnomicromips\n"

/* Fills in the code's `statements` and `named_marks`, with the texts in `kept`. */
void emit_list_statements(emit_walk *walk, arena *kept);

/* Whether the assembler has to read the whole function as text, even for an object. */
bool emit_needs_text(const emit_walk *walk);

/* The row of each word of a function, by its offset. */
const uint16_t *emit_list_rows(const mach_function *function, arena *kept);

/* Saves the modes, and sets a function's own processor and encoding. */
void emit_put_function_modes(buffer *out, const module_plan *plan, uint32_t function);

/* What stands for a file's name in the assembler's messages about a function's statements. */
const char *emit_statement_origin(arena *arena, const ir_module *module, uint32_t function);

#endif
