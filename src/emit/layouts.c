/* Derives the position of each operand's field from an instruction's row of the instruction table. */
#include "emit/layouts.h"

emit_layouts *emit_new_layouts(arena *arena)
{
    emit_layouts *layouts = NEW(arena, emit_layouts);
    layouts->arena = arena;
    return layouts;
}

static bool is_whole_register(const isa_operand *operand)
{
    return (1U << operand->class & ALLOCATED_CLASSES) && operand->width == 5 && operand->mask && !operand->scale;
}

const row_layout *emit_add_layout(emit_layouts *layouts, const mach_insn *insn)
{
    bool is_tied = insn->flags & MACH_TIED;
    row_layout layout = {.bits = isa_rows[insn->op].bits,
                         .is_simple = !mach_is_packed(insn),
                         .is_compressed = isa_encoding(insn->op) != ENCODING_STANDARD};
    unsigned next_use = 1 + is_tied;
    for (const isa_use *use = isa_rows[insn->op].operands; *use; use++) {
        const isa_operand *operand = isa_operand_of(*use);
        bool is_register = operand->type == ISA_REGISTER;
        layout.is_simple &= operand->coding <= CODING_LAST_PLAIN && !operand->bias &&
                            (is_register ? is_whole_register(operand) : !layout.number_mask);
        if (is_register && layout.is_simple) {
            layout.factors[*use & ISA_WRITTEN ? 0 : next_use++] = 1U << operand->shift;
        } else {
            layout.number_scale = operand->scale;
            layout.number_shift = operand->shift;
            layout.number_mask = operand->mask;
        }
    }
    PUSH(layouts->arena, layouts->known, layout);
    layouts->positions[insn->op][is_tied] = (uint16_t)layouts->known.count;
    return &LAST(layouts->known);
}
