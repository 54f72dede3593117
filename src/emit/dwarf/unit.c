/* Writes a module's debug information.  A module has several units if it was merged from several files. */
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

/* The functions and variables of the module that one unit describes. */
typedef struct unit_members {
    dwarf_functions functions;
    VECTOR(ir_described_symbol) variables;
} unit_members;

/* A variable that the module only declares is described by the object that defines it. */
static void add_global(dwarf_writer *writer, ir_described_symbol home)
{
    const ir_description *placed = ir_metadata_as(writer->info, home.description, METADATA_PLACED_GLOBAL).description;
    if (!placed || ir_metadata_kind_of(writer->info, placed->variable) != METADATA_GLOBAL ||
        dwarf_node_at(writer, placed->variable)->variable != NONE)
        return;
    bool is_elsewhere = home.symbol != NONE && !ir_symbol_at(writer->join->module, home.symbol)->is_defined;
    dwarf_node_at(writer, placed->variable)->variable = writer->variables.count;
    PUSH(writer->arena, writer->variables, (ir_described_symbol){is_elsewhere ? NONE : home.symbol, home.description});
    if (!is_elsewhere)
        dwarf_place(writer, placed->variable);
}

static void place_declarations(dwarf_writer *writer, const unit_members *members)
{
    FOR_EACH (const ir_described_symbol, variable, members->variables)
        add_global(writer, *variable);
    ir_metadata globals = ir_metadata_as(writer->info, writer->unit->elements, METADATA_TUPLE);
    for (uint32_t i = 0; i < globals.count; i++)
        add_global(writer, (ir_described_symbol){NONE, globals.items[i]});
    dwarf_place_all(writer, writer->unit->enumerations);
    dwarf_place_all(writer, writer->unit->retained_types);
    dwarf_place_all(writer, writer->unit->imports);
}

/* Only the strings, the labels' numbers and the table of nodes pass from one unit to the next. */
static dwarf_writer start_unit(const dwarf_writer *last, const unit_members *members)
{
    emit_join *join = last->join;
    const ir_debug_info *info = &join->module->debug;
    dwarf_writer writer = {.join = join,
                           .arena = join->arena,
                           .info = info,
                           .unit = ir_description_at(info, info->units.items[last->unit_number]),
                           .unit_number = last->unit_number + 1,
                           .functions = members->functions,
                           .version = info->dwarf_version >= 5 ? 5 : 4,
                           .address_size = target_pointer_size(join->target),
                           .big_endian = join->target->big_endian,
                           .label_count = last->label_count,
                           .shapes = {.arena = join->arena},
                           .name_numbers = last->name_numbers,
                           .names = last->names,
                           .nodes = last->nodes};
    writer.values = dwarf_new_section(&writer);
    writer.lines = dwarf_new_section(&writer);
    writer.ranges = dwarf_new_section(&writer);
    writer.locations = dwarf_new_section(&writer);
    start_lists(&writer, &writer.ranges);
    start_lists(&writer, &writer.locations);
    return writer;
}

static void write_unit(dwarf_writer *writer, const unit_members *members)
{
    size_t empty = writer->locations.bytes.size;
    describe_unit(writer);
    place_declarations(writer, members);
    dwarf_describe_functions(writer);
    dwarf_describe_nodes(writer);

    bool is_new = writer->version >= 5;
    dwarf_flush_tree(writer);
    dwarf_write_lines(writer);
    dwarf_flush(writer, &writer->ranges, is_new ? ".debug_rnglists" : ".debug_ranges", is_new);
    if (writer->locations.bytes.size > empty)
        dwarf_flush(writer, &writer->locations, is_new ? ".debug_loclists" : ".debug_loc", is_new);
}

/* Returns the index of the unit for each unit and each placed global, by node.  All else falls to the first unit. */
static uint32_t *index_units(arena *arena, const ir_debug_info *info)
{
    uint32_t *units = NEW_ARRAY(arena, uint32_t, info->nodes.count);
    for (uint32_t unit = 0; unit < info->units.count; unit++) {
        uint32_t id = info->units.items[unit];
        units[id] = unit;
        ir_metadata globals = ir_metadata_as(info, ir_description_at(info, id)->elements, METADATA_TUPLE);
        for (uint32_t i = 0; i < globals.count; i++) {
            if (globals.items[i] < info->nodes.count)
                units[globals.items[i]] = unit;
        }
    }
    return units;
}

static unit_members *list_members(const emit_join *join)
{
    const ir_debug_info *info = &join->module->debug;
    const uint32_t *units = index_units(join->arena, info);
    unit_members *members = NEW_ARRAY(join->arena, unit_members, info->units.count);
    FOR_EACH (const placed_function, function, join->functions) {
        if (!function->code->debug)
            continue;
        uint32_t id = ir_description_at(info, function->code->debug->scopes.items[0].description)->unit;
        unit_members *owner = &members[id < info->nodes.count ? units[id] : 0];
        PUSH(join->arena, owner->functions, *function);
    }
    FOR_EACH (const ir_described_symbol, variable, info->variables) {
        unit_members *owner = &members[variable->description < info->nodes.count ? units[variable->description] : 0];
        PUSH(join->arena, owner->variables, *variable);
    }
    return members;
}

void emit_debug_info(emit_join *join)
{
    const ir_debug_info *info = &join->module->debug;
    if (!info->units.count)
        return;
    const unit_members *members = list_members(join);
    dwarf_writer writer = {.join = join, .nodes = NEW_ARRAY(join->arena, dwarf_node, info->nodes.count)};
    for (uint32_t unit = 0; unit < info->units.count; unit++) {
        writer = start_unit(&writer, &members[unit]);
        write_unit(&writer, &members[unit]);
    }
    dwarf_flush_strings(&writer);
}
