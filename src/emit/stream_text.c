/* The stream that writes assembly text, in the syntax of GNU as. */
#include <inttypes.h>

#include "emit/stream.h"
#include "emit/syntax.h"

enum { BYTES_PER_LINE = 64 };

static void put_label(const stream *stream, buffer *out, uint32_t label)
{
    ir_put_name(out, "", obj_symbol_at(stream->object, label)->name);
}

static void start_directive(const stream *stream, const char *directive, uint32_t label)
{
    buffer_printf(stream->text, "\t%s\t", directive);
    put_label(stream, stream->text, label);
}

static void put_directive(const stream *stream, const char *directive, uint32_t label, const char *rest)
{
    start_directive(stream, directive, label);
    buffer_text(stream->text, rest);
    buffer_byte(stream->text, '\n');
}

static const char *section_type_name(uint32_t type)
{
    switch (type) {
    case SECTION_NOBITS: return "nobits";
    case SECTION_NOTE: return "note";
    case SECTION_INIT_ARRAY: return "init_array";
    case SECTION_FINI_ARRAY: return "fini_array";
    case SECTION_PREINIT_ARRAY: return "preinit_array";
    case SECTION_MIPS_DWARF: return "0x7000001e";
    default: return "progbits";
    }
}

static void enter(stream *stream)
{
    static const struct {
        uint32_t flag;
        char letter;
    } letters[] = {{SECTION_ALLOC, 'a'},   {SECTION_WRITE, 'w'}, {SECTION_EXECUTE, 'x'}, {SECTION_MERGE, 'M'},
                   {SECTION_STRINGS, 'S'}, {SECTION_TLS, 'T'},   {SECTION_RETAIN, 'R'}};
    buffer *out = stream->text;
    const obj_section *section = obj_section_at(stream->object, stream->section);
    buffer_text(out, "\n\t.section\t");
    ir_put_name(out, "", section->name);
    buffer_text(out, ",\"");
    for (size_t i = 0; i < COUNT_OF(letters); i++) {
        if (section->flags & letters[i].flag)
            buffer_byte(out, (uint8_t)letters[i].letter);
    }
    buffer_text(out, section->linked_to == NONE ? "" : "o");
    buffer_printf(out, "%s\",@%s", section->group == NONE ? "" : "G", section_type_name(section->type));
    if (section->flags & SECTION_MERGE)
        buffer_printf(out, ",%u", section->entry_size);
    if (section->linked_to != NONE) {
        buffer_byte(out, ',');
        ir_put_name(out, "", obj_section_at(stream->object, section->linked_to)->name);
    }
    if (section->group != NONE) {
        const obj_group *group = &stream->object->groups.items[section->group];
        buffer_byte(out, ',');
        put_label(stream, out, group->signature);
        buffer_text(out, group->comdat ? ",comdat" : "");
    }
    buffer_byte(out, '\n');
}

static void align(stream *stream, uint64_t alignment)
{
    if (alignment > 1)
        buffer_printf(stream->text, "\t.p2align\t%u\n", trailing_zeros(alignment));
}

static void define(stream *stream, uint32_t label)
{
    put_label(stream, stream->text, label);
    buffer_text(stream->text, ":\n");
}

static void describe(stream *stream, uint32_t label)
{
    const obj_symbol *symbol = obj_symbol_at(stream->object, label);
    bool is_defined = ir_symbol_at(stream->module, label)->is_defined;
    if (symbol->binding == BIND_WEAK || (symbol->binding == BIND_GLOBAL && is_defined))
        put_directive(stream, symbol->binding == BIND_WEAK ? ".weak" : ".globl", label, "");
    if (symbol->visibility != VISIBLE_DEFAULT)
        put_directive(stream, symbol->visibility == VISIBLE_HIDDEN ? ".hidden" : ".protected", label, "");
    if (!is_defined || symbol->temporary)
        return;
    put_directive(stream, ".type", label, symbol->type == SYMBOL_FUNCTION ? ", @function" : ", @object");
    if (symbol->type != SYMBOL_FUNCTION) {
        start_directive(stream, ".size", label);
        buffer_printf(stream->text, ", %" PRIu64 "\n", symbol->size);
    }
}

static void common(stream *stream, uint32_t label)
{
    const obj_symbol *symbol = obj_symbol_at(stream->object, label);
    start_directive(stream, ".comm", label);
    buffer_printf(stream->text, ", %" PRIu64 ", %" PRIu64 "\n", symbol->size, symbol->value);
}

