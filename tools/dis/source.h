/* Puts line numbers and lines of source between the instructions of a listing, as objdump's -l and -S do. */
#ifndef HILO_TOOLS_DIS_SOURCE_H
#define HILO_TOOLS_DIS_SOURCE_H

#include "debug_info.h"

typedef struct source_wishes {
    bool numbers, text;
    bool inlines;        /* name the calls that each instruction was inlined at */
    const char *comment; /* goes before each line of source; or NULL */
} source_wishes;

typedef struct source_file source_file;

/* Start it with the first two members set, and the rest zero. */
typedef struct annotator {
    const source_wishes *wishes;
    reader *reader;
    debug_info *debug_info; /* or NULL */
    source_file *files;
    source_place last;
} annotator;

void annotator_start(annotator *self);
void annotator_finish(annotator *self);

/* A hilo_listing_hook, whose user is an annotator. */
void annotate(void *user, size_t section, uint64_t offset, const hilo_image_symbol *symbol);

#endif
