/* An image's symbols in the order of their addresses, and the one that best names an address. */
#ifndef HILO_DISASM_SYMBOLS_H
#define HILO_DISASM_SYMBOLS_H

#include <hilo/disassemble.h>

#include "base/arena.h"

/* Symbols by address, and at each address by preference. */
typedef struct symbol_run {
    const hilo_image_symbol **items;
    size_t count;
} symbol_run;

typedef struct disasm_symbols {
    symbol_run all;
    symbol_run *of_section;
} disasm_symbols;

disasm_symbols disasm_sort_symbols(arena *arena, const hilo_image *image);

/* The index of the first symbol above an address, or the run's count. */
size_t disasm_symbol_after(symbol_run run, uint64_t address);

/* The index of the preferred symbol at or below an address, failing which 0. */
size_t disasm_symbol_for(symbol_run run, uint64_t address);

#endif
