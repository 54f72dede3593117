#include "dis_elf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dis_plt.h"

/* What <elf.h> lacks. */
enum {
    SECTION_ABI_FLAGS = 0x7000002a,
    FLAG_MICROMIPS = 0x02000000,
    OTHER_MIPS16 = 0xf0,
    OTHER_ISA_MASK = 0xc0,
    OTHER_MICROMIPS = 0x80,
    VERSION_HIDDEN = 0x8000,
};

struct allocation {
    allocation *next;
    max_align_t contents[];
};

/* A symbol table, with what belongs to it.  A zeroed one is empty. */
typedef struct symbol_table {
    Elf_Data *entries, *section_indices;
    size_t count, strings, index;
} symbol_table;

typedef struct reader {
    Elf *elf;
    const elf_wishes *wishes;
    elf_image *result;
    const char *problem; /* the first one */
    GElf_Ehdr header;
    GElf_Shdr *headers;
    hilo_image_section *sections;
    size_t section_count;
    hilo_image_symbol *symbols;
    size_t symbol_count;
} reader;

static bool fail(reader *reader, const char *problem)
{
    if (!reader->problem)
        reader->problem = problem;
    return false;
}

/* Zeroed memory that lives as long as the image, or NULL. */
static void *allocate(reader *reader, size_t count, size_t size)
{
    allocation *block = count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block) {
        fail(reader, "out of memory");
        return NULL;
    }
    block->next = reader->result->memory;
    reader->result->memory = block;
    return block->contents;
}

static const char *join(reader *reader, const char *first, const char *second)
{
    size_t size = strlen(first) + strlen(second) + 1;
    char *text = allocate(reader, size, 1);
    if (!text)
        return "";
    snprintf(text, size, "%s%s", first, second);
    return text;
}

static const char *string_at(reader *reader, size_t table, size_t offset)
{
    const char *text = elf_strptr(reader->elf, table, offset);
    if (!text)
        fail(reader, "a name lies outside its string table");
    return text ? text : "";
}

static uint64_t placed(const reader *reader, uint64_t address)
{
    address += reader->wishes->displacement;
    return reader->result->header.is_64_bit ? address : (uint32_t)address;
}

/* The index of the first section of a type, or 0. */
static size_t find_section(const reader *reader, GElf_Word type)
{
    for (size_t i = 1; i < reader->section_count; i++) {
        if (reader->headers[i].sh_type == type)
            return i;
    }
    return 0;
}

static size_t find_named_section(const reader *reader, const char *name)
{
    for (size_t i = 1; i < reader->section_count; i++) {
        if (strcmp(reader->sections[i].name, name) == 0)
            return i;
    }
    return 0;
}

/* A table in the host's byte order; NULL for section 0. */
static Elf_Data *table_of(reader *reader, size_t index)
{
    Elf_Data *data = index ? elf_getdata(elf_getscn(reader->elf, index), NULL) : NULL;
    if (index && !data)
        fail(reader, "a table is cut short or malformed");
    return data;
}

static hilo_bytes bytes_of(reader *reader, size_t index)
{
    if (!index || !reader->headers[index].sh_size || reader->headers[index].sh_type == SHT_NOBITS)
        return (hilo_bytes){0};
    Elf_Data *data = elf_rawdata(elf_getscn(reader->elf, index), NULL);
    if (!data)
        fail(reader, "a section lies outside the file");
    return data ? (hilo_bytes){data->d_buf, data->d_size} : (hilo_bytes){0};
}

static bool is_wanted(const reader *reader, const GElf_Shdr *header, const char *name)
{
    const elf_wishes *wishes = reader->wishes;
    for (size_t i = 0; i < wishes->section_name_count; i++) {
        if (strcmp(wishes->section_names[i], name) == 0)
            return true;
    }
    GElf_Word type = header->sh_type;
    bool is_bookkeeping =
        !(header->sh_flags & SHF_ALLOC) &&
        (type == SHT_SYMTAB || type == SHT_SYMTAB_SHNDX || type == SHT_STRTAB || type == SHT_REL || type == SHT_RELA);
    return !wishes->section_name_count && (wishes->all_sections ? !is_bookkeeping : header->sh_flags & SHF_EXECINSTR);
}

static bool read_sections(reader *reader)
{
    size_t names;
    if (elf_getshdrnum(reader->elf, &reader->section_count) != 0 || elf_getshdrstrndx(reader->elf, &names) != 0 ||
        (reader->header.e_shoff && !reader->section_count))
        return fail(reader, "the section headers are cut short or malformed");
    reader->headers = allocate(reader, reader->section_count, sizeof *reader->headers);
    reader->sections = allocate(reader, reader->section_count, sizeof *reader->sections);
    for (size_t i = 1; i < reader->section_count && !reader->problem; i++) {
        GElf_Shdr *header = &reader->headers[i];
        if (!gelf_getshdr(elf_getscn(reader->elf, i), header))
            return fail(reader, "the section headers are cut short or malformed");
        hilo_image_section *section = &reader->sections[i];
        section->name = string_at(reader, names, header->sh_name);
        section->address = placed(reader, header->sh_addr);
        if (is_wanted(reader, header, section->name))
            section->contents = bytes_of(reader, i);
    }
    return !reader->problem;
}

