/* Reads the section headers and the symbols of a relocatable MIPS object, and appends a section to one.
 *
 * The file may be damaged in any way.  Nothing here reads outside it, and what does not fit in it reads as empty. */
#ifndef HILO_LTO_ELF_H
#define HILO_LTO_ELF_H

#include <hilo/lto.h>

#include "base/buffer.h"
#include "base/vector.h"

typedef struct elf_reader {
    hilo_bytes file;
    bool is_wide, big_endian;
    hilo_bytes headers; /* the table of section headers */
    uint32_t section_count;
    uint32_t names_section;
} elf_reader;

typedef struct elf_section {
    const char *name;
    uint32_t type, link;
    uint64_t flags;
    hilo_bytes contents;
} elf_section;

typedef VECTOR(hilo_lto_symbol) elf_symbols;

/* Returns false unless the file is a relocatable MIPS object with a whole table of section headers. */
bool elf_open(elf_reader *self, hilo_bytes file);

elf_section elf_section_at(const elf_reader *self, uint32_t index);

/* Returns the index of the first section whose name starts with the prefix, or NONE. */
uint32_t elf_find_section(const elf_reader *self, const char *prefix);

/* Lists the symbols that are not local.  Their names point into the file. */
elf_symbols elf_global_symbols(const elf_reader *self, arena *arena);

/* Writes a copy of the object with one more section, which linkers leave out of their output.  Returns the offset of
 * its `size` bytes, which the caller fills. */
size_t elf_append_section(const elf_reader *self, buffer *out, const char *name, size_t size);

#endif
