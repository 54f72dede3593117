/* Writes an object as a relocatable ELF file.
 *
 * The layout is computed first, so that the file is allocated once and each byte is copied once.  Section groups come
 * first, then each of the object's sections followed by its relocations, and then the symbol and string tables. */
#include "obj/elf.h"

#include "obj/pairing.h"

enum { TYPE_SYMTAB = 2, TYPE_STRTAB = 3, TYPE_RELA = 4, TYPE_REL = 9, TYPE_GROUP = 17, TYPE_SYMTAB_SHNDX = 18 };
enum { FLAG_INFO_LINK = 0x40, FLAG_LINK_ORDER = 0x80, FLAG_GROUP = 0x200 };
enum { INDEX_RESERVED = 0xff00, INDEX_ABSOLUTE = 0xfff1, INDEX_COMMON = 0xfff2, INDEX_ESCAPE = 0xffff };
enum { FILE_RELOCATABLE = 1, MACHINE_MIPS = 8, VERSION = 1, OS_ABI_GNU = 3, IDENTIFICATION_SIZE = 16 };
enum { OTHER_MICROMIPS = 0x80, OTHER_MIPS16 = 0xf0 };
enum { LARGEST_FILE_ALIGNMENT = 16, ELF32_SYMBOL_LIMIT = 1 << 24 };

typedef struct header {
    uint32_t name, type, flags, link, info, entry_size;
    uint64_t address, offset, size, alignment;
} header;

typedef struct writer {
    obj_file *object;
    bool wide, rela;
    bool gnu_extensions;
    VECTOR(header) headers;
    buffer section_names;
    uint32_t *section_numbers, *symbol_numbers; /* by index in the object */
    index_vector symbols;                       /* in the file's order, after the null symbol */
    uint32_t *signed_groups;                    /* by the number of a symbol: that of the group that it names */
    uint32_t local_count;
    uint32_t symbol_table, symbol_names, symbol_sections;
    uint8_t *image, *at;
} writer;

static inline void put(writer *writer, uint64_t value, unsigned size)
{
    if (writer->object->big_endian)
        store_integer(writer->at, value, size, true);
    else
        store_integer(writer->at, value, size, false);
    writer->at += size;
}

static inline void put_address(writer *writer, uint64_t value)
{
    if (writer->wide)
        put(writer, value, 8);
    else
        put(writer, value, 4);
}

static uint8_t *contents(const writer *writer, uint32_t number)
{
    return writer->image + writer->headers.items[number].offset;
}

static unsigned type_count(const obj_relocation *relocation)
{
    return 1 + (relocation->types[1] != RELOC_NONE) + (relocation->types[2] != RELOC_NONE);
}

static symbol_binding binding_in_file(const obj_symbol *symbol)
{
    bool is_elsewhere = symbol->section == OBJ_UNDEFINED || symbol->section == OBJ_COMMON;
    return symbol->binding == BIND_LOCAL && is_elsewhere ? BIND_GLOBAL : symbol->binding;
}

/* Numbers the symbols: file names, then the other local ones, then the rest. */
static void plan_symbols(writer *writer)
{
    obj_file *object = writer->object;
    uint32_t *numbers = writer->symbol_numbers = NEW_ARRAY(object->arena, uint32_t, object->symbols.count);
    FOR_EACH (obj_section, section, object->sections) {
        FOR_EACH (obj_relocation, relocation, section->relocations) {
            if (relocation->symbol != NONE)
                numbers[obj_symbol_in_file(object, relocation)] = NONE;
        }
    }
    FOR_EACH (obj_group, group, object->groups)
        numbers[group->signature] = NONE;

    RESERVE(object->arena, writer->symbols, object->symbols.count);
    for (int rank = 0; rank < 3; rank++) {
        writer->local_count = writer->symbols.count + 1;
        for (uint32_t i = 0; i < object->symbols.count; i++) {
            const obj_symbol *symbol = obj_symbol_at(object, i);
            if (symbol->temporary && !numbers[i])
                continue;
            if (rank == (symbol->type == SYMBOL_FILE ? 0 : binding_in_file(symbol) == BIND_LOCAL ? 1 : 2)) {
                PUSH(object->arena, writer->symbols, i);
                numbers[i] = writer->symbols.count;
                writer->gnu_extensions |= symbol->binding == BIND_UNIQUE || symbol->type == SYMBOL_INDIRECT_FUNCTION;
            }
        }
    }
    if (!writer->wide && writer->symbols.count >= ELF32_SYMBOL_LIMIT)
        guard_refuse(object->arena->guard, "a 32-bit object holds at most %d symbols", ELF32_SYMBOL_LIMIT - 1);
}

