/* Runs the rows of passes.def, and times, prints and verifies each. */
#include "driver/passes.h"

#include <time.h>

#include "compress/compress.h"
#include "driver/report.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "late/late.h"
#include "legal/passes.h"
#include "mach/verify.h"
#include "opt/passes.h"
#include "regalloc/regalloc.h"
#include "select/select.h"

/* What a pass works on.  Its stage says which of the first three it has. */
typedef struct job {
    optimiser *optimiser;
    opt_function *function;
    lowering unit;
    const char *name; /* of the function, or NULL */
    regalloc_trace *trace;
    buffer *report;
} job;

/* What a pass leaves behind, which decides how that is printed and checked. */
typedef enum form {
    FORM_MODULE,
    FORM_OPEN, /* an opt_function */
    FORM_SOURCE,
    FORM_UNPLACED,
    FORM_LEGAL,
    FORM_SSA,
    FORM_JUST_ALLOCATED,
    FORM_ALLOCATED,
    FORM_SCHEDULED, /* the last in which the blocks still form a graph */
    FORM_SLOTTED,
    FORM_FINISHED,
    FORM_COMPRESSED
} form;

typedef enum pass_stage {
    ON_MODULE,   /* the whole module, on one thread */
    ON_OPTIMISE, /* each function goes through a run of such rows, callees first: see opt/optimiser.h */
    ON_LOWER,    /* one function at a time, until it is known how much memory the function needs */
    ON_GENERATE, /* all functions of a batch go through one pass before any goes through the next */
} pass_stage;

typedef enum pass_need { OPTIONAL = 0, NEEDED = 1, LENGTHY = 2 } pass_need;

typedef struct pass {
    const char *name;
    pass_stage stage;
    pass_need need;
    form form;
    void (*run)(job *job);
} pass;

static void allocate_registers(job *job)
{
    /* Each of the two stages that need most memory makes way for what follows. */
    arena_reset(&job->unit.worker->brief);
    regalloc_run(job->unit.machine, &job->unit.worker->brief, job->trace);
    if (!job->trace)
        arena_reset(&job->unit.worker->brief);
}

static void refuse_if_lacking(const job *job, const char *instruction)
{
    if (instruction)
        LOWER_REFUSE(&job->unit, "it needs '%s', which %s lacks", instruction,
                     job->unit.target->encoding == ENCODING_MIPS16 ? "MIPS16" : "microMIPS");
}

static void adapt(job *job)
{
    if (job->unit.target->encoding == ENCODING_MICROMIPS)
        compress_narrow_offsets(job->unit.machine);
    else if (job->unit.target->encoding == ENCODING_MIPS16)
        compress_spare_gp(job->unit.machine);
}

static void confine(job *job)
{
    if (job->unit.target->encoding == ENCODING_MIPS16)
        refuse_if_lacking(job, compress_confine(job->unit.machine));
}

static void compress(job *job)
{
    if (job->unit.target->encoding != ENCODING_STANDARD)
        refuse_if_lacking(job, compress_finish(job->unit.machine));
}

#define PASS(id, name, stage, need, form, ...)                                                                         \
    static void run_##id(job *job)                                                                                     \
    {                                                                                                                  \
        __VA_ARGS__;                                                                                                   \
    }
#include "driver/passes.def"
#undef PASS

static const pass passes[] = {
#define PASS(id, name, stage, need, form, ...) {name, ON_##stage, need, FORM_##form, run_##id},
#include "driver/passes.def"
#undef PASS
};

_Static_assert(COUNT_OF(passes) <= PASS_LIMIT, "a pass_set has room for all");

uint32_t pass_count(void)
{
    return COUNT_OF(passes);
}

const char *pass_name(uint32_t pass)
{
    return passes[pass].name;
}

uint64_t pass_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static const char *find_fault(job *job, form form)
{
    const lowering *unit = &job->unit;
    switch (form) {
    case FORM_OPEN:
        opt_analyse(job->function);
        ir_verify(job->function->brief, job->function->module, job->function->ir);
        return NULL;
    case FORM_SOURCE: ir_verify(unit->arena, unit->module, unit->source); return NULL;
    case FORM_LEGAL: return legal_verify(&unit->builder);
    case FORM_SSA: return mach_verify(unit->machine, STAGE_SSA);
    case FORM_JUST_ALLOCATED: return regalloc_check(unit->machine, job->trace);
    case FORM_ALLOCATED:
    case FORM_SCHEDULED: return mach_verify(unit->machine, STAGE_ALLOCATED);
    case FORM_FINISHED: return unit->target->encoding == ENCODING_STANDARD ? late_check(unit->machine) : NULL;
    case FORM_COMPRESSED: return unit->target->encoding == ENCODING_STANDARD ? NULL : compress_check(unit->machine);
    default: return NULL;
    }
}

static void print_form(const job *job, const pass *pass, buffer *out)
{
    const lowering *unit = &job->unit;
    buffer_printf(out, "*** after %s ***\n", pass->name);
    if (pass->form == FORM_MODULE)
        ir_print_module(out, job->optimiser->module);
    else if (pass->form == FORM_OPEN)
        ir_print(out, job->function->module, job->function->ir);
    else if (pass->form == FORM_SOURCE)
        report_generic(out, unit, unit->source);
    else if (pass->form <= FORM_LEGAL)
        report_generic(out, unit, &unit->legal);
    else
        report_machine(out, unit);
}

static bool is_reported(const job *job, const pass_settings *settings)
{
    return !settings->only_function || (job->name && strcmp(settings->only_function, job->name) == 0);
}

