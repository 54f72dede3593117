/* A compile job: one compilation of one module, with the memory and threads that it uses.  hilo_compile, the builder
 * API and the JIT all compile through a job. */
#ifndef HILO_DRIVER_JOB_H
#define HILO_DRIVER_JOB_H

#include "asm/asm.h"
#include "driver/options.h"
#include "emit/emit.h"

/* Timed like the passes, and numbered after them. */
enum { STAGE_READ = PASS_LIMIT, STAGE_PLAN, STAGE_ENCODE, STAGE_JOIN, STAGE_LIMIT };

typedef struct compile_job {
    hilo_context *context;
    const hilo_options *options;
    arena arena;
    thread_pool *pool;

    module_plan *plan;
    module_schedule schedule;
    callee_summary *summaries; /* by symbol */
    emit_form form;
    const emit_code **codes;  /* by symbol */
    emit_layouts **layouts;   /* by worker */
    const char **warnings;    /* by symbol; NULL for a function without any */
    const char **stack_usage; /* by symbol, under -fstack-usage */
    buffer *reports;          /* by symbol, if anything is printed */
    uint64_t *nanoseconds;    /* STAGE_LIMIT for each worker, if the passes are timed */
    uint64_t stage_start;
    buffer optimiser_report;
    asm_report assembler_report;
} compile_job;

/* Runs `body` on a new job, then frees all that the job has allocated.  NULL options are the default ones.  A job of
 * little `work`, in bytes of input, starts no threads.  Returns whether the context is without error. */
bool job_run(hilo_context *context, const hilo_options *options, size_t work, void (*body)(compile_job *, void *),
             void *data);

/* Adds the time since the end of the last stage to this one. */
void job_end_stage(compile_job *job, uint32_t stage);

/* Sets the layout of a module that is about to be read, and what the reader is to keep and to repair. */
void job_prepare_module(const hilo_options *options, ir_module *module);

/* Reads bitcode or text into the job's memory. */
ir_module *job_read(compile_job *job, const char *name, hilo_bytes input);

/* Runs the optimiser on a module that was read for it, and has not been through it yet. */
void job_optimise(compile_job *job, ir_module *module);

/* These compile a module, which they change.  The result belongs to the job. */
obj_file *job_compile_object(compile_job *job, ir_module *module);
hilo_bytes job_compile(compile_job *job, ir_module *module, hilo_output output);

#endif
