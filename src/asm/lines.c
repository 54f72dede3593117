/* The line table: from .file and .loc, or with -g from the assembly text's own lines. */
#include <limits.h>
#include <unistd.h>

#include "asm/debug.h"
#include "asm/instruction.h"

enum { FILE_NUMBER_LIMIT = 1 << 20, MD5_SIZE = 16, DEFAULT_VERSION = 3 };

typedef struct row {
    mc_line line;
    asm_place place;
    asm_symbol *view; /* or NULL */
    bool has_view;
} row;

struct asm_lines {
    VECTOR(row) rows;
    uint32_t unmoved; /* the first row that no instruction has followed */
    row next;
    bool is_due; /* a .loc waits for its instruction */
    bool has_views;
    VECTOR(mc_source_file) files;
    VECTOR(const char *) directories;
    name_map directory_numbers, file_numbers;
    asm_position last_position;
};

void asm_start_lines(assembler *as)
{
    if (as->lines)
        return;
    as->lines = NEW(as->arena, struct asm_lines);
    as->lines->next.line = (mc_line){.file = 1, .line = 1, .flags = LINE_IS_STATEMENT};
    PUSH(as->arena, as->lines->directories, NULL);
    PUSH(as->arena, as->lines->files, (mc_source_file){0});
}

static const char *remap(assembler *as, const char *path)
{
    for (uint32_t i = as->options.prefix_maps.count; i-- > 0;) {
        const char *map = as->options.prefix_maps.items[i];
        const char *separator = strchr(map, '=');
        if (strncmp(path, map, (size_t)(separator - map)) == 0)
            return arena_printf(as->arena, "%s%s", separator + 1, path + (separator - map));
    }
    return path;
}

static void set_main_directory(assembler *as, const char *name)
{
    struct asm_lines *lines = as->lines;
    lines->directories.items[0] = remap(as, name);
    name_entry *entry = name_map_entry(&lines->directory_numbers, as->arena, name, strlen(name));
    entry->value = entry->value == NONE ? 0 : entry->value;
}

static uint32_t directory_number(assembler *as, const char *name, size_t length)
{
    struct asm_lines *lines = as->lines;
    length -= length > 1 && name[length - 1] == '/';
    if (!length)
        return 0;
    name_entry *entry = name_map_entry(&lines->directory_numbers, as->arena, name, length);
    if (entry->value == NONE) {
        entry->value = lines->directories.count;
        const char *directory = remap(as, arena_string(as->arena, name, length));
        PUSH(as->arena, lines->directories, directory);
    }
    return entry->value;
}

static mc_source_file split_path(assembler *as, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return (mc_source_file){.name = path};
    return (mc_source_file){slash + 1, directory_number(as, path, (size_t)(slash - path)), NULL};
}

static const uint8_t *read_md5(assembler *as)
{
    const char *start = as->at;
    uint64_t halves[2];
    if (!asm_name_is(asm_read_word(as), "md5") || !asm_is(asm_peek(as), CHARACTER_DIGIT))
        asm_fail(as, start, "expected 'md5' and a number");
    asm_read_literal(as, halves);
    uint8_t *bytes = NEW_UNSET(as->arena, uint8_t, MD5_SIZE);
    store_integer(bytes, halves[1], 8, true);
    store_integer(bytes + 8, halves[0], 8, true);
    return bytes;
}

static void add_file_symbol(assembler *as, const char *name)
{
    obj_symbol *symbol = obj_symbol_at(as->object, obj_add_symbol(as->object, name, strlen(name)));
    symbol->type = SYMBOL_FILE;
    symbol->section = OBJ_ABSOLUTE;
    as->has_file_symbol = true;
}

static mc_source_file read_source_file(assembler *as, uint32_t number)
{
    const char *first = asm_read_string(as);
    const char *second = asm_peek(as) == '"' ? asm_read_string(as) : NULL;
    if (!as->has_file_symbol)
        add_file_symbol(as, second ? second : first);
    if (second && !number)
        set_main_directory(as, first);
    mc_source_file file = second && number ? (mc_source_file){second, directory_number(as, first, strlen(first)), NULL}
                                           : split_path(as, second ? second : first);
    if (!asm_at_end(as))
        file.md5 = read_md5(as);
    return file;
}

