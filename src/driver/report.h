/* Prints a function between passes, for the flags that help to debug the compiler. */
#ifndef HILO_DRIVER_REPORT_H
#define HILO_DRIVER_REPORT_H

#include "base/buffer.h"
#include "lower/lower.h"

/* The source or the legal function. */
void report_generic(buffer *out, const lowering *unit, const ir_function *function);
void report_machine(buffer *out, const lowering *unit);
/* The machine function's blocks and edges, in Graphviz's language. */
void report_graph(buffer *out, const lowering *unit);

#endif
