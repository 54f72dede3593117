/* Reads the tables of an ELF file, and checks that what they refer to lies within it. */
#include "reader.h"

#include <stdlib.h>
#include <string.h>

struct allocation {
    allocation *next;
    max_align_t contents[];
};

bool reader_fail(reader *reader, const char *problem)
{
    if (!reader->problem)
        reader->problem = problem;
    return false;
}

void *reader_allocate(reader *reader, size_t count, size_t size)
{
    allocation *block = count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block) {
        reader_fail(reader, "out of memory");
        return NULL;
    }
    block->next = reader->memory;
    reader->memory = block;
    return block->contents;
}

const char *reader_string_at(reader *reader, size_t table, size_t offset)
{
    const char *text = elf_strptr(reader->elf, table, offset);
    if (!text)
        reader_fail(reader, "a name lies outside its string table");
    return text ? text : "";
}

size_t reader_find_section(const reader *reader, GElf_Word type)
{
    for (size_t i = 1; i < reader->section_count; i++) {
        if (reader->headers[i].sh_type == type)
            return i;
    }
    return 0;
}

Elf_Data *reader_table_of(reader *reader, size_t index)
{
    Elf_Data *data = index ? elf_getdata(elf_getscn(reader->elf, index), NULL) : NULL;
    if (index && !data)
        reader_fail(reader, "a table is cut short or malformed");
    return data;
}

hilo_bytes reader_bytes_of(reader *reader, size_t index)
{
    if (!index || !reader->headers[index].sh_size || reader->headers[index].sh_type == SHT_NOBITS)
        return (hilo_bytes){0};
    Elf_Data *data = elf_rawdata(elf_getscn(reader->elf, index), NULL);
    if (!data)
        reader_fail(reader, "a section lies outside the file");
    return data ? (hilo_bytes){data->d_buf, data->d_size} : (hilo_bytes){0};
}

symbol_table reader_open_symbols(reader *reader, size_t index)
{
    Elf_Data *entries = index < reader->section_count ? reader_table_of(reader, index) : NULL;
    if (!entries)
        return (symbol_table){0};
    size_t extension = reader->headers[index].sh_type == SHT_SYMTAB ? reader_find_section(reader, SHT_SYMTAB_SHNDX) : 0;
    return (symbol_table){entries, reader_table_of(reader, extension),
                          entries->d_size / gelf_fsize(reader->elf, ELF_T_SYM, 1, EV_CURRENT),
                          reader->headers[index].sh_link, index};
}

const char *reader_symbol(reader *reader, const symbol_table *table, size_t index, GElf_Sym *symbol, size_t *section)
{
    Elf32_Word extended = 0;
    if (index >= table->count ||
        !gelf_getsymshndx(table->entries, table->section_indices, (int)index, symbol, &extended)) {
        reader_fail(reader, "a symbol is missing from its table");
        *symbol = (GElf_Sym){0};
    }
    *section = symbol->st_shndx == SHN_XINDEX     ? extended
               : symbol->st_shndx < SHN_LORESERVE ? symbol->st_shndx
                                                  : SIZE_MAX;
    if (GELF_ST_TYPE(symbol->st_info) == STT_SECTION && *section && *section < reader->section_count)
        return reader->sections[*section].name;
    return reader_string_at(reader, table->strings, symbol->st_name);
}

size_t reader_count_relocations(const reader *reader, const Elf_Data *table)
{
    return table ? table->d_size / gelf_fsize(reader->elf, table->d_type, 1, EV_CURRENT) : 0;
}

relocation_entry reader_relocation(reader *reader, Elf_Data *table, size_t index)
{
    GElf_Rela entry = {0};
    GElf_Rel plain;
    if (gelf_getrel(table, (int)index, &plain))
        entry = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    else if (!gelf_getrela(table, (int)index, &entry))
        reader_fail(reader, "a relocation table is malformed");
    /* In 64 bits r_info is really a word and four bytes, which a little-endian reader turns round. */
    uint64_t info = entry.r_info;
    if (reader->is_64_bit && !reader->big_endian && GELF_R_SYM(info) >> 24)
        info = info << 32 | __builtin_bswap32((uint32_t)(info >> 32));
    return (relocation_entry){entry.r_offset, entry.r_addend, GELF_R_SYM(info), (uint32_t)GELF_R_TYPE(info)};
}

uint64_t reader_placed(const reader *reader, uint64_t address)
{
    address += reader->wishes->displacement;
    return reader->is_64_bit ? address : (uint32_t)address;
}

const char *reader_shown_name(reader *reader, const char *name)
{
    char *demangled = reader->wishes->demangle ? reader->wishes->demangle(name) : NULL;
    char *kept = demangled ? reader_allocate(reader, strlen(demangled) + 1, 1) : NULL;
    if (kept)
        memcpy(kept, demangled, strlen(demangled) + 1);
    free(demangled);
    return kept ? kept : name;
}

bool reader_is_bookkeeping(const reader *reader, size_t section)
{
    const GElf_Shdr *header = &reader->headers[section];
    GElf_Word type = header->sh_type;
    return !(header->sh_flags & SHF_ALLOC) && (type == SHT_NULL || type == SHT_SYMTAB || type == SHT_SYMTAB_SHNDX ||
                                               type == SHT_STRTAB || type == SHT_REL || type == SHT_RELA);
}

bool reader_is_chosen(const reader *reader, size_t section)
{
    const elf_wishes *wishes = reader->wishes;
    for (size_t i = 0; i < wishes->section_name_count; i++) {
        if (strcmp(wishes->section_names[i], reader->sections[section].name) == 0)
            return true;
    }
    return !wishes->section_name_count;
}

static bool read_sections(reader *reader)
{
    size_t names;
    if (elf_getshdrnum(reader->elf, &reader->section_count) != 0 || elf_getshdrstrndx(reader->elf, &names) != 0 ||
        (reader->header.e_shoff && !reader->section_count))
        return reader_fail(reader, "the section headers are cut short or malformed");
    reader->headers = reader_allocate(reader, reader->section_count, sizeof *reader->headers);
    reader->sections = reader_allocate(reader, reader->section_count, sizeof *reader->sections);
    for (size_t i = 1; i < reader->section_count && !reader->problem; i++) {
        GElf_Shdr *header = &reader->headers[i];
        if (!gelf_getshdr(elf_getscn(reader->elf, i), header))
            return reader_fail(reader, "the section headers are cut short or malformed");
        reader->sections[i].name = reader_string_at(reader, names, header->sh_name);
        reader->sections[i].address = reader_placed(reader, header->sh_addr);
    }
    return !reader->problem;
}

bool reader_open(reader *reader, Elf *elf, const elf_wishes *wishes)
{
    *reader = (struct reader){.elf = elf, .wishes = wishes};
    if (elf_kind(elf) != ELF_K_ELF || !gelf_getehdr(elf, &reader->header))
        return reader_fail(reader, "not an ELF file or an archive; for raw code, use -b binary");
    if (reader->header.e_machine != EM_MIPS && reader->header.e_machine != EM_MIPS_RS3_LE)
        return reader_fail(reader, "not a MIPS file");
    reader->big_endian = reader->header.e_ident[EI_DATA] == ELFDATA2MSB;
    reader->is_64_bit = reader->header.e_ident[EI_CLASS] == ELFCLASS64;
    return read_sections(reader);
}

void reader_close(reader *reader)
{
    while (reader->memory) {
        allocation *block = reader->memory;
        reader->memory = block->next;
        free(block);
    }
}
