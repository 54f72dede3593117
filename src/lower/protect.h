/* Stack protectors, added to a copy of the source before its control flow is fixed. */
#ifndef HILO_LOWER_PROTECT_H
#define HILO_LOWER_PROTECT_H

#include "plan/plan.h"

/* Gives the function itself if its attributes and variables call for no protector. */
const ir_function *protect_function(arena *arena, const module_plan *plan, const ir_function *function);

#endif
