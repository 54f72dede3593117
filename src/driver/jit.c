/* The public JIT: compiles a module as absolute code, finds it memory, and keeps what patching needs. */
#include "driver/jit.h"

#include "base/sort.h"
#include "driver/context.h"
#include "driver/host.h"
#include "jit/patch.h"
#include "jit/pool.h"
#include "jit/tools.h"

struct hilo_jit {
    hilo_context *context;
    hilo_resolver *resolver;
    void *user;
    unsigned flags;
    arena arena;
    jit_pool pool;
};

typedef struct code_symbol {
    uint64_t address;
    const char *name;
    uint32_t next; /* in its bucket, or NONE */
} code_symbol;

/* A translator keeps very many of these, so each is one allocation of just its size, with its arrays after it. */
struct hilo_code {
    hilo_jit *jit;
    size_t size;
    target target;
    jit_part part;     /* the code; for an image, the data too */
    jit_block block;   /* empty for an image */
    jit_gdb_entry gdb; /* without a file unless it is registered */
    code_symbol *symbols;
    uint32_t *buckets;
    uint32_t symbol_count, exit_count, counter_count;
    jit_point *points;
    jit_site *sites;
};

static void release_code(void *resource)
{
    hilo_code *code = (hilo_code *)resource;
    if (code->gdb.file)
        jit_gdb_unregister(&code->gdb);
    if (code->block.size)
        jit_pool_give_back(&code->jit->pool, code->block);
}

static void release_jit(void *resource)
{
    hilo_jit *jit = (hilo_jit *)resource;
    jit_pool_free(&jit->pool);
    arena_free(&jit->arena);
}

hilo_jit *hilo_jit_create(hilo_context *context, hilo_resolver *resolver, void *user, unsigned flags)
{
    CONTEXT_ENTER(context, NULL);
    if (flags & ~(unsigned)(HILO_JIT_GDB | HILO_JIT_PERF))
        guard_fail(&context->guard, "error: a JIT cannot have the flags %#x", flags);
    hilo_jit *jit = context_new(context, NULL, sizeof *jit, release_jit);
    jit->context = context;
    jit->resolver = resolver;
    jit->user = user;
    jit->flags = flags;
    jit->arena = arena_make(&context->allocator, &context->guard);
    jit->pool.arena = &jit->arena;
    jit->pool.file = -1;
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
    hilo_code *code;
} loading;

static bool is_exported(const obj_symbol *symbol)
{
    return symbol->binding != BIND_LOCAL && obj_is_in_section(symbol);
}

static uint32_t bucket_of(const hilo_code *code, const char *name, size_t length)
{
    return name_hash(name, length) % code->symbol_count;
}

/* Takes `size` bytes from the end of an allocation that is being measured, or is being divided up. */
static void *carve(uint8_t *base, size_t *used, uint64_t size, uint64_t alignment)
{
    size_t start = *used;
    *used += (size_t)align_up(size + alignment - MIN(alignment, ARENA_ALIGNMENT), ARENA_ALIGNMENT);
    return base ? base + (align_up((uintptr_t)base + start, alignment) - (uintptr_t)base) : NULL;
}

typedef struct code_extras {
    char *names;
    uint8_t *memory; /* for an image all of it; else the data */
    void *symbol_file;
} code_extras;

typedef struct code_sizes {
    uint32_t symbols;
    size_t names;
    uint64_t memory, memory_alignment, symbol_file;
} code_sizes;

/* With a NULL base this only measures, into `code`'s size. */
static code_extras divide(hilo_code *code, uint8_t *base, const jit_image *image, const code_sizes *sizes)
{
    size_t *used = &code->size;
    *used = align_up(sizeof *code, ARENA_ALIGNMENT);
    code->symbols = carve(base, used, (uint64_t)sizes->symbols * sizeof *code->symbols, 1);
    code->buckets = carve(base, used, (uint64_t)sizes->symbols * sizeof *code->buckets, 1);
    code->points = carve(base, used, (uint64_t)image->point_symbols.count * sizeof *code->points, 1);
    code->sites = carve(base, used, (uint64_t)image->site_count * sizeof *code->sites, 1);
    code_extras extras = {.names = carve(base, used, sizes->names, 1)};
    extras.symbol_file = carve(base, used, sizes->symbol_file, 1);
    extras.memory = carve(base, used, sizes->memory, sizes->memory_alignment);
    return extras;
}

static code_extras allocate_code(loading *self, const jit_image *image, code_sizes sizes)
{
    FOR_EACH (const obj_symbol, symbol, image->object->symbols) {
        sizes.symbols += is_exported(symbol);
        sizes.names += is_exported(symbol) ? symbol->name_length + 1 : 0;
    }
    hilo_code header = {.jit = self->jit,
                        .target = *image->target,
                        .symbol_count = sizes.symbols,
                        .exit_count = image->hooks->exits.count,
                        .counter_count = image->hooks->counters.count};
    divide(&header, NULL, image, &sizes);
    if (sizes.memory > INT32_MAX)
        arena_fail(image->object->arena);
    self->code = context_new(self->jit->context, self->jit, header.size, release_code);
    *self->code = header;
    return divide(self->code, (uint8_t *)self->code, image, &sizes);
}

