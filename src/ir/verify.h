/* The verifier of the generic form. */
#ifndef HILO_IR_VERIFY_H
#define HILO_IR_VERIFY_H

#include "ir/module.h"

/* Checks a function's structure and the types of its operands, or fails the arena's guard.  Dominance, and that phis
 * cover their predecessors, are left to the legaliser.  What llvm_read gives is already checked. */
void ir_verify(arena *scratch, const ir_module *module, const ir_function *function);

/* The verifier's two halves, for those who check as they build.  Each gives what is wrong, or NULL.  The first needs
 * operands that exist, and the second needs every block to end in a terminator. */
const char *ir_check_types(const ir_module *module, const ir_function *function, const ir_node *node);
const char *ir_check_edges(const ir_module *module, const ir_function *function);

#endif
