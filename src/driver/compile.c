/* Implements hilo_compile: reads a module of LLVM IR, and runs a compile job on it. */
#include "driver/context.h"
#include "driver/job.h"
#include "driver/symbols.h"
#include "driver/targets.h"
#include "llvm/llvm.h"

typedef struct request {
    const char *name;
    hilo_bytes input;
    hilo_output output;
    hilo_bytes result;
} request;

void job_prepare_module(const hilo_options *options, ir_module *module)
{
    driver_choose_layout(module, &options->target);
    module->is_for_optimiser = options->passes.optimises;
    module->is_raw = module->is_for_optimiser || !options->plan.level;
    if (options->quiets_nans)
        module->nan_repair = module->is_raw ? REPAIR_FOLDED_NANS : REPAIR_CONVERTED_NANS;
}

static void choose_layout(ir_module *module, void *data)
{
    const compile_job *job = data;
    job_prepare_module(job->options, module);
}

ir_module *job_read(compile_job *job, const char *name, hilo_bytes input)
{
    context_check_bytes(job->context, input);
    job->arena.guard->file = name = name ? name : "<input>";
    ir_module *module = llvm_read(&job->arena, job->pool, name, input, choose_layout, job);
    job_end_stage(job, STAGE_READ);
    return module;
}

static void compile(compile_job *job, void *data)
{
    request *self = data;
    ir_module *module = job_read(job, self->name, self->input);
    driver_arrange_symbols(&job->arena, module, job->options);
    hilo_bytes result = job_compile(job, module, self->output);
    self->result = context_keep_result(job->context, NULL, result);
}

hilo_bytes hilo_compile(hilo_context *context, const hilo_options *options, const char *name, hilo_bytes input,
                        hilo_output output)
{
    request self = {.name = name, .input = input, .output = output};
    if (job_run(context, options, input.size, compile, &self))
        return self.result;
    hilo_result_free(self.result);
    return (hilo_bytes){0};
}
