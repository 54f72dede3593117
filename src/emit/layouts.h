/* A cache of where each instruction keeps its registers and its immediate, for those that can be encoded with shifts
 * alone.  Interpreting the operand descriptions for every instruction would be several times slower. */
#ifndef HILO_EMIT_LAYOUTS_H
#define HILO_EMIT_LAYOUTS_H

#include "emit/operands.h"

typedef struct row_layout {
    uint32_t bits;
    uint32_t factors[1 + MACH_USES]; /* for def and the uses: the lowest bit of the field, or 0 */
    uint32_t number_mask;
    uint8_t number_scale, number_shift;
    bool is_simple, is_compressed;
} row_layout;

struct emit_layouts {
    arena *arena;
    VECTOR(row_layout) known;
    uint16_t positions[OP_COUNT][2]; /* by row, and whether it is tied: in `known`, plus one */
};

const row_layout *emit_add_layout(emit_layouts *layouts, const mach_insn *insn);

static inline const row_layout *emit_layout_of(emit_layouts *layouts, const mach_insn *insn)
{
    size_t position = layouts->positions[insn->op][(insn->flags & MACH_TIED) != 0];
    return RARELY(!position) ? emit_add_layout(layouts, insn) : &layouts->known.items[position - 1];
}

static inline uint32_t layout_encode(const row_layout *layout, const mach_insn *insn, int32_t number)
{
    const uint32_t *factors = layout->factors;
    return layout->bits | ((uint32_t)number >> layout->number_scale << layout->number_shift & layout->number_mask) |
           (insn->def & REGISTER_NUMBER_MASK) * factors[0] | (insn->uses[0] & REGISTER_NUMBER_MASK) * factors[1] |
           (insn->uses[1] & REGISTER_NUMBER_MASK) * factors[2] | (insn->uses[2] & REGISTER_NUMBER_MASK) * factors[3];
}

#endif
