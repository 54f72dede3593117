/* What lowering needs to know of landing pads. */
#ifndef HILO_LOWER_PADS_H
#define HILO_LOWER_PADS_H

#include "ir/module.h"

/* Whether the block ends in an invoke whose landing pad only calls std::terminate, as in a noexcept function.  The C++
 * personality does that by itself for a call that the exception table leaves out, so no such pad is compiled. */
bool pad_only_terminates(const ir_module *module, const ir_function *function, uint32_t block);

/* The first of the `known` landing pads that has the same clauses as this one, which is added if there is none.  Pads
 * with the same clauses can share their code. */
ir_value pad_with_same_clauses(arena *arena, const ir_function *function, index_vector *known, ir_value pad);

#endif
