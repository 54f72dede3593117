/* Construction of SSA form for variables that a client has kept beside a function. */
#ifndef HILO_IR_EDIT_SSA_H
#define HILO_IR_EDIT_SSA_H

#include "cfg/cfg.h"
#include "ir/function.h"

/* A variable is read or set.  The events of one block are listed in the order in which they happen. */
typedef struct ssa_event {
    uint32_t variable, block;
    ir_value value; /* for a read, a COPY that still lacks its operand */
    bool is_set;
} ssa_event;

typedef VECTOR(ssa_event) ssa_events;

/* Gives each read its operand, and returns the phis that this needed, as sets.  `initial` has each variable's value on
 * entry, which also gives its type.  Some of the phis may have no use. */
ssa_events ir_make_ssa(arena *scratch, ir_function *function, const cfg *graph, const index_vector *initial,
                       const ssa_events *events);

#endif