static void keep_tables(hilo_code *code, const jit_image *image, char *names)
{
    memcpy(code->points, image->points, image->point_symbols.count * sizeof *code->points);
    memcpy(code->sites, image->sites, image->site_count * sizeof *code->sites);
    memset(code->buckets, 0xff, code->symbol_count * sizeof *code->buckets);
    uint32_t count = 0;
    FOR_EACH (const obj_symbol, symbol, image->object->symbols) {
        if (!is_exported(symbol))
            continue;
        uint32_t *bucket = &code->buckets[bucket_of(code, symbol->name, symbol->name_length)];
        code->symbols[count] = (code_symbol){jit_symbol_address(image, symbol), names, *bucket};
        *bucket = count++;
        memcpy(names, symbol->name, symbol->name_length);
        names += symbol->name_length;
        *names++ = '\0';
    }
}

static void load_image(loading *self, jit_image *image)
{
    jit_part *code = &image->parts[PART_CODE];
    jit_part *data = &image->parts[PART_DATA];
    code->address = *self->address;
    data->address = align_up(code->address + code->size, data->alignment);
    uint64_t size = data->address + data->size - code->address;
    uint64_t last_address = low_mask(8 * target_pointer_size(image->target));
    if (code->address % code->alignment || code->address > last_address - size)
        guard_refuse(image->object->arena->guard, "the code cannot lie at %#llx: it needs %llu bytes, aligned to %llu",
                     (unsigned long long)code->address, (unsigned long long)size, (unsigned long long)code->alignment);
    code_extras extras = allocate_code(self, image, (code_sizes){.memory = size, .memory_alignment = 1});
    code->bytes = memset(extras.memory, 0, (size_t)size);
    data->bytes = code->bytes + (data->address - code->address);
    jit_link(image, self->jit->resolver, self->jit->user);
    self->code->part = *code;
    self->code->part.size = size;
    keep_tables(self->code, image, extras.names);
}

static void load_here(loading *self, jit_image *image)
{
    hilo_jit *jit = self->jit;
    jit_part *code = &image->parts[PART_CODE];
    jit_part *data = &image->parts[PART_DATA];
    /* The size of the symbol file does not depend on the addresses. */
    size_t file_size = jit->flags & HILO_JIT_GDB ? jit_symbol_file(image).size : 0;
    code_extras extras = allocate_code(self, image, (code_sizes){0, 0, data->size, data->alignment, file_size});
    jit_block *block = &self->code->block;
    *block = jit_pool_take(&jit->pool, code->size + code->alignment - MIN(code->alignment, JIT_BLOCK_ALIGNMENT));
    code->address = align_up((uintptr_t)block->runnable, code->alignment);
    size_t start = (size_t)code->address - (uintptr_t)block->runnable;
    code->bytes = block->writable + start;
    data->bytes = extras.memory;
    data->address = (uintptr_t)data->bytes;
    jit_link(image, jit->resolver, jit->user);
    jit_pool_publish(&jit->pool, block, start, start + (size_t)code->size);
    self->code->part = *code;
    keep_tables(self->code, image, extras.names);
    if (jit->flags & HILO_JIT_PERF)
        jit_perf_record(image);
    if (file_size) {
        self->code->gdb.file = memcpy(extras.symbol_file, jit_symbol_file(image).data, file_size);
        self->code->gdb.file_size = file_size;
        jit_gdb_register(&self->code->gdb);
    }
}

static void require_host(const target *wanted, guard *guard)
{
    target_blame blame = {guard, guard->file};
    target_request request = {0};
    if (!driver_request_host(&request, blame))
        target_refuse(blame, "code runs in this process only on MIPS; compile it for an address instead");
    target host = target_resolve(&(target_request){0}, &request, blame);
    if (wanted->abi != host.abi || wanted->big_endian != host.big_endian || wanted->float_abi != host.float_abi)
        target_refuse(blame, "the module's ABI or byte order is not this process's");
}

static void load(compile_job *job, void *data)
{
    loading *self = data;
    ir_module *module = self->source->module(job, self->source->data);
    obj_file *object = job_compile_object(job, module);
    if (!self->address)
        require_host(job->plan->target, job->arena.guard);
    jit_image image = jit_lay_out(object, job->plan->target, self->source->hooks);
    if (self->address)
        load_image(self, &image);
    else
        load_here(self, &image);
    job_end_stage(job, STAGE_JOIN);
}

