/* Describes an ELF file to the disassembler: the contents of the sections to list, the symbols that name places in
 * them, and their relocations. */
#include "image.h"

#include <stdio.h>
#include <string.h>

#include "plt.h"

enum { VERSION_HIDDEN = 0x8000 };

static const char *join(reader *reader, const char *first, const char *second)
{
    size_t size = strlen(first) + strlen(second) + 1;
    char *text = reader_allocate(reader, size, 1);
    if (!text)
        return "";
    snprintf(text, size, "%s%s", first, second);
    return text;
}

static size_t find_named_section(const reader *reader, const char *name)
{
    for (size_t i = 1; i < reader->section_count; i++) {
        if (strcmp(reader->sections[i].name, name) == 0)
            return i;
    }
    return 0;
}

/* The names of the versions that the file defines, by index; NULL if it has no versions. */
static const char **read_versions(reader *reader)
{
    const char **names =
        reader_find_section(reader, SHT_GNU_versym) ? reader_allocate(reader, VERSION_HIDDEN, sizeof *names) : NULL;
    if (!names)
        return NULL;
    size_t index = reader_find_section(reader, SHT_GNU_verdef);
    Elf_Data *definitions = reader_table_of(reader, index);
    GElf_Verdef definition;
    GElf_Verdaux name;
    for (size_t offset = 0; definitions && offset < definitions->d_size; offset += definition.vd_next) {
        if (!gelf_getverdef(definitions, (int)offset, &definition) ||
            !gelf_getverdaux(definitions, (int)(offset + definition.vd_aux), &name))
            break;
        names[definition.vd_ndx % VERSION_HIDDEN] =
            reader_string_at(reader, reader->headers[index].sh_link, name.vda_name);
        if (!definition.vd_next)
            break;
    }
    names[VER_NDX_GLOBAL] = "Base";
    return names;
}

static const char *version_of(reader *reader, const char **names, Elf_Data *versions, size_t index)
{
    GElf_Versym version;
    if (!names || !gelf_getversym(versions, (int)index, &version) || !names[version % VERSION_HIDDEN])
        return NULL;
    return join(reader, version & VERSION_HIDDEN ? "@" : "@@", names[version % VERSION_HIDDEN]);
}

static hilo_code_kind code_kind(const reader *reader, const GElf_Sym *symbol)
{
    if (GELF_ST_TYPE(symbol->st_info) == STT_FUNC && (symbol->st_value & 1))
        return reader->header.e_flags & FLAG_MICROMIPS ? HILO_CODE_MICROMIPS : HILO_CODE_MIPS16;
    if ((symbol->st_other & OTHER_MIPS16) == OTHER_MIPS16)
        return HILO_CODE_MIPS16;
    return (symbol->st_other & OTHER_ISA_MASK) == OTHER_MICROMIPS ? HILO_CODE_MICROMIPS : HILO_CODE_STANDARD;
}

static hilo_image_symbol describe_symbol(const reader *reader, const GElf_Sym *symbol, size_t section)
{
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    unsigned binding = GELF_ST_BIND(symbol->st_info);
    uint64_t value = type == STT_FUNC ? symbol->st_value & ~(uint64_t)1 : symbol->st_value;
    if (reader->header.e_type == ET_REL && section < reader->section_count)
        value += reader->headers[section].sh_addr;
    return (hilo_image_symbol){.address = reader_placed(reader, value),
                               .size = symbol->st_size,
                               .section = section,
                               .kind = type == STT_FUNC     ? HILO_IMAGE_FUNCTION
                                       : type == STT_OBJECT ? HILO_IMAGE_OBJECT
                                                            : HILO_IMAGE_LABEL,
                               .binding = binding == STB_GLOBAL  ? HILO_IMAGE_GLOBAL
                                          : binding == STB_LOCAL ? HILO_IMAGE_LOCAL
                                                                 : HILO_IMAGE_WEAK,
                               .code = code_kind(reader, symbol)};
}

static bool names_a_place(const GElf_Sym *symbol, const char *name)
{
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    unsigned section = symbol->st_shndx;
    if (type == STT_SECTION)
        return strncmp(name, ".plt", 4) == 0 || strncmp(name, ".got", 4) == 0;
    return *name && type != STT_FILE && section != SHN_UNDEF && section != SHN_COMMON && section != SHN_MIPS_SCOMMON &&
           section != SHN_MIPS_SUNDEFINED;
}

/* Reads the full symbol table or, in a stripped file, the dynamic one.  Leaves room for `extra` more symbols. */
static void read_symbols(reader *reader, size_t extra)
{
    size_t full = reader_find_section(reader, SHT_SYMTAB);
    symbol_table table = reader_open_symbols(reader, full ? full : reader_find_section(reader, SHT_DYNSYM));
    const char **version_names = full ? NULL : read_versions(reader);
    Elf_Data *versions = reader_table_of(reader, full ? 0 : reader_find_section(reader, SHT_GNU_versym));
    reader->symbols = reader_allocate(reader, table.count + extra, sizeof *reader->symbols);
    for (size_t i = 1; i < table.count && !reader->problem; i++) {
        GElf_Sym entry;
        size_t section;
        const char *name = reader_symbol(reader, &table, i, &entry, &section);
        if (!names_a_place(&entry, name))
            continue;
        hilo_image_symbol *symbol = &reader->symbols[reader->symbol_count++];
        *symbol = describe_symbol(reader, &entry, section);
        symbol->name = reader_shown_name(reader, name);
        symbol->version = version_of(reader, version_names, versions, i);
    }
}

