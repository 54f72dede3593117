/* How many bytes a piece of inline assembly can become, judged without assembling it. */
#ifndef HILO_ASM_BOUND_H
#define HILO_ASM_BOUND_H

#include "base/name_map.h"

/* Stands for any size, since no conditional branch reaches across it. */
enum { ASM_UNBOUNDED = 1 << 18 };

/* The macros that the assembly of a module defines.  Start it zeroed. */
typedef struct asm_macro_names {
    name_map names;
    bool are_unknown; /* an included file or a substitution may define any */
} asm_macro_names;

void asm_note_macros(asm_macro_names *macros, arena *arena, const char *text);

uint32_t asm_size_bound(const asm_macro_names *macros, const char *text);

#endif
