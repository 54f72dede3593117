/* Turns the globals that both readers find into the module's symbols, and checks them once all has been read. */
#include "ir/intrinsic.h"
#include "llvm/vocabulary.h"

static llvm_role role_of(const llvm_global *global)
{
    if (global->facts.kind != IR_VARIABLE || global->name.length < 5 || memcmp(global->name.text, "llvm.", 5) != 0)
        return ROLE_SYMBOL;
    if (llvm_string_is(global->name, "llvm.used"))
        return ROLE_USED;
    if (llvm_string_is(global->name, "llvm.compiler.used"))
        return ROLE_COMPILER_USED;
    if (llvm_string_is(global->name, "llvm.global_ctors"))
        return ROLE_CONSTRUCTORS;
    if (llvm_string_is(global->name, "llvm.global_dtors"))
        return ROLE_DESTRUCTORS;
    return llvm_string_is(global->name, "llvm.global.annotations") ? ROLE_ANNOTATIONS : ROLE_SYMBOL;
}

/* A first byte of 1 asks for a name to be used as it stands, as all names are in ELF. */
static llvm_string without_marker(llvm_string name)
{
    return name.length && name.text[0] == '\1' ? (llvm_string){name.text + 1, name.length - 1} : name;
}

static const char *name_of(llvm_reader *reader, const llvm_global *global)
{
    llvm_string name = without_marker(global->name);
    if (name.length)
        return llvm_c_string(&reader->site, reader->arena, name);
    return arena_printf(reader->arena, "__unnamed_%u", ++reader->unnamed_count);
}

static uint32_t comdat_index(llvm_reader *reader, llvm_comdat *comdat)
{
    if (comdat->index == NONE) {
        const char *name = llvm_c_string(&reader->site, reader->arena, without_marker(comdat->name));
        if (!*name)
            llvm_fail(&reader->site, "a comdat has no name");
        comdat->index = reader->module->comdats.count;
        PUSH(reader->arena, reader->module->comdats, (ir_comdat){name, comdat->deduplicates});
    }
    return comdat->index;
}

static void describe_function(llvm_reader *reader, llvm_global *global, ir_symbol *symbol)
{
    symbol->attributes = global->attributes->flags | (global->signature->is_variadic ? IR_VARIADIC : 0);
    llvm_check_convention(&reader->site, global->convention);
    symbol->intrinsic = (uint16_t)ir_intrinsic_find(symbol->name);
    if (symbol->intrinsic && ir_has_contents(symbol))
        llvm_fail(&reader->site, "an intrinsic cannot be defined");
    global->is_mistyped = symbol->intrinsic && !llvm_fits_intrinsic(reader, global->signature, symbol->intrinsic);
}

static void describe_data(llvm_reader *reader, const llvm_global *global, ir_symbol *symbol)
{
    const type_table *types = &reader->module->types;
    bool is_variable = symbol->kind == IR_VARIABLE;
    if (is_variable && ir_has_contents(symbol))
        llvm_value_type(&reader->site, global->type);
    bool is_sized = type_kind_of(global->type) != KIND_VOID;
    symbol->size = is_sized ? type_size(types, global->type) : 0;
    if (symbol->is_defined && !fits_unsigned(symbol->size, 8 * reader->module->pointer_size))
        llvm_fail(&reader->site, "it is larger than the address space");
    if (is_variable)
        llvm_align_variable(reader->module, global->type, symbol);
}

static ir_symbol describe(llvm_reader *reader, llvm_global *global, const char *name)
{
    ir_symbol symbol = global->facts;
    if (symbol.kind < IR_ALIAS && global->is_available_externally) {
        global->facts.is_defined &= reader->module->is_for_optimiser;
        symbol.is_available = symbol.is_odr = global->facts.is_defined;
        symbol.is_defined = false;
        symbol.linkage = LINKAGE_EXTERNAL;
    }
    if (global->is_appending)
        llvm_fail(&reader->site, "appending linkage is for LLVM's own variables");
    if (!symbol.is_defined && symbol.linkage != LINKAGE_EXTERNAL && symbol.linkage != LINKAGE_WEAK)
        llvm_fail(&reader->site, "a declaration must have external linkage");
    if (symbol.linkage == LINKAGE_COMMON && symbol.kind != IR_VARIABLE)
        llvm_fail(&reader->site, "only a variable can have common linkage");

    symbol.name = name;
    symbol.personality = NONE;
    symbol.comdat = global->comdat && symbol.is_defined ? comdat_index(reader, global->comdat) : NONE;
    symbol.properties = global->attributes ? global->attributes->properties : NULL;
    if (symbol.section && !*symbol.section)
        symbol.section = NULL;
    bool may_be_absent = !symbol.is_defined && symbol.linkage == LINKAGE_WEAK;
    symbol.is_dso_local |= ir_is_local(&symbol) || (symbol.visibility != VISIBILITY_DEFAULT && !may_be_absent);
    if (symbol.kind == IR_FUNCTION)
        describe_function(reader, global, &symbol);
    else
        describe_data(reader, global, &symbol);
    return symbol;
}

