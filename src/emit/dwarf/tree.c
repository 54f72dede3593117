/* Holds the tree of DWARF entries, and writes it as .debug_info and .debug_abbrev. */
#include "emit/dwarf/writer.h"

static dwarf_entry *entry_at(const dwarf_writer *writer, uint32_t entry)
{
    return &writer->entries.items[entry];
}

uint32_t dwarf_new_entry(dwarf_writer *writer)
{
    PUSH(writer->arena, writer->entries,
         (dwarf_entry){.parent = NONE, .first_child = NONE, .last_child = NONE, .next = NONE});
    return writer->entries.count - 1;
}

void dwarf_attach(dwarf_writer *writer, uint32_t parent, uint32_t child)
{
    if (child == NONE || entry_at(writer, child)->parent != NONE)
        return;
    /* Scopes that hold each other, or nest without end, are cut off at the unit. */
    uint32_t ancestor = parent;
    for (unsigned depth = 0; ancestor != NONE && ancestor != child && depth < METADATA_DEPTH_LIMIT; depth++)
        ancestor = entry_at(writer, ancestor)->parent;
    entry_at(writer, child)->parent = ancestor == NONE ? parent : 0;
    dwarf_entry *home = entry_at(writer, entry_at(writer, child)->parent);
    *(home->last_child == NONE ? &home->first_child : &entry_at(writer, home->last_child)->next) = child;
    home->last_child = child;
}

static void close_entry(dwarf_writer *writer)
{
    dwarf_entry *entry = entry_at(writer, writer->current);
    entry->shape_size = (uint32_t)(writer->shapes.size - entry->shape);
    entry->values_size = (uint32_t)(writer->values.bytes.size - entry->values);
    entry->hole_count = writer->values.holes.count - entry->first_hole;
}

void dwarf_open(dwarf_writer *writer, uint32_t entry, uint32_t tag)
{
    close_entry(writer);
    writer->current = entry;
    dwarf_entry *opened = entry_at(writer, entry);
    opened->tag = tag ? tag : DW_TAG_unspecified_type;
    opened->shape = writer->shapes.size;
    opened->values = writer->values.bytes.size;
    opened->first_hole = writer->values.holes.count;
    /* The shape begins with whether there are children, which is known only at the end. */
    buffer_byte(&writer->shapes, 0);
    buffer_uleb128(&writer->shapes, opened->tag);
}

uint32_t dwarf_open_child(dwarf_writer *writer, uint32_t parent, uint32_t tag)
{
    uint32_t child = dwarf_new_entry(writer);
    dwarf_attach(writer, parent, child);
    dwarf_open(writer, child, tag);
    return child;
}

void dwarf_add(dwarf_writer *writer, unsigned name, unsigned form)
{
    buffer_uleb128(&writer->shapes, name);
    buffer_byte(&writer->shapes, (uint8_t)form);
}

void dwarf_add_flag(dwarf_writer *writer, unsigned name, bool is_set)
{
    if (is_set)
        dwarf_add(writer, name, DW_FORM_flag_present);
}

void dwarf_add_number(dwarf_writer *writer, unsigned name, uint64_t value)
{
    dwarf_add(writer, name, DW_FORM_udata);
    buffer_uleb128(&writer->values.bytes, value);
}

void dwarf_add_constant(dwarf_writer *writer, unsigned name, int64_t value, bool is_signed)
{
    if (!is_signed) {
        dwarf_add_number(writer, name, (uint64_t)value);
        return;
    }
    dwarf_add(writer, name, DW_FORM_sdata);
    buffer_sleb128(&writer->values.bytes, value);
}

void dwarf_add_reference(dwarf_writer *writer, unsigned name, uint32_t entry)
{
    if (entry != NONE) {
        dwarf_add(writer, name, DW_FORM_ref4);
        dwarf_put_hole(writer, &writer->values, stream_label(entry, 0), 0);
    }
}