static uint32_t add_header(writer *writer, const char *prefix, const char *name, header header)
{
    header.name = (uint32_t)writer->section_names.size;
    buffer_text(&writer->section_names, prefix);
    buffer_append(&writer->section_names, name, strlen(name) + 1);
    PUSH(writer->object->arena, writer->headers, header);
    return writer->headers.count - 1;
}

static void plan_relocations(writer *writer, const obj_section *section, uint32_t number)
{
    unsigned address_size = obj_address_size(writer->object);
    header table = {.type = writer->rela ? TYPE_RELA : TYPE_REL,
                    .flags = FLAG_INFO_LINK | (section->group == NONE ? 0 : FLAG_GROUP),
                    .info = number,
                    .entry_size = (writer->rela ? 3 : 2) * address_size,
                    .alignment = address_size};
    FOR_EACH (const obj_relocation, relocation, section->relocations)
        table.size += (uint64_t)table.entry_size * (writer->wide ? 1 : type_count(relocation));
    add_header(writer, writer->rela ? ".rela" : ".rel", section->name, table);
}

static uint32_t plan_section(writer *writer, const obj_section *section)
{
    bool is_array = section->type >= SECTION_INIT_ARRAY && section->type <= SECTION_PREINIT_ARRAY;
    header header = {.type = section->type,
                     .flags = section->flags | (section->group == NONE ? 0 : FLAG_GROUP) |
                              (section->linked_to == NONE ? 0 : FLAG_LINK_ORDER),
                     .entry_size = is_array ? obj_address_size(writer->object) : section->entry_size,
                     .address = section->address,
                     .size = obj_section_size(section),
                     .alignment = section->alignment};
    uint32_t number = add_header(writer, "", section->name, header);
    if (section->relocations.count)
        plan_relocations(writer, section, number);
    if (section->group != NONE)
        writer->headers.items[1 + section->group].size += section->relocations.count ? 8 : 4;
    writer->gnu_extensions |= (section->flags & SECTION_RETAIN) != 0;
    return number;
}

static void plan_tables(writer *writer)
{
    uint64_t count = writer->symbols.count + 1;
    header symbols = {.type = TYPE_SYMTAB,
                      .link = writer->headers.count + 1,
                      .info = writer->local_count,
                      .entry_size = writer->wide ? 24 : 16,
                      .alignment = obj_address_size(writer->object)};
    symbols.size = count * symbols.entry_size;
    header names = {.type = TYPE_STRTAB, .size = 1, .alignment = 1};
    FOR_EACH (uint32_t, index, writer->symbols)
        names.size += obj_symbol_at(writer->object, *index)->name_length + 1;

    writer->symbol_table = add_header(writer, "", ".symtab", symbols);
    writer->symbol_names = add_header(writer, "", ".strtab", names);
    if (writer->symbol_table >= INDEX_RESERVED) {
        header sections = {.type = TYPE_SYMTAB_SHNDX,
                           .link = writer->symbol_table,
                           .entry_size = 4,
                           .size = 4 * count,
                           .alignment = 4};
        writer->symbol_sections = add_header(writer, "", ".symtab_shndx", sections);
    }
    add_header(writer, "", ".shstrtab", (header){.type = TYPE_STRTAB, .alignment = 1});
    LAST(writer->headers).size = writer->section_names.size;
}

static void plan_sections(writer *writer)
{
    obj_file *object = writer->object;
    add_header(writer, "", "", (header){0});
    if (object->groups.count)
        writer->signed_groups = NEW_UNSET(object->arena, uint32_t, writer->symbols.count + 1);
    FOR_EACH (obj_group, group, object->groups) {
        uint32_t signature = writer->symbol_numbers[group->signature];
        writer->signed_groups[signature] = writer->headers.count;
        add_header(writer, "", ".group",
                   (header){.type = TYPE_GROUP, .info = signature, .entry_size = 4, .size = 4, .alignment = 4});
    }
    writer->section_numbers = NEW_UNSET(object->arena, uint32_t, object->sections.count);
    for (uint32_t i = 0; i < object->sections.count; i++)
        writer->section_numbers[i] = plan_section(writer, obj_section_at(object, i));
    plan_tables(writer);

    for (uint32_t i = 0; i < object->sections.count; i++) {
        uint32_t linked_to = obj_section_at(object, i)->linked_to;
        if (linked_to < OBJ_COMMON)
            writer->headers.items[writer->section_numbers[i]].link = writer->section_numbers[linked_to];
    }
    FOR_EACH (header, header, writer->headers) {
        if (header->type == TYPE_REL || header->type == TYPE_RELA || header->type == TYPE_GROUP)
            header->link = writer->symbol_table;
    }
}

