/* Takes each group from its files to its objects: merges it, optimises it, cuts it if it is too large, and compiles. */
#include "driver/job.h"
#include "driver/targets.h"
#include "lto/link.h"

typedef struct request {
    hilo_lto *link;
    const lto_group *group;
    ir_module *module;
    lto_cut cut;
    uint32_t piece;
    hilo_bytes object;
} request;

static void generate_code(compile_job *job, request *self, ir_module *module)
{
    job->arena.guard->file = module->file_name;
    hilo_bytes object = job_compile(job, module, HILO_OBJECT);
    self->object = (hilo_bytes){arena_copy(&self->link->arena, object.data, object.size), object.size};
}

static void compile_whole(compile_job *job, void *data)
{
    request *self = data;
    generate_code(job, self, self->module);
}

hilo_bytes lto_compile_module(hilo_lto *link, const hilo_options *options, ir_module *module, size_t input_size)
{
    request self = {.link = link, .module = module};
    job_run(link->context, options, input_size, compile_whole, &self);
    lto_finish_job(link);
    return self.object;
}

static void compile_piece(compile_job *job, void *data)
{
    request *self = data;
    generate_code(job, self, lto_cut_piece(&job->arena, self->module, self->cut, self->piece));
}

static void compile_group(compile_job *job, void *data)
{
    request *self = data;
    hilo_lto *link = self->link;
    self->module = lto_merge(&job->arena, link, self->group);
    job_end_stage(job, STAGE_READ);
    job->arena.guard->file = self->module->file_name;
    job_optimise(job, self->module);

    const target *target = driver_choose_targets(self->module, &job->options->target).whole;
    self->cut = lto_plan_cut(self->module, target, link->objects.count);
    if (self->cut.count == 1) {
        generate_code(job, self, self->module);
        PUSH(&link->arena, link->objects, self->object);
        return;
    }
    for (self->piece = 0; self->piece < self->cut.count; self->piece++) {
        job_run(link->context, job->options, self->group->input_size, compile_piece, self);
        lto_finish_job(link);
        PUSH(&link->arena, link->objects, self->object);
    }
}

/* Bitcode that was compiled alone comes last.  It still has the weak definitions that did not prevail, and among weak
 * definitions the linker takes the first. */
void lto_compile(hilo_lto *link)
{
    lto_resolve(link);
    FOR_EACH (const lto_group, group, link->groups) {
        if (!group->files.count)
            continue;
        job_run(link->context, group->options, group->input_size, compile_group,
                &(request){.link = link, .group = group});
        lto_finish_job(link);
    }
    FOR_EACH_FILE (file, link->files) {
        if (!file->module && file->listing.is_linked)
            PUSH(&link->arena, link->objects, file->object);
    }
}
