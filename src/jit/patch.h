/* Changes the exits and counters of linked code.
 *
 * Chaining and unchaining each replace one whole instruction, the exit's jump, which another processor sees either
 * before or after.  A target beyond that jump's reach is first written into the spare far jump of the exit's stub. */
#ifndef HILO_JIT_PATCH_H
#define HILO_JIT_PATCH_H

#include "jit/link.h"

/* One exit or counter. */
typedef struct jit_patch {
    const target *target;
    const jit_part *code;
    const jit_point *point;
    jit_site *sites; /* the point's own */
} jit_patch;

/* Offsets in the code part. */
typedef struct jit_span {
    uint32_t start, end;
} jit_span;

/* Whether every site still holds what was last put there. */
bool jit_is_intact(const jit_patch *patch);

/* Whether all the sites can name this address. */
bool jit_reaches(const jit_patch *patch, uint64_t address);

/* Makes the sites name an address.  Returns what has changed. */
jit_span jit_redirect(const jit_patch *patch, uint64_t address);

/* Aims an exit's spare far jump.  Returns its place. */
jit_span jit_aim_far_jump(const jit_patch *patch, uint64_t address);

#endif
