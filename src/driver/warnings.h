/* The messages that only finished code can give: calls that should have been optimised away, and large frames. */
#ifndef HILO_DRIVER_WARNINGS_H
#define HILO_DRIVER_WARNINGS_H

#include "base/buffer.h"
#include "mach/function.h"
#include "plan/plan.h"

/* In the order of their names in warnings.c. */
typedef enum warning_kind { WARNING_CALL, WARNING_FRAME, WARNING_STACK, WARNING_KIND_COUNT } warning_kind;

typedef struct warning_setting {
    bool is_off;
    bool has_severity, is_error; /* by a flag that names it, which outranks -Werror */
    bool has_limit;
    uint64_t limit; /* in bytes */
} warning_setting;

typedef struct warning_settings {
    bool are_hidden, are_errors;
    warning_setting kinds[WARNING_KIND_COUNT];
} warning_settings;

/* Applies one of GCC's flags, given without its "-W"; "none" stands for -w.  Returns whether the flag is known. */
bool warnings_set(warning_settings *settings, const char *flag);

/* Appends the warnings about a finished function, or fails with the first error. */
void warnings_check(const warning_settings *settings, const module_plan *plan, const mach_function *function,
                    buffer *out);

/* Returns a finished function's line in the report of -fstack-usage. */
const char *warnings_describe_stack(arena *arena, const ir_module *module, const mach_function *function);

#endif
