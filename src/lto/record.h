/* The record of a compilation that an object made with -flto holds: its LLVM module and its flags.
 *
 * Users store these objects, so every later release must read what this one writes.  docs/lto.md specifies the
 * format, and tests/lit/lto/released.test links an object of each version. */
#ifndef HILO_LTO_RECORD_H
#define HILO_LTO_RECORD_H

#include "lto/elf.h"

#define LTO_SECTION ".hilo.lto"

typedef struct lto_record {
    hilo_bytes flags; /* each ends with a zero byte */
    hilo_bytes module;
} lto_record;

typedef enum lto_record_state {
    RECORD_VALID,
    RECORD_ABSENT, /* also if it is of a later version, or no longer describes the object around it */
    RECORD_DAMAGED,
} lto_record_state;

/* Returns a copy of the object with the record in it. */
hilo_bytes lto_write_record(arena *arena, const elf_reader *object, lto_record record);

/* Fills in `record`, whose bytes are the object's, if the result is RECORD_VALID. */
lto_record_state lto_read_record(const elf_reader *object, lto_record *record);

#endif