static void read_relocations(reader *reader, size_t index, const symbol_table *symbols)
{
    hilo_image_section *section = &reader->sections[reader->headers[index].sh_info];
    uint64_t base = reader->header.e_type == ET_REL ? 0 : reader->headers[reader->headers[index].sh_info].sh_addr;
    Elf_Data *table = reader_table_of(reader, index);
    size_t count = reader_count_relocations(reader, table);
    unsigned types = reader->is_64_bit ? 3 : 1;
    hilo_image_relocation *all = reader_allocate(reader, section->relocation_count + types * count, sizeof *all);
    if (!all)
        return;
    if (section->relocation_count)
        memcpy(all, section->relocations, section->relocation_count * sizeof *all);
    section->relocations = all;
    for (size_t i = 0; i < count; i++) {
        relocation_entry entry = reader_relocation(reader, table, i);
        GElf_Sym symbol;
        size_t home;
        const char *name = entry.symbol
                               ? reader_shown_name(reader, reader_symbol(reader, symbols, entry.symbol, &symbol, &home))
                               : NULL;
        for (unsigned j = 0; j < types; j++)
            all[section->relocation_count++] = (hilo_image_relocation){entry.offset - base, entry.types >> 8 * j & 0xff,
                                                                       j ? NULL : name, entry.addend};
    }
}

static void read_all_relocations(reader *reader)
{
    symbol_table symbols = reader_open_symbols(reader, reader_find_section(reader, SHT_SYMTAB));
    for (size_t i = 1; i < reader->section_count; i++) {
        const GElf_Shdr *header = &reader->headers[i];
        if ((header->sh_type == SHT_REL || header->sh_type == SHT_RELA) && header->sh_link == symbols.index &&
            header->sh_info < reader->section_count && reader->sections[header->sh_info].contents.size)
            read_relocations(reader, i, &symbols);
    }
}

/* The name of the function whose word in .got.plt lies at `slot`, or NULL.  Those words' relocations are in order. */
static const char *name_of_slot(reader *reader, Elf_Data *relocations, const symbol_table *symbols, uint32_t slot)
{
    size_t word_size = reader->is_64_bit ? 8 : 4;
    size_t index = (slot - (uint32_t)reader_relocation(reader, relocations, 0).offset) / word_size;
    if (index >= reader_count_relocations(reader, relocations))
        return NULL;
    GElf_Sym symbol;
    size_t home;
    return reader_symbol(reader, symbols, reader_relocation(reader, relocations, index).symbol, &symbol, &home);
}

static void name_plt_entries(reader *reader, size_t section)
{
    static const char suffixes[][16] = {"@plt", "@micromipsplt", "@mips16plt"};
    size_t index = find_named_section(reader, ".rel.plt");
    if (!section || !index || reader->problem || reader->headers[index].sh_type != SHT_REL)
        return;
    Elf_Data *relocations = reader_table_of(reader, index);
    symbol_table symbols = reader_open_symbols(reader, reader->headers[index].sh_link);
    plt table = {reader_bytes_of(reader, section), reader->headers[section].sh_addr, reader->big_endian};
    plt_entry entry = plt_header(&table);
    for (size_t offset = 0; entry.size && reader_count_relocations(reader, relocations);
         entry = plt_entry_at(&table, offset)) {
        const char *name = offset ? name_of_slot(reader, relocations, &symbols, entry.slot) : NULL;
        if (name || !offset)
            reader->symbols[reader->symbol_count++] =
                (hilo_image_symbol){.name = name ? join(reader, reader_shown_name(reader, name), suffixes[entry.code])
                                                 : "_PROCEDURE_LINKAGE_TABLE_",
                                    .address = reader_placed(reader, table.address + offset),
                                    .section = section,
                                    .binding = HILO_IMAGE_LOCAL,
                                    .code = entry.code};
        offset += entry.size;
    }
}

static bool is_listed(const reader *reader, size_t section)
{
    if (reader->wishes->section_name_count)
        return reader_is_chosen(reader, section);
    return reader->wishes->all_sections ? !reader_is_bookkeeping(reader, section)
                                        : reader->headers[section].sh_flags & SHF_EXECINSTR;
}

const char *elf_image_read(elf_image *image, Elf *elf, const elf_wishes *wishes)
{
    static const char formats[][2][24] = {{"elf32-tradlittlemips", "elf32-tradbigmips"},
                                          {"elf32-ntradlittlemips", "elf32-ntradbigmips"},
                                          {"elf64-tradlittlemips", "elf64-tradbigmips"}};
    *image = (elf_image){0};
    reader *reader = &image->reader;
    if (!reader_open(reader, elf, wishes))
        return reader->problem;
    for (size_t i = 1; i < reader->section_count; i++) {
        if (is_listed(reader, i))
            reader->sections[i].contents = reader_bytes_of(reader, i);
    }
    uint32_t flags = reader->header.e_flags;
    image->format = formats[reader->is_64_bit ? 2 : (flags & EF_MIPS_ABI2) != 0][reader->big_endian];
    image->header = (hilo_elf_header){reader->big_endian, reader->is_64_bit, flags,
                                      reader_bytes_of(reader, reader_find_section(reader, SECTION_ABI_FLAGS))};
    size_t plt_section = find_named_section(reader, ".plt");
    read_symbols(reader, reader_bytes_of(reader, plt_section).size / PLT_LEAST_ENTRY_SIZE + 1);
    name_plt_entries(reader, plt_section);
    if (wishes->relocations)
        read_all_relocations(reader);
    bool has_relocations = reader_find_section(reader, SHT_REL) || reader_find_section(reader, SHT_RELA);
    image->image = (hilo_image){.sections = reader->sections,
                                .section_count = reader->section_count,
                                .symbols = reader->symbols,
                                .symbol_count = reader->symbol_count,
                                .relocatable = reader->header.e_type == ET_REL && has_relocations};
    return reader->problem;
}

void elf_image_free(elf_image *image)
{
    reader_close(&image->reader);
}
