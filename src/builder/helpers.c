/* Modules of helpers, which are built once and serve many other modules, as a header serves files of C.
 *
 * A user shares the helpers' types.  When it is closed, it copies the definitions that it names, and those that they
 * name in turn.  A local helper is like a static inline function: the copy is the user's own.  Of any other helper the
 * user copies the body only for the optimiser to inline, and the symbol stays external. */
#include "builder/builder.h"
#include "ir/edit/import.h"

static void check_helpers(const hilo_module *helpers)
{
    if (helpers->helpers || jit_has_hooks(&helpers->hooks))
        builder_fail(helpers, NULL, "a module of helpers cannot have helpers, event checks or anything to patch");
    FOR_EACH (const ir_symbol, symbol, helpers->ir.symbols) {
        if (symbol->kind == IR_VARIABLE && ir_is_local(symbol) && !symbol->is_constant)
            builder_fail(helpers, NULL, "the helpers' variable '%.200s' is local, so each user would get its own",
                         symbol->name);
    }
    for (uint32_t i = 0; i < helpers->functions.count; i++) {
        if (helpers->functions.items[i]->labels.count)
            REFUSE(helpers->functions.items[i], "a helper cannot take the address of a block");
    }
}

/* The helpers' calls and constants were laid out for their own target, and they may use pinned registers. */
static bool suits(const target *helpers, const target *user)
{
    return helpers->abi == user->abi && helpers->big_endian == user->big_endian &&
           helpers->float_abi == user->float_abi && helpers->nan2008 == user->nan2008 &&
           !(helpers->fixed_registers & ~user->fixed_registers);
}

void hilo_use_helpers(hilo_module *module, hilo_module *helpers)
{
    ENTER_MODULE(module, );
    if (!helpers || helpers == module || helpers->context != module->context)
        builder_fail(module, NULL, "its helpers must be another module of the same context");
    if (module->helpers || module->is_closed || module->ir.symbols.count || module->known_types.count)
        builder_fail(module, NULL, "hilo_use_helpers must be the first call on a module");
    if (!suits(&helpers->target, &module->target))
        builder_fail(module, NULL, "its helpers have another ABI, byte order or kind of NaN, or more fixed registers");
    builder_require_complete(helpers);
    if (!helpers->is_helper) {
        check_helpers(helpers);
        builder_close(helpers, &module->arena);
        helpers->is_helper = true;
    }
    module->types.items = helpers->types.items;
    module->types.count = helpers->types.count;
    COPY_INTO(&module->arena, module->types);

    module->helpers = helpers;
    module->next_user = helpers->first_user;
    module->user_link = &helpers->first_user;
    if (module->next_user)
        module->next_user->user_link = &module->next_user;
    helpers->first_user = module;
}

void builder_part_from_helpers(hilo_module *module)
{
    if (module->helpers) {
        *module->user_link = module->next_user;
        if (module->next_user)
            module->next_user->user_link = module->user_link;
    }
    /* Its users share its types and names. */
    for (hilo_module *user = module->first_user; user; user = user->next_user) {
        user->helpers = NULL;
        builder_abandon(user);
    }
}

/* The symbol with which the module's helpers define a name, or NONE. */
static uint32_t find_helper(const hilo_module *module, const char *name)
{
    uint32_t index = module->helpers ? name_map_find(&module->helpers->ir.names, name, strlen(name)) : NONE;
    return index != NONE && ir_symbol_at(&module->helpers->ir, index)->is_defined ? index : NONE;
}

hilo_type builder_defined_signature(const hilo_module *module, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(&module->ir, index);
    if (!symbol->is_defined) {
        index = find_helper(module, symbol->name);
        if (index == NONE)
            return 0;
        module = module->helpers;
    }
    return ir_symbol_at(&module->ir, index)->kind == IR_FUNCTION ? module->signatures.items[index] : 0;
}

static void check_use(const hilo_module *module, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(&module->ir, index);
    if (symbol->is_defined)
        builder_fail(module, NULL, "'%.200s' is defined both by the module and by its helpers", symbol->name);
    uint32_t called_as = index < module->signatures.count ? module->signatures.items[index] : 0;
    if (called_as && called_as != builder_defined_signature(module, index))
        builder_fail(module, NULL, "the helper '%.200s' is called with a signature that it is not defined with",
                     symbol->name);
}

static bool is_worth_inlining(const hilo_module *module, const ir_symbol *helper)
{
    return module->options.passes.optimises && helper->linkage == LINKAGE_EXTERNAL &&
           (helper->kind == IR_FUNCTION ? !(helper->attributes & IR_NO_INLINE) : helper->is_constant);
}

void builder_import_helpers(hilo_module *module, arena *scratch)
{
    ir_importer importer = ir_start_import(scratch, &module->ir, &module->helpers->ir);
    /* Each copy declares the symbols that it names, and the loop then comes to those. */
    for (uint32_t index = 0; index < module->ir.symbols.count; index++) {
        uint32_t source = find_helper(module, ir_symbol_at(&module->ir, index)->name);
        if (source == NONE)
            continue;
        check_use(module, index);
        const ir_symbol *helper = ir_symbol_at(&module->helpers->ir, source);
        if (!ir_is_local(helper) && !is_worth_inlining(module, helper))
            continue;
        bool is_retained = ir_symbol_at(&module->ir, index)->is_retained;
        ir_symbol *copy = ir_symbol_at(&module->ir, ir_import_definition(&importer, source));
        copy->is_retained = is_retained;
        copy->is_available = copy->is_odr = !ir_is_local(helper);
        copy->is_defined = ir_is_local(helper);
    }
}
