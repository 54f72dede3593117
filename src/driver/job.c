/* Runs a compile job: plans the module, compiles its functions in batches on the thread pool, and joins the results
 * into an object or into assembly text.  It also collects the reports that flags such as -time-passes ask for. */
#include "driver/job.h"

#include <time.h>

#include "driver/context.h"
#include "driver/targets.h"
#include "obj/elf.h"

/* Below the first size of input, starting a thread takes longer than it saves.  Below the second it saves only
 * milliseconds, and costs a parallel build a twentieth more processor time, so it is done only on request. */
enum { LEAST_SHARED_WORK = 8 << 10, LEAST_SHARED_BY_DEFAULT = 256 << 10 };

/* The processor time of all threads, so that stages which use the thread pool are counted whole. */
static uint64_t process_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void start_stage(compile_job *job)
{
    if (job->nanoseconds)
        job->stage_start = process_clock();
}

void job_end_stage(compile_job *job, uint32_t stage)
{
    if (job->nanoseconds)
        job->nanoseconds[stage] += process_clock() - job->stage_start;
    start_stage(job);
}

static void emit_batch(compile_job *job, worker *worker, const pass_batch *batch)
{
    uint64_t start = batch->nanoseconds ? pass_clock() : 0;
    emit_layouts **layouts = &job->layouts[worker->index];
    *layouts = *layouts ? *layouts : emit_new_layouts(&worker->kept);
    for (uint32_t i = 0; i < batch->count; i++) {
        worker->scratch.guard->function = ir_symbol_at(job->plan->module, batch->symbols[i])->name;
        buffer warnings = {.arena = &worker->kept};
        warnings_check(&job->options->warnings, job->plan, batch->results[i], &warnings);
        job->warnings[batch->symbols[i]] = warnings.size ? buffer_string(&warnings) : NULL;
        if (job->stack_usage)
            job->stack_usage[batch->symbols[i]] =
                warnings_describe_stack(&worker->kept, job->plan->module, batch->results[i]);
        job->codes[batch->symbols[i]] = emit_function(&worker->kept, *layouts, job->plan, batch->results[i], job->form);
    }
    if (batch->nanoseconds)
        batch->nanoseconds[STAGE_ENCODE] += pass_clock() - start;
}

/* Compiles functions from the position `first` on, and returns the position of the first that it left out. */
static uint32_t compile_some(compile_job *job, worker *worker, uint32_t first, uint32_t end)
{
    pass_batch batch = {
        .plan = job->plan,
        .schedule = &job->schedule,
        .summaries = job->summaries,
        .symbols = job->schedule.order + first,
        .count = end - first,
        .reports = job->reports,
        .nanoseconds = job->nanoseconds ? job->nanoseconds + (size_t)worker->index * STAGE_LIMIT : NULL,
    };
    for (uint32_t i = 0; batch.reports && i < batch.count; i++)
        batch.reports[batch.symbols[i]].arena = &worker->kept;
    passes_run(worker, &job->options->passes, &batch);
    emit_batch(job, worker, &batch);
    worker_reset(worker);
    return first + batch.count;
}

static void compile_batch(worker *worker, uint32_t task, void *data)
{
    compile_job *job = data;
    const uint32_t *bounds = job->schedule.batches.items + task;
    for (uint32_t next = bounds[0]; next < bounds[1];)
        next = compile_some(job, worker, next, bounds[1]);
}

void job_optimise(compile_job *job, ir_module *module)
{
    const hilo_options *options = job->options;
    if (!module->is_for_optimiser)
        return;
    module_targets targets = driver_choose_targets(module, &options->target);
    job->optimiser_report.arena = &job->arena;
    step_limit limit = {.most = options->passes.step_limit, .log = &job->optimiser_report};
    pass_module unit = {opt_create(module, targets.functions, options->plan.level), &job->optimiser_report, NULL,
                        job->nanoseconds, STAGE_LIMIT};
    unit.optimiser->limit = options->passes.is_limited ? &limit : NULL;
    if (options->passes.print_after.has_any)
        unit.reports = NEW_ARRAY(&job->arena, buffer, module->symbols.count);
    passes_optimise(job->pool, &options->passes, &unit);
    module->is_for_optimiser = false;
    start_stage(job);
}

static void compile_functions(compile_job *job, ir_module *module, hilo_output output)
{
    const hilo_options *options = job->options;
    job_optimise(job, module);
    module_targets targets = driver_choose_targets(module, &options->target);
    job->plan = plan_module(module, targets.whole, targets.functions, options->plan);
    job->schedule = schedule_module(&job->arena, job->plan);
    job->summaries = NEW_UNSET(&job->arena, callee_summary, module->symbols.count);
    job->form = output == HILO_ASSEMBLY ? EMIT_TEXT : EMIT_OBJECT;
    job->codes = NEW_UNSET(&job->arena, const emit_code *, module->symbols.count);
    if (job->options->reports_stack_usage)
        job->stack_usage = NEW_UNSET(&job->arena, const char *, module->symbols.count);
    job->warnings = NEW_UNSET(&job->arena, const char *, module->symbols.count);
    job->layouts = NEW_ARRAY(&job->arena, emit_layouts *, thread_pool_size(job->pool));
    if (options->passes.print_after.has_any || options->passes.draws_cfg)
        job->reports = NEW_ARRAY(&job->arena, buffer, module->symbols.count);
    job_end_stage(job, STAGE_PLAN);
    thread_pool_run(job->pool, job->schedule.batches.count - 1, compile_batch, job);
    start_stage(job);
}

