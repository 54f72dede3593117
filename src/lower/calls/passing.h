/* Moving arguments and results between their values and the places that the ABI gives them. */
#ifndef HILO_LOWER_CALLS_PASSING_H
#define HILO_LOWER_CALLS_PASSING_H

#include "lower/legalise/legaliser.h"

/* A value that waits for its register or stack slot.  All arguments are computed before any register is assigned,
 * since computing one may call libgcc. */
typedef struct pending_argument {
    ir_value value;
    mach_register reg; /* or REG_ZERO for the stack */
    int32_t offset;
} pending_argument;

/* For MIPS16 with hard float: the leading values, which the ABI puts in FP registers. */
typedef struct float_shape {
    uint8_t code;
    bool has_floats, has_others;
    uint32_t end; /* the slot after them */
} float_shape;

/* The progress of a walk over the arguments of a call, or over its results. */
typedef struct argument_state {
    abi_cursor cursor;
    bool is_for_results;
    bool is_named;
    uint32_t flags;       /* the current value's passing_flag set */
    uint32_t complex_end; /* the slot after the last complex double */
    register_set registers;
    VECTOR(pending_argument) pending;
    const target *real_target; /* unless NULL, the shape is followed */
    float_shape shape;
} argument_state;

/* The conventions for calling this symbol, or NONE for an unknown callee. */
uint32_t passing_options(const legaliser *self, uint32_t symbol, uint32_t attributes);
argument_state passing_start_arguments(const legaliser *self, uint32_t options);
argument_state passing_start_results(const legaliser *self, uint32_t options, ir_passing passing);
bool passing_needs_memory(legaliser *self, type_id result, uint32_t options, ir_passing passing);
float_shape passing_result_shape(legaliser *self, type_id result);
/* Whether this value and the next are the halves of a complex float that travel as one i64. */
bool passing_packs_pair(const argument_state *state, const type_id *types, const ir_passing *passings);
/* Likewise looks at two values, of which the first has PASS_DEFINED.  GCC passes a complex double that starts in the
 * last register as if it had no name. */
void passing_watch_complex(argument_state *state, const type_id *types, const ir_passing *passings);

void pass_out(legaliser *self, argument_state *state, run value);
void pass_word_out(legaliser *self, argument_state *state, uint32_t slot, ir_value value);
run pass_in(legaliser *self, argument_state *state, type_id type);
/* Stores and sets what was listed.  `stack` is the place of offset 0. */
void deliver(legaliser *self, argument_state *state, memory_place stack);

/* The slots of an argument that is passed by value. */
abi_place passing_next_bytes(legaliser *self, argument_state *state, ir_passing passing);

/* The stack arguments of this function, and of those that it calls. */
memory_place incoming_area(legaliser *self);
memory_place outgoing_area(legaliser *self);

#endif
