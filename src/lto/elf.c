/* A reader for the few parts of an ELF object that a link has to know about before the linker takes it. */
#include "lto/elf.h"

#include <elf.h>

#include "base/text.h"

/* Where a member lies in a record of ELF. */
typedef struct field {
    size_t offset;
    unsigned size;
} field;

#define MEMBER(record, member) ((field){offsetof(record, member), sizeof((record *)0)->member})
#define FIELD(self, record, member) ((self)->is_wide ? MEMBER(Elf64_##record, member) : MEMBER(Elf32_##record, member))
#define SIZE_OF(self, record) ((self)->is_wide ? sizeof(Elf64_##record) : sizeof(Elf32_##record))
#define GET(self, bytes, record, member) get((self), (bytes), FIELD(self, record, member))
#define SET(self, bytes, record, member, value) set((self), (bytes), FIELD(self, record, member), (value))

static uint64_t get(const elf_reader *self, const void *record, field field)
{
    return load_integer((const uint8_t *)record + field.offset, field.size, self->big_endian);
}

static void set(const elf_reader *self, uint8_t *record, field field, uint64_t value)
{
    store_integer(record + field.offset, value, field.size, self->big_endian);
}

static hilo_bytes part_of(hilo_bytes whole, uint64_t offset, uint64_t size)
{
    if (offset > whole.size || size > whole.size - offset)
        return (hilo_bytes){0};
    return (hilo_bytes){(const uint8_t *)whole.data + offset, (size_t)size};
}

static const char *string_at(hilo_bytes table, uint64_t offset)
{
    const char *text = table.data;
    return offset < table.size && !text[table.size - 1] ? text + offset : "";
}

bool elf_open(elf_reader *self, hilo_bytes file)
{
    const uint8_t *header = file.data;
    if (!has_magic(file, ELFMAG, SELFMAG) || file.size < sizeof(Elf64_Ehdr))
        return false;
    *self = (elf_reader){
        .file = file, .is_wide = header[EI_CLASS] == ELFCLASS64, .big_endian = header[EI_DATA] == ELFDATA2MSB};
    uint64_t offset = GET(self, header, Ehdr, e_shoff);
    const void *first = part_of(file, offset, SIZE_OF(self, Shdr)).data;
    if (GET(self, header, Ehdr, e_type) != ET_REL || GET(self, header, Ehdr, e_machine) != EM_MIPS || !first)
        return false;

    /* Numbers that are too large for the file's header stand in the first section header. */
    uint64_t count = GET(self, header, Ehdr, e_shnum);
    uint64_t names = GET(self, header, Ehdr, e_shstrndx);
    self->section_count = (uint32_t)(count ? count : GET(self, first, Shdr, sh_size));
    self->names_section = (uint32_t)(names != SHN_XINDEX ? names : GET(self, first, Shdr, sh_link));
    self->headers = part_of(file, offset, (uint64_t)self->section_count * SIZE_OF(self, Shdr));
    return self->headers.size && self->names_section < self->section_count;
}

static const uint8_t *header_at(const elf_reader *self, uint32_t index)
{
    return (const uint8_t *)self->headers.data + (index < self->section_count ? index : 0) * SIZE_OF(self, Shdr);
}

static hilo_bytes contents_of(const elf_reader *self, uint32_t index)
{
    const uint8_t *header = header_at(self, index);
    return part_of(self->file, GET(self, header, Shdr, sh_offset), GET(self, header, Shdr, sh_size));
}

elf_section elf_section_at(const elf_reader *self, uint32_t index)
{
    const uint8_t *header = header_at(self, index);
    return (elf_section){.name = string_at(contents_of(self, self->names_section), GET(self, header, Shdr, sh_name)),
                         .type = (uint32_t)GET(self, header, Shdr, sh_type),
                         .link = (uint32_t)GET(self, header, Shdr, sh_link),
                         .flags = GET(self, header, Shdr, sh_flags),
                         .contents = contents_of(self, index)};
}

uint32_t elf_find_section(const elf_reader *self, const char *prefix)
{
    hilo_bytes names = contents_of(self, self->names_section);
    for (uint32_t i = 1; i < self->section_count; i++) {
        if (starts_with(string_at(names, GET(self, header_at(self, i), Shdr, sh_name)), prefix))
            return i;
    }
    return NONE;
}

