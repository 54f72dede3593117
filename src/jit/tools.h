/* Tells gdb and perf the names and the frames of the code in this process. */
#ifndef HILO_JIT_TOOLS_H
#define HILO_JIT_TOOLS_H

#include "jit/link.h"

/* An entry of the list that gdb reads, as its manual lays it out. */
typedef struct jit_gdb_entry {
    struct jit_gdb_entry *next, *previous;
    const void *file;
    uint64_t file_size;
} jit_gdb_entry;

/* An ELF file with the names and frames of a linked image's functions, in the image's arena. */
hilo_bytes jit_symbol_file(const jit_image *image);

void jit_gdb_register(jit_gdb_entry *entry);
void jit_gdb_unregister(jit_gdb_entry *entry);

/* Appends the image's functions to this process's perf map. */
void jit_perf_record(const jit_image *image);

#endif
