/* Reads bitcode's metadata blocks, and the records that attach metadata to instructions and globals. */
#include "llvm/bitcode/bitcode.h"
#include "llvm/vocabulary.h"

enum {
    CODE_OLD_STRING = 1,
    CODE_VALUE = 2,
    CODE_TUPLE = 3,
    CODE_NAME = 4,
    CODE_DISTINCT_TUPLE = 5,
    CODE_KIND = 6,
    CODE_NAMED_TUPLE = 10,
    CODE_EXPRESSION = 29,
    CODE_STRINGS = 35,
    CODE_GLOBAL_ATTACHMENT = 36,
    CODE_INDEX_OFFSET = 38,
    CODE_INDEX = 39,
};

void bitcode_read_metadata_kinds(bitcode_module *module, bitstream *stream)
{
    enum { MOST_REFUSED = 64 }; /* only a damaged file, which names one kind many times, has more */
    while (bitstream_next_record(stream)) {
        uint64_t kind = next_field(stream);
        llvm_string name = next_string(stream, stream->arena, fields_left(stream));
        if (llvm_string_is(name, "dbg"))
            module->debug_kind = kind;
        else if (llvm_string_is(name, "prof"))
            module->profile_kind = kind;
        else if (llvm_string_is(name, "invariant.load"))
            module->invariant_kind = kind;
        else if (llvm_string_is(name, "tbaa"))
            module->alias_kind = kind;
        else if (llvm_string_is(name, "range"))
            module->range_kind = kind;
        else if (llvm_refuses_word(WORD_METADATA, name, llvm_string_of("")) &&
                 module->refused_kinds.count < MOST_REFUSED)
            PUSH(stream->arena, module->refused_kinds, (bitcode_refused_kind){kind, name});
    }
}

/* A file lists every kind that its producer knows, so a kind is refused only where a global has it. */
static void check_kind(const bitcode_module *module, const llvm_site *site, uint64_t kind)
{
    FOR_EACH (const bitcode_refused_kind, refused, module->refused_kinds) {
        if (refused->number == kind)
            llvm_check_word(site, WORD_METADATA, refused->name, llvm_string_of(""));
    }
}

/* The blob has the lengths of the strings, then from an offset their characters. */
static void read_strings(bitstream *stream, llvm_metadata_table *table)
{
    uint64_t count = next_field(stream);
    uint64_t offset = next_field(stream);
    llvm_string blob = stream->blob;
    if (offset > blob.length || count > 2 * offset)
        bitstream_fail(stream, "the metadata strings are damaged");
    bitstream lengths = {.input = {blob.text, (size_t)offset}};
    for (; count; count--) {
        uint64_t length = bitstream_variable(&lengths, 6);
        if (length > blob.length - offset)
            bitstream_fail(stream, "the metadata strings are damaged");
        PUSH(stream->arena, table->nodes,
             (ir_metadata){.kind = METADATA_STRING, .count = (uint32_t)length, .text = blob.text + offset});
        offset += length;
    }
}

