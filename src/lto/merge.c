/* Merges the files of a group into one module, in which every symbol that nothing else can see is local.
 *
 * The linker has already chosen among equal comdats, so the module has none.  Definitions keep the order of the files,
 * and their order within each file, since a program can see that in a section of its own. */
#include "ir/edit/import.h"
#include "lto/link.h"

typedef struct merger {
    arena *arena;
    const hilo_lto *link;
    ir_module *module;
    uint32_t renamed_count;
} merger;

static const lto_global *global_of(const merger *self, const lto_file *file, uint32_t symbol)
{
    return file->globals[symbol] == NONE ? NULL : &self->link->globals.items[file->globals[symbol]];
}

#define EMPTY(table) memset(&(table), 0, sizeof(table))

static void empty_tables(ir_module *module)
{
    EMPTY(module->types.aggregates);
    EMPTY(module->types.known);
    EMPTY(module->symbols);
    EMPTY(module->names);
    EMPTY(module->comdats);
    EMPTY(module->constructors);
    EMPTY(module->destructors);
    EMPTY(module->alias_tags);
    EMPTY(module->alias_tag_numbers);
    EMPTY(module->debug);
}

/* Starts with the settings of the first file, which the others share. */
static ir_module *start_module(arena *arena, const lto_group *group)
{
    const ir_module *first = group->files.items[0]->module;
    bool is_alone = group->files.count == 1;
    ir_module *module = NEW(arena, ir_module);
    *module = *first;
    module->arena = arena;
    module->file_name =
        is_alone ? first->file_name : arena_printf(arena, "%s and the files merged with it", first->file_name);
    module->source_name = is_alone ? first->source_name : "";
    module->assembly = "";
    COPY_INTO(arena, module->producers);
    empty_tables(module);
    return module;
}

static void merge_settings(ir_module *module, const ir_module *source)
{
    module->pic_level = MAX(module->pic_level, source->pic_level);
    module->pie_level = MIN(module->pie_level, source->pie_level);
    module->is_interposable |= source->is_interposable;
    if (!strstr(module->assembly, source->assembly))
        module->assembly = arena_printf(module->arena, "%s%s\n", module->assembly, source->assembly);
}

/* A local symbol must not capture the references to a global of its name, whether they come from IR, from assembly or
 * from lowering. */
static uint32_t declare_local(merger *self, const ir_symbol *symbol)
{
    const char *name = symbol->name;
    while (lto_find_global(self->link, name) || name_map_find(&self->module->names, name, strlen(name)) != NONE)
        name = arena_printf(self->arena, "%s.%u", symbol->name, ++self->renamed_count);
    return ir_declare(self->module, name, symbol->kind);
}

static void place_definitions(merger *self, const lto_file *file, ir_importer *importer)
{
    for (uint32_t i = 0; i < file->module->symbols.count; i++) {
        if (file->needs[i] != NEED_DEFINITION)
            continue;
        if (file->globals[i] == NONE)
            importer->symbols[i] = declare_local(self, ir_symbol_at(file->module, i));
        else
            ir_import_symbol(importer, i);
    }
}

static void make_local(ir_symbol *symbol)
{
    symbol->linkage = LINKAGE_INTERNAL;
    symbol->visibility = VISIBILITY_DEFAULT;
    symbol->is_dso_local = true;
    symbol->is_odr = false;
}

/* The last three cases are the reasons for which resolve.c takes a definition that does not prevail. */
static void choose_linkage(ir_symbol *symbol, const lto_file *file, const lto_global *global)
{
    symbol->is_discardable = false;
    if (global->owner == file) {
        if (!global->is_exported)
            make_local(symbol);
    } else if (symbol->is_defined && !global->is_defined) {
        make_local(symbol);
    } else if (symbol->linkage != LINKAGE_COMMON) {
        symbol->linkage = LINKAGE_EXTERNAL;
        symbol->is_defined = symbol->is_retained = false;
        symbol->is_available = true;
    }
}

static void import_initialiser(const merger *self, const lto_file *file, ir_importer *importer, ir_initialiser entry,
                               bool is_constructor)
{
    if (!lto_runs_initialiser(self->link, file, &entry))
        return;
    ir_initialiser copy = {entry.priority, ir_import_symbol(importer, entry.function), NONE};
    if (is_constructor)
        PUSH(self->arena, self->module->constructors, copy);
    else
        PUSH(self->arena, self->module->destructors, copy);
}

