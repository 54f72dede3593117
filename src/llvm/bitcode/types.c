/* Reads bitcode's table of types, and its tables of attribute groups and attribute lists. */
#include "llvm/attributes.h"
#include "llvm/bitcode/bitcode.h"

enum {
    CODE_COUNT = 1,
    CODE_VOID = 2,
    CODE_FLOAT = 3,
    CODE_DOUBLE = 4,
    CODE_LABEL = 5,
    CODE_OPAQUE = 6,
    CODE_INTEGER = 7,
    CODE_TYPED_POINTER = 8,
    CODE_HALF = 10,
    CODE_ARRAY = 11,
    CODE_VECTOR = 12,
    CODE_X86_FP80 = 13,
    CODE_FP128 = 14,
    CODE_PPC_FP128 = 15,
    CODE_METADATA = 16,
    CODE_X86_MMX = 17,
    CODE_STRUCTURE = 18,
    CODE_STRUCTURE_NAME = 19,
    CODE_NAMED_STRUCTURE = 20,
    CODE_FUNCTION = 21,
    CODE_TOKEN = 22,
    CODE_BFLOAT = 23,
    CODE_X86_AMX = 24,
    CODE_POINTER = 25,
    CODE_TARGET = 26,
};

/* With typed pointers a type may name a structure that comes later, and which it then only points to. */
static type_id next_member(const bitcode_module *module, bitstream *stream)
{
    uint64_t id = next_field(stream);
    return id < module->types.count ? module->types.items[id].type : LLVM_OPAQUE;
}

static const type_id *next_members(const bitcode_module *module, bitstream *stream)
{
    type_id *members = NEW_UNSET(stream->arena, type_id, fields_left(stream));
    for (uint32_t i = 0; fields_left(stream); i++)
        members[i] = next_member(module, stream);
    return members;
}

static const llvm_signature *read_signature(const bitcode_module *module, bitstream *stream)
{
    llvm_signature *signature = NEW(stream->arena, llvm_signature);
    signature->is_variadic = next_field(stream);
    signature->result = next_member(module, stream);
    signature->count = fields_left(stream);
    signature->parameters = next_members(module, stream);
    return signature;
}

static type_id read_type(const bitcode_module *module, bitstream *stream)
{
    llvm_reader *reader = module->reader;
    uint64_t first = optional_field(stream);
    uint32_t rest = fields_left(stream);
    switch (stream->code) {
    case CODE_VOID: return TYPE_VOID;
    case CODE_HALF: return TYPE_F16;
    case CODE_BFLOAT: return TYPE_BF16;
    case CODE_FLOAT: return TYPE_F32;
    case CODE_DOUBLE: return TYPE_F64;
    case CODE_FP128: return TYPE_F128;
    case CODE_LABEL: return LLVM_LABEL;
    case CODE_METADATA: return LLVM_METADATA;
    case CODE_TOKEN: return LLVM_TOKEN;
    case CODE_OPAQUE: return LLVM_OPAQUE;
    case CODE_X86_FP80:
    case CODE_PPC_FP128:
    case CODE_X86_MMX:
    case CODE_X86_AMX:
    case CODE_TARGET: return LLVM_FOREIGN;
    case CODE_INTEGER: return llvm_integer_type(stream->site, first);
    case CODE_POINTER: return first ? LLVM_ADDRESS_SPACE : reader->pointer;
    case CODE_TYPED_POINTER: return optional_field(stream) ? LLVM_ADDRESS_SPACE : reader->pointer;
    case CODE_ARRAY: return llvm_array_type(reader, next_member(module, stream), first);
    case CODE_VECTOR: {
        type_id vector = llvm_vector_type(stream->site, next_member(module, stream), first);
        return optional_field(stream) ? LLVM_SCALABLE : vector;
    }
    case CODE_STRUCTURE:
    case CODE_NAMED_STRUCTURE: return llvm_structure_type(reader, next_members(module, stream), rest, first);
    default: bitcode_refuse_record(module, stream, "type");
    }
}

void bitcode_read_types(bitcode_module *module, bitstream *stream)
{
    while (bitstream_next_record(stream)) {
        if (stream->code == CODE_COUNT || stream->code == CODE_STRUCTURE_NAME)
            continue;
        bitcode_type type = stream->code == CODE_FUNCTION
                                ? (bitcode_type){LLVM_FUNCTION, read_signature(module, stream), false}
                                : (bitcode_type){read_type(module, stream), NULL, stream->code == CODE_STRUCTURE};
        PUSH(stream->arena, module->types, type);
    }
}

