/* The state that the phases of debug_describe share while they describe one function. */
#ifndef HILO_DEBUG_SURVEY_H
#define HILO_DEBUG_SURVEY_H

#include "base/buffer.h"
#include "debug/debug.h"
#include "mach/trail.h"

/* An instruction that takes room.  Ranges count steps until the result is kept. */
typedef struct debug_step {
    const mach_insn *insn;
    uint32_t offset;
    uint32_t location; /* in the generic function's table */
    bool is_labelled;
} debug_step;

/* A register, or a place on the stack at an offset from one. */
typedef struct debug_place {
    uint8_t reg;
    uint8_t size; /* 0 for the register itself */
    int16_t offset;
} debug_place;

typedef struct debug_stay {
    debug_range range;
    debug_place place;
} debug_stay;

typedef struct debug_survey {
    arena *arena;
    const ir_debug_info *info;
    const ir_function *source;
    const mach_function *machine;
    const mach_trail *trail;
    debug_function result;

    VECTOR(debug_step) steps;
    uint32_t *block_steps; /* by machine block: the step at its label, or NONE */
    name_map scope_numbers;
    /* Those of value v go from first_stays[v] to first_stays[v + 1], in order and without overlap. */
    debug_stay *stays;
    uint32_t *first_stays;
    buffer expressions;
} debug_survey;

/* scopes.c */
void debug_find_scopes(debug_survey *survey);
/* The scope that has code for this description at this call, or NONE. */
uint32_t debug_scope_of(const debug_survey *survey, uint32_t description, uint32_t inlined_at);

/* values.c: sets the stays. */
void debug_follow_values(debug_survey *survey);

/* variables.c */
void debug_place_variables(debug_survey *survey);

/* expression.c */

/* The bits of a variable that a binding describes. */
typedef struct debug_fragment {
    uint64_t offset, size;
} debug_fragment;

/* `size` is that of the whole variable, in bits. */
debug_fragment debug_fragment_of(const debug_survey *survey, const ir_binding *binding, uint64_t size);
/* Appends a binding's location at a step, followed by pieces if `is_piece` or it has several parts.  Returns false and
 * appends nothing if that is unknown.  Lowers `until` to the step at which the answer may change. */
bool debug_put_location(debug_survey *survey, uint32_t binding, uint64_t bytes, bool is_piece, uint32_t step,
                        uint32_t *until);
void debug_put_piece(buffer *out, uint64_t bytes);

#endif