hilo_code *driver_jit_compile(hilo_jit *jit, const jit_source *source, const uint64_t *address)
{
    if (!jit)
        return NULL;
    hilo_options options = source->options ? *source->options : options_default(jit->context);
    options.target.pic = false;
    options.target.small_data_limit = 0;
    target_request_feature(&options.target, FEATURE_NO_ABICALLS, true);
    target_request_feature(&options.target, FEATURE_LONG_CALLS, false);
    target_request_feature(&options.target, FEATURE_SYM32, false);
    loading self = {jit, source, address, NULL};
    if (job_run(jit->context, &options, source->work, load, &self))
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
    return driver_jit_compile(jit, &(jit_source){options, input.bytes.size, &no_hooks, read_module, &input}, address);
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

uint64_t hilo_code_address(const hilo_code *code, const char *name)
{
    if (!code || !name || !code->symbol_count)
        return 0;
    for (uint32_t i = code->buckets[bucket_of(code, name, strlen(name))]; i != NONE; i = code->symbols[i].next) {
        if (strcmp(code->symbols[i].name, name) == 0)
            return code->symbols[i].address;
    }
    return 0;
}

hilo_entry *hilo_code_function(const hilo_code *code, const char *name)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return code && code->block.size ? (hilo_entry *)(uintptr_t)hilo_code_address(code, name) : NULL;
}

hilo_bytes hilo_code_bytes(const hilo_code *code)
{
    if (!code)
        return (hilo_bytes){0};
    const jit_block *block = &code->block;
    const uint8_t *bytes = block->size ? block->runnable + (code->part.bytes - block->writable) : code->part.bytes;
    return (hilo_bytes){bytes, (size_t)code->part.size};
}

static _Noreturn void refuse_patch(const hilo_code *code, const char *kind, uint32_t index, const char *cause)
{
    guard_fail(&code->jit->context->guard, "error: %s %u %s", kind, index, cause);
}

static jit_patch start_patch(const hilo_code *code, const char *kind, uint32_t index, uint32_t first, uint32_t count)
{
    if (index >= count)
        refuse_patch(code, kind, index, "is not in this code");
    const jit_point *point = &code->points[first + index];
    jit_patch patch = {&code->target, &code->part, point, code->sites + point->first_site};
    if (!jit_is_intact(&patch))
        refuse_patch(code, kind, index, "has been overwritten");
    return patch;
}

static jit_span publish(const hilo_code *code, jit_span span)
{
    if (code->block.size) {
        size_t start = (size_t)(code->part.bytes - code->block.writable);
        jit_pool_publish(&code->jit->pool, &code->block, start + span.start, start + span.end);
    }
    return span;
}

static hilo_range range_of(const hilo_code *code, jit_span span)
{
    return (hilo_range){code->part.address + span.start, span.end - span.start};
}

static hilo_range chain(hilo_code *code, uint32_t exit, uint64_t target)
{
    jit_patch patch = start_patch(code, "exit", exit, 0, code->exit_count);
    if (patch.point->is_chained)
        refuse_patch(code, "exit", exit, "is already chained");
    code->points[exit].is_chained = true;
    /* Only hilo's own code is known not to need its address in $t9. */
    if (jit_reaches(&patch, target) && (!code->block.size || jit_pool_holds(&code->jit->pool, target)))
        return range_of(code, publish(code, jit_redirect(&patch, target)));
    jit_span far = publish(code, jit_aim_far_jump(&patch, target));
    jit_span sites = publish(code, jit_redirect(&patch, code->part.address + far.start));
    return range_of(code, (jit_span){sites.start, far.end});
}

#define ENTER_CODE(code) CONTEXT_ENTER((code) ? (code)->jit->context : NULL, (hilo_range){0})

hilo_range hilo_chain(hilo_code *code, hilo_exit exit, uint64_t target)
{
    ENTER_CODE(code);
    return chain(code, exit.index, target);
}

hilo_range hilo_unchain(hilo_code *code, hilo_exit exit)
{
    ENTER_CODE(code);
    jit_patch patch = start_patch(code, "exit", exit.index, 0, code->exit_count);
    if (!patch.point->is_chained)
        refuse_patch(code, "exit", exit.index, "is not chained");
    code->points[exit.index].is_chained = false;
    return range_of(code, publish(code, jit_redirect(&patch, code->part.address + patch.point->stub)));
}

hilo_range hilo_place_counter(hilo_code *code, hilo_counter counter, uint64_t address)
{
    ENTER_CODE(code);
    jit_patch patch = start_patch(code, "counter", counter.index, code->exit_count, code->counter_count);
    if (address % sizeof(uint64_t))
        refuse_patch(code, "counter", counter.index, "needs an address that is a multiple of 8");
    return range_of(code, publish(code, jit_redirect(&patch, address)));
}