const llvm_signature *next_signature(const bitcode_module *module, bitstream *stream)
{
    const llvm_signature *signature = bitcode_type_at(module, stream, next_field(stream))->signature;
    if (!signature)
        bitstream_fail(stream, "a function or call has no function type");
    return signature;
}

enum { FORM_FLAG, FORM_NUMBER, FORM_KEY = 3, FORM_PROPERTY, FORM_NO_TYPE, FORM_TYPE, FORM_RANGE, FORM_RANGES };
enum { CODE_LIST = 2, CODE_GROUP = 3, RESULT_PLACE = 0, PARAMETER_LIMIT = 1 << 16 };

void bitcode_skip_range(bitstream *stream, uint64_t width)
{
    uint64_t words = 2;
    if (width > 64) {
        uint64_t counts = next_field(stream);
        words = (counts & UINT32_MAX) + (counts >> 32);
    }
    while (words--)
        next_field(stream);
}

static const char *next_terminated_string(bitstream *stream)
{
    uint32_t length = 0;
    while (length < fields_left(stream) && stream->fields.items[stream->next_field + length])
        length++;
    return next_string(stream, stream->arena, length + 1).text;
}

static void read_attribute(const bitcode_module *module, bitstream *stream, llvm_attribute_set *set)
{
    uint64_t form = next_field(stream);
    if (form == FORM_KEY || form == FORM_PROPERTY) {
        ir_property property = {next_terminated_string(stream), ""};
        if (form == FORM_PROPERTY)
            property.value = next_terminated_string(stream);
        PUSH(stream->arena, set->properties.list, property);
        return;
    }
    uint64_t code = next_field(stream);
    uint64_t value = 0;
    bool takes_type = code == ATTRIBUTE_BYVAL || code == ATTRIBUTE_ELEMENTTYPE;
    if (form == FORM_TYPE) {
        value = next_type(module, stream);
    } else if (form == FORM_NUMBER && !takes_type) {
        value = next_field(stream);
    } else if (form == FORM_RANGE || form == FORM_RANGES) {
        uint64_t count = form == FORM_RANGES ? next_field(stream) : 1;
        for (uint64_t width = next_field(stream); count; count--)
            bitcode_skip_range(stream, width);
    } else if (form != FORM_FLAG && form != FORM_NO_TYPE) {
        bitcode_refuse_record(module, stream, "attribute");
    }
    llvm_add_attribute(stream->site, set, code, value);
}

static void read_group(const bitcode_module *module, bitstream *stream, attribute_groups *groups)
{
    uint32_t id = next_index(stream);
    uint32_t place = next_index(stream);
    if (id > stream->input.size || (place != NONE && place > PARAMETER_LIMIT))
        bitstream_fail(stream, "an attribute group is out of range");
    llvm_attribute_set set = {0};
    while (fields_left(stream))
        read_attribute(module, stream, &set);
    while (groups->count <= id)
        PUSH(stream->arena, *groups, (attribute_group){0});
    groups->items[id] =
        (attribute_group){place, set.flags, llvm_passing(stream->site, &set),
                          place == NONE ? llvm_share_properties(module->reader, &set.properties) : NULL};
}

static llvm_attributes read_list(bitstream *stream, const attribute_groups *groups)
{
    llvm_attributes attributes = {0};
    while (fields_left(stream)) {
        uint32_t id = next_index(stream);
        if (id >= groups->count)
            bitstream_fail(stream, "an attribute group does not exist");
        const attribute_group *group = &groups->items[id];
        if (group->place == NONE) {
            attributes.flags = group->flags;
            attributes.properties = group->properties;
        } else if (group->place == RESULT_PLACE) {
            attributes.result.flags = group->passing.flags & LLVM_RESULT_PASSING;
        } else {
            llvm_set_parameter(stream->arena, &attributes, group->place - 1, group->passing);
        }
    }
    return attributes;
}

void bitcode_read_attribute_groups(bitcode_module *module, bitstream *stream)
{
    while (bitstream_next_record(stream)) {
        if (stream->code != CODE_GROUP)
            bitcode_refuse_record(module, stream, "attribute group");
        read_group(module, stream, &module->groups);
    }
}

void bitcode_read_attribute_lists(bitcode_module *module, bitstream *stream)
{
    while (bitstream_next_record(stream)) {
        if (stream->code != CODE_LIST)
            bitcode_refuse_record(module, stream, "attribute list");
        PUSH(stream->arena, module->attributes, read_list(stream, &module->groups));
    }
}

const llvm_attributes *bitcode_attributes_at(const bitcode_module *module, const bitstream *stream, uint64_t id)
{
    if (id >= module->attributes.count)
        bitstream_fail(stream, "an attribute list does not exist");
    return &module->attributes.items[id];
}
