/* What a debugger must know of one finished function: its lines, its scopes and where its variables are.
 *
 * A position in the code is an offset from the function's start.  The size of inline assembly is not known here, so
 * each statement counts as one word.  The emitter puts a label, called an anchor, after each statement, and measures
 * the following code from that. */
#ifndef HILO_DEBUG_DEBUG_H
#define HILO_DEBUG_DEBUG_H

#include "ir/module.h"
#include "mach/function.h"

typedef struct debug_row {
    uint32_t offset;
    uint32_t file; /* in the metadata */
    uint32_t line, column;
    bool is_statement, ends_prologue;
} debug_row;

typedef struct debug_range {
    uint32_t start, end;
} debug_range;

/* Where a variable is within a range, as an expression of DWARF. */
typedef struct debug_span {
    debug_range range;
    uint32_t start, length; /* among the function's `expressions` */
} debug_span;

typedef struct debug_variable {
    uint32_t scope;
    uint32_t description;
    uint32_t first_span, span_count;
    bool is_fixed; /* its one span holds throughout the scope */
} debug_variable;

/* The function itself, a block, or an inlined call. */
typedef struct debug_scope {
    uint32_t description, inlined_at; /* in the metadata */
    uint32_t parent;                  /* an earlier scope; NONE for the first */
    VECTOR(debug_range) ranges;
} debug_scope;

typedef struct debug_function {
    uint32_t size;
    index_vector anchors; /* the offset of each */
    VECTOR(debug_row) rows;
    VECTOR(debug_scope) scopes;
    VECTOR(debug_variable) variables; /* by scope; in each, the parameters come first and in order */
    VECTOR(debug_span) spans;
    const uint8_t *expressions;
} debug_function;

/* Whether an anchor follows the instruction. */
static inline bool debug_is_anchored(const mach_function *function, const mach_insn *insn)
{
    return insn->op == MACH_ASSEMBLY && *mach_site_of(function, insn)->text;
}

/* The result lives in `kept`.  It is NULL for a function without a trail or a description. */
const debug_function *debug_describe(arena *kept, const ir_module *module, const mach_function *function);

#endif