static symbol_table open_symbols(reader *reader, size_t index)
{
    Elf_Data *entries = index < reader->section_count ? table_of(reader, index) : NULL;
    if (!entries)
        return (symbol_table){0};
    size_t extension = reader->headers[index].sh_type == SHT_SYMTAB ? find_section(reader, SHT_SYMTAB_SHNDX) : 0;
    return (symbol_table){entries, table_of(reader, extension),
                          entries->d_size / gelf_fsize(reader->elf, ELF_T_SYM, 1, EV_CURRENT),
                          reader->headers[index].sh_link, index};
}

/* Reads a symbol and the index of its section, which is SIZE_MAX for a special one.  Returns its name. */
static const char *read_symbol(reader *reader, const symbol_table *table, size_t index, GElf_Sym *symbol,
                               size_t *section)
{
    Elf32_Word extended = 0;
    if (index >= table->count ||
        !gelf_getsymshndx(table->entries, table->section_indices, (int)index, symbol, &extended)) {
        fail(reader, "a symbol is missing from its table");
        *symbol = (GElf_Sym){0};
    }
    *section = symbol->st_shndx == SHN_XINDEX     ? extended
               : symbol->st_shndx < SHN_LORESERVE ? symbol->st_shndx
                                                  : SIZE_MAX;
    if (GELF_ST_TYPE(symbol->st_info) == STT_SECTION && *section && *section < reader->section_count)
        return reader->sections[*section].name;
    return string_at(reader, table->strings, symbol->st_name);
}

