/* Writes variables, aliases, and the lists of constructors and destructors. */
#include "emit/join.h"

enum { DEFAULT_PRIORITY = 65535 };

static uint32_t place_label(emit_join *join, ir_place place)
{
    if (place.symbol == NONE || place.block == NONE || join->function_numbers[place.symbol] == NONE)
        return place.symbol;
    const placed_function *function = emit_placed(join, place.symbol);
    return emit_mark_label(join, function, emit_addressed_block(function->code, place.block));
}

/* Writes the bytes from `start` to `end`, which hold no reference. */
static void put_range(stream *stream, const ir_data *data, uint64_t start, uint64_t end)
{
    uint64_t stated = start < data->length ? MIN(end, data->length) - start : 0;
    if (stated)
        stream_bytes(stream, data->bytes + start, (size_t)stated);
    stream_zeros(stream, end - start - stated);
}

static void put_contents(emit_join *join, uint32_t index)
{
    stream *stream = &join->stream;
    const ir_symbol *symbol = ir_symbol_at(join->module, index);
    if (obj_section_at(stream->object, stream->section)->type == SECTION_NOBITS) {
        stream_zeros(stream, symbol->size);
        return;
    }
    uint64_t done = 0;
    FOR_EACH (const ir_reference, reference, symbol->data->references) {
        bool is_difference = reference->base.symbol != NONE;
        if (!is_power_of_two(reference->size) || reference->size > 8 || (reference->size < 4 && !is_difference))
            ir_refuse(join->arena->guard, join->module, index, "no relocation has %u bytes", reference->size);
        put_range(stream, symbol->data, done, reference->offset);
        uint32_t label = place_label(join, reference->place);
        stream_put(stream, (stream_value){label, place_label(join, reference->base), reference->addend, RELOC_NONE},
                   reference->size);
        done = reference->offset + reference->size;
    }
    put_range(stream, symbol->data, done, symbol->size);
}

static void put_variable(emit_join *join, uint32_t index)
{
    stream *stream = &join->stream;
    uint32_t alignment = ir_placed_alignment(join->module, ir_symbol_at(join->module, index));
    if (join->sections[index] == OBJ_COMMON) {
        obj_symbol *symbol = obj_symbol_at(stream->object, index);
        symbol->section = OBJ_COMMON;
        symbol->value = alignment;
        symbol->size = MAX(symbol->size, 1);
        stream->methods->describe(stream, index);
        stream->methods->common(stream, index);
        return;
    }
    stream_enter(stream, join->sections[index]);
    stream->methods->describe(stream, index);
    stream_align(stream, alignment);
    stream_define(stream, index);
    put_contents(join, index);
}

static void put_alias(emit_join *join, uint32_t index)
{
    stream *stream = &join->stream;
    const ir_symbol *alias = ir_symbol_at(join->module, index);
    if (alias->kind == IR_INDIRECT_FUNCTION)
        ir_refuse(join->arena->guard, join->module, index, "the MIPS ABIs have no indirect functions (ifunc)");
    if (join->sections[alias->target] >= OBJ_COMMON)
        ir_refuse(join->arena->guard, join->module, index, "an alias needs a definition that is not common");
    if (ir_symbol_at(join->module, alias->target)->kind == IR_FUNCTION)
        obj_symbol_at(stream->object, index)->size = obj_symbol_at(stream->object, alias->target)->size;
    stream->methods->describe(stream, index);
    stream->methods->alias(stream, index, alias->target, alias->target_offset);
}

static bool is_defined_variable(const ir_symbol *symbol)
{
    return symbol->is_defined && symbol->kind == IR_VARIABLE;
}

/* A module has its variables in the order of their first mention, and nothing tells where assembly stood between them.
 */
static void put_ranked_variables(emit_join *join)
{
    const ir_module *module = join->module;
    if (*module->assembly)
        guard_fail(join->arena->guard,
                   "%s: error: -fno-toplevel-reorder is not supported in a file that has assembly outside functions",
                   module->file_name);
    uint32_t count = 0;
    FOR_EACH (const ir_symbol, symbol, module->symbols)
        count = MAX(count, symbol->rank);
    uint32_t *ranked = arena_indices(join->arena, count + 1);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        if (is_defined_variable(ir_symbol_at(module, i)))
            ranked[ir_symbol_at(module, i)->rank] = i;
    }
    for (uint32_t rank = 1; rank <= count; rank++) {
        if (ranked[rank] != NONE)
            put_variable(join, ranked[rank]);
    }
}

void emit_variables(emit_join *join)
{
    const ir_module *module = join->module;
    if (join->settings.keeps_order)
        put_ranked_variables(join);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(module, i);
        if (is_defined_variable(symbol) && !(join->settings.keeps_order && symbol->rank))
            put_variable(join, i);
    }
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(module, i);
        if (symbol->kind == IR_ALIAS || symbol->kind == IR_INDIRECT_FUNCTION)
            put_alias(join, i);
        else if (!symbol->is_defined)
            join->stream.methods->describe(&join->stream, i);
    }
}

static void put_initialiser(emit_join *join, const char *array, const ir_initialiser *entry)
{
    const ir_symbol *key = entry->key == NONE ? NULL : ir_symbol_at(join->module, entry->key);
    /* The module that defines the key runs it. */
    if (key && !key->is_defined)
        return;
    const char *name =
        entry->priority == DEFAULT_PRIORITY ? array : arena_printf(join->arena, "%s.%05u", array, entry->priority);
    unsigned size = target_pointer_size(join->target);
    stream_enter(&join->stream, emit_section(join, name, key ? key->comdat : NONE));
    stream_align(&join->stream, size);
    stream_put(&join->stream, stream_label(entry->function, 0), size);
}

void emit_initialisers(emit_join *join)
{
    FOR_EACH (const ir_initialiser, entry, join->module->constructors)
        put_initialiser(join, ".init_array", entry);
    FOR_EACH (const ir_initialiser, entry, join->module->destructors)
        put_initialiser(join, ".fini_array", entry);
}
