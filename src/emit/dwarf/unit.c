/* A module's debug information, from its unit down. */
#include "emit/dwarf/writer.h"

static void start_lists(const dwarf_writer *writer, dwarf_section *section)
{
    if (writer->version < 5)
        return;
    /* No segments, and no table of offsets. */
    dwarf_put_header(writer, section);
    buffer_byte(&section->bytes, (uint8_t)writer->address_size);
    buffer_fill(&section->bytes, 0, 1 + DWARF_OFFSET_SIZE);
}

static void describe_unit(dwarf_writer *writer)
{
    const ir_description *file = ir_metadata_as(writer->info, writer->unit->file, METADATA_FILE).description;
    dwarf_open(writer, dwarf_new_entry(writer), DW_TAG_compile_unit);
    dwarf_file(writer, writer->unit->file);
    dwarf_add_string(writer, DW_AT_producer, writer->unit->name);
    dwarf_add_number(writer, DW_AT_language, writer->unit->language);
    dwarf_add_string(writer, DW_AT_name, file ? file->name : NONE);
    dwarf_add_string(writer, DW_AT_comp_dir, file ? file->directory : NONE);
    dwarf_add_section_end(writer, DW_AT_stmt_list, &writer->lines);
    dwarf_add_unit_ranges(writer);
}

static void add_global(dwarf_writer *writer, ir_described_symbol home)
{
    const ir_description *placed = ir_metadata_as(writer->info, home.description, METADATA_PLACED_GLOBAL).description;
    if (!placed || ir_metadata_kind_of(writer->info, placed->variable) != METADATA_GLOBAL ||
        writer->node_variables[placed->variable] != NONE)
        return;
    writer->node_variables[placed->variable] = writer->variables.count;
    PUSH(writer->arena, writer->variables, home);
    dwarf_place(writer, placed->variable);
}

static void place_declarations(dwarf_writer *writer)
{
    FOR_EACH (const ir_described_symbol, variable, writer->info->variables)
        add_global(writer, *variable);
    FOR_EACH (const uint32_t, id, writer->info->units) {
        const ir_description *unit = ir_description_at(writer->info, *id);
        ir_metadata globals = ir_metadata_as(writer->info, unit->elements, METADATA_TUPLE);
        for (uint32_t i = 0; i < globals.count; i++)
            add_global(writer, (ir_described_symbol){NONE, globals.items[i]});
        dwarf_place_all(writer, unit->enumerations);
        dwarf_place_all(writer, unit->retained_types);
        dwarf_place_all(writer, unit->imports);
    }
}

void emit_debug_info(emit_join *join)
{
    const ir_debug_info *info = &join->module->debug;
    if (!info->units.count)
        return;
    dwarf_writer writer = {.join = join,
                           .arena = join->arena,
                           .info = info,
                           .unit = ir_description_at(info, info->units.items[0]),
                           .version = info->dwarf_version >= 5 ? 5 : 4,
                           .address_size = target_pointer_size(join->target),
                           .big_endian = join->target->big_endian,
                           .shapes = {.arena = join->arena},
                           .node_entries = arena_indices(join->arena, info->nodes.count),
                           .node_files = arena_indices(join->arena, info->nodes.count),
                           .node_variables = arena_indices(join->arena, info->nodes.count),
                           .is_abstract = NEW_ARRAY(join->arena, bool, info->nodes.count)};
    writer.values = dwarf_new_section(&writer);
    writer.lines = dwarf_new_section(&writer);
    writer.ranges = dwarf_new_section(&writer);
    writer.locations = dwarf_new_section(&writer);
    start_lists(&writer, &writer.ranges);
    start_lists(&writer, &writer.locations);
    size_t empty = writer.locations.bytes.size;

    describe_unit(&writer);
    place_declarations(&writer);
    dwarf_describe_functions(&writer);
    dwarf_describe_nodes(&writer);

    bool is_new = writer.version >= 5;
    dwarf_flush_tree(&writer);
    dwarf_write_lines(&writer);
    dwarf_flush(&writer, &writer.ranges, is_new ? ".debug_rnglists" : ".debug_ranges", is_new);
    if (writer.locations.bytes.size > empty)
        dwarf_flush(&writer, &writer.locations, is_new ? ".debug_loclists" : ".debug_loc", is_new);
    dwarf_flush_strings(&writer);
}
