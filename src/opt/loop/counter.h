/* Counters: the phis at the head of a loop that each round advances by a constant. */
#ifndef HILO_OPT_LOOP_COUNTER_H
#define HILO_OPT_LOOP_COUNTER_H

#include "opt/function.h"

typedef struct loop_counter {
    ir_value phi, start, next;
    int64_t step;
    bool never_wraps; /* as a signed number */
    /* The loop takes its back edge if `next goes_on limit`.  The limit is NONE unless the latch has such a test. */
    ir_value limit;
    ir_condition goes_on;
} loop_counter;

static inline uint64_t loop_stride(const loop_counter *counter)
{
    return counter->step < 0 ? -(uint64_t)counter->step : (uint64_t)counter->step;
}

/* How far the counter is from its limit at the start, in the direction of its step. */
static inline ir_value loop_emit_distance(ir_cursor *cursor, const loop_counter *counter)
{
    bool rises = counter->step > 0;
    return ir_emit_binary(cursor, IR_SUB, rises ? counter->limit : counter->start,
                          rises ? counter->start : counter->limit);
}

/* Needs a loop with one way in and one way back. */
bool loop_find_counter(const opt_function *owner, ir_value phi, loop_counter *counter);

/* The counter that a loop's latch tests. */
bool loop_find_tested_counter(const opt_function *owner, uint32_t header, loop_counter *counter);

/* How often the loop runs unless it leaves by another exit, if that is constant and at most `most`.  Otherwise 0. */
uint32_t loop_count_rounds(const opt_function *owner, const loop_counter *counter, uint32_t most);

#endif
