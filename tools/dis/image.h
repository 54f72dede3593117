/* Describes an ELF file as an image that the disassembler can list. */
#ifndef HILO_TOOLS_DIS_IMAGE_H
#define HILO_TOOLS_DIS_IMAGE_H

#include "reader.h"

typedef struct elf_image {
    hilo_elf_header header;
    hilo_image image;
    const char *format; /* by its name in binutils */
    reader reader;
} elf_image;

/* Returns NULL, or what is wrong with the file.  Either way, free the image before ending `elf`. */
const char *elf_image_read(elf_image *image, Elf *elf, const elf_wishes *wishes);
void elf_image_free(elf_image *image);

#endif
