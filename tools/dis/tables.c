/* Prints the section headers, the symbol table and the contents of sections, in objdump's words and columns. */
#include "tables.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { NAME_WIDTH = 13, BYTES_PER_LINE = 16 };

void print_name(const char *name)
{
    for (const unsigned char *next = (const unsigned char *)name; *next; next++) {
        bool is_control = *next < ' ' || *next == 0x7f;
        if (is_control)
            putchar('^');
        putchar(is_control ? *next ^ 0x40 : *next);
    }
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static int address_width(const reader *reader)
{
    return reader->is_64_bit ? 16 : 8;
}

/* Where a section is loaded, which for firmware may be elsewhere than where it runs. */
static uint64_t load_address(const reader *reader, const GElf_Shdr *section)
{
    GElf_Phdr segment;
    for (int i = 0; section->sh_flags & SHF_ALLOC && gelf_getphdr(reader->elf, i, &segment); i++) {
        uint64_t offset = section->sh_addr - segment.p_vaddr;
        if (segment.p_type == PT_LOAD && offset <= segment.p_memsz && section->sh_size <= segment.p_memsz - offset)
            return segment.p_paddr + offset;
    }
    return section->sh_addr;
}

static bool is_comdat_group(reader *reader, size_t index)
{
    const Elf_Data *members = reader->headers[index].sh_type == SHT_GROUP ? reader_table_of(reader, index) : NULL;
    Elf32_Word flags = 0;
    if (members && members->d_size >= sizeof flags)
        memcpy(&flags, members->d_buf, sizeof flags);
    return flags & GRP_COMDAT;
}

static void print_section_flags(reader *reader, size_t index, bool has_relocations)
{
    const GElf_Shdr *header = &reader->headers[index];
    const char *name = reader->sections[index].name;
    bool has_contents = header->sh_type != SHT_NOBITS;
    bool is_allocated = header->sh_flags & SHF_ALLOC;
    bool is_code = header->sh_flags & SHF_EXECINSTR;
    bool is_dwarf = !is_allocated && (starts_with(name, ".debug") || starts_with(name, ".zdebug"));
    bool is_note = !is_allocated && (starts_with(name, ".note.gnu") || starts_with(name, ".gnu.build.attributes"));
    const struct {
        const char *name;
        bool holds;
    } flags[] = {
        {"CONTENTS", has_contents},
        {"ALLOC", is_allocated},
        {"LOAD", is_allocated && has_contents},
        {"RELOC", has_relocations},
        {"READONLY", !(header->sh_flags & SHF_WRITE)},
        {"CODE", is_code},
        {"DATA", is_allocated && has_contents && !is_code},
        {"DEBUGGING", is_dwarf || header->sh_type == SHT_MIPS_DEBUG || (!is_allocated && starts_with(name, ".stab"))},
        {"EXCLUDE", header->sh_flags & SHF_EXCLUDE},
        {"OCTETS", is_dwarf || is_note},
        {"THREAD_LOCAL", header->sh_flags & SHF_TLS},
        {"GROUP", header->sh_type == SHT_GROUP},
        {"LINK_ONCE_DISCARD", is_comdat_group(reader, index) || starts_with(name, ".gnu.linkonce")},
        {"LINK_ONCE_SAME_SIZE", header->sh_type == SHT_MIPS_REGINFO || header->sh_type == SECTION_ABI_FLAGS},
    };
    const char *separator = "";
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        if (flags[i].holds) {
            printf("%s%s", separator, flags[i].name);
            separator = ", ";
        }
    }
    putchar('\n');
}

static void print_section_header(const reader *reader, size_t index, int name_width)
{
    const GElf_Shdr *header = &reader->headers[index];
    const char *name = reader->sections[index].name;
    int width = address_width(reader);
    GElf_Chdr unpacked;
    if (!gelf_getchdr(elf_getscn(reader->elf, index), &unpacked))
        unpacked = (GElf_Chdr){.ch_size = header->sh_size, .ch_addralign = header->sh_addralign};
    int log = unpacked.ch_addralign ? __builtin_ctzll(unpacked.ch_addralign) : 0;
    print_name(name);
    printf("%*s %08" PRIx64 "  %0*" PRIx64 "  %0*" PRIx64 "  %08" PRIx64 "  2**%d",
           strlen(name) < (size_t)name_width ? name_width - (int)strlen(name) : 0, "", unpacked.ch_size, width,
           reader->sections[index].address, width, reader_placed(reader, load_address(reader, header)),
           header->sh_offset, log);
}

void print_section_headers(reader *reader, bool is_wide)
{
    bool *has_relocations = reader_allocate(reader, reader->section_count, sizeof *has_relocations);
    int name_width = NAME_WIDTH;
    for (size_t i = 1; has_relocations && i < reader->section_count; i++) {
        const GElf_Shdr *header = &reader->headers[i];
        bool is_table = reader_is_bookkeeping(reader, i);
        if (is_table && (header->sh_type == SHT_REL || header->sh_type == SHT_RELA) &&
            header->sh_info < reader->section_count)
            has_relocations[header->sh_info] = true;
        if (is_wide && !is_table && reader_is_chosen(reader, i) && (int)strlen(reader->sections[i].name) > name_width)
            name_width = (int)strlen(reader->sections[i].name);
    }
    int width = address_width(reader);
    printf("Sections:\nIdx %-*s Size      %-*s  %-*s  File off  Algn%s\n", name_width, "Name", width, "VMA", width,
           "LMA", is_wide ? "  Flags" : "");
    for (size_t i = 1, number = 0; has_relocations && i < reader->section_count; i++) {
        if (reader_is_bookkeeping(reader, i))
            continue;
        if (reader_is_chosen(reader, i)) {
            printf("%3zu ", number);
            print_section_header(reader, i, name_width);
            fputs(is_wide ? "  " : "\n                  ", stdout);
            print_section_flags(reader, i, has_relocations[i]);
        }
        number++;
    }
}

