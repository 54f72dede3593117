/* Encodes and decodes the operands that are more than a number: register lists, vector selections and channels.
 *
 * Each encoder computes a candidate field from the value, and then decodes that to confirm it.  So the rules for what a
 * list may contain are written only once, in the decoder. */
#include "isa/field.h"

enum { S0 = 16, S2 = 18, FP = 30, RA = 31, A0 = 4, ARGUMENTS = 0xf0 };

/* `count` callee-saved registers from `first` on, where $fp follows $s7. */
static uint32_t saved_run(unsigned first, unsigned count)
{
    unsigned plain = MIN(count, S0 + 8 - first);
    return isa_register_run(first, plain) | (uint32_t)(count > plain) << FP;
}

/* lwm and swm.  The short form always has $s0 and $ra. */

static int64_t multiple_value(const isa_operand *operand, uint32_t field)
{
    if (operand->width == 2)
        return saved_run(S0, field + 1) | (int64_t)BIT(RA);
    return saved_run(S0, field & 15) | (int64_t)(field >> 4) << RA;
}

static uint32_t multiple_field(const isa_operand *operand, uint64_t value)
{
    unsigned count = count_ones(value & ~BIT(RA));
    if (operand->width == 2)
        return (count - 1) & 3;
    return value ? (count & 15) | (uint32_t)(value >> RA & 1) << 4 : NONE;
}

/* entry and exit: three bits count arguments or, from 5 on, say which results to move; two count saved registers. */

enum { EXIT_SINGLE = 5, EXIT_DOUBLE = 6, EXIT_PLAIN = 7 };

static int64_t entry_value(uint32_t field)
{
    unsigned kind = field >> 3;
    uint64_t value = isa_register_run(S0, MIN(field >> 1 & 3, 2)) | (uint64_t)(field & 1) << RA;
    if (kind < EXIT_SINGLE)
        value |= isa_register_run(A0, kind);
    else if (kind != EXIT_PLAIN)
        value |= kind == EXIT_DOUBLE ? ISA_LIST_F0 | ISA_LIST_F1 : ISA_LIST_F0;
    return (int64_t)value;
}

static uint32_t entry_field(const isa_operand *operand, uint64_t value)
{
    unsigned kind = count_ones(value & ARGUMENTS);
    if (operand->variant == LIST_EXIT)
        kind = value & ISA_LIST_F1 ? EXIT_DOUBLE : value & ISA_LIST_F0 ? EXIT_SINGLE : EXIT_PLAIN;
    return kind << 3 | count_ones(value >> S0 & 3) << 1 | (uint32_t)(value >> RA & 1);
}

/* save and restore.  From the top: a count of registers from $s2 on (3 bits), the high half of the frame size (4), the
 * argument registers (4), $ra, $s0, $s1, and the low half of the frame size (4).  The short form has the last seven. */

enum { SHORT_SAVE_WIDTH = 7, ALL_STATIC = 11, ALL_ARGUMENTS = 14 };

static int64_t save_value(const isa_operand *operand, uint32_t field)
{
    unsigned code = field >> 7 & 15;
    unsigned arguments = code == ALL_ARGUMENTS ? 4 : code == ALL_STATIC ? 0 : code >> 2;
    unsigned statics = code == ALL_STATIC ? 4 : code == ALL_ARGUMENTS ? 0 : code & 3;
    uint32_t frame_size = ((field >> 11 & 15) << 4 | (field & 15)) * 8;
    if (operand->width == SHORT_SAVE_WIDTH && frame_size == 0)
        frame_size = 128;
    uint32_t saved = saved_run(S2, field >> 15) | (field >> 6 & 1) << RA | (field >> 5 & 1) << S0 |
                     (field >> 4 & 1) << (S0 + 1) | isa_register_run(A0 + 4 - statics, statics);
    return isa_save_list(isa_register_run(A0, arguments), frame_size, saved);
}

static uint32_t save_field(const isa_operand *operand, uint64_t value)
{
    uint32_t saved = (uint32_t)value;
    unsigned arguments = count_ones(value >> 32 & ARGUMENTS);
    unsigned statics = count_ones(saved & ARGUMENTS);
    if (arguments + statics > 4)
        return NONE;
    unsigned code = arguments == 4 ? ALL_ARGUMENTS : statics == 4 ? ALL_STATIC : arguments << 2 | statics;
    uint32_t frame = (uint32_t)(value >> 40) / 8;
    uint32_t field = count_ones(saved & saved_run(S2, 7)) << 15 | (frame >> 4 & 15) << 11 | code << 7 |
                     (saved >> RA) << 6 | (saved >> S0 & 1) << 5 | (saved >> (S0 + 1) & 1) << 4 | (frame & 15);
    return field & (uint32_t)low_mask(operand->width);
}

/* MDMX: a register or constant, and above it four bits that say which, or the element. */

static unsigned selection_code(const isa_operand *operand, isa_selection_kind kind)
{
    return (kind == SELECT_VECTOR ? 0xb : 0xf) - (operand->variant == SELECT_HALFWORDS);
}

static int64_t selection_value(const isa_operand *operand, uint32_t field)
{
    unsigned code = field >> 5;
    if (code < 8)
        return isa_selection(SELECT_ELEMENT, field & 31, code >> (operand->variant == SELECT_HALFWORDS));
    return isa_selection(code < 12 ? SELECT_VECTOR : SELECT_CONSTANT, field & 31, 0);
}

static uint32_t selection_field(const isa_operand *operand, uint64_t value)
{
    isa_selection_kind kind = (isa_selection_kind)(value >> 16 & 3);
    if ((operand->variant == SELECT_NO_VECTOR && kind == SELECT_VECTOR) ||
        (operand->variant == SELECT_ONLY_CONSTANT && kind != SELECT_CONSTANT))
        return NONE;
    unsigned element = (unsigned)(value >> 8) << (operand->variant == SELECT_HALFWORDS) & 7;
    return (kind == SELECT_ELEMENT ? element : selection_code(operand, kind)) << 5 | (value & 31);
}

int64_t isa_compound_value(const isa_operand *operand, uint32_t field)
{
    switch (operand->type) {
    case ISA_REGISTER_LIST: return multiple_value(operand, field);
    case ISA_ENTRY_LIST: return entry_value(field);
    case ISA_SAVE_LIST: return save_value(operand, field);
    case ISA_SELECTION: return selection_value(operand, field);
    default: return 8 >> field; /* one channel */
    }
}

static uint32_t guess_field(const isa_operand *operand, uint64_t value)
{
    switch (operand->type) {
    case ISA_REGISTER_LIST: return multiple_field(operand, value);
    case ISA_ENTRY_LIST: return entry_field(operand, value);
    case ISA_SAVE_LIST: return save_field(operand, value);
    case ISA_SELECTION: return selection_field(operand, value);
    default: return (3 - trailing_zeros(value)) & 3;
    }
}

uint32_t isa_compound_field(const isa_operand *operand, int64_t value)
{
    uint32_t field = guess_field(operand, (uint64_t)value);
    return field != NONE && isa_compound_value(operand, field) == value ? field : NONE;
}
