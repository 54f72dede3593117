/* Encodes a line table as a DWARF line-number program, in versions 2 to 5, choosing the same opcodes as GNU as. */
#include "mc/lines.h"

#include "mc/fixup.h"

enum {
    OP_EXTENDED,
    OP_COPY,
    OP_ADVANCE_PC,
    OP_ADVANCE_LINE,
    OP_SET_FILE,
    OP_SET_COLUMN,
    OP_NEGATE_STATEMENT,
    OP_SET_BASIC_BLOCK,
    OP_CONST_ADD_PC,
    OP_FIXED_ADVANCE_PC,
    OP_SET_PROLOGUE_END,
    OP_SET_EPILOGUE_BEGIN,
    OP_SET_ISA,
    OP_FIRST_SPECIAL,
};

enum { EXTENDED_END_SEQUENCE = 1, EXTENDED_SET_ADDRESS = 2, EXTENDED_SET_DISCRIMINATOR = 4 };
enum { CONTENT_PATH = 1, CONTENT_DIRECTORY = 2, CONTENT_MD5 = 5 };
enum { FORM_UDATA = 0x0f, FORM_DATA16 = 0x1e, FORM_LINE_STRP = 0x1f };
enum { LINE_BASE = -5, LINE_RANGE = 14, MD5_SIZE = 16 };

typedef struct line_writer {
    obj_file *object;
    const mc_line_table *table;
    uint32_t section;
    buffer *out;
    unsigned opcode_base;
} line_writer;

static uint32_t string_section_named(obj_file *object, const char *name)
{
    uint32_t index = obj_section_named(object, name);
    obj_section *strings = obj_section_at(object, index);
    strings->flags |= SECTION_MERGE | SECTION_STRINGS;
    strings->entry_size = 1;
    return index;
}

void mc_append_string_reference(obj_file *object, uint32_t section, const char *string_section, const char *text)
{
    obj_section *strings = obj_section_at(object, string_section_named(object, string_section));
    mc_append_reference(object, section, RELOC_32, strings->symbol, (int64_t)strings->data.size);
    buffer_append(&strings->data, text, strlen(text) + 1);
}

static void put_old_names(const line_writer *writer)
{
    const mc_line_table *table = writer->table;
    buffer *out = writer->out;
    for (uint32_t i = 1; i < table->directory_count; i++)
        buffer_append(out, table->directories[i], strlen(table->directories[i]) + 1);
    buffer_byte(out, 0);
    for (uint32_t i = 1; i < table->file_count; i++) {
        buffer_append(out, table->files[i].name, strlen(table->files[i].name) + 1);
        buffer_uleb128(out, table->files[i].directory);
        buffer_fill(out, 0, 2); /* no time and no size */
    }
    buffer_byte(out, 0);
}

static void put_names(const line_writer *writer)
{
    static const uint8_t directory_format[] = {1, CONTENT_PATH, FORM_LINE_STRP};
    static const uint8_t file_format[] = {CONTENT_PATH, FORM_LINE_STRP, CONTENT_DIRECTORY,
                                          FORM_UDATA,   CONTENT_MD5,    FORM_DATA16};
    static const uint8_t no_md5[MD5_SIZE];
    const mc_line_table *table = writer->table;
    buffer *out = writer->out;
    buffer_append(out, directory_format, sizeof directory_format);
    buffer_uleb128(out, table->directory_count);
    for (uint32_t i = 0; i < table->directory_count; i++)
        mc_append_string_reference(writer->object, writer->section, ".debug_line_str", table->directories[i]);

    bool has_md5 = false;
    for (uint32_t i = 0; i < table->file_count; i++)
        has_md5 |= table->files[i].md5 != NULL;
    buffer_byte(out, has_md5 ? 3 : 2);
    buffer_append(out, file_format, has_md5 ? 6 : 4);
    buffer_uleb128(out, table->file_count);
    for (uint32_t i = 0; i < table->file_count; i++) {
        const mc_source_file *file = &table->files[i];
        mc_append_string_reference(writer->object, writer->section, ".debug_line_str", file->name);
        buffer_uleb128(out, file->directory);
        if (has_md5)
            buffer_append(out, file->md5 ? file->md5 : no_md5, MD5_SIZE);
    }
}

static size_t begin_length(const line_writer *writer)
{
    buffer_fill(writer->out, 0, 4);
    return writer->out->size;
}

static void end_length(const line_writer *writer, size_t start)
{
    store_integer(writer->out->data + start - 4, writer->out->size - start, 4, writer->object->big_endian);
}

static void put_header(const line_writer *writer)
{
    static const uint8_t operand_counts[OP_FIRST_SPECIAL - 1] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    unsigned version = writer->table->version;
    buffer *out = writer->out;
    buffer_integer(out, version, 2, writer->object->big_endian);
    if (version >= 5) {
        buffer_byte(out, (uint8_t)obj_address_size(writer->object));
        buffer_byte(out, 0); /* no segment selector */
    }
    size_t start = begin_length(writer);
    buffer_fill(out, 1, version >= 4 ? 3 : 2); /* the unit of addresses, operations per instruction, is_stmt */
    buffer_byte(out, (uint8_t)LINE_BASE);
    buffer_byte(out, LINE_RANGE);
    buffer_byte(out, (uint8_t)writer->opcode_base);
    buffer_append(out, operand_counts, writer->opcode_base - 1);
    if (version >= 5)
        put_names(writer);
    else
        put_old_names(writer);
    end_length(writer, start);
}

