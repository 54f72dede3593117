/* The life of JITs and their code: compiles a module as absolute code, finds it memory, links it there, keeps the
 * tables that patches and lookups need, and frees it all again. */
#include "driver/jit/jit.h"

#include <errno.h>
#include <stdlib.h>

#include "driver/host.h"
#include "driver/jit/code.h"
#include "emit/code.h"

enum { UNWIND_FLAGS = HILO_JIT_UNWIND | HILO_JIT_NO_UNWIND, JIT_FLAGS = HILO_JIT_GDB | HILO_JIT_PERF | UNWIND_FLAGS };

static void finish_code(void *object)
{
    hilo_code *code = object;
    if (code->gdb.file)
        jit_gdb_unregister(&code->gdb);
    if (code->unwind.frames)
        jit_unwinder_unregister(&code->unwind);
    if (code->block.chunk)
        jit_pool_give_back(&code->jit->pool, &code->block);
}

static void finish_jit(void *object)
{
    hilo_jit *jit = object;
    jit_pool_free(&jit->pool);
    arena_free(&jit->arena);
}

hilo_jit *hilo_jit_create(hilo_context *context, hilo_resolver *resolver, void *user, unsigned flags)
{
    CONTEXT_ENTER(context, NULL);
    if (flags & ~(unsigned)JIT_FLAGS || (flags & UNWIND_FLAGS) == UNWIND_FLAGS)
        guard_fail(&context->guard, "error: a JIT cannot have the flags %#x", flags);
    hilo_jit *jit = context_new(context, NULL, sizeof *jit, finish_jit);
    jit->context = context;
    jit->resolver = resolver;
    jit->user = user;
    jit->flags = flags;
    jit->arena = arena_make(&context->allocator, &context->guard);
    jit->pool.arena = &jit->arena;
    return jit;
}

hilo_context *driver_jit_context(const hilo_jit *jit)
{
    return jit ? jit->context : NULL;
}

void hilo_jit_destroy(hilo_jit *jit)
{
    context_delete(jit);
}

void hilo_code_free(hilo_code *code)
{
    context_delete(code);
}

typedef struct loading {
    hilo_jit *jit;
    const jit_source *source;
    const uint64_t *address;
    hilo_options options;
    compile_job *job;
    jit_image image;
    hilo_code *code;
    char *names; /* room in the code's allocation for the names of its symbols */
} loading;

static bool is_exported(const obj_symbol *symbol)
{
    return symbol->binding != BIND_LOCAL && obj_is_in_section(symbol);
}

/* An allocation that is being divided into arrays, or, while it has no base, only measured. */
typedef struct carving {
    uint8_t *base;
    uint64_t used;
} carving;

static void *carve(carving *self, uint64_t size, uint64_t alignment)
{
    uintptr_t base = (uintptr_t)self->base, start = base + (uintptr_t)self->used;
    self->used += align_up(size + alignment - MIN(alignment, ARENA_ALIGNMENT), ARENA_ALIGNMENT);
    return self->base ? self->base + (align_up(start, alignment) - base) : NULL;
}

/* What a code's allocation holds besides its tables. */
typedef struct extras {
    jit_part memory; /* for an image, all of it; otherwise the variables */
    size_t symbol_file_size;
    void *symbol_file;
} extras;

static void divide(loading *self, hilo_code *code, carving *room, size_t names_size, extras *extras)
{
    carve(room, sizeof *code, 1);
    code->symbols = carve(room, (uint64_t)code->symbol_count * sizeof *code->symbols, 1);
    code->buckets = carve(room, (uint64_t)code->symbol_count * sizeof *code->buckets, 1);
    code->positions = carve(room, (uint64_t)code->position_count * sizeof *code->positions, 1);
    code->points = carve(room, (uint64_t)self->image.point_symbols.count * sizeof *code->points, 1);
    code->sites = carve(room, (uint64_t)self->image.site_count * sizeof *code->sites, 1);
    self->names = carve(room, names_size, 1);
    extras->symbol_file = carve(room, extras->symbol_file_size, 1);
    extras->memory.bytes = carve(room, extras->memory.size, extras->memory.alignment);
}

static void allocate_code(loading *self, extras *extras)
{
    hilo_code header = {.jit = self->jit, .target = *self->image.target};
    size_t names_size = 0;
    FOR_EACH (const obj_symbol, symbol, self->image.object->symbols) {
        header.symbol_count += is_exported(symbol);
        names_size += is_exported(symbol) ? symbol->name_length + 1 : 0;
    }
    FOR_EACH (const uint32_t, function, self->job->plan->functions)
        header.position_count += self->job->codes[*function]->positions.count;
    carving measure = {0};
    divide(self, &header, &measure, names_size, extras);
    if (measure.used > INT32_MAX)
        arena_fail(&self->job->arena);
    self->code = context_new(self->jit->context, self->jit, (size_t)measure.used, finish_code);
    *self->code = header;
    divide(self, self->code, &(carving){(uint8_t *)self->code, 0}, names_size, extras);
}

