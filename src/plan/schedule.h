/* The order in which a module's functions are compiled.
 *
 * Callees come before their callers where they can, so that a caller may use what a callee really clobbers.  The order
 * depends on the module alone, so the code does not depend on the threads.
 *
 * Small functions of one height in the call graph form batches, which go through each pass together: one of them
 * alone would be done before the pass's code is in the processor's caches. */
#ifndef HILO_PLAN_SCHEDULE_H
#define HILO_PLAN_SCHEDULE_H

#include "base/thread_pool.h"
#include "mach/registers.h"
#include "plan/plan.h"

/* Only a function that lies lower in the call graph than this tells its callers how it was compiled. */
enum { SCHEDULE_HEIGHT_LIMIT = 5 };
enum { SCHEDULE_BATCH_LIMIT = 32 };

typedef struct scheduled_function {
    uint32_t batch;
    uint32_t height; /* of the tree of calls below it */
} scheduled_function;

typedef struct module_schedule {
    uint32_t *order;               /* the functions with bodies */
    index_vector batches;          /* the position in the order at which each starts, and the end of the last */
    scheduled_function *functions; /* by symbol */
} module_schedule;

/* What callers may know of a compiled function.  The thread that compiles it writes this. */
typedef struct callee_summary {
    bool needs_gp;
    register_set clobbers;
} callee_summary;

module_schedule schedule_module(arena *arena, const module_plan *plan);

/* Whether the callee is compiled before the caller, and if so, waits until it is. */
bool schedule_await(const module_schedule *schedule, worker *worker, uint32_t caller, uint32_t callee);

#endif