static const char *home_of(const reader *reader, const GElf_Sym *symbol, size_t section)
{
    switch (symbol->st_shndx) {
    case SHN_UNDEF:
    case SHN_MIPS_SUNDEFINED: return "*UND*";
    case SHN_COMMON: return "*COM*";
    case SHN_MIPS_SCOMMON: return ".scommon";
    case SHN_MIPS_ACOMMON: return ".acommon";
    default: return section < reader->section_count ? reader->sections[section].name : "*ABS*";
    }
}

static void print_symbol_flags(const GElf_Sym *symbol)
{
    unsigned binding = GELF_ST_BIND(symbol->st_info);
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    bool is_placed = symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_COMMON;
    int scope = binding == STB_LOCAL                 ? 'l'
                : binding == STB_GNU_UNIQUE          ? 'u'
                : binding == STB_GLOBAL && is_placed ? 'g'
                                                     : ' ';
    int kind = type == STT_FUNC ? 'F' : type == STT_FILE ? 'f' : type == STT_OBJECT || type == STT_COMMON ? 'O' : ' ';
    printf(" %c%c  %c%c%c ", scope, binding == STB_WEAK ? 'w' : ' ', type == STT_GNU_IFUNC ? 'i' : ' ',
           type == STT_SECTION || type == STT_FILE ? 'd' : ' ', kind);
}

static void print_symbol(const reader *reader, GElf_Sym symbol, size_t section, bool has_versions)
{
    static const char *const visibilities[] = {"", " .internal", " .hidden", " .protected"};
    if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_value & 1) { /* the mode moves out of the address */
        symbol.st_value--;
        symbol.st_other |= reader->header.e_flags & FLAG_MICROMIPS ? OTHER_MICROMIPS : OTHER_MIPS16;
    }
    bool is_common = symbol.st_shndx == SHN_COMMON || symbol.st_shndx == SHN_MIPS_SCOMMON;
    uint64_t value = is_common ? symbol.st_size : symbol.st_value;
    if (section && section < reader->section_count)
        value = reader_placed(reader, value + (reader->header.e_type == ET_REL ? reader->headers[section].sh_addr : 0));
    printf("%0*" PRIx64, address_width(reader), value);
    print_symbol_flags(&symbol);
    print_name(home_of(reader, &symbol, section));
    printf("\t%0*" PRIx64 "%s", address_width(reader), is_common ? symbol.st_value : symbol.st_size,
           has_versions ? "             " : "");
    if (symbol.st_other <= STV_PROTECTED)
        fputs(visibilities[symbol.st_other], stdout);
    else
        printf(" 0x%02x", symbol.st_other);
}

void print_symbols(reader *reader)
{
    symbol_table table = reader_open_symbols(reader, reader_find_section(reader, SHT_SYMTAB));
    bool has_versions = reader_find_section(reader, SHT_GNU_versym) &&
                        (reader_find_section(reader, SHT_GNU_verdef) || reader_find_section(reader, SHT_GNU_verneed));
    printf("SYMBOL TABLE:\n%s", table.count > 1 ? "" : "no symbols\n");
    for (size_t i = 1; i < table.count && !reader->problem; i++) {
        GElf_Sym symbol;
        size_t section;
        const char *name = reader_symbol(reader, &table, i, &symbol, &section);
        bool has_section = section && section < reader->section_count;
        bool is_chosen = has_section ? reader_is_chosen(reader, section) : !reader->wishes->section_name_count;
        if (!is_chosen || starts_with(name, ".L")) /* objdump takes a compiler's own labels to be of no interest */
            continue;
        print_symbol(reader, symbol, section, has_versions);
        putchar(' ');
        print_name(reader_shown_name(reader, name));
        putchar('\n');
    }
    fputs("\n\n", stdout);
}

static size_t offset_of(const hilo_image_section *section, uint64_t address)
{
    uint64_t offset = address < section->address ? 0 : address - section->address;
    return offset < section->contents.size ? (size_t)offset : section->contents.size;
}

static void print_bytes(const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < BYTES_PER_LINE; i++) {
        if (i < count)
            printf("%02x", bytes[i]);
        else
            fputs("  ", stdout);
        fputs(i % 4 == 3 ? " " : "", stdout);
    }
    putchar(' ');
    for (size_t i = 0; i < BYTES_PER_LINE; i++)
        putchar(i >= count ? ' ' : bytes[i] >= ' ' && bytes[i] < 0x7f ? bytes[i] : '.');
    putchar('\n');
}

void print_contents(const hilo_image_section *section, const hilo_listing_options *listing)
{
    size_t start = offset_of(section, listing->start);
    size_t stop = listing->has_stop ? offset_of(section, listing->stop) : section->contents.size;
    if (start >= stop)
        return;
    int width = snprintf(NULL, 0, "%04" PRIx64, section->address + stop - 1);
    fputs("Contents of section ", stdout);
    print_name(section->name);
    fputs(":\n", stdout);
    for (; start < stop; start += BYTES_PER_LINE) {
        printf(" %0*" PRIx64 " ", width, section->address + start);
        print_bytes((const uint8_t *)section->contents.data + start, stop - start);
    }
}

void print_all_contents(reader *reader, const hilo_listing_options *listing)
{
    for (size_t i = 1; i < reader->section_count; i++) {
        if (reader_is_bookkeeping(reader, i) || !reader_is_chosen(reader, i))
            continue;
        hilo_image_section section = reader->sections[i];
        section.contents = reader_bytes_of(reader, i);
        print_contents(&section, listing);
    }
}
