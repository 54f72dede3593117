/* An ELF file as an image for the disassembler. */
#ifndef HILO_TOOLS_DIS_ELF_H
#define HILO_TOOLS_DIS_ELF_H

#include <hilo/disassemble.h>

#include <gelf.h>

/* Which parts of a file to read. */
typedef struct elf_wishes {
    bool all_sections; /* not only code */
    bool relocations;
    const char **section_names; /* if there are any, only these sections */
    size_t section_name_count;
    uint64_t displacement; /* added to every address */
} elf_wishes;

typedef struct allocation allocation;

typedef struct elf_image {
    hilo_elf_header header;
    hilo_image image;
    const char *format; /* by its name in binutils */
    allocation *memory;
} elf_image;

/* Returns NULL, or what is wrong with the file.  Either way, free the image before ending `elf`. */
const char *elf_image_read(elf_image *image, Elf *elf, const elf_wishes *wishes);
void elf_image_free(elf_image *image);

#endif
