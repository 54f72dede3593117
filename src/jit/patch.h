/* Changes the patch points of linked code.
 *
 * An exit or a patchable call is one jump instruction, which is replaced whole, so another processor sees either the
 * old jump or the new one.  A target beyond its reach is stored, again in one piece, in the cell that the point's
 * indirect jump reads, and the instruction is sent there. */
#ifndef HILO_JIT_PATCH_H
#define HILO_JIT_PATCH_H

#include "jit/link.h"

/* One point, with the code part as it can be written. */
typedef struct jit_patch {
    const target *target;
    jit_part code;
    const jit_point *point;
    jit_site *sites; /* the point's own */
} jit_patch;

/* A range of offsets in the code part. */
typedef struct jit_span {
    uint32_t start, end;
} jit_span;

/* Whether every site still holds what was last put there. */
bool jit_is_intact(const jit_patch *patch);

/* Whether all the sites can name this address. */
bool jit_reaches(const jit_patch *patch, uint64_t address);

/* Makes the sites name an address.  Returns what has changed. */
jit_span jit_redirect(const jit_patch *patch, uint64_t address);

/* Makes the indirect jump at offset `stub` lead to an address, and the sites to `through`.  Returns what has changed.
 */
jit_span jit_redirect_indirectly(const jit_patch *patch, uint32_t stub, uint64_t address, uint64_t through);

/* Writes an aligned integer in the target's byte order, with a single store if this machine has one of its size. */
void jit_store_whole(uint8_t *place, uint64_t value, unsigned size, bool big_endian);

#endif
