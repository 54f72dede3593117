/* Chooses the section of each definition, by the conventions that GNU ld's scripts expect. */
#include "emit/join.h"

enum { LARGEST_MERGED_CONSTANT = 32, TEXT_ALIGNMENT = 16 };

/* A group is named by the symbol of its comdat's name, or by a local one made for the purpose. */
static uint32_t add_group(emit_join *join, uint32_t comdat, uint32_t first_section)
{
    obj_file *object = join->stream.object;
    const ir_comdat *source = &join->module->comdats.items[comdat];
    size_t length = strlen(source->name);
    uint32_t signature = name_map_find(&join->module->names, source->name, length);
    if (signature == NONE || obj_symbol_at(object, signature)->temporary) {
        signature = obj_add_symbol(object, source->name, length);
        obj_symbol_at(object, signature)->section = first_section;
    }
    return obj_add_group(object, signature, source->deduplicates);
}

uint32_t emit_section(emit_join *join, const char *name, uint32_t comdat)
{
    obj_file *object = join->stream.object;
    buffer *key = &join->name;
    buffer_append(key, name, strlen(name) + 1);
    buffer_append(key, &comdat, sizeof comdat);
    name_entry *entry = name_map_entry(&join->section_keys, join->arena, (const char *)key->data, key->size);
    if (entry->value == NONE) {
        entry->name = arena_copy(join->arena, key->data, key->size);
        entry->value = comdat == NONE ? obj_section_named(object, entry->name) : obj_add_section(object, entry->name);
        if (comdat != NONE && join->groups[comdat] == NONE)
            join->groups[comdat] = add_group(join, comdat, entry->value);
        obj_section_at(object, entry->value)->group = comdat == NONE ? NONE : join->groups[comdat];
    }
    key->size = 0;
    return entry->value;
}

uint32_t emit_merged_section(emit_join *join, const char *name, uint32_t flags, uint32_t entry_size)
{
    uint32_t known = join->stream.object->sections.count;
    uint32_t index = emit_section(join, name, NONE);
    if (index >= known) {
        obj_section_at(join->stream.object, index)->flags |= flags;
        obj_section_at(join->stream.object, index)->entry_size = entry_size;
    }
    return index;
}

/* The common section of this name, or one for the symbol alone. */
static uint32_t section_for(emit_join *join, const char *name, const ir_symbol *symbol, bool is_apart)
{
    if (!is_apart && symbol->comdat == NONE)
        return emit_section(join, name, NONE);
    const char *prefix = symbol->linkage == LINKAGE_PRIVATE ? ".L" : "";
    return emit_section(join, arena_printf(join->arena, "%s.%s%s", name, prefix, symbol->name), symbol->comdat);
}

uint32_t emit_companion_section(emit_join *join, const char *name, uint32_t function)
{
    /* A shared section would keep a function alive that the linker could discard. */
    bool is_apart = join->sections[function] != join->text_section;
    uint32_t section = section_for(join, name, ir_symbol_at(join->module, function), is_apart);
    obj_section_at(join->stream.object, section)->flags |= SECTION_ALLOC;
    return section;
}

static bool is_zero(const ir_data *data)
{
    for (uint64_t i = 0; i < data->length; i++) {
        if (data->bytes[i])
            return false;
    }
    return !data->references.count;
}

/* Whether the dynamic linker may have to write to it. */
static bool is_relocated(const emit_join *join, const ir_data *data)
{
    FOR_EACH (const ir_reference, reference, data->references) {
        if (reference->base.symbol == NONE && join->target->abicalls)
            return true;
    }
    return false;
}

static uint32_t named_section(emit_join *join, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(join->module, index);
    uint32_t known = join->stream.object->sections.count;
    uint32_t chosen = emit_section(join, symbol->section, symbol->comdat);
    obj_section *section = obj_section_at(join->stream.object, chosen);
    if (chosen >= known && symbol->section == ir_property_of(symbol, "bss-section"))
        section->type = SECTION_NOBITS;
    bool is_code = symbol->kind == IR_FUNCTION;
    if (section->type == SECTION_NOBITS && (is_code || !is_zero(symbol->data)))
        ir_refuse(join->arena->guard, join->module, index, "section %.200s can hold only zeros", symbol->section);
    section->flags &= ~(uint32_t)(SECTION_MERGE | SECTION_STRINGS);
    section->entry_size = 0;
    /* Debuggers read their scripts from such a section, and the loader has no use for it. */
    if (section->type != SECTION_MIPS_DWARF)
        section->flags |= SECTION_ALLOC;
    if (is_code)
        section->flags |= SECTION_EXECUTE;
    else if (!symbol->is_constant || (join->target->pic && is_relocated(join, symbol->data)))
        section->flags |= SECTION_WRITE;
    section->flags |= symbol->tls_model ? SECTION_TLS : 0;
    return chosen;
}