/* The linker keeps one of several equal groups, so a definition in one gives way to others as a weak one does. */
static hilo_lto_role role_of(const elf_reader *self, unsigned binding, uint32_t section)
{
    if (section == SHN_UNDEF)
        return binding == STB_WEAK ? HILO_LTO_WEAK_REFERENCE : HILO_LTO_REFERENCE;
    if (section == SHN_COMMON || section == SHN_MIPS_SCOMMON)
        return HILO_LTO_COMMON;
    bool is_in_group = section < SHN_LORESERVE && (elf_section_at(self, section).flags & SHF_GROUP);
    return binding != STB_GLOBAL || is_in_group ? HILO_LTO_WEAK_DEFINITION : HILO_LTO_DEFINITION;
}

static elf_section symbol_table(const elf_reader *self)
{
    for (uint32_t i = self->section_count; i-- > 1;) {
        if (GET(self, header_at(self, i), Shdr, sh_type) == SHT_SYMTAB)
            return elf_section_at(self, i);
    }
    return (elf_section){0};
}

elf_symbols elf_global_symbols(const elf_reader *self, arena *arena)
{
    elf_symbols symbols = {0};
    elf_section table = symbol_table(self);
    hilo_bytes names = contents_of(self, table.link);
    for (size_t i = 0; i < table.contents.size / SIZE_OF(self, Sym); i++) {
        const uint8_t *entry = (const uint8_t *)table.contents.data + i * SIZE_OF(self, Sym);
        unsigned binding = ELF32_ST_BIND(GET(self, entry, Sym, st_info));
        if (binding != STB_LOCAL)
            PUSH(arena, symbols,
                 (hilo_lto_symbol){.name = string_at(names, GET(self, entry, Sym, st_name)),
                                   .role = role_of(self, binding, (uint32_t)GET(self, entry, Sym, st_shndx)),
                                   .visibility = ELF32_ST_VISIBILITY(GET(self, entry, Sym, st_other)),
                                   .size = GET(self, entry, Sym, st_size)});
    }
    return symbols;
}

/* Appends the table of section headers with room for one more, and points the file's header at it. */
static uint8_t *move_headers(const elf_reader *self, buffer *out)
{
    buffer_fill(out, 0, align_up(out->size, sizeof(Elf64_Addr)) - out->size);
    size_t offset = out->size;
    buffer_append(out, self->headers.data, self->headers.size);
    buffer_fill(out, 0, SIZE_OF(self, Shdr));
    if (!self->is_wide && out->size > UINT32_MAX)
        guard_refuse(out->arena->guard, "the object would be too large for 32-bit ELF");

    uint32_t count = self->section_count + 1;
    SET(self, out->data, Ehdr, e_shoff, offset);
    SET(self, out->data, Ehdr, e_shnum, count < SHN_LORESERVE ? count : 0);
    SET(self, out->data + offset, Shdr, sh_size, count < SHN_LORESERVE ? 0 : count);
    return out->data + offset;
}

/* The old section names and headers stay where they are, unused, so that no other section has to move. */
size_t elf_append_section(const elf_reader *self, buffer *out, const char *name, size_t size)
{
    hilo_bytes old_names = contents_of(self, self->names_section);
    buffer_append(out, self->file.data, self->file.size);
    size_t offset = out->size;
    buffer_fill(out, 0, size);
    buffer_append(out, old_names.data, old_names.size);
    buffer_append(out, name, strlen(name) + 1);

    uint8_t *headers = move_headers(self, out);
    uint8_t *names = headers + self->names_section * SIZE_OF(self, Shdr);
    SET(self, names, Shdr, sh_offset, offset + size);
    SET(self, names, Shdr, sh_size, old_names.size + strlen(name) + 1);
    uint8_t *added = headers + self->headers.size;
    SET(self, added, Shdr, sh_name, old_names.size);
    SET(self, added, Shdr, sh_type, SHT_PROGBITS);
    SET(self, added, Shdr, sh_flags, (uint32_t)SHF_EXCLUDE);
    SET(self, added, Shdr, sh_offset, offset);
    SET(self, added, Shdr, sh_size, size);
    SET(self, added, Shdr, sh_addralign, 1);
    return offset;
}
