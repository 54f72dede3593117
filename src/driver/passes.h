/* The passes that take one function from the module's IR to finished machine instructions. */
#ifndef HILO_DRIVER_PASSES_H
#define HILO_DRIVER_PASSES_H

#include "base/buffer.h"
#include "lower/plan.h"
#include "mach/function.h"

enum { PASS_LIMIT = 32 };

typedef struct pass_settings {
    uint32_t print_after;      /* a set of passes */
    const char *only_function; /* limits printing and pictures to one function, or NULL */
    bool draws_cfg;
    bool verifies; /* runs the verifiers and the allocation checker after each pass */
    bool is_timed;
} pass_settings;

typedef struct pass_record {
    buffer text;           /* what was printed or drawn */
    uint64_t *nanoseconds; /* by pass; added to if the passes are timed */
} pass_record;

uint32_t pass_count(void);
const char *pass_name(uint32_t pass);
/* The processor time of this thread. */
uint64_t pass_clock(void);

/* Compiles the function of a task of the plan.  The result lives in the worker's scratch arena. */
mach_function *passes_run(worker *worker, module_plan *plan, uint32_t task, const pass_settings *settings,
                          pass_record *record);

#endif
