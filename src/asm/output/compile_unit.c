/* Writes the least DWARF that leads a debugger to a line table: a compilation unit with a name, the addresses of its
 * code, and its functions. */
#include "asm/output/finish.h"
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
enum { TAG_SUBPROGRAM = 0x2e, TAG_UNSPECIFIED_TYPE = 0x3b, AT_EXTERNAL = 0x3f, AT_TYPE = 0x49 };
enum { FORM_FLAG = 0x0c, FORM_REF_UDATA = 0x15, FORM_FLAG_PRESENT = 0x19 };
enum { UNIT_ENTRY = 1, FUNCTION_ENTRY, TYPE_ENTRY };
enum { RANGE_START_LENGTH = 7, RANGE_LISTS_HEADER_SIZE = 12 };

typedef struct unit {
    obj_file *object;
    const mc_line_table *lines;
    unsigned version, address_size;
    uint32_t section;  /* being written */
    uint8_t flag_form; /* of whether a function is external; 0 if none is */
    bool has_functions;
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

static bool is_described(const obj_symbol *symbol)
{
    return symbol->type == SYMBOL_FUNCTION && obj_is_in_section(symbol);
}

static void put_function_abbreviations(const unit *unit)
{
    static const uint8_t type[] = {AT_TYPE, FORM_REF_UDATA};
    static const uint8_t unspecified[] = {TYPE_ENTRY, TAG_UNSPECIFIED_TYPE, false, 0, 0};
    uint8_t start[] = {FUNCTION_ENTRY, TAG_SUBPROGRAM, false, AT_NAME, FORM_STRP};
    uint8_t external[] = {AT_EXTERNAL, unit->flag_form};
    uint8_t range[] = {AT_LOW_PC, FORM_ADDR, AT_HIGH_PC, unit->version < 4 ? FORM_ADDR : FORM_UDATA, 0, 0};
    buffer_append(output(unit), start, sizeof start);
    buffer_append(output(unit), external, unit->flag_form ? sizeof external : 0);
    buffer_append(output(unit), type, unit->version >= 3 ? sizeof type : 0);
    buffer_append(output(unit), range, sizeof range);
    buffer_append(output(unit), unspecified, unit->version >= 3 ? sizeof unspecified : 0);
}

static void put_abbreviations(unit *unit)
{
    static const uint8_t texts[] = {AT_NAME,   FORM_STRP,   AT_COMP_DIR, FORM_STRP, AT_PRODUCER,
                                    FORM_STRP, AT_LANGUAGE, FORM_DATA2,  0,         0};
    uint8_t offset_form = unit->version < 4 ? FORM_DATA4 : FORM_SEC_OFFSET;
    uint8_t start[] = {UNIT_ENTRY, TAG_COMPILE_UNIT, unit->has_functions, AT_STMT_LIST, offset_form};
    uint8_t one_range[] = {AT_LOW_PC, FORM_ADDR, AT_HIGH_PC, unit->version < 4 ? FORM_ADDR : FORM_UDATA};
    uint8_t many_ranges[] = {AT_RANGES, offset_form};
    unit->section = obj_section_named(unit->object, ".debug_abbrev");
    buffer_append(output(unit), start, sizeof start);
    if (unit->lines->sequence_count == 1)
        buffer_append(output(unit), one_range, sizeof one_range);
    else
        buffer_append(output(unit), many_ranges, sizeof many_ranges);
    buffer_append(output(unit), texts, sizeof texts);
    if (unit->has_functions)
        put_function_abbreviations(unit);
    put(unit, 0, 1);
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

static void put_function(const unit *unit, uint32_t index, uint64_t type_entry)
{
    obj_file *object = unit->object;
    obj_symbol symbol = *obj_symbol_at(object, index);
    put(unit, FUNCTION_ENTRY, 1);
    mc_append_string_reference(object, unit->section, ".debug_str",
                               arena_string(object->arena, symbol.name, symbol.name_length));
    if (unit->flag_form == FORM_FLAG)
        put(unit, symbol.binding != BIND_LOCAL, 1);
    if (unit->version >= 3)
        buffer_uleb128(output(unit), type_entry);
    mc_append_reference(object, unit->section, mc_absolute_type(unit->address_size), index, 0);
    if (unit->version < 4)
        mc_append_reference(object, unit->section, mc_absolute_type(unit->address_size), index,
                            (int64_t)symbol.size - (symbol.encoding != ENCODING_STANDARD));
    else
        buffer_uleb128(output(unit), symbol.size);
}

/* The functions all refer to an entry after them, whose offset depends on the size of that reference. */
static void put_functions(const unit *unit)
{
    obj_file *object = unit->object;
    size_t start = output(unit)->size;
    uint32_t relocation_count = obj_section_at(object, unit->section)->relocations.count;
    uint32_t strings = obj_section_named(object, ".debug_str");
    size_t strings_size = obj_section_at(object, strings)->data.size;
    for (size_t type_entry = 0; type_entry != output(unit)->size;) {
        type_entry = output(unit)->size;
        output(unit)->size = start;
        obj_section_at(object, unit->section)->relocations.count = relocation_count;
        obj_section_at(object, strings)->data.size = strings_size;
        for (uint32_t i = 0; i < object->symbols.count; i++) {
            if (is_described(obj_symbol_at(object, i)))
                put_function(unit, i, type_entry);
        }
    }
    if (unit->version >= 3)
        put(unit, TYPE_ENTRY, 1);
    put(unit, 0, 1);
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
    put(unit, UNIT_ENTRY, 1);
    put_offset(unit, ".debug_line", 0);
    put_extent(unit);
    mc_append_string_reference(unit->object, unit->section, ".debug_str", name);
    mc_append_string_reference(unit->object, unit->section, ".debug_str", lines->directories[0]);
    mc_append_string_reference(unit->object, unit->section, ".debug_str", "hilo (MIPS)");
    put(unit, LANGUAGE_MIPS_ASSEMBLER, 2);
    if (unit->has_functions)
        put_functions(unit);
    end_contribution(unit);
}

void asm_write_compile_unit(assembler *as, const mc_line_table *lines)
{
    unit unit = {as->object,
                 lines,
                 as->options.dwarf_version ? as->options.dwarf_version : 3,
                 obj_address_size(as->object),
                 NONE,
                 0,
                 false};
    bool has_locals = false;
    FOR_EACH (obj_symbol, symbol, as->object->symbols) {
        unit.has_functions |= is_described(symbol);
        has_locals |= is_described(symbol) && symbol->binding == BIND_LOCAL;
        if (is_described(symbol) && symbol->binding != BIND_LOCAL)
            unit.flag_form = FORM_FLAG_PRESENT;
    }
    if (unit.flag_form && (has_locals || unit.version < 4))
        unit.flag_form = FORM_FLAG;
    put_address_table(&unit);
    if (lines->sequence_count > 1)
        (unit.version >= 5 ? put_range_list : put_old_ranges)(&unit);
    put_abbreviations(&unit);
    put_entry(&unit);
}
