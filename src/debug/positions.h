/* The map from a function's machine code back to the positions that a client of the builder gave it.
 *
 * A position is a 64-bit number.  It travels through the compiler as a source location without a scope, whose line and
 * column hold its two halves. */
#ifndef HILO_DEBUG_POSITIONS_H
#define HILO_DEBUG_POSITIONS_H

#include "ir/module.h"
#include "mach/function.h"

/* The position of the bytes from `start` up to `end`. */
typedef struct debug_position {
    uint32_t start, end;
    uint64_t position;
} debug_position;

typedef VECTOR(debug_position) debug_positions;

static inline ir_location debug_location_of(uint64_t position)
{
    return (ir_location){
        .line = (uint32_t)position, .column = (uint32_t)(position >> 32), .scope = NONE, .inlined_at = NONE};
}

/* Lists the ranges of a finished function that have a position, in order.  The result lives in `kept`.
 *
 * Two rules serve those who look addresses up.  A fault in a delay slot is reported at the branch, so a branch has the
 * position of a slot that can fault.  The last byte before a return address has the position of the call. */
debug_positions debug_list_positions(arena *kept, const ir_module *module, const mach_function *function);

#endif
