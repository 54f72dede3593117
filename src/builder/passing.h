/* How C's arguments and results become those of the IR.
 *
 * The IR passes only scalars and runs of bytes.  A front end such as clang splits each aggregate into those, so that
 * the back end puts it where GCC would.  The builder has to do the same. */
#ifndef HILO_BUILDER_PASSING_H
#define HILO_BUILDER_PASSING_H

#include "builder/builder.h"

/* One argument of the IR. */
typedef struct piece {
    type_id type;
    ir_passing passing;
    uint32_t offset; /* in its aggregate; NONE for padding */
} piece;

/* Padding, a piece for each register, and the rest. */
enum { MOST_PIECES = 10 };

typedef struct pieces {
    piece items[MOST_PIECES];
    uint32_t count;
} pieces;

typedef enum result_route {
    RESULT_DIRECT,
    RESULT_IN_MEMORY,
    RESULT_IN_PARTS, /* an aggregate in one or two registers */
} result_route;

typedef struct result_form {
    result_route route;
    type_id type; /* what the IR returns */
    ir_passing passing;
    pieces parts;
} result_form;

/* The room that a copy of an aggregate needs for its pieces to be whole slots. */
enum { SLOT_SIZE = 8 };

result_form builder_result_form(hilo_module *module, hilo_type type);

/* Splits a named argument.  `slot` counts the argument slots so far, the address of a result included. */
pieces builder_split(const hilo_module *module, hilo_type type, uint32_t *slot);

static inline bool builder_is_record(const hilo_module *module, hilo_type type)
{
    return builder_type_at(module, type)->class & ANY_RECORD;
}

#endif
