/* The macros of the source text, which .macro defines and which .irp and .irpc also use.  They work on characters, not
 * on tokens. */
#ifndef HILO_ASM_DIRECTIVES_MACRO_H
#define HILO_ASM_DIRECTIVES_MACRO_H

#include "asm/directives/statement.h"

typedef struct asm_parameter {
    asm_name name, fallback;
    bool is_required, takes_rest;
} asm_parameter;

typedef struct asm_macro {
    const char *name; /* NULL for the body of .irp or .irpc */
    asm_name body;
    asm_location origin;
    VECTOR(asm_parameter) parameters;
} asm_macro;

/* A name that an expansion replaces, and where its replacement lies among the `values`. */
typedef struct asm_binding {
    asm_name name;
    size_t start, length;
} asm_binding;

/* Scratch space for one expansion, and the counters that last. */
struct asm_macros {
    VECTOR(asm_binding) bindings;
    buffer values, expansion;
    uint32_t invocations; /* the value of \@ */
    uint32_t locals;      /* the names that LOCAL has made up */
};

/* arguments.c */

/* Appends the next argument. */
void asm_read_argument(assembler *as, buffer *out);
/* Appends the text up to a separator or the end of the statement, without the spaces that GNU as drops. */
void asm_read_squeezed(assembler *as, char separator, buffer *out);

/* substitute.c */

asm_binding *asm_find_binding(assembler *as, asm_name name);
/* Appends a macro's body to the expansion, with each bound name replaced. */
void asm_substitute(assembler *as, const asm_macro *macro);

#endif