/* `bias` is 1 where 0 stands for null. */
static ir_metadata read_tuple(bitstream *stream, uint32_t bias)
{
    uint32_t count = fields_left(stream);
    uint32_t *items = NEW_UNSET(stream->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = (uint32_t)next_field(stream) - bias;
    return (ir_metadata){.kind = METADATA_TUPLE, .count = count, .items = items};
}

/* From LLVM 21 on, a type's size and offset are references, as a bit of its first field says.  Such a description is
 * marked in its `style` until the integers are known. */
static bool has_indirect_size(ir_metadata_kind kind, uint64_t first_field)
{
    return kind == METADATA_COMPOSITE_TYPE ? first_field & 4 : first_field & 2;
}

static bool is_sized(ir_metadata_kind kind)
{
    return kind >= METADATA_BASIC_TYPE && kind <= METADATA_COMPOSITE_TYPE;
}

static ir_metadata read_description(bitstream *stream, ir_metadata_kind kind)
{
    ir_description *description = llvm_new_description(stream->arena);
    uint64_t first = next_field(stream);
    for (const llvm_field *field = llvm_description_kinds[kind].fields; *field->name; field++) {
        if (field->position && field->position < stream->fields.count)
            llvm_set_field(description, field,
                           stream->fields.items[field->position] - (field->form == FIELD_REFERENCE));
    }
    if (is_sized(kind))
        description->style = has_indirect_size(kind, first);
    if (kind == METADATA_ENUMERATOR || kind == METADATA_NAMESPACE)
        description->style = first >> 1 & 1;
    if (kind == METADATA_ENUMERATOR) {
        uint64_t width = next_field(stream);
        uint64_t bits = (uint64_t)decode_signed(description->constant);
        description->constant =
            description->style || !width || width > 64 ? bits : (uint64_t)sign_extend(bits, (unsigned)width);
    }
    return (ir_metadata){.kind = kind, .description = description};
}

static ir_metadata read_expression(bitstream *stream)
{
    next_field(stream);
    uint32_t count = fields_left(stream);
    const uint64_t *operations = arena_copy(stream->arena, stream->fields.items + 1, count * sizeof *operations);
    return (ir_metadata){.kind = METADATA_EXPRESSION, .count = count, .operations = operations};
}

static void read_record(bitstream *stream, llvm_metadata_table *table)
{
    ir_metadata node = {.kind = METADATA_OTHER};
    switch (stream->code) {
    case CODE_KIND:
    case CODE_INDEX_OFFSET:
    case CODE_INDEX: return;
    case CODE_STRINGS: read_strings(stream, table); return;
    case CODE_OLD_STRING:
        node = (ir_metadata){.kind = METADATA_STRING, .count = fields_left(stream)};
        node.text = next_string(stream, stream->arena, node.count).text;
        break;
    case CODE_VALUE:
        next_field(stream);
        node = (ir_metadata){.kind = METADATA_VALUE, .number = next_index(stream)};
        break;
    case CODE_TUPLE:
    case CODE_DISTINCT_TUPLE: node = read_tuple(stream, 1); break;
    case CODE_EXPRESSION: node = read_expression(stream); break;
#define KIND(id, name, code, fields)                                                                                   \
    case code: node = read_description(stream, METADATA_##id); break;
#include "llvm/metadata/descriptions.def"
#undef KIND
    default: break;
    }
    PUSH(stream->arena, table->nodes, node);
}

static uint64_t integer_at(const llvm_metadata_table *table, uint64_t id)
{
    const ir_metadata *node = llvm_metadata_at(table, id);
    return node->kind == METADATA_INTEGER ? (uint64_t)node->number : 0;
}

static void find_integers(const bitcode_body *body, llvm_metadata_table *table)
{
    FOR_EACH (ir_metadata, node, table->nodes) {
        if (node->kind == METADATA_VALUE &&
            bitcode_number_of(bitcode_constant_at(body, (uint64_t)node->number), &node->number))
            node->kind = METADATA_INTEGER;
    }
    FOR_EACH (ir_metadata, node, table->nodes) {
        if (is_sized(node->kind) && node->description->style) {
            node->description->size = integer_at(table, node->description->size - 1);
            node->description->offset = integer_at(table, node->description->offset - 1);
            node->description->style = 0;
        }
    }
}

/* Branch weights begin with their name, and the mark of an invariant load is an empty tuple. */
static bool has_useful_nodes(const llvm_metadata_table *table)
{
    FOR_EACH (const ir_metadata, node, table->nodes) {
        if ((node->kind == METADATA_TUPLE && !node->count) ||
            llvm_string_is(llvm_metadata_string(node), "branch_weights"))
            return true;
    }
    return false;
}

static void apply_named_metadata(const bitcode_module *module)
{
    FOR_EACH (const bitcode_named_metadata, named, module->named_metadata)
        llvm_named_metadata(module->reader, &module->metadata, named->name, &named->tuple);
}

void bitcode_read_module_metadata(bitcode_module *module, bitstream *stream)
{
    llvm_string name = {"", 0};
    while (bitstream_next_record(stream)) {
        if (stream->code == CODE_NAME)
            name = next_string(stream, stream->arena, fields_left(stream));
        else if (stream->code == CODE_NAMED_TUPLE)
            PUSH(stream->arena, module->named_metadata, (bitcode_named_metadata){name, read_tuple(stream, 0)});
        else if (stream->code == CODE_GLOBAL_ATTACHMENT)
            PUSH(stream->arena, module->global_attachments, read_tuple(stream, 0));
        else
            read_record(stream, &module->metadata);
    }
    apply_named_metadata(module);
}

/* The items are the global, then pairs of a kind and a node. */
static void attach_to_global(const bitcode_module *module, const ir_metadata *attachment)
{
    const uint32_t *items = attachment->items;
    for (uint32_t i = 1; i + 1 < attachment->count && items[0] < module->globals.count; i += 2) {
        const ir_symbol *facts = &module->globals.items[items[0]].global.facts;
        llvm_site site = module->reader->site;
        site.name = facts->name;
        if (facts->is_defined)
            check_kind(module, &site, items[i]);
        if (items[i] == module->debug_kind)
            llvm_describe_global(module->reader, &module->globals.items[items[0]].global, items[i + 1]);
    }
}

void bitcode_resolve_module_metadata(bitcode_module *module)
{
    find_integers(&(bitcode_body){.module = module}, &module->metadata);
    apply_named_metadata(module);
    const ir_module *ir = module->reader->module;
    module->needs_attachments =
        ir->is_for_optimiser || module->reader->has_units || has_useful_nodes(&module->metadata);
    FOR_EACH (const ir_metadata, attachment, module->global_attachments)
        attach_to_global(module, attachment);
}

void bitcode_need_metadata(bitcode_body *body)
{
    if (!body->metadata_block.end)
        return;
    llvm_builder *builder = &body->builder;
    bitstream stream = bitstream_enter(&body->module->file, &builder->site, body->metadata_arena, body->metadata_block);
    body->metadata_block.end = 0;
    while (bitstream_next_record(&stream))
        read_record(&stream, &body->metadata);
    find_integers(body, &body->metadata);
}

static void attach(bitcode_body *body, ir_value value, uint64_t kind, uint64_t id)
{
    llvm_builder *builder = &body->builder;
    if (kind == body->module->alias_kind) {
        llvm_attach_alias_tag(builder, value, (uint32_t)id);
    } else if (kind == body->module->range_kind) {
        llvm_attach_range(builder, value, llvm_metadata_at(builder->metadata, id));
    } else if (kind == body->module->profile_kind) {
        llvm_attach_profile(builder, value, llvm_metadata_at(builder->metadata, id));
    } else if (kind == body->module->invariant_kind && ir_node_at(&builder->function, value)->op == IR_LOAD) {
        ir_node_at(&builder->function, value)->flags |= IR_INVARIANT;
    }
}

static void attach_to_function(bitcode_body *body, bitstream *stream)
{
    while (fields_left(stream)) {
        uint64_t kind = next_field(stream);
        uint32_t id = next_index(stream);
        check_kind(body->module, &body->builder.site, kind);
        if (kind == body->module->debug_kind)
            body->builder.function.subprogram = id;
    }
}

void bitcode_read_attachments(bitcode_body *body, bitstream_block block)
{
    bitcode_need_metadata(body);
    bool is_needed = body->module->needs_attachments || has_useful_nodes(&body->metadata);
    bitstream stream = bitstream_enter(&body->module->file, &body->builder.site, body->builder.scratch, block);
    while (bitstream_next_record(&stream)) {
        /* Without an instruction's number, the pairs are the function's own.  They come first. */
        if (stream.fields.count % 2 == 0) {
            attach_to_function(body, &stream);
            continue;
        }
        /* Most of the others are for alias analysis, and they are a fifth of a body. */
        if (!is_needed)
            return;
        uint64_t instruction = next_field(&stream);
        if (instruction >= body->instructions.count)
            bitstream_fail(&stream, "metadata is attached to an instruction that does not exist");
        ir_value value = body->instructions.items[instruction];
        while (value != NONE && fields_left(&stream)) {
            uint64_t kind = next_field(&stream);
            attach(body, value, kind, next_field(&stream));
        }
    }
}
