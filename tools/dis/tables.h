/* Prints the tables of an ELF file as objdump's -h, -t and -s do. */
#ifndef HILO_TOOLS_DIS_TABLES_H
#define HILO_TOOLS_DIS_TABLES_H

#include "reader.h"

/* Prints a name from a file in a form that is harmless to a terminal. */
void print_name(const char *name);

void print_section_headers(reader *reader, bool is_wide);
void print_symbols(reader *reader);
/* Prints in hexadecimal the part of a section that lies within the listing's addresses. */
void print_contents(const hilo_image_section *section, const hilo_listing_options *listing);
void print_all_contents(reader *reader, const hilo_listing_options *listing);

#endif
