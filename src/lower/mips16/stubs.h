/* Hard float in MIPS16, which cannot reach the FPU.
 *
 * Such code is generated as for soft float.  Where the ABI wants a value in an FP register, routines of libgcc move it:
 * a call goes through __mips16_call_stub_*, and a return is preceded by __mips16_ret_*.  Standard code enters a
 * function with FP parameters through a stub that emit writes. */
#ifndef HILO_LOWER_MIPS16_STUBS_H
#define HILO_LOWER_MIPS16_STUBS_H

#include "lower/calls/passing.h"
#include "plan/mips16_helpers.h"

/* Follows a value that has just been given its place, from `slot` on. */
void stubs_note_value(argument_state *state, type_id type, uint32_t slot);
/* The symbol to call for a routine of the run time. */
uint32_t stubs_routine(const legaliser *self, runtime_routine routine);
/* The stub that a call must go through, with its callee in $v0; or NONE. */
uint32_t stubs_for_call(legaliser *self, uint32_t callee, float_shape arguments, float_shape result);
/* Whether this function's own FP result must be moved before it returns. */
bool stubs_moves_result(legaliser *self);

/* These follow the receipt of the parameters, and the delivery of a result. */
void stubs_enter(legaliser *self, const argument_state *parameters);
void stubs_return(legaliser *self, const argument_state *result);

#endif