/* The names of the versions that the file defines, by index; NULL if it has no versions. */
static const char **read_versions(reader *reader)
{
    const char **names = find_section(reader, SHT_GNU_versym) ? allocate(reader, VERSION_HIDDEN, sizeof *names) : NULL;
    if (!names)
        return NULL;
    size_t index = find_section(reader, SHT_GNU_verdef);
    Elf_Data *definitions = table_of(reader, index);
    GElf_Verdef definition;
    GElf_Verdaux name;
    for (size_t offset = 0; definitions && offset < definitions->d_size; offset += definition.vd_next) {
        if (!gelf_getverdef(definitions, (int)offset, &definition) ||
            !gelf_getverdaux(definitions, (int)(offset + definition.vd_aux), &name))
            break;
        names[definition.vd_ndx % VERSION_HIDDEN] = string_at(reader, reader->headers[index].sh_link, name.vda_name);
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
    return (hilo_image_symbol){.address = placed(reader, value),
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
    size_t full = find_section(reader, SHT_SYMTAB);
    symbol_table table = open_symbols(reader, full ? full : find_section(reader, SHT_DYNSYM));
    const char **version_names = full ? NULL : read_versions(reader);
    Elf_Data *versions = table_of(reader, full ? 0 : find_section(reader, SHT_GNU_versym));
    reader->symbols = allocate(reader, table.count + extra, sizeof *reader->symbols);
    for (size_t i = 1; i < table.count && !reader->problem; i++) {
        GElf_Sym entry;
        size_t section;
        const char *name = read_symbol(reader, &table, i, &entry, &section);
        if (!names_a_place(&entry, name))
            continue;
        hilo_image_symbol *symbol = &reader->symbols[reader->symbol_count++];
        *symbol = describe_symbol(reader, &entry, section);
        symbol->name = name;
        symbol->version = version_of(reader, version_names, versions, i);
    }
}

/* An entry of either kind of relocation table. */
typedef struct relocation_entry {
    uint64_t offset;
    int64_t addend;
    size_t symbol;
    uint32_t types; /* a byte each, the first lowest */
} relocation_entry;

static size_t count_relocations(const reader *reader, const Elf_Data *table)
{
    return table ? table->d_size / gelf_fsize(reader->elf, table->d_type, 1, EV_CURRENT) : 0;
}

static relocation_entry read_relocation(reader *reader, Elf_Data *table, size_t index)
{
    GElf_Rela entry = {0};
    GElf_Rel plain;
    if (gelf_getrel(table, (int)index, &plain))
        entry = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    else if (!gelf_getrela(table, (int)index, &entry))
        fail(reader, "a relocation table is malformed");
    /* In 64 bits r_info is really a word and four bytes, which a little-endian reader turns round. */
    uint64_t info = entry.r_info;
    if (reader->result->header.is_64_bit && !reader->result->header.big_endian && GELF_R_SYM(info) >> 24)
        info = info << 32 | __builtin_bswap32((uint32_t)(info >> 32));
    return (relocation_entry){entry.r_offset, entry.r_addend, GELF_R_SYM(info), (uint32_t)GELF_R_TYPE(info)};
}

static void read_relocations(reader *reader, size_t index, const symbol_table *symbols)
{
    hilo_image_section *section = &reader->sections[reader->headers[index].sh_info];
    uint64_t base = reader->header.e_type == ET_REL ? 0 : reader->headers[reader->headers[index].sh_info].sh_addr;
    Elf_Data *table = table_of(reader, index);
    size_t count = count_relocations(reader, table);
    unsigned types = reader->result->header.is_64_bit ? 3 : 1;
    hilo_image_relocation *all = allocate(reader, section->relocation_count + types * count, sizeof *all);
    if (!all)
        return;
    if (section->relocation_count)
        memcpy(all, section->relocations, section->relocation_count * sizeof *all);
    section->relocations = all;
    for (size_t i = 0; i < count; i++) {
        relocation_entry entry = read_relocation(reader, table, i);
        GElf_Sym symbol;
        size_t home;
        const char *name = entry.symbol ? read_symbol(reader, symbols, entry.symbol, &symbol, &home) : NULL;
        for (unsigned j = 0; j < types; j++)
            all[section->relocation_count++] = (hilo_image_relocation){entry.offset - base, entry.types >> 8 * j & 0xff,
                                                                       j ? NULL : name, entry.addend};
    }
}

static void read_all_relocations(reader *reader)
{
    symbol_table symbols = open_symbols(reader, find_section(reader, SHT_SYMTAB));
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
    size_t word_size = reader->result->header.is_64_bit ? 8 : 4;
    size_t index = (slot - (uint32_t)read_relocation(reader, relocations, 0).offset) / word_size;
    if (index >= count_relocations(reader, relocations))
        return NULL;
    GElf_Sym symbol;
    size_t home;
    return read_symbol(reader, symbols, read_relocation(reader, relocations, index).symbol, &symbol, &home);
}

static void name_plt_entries(reader *reader, size_t section)
{
    static const char suffixes[][16] = {"@plt", "@micromipsplt", "@mips16plt"};
    size_t index = find_named_section(reader, ".rel.plt");
    if (!section || !index || reader->problem || reader->headers[index].sh_type != SHT_REL)
        return;
    Elf_Data *relocations = table_of(reader, index);
    symbol_table symbols = open_symbols(reader, reader->headers[index].sh_link);
    plt table = {bytes_of(reader, section), reader->headers[section].sh_addr, reader->result->header.big_endian};
    plt_entry entry = plt_header(&table);
    for (size_t offset = 0; entry.size && count_relocations(reader, relocations);
         entry = plt_entry_at(&table, offset)) {
        const char *name = offset ? name_of_slot(reader, relocations, &symbols, entry.slot) : NULL;
        if (name || !offset)
            reader->symbols[reader->symbol_count++] = (hilo_image_symbol){
                .name = name ? join(reader, name, suffixes[entry.code]) : "_PROCEDURE_LINKAGE_TABLE_",
                .address = placed(reader, table.address + offset),
                .section = section,
                .binding = HILO_IMAGE_LOCAL,
                .code = entry.code};
        offset += entry.size;
    }
}

static bool read_header(reader *reader)
{
    static const char formats[][2][24] = {{"elf32-tradlittlemips", "elf32-tradbigmips"},
                                          {"elf32-ntradlittlemips", "elf32-ntradbigmips"},
                                          {"elf64-tradlittlemips", "elf64-tradbigmips"}};
    if (elf_kind(reader->elf) != ELF_K_ELF || !gelf_getehdr(reader->elf, &reader->header))
        return fail(reader, "not an ELF file or an archive; for raw code, use -b binary");
    if (reader->header.e_machine != EM_MIPS && reader->header.e_machine != EM_MIPS_RS3_LE)
        return fail(reader, "not a MIPS file");
    hilo_elf_header *header = &reader->result->header;
    header->big_endian = reader->header.e_ident[EI_DATA] == ELFDATA2MSB;
    header->is_64_bit = reader->header.e_ident[EI_CLASS] == ELFCLASS64;
    header->flags = reader->header.e_flags;
    reader->result->format = formats[header->is_64_bit ? 2 : (header->flags & EF_MIPS_ABI2) != 0][header->big_endian];
    return true;
}

const char *elf_image_read(elf_image *image, Elf *elf, const elf_wishes *wishes)
{
    *image = (elf_image){0};
    reader reader = {.elf = elf, .wishes = wishes, .result = image};
    if (!read_header(&reader) || !read_sections(&reader))
        return reader.problem;
    image->header.abi_flags = bytes_of(&reader, find_section(&reader, SECTION_ABI_FLAGS));
    size_t plt_section = find_named_section(&reader, ".plt");
    read_symbols(&reader, bytes_of(&reader, plt_section).size / PLT_LEAST_ENTRY_SIZE + 1);
    name_plt_entries(&reader, plt_section);
    if (wishes->relocations)
        read_all_relocations(&reader);
    image->image = (hilo_image){.sections = reader.sections,
                                .section_count = reader.section_count,
                                .symbols = reader.symbols,
                                .symbol_count = reader.symbol_count,
                                .relocatable = reader.header.e_type == ET_REL &&
                                               (find_section(&reader, SHT_REL) || find_section(&reader, SHT_RELA))};
    return reader.problem;
}

void elf_image_free(elf_image *image)
{
    while (image->memory) {
        allocation *block = image->memory;
        image->memory = block->next;
        free(block);
    }
}
