/* The classes of instructions that take about the same time.  Each instruction names its class, and each processor
 * gives a latency for every class. */
#ifndef HILO_TARGET_TIMING_H
#define HILO_TARGET_TIMING_H

typedef enum timing_class {
    TIMING_ALU,
    TIMING_LOAD,
    TIMING_STORE,
    TIMING_BRANCH,
    TIMING_MULTIPLY,
    TIMING_MULTIPLY_64,
    TIMING_DIVIDE,
    TIMING_DIVIDE_64,
    TIMING_HI_LO,    /* a move to or from an accumulator */
    TIMING_TRANSFER, /* a move between a general register and a coprocessor */
    TIMING_FP_LOAD,
    TIMING_FP_MOVE, /* also abs, neg and selections */
    TIMING_FP_ADD,
    TIMING_FP_COMPARE,
    TIMING_FP_CONVERT,
    TIMING_FP_MULTIPLY,
    TIMING_FP_MULTIPLY_ADD,
    TIMING_FP_DIVIDE_SINGLE, /* also square roots and reciprocals */
    TIMING_FP_DIVIDE_DOUBLE,
    TIMING_VECTOR, /* simple operations of MSA and the other SIMD extensions */
    TIMING_COUNT
} timing_class;

#endif
