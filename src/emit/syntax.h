/* How names, strings and targets are written for an assembler. */
#ifndef HILO_EMIT_SYNTAX_H
#define HILO_EMIT_SYNTAX_H

#include "emit/code.h"
#include "ir/names.h"

/* What a function may own one of, or a numbered few. */
typedef enum emit_owned { OWNED_TABLE, OWNED_LSDA, OWNED_VENEER, OWNED_ANCHOR, OWNED_STUB } emit_owned;

void emit_put_string(buffer *out, const uint8_t *bytes, size_t size);
void emit_put_addend(buffer *out, int64_t addend);

/* The labels that the compiler makes up.  A literal is named by its value, so functions share it unawares. */
void emit_put_mark(buffer *out, uint32_t function, uint32_t number);
void emit_put_owned(buffer *out, emit_owned kind, uint32_t function, uint32_t number);
void emit_put_literal(buffer *out, const mach_literal *literal);
/* That of a word that holds a symbol's address. */
void emit_put_pointer(buffer *out, uint32_t symbol);

/* Writes the directives, `.set` or `.module`, that change the processor from one target's to another's.  A NULL
 * `from` stands for an assembler's defaults. */
void emit_put_processor(buffer *out, const char *directive, const target *from, const target *to);

/* What switches from standard code to this encoding. */
static inline const char *emit_mode_directive(encoding encoding)
{
    return encoding == ENCODING_MIPS16      ? "\t.set\tmips16\n"
           : encoding == ENCODING_MICROMIPS ? "\t.set\tmicromips\n"
                                            : "";
}

#endif
