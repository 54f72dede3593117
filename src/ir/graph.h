/* The control-flow graph of a function in the generic form, and guesses at how often its edges are taken. */
#ifndef HILO_IR_GRAPH_H
#define HILO_IR_GRAPH_H

#include "cfg/cfg.h"
#include "ir/module.h"

/* The weight of an edge into rarely run code, beside 1 for an ordinary edge. */
#define IR_COLD_WEIGHT (1.0F / 2000)
/* The probability of a test that usually fails, such as one for equality. */
#define IR_UNLIKELY 0.35F

/* The graph of the reachable blocks, with dominators and loops, but without frequencies. */
cfg ir_graph(arena *arena, const ir_function *function);

/* Gives the graph its frequencies, from the function's branch weights or else from guesses. */
void ir_weigh_graph(arena *arena, cfg *graph, const ir_function *function);

/* The probability that a condition holds, by the heuristics of Ball and Larus. */
float ir_guess_probability(const ir_function *function, ir_value condition);

#endif