/* Returns the offset of the section headers. */
static uint64_t plan_offsets(writer *writer, uint64_t offset)
{
    for (uint32_t i = 1; i < writer->headers.count; i++) {
        header *header = &writer->headers.items[i];
        header->offset = offset = align_up(offset, MIN(header->alignment, LARGEST_FILE_ALIGNMENT));
        offset += header->type == SECTION_NOBITS ? 0 : header->size;
        if (!writer->wide && (offset > UINT32_MAX || header->size > UINT32_MAX))
            guard_refuse(writer->object->arena->guard, "section %s is too large for a 32-bit object",
                         (const char *)writer->section_names.data + header->name);
    }
    return align_up(offset, 8);
}

static void put_addend_in_place(const obj_file *object, uint8_t *data, const obj_relocation *relocation, int64_t addend)
{
    reloc_type type = relocation->types[0];
    if (obj_reloc_has(type, TRAIT_PAGE) &&
        (relocation->symbol == NONE || !obj_is_overridable(obj_symbol_at(object, relocation->symbol))))
        addend = (int64_t)obj_reloc_part(RELOC_HI16, addend);
    obj_reloc_patch(data + relocation->offset, type, addend, object->big_endian);
}

static void put_relocation(writer *writer, const obj_relocation *relocation, uint8_t *data)
{
    const obj_file *object = writer->object;
    uint32_t symbol = relocation->symbol == NONE ? 0 : writer->symbol_numbers[obj_symbol_in_file(object, relocation)];
    uint64_t addend = (uint64_t)obj_addend_in_file(object, relocation);
    if (!writer->rela && addend)
        put_addend_in_place(object, data, relocation, (int64_t)addend);
    else if (relocation->types[0] == RELOC_PC32 && !relocation->types[1]) /* as GNU as does; no linker reads it */
        put_addend_in_place(object, data, relocation, relocation->addend);

    if (writer->wide) {
        put(writer, relocation->offset, 8);
        put(writer, symbol, 4);
        put(writer, 0, 1);
        for (int i = 2; i >= 0; i--)
            put(writer, relocation->types[i], 1);
        put(writer, addend, 8);
        return;
    }
    for (unsigned i = 0; i < type_count(relocation); i++, symbol = 0, addend = 0) {
        put(writer, relocation->offset, 4);
        put(writer, symbol << 8 | relocation->types[i], 4);
        if (writer->rela)
            put(writer, addend, 4);
    }
}

static void put_section(writer *writer, const obj_section *section, uint32_t number)
{
    uint8_t *data = contents(writer, number);
    if (section->type != SECTION_NOBITS && section->data.size)
        memcpy(data, section->data.data, section->data.size);
    writer->at = contents(writer, number + 1);
    FOR_EACH (const obj_relocation, relocation, section->relocations)
        put_relocation(writer, relocation, data);
}

static void put_groups(writer *writer)
{
    const obj_file *object = writer->object;
    uint8_t **ends = NEW_UNSET(object->arena, uint8_t *, object->groups.count);
    for (uint32_t i = 0; i < object->groups.count; i++) {
        writer->at = contents(writer, 1 + i);
        put(writer, object->groups.items[i].comdat, 4);
        ends[i] = writer->at;
    }
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const obj_section *section = obj_section_at(object, i);
        if (section->group == NONE)
            continue;
        writer->at = ends[section->group];
        put(writer, writer->section_numbers[i], 4);
        if (section->relocations.count)
            put(writer, writer->section_numbers[i] + 1, 4);
        ends[section->group] = writer->at;
    }
}

/* The 16-bit section index of the symbol with this number.  One that does not fit goes in a table of its own. */
static uint32_t place_symbol(writer *writer, const obj_symbol *symbol, uint32_t number)
{
    if (!obj_is_in_section(symbol) && symbol->section != OBJ_GROUP)
        return symbol->section == OBJ_ABSOLUTE ? INDEX_ABSOLUTE : symbol->section == OBJ_COMMON ? INDEX_COMMON : 0;
    uint32_t section =
        symbol->section == OBJ_GROUP ? writer->signed_groups[number] : writer->section_numbers[symbol->section];
    if (section < INDEX_RESERVED)
        return section;
    store_integer(contents(writer, writer->symbol_sections) + (size_t)4 * number, section, 4,
                  writer->object->big_endian);
    return INDEX_ESCAPE;
}

static void put_symbols(writer *writer)
{
    static const uint8_t encoding_marks[] = {[ENCODING_MICROMIPS] = OTHER_MICROMIPS, [ENCODING_MIPS16] = OTHER_MIPS16};
    uint8_t *names = contents(writer, writer->symbol_names);
    size_t name = 1;
    writer->at = contents(writer, writer->symbol_table) + writer->headers.items[writer->symbol_table].entry_size;
    for (uint32_t i = 0; i < writer->symbols.count; i++) {
        const obj_symbol *symbol = obj_symbol_at(writer->object, writer->symbols.items[i]);
        put(writer, symbol->name_length ? name : 0, 4);
        memcpy(names + name, symbol->name, symbol->name_length);
        name += symbol->name_length + 1;
        if (!writer->wide) {
            put(writer, symbol->value, 4);
            put(writer, symbol->size, 4);
        }
        put(writer, binding_in_file(symbol) << 4 | symbol->type, 1);
        put(writer, symbol->visibility | encoding_marks[symbol->encoding], 1);
        put(writer, place_symbol(writer, symbol, i + 1), 2);
        if (writer->wide) {
            put(writer, symbol->value, 8);
            put(writer, symbol->size, 8);
        }
    }
}