static void import_file(merger *self, const lto_file *file, ir_importer *importer)
{
    const ir_module *source = file->module;
    merge_settings(self->module, source);
    ir_import_debug_info(importer);
    for (uint32_t i = 0; i < source->symbols.count; i++) {
        if (file->needs[i] != NEED_DEFINITION)
            continue;
        const ir_symbol *known = ir_symbol_at(self->module, importer->symbols[i]);
        if (known->is_defined || (known->is_available && !ir_symbol_at(source, i)->is_defined))
            continue;
        uint32_t symbol = ir_import_definition(importer, i);
        if (global_of(self, file, i))
            choose_linkage(ir_symbol_at(self->module, symbol), file, global_of(self, file, i));
    }
    FOR_EACH (const ir_described_symbol, variable, source->debug.variables) {
        if (importer->first_metadata != NONE && file->needs[variable->symbol] == NEED_DEFINITION &&
            ir_symbol_at(self->module, importer->symbols[variable->symbol])->is_defined &&
            variable->description < source->debug.nodes.count)
            PUSH(self->arena, self->module->debug.variables,
                 (ir_described_symbol){importer->symbols[variable->symbol],
                                       importer->first_metadata + variable->description});
    }
    FOR_EACH (const ir_initialiser, entry, source->constructors)
        import_initialiser(self, file, importer, *entry, true);
    FOR_EACH (const ir_initialiser, entry, source->destructors)
        import_initialiser(self, file, importer, *entry, false);
}

static void add_property(merger *self, ir_symbol *symbol, ir_property property)
{
    ir_properties *properties = NEW(self->arena, ir_properties);
    if (symbol->properties)
        *properties = *symbol->properties;
    COPY_INTO(self->arena, properties->list);
    PUSH(self->arena, properties->list, property);
    symbol->properties = properties;
}

/* A declaration promises only what all files say of it. */
static void merge_declaration(ir_symbol *merged, const ir_symbol *stated)
{
    if (stated->is_defined || stated->linkage != LINKAGE_WEAK)
        merged->linkage = LINKAGE_EXTERNAL;
    merged->is_dso_local &= stated->is_dso_local;
    if (merged->is_available)
        return;
    merged->is_constant &= stated->is_constant;
    merged->attributes &= stated->attributes;
    merged->alignment = MIN(merged->alignment, stated->alignment);
    merged->size = merged->size == stated->size ? merged->size : 0;
    merged->tls_model = MIN(merged->tls_model, stated->tls_model);
}

/* Adds what one file says of a global symbol to what the module has, which may come from another file. */
static void merge_facts(merger *self, ir_symbol *merged, const ir_symbol *stated, const lto_file *file,
                        const lto_global *global)
{
    if (!merged->tls_model != !stated->tls_model)
        guard_fail(self->arena->guard, "%s: error: '%.1000s' is thread-local in only some of the files that name it",
                   file->module->file_name, stated->name);
    if (!merged->is_defined)
        merge_declaration(merged, stated);
    if (!ir_is_local(merged) && stated->visibility != VISIBILITY_DEFAULT && merged->visibility != VISIBILITY_HIDDEN)
        merged->visibility = stated->visibility;

    const ir_symbol *chosen = global->owner ? ir_symbol_at(global->owner->module, global->symbol) : merged;
    if (merged->is_defined && chosen->linkage == LINKAGE_COMMON && stated->linkage == LINKAGE_COMMON) {
        merged->size = MAX(merged->size, stated->size);
        merged->alignment = MAX(merged->alignment, stated->alignment);
    }
    if (ir_property_of(stated, "long-call") && !ir_property_of(merged, "long-call"))
        add_property(self, merged, (ir_property){"long-call", ""});
}

static void merge_globals(merger *self, const lto_file *file)
{
    for (uint32_t i = 0; i < file->module->symbols.count; i++) {
        const ir_symbol *stated = ir_symbol_at(file->module, i);
        if (ir_is_local(stated) || (!file->needs[i] && !stated->is_defined && stated->visibility == VISIBILITY_DEFAULT))
            continue;
        uint32_t symbol = name_map_find(&self->module->names, stated->name, strlen(stated->name));
        if (symbol != NONE)
            merge_facts(self, ir_symbol_at(self->module, symbol), stated, file, global_of(self, file, i));
    }
}

ir_module *lto_merge(arena *arena, const hilo_lto *link, const lto_group *group)
{
    merger self = {.arena = arena, .link = link, .module = start_module(arena, group)};
    lto_file *const *files = group->files.items;
    ir_importer *importers = NEW_UNSET(arena, ir_importer, group->files.count);
    for (uint32_t i = 0; i < group->files.count; i++) {
        importers[i] = ir_start_import(arena, self.module, files[i]->module);
        place_definitions(&self, files[i], &importers[i]);
    }
    for (uint32_t i = 0; i < group->files.count; i++)
        import_file(&self, files[i], &importers[i]);
    for (uint32_t i = 0; i < group->files.count; i++)
        merge_globals(&self, files[i]);

    ir_property_pool pool = {0};
    FOR_EACH (ir_symbol, symbol, self.module->symbols)
        symbol->properties = symbol->properties ? ir_share_properties(&pool, arena, symbol->properties) : NULL;
    return self.module;
}
