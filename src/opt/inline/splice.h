/* The mechanics of inlining: putting copies of bodies in the places of calls. */
#ifndef HILO_OPT_INLINE_SPLICE_H
#define HILO_OPT_INLINE_SPLICE_H

#include "opt/function.h"

/* `callees` has, by value, what to put in the place of that call, or NULL.  The function must be analysed. */
void opt_splice_callees(opt_function *self, const opt_summary *const *callees);

#endif