static void put_extended(buffer *out, uint8_t operation, unsigned operand_size)
{
    buffer_byte(out, OP_EXTENDED);
    buffer_byte(out, (uint8_t)(1 + operand_size));
    buffer_byte(out, operation);
}

static void put_address(const line_writer *writer, uint32_t section, uint64_t offset)
{
    obj_file *object = writer->object;
    unsigned size = obj_address_size(object);
    put_extended(writer->out, EXTENDED_SET_ADDRESS, size);
    mc_append_reference(object, writer->section, mc_absolute_type(size), obj_section_at(object, section)->symbol,
                        (int64_t)offset);
}

static void put_with_operand(buffer *out, uint8_t operation, uint64_t operand)
{
    buffer_byte(out, operation);
    buffer_uleb128(out, operand);
}

static void put_line_advance(buffer *out, int64_t lines)
{
    buffer_byte(out, OP_ADVANCE_LINE);
    buffer_sleb128(out, lines);
}

/* What OP_CONST_ADD_PC adds. */
static uint64_t constant_advance(const line_writer *writer)
{
    return (UINT8_MAX - writer->opcode_base) / LINE_RANGE;
}

/* Advances the line and the address, and adds a row. */
static void put_row(const line_writer *writer, int64_t lines, uint64_t bytes)
{
    buffer *out = writer->out;
    bool is_far = lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE;
    if (is_far) {
        put_line_advance(out, lines);
        lines = 0;
    }
    uint64_t special = (uint64_t)(lines - LINE_BASE) + writer->opcode_base;
    if (!lines && !bytes) {
        buffer_byte(out, OP_COPY);
    } else if (special + bytes * LINE_RANGE <= UINT8_MAX) {
        buffer_byte(out, (uint8_t)(special + bytes * LINE_RANGE));
    } else if (special + (bytes - constant_advance(writer)) * LINE_RANGE <= UINT8_MAX) {
        buffer_byte(out, OP_CONST_ADD_PC);
        buffer_byte(out, (uint8_t)(special + (bytes - constant_advance(writer)) * LINE_RANGE));
    } else {
        put_with_operand(out, OP_ADVANCE_PC, bytes);
        buffer_byte(out, is_far ? OP_COPY : (uint8_t)special);
    }
}

static void put_changes(buffer *out, const mc_line *previous, const mc_line *row)
{
    if (row->file != previous->file)
        put_with_operand(out, OP_SET_FILE, row->file);
    if (row->column != previous->column)
        put_with_operand(out, OP_SET_COLUMN, row->column);
    if (row->discriminator) {
        put_extended(out, EXTENDED_SET_DISCRIMINATOR, (64 - leading_zeros(row->discriminator) + 6) / 7);
        buffer_uleb128(out, row->discriminator);
    }
    if (row->isa != previous->isa)
        put_with_operand(out, OP_SET_ISA, row->isa);
    if ((row->flags ^ previous->flags) & LINE_IS_STATEMENT)
        buffer_byte(out, OP_NEGATE_STATEMENT);
    if (row->flags & LINE_BASIC_BLOCK)
        buffer_byte(out, OP_SET_BASIC_BLOCK);
    if (row->flags & LINE_PROLOGUE_END)
        buffer_byte(out, OP_SET_PROLOGUE_END);
    if (row->flags & LINE_EPILOGUE_BEGIN)
        buffer_byte(out, OP_SET_EPILOGUE_BEGIN);
}

static void put_sequence_end(const line_writer *writer, const mc_line_sequence *sequence, uint64_t address)
{
    uint64_t end = MAX(sequence->end, address);
    if (end - address == constant_advance(writer))
        buffer_byte(writer->out, OP_CONST_ADD_PC);
    else if (end != address)
        put_with_operand(writer->out, OP_ADVANCE_PC, end - address);
    put_extended(writer->out, EXTENDED_END_SEQUENCE, 0);
}

static void put_sequence(const line_writer *writer, const mc_line_sequence *sequence)
{
    static const mc_line initial = {.file = 1, .line = 1, .flags = LINE_IS_STATEMENT};
    const mc_line *previous = &initial;
    uint64_t previous_address = 0;
    for (uint32_t i = 0; i < sequence->row_count; i++) {
        const mc_line *row = &sequence->rows[i];
        uint64_t address = (uint64_t)row->offset + ((row->flags & LINE_ODD_ADDRESS) != 0);
        int64_t lines = (int64_t)row->line - previous->line;
        put_changes(writer->out, previous, row);
        if (!i || address < previous_address || row->flags & LINE_SETS_ADDRESS ||
            (row->flags & LINE_RESETS_VIEW && address == previous_address)) {
            put_address(writer, sequence->section, address);
            put_row(writer, lines, 0);
        } else {
            put_row(writer, lines, address - previous_address);
        }
        previous = row;
        previous_address = address;
    }
    put_sequence_end(writer, sequence, previous_address);
}

void mc_write_lines(obj_file *object, const mc_line_table *table)
{
    line_writer writer = {object, table, obj_section_named(object, ".debug_line"), NULL,
                          table->version == 2 ? OP_SET_PROLOGUE_END : OP_FIRST_SPECIAL};
    if (table->version >= 5)
        string_section_named(object, ".debug_line_str");
    writer.out = &obj_section_at(object, writer.section)->data;
    size_t start = begin_length(&writer);
    put_header(&writer);
    for (uint32_t i = 0; i < table->sequence_count; i++) {
        if (table->sequences[i].row_count)
            put_sequence(&writer, &table->sequences[i]);
    }
    end_length(&writer, start);
}
