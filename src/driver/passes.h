/* The passes that take functions from the module's IR to finished machine instructions. */
#ifndef HILO_DRIVER_PASSES_H
#define HILO_DRIVER_PASSES_H

#include "base/buffer.h"
#include "mach/function.h"
#include "opt/optimiser.h"
#include "plan/schedule.h"

enum { PASS_LIMIT = 80 };

typedef struct pass_set {
    bool has[PASS_LIMIT];
    bool has_any;
} pass_set;

typedef struct pass_settings {
    bool optimises;  /* modules are read for the optimiser */
    bool is_brief;   /* leaves out the passes marked LENGTHY while the module has only one function */
    bool is_limited; /* the optimiser then stops after `step_limit` steps, and lists those that it takes */
    uint64_t step_limit;
    pass_set chosen; /* if it has any, the other optional passes are left out */
    pass_set print_after;
    const char *only_function; /* limits printing and pictures to one function, or NULL */
    bool draws_cfg;
    bool verifies; /* runs the verifiers and the allocation checker after each pass */
    bool is_timed;
} pass_settings;

/* Functions that go through the passes together. */
typedef struct pass_batch {
    const module_plan *plan;
    const module_schedule *schedule;
    callee_summary *summaries; /* by symbol */
    const uint32_t *symbols;
    uint32_t count;
    buffer *reports;                                    /* by symbol: what is printed or drawn.  NULL if nothing is. */
    uint64_t *nanoseconds;                              /* by pass; added to if the passes are timed */
    const mach_function *results[SCHEDULE_BATCH_LIMIT]; /* in the worker's scratch arena */
} pass_batch;

/* A module that goes through the optimiser. */
typedef struct pass_module {
    optimiser *optimiser;
    buffer *report;        /* what is printed */
    buffer *reports;       /* by symbol: room for what one stage prints.  NULL if nothing is. */
    uint64_t *nanoseconds; /* by pass, if they are timed; each worker has its own, `stride` further on */
    uint32_t stride;
} pass_module;

uint32_t pass_count(void);
const char *pass_name(uint32_t pass);
/* The processor time of this thread. */
uint64_t pass_clock(void);

void passes_optimise(thread_pool *pool, const pass_settings *settings, const pass_module *module);

/* May lower the count of the batch, though not to 0, to save memory.  The rest is left untouched. */
void passes_run(worker *worker, const pass_settings *settings, pass_batch *batch);

#endif
