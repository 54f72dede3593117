#include "driver/passes.h"

#include <time.h>

#include "compress/compress.h"
#include "driver/report.h"
#include "ir/verify.h"
#include "late/late.h"
#include "lower/lower.h"
#include "mach/verify.h"
#include "opt/passes.h"
#include "regalloc/regalloc.h"

typedef struct job {
    worker *worker;
    const module_plan *plan;
    uint32_t symbol;
    const char *name;
    lowering unit;
    regalloc_trace *trace;
    buffer *report;
} job;

/* What a pass leaves behind, which decides how that is printed and checked. */
typedef enum form {
    FORM_SOURCE,
    FORM_UNPLACED,
    FORM_LEGAL,
    FORM_SSA,
    FORM_JUST_ALLOCATED,
    FORM_ALLOCATED,
    FORM_SLOTTED,
    FORM_FINISHED,
    FORM_COMPRESSED
} form;

typedef struct pass {
    const char *name;
    form form;
    void (*run)(job *job);
    void (*run_late)(mach_function *function);
} pass;

static void start(job *job)
{
    lower_start(&job->unit, job->worker, job->plan, job->symbol);
}

static void legalise(job *job)
{
    lower_legalise(&job->unit);
}

static void reduce_induction(job *job)
{
    opt_reduce_induction(&job->unit.builder);
}

static void place(job *job)
{
    job->unit.uses = opt_place(&job->unit.builder);
}

static void select_instructions(job *job)
{
    lower_select(&job->unit);
}

static void allocate_registers(job *job)
{
    /* Each of the two stages that need most memory makes way for what follows. */
    arena_reset(&job->worker->brief);
    regalloc_run(job->unit.machine, &job->worker->brief, job->trace);
    if (!job->trace)
        arena_reset(&job->worker->brief);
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

static const pass passes[] = {
    {"flow", FORM_SOURCE, start, NULL},
    {"legalise", FORM_UNPLACED, legalise, NULL},
    {"induction", FORM_UNPLACED, reduce_induction, NULL},
    {"place", FORM_LEGAL, place, NULL},
    {"select", FORM_SSA, select_instructions, NULL},
    {"regalloc", FORM_JUST_ALLOCATED, allocate_registers, NULL},
    {"tidy", FORM_ALLOCATED, NULL, late_tidy},
    {"frame", FORM_ALLOCATED, NULL, late_frame},
    {"adapt", FORM_ALLOCATED, adapt, NULL},
    {"layout", FORM_ALLOCATED, NULL, late_layout},
    {"schedule", FORM_ALLOCATED, NULL, late_schedule},
    {"slots", FORM_SLOTTED, NULL, late_fill_slots},
    {"confine", FORM_SLOTTED, confine, NULL},
    {"finish", FORM_FINISHED, NULL, late_finish},
    {"compress", FORM_COMPRESSED, compress, NULL},
};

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
    case FORM_SOURCE: ir_verify(unit->arena, unit->module, unit->source); return NULL;
    case FORM_LEGAL: return opt_verify(&unit->builder);
    case FORM_SSA: return mach_verify(unit->machine, STAGE_SSA);
    case FORM_JUST_ALLOCATED: return regalloc_check(unit->machine, job->trace);
    case FORM_ALLOCATED: return mach_verify(unit->machine, STAGE_ALLOCATED);
    case FORM_FINISHED: return unit->target->encoding == ENCODING_STANDARD ? late_check(unit->machine) : NULL;
    case FORM_COMPRESSED: return unit->target->encoding == ENCODING_STANDARD ? NULL : compress_check(unit->machine);
    default: return NULL;
    }
}

static void print_form(const lowering *unit, const pass *pass, buffer *out)
{
    buffer_printf(out, "*** after %s ***\n", pass->name);
    if (pass->form == FORM_SOURCE)
        report_generic(out, unit, unit->source);
    else if (pass->form <= FORM_LEGAL)
        report_generic(out, unit, &unit->legal);
    else
        report_machine(out, unit);
}

static bool is_reported(const job *job, const pass_settings *settings)
{
    return !settings->only_function || strcmp(settings->only_function, job->name) == 0;
}

static void inspect(job *job, uint32_t index, const pass_settings *settings)
{
    const pass *pass = &passes[index];
    if (is_reported(job, settings) && (settings->print_after & BIT(index)))
        print_form(&job->unit, pass, job->report);
    if (is_reported(job, settings) && settings->draws_cfg && pass->run_late == late_schedule)
        report_graph(job->report, &job->unit);
    const char *fault = settings->verifies ? find_fault(job, pass->form) : NULL;
    if (fault)
        LOWER_REFUSE(&job->unit, "internal error after the pass '%s': %s", pass->name, fault);
}

static void run_pass(job *job, uint32_t index, const pass_settings *settings, uint64_t *nanoseconds)
{
    job->worker->scratch.guard->function = job->name;
    uint64_t started = settings->is_timed ? pass_clock() : 0;
    if (passes[index].run)
        passes[index].run(job);
    else
        passes[index].run_late(job->unit.machine);
    if (settings->is_timed)
        nanoseconds[index] += pass_clock() - started;
    if (job->report || settings->verifies)
        inspect(job, index, settings);
}

void passes_run(worker *worker, module_plan *plan, const pass_settings *settings, pass_batch *batch)
{
    /* A short function with wide values is huge once it is legal, so only then is it known whether another fits. */
    enum { PASSES_UNTIL_LEGAL = 2, MOST_BYTES = 4 << 20 };
    regalloc_trace trace;
    job *jobs = NEW_UNSET(&worker->scratch, job, batch->count);
    for (uint32_t i = 0; i < batch->count; i++) {
        jobs[i].worker = worker;
        jobs[i].plan = plan;
        jobs[i].symbol = batch->symbols[i];
        jobs[i].name = ir_symbol_at(plan->module, batch->symbols[i])->name;
        jobs[i].trace = settings->verifies ? &trace : NULL;
        jobs[i].report = batch->reports ? &batch->reports[i] : NULL;
        for (uint32_t index = 0; index < PASSES_UNTIL_LEGAL; index++)
            run_pass(&jobs[i], index, settings, batch->nanoseconds);
        if (worker->scratch.total + worker->brief.total > MOST_BYTES)
            batch->count = i + 1;
    }
    for (uint32_t index = PASSES_UNTIL_LEGAL; index < COUNT_OF(passes); index++) {
        for (uint32_t i = 0; i < batch->count; i++)
            run_pass(&jobs[i], index, settings, batch->nanoseconds);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        const mach_function *result = batch->results[i] = jobs[i].unit.machine;
        plan->symbols[result->symbol].needs_gp = result->code.needs_gp;
        plan->symbols[result->symbol].clobbers = result->written;
    }
}