static void alias(stream *stream, uint32_t label, uint32_t target, int64_t offset)
{
    start_directive(stream, ".equ", label);
    buffer_text(stream->text, ", ");
    put_label(stream, stream->text, target);
    emit_put_addend(stream->text, offset);
    buffer_byte(stream->text, '\n');
}

static void put_bytes(stream *stream, const uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += BYTES_PER_LINE) {
        size_t count = MIN(size - done, BYTES_PER_LINE);
        bool is_terminated = bytes[done + count - 1] == 0;
        buffer_text(stream->text, is_terminated ? "\t.asciz\t" : "\t.ascii\t");
        emit_put_string(stream->text, bytes + done, count - is_terminated);
        buffer_byte(stream->text, '\n');
    }
}

static void put_zeros(stream *stream, uint64_t size)
{
    buffer_printf(stream->text, "\t.space\t%" PRIu64 "\n", size);
}

static void put_expression(const stream *stream, buffer *out, stream_value value)
{
    if (value.label == NONE)
        buffer_decimal(out, value.addend);
    else
        put_label(stream, out, value.label);
    if (value.base != NONE) {
        buffer_byte(out, '-');
        put_label(stream, out, value.base);
    }
    emit_put_addend(out, value.label == NONE ? 0 : value.addend);
}

static const char *data_directive(reloc_type type, unsigned size)
{
    switch (type) {
    case RELOC_GPREL32: return "\t.gpword\t";
    case RELOC_TLS_DTPREL32: return "\t.dtprelword\t";
    case RELOC_TLS_DTPREL64: return "\t.dtpreldword\t";
    default: return size == 1 ? "\t.byte\t" : size == 2 ? "\t.2byte\t" : size == 4 ? "\t.4byte\t" : "\t.8byte\t";
    }
}

static void put_value(stream *stream, stream_value value, unsigned size)
{
    buffer_text(stream->text, data_directive(value.type, size));
    put_expression(stream, stream->text, value);
    buffer_text(stream->text, value.type == RELOC_PC32 ? "-.\n" : "\n");
}

static void tie(stream *stream, uint32_t from, uint32_t to)
{
    start_directive(stream, ".reloc", from);
    buffer_text(stream->text, ", R_MIPS_NONE, ");
    put_label(stream, stream->text, to);
    buffer_byte(stream->text, '\n');
}

static void put_instruction(stream *stream, isa_op op, const int64_t *values, const stream_value *symbolic)
{
    buffer operand = {.arena = stream->object->arena};
    if (symbolic) {
        const char *operator_name = obj_reloc_table[symbolic->type].operator_name;
        if (operator_name)
            buffer_printf(&operand, "%%%s(", operator_name);
        put_expression(stream, &operand, *symbolic);
        buffer_text(&operand, operator_name ? ")" : "");
    }
    buffer_byte(stream->text, '\t');
    isa_print(stream->text, op, values, symbolic ? buffer_string(&operand) : NULL, NULL);
    buffer_byte(stream->text, '\n');
}

void stream_print_function(const stream *stream, buffer *out, const emit_code *code, const uint32_t *destinations)
{
    size_t done = 0;
    for (uint32_t i = 0; i < code->near_calls.count; i++) {
        size_t position = code->near_calls.items[i].position;
        buffer_append(out, code->contents + done, position - done);
        put_label(stream, out, destinations[i]);
        buffer_text(out, "\t# ");
        put_label(stream, out, code->near_calls.items[i].callee);
        done = position;
    }
    buffer_append(out, code->contents + done, code->length - done);
    buffer_text(out, "\t.size\t");
    put_label(stream, out, code->symbol);
    buffer_text(out, ", .-");
    emit_put_mark(out, code->symbol, MARK_START);
    /* In compressed code, that label has the mode bit. */
    bool is_compressed = obj_symbol_at(stream->object, code->symbol)->encoding != ENCODING_STANDARD;
    buffer_text(out, is_compressed ? "+1\n\n" : "\n\n");
}

static void put_function(stream *stream, const emit_code *code, const uint32_t *destinations)
{
    stream_print_function(stream, stream->text, code, destinations);
}

const stream_methods stream_text_methods = {.enter = enter,
                                            .align = align,
                                            .define = define,
                                            .describe = describe,
                                            .common = common,
                                            .alias = alias,
                                            .bytes = put_bytes,
                                            .zeros = put_zeros,
                                            .value = put_value,
                                            .tie = tie,
                                            .instruction = put_instruction,
                                            .function = put_function};
