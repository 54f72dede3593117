/* The verifier of the generic form. */
#ifndef HILO_IR_VERIFY_H
#define HILO_IR_VERIFY_H

#include "cfg/cfg.h"
#include "ir/module.h"

/* Checks a function's structure, the types of its operands and dominance, or fails the arena's guard.  The readers
 * check all but dominance as they build. */
void ir_verify(arena *scratch, const ir_module *module, const ir_function *function);

/* The verifier's parts, for those who check as they build.  Each gives what is wrong, or NULL.  The first needs
 * operands that exist, and the others need every block to end in a terminator. */
const char *ir_check_types(const ir_module *module, const ir_function *function, const ir_node *node);
const char *ir_check_edges(const ir_module *module, const ir_function *function);
/* Also checks that each phi has a value for each predecessor.  Unreachable blocks are exempt. */
const char *ir_check_dominance(arena *scratch, const ir_function *function, const cfg *graph);

#endif
