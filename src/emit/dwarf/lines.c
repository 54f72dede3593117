/* Writes the line table, .debug_line.  It goes through the stream like other data, so assembly text needs no .loc
 * directives. */
#include "emit/dwarf/writer.h"

enum { ADVANCE_PC = 2, ADVANCE_LINE, SET_FILE, SET_COLUMN, NEGATE_STATEMENT, SET_PROLOGUE_END = 10 };
enum { END_SEQUENCE = 1, SET_ADDRESS };
enum { INSTRUCTION_UNIT = 2, LINE_BASE = -3, LINE_RANGE = 12, FIRST_SPECIAL = 13 };

static const char *text_of(const dwarf_writer *writer, uint32_t node)
{
    ir_metadata string = ir_metadata_as(writer->info, node, METADATA_STRING);
    return arena_string(writer->arena, string.text, string.count);
}

static const char *unit_directory(const dwarf_writer *writer)
{
    const ir_description *file = ir_metadata_as(writer->info, writer->unit->file, METADATA_FILE).description;
    return text_of(writer, file ? file->directory : NONE);
}

/* A path is absolute, or relative to the directory of the unit. */
static const char *path_of(const dwarf_writer *writer, const ir_description *file)
{
    const char *name = text_of(writer, file ? file->name : NONE);
    const char *directory = text_of(writer, file ? file->directory : NONE);
    if (!*name)
        return "<unknown>";
    const char *path = *name == '/' || !*directory ? name : arena_printf(writer->arena, "%s/%s", directory, name);
    const char *home = unit_directory(writer);
    size_t length = strlen(home);
    return length && strncmp(path, home, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

uint32_t dwarf_file(dwarf_writer *writer, uint32_t node)
{
    const ir_description *file = ir_metadata_as(writer->info, node, METADATA_FILE).description;
    if (file && dwarf_node_at(writer, node)->file != NONE)
        return dwarf_node_at(writer, node)->file;
    const char *path = path_of(writer, file);
    name_entry *entry = name_map_entry(&writer->file_numbers, writer->arena, path, strlen(path));
    if (entry->value == NONE) {
        entry->value = writer->files.count + (writer->version < 5);
        PUSH(writer->arena, writer->files, path);
    }
    if (file)
        dwarf_node_at(writer, node)->file = entry->value;
    return entry->value;
}

static void put_text(buffer *out, const char *text)
{
    buffer_append(out, text, strlen(text) + 1);
}

static void put_files(const dwarf_writer *writer, buffer *out)
{
    enum { PATH = 1, DIRECTORY_INDEX = 2 };
    if (writer->version >= 5) {
        buffer_append(out, (uint8_t[]){1, PATH, DW_FORM_string, 1}, 4);
        put_text(out, unit_directory(writer));
        buffer_append(out, (uint8_t[]){2, PATH, DW_FORM_string, DIRECTORY_INDEX, DW_FORM_udata}, 5);
        buffer_uleb128(out, writer->files.count);
    } else {
        buffer_byte(out, 0);
    }
    /* After a name comes its directory, and before version 5 also its time and size. */
    for (uint32_t i = 0; i < writer->files.count; i++) {
        put_text(out, writer->files.items[i]);
        buffer_fill(out, 0, writer->version >= 5 ? 1 : 3);
    }
    if (writer->version < 5)
        buffer_byte(out, 0);
}

static void put_header(dwarf_writer *writer)
{
    static const uint8_t operand_counts[FIRST_SPECIAL - 1] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    buffer *out = &writer->lines.bytes;
    dwarf_put_header(writer, &writer->lines);
    if (writer->version >= 5)
        buffer_append(out, (uint8_t[]){(uint8_t)writer->address_size, 0}, 2);
    dwarf_put_integer(writer, &writer->lines, 0, DWARF_OFFSET_SIZE);
    size_t start = out->size;
    buffer_append(out, (uint8_t[]){INSTRUCTION_UNIT, 1, true, (uint8_t)LINE_BASE, LINE_RANGE, FIRST_SPECIAL}, 6);
    buffer_append(out, operand_counts, sizeof operand_counts);
    put_files(writer, out);
    store_integer(out->data + start - DWARF_OFFSET_SIZE, out->size - start, DWARF_OFFSET_SIZE, writer->big_endian);
}

static void put_change(buffer *out, uint8_t opcode, uint64_t operand)
{
    buffer_byte(out, opcode);
    buffer_uleb128(out, operand);
}

/* `last` has the file's number, where the row has its node. */
static void put_row(dwarf_writer *writer, debug_row *last, debug_row row)
{
    buffer *out = &writer->lines.bytes;
    row.file = dwarf_file(writer, row.file);
    if (row.file != last->file)
        put_change(out, SET_FILE, row.file);
    if (row.column != last->column)
        put_change(out, SET_COLUMN, row.column);
    if (row.is_statement != last->is_statement)
        buffer_byte(out, NEGATE_STATEMENT);
    if (row.ends_prologue)
        buffer_byte(out, SET_PROLOGUE_END);
    int64_t lines = (int64_t)row.line - last->line;
    if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
        buffer_byte(out, ADVANCE_LINE);
        buffer_sleb128(out, lines);
        lines = 0;
    }
    uint64_t units = (row.offset - last->offset) / INSTRUCTION_UNIT;
    uint64_t special = (uint64_t)(lines - LINE_BASE) + FIRST_SPECIAL;
    if (special + LINE_RANGE * units > UINT8_MAX)
        put_change(out, ADVANCE_PC, units);
    else
        special += LINE_RANGE * units;
    buffer_byte(out, (uint8_t)special);
    *last = row;
}

static void set_address(dwarf_writer *writer, const placed_function *function, uint32_t offset)
{
    buffer_append(&writer->lines.bytes, (uint8_t[]){0, (uint8_t)(1 + writer->address_size), SET_ADDRESS}, 3);
    dwarf_put_hole(writer, &writer->lines, dwarf_address(writer, function, offset), writer->address_size);
}

static void put_sequence(dwarf_writer *writer, const placed_function *function)
{
    const debug_function *debug = function->code->debug;
    debug_row last = {.file = 1, .line = 1, .is_statement = true};
    uint32_t anchor = 0;
    set_address(writer, function, 0);
    for (uint32_t i = 0; i <= debug->rows.count; i++) {
        uint32_t offset = i < debug->rows.count ? debug->rows.items[i].offset : debug->size;
        uint32_t passed = anchor;
        while (anchor < debug->anchors.count && debug->anchors.items[anchor] <= offset)
            anchor++;
        if (anchor != passed)
            set_address(writer, function, last.offset = offset);
        if (i < debug->rows.count)
            put_row(writer, &last, debug->rows.items[i]);
    }
    put_change(&writer->lines.bytes, ADVANCE_PC, (debug->size - last.offset) / INSTRUCTION_UNIT);
    buffer_append(&writer->lines.bytes, (uint8_t[]){0, 1, END_SEQUENCE}, 3);
}

void dwarf_write_lines(dwarf_writer *writer)
{
    FOR_EACH (const placed_function, function, writer->functions) {
        for (uint32_t i = 0; i < function->code->debug->rows.count; i++)
            dwarf_file(writer, function->code->debug->rows.items[i].file);
    }
    put_header(writer);
    FOR_EACH (const placed_function, function, writer->functions)
        put_sequence(writer, function);
    dwarf_flush(writer, &writer->lines, ".debug_line", true);
}
