/* Replacing single nodes by small branches. */
#ifndef HILO_OPT_FLOW_EXPAND_H
#define HILO_OPT_FLOW_EXPAND_H

#include "opt/function.h"

typedef bool node_test(const opt_function *self, const ir_node *node);
/* Ends the cursor's block, leaves the cursor in a new one where the ways meet, and makes the node a phi for that. */
typedef void node_expander(opt_function *self, ir_cursor *cursor, ir_value value);

void opt_expand_nodes(opt_function *self, node_test *is_wanted, node_expander *expand);

#endif