static void inspect(job *job, uint32_t index, const pass_settings *settings)
{
    const pass *pass = &passes[index];
    if (pass->form == FORM_OPEN && settings->print_after.has[index])
        opt_analyse(job->function);
    if (is_reported(job, settings) && settings->print_after.has[index])
        print_form(job, pass, job->report);
    if (is_reported(job, settings) && settings->draws_cfg && pass->form == FORM_SCHEDULED)
        report_graph(job->report, &job->unit);
    const char *fault = settings->verifies ? find_fault(job, pass->form) : NULL;
    if (fault)
        LOWER_REFUSE(&job->unit, "internal error after the pass '%s': %s", pass->name, fault);
}

static void run_pass(job *job, uint32_t index, const pass_settings *settings, uint64_t *nanoseconds)
{
    if (!(passes[index].need & NEEDED) && ((settings->chosen.has_any && !settings->chosen.has[index]) ||
                                           (job->function && !opt_may_change(job->function)) ||
                                           !opt_take_step(job->optimiser, passes[index].name, job->name)))
        return;
    if (job->name)
        job->unit.worker->scratch.guard->function = job->name;
    uint64_t started = settings->is_timed ? pass_clock() : 0;
    passes[index].run(job);
    if (settings->is_timed)
        nanoseconds[index] += pass_clock() - started;
    if (job->report || settings->verifies)
        inspect(job, index, settings);
}

static void run_stage(job *jobs, uint32_t count, pass_stage stage, const pass_settings *settings, uint64_t *nanoseconds)
{
    for (uint32_t index = 0; index < COUNT_OF(passes); index++) {
        for (uint32_t i = 0; passes[index].stage == stage && i < count; i++)
            run_pass(&jobs[i], index, settings, nanoseconds);
    }
}

void passes_run(worker *worker, const pass_settings *settings, pass_batch *batch)
{
    /* A short function with wide values is huge once it is legal, so only then is it known whether another fits. */
    enum { MOST_BYTES = 4 << 20 };
    regalloc_trace trace;
    job *jobs = NEW_UNSET(&worker->scratch, job, batch->count);
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t symbol = batch->symbols[i];
        jobs[i] = (job){.name = ir_symbol_at(batch->plan->module, symbol)->name,
                        .unit = {.worker = worker,
                                 .plan = batch->plan,
                                 .schedule = batch->schedule,
                                 .summaries = batch->summaries,
                                 .symbol = symbol},
                        .trace = settings->verifies ? &trace : NULL,
                        .report = batch->reports ? &batch->reports[symbol] : NULL};
        run_stage(&jobs[i], 1, ON_LOWER, settings, batch->nanoseconds);
        if (worker->scratch.total + worker->brief.total > MOST_BYTES)
            batch->count = i + 1;
    }
    run_stage(jobs, batch->count, ON_GENERATE, settings, batch->nanoseconds);
    for (uint32_t i = 0; i < batch->count; i++) {
        const mach_function *result = batch->results[i] = jobs[i].unit.machine;
        batch->summaries[result->symbol] = (callee_summary){result->code.needs_gp, result->written};
    }
}

/* A run of rows that functions go through, from `first` up to `end`. */
typedef struct optimising_stage {
    const pass_settings *settings;
    const pass_module *module;
    uint32_t first, end;
} optimising_stage;

static bool is_skipped(uint32_t index, const pass_settings *settings, const optimiser *optimiser)
{
    return passes[index].need & LENGTHY && settings->is_brief && optimiser->order.count == 1;
}

static void optimise_functions(worker *worker, uint32_t task, void *data)
{
    const optimising_stage *stage = data;
    const pass_module *module = stage->module;
    optimiser *optimiser = module->optimiser;
    uint64_t *nanoseconds = module->nanoseconds ? module->nanoseconds + (size_t)worker->index * module->stride : NULL;
    for (uint32_t i = optimiser->tasks.items[task]; i < optimiser->tasks.items[task + 1]; i++) {
        uint32_t symbol = optimiser->order.items[i];
        opt_function function;
        opt_open(&function, optimiser, worker, symbol);
        job job = {optimiser,
                   &function,
                   {.worker = worker},
                   function.symbol->name,
                   NULL,
                   module->reports ? &module->reports[symbol] : NULL};
        if (job.report)
            *job.report = (buffer){.arena = &worker->kept};
        for (uint32_t index = stage->first; index < stage->end; index++) {
            if (!is_skipped(index, stage->settings, optimiser))
                run_pass(&job, index, stage->settings, nanoseconds);
        }
        opt_close(&function);
        worker_reset(worker);
    }
}

void passes_optimise(thread_pool *pool, const pass_settings *settings, const pass_module *module)
{
    optimiser *optimiser = module->optimiser;
    for (uint32_t index = 0; passes[index].stage <= ON_OPTIMISE;) {
        if (passes[index].stage == ON_MODULE && !is_skipped(index, settings, optimiser)) {
            run_pass(&(job){.optimiser = optimiser, .report = module->report}, index++, settings, module->nanoseconds);
            continue;
        }
        optimising_stage stage = {settings, module, index, index};
        while (passes[stage.end].stage == ON_OPTIMISE || is_skipped(stage.end, settings, optimiser))
            index = ++stage.end;
        thread_pool_run(pool, optimiser->tasks.count - 1, optimise_functions, &stage);
        opt_commit_stage(optimiser);
        for (uint32_t i = 0; module->reports && i < optimiser->order.count; i++) {
            const buffer *report = &module->reports[optimiser->order.items[i]];
            buffer_append(module->report, report->data, report->size);
        }
    }
}
