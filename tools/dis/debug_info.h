/* Finds the line and the function that an address in an ELF file belongs to, through libdw. */
#ifndef HILO_TOOLS_DIS_DEBUG_INFO_H
#define HILO_TOOLS_DIS_DEBUG_INFO_H

#include "reader.h"

enum { INLINE_LIMIT = 64 };

typedef struct debug_info debug_info;

typedef struct source_place {
    const char *folder, *file;    /* the folder is NULL unless the file's name is relative to it */
    unsigned line, discriminator; /* the line is 0 if none is known */
    const char *function;         /* or NULL */
} source_place;

/* Returns NULL if the file has no debug information that can be read. */
debug_info *debug_info_open(const reader *file);
void debug_info_close(debug_info *self);

/* Gives the place of the code at an offset in a section, and then that of each call which it was inlined at, from the
 * innermost outwards.  Returns how many places that makes, which is at least 1. */
size_t debug_info_find(const debug_info *self, size_t section, uint64_t offset, source_place places[INLINE_LIMIT]);

#endif
