/* Collects the rows of the line table as instructions are emitted.  They come from .loc, or with --gdwarf from the
 * lines of the assembly text itself. */
#include "asm/instructions/lines.h"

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

void asm_set_main_directory(assembler *as, const char *name)
{
    struct asm_lines *lines = as->lines;
    lines->directories.items[0] = remap(as, name);
    name_entry *entry = name_map_entry(&lines->directory_numbers, as->arena, name, strlen(name));
    entry->value = entry->value == NONE ? 0 : entry->value;
}

uint32_t asm_directory_number(assembler *as, const char *name, size_t length)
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

mc_source_file asm_split_path(assembler *as, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return (mc_source_file){.name = path};
    return (mc_source_file){slash + 1, asm_directory_number(as, path, (size_t)(slash - path)), NULL};
}

void asm_add_line_row(assembler *as)
{
    struct asm_lines *lines = as->lines;
    lines->next.place = asm_current_place(as);
    /* Padding may or may not part two rows, so GNU as starts the count of views anew with an address. */
    if (lines->next.line.flags & LINE_RESETS_VIEW && lines->rows.count &&
        asm_same_place(LAST(lines->rows).place, as->chain->padding_start) &&
        asm_same_place(lines->next.place, as->chain->padding_end))
        lines->next.line.flags |= LINE_SETS_ADDRESS;
    if (asm_current_section(as)->flags & SECTION_EXECUTE && !as->chain->is_absolute)
        PUSH(as->arena, lines->rows, lines->next);
    lines->next = (asm_line_row){.line = lines->next.line};
    lines->next.line.flags &= LINE_IS_STATEMENT;
    lines->next.line.discriminator = 0;
    lines->is_due = false;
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
        mc_source_file file = asm_split_path(as, position.file);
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
        asm_add_line_row(as);
    asm_place now = asm_current_place(as);
    for (; lines->unmoved < lines->rows.count; lines->unmoved++) {
        asm_line_row *row = &lines->rows.items[lines->unmoved];
        if (asm_same_place(row->place, now)) {
            row->place.offset -= behind;
            row->line.flags |= as->encoding == ENCODING_STANDARD ? 0 : LINE_ODD_ADDRESS;
        }
    }
}

void asm_note_label(assembler *as)
{
    struct asm_lines *lines = as->lines;
    if (!lines->marks_labels || !(lines->is_due || lines->rows.count))
        return;
    lines->next.line.flags |= LINE_BASIC_BLOCK;
    asm_add_line_row(as);
}
