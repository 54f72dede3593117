/* The call frames that the .cfi directives have described, which are written out after layout. */
#ifndef HILO_ASM_DIRECTIVES_FRAMES_H
#define HILO_ASM_DIRECTIVES_FRAMES_H

#include "asm/values/section.h"
#include "mc/frames.h"

typedef struct asm_frame {
    mc_frame output;
    asm_place start, end;
    asm_value personality, lsda;
    uint32_t first_operation;
    asm_location location;
} asm_frame;

struct asm_frames {
    VECTOR(asm_frame) frames;
    VECTOR(mc_cfi) operations;
    VECTOR(asm_place) places; /* of each operation */
    VECTOR(int64_t) remembered_offsets;
    int64_t cfa_offset;
    bool is_open;
    bool for_exceptions, for_debuggers;
};

/* frames.c */

struct asm_frames *asm_frames_of(assembler *as);
asm_frame *asm_open_frame(assembler *as, asm_place start);
void asm_add_to_frame(assembler *as, asm_place place, mc_cfi cfi);
/* Ends the last frame at the current place. */
void asm_close_frame(assembler *as);

/* advances.c */

/* Sees a datum for a chain that holds call frames; a LEB128 number has the size 0.  Returns true if it has written a
 * shorter form of the datum itself. */
bool asm_shorten_advance(assembler *as, asm_value value, unsigned size);

#endif
