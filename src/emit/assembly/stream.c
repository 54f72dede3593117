/* The stream that feeds the assembler.  It finds the assembler's own section or symbol for each of the join's, by name
 * where there is one, so that inline assembly and compiled code mean the same thing by a name. */
#include "emit/assembly/assembly.h"

static bool is_defined_in_module(const stream *stream, uint32_t label)
{
    return label < stream->module->symbols.count && ir_symbol_at(stream->module, label)->is_defined;
}

asm_symbol *stream_assembler_symbol(stream *stream, uint32_t label)
{
    if (label == NONE)
        return NULL;
    stream_assembly *self = stream->assembly;
    while (self->symbols.count <= label)
        PUSH(stream->object->arena, self->symbols, NULL);
    if (!self->symbols.items[label]) {
        const obj_symbol *model = obj_symbol_at(stream->object, label);
        self->symbols.items[label] = asm_compiled_symbol(self->as, model->name, model->name_length);
        if (label < stream->module->symbols.count && !is_defined_in_module(stream, label))
            asm_describe_symbol(self->as, self->symbols.items[label], model, false);
    }
    return self->symbols.items[label];
}

asm_reference stream_assembler_reference(stream *stream, stream_value value)
{
    return (asm_reference){.value = {stream_assembler_symbol(stream, value.label), value.addend},
                           .base = stream_assembler_symbol(stream, value.base),
                           .types = {(uint8_t)value.type}};
}

static void tie(stream *stream, uint32_t from, uint32_t to)
{
    asm_value place = {stream_assembler_symbol(stream, from), 0};
    asm_add_request(stream->assembly->as, place, RELOC_NONE, stream_assembler_symbol(stream, to));
}

/* Sections are added in the join's order, which is then that of an object without inline assembly too. */
static void add_sections(stream *stream)
{
    stream_assembly *self = stream->assembly;
    const obj_file *object = stream->object;
    while (self->sections.count < object->sections.count) {
        const obj_section *model = obj_section_at(object, self->sections.count);
        const obj_group *group = model->group == NONE ? NULL : &object->groups.items[model->group];
        const obj_symbol *signature = group ? obj_symbol_at(object, group->signature) : NULL;
        bool is_unique =
            model->linked_to != NONE ||
            (!group && name_map_find(&object->section_names, model->name, strlen(model->name)) != self->sections.count);
        uint32_t group_number =
            group ? asm_add_group(self->as, signature->name, signature->name_length, group->comdat) : NONE;
        uint32_t section = asm_add_section(self->as, model, group_number, is_unique);
        PUSH(object->arena, self->sections, section);
    }
}

static void enter(stream *stream)
{
    add_sections(stream);
    const uint32_t *sections = stream->assembly->sections.items;
    const obj_section *model = obj_section_at(stream->object, stream->section);
    asm_enter_section(stream->assembly->as, sections[stream->section], model,
                      model->linked_to == NONE ? NONE : sections[model->linked_to]);
}

static void align(stream *stream, uint64_t alignment)
{
    asm_put_alignment(stream->assembly->as, alignment);
}

static void define(stream *stream, uint32_t label)
{
    asm_define_symbol(stream->assembly->as, stream_assembler_symbol(stream, label), ENCODING_STANDARD);
}

static void describe(stream *stream, uint32_t label)
{
    assembler *as = stream->assembly->as;
    const obj_symbol *model = obj_symbol_at(stream->object, label);
    bool is_defined = is_defined_in_module(stream, label);
    /* A declaration that nothing uses leaves no trace in the object. */
    asm_symbol *symbol =
        is_defined ? stream_assembler_symbol(stream, label) : asm_known_symbol(as, model->name, model->name_length);
    if (symbol)
        asm_describe_symbol(as, symbol, model, is_defined);
}

static void common(stream *stream, uint32_t label)
{
    const obj_symbol *model = obj_symbol_at(stream->object, label);
    asm_define_common(stream->assembly->as, stream_assembler_symbol(stream, label), model->size, model->value);
}

static void alias(stream *stream, uint32_t label, uint32_t target, int64_t offset)
{
    asm_value value = {stream_assembler_symbol(stream, target), offset};
    asm_define_alias(stream->assembly->as, stream_assembler_symbol(stream, label), value);
}

static void put_bytes(stream *stream, const uint8_t *bytes, size_t size)
{
    asm_put_bytes(stream->assembly->as, bytes, size);
}

static void put_zeros(stream *stream, uint64_t size)
{
    asm_put_zeros(stream->assembly->as, size);
}

static asm_place put_integer(stream *stream, uint64_t number, unsigned size)
{
    uint8_t bytes[sizeof number];
    store_integer(bytes, number, size, stream->object->big_endian);
    return asm_put_bytes(stream->assembly->as, bytes, size);
}

static void put_value(stream *stream, stream_value value, unsigned size)
{
    bool is_number = value.label == NONE && value.base == NONE;
    asm_place place = put_integer(stream, is_number ? (uint64_t)value.addend : 0, size);
    if (is_number)
        return;
    asm_reference reference = stream_assembler_reference(stream, value);
    reference.data_size = value.type ? 0 : (uint8_t)size;
    asm_add_reference(stream->assembly->as, place, reference);
}

static void put_instruction(stream *stream, isa_op op, const int64_t *values, const stream_value *symbolic)
{
    asm_place place = put_integer(stream, isa_encode(op, values), isa_size(op));
    if (!symbolic)
        return;
    asm_reference reference = stream_assembler_reference(stream, *symbolic);
    reference.is_local = symbolic->type == RELOC_PC16;
    asm_add_reference(stream->assembly->as, place, reference);
}

const stream_methods stream_assembler_methods = {.enter = enter,
                                                 .align = align,
                                                 .define = define,
                                                 .describe = describe,
                                                 .common = common,
                                                 .alias = alias,
                                                 .bytes = put_bytes,
                                                 .zeros = put_zeros,
                                                 .value = put_value,
                                                 .tie = tie,
                                                 .instruction = put_instruction};
