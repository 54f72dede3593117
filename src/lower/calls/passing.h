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
    uint32_t complex_end; /* the slot after the last complex number */
    bool is_skewed;       /* clang has miscounted the slots so far by an odd number */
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

/* forms.c */

typedef struct typed_passing {
    type_id type;
    ir_passing passing;
} typed_passing;

/* How an argument of the IR travels. */
typedef enum argument_form {
    FORM_VALUE,
    FORM_BYTES,   /* it is the address of bytes that are passed by value */
    FORM_PAIR,    /* it and the next are the halves of a complex float, which travel as one i64 */
    FORM_PADDING, /* it stands for no argument of the source, and does not travel */
} argument_form;

/* Prepares `state` for an argument.  `next` is the one that follows, and has TYPE_VOID after the last. */
argument_form passing_begin_argument(argument_state *state, typed_passing argument, typed_passing next);

/* passing.c */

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
