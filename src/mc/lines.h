/* Line tables: .debug_line, encoded as GNU as does it. */
#ifndef HILO_MC_LINES_H
#define HILO_MC_LINES_H

#include "obj/object.h"

typedef enum line_flag {
    LINE_IS_STATEMENT = 1 << 0,
    LINE_BASIC_BLOCK = 1 << 1,
    LINE_PROLOGUE_END = 1 << 2,
    LINE_EPILOGUE_BEGIN = 1 << 3,
    LINE_RESETS_VIEW = 1 << 4,  /* starts a new count of views even at the address of the row before */
    LINE_ODD_ADDRESS = 1 << 5,  /* the code is compressed, so its address has the low bit set */
    LINE_SETS_ADDRESS = 1 << 6, /* gives its whole address rather than a step */
} line_flag;

typedef struct mc_line {
    uint32_t offset; /* in the section; never decreases */
    uint32_t file, line, column, discriminator;
    uint8_t flags;
    uint8_t isa;
} mc_line;

/* The rows of one section.  The sequence ends at `end`. */
typedef struct mc_line_sequence {
    uint32_t section;
    uint64_t end;
    const mc_line *rows;
    uint32_t row_count;
} mc_line_sequence;

typedef struct mc_source_file {
    const char *name;
    uint32_t directory;
    const uint8_t *md5; /* 16 bytes, or NULL */
} mc_source_file;

/* Directory 0 is that of the compilation and file 0 its main source.  Both have a place in the arrays, but are written
 * only from version 5 on. */
typedef struct mc_line_table {
    unsigned version; /* 2 to 5 */
    const char *const *directories;
    uint32_t directory_count;
    const mc_source_file *files;
    uint32_t file_count;
    const mc_line_sequence *sequences;
    uint32_t sequence_count;
} mc_line_table;

/* Appends a table to .debug_line, and from version 5 its names to .debug_line_str.  Adds the sections if need be. */
void mc_write_lines(obj_file *object, const mc_line_table *table);

/* Appends a string to a mergeable section of this name, and a 32-bit reference to it to `section`. */
void mc_append_string_reference(obj_file *object, uint32_t section, const char *string_section, const char *text);

#endif
