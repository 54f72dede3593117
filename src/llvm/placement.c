/* Decides what the IR leaves open about where a symbol goes: its alignment, its section, and the size by which it
 * counts as small data.  Programs and objects that were made for GCC depend on its choices, so these follow GCC. */
#include "llvm/reader.h"

/* LLVM's optimiser counts on the alignment that its back ends prefer for a definition. */
static uint32_t unstated_alignment(const type_table *types, type_id type, const ir_symbol *symbol)
{
    enum { WORD = 4, LARGE = 16 };
    uint32_t preferred = symbol->size > LARGE ? LARGE : type_is_aggregate(type) ? 2 * WORD : WORD;
    return MAX(type_alignment(types, type), symbol->is_defined && !symbol->section ? preferred : 1);
}

/* The type of the last member, or TYPE_VOID for all but structures that have one. */
static type_id last_member(const type_table *types, type_id type)
{
    const aggregate_type *structure = type_is_aggregate(type) ? type_aggregate(types, type) : NULL;
    return structure && !structure->is_array && structure->count ? structure->members[structure->count - 1] : TYPE_VOID;
}

static bool is_array(const type_table *types, type_id type)
{
    return type_is_aggregate(type) && type_aggregate(types, type)->is_array;
}

/* Whether it is an array of characters or shorts.  clang writes an array that ends in zeros as a packed structure. */
static bool is_buffer(const type_table *types, type_id type)
{
    if (type_is_aggregate(type) && type_aggregate(types, type)->is_packed)
        type = last_member(types, type);
    if (!is_array(types, type))
        return false;
    while (is_array(types, type))
        type = type_member(types, type, 0);
    return type == TYPE_I8 || type == TYPE_I16;
}

/* GCC starts each array, structure and string on a word, unless the source gives it an alignment.  Programs that cast a
 * buffer, or point into a packed structure, count on that.  The IR does not tell whether an alignment came from the
 * source.  It matters in a named section, where it keeps the entries of a table together, so there only buffers move.
 */
static bool starts_on_word(const type_table *types, type_id type, const ir_symbol *symbol)
{
    /* Of the private names, C's literals start like this.  The others are tables of LLVM's, or the strings of Rust. */
    bool is_from_source = symbol->linkage != LINKAGE_PRIVATE || *symbol->name == '.' || *symbol->name == '_';
    return symbol->is_defined && symbol->size && is_from_source &&
           (symbol->section ? is_buffer(types, type) : type_is_aggregate(type));
}

void llvm_align_variable(const ir_module *module, type_id type, ir_symbol *variable)
{
    const type_table *types = &module->types;
    if (!variable->alignment)
        variable->alignment = type_kind_of(type) == KIND_VOID ? 1 : unstated_alignment(types, type, variable);
    variable->starts_on_word = starts_on_word(types, type, variable);
}

/* Code may rely on where hilo puts a variable, unless the linker or the loader can choose another definition. */
static void rely_on_placement(const ir_module *module, ir_symbol *variable)
{
    if (variable->linkage != LINKAGE_WEAK && variable->linkage != LINKAGE_COMMON &&
        (variable->is_dso_local || !module->is_interposable))
        variable->alignment = ir_placed_alignment(module, variable);
}

/* A structure that ends in a flexible array is declared without the array's elements.  Where it is defined with some,
 * clang gives it a type without a name.  That also happens to unions and arrays that end in zeros. */
static void measure_flexible_array(const type_table *types, const llvm_global *global, ir_symbol *variable)
{
    type_id tail = last_member(types, global->type);
    if (!is_array(types, tail))
        return;
    const aggregate_type *structure = type_aggregate(types, global->type);
    uint64_t head_size = structure->offsets[structure->count - 1];
    if (!ir_has_contents(variable)) {
        variable->size = type_aggregate(types, tail)->count ? variable->size : 0;
        return;
    }
    bool may_be_filler = structure->is_packed || type_member(types, tail, 0) == TYPE_I8;
    if (global->has_literal_type && !(may_be_filler && variable->data->length <= head_size))
        variable->head_size = (uint32_t)MIN(head_size, UINT32_MAX);
}

/* What `#pragma clang section` says for this kind of symbol, or NULL. */
static const char *section_by_pragma(const ir_module *module, const ir_symbol *symbol)
{
    if (symbol->kind == IR_FUNCTION)
        return ir_property_of(symbol, "implicit-section-name");
    if (symbol->tls_model || symbol->linkage == LINKAGE_COMMON)
        return NULL;
    if (!symbol->is_constant)
        return ir_property_of(symbol, symbol->data->length ? "data-section" : "bss-section");
    return ir_property_of(symbol,
                          symbol->data->references.count && module->pic_level ? "relro-section" : "rodata-section");
}

void llvm_place_symbols(llvm_reader *reader)
{
    ir_module *module = reader->module;
    for (uint32_t i = 0; i < reader->declarations.count; i++) {
        ir_symbol *symbol = ir_symbol_at(module, i);
        if (symbol->kind == IR_VARIABLE) {
            rely_on_placement(module, symbol);
            measure_flexible_array(&module->types, reader->declarations.items[i], symbol);
        }
        if (symbol->kind >= IR_ALIAS || !symbol->is_defined || symbol->section || !symbol->properties)
            continue;
        const char *section = section_by_pragma(module, symbol);
        symbol->section = section && *section ? section : NULL;
    }
}
