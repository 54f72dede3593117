/* Builds the contents of a DWARF section in memory, with its references to labels, and then passes it to the stream. */
#include "emit/dwarf/writer.h"

static uint32_t new_label(dwarf_writer *writer)
{
    if (writer->join->stream.text) {
        buffer_text(&writer->join->name, ".Ldebug");
        buffer_decimal(&writer->join->name, writer->label_count++);
    }
    return emit_take_label(writer->join);
}

dwarf_section dwarf_new_section(dwarf_writer *writer)
{
    return (dwarf_section){.bytes = {.arena = writer->arena}, .label = new_label(writer)};
}

void dwarf_put_integer(const dwarf_writer *writer, dwarf_section *section, uint64_t value, unsigned size)
{
    buffer_integer(&section->bytes, value, size, writer->big_endian);
}

void dwarf_put_hole(const dwarf_writer *writer, dwarf_section *section, stream_value value, unsigned size)
{
    PUSH(writer->arena, section->holes, (dwarf_hole){section->bytes.size, size, value});
    buffer_fill(&section->bytes, 0, size ? size : DWARF_OFFSET_SIZE);
}

void dwarf_put_header(const dwarf_writer *writer, dwarf_section *section)
{
    dwarf_put_integer(writer, section, 0, DWARF_OFFSET_SIZE);
    dwarf_put_integer(writer, section, writer->version, 2);
}

static void enter(emit_join *join, uint32_t section)
{
    obj_section_at(join->stream.object, section)->type = SECTION_MIPS_DWARF;
    stream_enter(&join->stream, section);
}

void dwarf_flush(dwarf_writer *writer, dwarf_section *section, const char *name, bool has_length)
{
    stream *stream = &writer->join->stream;
    const buffer *bytes = &section->bytes;
    if (has_length)
        store_integer(bytes->data, bytes->size - DWARF_OFFSET_SIZE, DWARF_OFFSET_SIZE, writer->big_endian);
    enter(writer->join, emit_section(writer->join, name, NONE));
    stream_define(stream, section->label);
    size_t done = 0;
    FOR_EACH (const dwarf_hole, hole, section->holes) {
        if (!hole->size) {
            store_integer(bytes->data + hole->offset, writer->entries.items[hole->value.label].offset,
                          DWARF_OFFSET_SIZE, writer->big_endian);
            continue;
        }
        stream_bytes(stream, bytes->data + done, hole->offset - done);
        stream_put(stream, hole->value, hole->size);
        done = hole->offset + hole->size;
    }
    if (done < bytes->size)
        stream_bytes(stream, bytes->data + done, bytes->size - done);
}

/* Linkers merge these strings, so each needs a label of its own. */
uint32_t dwarf_string(dwarf_writer *writer, const char *text, uint32_t length)
{
    name_entry *entry = name_map_entry(&writer->name_numbers, writer->arena, text, length);
    if (entry->value == NONE) {
        entry->value = new_label(writer);
        PUSH(writer->arena, writer->names, (dwarf_name){text, length, entry->value});
    }
    return entry->value;
}

void dwarf_flush_strings(dwarf_writer *writer)
{
    stream *stream = &writer->join->stream;
    buffer text = {.arena = writer->arena};
    enter(writer->join, emit_merged_section(writer->join, ".debug_str", SECTION_MERGE | SECTION_STRINGS, 1));
    FOR_EACH (const dwarf_name, name, writer->names) {
        text.size = 0;
        buffer_append(&text, name->text, name->length);
        buffer_byte(&text, 0);
        stream_define(stream, name->label);
        stream_bytes(stream, text.data, text.size);
    }
}

stream_value dwarf_address(dwarf_writer *writer, const placed_function *function, uint32_t offset)
{
    const index_vector *anchors = &function->code->debug->anchors;
    uint32_t low = 0;
    for (uint32_t high = anchors->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (anchors->items[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return stream_label(function->start, offset);
    uint32_t anchor = emit_owned_label(writer->join, OWNED_ANCHOR, function->code->symbol, low - 1);
    return stream_label(anchor, offset - anchors->items[low - 1]);
}
