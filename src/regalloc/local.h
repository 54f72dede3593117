/* The register allocator for -O0. */
#ifndef HILO_REGALLOC_LOCAL_H
#define HILO_REGALLOC_LOCAL_H

#include "regalloc/regalloc.h"

void allocate_locally(mach_function *function, arena *scratch, regalloc_trace *trace);

#endif
