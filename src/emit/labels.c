/* Makes the labels that the output refers to, and writes the data that functions share: floating-point literals, and
 * the pointers through which exception tables reach their symbols. */
#include "emit/join.h"

typedef struct shared_literal {
    mach_literal value;
    uint32_t label;
} shared_literal;

static symbol_type type_of(const ir_module *module, const ir_symbol *symbol)
{
    if (!symbol->is_defined)
        return SYMBOL_NO_TYPE;
    if (symbol->kind == IR_ALIAS)
        symbol = ir_symbol_at(module, symbol->target);
    return symbol->kind == IR_FUNCTION ? SYMBOL_FUNCTION : symbol->tls_model ? SYMBOL_TLS : SYMBOL_OBJECT;
}

static const char *private_name(arena *arena, const char *name, size_t *length)
{
    static const char prefix[] = ".L";
    char *joined = arena_allocate(arena, sizeof prefix + *length);
    memcpy(joined, prefix, sizeof prefix - 1);
    memcpy(joined + sizeof prefix - 1, name, *length + 1);
    *length += sizeof prefix - 1;
    return joined;
}

void emit_add_symbols(emit_join *join)
{
    obj_file *object = join->stream.object;
    RESERVE(join->arena, object->symbols, join->module->symbols.count + 4 * join->plan->functions.count);
    FOR_EACH (const ir_symbol, source, join->module->symbols) {
        bool is_private = source->linkage == LINKAGE_PRIVATE;
        size_t length = strlen(source->name);
        const char *name = is_private ? private_name(join->arena, source->name, &length) : source->name;
        obj_symbol *symbol = obj_symbol_at(object, obj_add_symbol(object, name, length));
        symbol->binding = ir_is_local(source) ? BIND_LOCAL : source->linkage == LINKAGE_WEAK ? BIND_WEAK : BIND_GLOBAL;
        symbol->visibility = ir_is_local(source) ? VISIBLE_DEFAULT : source->visibility;
        symbol->type = type_of(join->module, source);
        symbol->size = source->is_defined ? source->size : 0;
        symbol->temporary = is_private || !source->is_defined;
    }
}

uint32_t emit_take_label(emit_join *join)
{
    size_t length = join->name.size;
    const char *name = length ? arena_string(join->arena, (const char *)join->name.data, length) : "";
    uint32_t label = obj_add_symbol(join->stream.object, name, length);
    obj_symbol_at(join->stream.object, label)->temporary = true;
    join->name.size = 0;
    return label;
}

uint32_t emit_owned_label(emit_join *join, emit_owned kind, uint32_t function, uint32_t number)
{
    emit_put_owned(&join->name, kind, function, number);
    return emit_take_label(join);
}

uint32_t emit_mark_label(emit_join *join, const placed_function *function, emit_mark mark)
{
    /* An object names the section instead. */
    if (join->stream.text || join->stream.assembly)
        emit_put_mark(&join->name, function->code->symbol, mark.number);
    uint32_t label = emit_take_label(join);
    obj_symbol *symbol = obj_symbol_at(join->stream.object, label);
    symbol->section = function->section;
    symbol->value = function->offset + mark.offset;
    symbol->encoding = join->plan->symbols[function->code->symbol].target->encoding;
    if (join->stream.assembly && !function->code->is_text && mark.number != MARK_START) {
        stream_value place = emit_offset_value(function, mark.offset);
        join->stream.methods->alias(&join->stream, label, place.label, place.addend);
    }
    return label;
}

static uint32_t add_owned_labels(emit_join *join, emit_owned kind, uint32_t function, uint32_t count)
{
    uint32_t first = join->stream.object->symbols.count;
    for (uint32_t i = 0; i < count; i++)
        emit_owned_label(join, kind, function, i);
    return first;
}

void emit_label_function(emit_join *join, placed_function *function)
{
    const emit_code *code = function->code;
    function->start = emit_mark_label(join, function, (emit_mark){MARK_START, 0});
    function->first_table = add_owned_labels(join, OWNED_TABLE, code->symbol, code->tables.count);
    function->first_anchor = add_owned_labels(join, OWNED_ANCHOR, code->symbol, code->statements.count);
    function->near_entry = code->near_entry ? emit_mark_label(join, function, emit_near_entry(code)) : function->start;
}

stream_value emit_offset_value(const placed_function *function, uint32_t offset)
{
    const emit_statement *statements = function->code->statements.items;
    uint32_t passed = 0;
    for (uint32_t high = function->code->statements.count; passed < high;) {
        uint32_t middle = passed + (high - passed) / 2;
        if (statements[middle].offset < offset)
            passed = middle + 1;
        else
            high = middle;
    }
    if (!passed)
        return stream_label(function->start, offset);
    const emit_statement *last = &statements[passed - 1];
    return stream_label(function->first_anchor + passed - 1, offset - last->offset - last->size);
}

uint32_t emit_literal_label(emit_join *join, const mach_literal *literal)
{
    emit_put_literal(&join->name, literal);
    name_entry *entry =
        name_map_entry(&join->literal_labels, join->arena, (const char *)join->name.data, join->name.size);
    if (entry->value == NONE) {
        entry->value = emit_take_label(join);
        entry->name = obj_symbol_at(join->stream.object, entry->value)->name;
        PUSH(join->arena, join->literals, (shared_literal){*literal, entry->value});
    }
    join->name.size = 0;
    return entry->value;
}

uint32_t emit_pointer_label(emit_join *join, uint32_t symbol)
{
    if (!join->pointers)
        join->pointers = arena_indices(join->arena, join->module->symbols.count);
    if (join->pointers[symbol] == NONE) {
        emit_put_pointer(&join->name, symbol);
        join->pointers[symbol] = emit_take_label(join);
    }
    return join->pointers[symbol];
}

static void put_literal(emit_join *join, const shared_literal *literal)
{
    stream *stream = &join->stream;
    unsigned size = literal->value.size;
    const char *name = size == 4 ? ".rodata.cst4" : size == 8 ? ".rodata.cst8" : ".rodata.cst16";
    stream_enter(stream, join->settings.keeps_constants_apart ? emit_section(join, ".rodata", NONE)
                                                              : emit_merged_section(join, name, SECTION_MERGE, size));
    stream_align(stream, size);
    stream_define(stream, literal->label);
    unsigned last = size > sizeof(uint64_t);
    for (unsigned i = 0; i <= last; i++)
        stream_integer(stream, literal->value.bits[join->target->big_endian ? last - i : i], size >> last);
}

void emit_shared_data(emit_join *join)
{
    stream *stream = &join->stream;
    FOR_EACH (const shared_literal, literal, join->literals)
        put_literal(join, literal);
    for (uint32_t symbol = 0; join->pointers && symbol < join->module->symbols.count; symbol++) {
        if (join->pointers[symbol] == NONE)
            continue;
        stream_enter(stream, emit_section(join, ".data.rel.ro", NONE));
        stream_align(stream, target_pointer_size(join->target));
        stream_define(stream, join->pointers[symbol]);
        stream_put(stream, stream_label(symbol, 0), target_pointer_size(join->target));
    }
}
