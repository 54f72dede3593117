/* The JIT's way in, for modules from any source. */
#ifndef HILO_DRIVER_JIT_JIT_H
#define HILO_DRIVER_JIT_JIT_H

#include <hilo/jit.h>

#include "driver/job.h"
#include "jit/link.h"

typedef struct jit_source {
    const hilo_options *options; /* may be NULL */
    size_t work;                 /* as for job_run */
    const jit_hooks *hooks;
    const target *assumed; /* the target that a built module has laid out its calls and constants for, or NULL */
    ir_module *(*module)(compile_job *job, void *data);
    void *data;
} jit_source;

/* Compiles and links a module.  `address` is NULL for this process.  Returns NULL on failure. */
hilo_code *driver_jit_compile(hilo_jit *jit, const jit_source *source, const uint64_t *address);

/* NULL for a NULL JIT. */
hilo_context *driver_jit_context(const hilo_jit *jit);

#endif
