/* Makes the object of a module that has inline assembly.  The join writes to a stream that feeds the assembler, and the
 * assembler reads only the inline assembly itself as text. */
#ifndef HILO_EMIT_ASSEMBLY_ASSEMBLY_H
#define HILO_EMIT_ASSEMBLY_ASSEMBLY_H

#include "asm/embed.h"
#include "emit/join.h"

typedef struct stream_assembly {
    assembler *as;
    VECTOR(asm_symbol *) symbols; /* by label; NULL until it is used */
    index_vector sections;        /* the assembler's, by the stream's */
} stream_assembly;

/* stream.c */

extern const stream_methods stream_assembler_methods;

/* The assembler's symbol for a label; NULL for NONE. */
asm_symbol *stream_assembler_symbol(stream *stream, uint32_t label);
asm_reference stream_assembler_reference(stream *stream, stream_value value);

/* splice.c */

/* Starts the assembler on the module's top-level assembly, and makes the join's stream feed it. */
void emit_start_assembler(emit_join *join);
/* Writes a function with its fixups and its call frame. */
void emit_splice_function(emit_join *join, const placed_function *function);

#endif
