/* Allocation of the DSP extension's four accumulators. */
#ifndef HILO_SELECT_ACCUMULATORS_H
#define HILO_SELECT_ACCUMULATORS_H

#include "mach/function.h"

/* Takes a function in SSA form in which every instruction on an accumulator uses $ac0, between moves of its own. */
void dsp_allocate_accumulators(mach_function *function);

#endif
