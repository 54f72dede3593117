/* Applies the linker's resolutions to the modules, and finds the definitions that the program can reach.
 *
 * The search starts from the exported symbols, the retained ones and the constructors, and follows each reference to
 * the definition that prevails.  A reference from one group into another exports its target. */
#include "base/text.h"
#include "ir/edit/references.h"
#include "lto/link.h"

typedef struct definition {
    lto_file *file;
    uint32_t symbol;
} definition;

typedef struct search {
    hilo_lto *link;
    VECTOR(definition) pending;
    lto_file *file; /* whose references are being followed */
} search;

/* Lowering may call any of these after all optimisation is over. */
static void keep_library_routines(hilo_lto *link)
{
    static const char names[][32] = {
#define ROUTINE(id, name) name,
#define FLOAT_ROUTINE(id, single, double, quad) single, double, quad, double "f128",
#include "plan/runtime.def"
#undef ROUTINE
#undef FLOAT_ROUTINE
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        lto_keep(link, names[i], strlen(names[i]));
}

static void apply_resolution(hilo_lto *link, lto_file *file, const hilo_lto_symbol *listed)
{
    size_t length = strlen(listed->name);
    uint32_t number = lto_global_number(link, listed->name, length);
    lto_global *global = &link->globals.items[number];
    uint32_t symbol = file->module ? name_map_find(&file->module->names, listed->name, length) : NONE;
    global->is_defined |= lto_is_definition(listed);
    /* Machine code needs a name that its IR does not have, if it has any IR. */
    global->is_exported |= symbol == NONE || starts_with(listed->name, "__mips16_");
    if (symbol != NONE && lto_is_definition(listed) && listed->resolution != HILO_LTO_ELSEWHERE) {
        global->owner = file;
        global->symbol = symbol;
        global->is_exported |= listed->resolution == HILO_LTO_EXPORTED;
    }
}

static bool prevails(const hilo_lto *link, const lto_file *file, const ir_symbol *symbol)
{
    const lto_global *global = lto_find_global(link, symbol->name);
    return ir_is_local(symbol) || (global && global->owner == file);
}

/* An alias stands for its own file's definition of its target, even if another one prevails.  It then gets a local copy
 * of that definition, which all such aliases share. */
static void detach_aliases(const hilo_lto *link, const lto_file *file)
{
    ir_module *module = file->module;
    for (uint32_t i = 0, count = module->symbols.count; i < count; i++) {
        if (ir_symbol_at(module, i)->kind < IR_ALIAS)
            continue;
        ir_symbol target = *ir_symbol_at(module, ir_symbol_at(module, i)->target);
        if (prevails(link, file, &target))
            continue;
        target.name = arena_printf(module->arena, "%s.aliased", target.name);
        target.linkage = LINKAGE_INTERNAL;
        target.is_dso_local = true;
        target.is_retained = false;
        uint32_t copy = ir_declare(module, target.name, target.kind);
        *ir_symbol_at(module, copy) = target;
        ir_symbol_at(module, i)->target = copy;
    }
}

/* A program can reach a symbol in a named section without naming it, as through __start_SECTION. */
static void number_globals(hilo_lto *link, lto_file *file)
{
    const ir_module *module = file->module;
    file->globals = arena_indices(&link->arena, module->symbols.count);
    file->needs = NEW_ARRAY(&link->arena, uint8_t, module->symbols.count);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(module, i);
        if (ir_is_local(symbol))
            continue;
        file->globals[i] = lto_global_number(link, symbol->name, strlen(symbol->name));
        link->globals.items[file->globals[i]].is_exported |=
            symbol->is_retained || (symbol->is_defined && symbol->section);
    }
}

static void need_definition(search *self, lto_file *file, uint32_t symbol)
{
    if (file->needs[symbol] == NEED_DEFINITION)
        return;
    file->needs[symbol] = NEED_DEFINITION;
    PUSH(&self->link->arena, self->pending, (definition){file, symbol});
}

/* Whether a definition is of use although no definition of its name prevails in its group.  One that the linker has not
 * heard of was optimised out of the machine code of every file, and may now be needed again.  A common one adds its
 * size and alignment to the prevailing one.  And one that is known to equal the prevailing one can be inlined. */
static bool is_worth_copying(const ir_module *module, const ir_symbol *symbol, const lto_global *global)
{
    if (symbol->is_defined && (!global->is_defined || symbol->linkage == LINKAGE_COMMON))
        return true;
    return module->is_for_optimiser && ir_has_contents(symbol) && symbol->is_odr &&
           (symbol->kind == IR_FUNCTION || symbol->is_constant);
}

static void follow(uint32_t *reference, bool is_label, void *data)
{
    (void)is_label;
    search *self = data;
    lto_file *file = self->file;
    uint32_t symbol = *reference;
    if (file->needs[symbol])
        return;
    if (file->globals[symbol] == NONE) {
        need_definition(self, file, symbol);
        return;
    }
    file->needs[symbol] = NEED_NAME;
    lto_global *global = &self->link->globals.items[file->globals[symbol]];
    if (global->owner)
        need_definition(self, global->owner, global->symbol);
    if (global->owner && global->owner->group == file->group)
        return;
    global->is_exported = true;
    if (global->copied_for != file->group &&
        is_worth_copying(file->module, ir_symbol_at(file->module, symbol), global)) {
        global->copied_for = file->group;
        need_definition(self, file, symbol);
    }
}

bool lto_runs_initialiser(const hilo_lto *link, const lto_file *file, const ir_initialiser *entry)
{
    return entry->key == NONE || prevails(link, file, ir_symbol_at(file->module, entry->key));
}

static void follow_initialiser(search *self, ir_initialiser *entry)
{
    if (lto_runs_initialiser(self->link, self->file, entry))
        follow(&entry->function, false, self);
}

static void follow_roots(search *self, lto_file *file)
{
    const ir_module *module = file->module;
    self->file = file;
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(module, i);
        const lto_global *global = file->globals[i] == NONE ? NULL : &self->link->globals.items[file->globals[i]];
        if (global ? global->owner == file && global->is_exported : symbol->is_retained)
            need_definition(self, file, i);
        else if (global && global->is_exported && symbol->linkage == LINKAGE_COMMON)
            follow(&i, false, self);
    }
    FOR_EACH (ir_initialiser, entry, module->constructors)
        follow_initialiser(self, entry);
    FOR_EACH (ir_initialiser, entry, module->destructors)
        follow_initialiser(self, entry);
}

#define FOR_EACH_MERGED_FILE(file, link)                                                                               \
    FOR_EACH (const lto_group, file##_group, (link)->groups)                                                           \
        FOR_EACH_FILE (file, file##_group->files)

void lto_resolve(hilo_lto *link)
{
    keep_library_routines(link);
    FOR_EACH_FILE (file, link->files) {
        const hilo_lto_file *listing = &file->listing;
        for (size_t i = 0; listing->is_linked && i < listing->count; i++)
            apply_resolution(link, file, &listing->symbols[i]);
        if (listing->is_linked && file->module)
            PUSH(&link->arena, link->groups.items[file->group].files, file);
    }
    FOR_EACH_MERGED_FILE (file, link) {
        detach_aliases(link, file);
        number_globals(link, file);
        lto_keep_assembly_names(link, file->module);
    }

    search self = {.link = link};
    FOR_EACH_MERGED_FILE (file, link)
        follow_roots(&self, file);
    while (self.pending.count) {
        definition next = POP(self.pending);
        self.file = next.file;
        ir_visit_references(ir_symbol_at(next.file->module, next.symbol), follow, &self);
    }
}
