/* Lines in the margin of a listing, from branches to their targets. */
#ifndef HILO_DISASM_ARROWS_H
#define HILO_DISASM_ARROWS_H

#include "disasm/decode.h"

typedef struct arrow_point arrow_point;

typedef struct disasm_arrows {
    arrow_point *points; /* one for each halfword */
    unsigned lanes;
} disasm_arrows;

/* Plans the arrows for the branches of `code` from offset `start` on that stay within that part. */
disasm_arrows disasm_plan_arrows(arena *scratch, disasm_machine *machine, const disasm_code *code, size_t start);

/* Appends the margin of the instruction that lies `offset` bytes past the start. */
void disasm_draw_arrows(buffer *out, const disasm_arrows *arrows, size_t offset);

#endif
