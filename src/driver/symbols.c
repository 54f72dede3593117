/* Applies the flags that speak of a file's symbols as a whole: -whole-program and -symbol-order. */
#include "driver/symbols.h"

#include "opt/library.h"
#include "plan/runtime.h"

/* As in GCC, the routines that a compiler may call unasked stay global too.  So does what is in a comdat, since other
 * objects may have copies of it. */
static void localise(arena *scratch, ir_module *module)
{
    bool *is_routine = NEW_ARRAY(scratch, bool, module->symbols.count);
    for (unsigned routine = LIBRARY_NONE + 1; routine < LIBRARY_COUNT; routine++) {
        uint32_t symbol = library_find(module, (library_routine)routine);
        if (symbol != NONE)
            is_routine[symbol] = true;
    }
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        ir_symbol *symbol = ir_symbol_at(module, i);
        if (!symbol->is_defined || ir_is_local(symbol) || symbol->is_retained || symbol->comdat != NONE ||
            is_routine[i] || strcmp(symbol->name, "main") == 0 || runtime_has_routine(symbol->name))
            continue;
        symbol->linkage = LINKAGE_INTERNAL;
        symbol->visibility = VISIBILITY_DEFAULT;
        symbol->is_dso_local = true;
    }
}

static void rank(ir_module *module, const char *names)
{
    FOR_EACH (ir_symbol, symbol, module->symbols)
        symbol->rank = 0;
    for (uint32_t next = 1; *names; next++) {
        size_t length = strcspn(names, ",");
        uint32_t symbol = name_map_find(&module->names, names, length);
        if (symbol != NONE)
            ir_symbol_at(module, symbol)->rank = next;
        names += length + (names[length] == ',');
    }
}

void driver_arrange_symbols(arena *scratch, ir_module *module, const hilo_options *options)
{
    if (options->is_whole_program)
        localise(scratch, module);
    if (options->symbol_order)
        rank(module, options->symbol_order);
}
