/* Creates modules, declares and defines their symbols and data, and compiles them to objects or assembly. */
#include "builder/builder.h"

#include <stdio.h>

#include "driver/host.h"

/* About what one node takes as bitcode. */
enum { WORK_PER_NODE = 8, LARGEST_ALIGNMENT = 1 << 28 };

void builder_fail(const hilo_module *module, const hilo_function *function, const char *format, ...)
{
    char cause[GUARD_MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (function)
        ir_refuse(module->arena.guard, &module->ir, function->ir.symbol, "%s", cause);
    guard_fail(module->arena.guard, "%s: error: %s", module->ir.file_name, cause);
}

void builder_require_open(const hilo_module *module)
{
    if (module->is_closed)
        builder_fail(module, NULL, "nothing can be added to a module once it is compiled");
}

void builder_abandon(hilo_module *module)
{
    if (module)
        module->is_incomplete = true;
}

static void finish_module(void *object)
{
    hilo_module *module = object;
    builder_part_from_helpers(module);
    arena_free(&module->arena);
}

static hilo_module *create_module(hilo_context *context, const hilo_options *options)
{
    hilo_options chosen = options ? *options : options_default(context);
    target_blame blame = {&context->guard, NULL};
    if (!chosen.target.triple.cpu && !driver_request_host(&chosen.target, blame))
        target_refuse(blame, "a module needs -mtriple on a machine that is not MIPS");
    target target = target_resolve(&(target_request){0}, &chosen.target, blame);

    hilo_module *module = context_new(context, NULL, sizeof *module, finish_module);
    module->context = context;
    module->arena = arena_make(&context->allocator, &context->guard);
    module->options = chosen;
    module->options.plan.dialect = DIALECT_GCC;
    module->options.passes.optimises |= chosen.plan.level >= 2;
    module->options.passes.is_brief = true;
    module->target = target;
    module->ir = (ir_module){.arena = &module->arena,
                             .file_name = "<module>",
                             .source_name = "",
                             .triple = "",
                             .data_layout = "",
                             .assembly = "",
                             .target_abi = "",
                             .pointer_size = target_pointer_size(&target),
                             .word_size = target_word_size(&target),
                             .big_endian = target.big_endian,
                             .types.integer_alignments = {1, 2, 4, 8, 16}};
    return module;
}

hilo_module *hilo_module_create(hilo_context *context, const hilo_options *options)
{
    hilo_module *volatile module = NULL;
    CONTEXT_ENTER_OR(context, context_delete(module); return NULL);
    module = create_module(context, options);
    builder_add_basic_types(module);
    return module;
}

void hilo_module_destroy(hilo_module *module)
{
    context_delete(module);
}

uint32_t builder_own_symbol(hilo_module *module, const char *name)
{
    builder_require_open(module);
    size_t length = strlen(name);
    uint32_t symbol = name_map_find(&module->ir.names, name, length);
    if (symbol != NONE)
        return symbol;
    PUSH(&module->arena, module->signatures, 0);
    symbol = ir_declare(&module->ir, arena_string(&module->arena, name, length), IR_VARIABLE);
    ir_symbol_at(&module->ir, symbol)->alignment = 1;
    return symbol;
}

uint32_t builder_symbol(hilo_module *module, const char *name)
{
    if (!name || !*name)
        builder_fail(module, NULL, "a symbol needs a name");
    if (strncmp(name, "llvm.", strlen("llvm.")) == 0 || strncmp(name, "hilo.", strlen("hilo.")) == 0)
        builder_fail(module, NULL, "the name '%.200s' is reserved", name);
    return builder_own_symbol(module, name);
}

uint32_t builder_define(hilo_module *module, const char *name, ir_symbol_kind kind, unsigned flags)
{
    uint32_t index = builder_symbol(module, name);
    ir_symbol *symbol = ir_symbol_at(&module->ir, index);
    unsigned allowed =
        (flags & HILO_LOCAL ? HILO_LOCAL : HILO_WEAK | HILO_HIDDEN) | (kind == IR_VARIABLE ? HILO_CONSTANT : 0);
    if (symbol->is_defined)
        builder_fail(module, NULL, "'%.200s' is already defined", name);
    if (kind == IR_VARIABLE && symbol->kind == IR_FUNCTION)
        builder_fail(module, NULL, "'%.200s' is called, so it cannot be data", name);
    if (flags & ~allowed)
        builder_fail(module, NULL, "'%.200s' cannot have the flags %#x", name, flags);
    symbol->kind = kind;
    symbol->is_defined = true;
    symbol->linkage = flags & HILO_LOCAL ? LINKAGE_INTERNAL : flags & HILO_WEAK ? LINKAGE_WEAK : LINKAGE_EXTERNAL;
    symbol->visibility = flags & HILO_HIDDEN ? VISIBILITY_HIDDEN : VISIBILITY_DEFAULT;
    symbol->is_dso_local = flags & (HILO_LOCAL | HILO_HIDDEN);
    symbol->is_constant = flags & HILO_CONSTANT;
    symbol->alignment = 0;
    return index;
}

void hilo_data(hilo_module *module, const char *name, const void *bytes, size_t size, size_t alignment, unsigned flags)
{
    ENTER_MODULE(module, );
    ir_symbol *symbol = ir_symbol_at(&module->ir, builder_define(module, name, IR_VARIABLE, flags));
    if (!is_power_of_two(alignment) || alignment > LARGEST_ALIGNMENT)
        builder_fail(module, NULL, "'%.200s' cannot be aligned to %zu bytes", name, alignment);
    symbol->size = size;
    symbol->alignment = (uint32_t)alignment;
    symbol->data = NEW(&module->arena, ir_data);
    symbol->data->length = bytes ? size : 0;
    symbol->data->bytes = arena_copy(&module->arena, bytes, (size_t)symbol->data->length);
}

static void add_reference(hilo_module *module, const char *name, size_t offset, uint32_t target, uint32_t block,
                          int64_t addend)
{
    ir_reference reference = {offset, addend, {target, block}, {NONE, NONE}, module->ir.pointer_size};
    const ir_symbol *symbol = ir_symbol_at(&module->ir, builder_symbol(module, name));
    if (!symbol->is_defined || symbol->kind != IR_VARIABLE)
        builder_fail(module, NULL, "'%.200s' is not defined as data", name);
    ir_data *data = symbol->data;
    uint64_t first_free = data->references.count ? LAST(data->references).offset + reference.size : 0;
    if (offset < first_free || symbol->size < reference.size || offset > symbol->size - reference.size)
        builder_fail(module, NULL, "a pointer at offset %zu of '%.200s' lies outside it, or not after the last one",
                     offset, name);
    if (data->length)
        memset((uint8_t *)data->bytes + offset, 0, reference.size);
    PUSH(&module->arena, data->references, reference);
}

void hilo_data_pointer(hilo_module *module, const char *name, size_t offset, const char *target, int64_t addend)
{
    ENTER_MODULE(module, );
    add_reference(module, name, offset, builder_symbol(module, target), NONE, addend);
}

void hilo_data_block(hilo_function *function, const char *name, size_t offset, hilo_block block)
{
    ENTER(function, );
    add_reference(function->module, name, offset, function->ir.symbol, builder_label(function, block), 0);
}

void builder_close(hilo_module *module, arena *scratch)
{
    builder_require_complete(module);
    if (module->is_closed)
        return;
    /* A failure would leave it half done. */
    module->is_incomplete = true;
    for (uint32_t i = 0; i < module->functions.count; i++)
        builder_finish(module->functions.items[i], scratch);
    if (module->helpers)
        builder_import_helpers(module, scratch);
    module->is_incomplete = false;
    module->is_closed = true;
}

static void copy_names(arena *arena, name_map *map)
{
    map->entries = arena_copy(arena, map->entries, map->capacity * sizeof *map->entries);
}

/* The optimiser changes a module for good, and leaves its functions in memory that ends with the job.  A built module
 * may be compiled again or serve as helpers, so the optimiser gets a copy.  It copies each function by itself. */
static ir_module *copy_for_optimiser(arena *arena, const ir_module *original)
{
    ir_module *copy = arena_copy(arena, original, sizeof *original);
    copy->arena = arena;
    copy->is_for_optimiser = true;
    COPY_INTO(arena, copy->symbols);
    COPY_INTO(arena, copy->types.aggregates);
    COPY_INTO(arena, copy->alias_tags);
    copy_names(arena, &copy->names);
    copy_names(arena, &copy->types.known);
    copy_names(arena, &copy->alias_tag_numbers);
    FOR_EACH (ir_symbol, symbol, copy->symbols) {
        if (symbol->kind == IR_VARIABLE && ir_has_contents(symbol)) {
            symbol->data = arena_copy(arena, symbol->data, sizeof *symbol->data);
            COPY_INTO(arena, symbol->data->references);
        }
    }
    return copy;
}

ir_module *builder_start_job(hilo_module *module, compile_job *job)
{
    job->arena.guard->file = module->ir.file_name;
    builder_close(module, &job->arena);
    return module->options.passes.optimises ? copy_for_optimiser(&job->arena, &module->ir) : &module->ir;
}

size_t builder_work(const hilo_module *module)
{
    size_t nodes = 0;
    for (uint32_t i = 1; i < module->functions.count; i++)
        nodes += module->functions.items[i]->ir.nodes.count;
    return nodes * WORK_PER_NODE;
}

typedef struct compilation {
    hilo_module *module;
    hilo_output output;
    hilo_bytes result;
} compilation;

static void compile(compile_job *job, void *data)
{
    compilation *self = data;
    hilo_module *module = self->module;
    if (jit_has_hooks(&module->hooks))
        builder_fail(
            module, NULL,
            "event checks, and exits, callees, counters and constants that can be patched, are for the JIT alone");
    ir_module *ir = builder_start_job(module, job);
    self->result = context_keep_result(job->context, module, job_compile(job, ir, self->output));
}

hilo_bytes hilo_module_compile(hilo_module *module, hilo_output output)
{
    compilation self = {module, output, {0}};
    if (module && job_run(module->context, &module->options, builder_work(module), compile, &self))
        return self.result;
    builder_abandon(module);
    return (hilo_bytes){0};
}
