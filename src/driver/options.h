/* What lies behind a hilo_options. */
#ifndef HILO_DRIVER_OPTIONS_H
#define HILO_DRIVER_OPTIONS_H

#include <hilo/compile.h>

#include "driver/passes.h"
#include "driver/warnings.h"
#include "target/request.h"

struct hilo_options {
    hilo_context *context;
    target_request target;
    plan_settings plan;
    pass_settings passes;
    warning_settings warnings;
    bool reports_stack_usage;
    bool quiets_nans;
    bool data_sections, keeps_order, stores_zeros, keeps_constants_apart;
    bool is_whole_program;
    const char *symbol_order; /* names with commas between them, or NULL */
    uint32_t threads;         /* 0 for one per processor */
};

static inline hilo_options options_default(hilo_context *context)
{
    return (hilo_options){.context = context, .plan = {.level = 2}};
}

#endif