static void keep_symbols(const loading *self)
{
    hilo_code *code = self->code;
    char *name = self->names;
    uint32_t count = 0;
    memset(code->buckets, 0xff, code->symbol_count * sizeof *code->buckets);
    FOR_EACH (const obj_symbol, symbol, self->image.object->symbols) {
        if (!is_exported(symbol))
            continue;
        uint32_t *bucket = code_bucket(code, symbol->name, symbol->name_length);
        code->symbols[count] = (code_symbol){jit_symbol_address(&self->image, symbol), name, *bucket};
        *bucket = count++;
        memcpy(name, symbol->name, symbol->name_length);
        name += symbol->name_length + 1;
    }
}

static int compare_positions(const void *left, const void *right)
{
    uint32_t a = ((const debug_position *)left)->start, b = ((const debug_position *)right)->start;
    return (a > b) - (a < b);
}

static void keep_positions(const loading *self)
{
    const jit_image *image = &self->image;
    debug_position *next = self->code->positions;
    FOR_EACH (const uint32_t, function, self->job->plan->functions) {
        FOR_EACH (const debug_position, range, self->job->codes[*function]->positions) {
            uint64_t address = jit_symbol_address(image, obj_symbol_at(image->object, *function));
            uint32_t base = (uint32_t)(address - image->parts[PART_CODE].address);
            *next++ = (debug_position){base + range->start, base + range->end, range->position};
        }
    }
    /* Sections may put the functions in another order. */
    if (self->job->plan->functions.count > 1)
        qsort(self->code->positions, self->code->position_count, sizeof *next, compare_positions);
}

/* Links the image, whose parts have their addresses and bytes. */
static void link_image(loading *self)
{
    jit_image *image = &self->image;
    hilo_code *code = self->code;
    jit_link(image, self->jit->resolver, self->jit->user);
    code->part = image->parts[PART_CODE];
    code->data = image->parts[PART_DATA];
    memcpy(code->first_points, image->first_points, sizeof code->first_points);
    memcpy(code->points, image->points, image->point_symbols.count * sizeof *code->points);
    memcpy(code->sites, image->sites, image->site_count * sizeof *code->sites);
    keep_symbols(self);
    keep_positions(self);
}

static void load_at_address(loading *self)
{
    jit_part *code = &self->image.parts[PART_CODE];
    jit_part *data = &self->image.parts[PART_DATA];
    code->address = *self->address;
    data->address = align_up(code->address + code->size, data->alignment);
    uint64_t size = data->address + data->size - code->address;
    uint64_t last_address = low_mask(8 * target_pointer_size(self->image.target));
    if (code->address % code->alignment || code->address > last_address - size)
        guard_refuse(self->job->arena.guard, "the code cannot lie at %#llx: it needs %llu bytes, aligned to %llu",
                     (unsigned long long)code->address, (unsigned long long)size, (unsigned long long)code->alignment);
    extras extras = {.memory = {.size = size, .alignment = 1}};
    allocate_code(self, &extras);
    code->bytes = extras.memory.bytes;
    data->bytes = code->bytes + (data->address - code->address);
    link_image(self);
    self->code->part.size = size;
}

/* Copies linked code to its block.  It was linked elsewhere, since the resolver must not run under the process's lock.
 */
static void install(const loading *self)
{
    hilo_code *code = self->code;
    size_t start = (size_t)code->part.address - (uintptr_t)jit_block_code(&code->block);
    uint8_t *writable = jit_block_begin_write(&code->block);
    if (writable)
        memcpy(writable + start, code->part.bytes, (size_t)code->part.size);
    if (!writable || !jit_block_end_write(&code->block, start, start + (size_t)code->part.size))
        guard_refuse(self->job->arena.guard, "cannot write executable memory: %s", strerror(errno));
    code->part.bytes = jit_block_code(&code->block) + start;
}

/* Tells profilers, debuggers and the unwinder of the code. */
static void announce(const loading *self, const extras *extras)
{
    const jit_image *image = &self->image;
    hilo_code *code = self->code;
    if (self->jit->flags & HILO_JIT_PERF)
        jit_perf_record(image);
    if (extras->symbol_file_size) {
        code->gdb.file = memcpy(extras->symbol_file, jit_symbol_file(image).data, extras->symbol_file_size);
        code->gdb.file_size = extras->symbol_file_size;
        jit_gdb_register(&code->gdb);
    }
    if (image->keeps_frames) {
        code->unwind.frames = code->part.bytes + image->places[image->frame_section];
        jit_unwinder_register(&code->unwind);
    }
}

