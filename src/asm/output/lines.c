/* Numbers the views of the line table and writes it, once layout has given its rows addresses. */
#include "asm/instructions/lines.h"
#include "asm/output/finish.h"

#include <limits.h>
#include <unistd.h>

enum { DEFAULT_VERSION = 3 };

bool asm_number_views(assembler *as)
{
    if (!as->lines || !as->lines->has_views)
        return false;
    struct {
        uint64_t address;
        int64_t count;
    } *last = arena_zeroed(as->arena, as->object->sections.count, sizeof *last);
    FOR_EACH (asm_line_row, row, as->lines->rows) {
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
    FOR_EACH (asm_line_row, row, lines->rows) {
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
    FOR_EACH (asm_line_row, row, lines->rows) {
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
        asm_set_main_directory(as,
                               getcwd(folder, sizeof folder) ? arena_string(as->arena, folder, strlen(folder)) : ".");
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
