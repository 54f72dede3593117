/* Reads the sections, symbols and relocations of an ELF file through libelf.  A reader remembers the first thing that
 * is wrong with the file, and gives harmless values from then on. */
#ifndef HILO_TOOLS_DIS_READER_H
#define HILO_TOOLS_DIS_READER_H

#include <hilo/disassemble.h>

#include <gelf.h>

/* What <elf.h> lacks. */
enum {
    SECTION_ABI_FLAGS = 0x7000002a,
    FLAG_MICROMIPS = 0x02000000,
    OTHER_MIPS16 = 0xf0,
    OTHER_ISA_MASK = 0xc0,
    OTHER_MICROMIPS = 0x80
};

/* Which parts of a file to read. */
typedef struct elf_wishes {
    bool all_sections; /* not only code */
    bool relocations;
    char *(*demangle)(const char *name); /* or NULL; returns memory from malloc, or NULL for a plain name */
    const char **section_names;          /* if there are any, only these sections */
    size_t section_name_count;
    uint64_t displacement; /* added to every address */
} elf_wishes;

typedef struct allocation allocation;

typedef struct reader {
    Elf *elf;
    const elf_wishes *wishes;
    const char *problem; /* the first one, or NULL */
    allocation *memory;
    GElf_Ehdr header;
    bool is_64_bit, big_endian;
    GElf_Shdr *headers;
    hilo_image_section *sections; /* they start with only their names and addresses */
    size_t section_count;
    hilo_image_symbol *symbols;
    size_t symbol_count;
} reader;

/* A symbol table, with what belongs to it.  A zeroed one is empty. */
typedef struct symbol_table {
    Elf_Data *entries, *section_indices;
    size_t count, strings, index;
} symbol_table;

/* An entry of either kind of relocation table. */
typedef struct relocation_entry {
    uint64_t offset;
    int64_t addend;
    size_t symbol;
    uint32_t types; /* a byte each, the first lowest */
} relocation_entry;

/* Reads the file's header and those of its sections.  Whether or not that succeeds, close the reader before `elf`. */
bool reader_open(reader *reader, Elf *elf, const elf_wishes *wishes);
void reader_close(reader *reader);

bool reader_fail(reader *reader, const char *problem);
/* Zeroed memory that lives as long as the image, or NULL. */
void *reader_allocate(reader *reader, size_t count, size_t size);
const char *reader_string_at(reader *reader, size_t table, size_t offset);
/* The index of the first section of a type, or 0. */
size_t reader_find_section(const reader *reader, GElf_Word type);
/* A table in the host's byte order; NULL for section 0. */
Elf_Data *reader_table_of(reader *reader, size_t index);
hilo_bytes reader_bytes_of(reader *reader, size_t index);
symbol_table reader_open_symbols(reader *reader, size_t index);
/* Reads a symbol and the index of its section, which is SIZE_MAX for a special one.  Returns its name. */
const char *reader_symbol(reader *reader, const symbol_table *table, size_t index, GElf_Sym *symbol, size_t *section);
size_t reader_count_relocations(const reader *reader, const Elf_Data *table);
relocation_entry reader_relocation(reader *reader, Elf_Data *table, size_t index);

/* An address with the wished displacement added. */
uint64_t reader_placed(const reader *reader, uint64_t address);
/* A symbol's name as it is to be shown: demangled, if that is wished. */
const char *reader_shown_name(reader *reader, const char *name);
/* Whether a section holds the symbols or relocations of the others, rather than anything of its own. */
bool reader_is_bookkeeping(const reader *reader, size_t section);
/* Whether -j names a section, or names none at all. */
bool reader_is_chosen(const reader *reader, size_t section);

#endif