void dwarf_add_string(dwarf_writer *writer, unsigned name, uint32_t node)
{
    ir_metadata string = ir_metadata_as(writer->info, node, METADATA_STRING);
    if (string.count) {
        dwarf_add(writer, name, DW_FORM_strp);
        dwarf_put_hole(writer, &writer->values, stream_label(dwarf_string(writer, string.text, string.count), 0),
                       DWARF_OFFSET_SIZE);
    }
}

void dwarf_add_expression(dwarf_writer *writer, unsigned name, const uint8_t *bytes, size_t size)
{
    dwarf_add(writer, name, DW_FORM_exprloc);
    buffer_uleb128(&writer->values.bytes, size);
    buffer_append(&writer->values.bytes, bytes, size);
}

void dwarf_add_section_end(dwarf_writer *writer, unsigned name, const dwarf_section *section)
{
    dwarf_add(writer, name, DW_FORM_sec_offset);
    dwarf_put_hole(writer, &writer->values, stream_label(section->label, (int64_t)section->bytes.size),
                   DWARF_OFFSET_SIZE);
}

typedef struct tree_layout {
    dwarf_section info, abbreviations;
    name_map codes;
} tree_layout;

static uint32_t abbreviation_code(dwarf_writer *writer, tree_layout *layout, const dwarf_entry *entry)
{
    uint8_t *shape = writer->shapes.data + entry->shape;
    shape[0] = entry->first_child != NONE;
    name_entry *known = name_map_entry(&layout->codes, writer->arena, (const char *)shape, entry->shape_size);
    if (known->value == NONE) {
        buffer *out = &layout->abbreviations.bytes;
        known->value = layout->codes.count;
        buffer_uleb128(out, known->value);
        size_t start = out->size;
        buffer_uleb128(out, entry->tag);
        size_t skipped = 1 + out->size - start;
        buffer_byte(out, shape[0]);
        buffer_append(out, shape + skipped, entry->shape_size - skipped);
        buffer_fill(out, 0, 2);
    }
    return known->value;
}

static void put_entry(dwarf_writer *writer, tree_layout *layout, dwarf_entry *entry)
{
    buffer *out = &layout->info.bytes;
    entry->offset = (uint32_t)out->size;
    buffer_uleb128(out, abbreviation_code(writer, layout, entry));
    for (uint32_t i = 0; i < entry->hole_count; i++) {
        dwarf_hole hole = writer->values.holes.items[entry->first_hole + i];
        hole.offset = hole.offset - entry->values + out->size;
        PUSH(writer->arena, layout->info.holes, hole);
    }
    buffer_append(out, writer->values.bytes.data + entry->values, entry->values_size);
}

void dwarf_flush_tree(dwarf_writer *writer)
{
    enum { COMPILE_UNIT = 1 };
    close_entry(writer);
    tree_layout layout = {.info = dwarf_new_section(writer)};
    layout.abbreviations = dwarf_new_section(writer);
    buffer *out = &layout.info.bytes;
    dwarf_put_header(writer, &layout.info);
    if (writer->version >= 5)
        buffer_append(out, (uint8_t[]){COMPILE_UNIT, (uint8_t)writer->address_size}, 2);
    dwarf_put_hole(writer, &layout.info, stream_label(layout.abbreviations.label, 0), DWARF_OFFSET_SIZE);
    if (writer->version < 5)
        buffer_byte(out, (uint8_t)writer->address_size);

    for (uint32_t next = 0; next != NONE;) {
        dwarf_entry *entry = entry_at(writer, next);
        put_entry(writer, &layout, entry);
        next = entry->first_child;
        if (next != NONE)
            continue;
        for (; entry->next == NONE && entry->parent != NONE; entry = entry_at(writer, entry->parent))
            buffer_byte(out, 0);
        next = entry->next;
    }
    buffer_byte(&layout.abbreviations.bytes, 0);
    dwarf_flush(writer, &layout.info, ".debug_info", true);
    dwarf_flush(writer, &layout.abbreviations, ".debug_abbrev", false);
}