void llvm_declare(llvm_reader *reader, llvm_global *global)
{
    global->role = role_of(global);
    global->symbol = NONE;
    global->facts.name = name_of(reader, global);
    if (global->role != ROLE_SYMBOL)
        return;
    reader->site.name = global->facts.name;
    reader->site.is_function = global->facts.kind == IR_FUNCTION;
    ir_symbol described = describe(reader, global, global->facts.name);

    /* With and without the marker, two globals may name one symbol. */
    global->symbol = ir_declare(reader->module, described.name, described.kind);
    ir_symbol *symbol = ir_symbol_at(reader->module, global->symbol);
    if (symbol->is_defined && described.is_defined)
        llvm_fail(&reader->site, "it is defined twice");
    if (global->symbol == reader->declarations.count)
        PUSH(reader->arena, reader->declarations, global);
    if (symbol->is_available && described.is_defined)
        reader->declarations.items[global->symbol]->facts.is_defined = false;
    if (!ir_has_contents(symbol) ? !symbol->is_defined : described.is_defined) {
        *symbol = described;
        reader->declarations.items[global->symbol] = global;
    } else {
        global->facts.is_defined = false;
    }
    reader->site.name = NULL;
}

static void resolve_alias(llvm_reader *reader, uint32_t index)
{
    ir_module *module = reader->module;
    ir_symbol *alias = ir_symbol_at(module, index);
    const ir_symbol *target = ir_symbol_at(module, alias->target);
    for (unsigned depth = 0; target->kind == IR_ALIAS; depth++) {
        if (target == alias || depth == LLVM_NESTING_LIMIT)
            ir_refuse(reader->site.guard, module, index, "aliases form a cycle, or a chain of more than %d",
                      LLVM_NESTING_LIMIT);
        alias->target = target->target;
        alias->target_offset = (int64_t)((uint64_t)alias->target_offset + (uint64_t)target->target_offset);
        target = ir_symbol_at(module, alias->target);
    }
    if (!target->is_defined)
        ir_refuse(reader->site.guard, module, index, "its target '%.200s' is not defined here", target->name);
}

static void check_place(const llvm_reader *reader, uint32_t user, ir_place place)
{
    if (place.symbol == NONE || place.block == NONE)
        return;
    const ir_symbol *symbol = ir_symbol_at(reader->module, place.symbol);
    if (symbol->kind != IR_FUNCTION || !ir_has_contents(symbol) || !place.block ||
        place.block >= symbol->function->blocks.count)
        ir_refuse(reader->site.guard, reader->module, user, "'%.200s' has no such block to take the address of",
                  symbol->name);
}

static void check_block_addresses(const llvm_reader *reader, uint32_t user)
{
    const ir_symbol *symbol = ir_symbol_at(reader->module, user);
    if (symbol->kind == IR_FUNCTION) {
        FOR_EACH (const ir_node, node, symbol->function->nodes) {
            if (node->op == IR_BLOCK_ADDRESS)
                check_place(reader, user, (ir_place){node->a, node->b});
        }
        return;
    }
    FOR_EACH (const ir_reference, reference, symbol->data->references) {
        check_place(reader, user, reference->place);
        check_place(reader, user, reference->base);
    }
}

void llvm_finish_module(llvm_reader *reader)
{
    llvm_apply_annotations(reader);
    llvm_check_properties(reader);
    llvm_place_symbols(reader);
    llvm_redirect_traps(reader);
    for (uint32_t i = 0; i < reader->module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(reader->module, i);
        if (symbol->kind >= IR_ALIAS)
            resolve_alias(reader, i);
        else if (ir_has_contents(symbol) && reader->has_block_addresses)
            check_block_addresses(reader, i);
    }
}