void asm_directive_file(assembler *as, int unused)
{
    (void)unused;
    if (asm_peek(as) == '"') {
        add_file_symbol(as, asm_read_string(as));
        return;
    }
    uint32_t number = (uint32_t)asm_read_bounded(as, 0, FILE_NUMBER_LIMIT);
    if (as->options.describe_source) { /* the text has its own lines */
        as->options.describe_source = false;
        as->lines = NULL;
    }
    asm_start_lines(as);
    if (!number)
        as->options.dwarf_version = 5;
    mc_source_file file = read_source_file(as, number);
    struct asm_lines *lines = as->lines;
    while (lines->files.count <= number)
        PUSH(as->arena, lines->files, (mc_source_file){0});
    const mc_source_file *old = &lines->files.items[number];
    if (old->name && (strcmp(old->name, file.name) != 0 || old->directory != file.directory))
        asm_fail(as, as->statement, "file %u is already '%s'", number, old->name);
    lines->files.items[number] = file;
}

static void add_row(assembler *as)
{
    struct asm_lines *lines = as->lines;
    lines->next.place = asm_current_place(as);
    /* Padding may or may not part two rows, so GNU as starts the count of views anew with an address. */
    if (lines->next.line.flags & LINE_RESETS_VIEW && lines->rows.count &&
        asm_same_place(LAST(lines->rows).place, as->chain->padding_start) &&
        asm_same_place(lines->next.place, as->chain->padding_end))
        lines->next.line.flags |= LINE_SETS_ADDRESS;
    if (asm_current_section(as)->flags & SECTION_EXECUTE)
        PUSH(as->arena, lines->rows, lines->next);
    lines->next = (row){.line = lines->next.line};
    lines->next.line.flags &= LINE_IS_STATEMENT;
    lines->next.line.discriminator = 0;
    lines->is_due = false;
}

static void read_view(assembler *as, row *row)
{
    row->has_view = as->lines->has_views = true;
    if (asm_peek(as) == '-' || asm_is(*as->at, CHARACTER_DIGIT)) {
        row->line.flags |= *as->at == '-' ? LINE_RESETS_VIEW : 0;
        asm_read_bounded(as, 0, 0);
        return;
    }
    /* Until layout numbers it, it must look like no constant. */
    row->view = asm_symbol_to_define(as, asm_read_name(as));
    row->view->used = true;
}

static void read_loc_option(assembler *as, row *row)
{
    mc_line *line = &row->line;
    asm_name name = asm_read_word(as);
    if (asm_name_is(name, "view"))
        read_view(as, row);
    else if (asm_name_is(name, "is_stmt"))
        line->flags =
            (uint8_t)((line->flags & ~LINE_IS_STATEMENT) | (asm_read_bounded(as, 0, 1) ? LINE_IS_STATEMENT : 0));
    else if (asm_name_is(name, "discriminator"))
        line->discriminator = (uint32_t)asm_read_bounded(as, 0, UINT32_MAX);
    else if (asm_name_is(name, "prologue_end"))
        line->flags |= LINE_PROLOGUE_END;
    else if (asm_name_is(name, "epilogue_begin"))
        line->flags |= LINE_EPILOGUE_BEGIN;
    else if (asm_name_is(name, "basic_block"))
        line->flags |= LINE_BASIC_BLOCK;
    else if (asm_name_is(name, "isa"))
        line->isa = (uint8_t)asm_read_bounded(as, 0, UINT8_MAX);
    else
        asm_fail(as, name.text, "unknown option of .loc");
}

void asm_directive_loc(assembler *as, int unused)
{
    (void)unused;
    asm_start_lines(as);
    struct asm_lines *lines = as->lines;
    if (lines->is_due)
        add_row(as);
    uint32_t file = (uint32_t)asm_read_bounded(as, 0, UINT32_MAX);
    if (file >= lines->files.count || !lines->files.items[file].name || as->options.describe_source)
        asm_fail(as, as->statement, "no .file has the number %u", file);
    mc_line *line = &lines->next.line;
    line->file = file;
    line->line = (uint32_t)asm_read_bounded(as, 0, UINT32_MAX);
    line->discriminator = 0;
    if (asm_is(asm_peek(as), CHARACTER_DIGIT))
        line->column = (uint32_t)asm_read_bounded(as, 0, UINT32_MAX);
    while (!asm_at_end(as))
        read_loc_option(as, &lines->next);
    lines->is_due = true;
    if (lines->next.has_view)
        add_row(as);
}

static void describe_own_line(assembler *as)
{
    struct asm_lines *lines = as->lines;
    asm_position position = asm_outer_position_of(as, asm_here(as));
    if (position.line == lines->last_position.line && position.file == lines->last_position.file)
        return;
    lines->last_position = position;
    name_entry *entry = name_map_entry(&lines->file_numbers, as->arena, position.file, strlen(position.file));
    if (entry->value == NONE) {
        entry->value = lines->files.count;
        mc_source_file file = split_path(as, position.file);
        PUSH(as->arena, lines->files, file);
    }
    lines->next.line.file = entry->value;
    lines->next.line.line = position.line;
    lines->is_due = true;
}

