/* The least DWARF that leads a debugger to a line table: a unit with a name and the addresses of its code. */
#include "asm/debug.h"
#include "mc/fixup.h"

enum { TAG_COMPILE_UNIT = 0x11, UNIT_COMPILE = 1, LANGUAGE_MIPS_ASSEMBLER = 0x8001 };
enum { AT_NAME = 0x03, AT_STMT_LIST = 0x10, AT_LOW_PC = 0x11, AT_HIGH_PC = 0x12, AT_LANGUAGE = 0x13 };
enum { AT_COMP_DIR = 0x1b, AT_PRODUCER = 0x25, AT_RANGES = 0x55 };
enum {
    FORM_ADDR = 0x01,
    FORM_DATA2 = 0x05,
    FORM_DATA4 = 0x06,
    FORM_STRP = 0x0e,
    FORM_UDATA = 0x0f,
    FORM_SEC_OFFSET = 0x17
};
enum { RANGE_START_LENGTH = 7, RANGE_LISTS_HEADER_SIZE = 12 };

typedef struct unit {
    obj_file *object;
    const mc_line_table *lines;
    unsigned version, address_size;
    uint32_t section; /* being written */
} unit;

static buffer *output(const unit *unit)
{
    return &obj_section_at(unit->object, unit->section)->data;
}

static void put(const unit *unit, uint64_t value, unsigned size)
{
    buffer_integer(output(unit), value, size, unit->object->big_endian);
}

static void put_offset(const unit *unit, const char *section, int64_t offset)
{
    uint32_t start = obj_section_at(unit->object, obj_section_named(unit->object, section))->symbol;
    mc_append_reference(unit->object, unit->section, RELOC_32, start, offset);
}

static void put_address(const unit *unit, const mc_line_sequence *sequence, uint64_t offset)
{
    mc_append_reference(unit->object, unit->section, mc_absolute_type(unit->address_size),
                        obj_section_at(unit->object, sequence->section)->symbol, (int64_t)offset);
}

static void begin_contribution(unit *unit, const char *section, unsigned version)
{
    unit->section = obj_section_named(unit->object, section);
    put(unit, 0, 4);
    put(unit, version, 2);
}

static void end_contribution(const unit *unit)
{
    store_integer(output(unit)->data, output(unit)->size - 4, 4, unit->object->big_endian);
}

static void put_address_table(unit *unit)
{
    begin_contribution(unit, ".debug_aranges", 2);
    put_offset(unit, ".debug_info", 0);
    put(unit, unit->address_size, 1);
    obj_align(obj_section_at(unit->object, unit->section), (uint64_t)2 * unit->address_size);
    for (uint32_t i = 0; i < unit->lines->sequence_count; i++) {
        put_address(unit, &unit->lines->sequences[i], 0);
        put(unit, unit->lines->sequences[i].end, unit->address_size);
    }
    buffer_fill(output(unit), 0, (size_t)2 * unit->address_size);
    end_contribution(unit);
}

static void put_range_list(unit *unit)
{
    begin_contribution(unit, ".debug_rnglists", unit->version);
    put(unit, unit->address_size, 1);
    buffer_fill(output(unit), 0, 5); /* no segments and no table of offsets */
    for (uint32_t i = 0; i < unit->lines->sequence_count; i++) {
        put(unit, RANGE_START_LENGTH, 1);
        put_address(unit, &unit->lines->sequences[i], 0);
        buffer_uleb128(output(unit), unit->lines->sequences[i].end);
    }
    put(unit, 0, 1);
    end_contribution(unit);
}

static void put_old_ranges(unit *unit)
{
    unit->section = obj_section_named(unit->object, ".debug_ranges");
    obj_align(obj_section_at(unit->object, unit->section), (uint64_t)2 * unit->address_size);
    put(unit, UINT64_MAX, unit->address_size); /* the base is 0 */
    put(unit, 0, unit->address_size);
    for (uint32_t i = 0; i < unit->lines->sequence_count; i++) {
        put_address(unit, &unit->lines->sequences[i], 0);
        put_address(unit, &unit->lines->sequences[i], unit->lines->sequences[i].end);
    }
    buffer_fill(output(unit), 0, (size_t)2 * unit->address_size);
}

static void put_abbreviations(unit *unit)
{
    static const uint8_t texts[] = {AT_NAME,    FORM_STRP, AT_COMP_DIR, FORM_STRP, AT_PRODUCER, FORM_STRP, AT_LANGUAGE,
                                    FORM_DATA2, 0,         0,           0};
    uint8_t offset_form = unit->version < 4 ? FORM_DATA4 : FORM_SEC_OFFSET;
    uint8_t start[] = {1, TAG_COMPILE_UNIT, false, AT_STMT_LIST, offset_form};
    uint8_t one_range[] = {AT_LOW_PC, FORM_ADDR, AT_HIGH_PC, unit->version < 4 ? FORM_ADDR : FORM_UDATA};
    uint8_t many_ranges[] = {AT_RANGES, offset_form};
    unit->section = obj_section_named(unit->object, ".debug_abbrev");
    buffer_append(output(unit), start, sizeof start);
    if (unit->lines->sequence_count == 1)
        buffer_append(output(unit), one_range, sizeof one_range);
    else
        buffer_append(output(unit), many_ranges, sizeof many_ranges);
    buffer_append(output(unit), texts, sizeof texts);
}

static void put_extent(const unit *unit)
{
    const mc_line_sequence *only = unit->lines->sequences;
    if (unit->lines->sequence_count > 1) {
        put_offset(unit, unit->version >= 5 ? ".debug_rnglists" : ".debug_ranges",
                   unit->version >= 5 ? RANGE_LISTS_HEADER_SIZE : 0);
        return;
    }
    put_address(unit, only, 0);
    if (unit->version < 4)
        put_address(unit, only, only->end);
    else
        buffer_uleb128(output(unit), only->end);
}

static void put_entry(unit *unit)
{
    const mc_line_table *lines = unit->lines;
    const mc_source_file *file = &lines->files[MIN(lines->file_count - 1, 1)];
    const char *name = file->directory
                           ? arena_printf(unit->object->arena, "%s/%s", lines->directories[file->directory], file->name)
                           : file->name;
    begin_contribution(unit, ".debug_info", unit->version);
    if (unit->version >= 5) {
        put(unit, UNIT_COMPILE, 1);
        put(unit, unit->address_size, 1);
    }
    put_offset(unit, ".debug_abbrev", 0);
    if (unit->version < 5)
        put(unit, unit->address_size, 1);
    put(unit, 1, 1);
    put_offset(unit, ".debug_line", 0);
    put_extent(unit);
    mc_append_string_reference(unit->object, unit->section, ".debug_str", name);
    mc_append_string_reference(unit->object, unit->section, ".debug_str", lines->directories[0]);
    mc_append_string_reference(unit->object, unit->section, ".debug_str", "hilo (MIPS)");
    put(unit, LANGUAGE_MIPS_ASSEMBLER, 2);
    end_contribution(unit);
}

void asm_write_compile_unit(assembler *as, const mc_line_table *lines)
{
    unit unit = {as->object, lines, as->options.dwarf_version ? as->options.dwarf_version : 3,
                 obj_address_size(as->object), NONE};
    put_address_table(&unit);
    if (lines->sequence_count > 1)
        (unit.version >= 5 ? put_range_list : put_old_ranges)(&unit);
    put_abbreviations(&unit);
    put_entry(&unit);
}
