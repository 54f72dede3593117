/* The entries of an executable's procedure linkage table, which have no symbols of their own. */
#ifndef HILO_TOOLS_DIS_PLT_H
#define HILO_TOOLS_DIS_PLT_H

#include <hilo/disassemble.h>

typedef struct plt {
    hilo_bytes contents;
    uint64_t address;
    bool big_endian;
} plt;

enum { PLT_LEAST_ENTRY_SIZE = 12 };

typedef struct plt_entry {
    size_t size; /* 0 if there is no entry */
    hilo_code_kind code;
    uint32_t slot; /* the low half of the address of its word in .got.plt */
} plt_entry;

/* The code that precedes the entries. */
plt_entry plt_header(const plt *table);
plt_entry plt_entry_at(const plt *table, size_t offset);

#endif
