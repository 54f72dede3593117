/* The stream that writes bytes, symbols and relocations directly into an object file. */
#include "emit/stream.h"
#include "mc/fixup.h"

typedef struct stream_fixup {
    mc_fixup fixup;
    uint32_t section;
    uint32_t base;
    bool is_request; /* it becomes a relocation just as it is, as that of a .reloc does */
} stream_fixup;

static obj_section *current(const stream *stream)
{
    return obj_section_at(stream->object, stream->section);
}

void stream_add_fixup(stream *stream, uint64_t offset, stream_value value, const uint8_t types[3])
{
    mc_fixup fixup = {offset, value.addend, value.label, {types[0], types[1], types[2]}};
    PUSH(stream->object->arena, stream->fixups,
         (stream_fixup){fixup, stream->section, value.base, obj_reloc_has(types[0], TRAIT_HINT)});
}

static void enter(stream *stream)
{
    (void)stream;
}

static void describe(stream *stream, uint32_t label)
{
    (void)stream;
    (void)label;
}

static void align(stream *stream, uint64_t alignment)
{
    obj_align(current(stream), alignment);
}

static void define(stream *stream, uint32_t label)
{
    obj_symbol *symbol = obj_symbol_at(stream->object, label);
    symbol->section = stream->section;
    symbol->value = obj_section_size(current(stream));
}

static void alias(stream *stream, uint32_t label, uint32_t target, int64_t offset)
{
    obj_symbol *symbol = obj_symbol_at(stream->object, label);
    const obj_symbol *original = obj_symbol_at(stream->object, target);
    symbol->section = original->section;
    symbol->value = original->value + (uint64_t)offset;
    symbol->encoding = original->encoding;
}

static void put_bytes(stream *stream, const uint8_t *bytes, size_t size)
{
    buffer_append(&current(stream)->data, bytes, size);
}

static void put_zeros(stream *stream, uint64_t size)
{
    obj_section *section = current(stream);
    if (section->type == SECTION_NOBITS)
        section->zero_size += size;
    else
        buffer_fill(&section->data, 0, (size_t)size);
}

static void put_value(stream *stream, stream_value value, unsigned size)
{
    buffer *data = &current(stream)->data;
    bool is_number = value.label == NONE && value.base == NONE;
    if (!is_number) {
        /* A difference of fewer than four bytes is never a relocation, so its type need only give its size. */
        reloc_type type = size >= 4 ? mc_absolute_type(size) : size == 2 ? RELOC_REL16 : RELOC_NONE;
        stream_add_fixup(stream, data->size, value, (uint8_t[3]){value.type ? value.type : type});
    }
    buffer_integer(data, is_number ? (uint64_t)value.addend : 0, size, stream->object->big_endian);
}

static void tie(stream *stream, uint32_t from, uint32_t to)
{
    mc_fixup fixup = {obj_symbol_at(stream->object, from)->value, 0, to, {RELOC_NONE}};
    PUSH(stream->object->arena, stream->fixups, (stream_fixup){fixup, stream->section, NONE, true});
}

static void put_instruction(stream *stream, isa_op op, const int64_t *values, const stream_value *symbolic)
{
    buffer *data = &current(stream)->data;
    if (symbolic)
        stream_add_fixup(stream, data->size, *symbolic, (uint8_t[3]){symbolic->type});
    /* Compressed code has the higher half of an instruction first, in either byte order. */
    unsigned unit = isa_encoding(op) == ENCODING_STANDARD ? isa_size(op) : 2;
    for (unsigned rest = isa_size(op); rest; rest -= unit)
        buffer_integer(data, isa_encode(op, values) >> 8 * (rest - unit), unit, stream->object->big_endian);
}

static void put_function(stream *stream, const emit_code *code, const uint32_t *destinations)
{
    buffer *data = &current(stream)->data;
    size_t start = data->size;
    define(stream, code->symbol);
    buffer_append(data, code->contents, code->length);
    for (uint32_t i = 0; i < code->near_calls.count; i++) {
        const emit_near_call *call = &code->near_calls.items[i];
        size_t place = start + call->offset;
        /* MIPS16's `la` counts from the start of its word, and its result must have the mode bit. */
        size_t base = call->type == RELOC_MIPS16_LO16 ? (place & ~(size_t)3) - 1 : place + obj_reloc_size(call->type);
        uint64_t distance = obj_symbol_at(stream->object, destinations[i])->value - base;
        obj_reloc_patch(data->data + place, call->type, (int64_t)distance, stream->object->big_endian);
    }
}

const stream_methods stream_object_methods = {.enter = enter,
                                              .align = align,
                                              .define = define,
                                              .describe = describe,
                                              .common = describe,
                                              .alias = alias,
                                              .bytes = put_bytes,
                                              .zeros = put_zeros,
                                              .value = put_value,
                                              .tie = tie,
                                              .instruction = put_instruction,
                                              .function = put_function};

static void put_distance(const obj_file *object, const stream_fixup *entry, int64_t distance)
{
    uint8_t *place = obj_section_at(object, entry->section)->data.data + entry->fixup.offset;
    if (entry->fixup.types[0] == RELOC_NONE)
        *place = (uint8_t)distance;
    else
        obj_reloc_patch(place, entry->fixup.types[0], distance, object->big_endian);
}

/* A difference is a number if its ends share a section, and a PC-relative relocation if its base lies in this one. */
static const char *apply_difference(obj_file *object, stream_fixup *entry)
{
    mc_fixup *fixup = &entry->fixup;
    const obj_symbol *base = obj_symbol_at(object, entry->base);
    const obj_symbol *end = fixup->symbol == NONE ? NULL : obj_symbol_at(object, fixup->symbol);
    if (end && obj_is_in_section(base) && end->section == base->section) {
        put_distance(object, entry, (int64_t)(end->value - base->value + (uint64_t)fixup->addend));
        return NULL;
    }
    bool is_wide = fixup->types[0] == RELOC_64 && !obj_has_addends_in_place(object);
    if (!end || base->section != entry->section || (fixup->types[0] != RELOC_32 && !is_wide))
        return "no relocation can express a difference of these two symbols";
    fixup->addend = (int64_t)((uint64_t)fixup->addend + fixup->offset - base->value);
    fixup->types[0] = RELOC_PC32;
    fixup->types[1] = is_wide ? RELOC_64 : RELOC_NONE;
    return mc_apply_fixup(object, entry->section, fixup);
}

static const char *apply_reference(obj_file *object, const stream_fixup *entry)
{
    const mc_fixup *fixup = &entry->fixup;
    obj_section *section = obj_section_at(object, entry->section);
    if (entry->is_request)
        mc_request_relocation(object, entry->section, fixup);
    else if (fixup->types[0] == RELOC_NONE)
        mc_note_local_branch(section);
    else
        return mc_apply_fixup(object, entry->section, fixup);
    return NULL;
}

void stream_finish_object(stream *stream)
{
    obj_file *object = stream->object;
    FOR_EACH (stream_fixup, entry, stream->fixups) {
        const char *problem = entry->base == NONE ? apply_reference(object, entry) : apply_difference(object, entry);
        if (problem)
            guard_refuse(object->arena->guard, "in section %.200s at offset %#llx: %s",
                         obj_section_at(object, entry->section)->name, (unsigned long long)entry->fixup.offset,
                         problem);
    }
}
