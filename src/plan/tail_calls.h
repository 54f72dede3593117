/* Calls in tail position, and the chains that they form.
 *
 * A program may pass control from function to function by tail calls for as long as it runs, as a threaded interpreter
 * or a state machine does.  GCC compiles such calls to jumps, so the program counts on using no stack for them.  The
 * conventions that hilo uses within a module would turn some of those jumps back into calls, and the plan therefore
 * has to know which functions may be links of an endless chain. */
#ifndef HILO_PLAN_TAIL_CALLS_H
#define HILO_PLAN_TAIL_CALLS_H

#include "plan/plan.h"

/* Appends the calls of a function that are marked as tail calls and after which it only returns. */
void plan_list_tail_calls(arena *arena, const ir_module *module, const ir_function *function, index_vector *calls);

/* The function that a call names, or NONE if it goes through a pointer. */
uint32_t plan_callee_of(const ir_function *function, ir_value call);

/* Sets `ends_chains` and `is_relay` in the plan of each function.  It reads `is_bound` and `is_private`. */
void plan_follow_tail_calls(arena *arena, module_plan *plan);

#endif
