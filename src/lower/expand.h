/* Operations that become loops, before the control flow is fixed: divisions too wide for libgcc, and atomic updates
 * that have no ll/sc sequence of their own. */
#ifndef HILO_LOWER_EXPAND_H
#define HILO_LOWER_EXPAND_H

#include "ir/function.h"
#include "target/target.h"

/* The function itself, or a copy with those operations written out.  An ATOMIC_UPDATE that is left without IR_ATOMIC in
 * its flags is pure: it gives the updated value of the old value a. */
const ir_function *expand_function(arena *arena, const target *target, const ir_function *function);

#endif