static void load_here(loading *self)
{
    jit_part *code = &self->image.parts[PART_CODE];
    jit_part *data = &self->image.parts[PART_DATA];
    /* The size of the symbol file does not depend on the addresses. */
    extras extras = {*data, self->jit->flags & HILO_JIT_GDB ? jit_symbol_file(&self->image).size : 0, NULL};
    allocate_code(self, &extras);
    jit_block *block = &self->code->block;
    jit_pool_take(&self->jit->pool, block, code->size + code->alignment - MIN(code->alignment, JIT_BLOCK_ALIGNMENT));
    code->address = align_up((uintptr_t)jit_block_code(block), code->alignment);
    code->bytes = arena_allocate(&self->job->arena, (size_t)code->size);
    data->bytes = extras.memory.bytes;
    data->address = (uintptr_t)data->bytes;
    link_image(self);
    install(self);
    announce(self, &extras);
}

/* Before GCC 13, libgcc keeps registered code in a list, and searches it to unregister.  That is too slow for the many
 * blocks of a binary translator, so those are registered only on request. */
static bool registers_frames(const loading *self)
{
    if (self->address || self->jit->flags & HILO_JIT_NO_UNWIND)
        return false;
    return self->jit->flags & HILO_JIT_UNWIND || !self->source->hooks->points[POINT_EXIT].count;
}

/* A triple says nothing of the processor, the FP mode or the encoding of NaNs, and its defaults need not suit this
 * process.  So it is only checked and then dropped, which leaves all that flags and attributes do not say to the host.
 */
static obj_file *compile_for_host(loading *self, ir_module *module)
{
    target_blame blame = {self->job->arena.guard, module->file_name};
    host_process host = driver_host_process(blame);
    target laid_out = host.library;
    laid_out.big_endian = module->big_endian;
    if (module->pointer_size != laid_out.abi->pointer_size || module->word_size != laid_out.abi->word_size)
        laid_out.abi = NULL;
    driver_require_host_abi(&host, self->source->assumed ? self->source->assumed : &laid_out, blame);
    module->triple = "";
    self->options.target.triple = (target_triple){0};

    obj_file *object = job_compile_object(self->job, module);
    const module_plan *plan = self->job->plan;
    FOR_EACH (const uint32_t, function, plan->functions)
        driver_require_host(&host, plan->symbols[*function].target, blame);
    return object;
}

static void load(compile_job *job, void *data)
{
    loading *self = data;
    self->job = job;
    ir_module *module = self->source->module(job, self->source->data);
    obj_file *object = self->address ? job_compile_object(job, module) : compile_for_host(self, module);
    self->image = jit_lay_out(object, job->plan->target, self->source->hooks, registers_frames(self));
    if (self->address)
        load_at_address(self);
    else
        load_here(self);
    job_end_stage(job, STAGE_JOIN);
}

hilo_code *driver_jit_compile(hilo_jit *jit, const jit_source *source, const uint64_t *address)
{
    if (!jit)
        return NULL;
    loading self = {.jit = jit,
                    .source = source,
                    .address = address,
                    .options = source->options ? *source->options : options_default(jit->context)};
    target_request *request = &self.options.target;
    request->pic = false;
    request->small_data_limit = 0;
    target_request_feature(request, FEATURE_NO_ABICALLS, true);
    target_request_feature(request, FEATURE_LONG_CALLS, false);
    target_request_feature(request, FEATURE_SYM32, false);
    if (job_run(jit->context, &self.options, source->work, load, &self))
        return self.code;
    hilo_code_free(self.code);
    return NULL;
}

typedef struct ir_input {
    const char *name;
    hilo_bytes bytes;
} ir_input;

static ir_module *read_module(compile_job *job, void *data)
{
    const ir_input *input = data;
    return job_read(job, input->name, input->bytes);
}

static hilo_code *compile_ir(hilo_jit *jit, const hilo_options *options, ir_input input, const uint64_t *address)
{
    static const jit_hooks no_hooks;
    return driver_jit_compile(jit, &(jit_source){options, input.bytes.size, &no_hooks, NULL, read_module, &input},
                              address);
}

hilo_code *hilo_jit_compile_ir(hilo_jit *jit, const hilo_options *options, const char *name, hilo_bytes input)
{
    return compile_ir(jit, options, (ir_input){name, input}, NULL);
}

hilo_code *hilo_jit_compile_ir_at(hilo_jit *jit, const hilo_options *options, const char *name, hilo_bytes input,
                                  uint64_t address)
{
    return compile_ir(jit, options, (ir_input){name, input}, &address);
}
