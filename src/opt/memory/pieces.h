/* Finds the variables that need no memory, and cuts each into the pieces that become values.  See pieces.c. */
#ifndef HILO_OPT_MEMORY_PIECES_H
#define HILO_OPT_MEMORY_PIECES_H

#include "opt/function.h"

typedef struct piece {
    uint32_t variable;
    uint32_t offset, size;
    type_id type;
} piece;

enum { MOST_DECLARATIONS = 3 };

typedef struct split_variable {
    uint32_t size;
    uint32_t first_byte; /* among those of all the variables */
    uint32_t first_piece, piece_count;
    bool stays; /* in memory */
    bool is_copied_from;
    uint32_t declaration_count;
    ir_value declarations[MOST_DECLARATIONS]; /* the bindings that give its address to a debugger */
} split_variable;

/* An address at a known offset within a variable. */
typedef struct variable_address {
    uint32_t variable; /* NONE for any other value */
    uint32_t offset;
} variable_address;

typedef struct partition {
    VECTOR(split_variable) variables;
    VECTOR(piece) pieces;        /* by variable and offset.  Bytes that nothing reads may have none. */
    variable_address *addresses; /* by value */
    uint32_t *byte_pieces;       /* by byte: the first piece that ends after it */
    uint32_t staying_count;
} partition;

partition opt_partition_variables(const opt_function *self);

#endif