/* NONE unless the linker may merge it with its equals. */
static uint32_t mergeable_section(emit_join *join, const ir_symbol *symbol)
{
    const ir_data *data = symbol->data;
    if (!symbol->is_unnamed_address || symbol->is_retained || data->references.count || symbol->comdat != NONE ||
        symbol->linkage == LINKAGE_WEAK || join->settings.keeps_constants_apart)
        return NONE;
    uint32_t unit = data->string_unit;
    /* A module may have thousands of plain strings, so the name of their section is not formatted for each. */
    static const char usual[][15] = {".rodata.str1.1", ".rodata.str1.2", ".rodata.str1.4", ".rodata.str1.8"};
    if (unit == 1 && trailing_zeros(symbol->alignment) < COUNT_OF(usual))
        return emit_merged_section(join, usual[trailing_zeros(symbol->alignment)], SECTION_MERGE | SECTION_STRINGS, 1);
    if (unit && symbol->alignment >= unit) {
        const char *name = arena_printf(join->arena, ".rodata.str%u.%u", unit, symbol->alignment);
        return emit_merged_section(join, name, SECTION_MERGE | SECTION_STRINGS, unit);
    }
    uint64_t size = symbol->size;
    if (!is_power_of_two(size) || size < 4 || size > LARGEST_MERGED_CONSTANT || symbol->alignment > size)
        return NONE;
    const char *name = arena_printf(join->arena, ".rodata.cst%u", (unsigned)size);
    return emit_merged_section(join, name, SECTION_MERGE, (uint32_t)size);
}

static uint32_t variable_section(emit_join *join, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(join->module, index);
    bool is_apart = join->settings.data_sections || symbol->survives_linking;
    /* GCC's code reaches even a constant of another object through $gp, and leaves a flexible array out of the size. */
    uint64_t size = symbol->head_size && !ir_is_local(symbol) ? symbol->head_size : symbol->size;
    bool is_small = size && size <= join->target->small_section_limit &&
                    (!ir_is_local(symbol) || (!symbol->is_constant && join->target->has_local_small_data));
    bool is_blank = !join->settings.stores_zeros && is_zero(symbol->data);
    if (symbol->tls_model)
        return section_for(join, is_blank ? ".tbss" : ".tdata", symbol, is_apart);
    if (symbol->linkage == LINKAGE_COMMON)
        return OBJ_COMMON;
    if (is_small || plan_is_small_data(join->plan, index))
        return section_for(join, is_blank ? ".sbss" : ".sdata", symbol, is_apart);
    if (!symbol->is_constant)
        return section_for(join, is_blank ? ".bss" : ".data", symbol, is_apart);
    uint32_t merged = mergeable_section(join, symbol);
    if (merged != NONE)
        return merged;
    return section_for(join, is_relocated(join, symbol->data) ? ".data.rel.ro" : ".rodata", symbol, is_apart);
}

static uint32_t choose_section(emit_join *join, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(join->module, index);
    if (join->plan->symbols[index].is_in_plain_text)
        return join->text_section;
    uint32_t section = symbol->section               ? named_section(join, index)
                       : symbol->kind == IR_FUNCTION ? section_for(join, ".text", symbol, true)
                                                     : variable_section(join, index);
    if (symbol->survives_linking && section != OBJ_COMMON)
        obj_section_at(join->stream.object, section)->flags |= SECTION_RETAIN;
    return section;
}

/* Refuses what would make the output vast, before any memory goes to it. */
static void limit_sizes(const emit_join *join)
{
    enum { MOST_STORED = 1 << 30 };
    const obj_file *object = join->stream.object;
    uint64_t *ends = NEW_ARRAY(join->arena, uint64_t, object->sections.count);
    uint64_t stored = 0;
    for (uint32_t i = 0; i < join->module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(join->module, i);
        uint32_t section = join->sections[i];
        if (section >= OBJ_COMMON)
            continue;
        uint64_t size = symbol->kind == IR_FUNCTION ? 1 : MIN(symbol->size, BIT(62));
        uint64_t end = align_up(ends[section], ir_placed_alignment(join->module, symbol)) + size;
        stored += obj_section_at(object, section)->type == SECTION_NOBITS ? 0 : end - ends[section];
        ends[section] = end;
        if (stored > MOST_STORED)
            ir_refuse(join->arena->guard, join->module, i, "the module's data takes more than 1 GiB");
        if (end > MIN(low_mask(8 * join->module->pointer_size), BIT(62) - 1))
            ir_refuse(join->arena->guard, join->module, i, "its section is larger than the address space");
    }
}

void emit_choose_sections(emit_join *join)
{
    const ir_module *module = join->module;
    join->groups = arena_indices(join->arena, module->comdats.count);
    join->sections = arena_indices(join->arena, module->symbols.count);
    join->text_section = emit_section(join, ".text", NONE);
    obj_section_at(join->stream.object, join->text_section)->alignment = TEXT_ALIGNMENT;
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(module, i);
        if (symbol->is_defined && (symbol->kind == IR_FUNCTION || symbol->kind == IR_VARIABLE))
            join->sections[i] = choose_section(join, i);
    }
    limit_sizes(join);
}