static emit_settings settings_of(compile_job *job)
{
    return (emit_settings){.data_sections = job->options->data_sections,
                           .keeps_order = job->options->keeps_order,
                           .stores_zeros = job->options->stores_zeros,
                           .keeps_constants_apart = job->options->keeps_constants_apart,
                           .report = &job->assembler_report};
}

obj_file *job_compile_object(compile_job *job, ir_module *module)
{
    compile_functions(job, module, HILO_OBJECT);
    return emit_object(&job->arena, job->plan, job->codes, settings_of(job));
}

hilo_bytes job_compile(compile_job *job, ir_module *module, hilo_output output)
{
    hilo_bytes result;
    if (output == HILO_ASSEMBLY) {
        compile_functions(job, module, output);
        buffer text = {.arena = &job->arena};
        emit_text(&text, &job->arena, job->plan, job->codes, settings_of(job));
        result = (hilo_bytes){text.data, text.size};
    } else {
        result = obj_write_elf(job_compile_object(job, module));
    }
    job_end_stage(job, STAGE_JOIN);
    return result;
}

static void report_time(buffer *out, const char *name, uint64_t nanoseconds, uint64_t total)
{
    unsigned long long microseconds = nanoseconds / 1000;
    unsigned share = (unsigned)(1000 * nanoseconds / MAX(total, 1));
    if (nanoseconds)
        buffer_printf(out, "%8llu.%03llu %4u.%u%%  %s\n", microseconds / 1000, microseconds % 1000, share / 10,
                      share % 10, name);
}

static void report_times(const compile_job *job, buffer *out)
{
    uint64_t sums[STAGE_LIMIT] = {0};
    uint64_t total = 0;
    for (uint32_t i = 0; i < thread_pool_size(job->pool) * STAGE_LIMIT; i++) {
        sums[i % STAGE_LIMIT] += job->nanoseconds[i];
        total += job->nanoseconds[i];
    }
    buffer_text(out, "      CPU ms   share  pass\n");
    report_time(out, "read", sums[STAGE_READ], total);
    report_time(out, "plan", sums[STAGE_PLAN], total);
    for (uint32_t pass = 0; pass < pass_count(); pass++) {
        for (uint32_t later = pass + 1; later < pass_count(); later++) {
            if (strcmp(pass_name(later), pass_name(pass)) == 0) {
                sums[pass] += sums[later];
                sums[later] = 0;
            }
        }
        report_time(out, pass_name(pass), sums[pass], total);
    }
    report_time(out, "encode", sums[STAGE_ENCODE], total);
    report_time(out, "join", sums[STAGE_JOIN], total);
    report_time(out, "total", total, total);
}

static void make_report(compile_job *job)
{
    buffer out = {.arena = &job->arena};
    buffer_append(&out, job->optimiser_report.data, job->optimiser_report.size);
    for (uint32_t symbol = 0; job->reports && symbol < job->plan->module->symbols.count; symbol++)
        buffer_append(&out, job->reports[symbol].data, job->reports[symbol].size);
    for (uint32_t i = 0; job->warnings && i < job->plan->functions.count; i++) {
        const char *warnings = job->warnings[job->plan->functions.items[i]];
        buffer_text(&out, warnings ? warnings : "");
    }
    buffer_append(&out, job->assembler_report.printed.data, job->assembler_report.printed.size);
    buffer_append(&out, job->assembler_report.messages.data, job->assembler_report.messages.size);
    if (job->nanoseconds)
        report_times(job, &out);
    context_set_report(job->context, (hilo_bytes){out.data, out.size});
}

static void report_stack_usage(compile_job *job)
{
    buffer out = {.arena = &job->arena};
    for (uint32_t i = 0; job->stack_usage && i < job->plan->functions.count; i++)
        buffer_text(&out, job->stack_usage[job->plan->functions.items[i]]);
    hilo_result_free(job->context->stack_usage);
    job->context->stack_usage = context_keep_result(job->context, NULL, (hilo_bytes){out.data, out.size});
}

typedef struct launch {
    compile_job job;
    size_t work;
    void (*body)(compile_job *job, void *data);
    void *data;
} launch;

static void run_body(void *data)
{
    launch *launch = data;
    compile_job *job = &launch->job;
    bool is_shared = launch->work >= (job->options->threads ? LEAST_SHARED_WORK : LEAST_SHARED_BY_DEFAULT);
    job->pool =
        thread_pool_create(&job->arena, is_shared && !job->options->passes.is_limited ? job->options->threads : 1);
    if (job->options->passes.is_timed)
        job->nanoseconds = NEW_ARRAY(&job->arena, uint64_t, (size_t)thread_pool_size(job->pool) * STAGE_LIMIT);
    start_stage(job);
    launch->body(job, launch->data);
    make_report(job);
    report_stack_usage(job);
}

bool job_run(hilo_context *context, const hilo_options *options, size_t work, void (*body)(compile_job *, void *),
             void *data)
{
    if (!context)
        return false;
    hilo_options defaults = options_default(context);
    launch launch = {{.context = context,
                      .options = options ? options : &defaults,
                      .arena = arena_make(&context->allocator, &context->guard)},
                     work,
                     body,
                     data};
    context_set_report(context, (hilo_bytes){0});
    bool succeeded = context_run(context, run_body, &launch);
    thread_pool_destroy(launch.job.pool);
    arena_free(&launch.job.arena);
    return succeeded;
}