static void put_section_headers(writer *writer)
{
    FOR_EACH (header, header, writer->headers) {
        put(writer, header->name, 4);
        put(writer, header->type, 4);
        put_address(writer, header->flags);
        put_address(writer, header->address);
        put_address(writer, header->offset);
        put_address(writer, header->size);
        put(writer, header->link, 4);
        put(writer, header->info, 4);
        put_address(writer, header->alignment);
        put_address(writer, header->entry_size);
    }
}

/* Puts each request in front of the first relocation that lies beyond it. */
static void merge_requests(arena *arena, obj_section *section)
{
    uint32_t count = section->relocations.count + section->requests.count;
    if (!section->requests.count)
        return;
    obj_relocation *merged = NEW_UNSET(arena, obj_relocation, count);
    for (uint32_t own = 0, requested = 0; own + requested < count;) {
        bool takes_request = requested < section->requests.count &&
                             (own == section->relocations.count ||
                              section->requests.items[requested].offset < section->relocations.items[own].offset);
        obj_relocation *next = &merged[own + requested];
        *next = takes_request ? section->requests.items[requested++] : section->relocations.items[own++];
    }
    section->relocations.items = merged;
    section->relocations.count = section->relocations.capacity = count;
    section->requests.count = 0;
}

static unsigned file_header_size(const writer *writer)
{
    return writer->wide ? 64 : 52;
}

static unsigned section_header_size(const writer *writer)
{
    return writer->wide ? 64 : 40;
}

static void put_file_header(writer *writer, uint64_t headers_offset)
{
    uint8_t identification[IDENTIFICATION_SIZE] = {0x7f,
                                                   'E',
                                                   'L',
                                                   'F',
                                                   1 + writer->wide,
                                                   1 + writer->object->big_endian,
                                                   VERSION,
                                                   writer->gnu_extensions ? OS_ABI_GNU : 0};
    memcpy(writer->image, identification, sizeof identification);
    writer->at = writer->image + sizeof identification;
    put(writer, FILE_RELOCATABLE, 2);
    put(writer, MACHINE_MIPS, 2);
    put(writer, VERSION, 4);
    put_address(writer, 0);
    put_address(writer, 0);
    put_address(writer, headers_offset);
    put(writer, writer->object->header_flags, 4);
    put(writer, file_header_size(writer), 2);
    put(writer, 0, 4);
    put(writer, section_header_size(writer), 2);

    /* Numbers that do not fit here go in the null section's header. */
    uint32_t count = writer->headers.count;
    header *null_section = writer->headers.items;
    null_section->size = count >= INDEX_RESERVED ? count : 0;
    null_section->link = count - 1 >= INDEX_RESERVED ? count - 1 : 0;
    put(writer, null_section->size ? 0 : count, 2);
    put(writer, null_section->link ? INDEX_ESCAPE : count - 1, 2);
}

hilo_bytes obj_write_elf(obj_file *object)
{
    writer writer = {.object = object,
                     .wide = abi_has_wide_pointers(object->abi),
                     .rela = !obj_has_addends_in_place(object),
                     .section_names = {.arena = object->arena}};
    FOR_EACH (obj_section, section, object->sections) {
        if (!writer.rela)
            obj_pair_relocations(object, section);
        if (object->is_rigid)
            obj_prevent_relaxation(object, section);
        merge_requests(object->arena, section);
    }
    plan_symbols(&writer);
    plan_sections(&writer);
    uint64_t headers_offset = plan_offsets(&writer, file_header_size(&writer));
    uint64_t size = headers_offset + (uint64_t)writer.headers.count * section_header_size(&writer);
    if (size != (size_t)size)
        arena_fail(object->arena);
    writer.image = NEW_ARRAY(object->arena, uint8_t, (size_t)size);

    put_file_header(&writer, headers_offset);
    put_groups(&writer);
    for (uint32_t i = 0; i < object->sections.count; i++)
        put_section(&writer, obj_section_at(object, i), writer.section_numbers[i]);
    put_symbols(&writer);
    memcpy(contents(&writer, writer.headers.count - 1), writer.section_names.data, writer.section_names.size);
    writer.at = writer.image + headers_offset;
    put_section_headers(&writer);
    return (hilo_bytes){writer.image, (size_t)size};
}