void asm_note_instruction(assembler *as, unsigned behind)
{
    struct asm_lines *lines = as->lines;
    if (as->options.describe_source)
        describe_own_line(as);
    if (lines->is_due)
        add_row(as);
    asm_place now = asm_current_place(as);
    for (; lines->unmoved < lines->rows.count; lines->unmoved++) {
        row *row = &lines->rows.items[lines->unmoved];
        if (asm_same_place(row->place, now)) {
            row->place.offset -= behind;
            row->line.flags |= as->encoding == ENCODING_STANDARD ? 0 : LINE_ODD_ADDRESS;
        }
    }
}

bool asm_number_views(assembler *as)
{
    if (!as->lines || !as->lines->has_views)
        return false;
    struct {
        uint64_t address;
        int64_t count;
    } *last = arena_zeroed(as->arena, as->object->sections.count, sizeof *last);
    FOR_EACH (row, row, as->lines->rows) {
        uint32_t section = row->place.fragment->chain->section;
        uint64_t address = asm_place_address(row->place) + ((row->line.flags & LINE_ODD_ADDRESS) != 0);
        if (address != last[section].address || row->line.flags & LINE_RESETS_VIEW)
            last[section].count = 0;
        if (row->view) {
            row->view->kind = KIND_CONSTANT;
            row->view->value = last[section].count;
        }
        last[section].address = address;
        last[section].count++;
    }
    return true;
}

/* Groups the rows by section, in the order of each section's first row, and within that by subsection. */
static void gather_sequences(assembler *as, mc_line_table *table)
{
    const struct asm_lines *lines = as->lines;
    uint32_t *numbers = arena_indices(as->arena, as->object->sections.count);
    mc_line_sequence *sequences = NEW_ARRAY(as->arena, mc_line_sequence, as->object->sections.count);
    FOR_EACH (row, row, lines->rows) {
        asm_chain *chain = row->place.fragment->chain;
        if (numbers[chain->section] == NONE)
            sequences[numbers[chain->section] = table->sequence_count++].section = chain->section;
        chain->row_count++;
    }
    mc_line *sorted = NEW_UNSET(as->arena, mc_line, lines->rows.count);
    uint32_t start = 0;
    for (mc_line_sequence *sequence = sequences; sequence < sequences + table->sequence_count; sequence++) {
        sequence->rows = sorted + start;
        for (asm_chain *chain = as->sections->chains.items[sequence->section]; chain; chain = chain->next) {
            sequence->row_count += chain->row_count;
            sequence->end = chain->last->address + chain->last->size;
            start += chain->row_count;
            chain->row_count = start - chain->row_count; /* now the index of its next row */
        }
    }
    FOR_EACH (row, row, lines->rows) {
        row->line.offset = (uint32_t)asm_place_address(row->place);
        sorted[row->place.fragment->chain->row_count++] = row->line;
    }
    table->sequences = sequences;
}

static void complete_files(assembler *as)
{
    struct asm_lines *lines = as->lines;
    char folder[PATH_MAX];
    if (!lines->directories.items[0])
        set_main_directory(as, getcwd(folder, sizeof folder) ? arena_string(as->arena, folder, strlen(folder)) : ".");
    if (!lines->files.items[0].name && lines->files.count > 1)
        lines->files.items[0] = lines->files.items[1];
    FOR_EACH (mc_source_file, file, lines->files)
        file->name = file->name ? file->name : "";
}

static bool has_contents(const assembler *as, const char *name)
{
    uint32_t index = name_map_find(&as->object->section_names, name, strlen(name));
    return index != NONE && obj_section_at(as->object, index)->data.size;
}

void asm_write_lines(assembler *as)
{
    bool has_unit = has_contents(as, ".debug_info");
    bool has_rows = as->lines && as->lines->rows.count;
    if (has_contents(as, ".debug_line") || (!has_rows && !has_unit))
        return;
    asm_start_lines(as);
    complete_files(as);
    const struct asm_lines *lines = as->lines;
    mc_line_table table = {.version = MAX(as->options.dwarf_version, DEFAULT_VERSION),
                           .directories = lines->directories.items,
                           .directory_count = lines->directories.count,
                           .files = lines->files.items,
                           .file_count = lines->files.count};
    if (as->options.dwarf_version == 2)
        table.version = 2;
    gather_sequences(as, &table);
    mc_write_lines(as->object, &table);
    if (!has_unit)
        asm_write_compile_unit(as, &table);
}
