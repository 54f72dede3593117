/* The table of operand kinds, and the conversion between an operand's value and its bits in an instruction.
 *
 * Encoding has two steps.  The operand's coding turns the value into a field, for example by scaling it.  Then a shift,
 * or a layout for a field in several pieces, puts the field in place. */
#include "isa/field.h"
#include "isa/kinds.h"

typedef enum map_name {
    MAP_GPR3,
    MAP_GPR3_STORE,
    MAP_MOVEP_SOURCE,
    MAP_MOVEP_FIRST,
    MAP_MOVEP_SECOND,
    MAP_ADDEND,
    MAP_AND_MASK,
} map_name;

static const int32_t maps[][16] = {
    [MAP_GPR3] = {16, 17, 2, 3, 4, 5, 6, 7},
    [MAP_GPR3_STORE] = {0, 17, 2, 3, 4, 5, 6, 7},
    [MAP_MOVEP_SOURCE] = {0, 17, 2, 3, 16, 18, 19, 20},
    [MAP_MOVEP_FIRST] = {5, 5, 6, 4, 4, 4, 4, 4},
    [MAP_MOVEP_SECOND] = {6, 7, 7, 21, 22, 5, 6, 7},
    [MAP_ADDEND] = {1, 4, 8, 12, 16, 20, 24, -1},
    [MAP_AND_MASK] = {128, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 63, 64, 255, 32768, 65535},
};

typedef enum layout_name {
    LAYOUT_NONE,
    LAYOUT_EXTEND16,
    LAYOUT_EXTEND15,
    LAYOUT_EXTEND9,
    LAYOUT_EXTEND_SHIFT,
    LAYOUT_JAL,
    LAYOUT_SWAPPED_GPR,
    LAYOUT_EXTEND_SAVE,
    LAYOUT_SAVE,
    LAYOUT_SELECTION,
} layout_name;

enum { MAX_PIECES = 3 };

/* The pieces of a field, from its low end. */
static const struct piece {
    uint8_t shift, width;
} layouts[][MAX_PIECES] = {
    [LAYOUT_EXTEND16] = {{0, 5}, {21, 6}, {16, 5}}, [LAYOUT_EXTEND15] = {{0, 4}, {20, 7}, {16, 4}},
    [LAYOUT_EXTEND9] = {{0, 5}, {21, 4}},           [LAYOUT_EXTEND_SHIFT] = {{22, 5}, {21, 1}},
    [LAYOUT_JAL] = {{0, 16}, {21, 5}, {16, 5}},     [LAYOUT_SWAPPED_GPR] = {{5, 3}, {3, 2}},
    [LAYOUT_EXTEND_SAVE] = {{0, 7}, {16, 11}},      [LAYOUT_SAVE] = {{6, 7}, {15, 11}},
    [LAYOUT_SELECTION] = {{16, 5}, {22, 4}},
};

/* The words of operands.def. */
#define FIELD(low, bits) .shift = (low), .width = (bits), .mask = ((1U << (bits)) - 1) << (low)
#define PIECES(name, bits, covered) .layout = LAYOUT_##name, .width = (bits), .mask = (covered)
#define SCATTERED(name, bits, covered) PIECES(name, bits, covered), .coding = CODING_SCATTERED
#define TWICE(low) .shift = (low), .width = 5, .mask = 0x3ffU << (low)
#define MAPPED(low, bits, name) FIELD(low, bits), .coding = CODING_MAPPED, .map = MAP_##name
#define FIXED(value) .min = (value), .bias = (value)
#define UNSIGNED(low, bits) .type = ISA_INTEGER, FIELD(low, bits)
#define HEX(low, bits) UNSIGNED(low, bits), .flags = ISA_HEXADECIMAL
#define SCALED(low, bits, log) UNSIGNED(low, bits), .scale = (log)
#define AROUND_ZERO(bits, log) .scale = (log), .min = -(1 << ((bits) + (log) - 1))
#define SIGNED(low, bits) UNSIGNED(low, bits), AROUND_ZERO(bits, 0)
#define SCALED_SIGNED(low, bits, log) UNSIGNED(low, bits), AROUND_ZERO(bits, log)
#define BIASED(low, bits, least) UNSIGNED(low, bits), FIXED(least)
#define BIT_COUNT(low, how, least, most)                                                                               \
    BIASED(low, 5, least), .coding = (how), .limit = (most), .flags = ISA_HEXADECIMAL
#define DISTANCE(kind, bits, log) .type = (kind), FIELD(0, bits), AROUND_ZERO(bits, log)
#define COMPOUND(kind) .type = (kind), .coding = CODING_SPECIAL
#define SELECTION(registers, size)                                                                                     \
    COMPOUND(ISA_SELECTION), PIECES(SELECTION, 9, 0x03df0000), .class = (registers), .variant = (size)
#define CHANNELS .type = ISA_CHANNELS, .syntax = SYNTAX_ATTACHED
#define EXTENDED16 SCATTERED(EXTEND16, 16, 0x07ff001f)

const isa_operand isa_operands[] = {
#define REGISTER(id, ...) [id] = {.type = ISA_REGISTER, .class = __VA_ARGS__},
#define OPERAND(id, ...) [id] = {__VA_ARGS__},
#include "isa/operands.def"
};

static uint32_t place(const isa_operand *operand, uint32_t field)
{
    if (!operand->layout)
        return field << operand->shift & operand->mask;
    uint32_t bits = 0;
    for (unsigned i = 0; i < MAX_PIECES; i++) {
        struct piece piece = layouts[operand->layout][i];
        bits |= (field & (uint32_t)low_mask(piece.width)) << piece.shift;
        field >>= piece.width;
    }
    return bits;
}

static uint32_t extract(const isa_operand *operand, uint32_t bits)
{
    if (!operand->layout)
        return (bits & operand->mask) >> operand->shift;
    uint32_t field = 0;
    for (unsigned i = MAX_PIECES; i-- > 0;) {
        struct piece piece = layouts[operand->layout][i];
        field = field << piece.width | (bits >> piece.shift & (uint32_t)low_mask(piece.width));
    }
    return field;
}

static uint32_t plain_field(const isa_operand *operand, int64_t value)
{
    return ((uint32_t)value - (uint32_t)operand->bias) >> operand->scale;
}

/* Of the values that give a field, the one in the operand's range. */
static int64_t plain_value(const isa_operand *operand, uint32_t field)
{
    int64_t above_min = ((int64_t)field << operand->scale) + operand->bias - operand->min;
    return operand->min + (int64_t)((uint64_t)above_min & low_mask(operand->width + operand->scale));
}

static bool in_range(const isa_operand *operand, int64_t value)
{
    if ((uint64_t)value & low_mask(operand->scale))
        return false;
    return operand->type == ISA_JUMP || (value >= operand->min && value <= isa_operand_max(operand));
}

static uint32_t mapped_field(const isa_operand *operand, const int64_t *values, unsigned index)
{
    for (uint32_t field = 0; field < 1U << operand->width; field++) {
        if (maps[operand->map][field] == values[index] &&
            (operand->coding != CODING_PAIR_SECOND || maps[MAP_MOVEP_FIRST][field] == values[index - 1]))
            return field;
    }
    return NONE;
}

/* addiusp has no use for steps of -2 to 1 words, so their codes extend the range at both ends. */
enum { STACK_STEP_MIN = -258 * 4, STACK_STEP_MAX = 257 * 4 };

static bool is_tiny_step(int64_t step)
{
    return step >= -8 && step < 8;
}

/* A bit field is not empty and ends within the register.  Octeon writes its size less one. */
static bool fits_bit_field(const isa_operand *operand, int64_t position, int64_t size)
{
    if (size < MIN(operand->min, 1) || size > 64 || position > operand->limit - size)
        return false;
    return in_range(operand, operand->coding == CODING_END ? position + size : size);
}

bool isa_operand_accepts(const isa_operand *operand, const int64_t *values, unsigned index)
{
    int64_t value = values[index];
    int64_t previous = index ? values[index - 1] : 0;
    switch ((isa_coding)operand->coding) {
    case CODING_PLAIN:
    case CODING_TWICE:
    case CODING_SCATTERED: return in_range(operand, value);
    case CODING_NONZERO:
    case CODING_NONZERO_TWICE: return in_range(operand, value) && value != 0;
    case CODING_ABOVE_PREVIOUS: return in_range(operand, value) && value > previous;
    case CODING_BELOW_PREVIOUS: return value > 0 && value < previous;
    case CODING_AT_LEAST_PREVIOUS: return in_range(operand, value) && value >= previous;
    case CODING_AT_MOST_PREVIOUS: return value >= 0 && value <= previous;
    case CODING_NOT_PREVIOUS: return in_range(operand, value) && value != 0 && value != previous;
    case CODING_SIZE:
    case CODING_END: return fits_bit_field(operand, previous, value);
    case CODING_MAPPED:
    case CODING_PAIR_FIRST:
    case CODING_PAIR_SECOND: return mapped_field(operand, values, index) != NONE;
    case CODING_SAME_AS_FIRST: return value == values[0];
    case CODING_SAME_AS_PREVIOUS: return value == previous;
    case CODING_STACK_STEP:
        return value % 4 == 0 && value >= STACK_STEP_MIN && value <= STACK_STEP_MAX && !is_tiny_step(value);
    case CODING_SPECIAL: return isa_compound_field(operand, value) != NONE;
    }
    return false;
}

static uint32_t field_of(const isa_operand *operand, const int64_t *values, unsigned index)
{
    uint32_t value = (uint32_t)values[index];
    switch (operand->coding) {
    case CODING_END: return plain_field(operand, value + (uint32_t)values[index - 1]);
    case CODING_TWICE:
    case CODING_NONZERO_TWICE: return value << 5 | value;
    case CODING_MAPPED:
    case CODING_PAIR_SECOND: return mapped_field(operand, values, index);
    case CODING_PAIR_FIRST: return 0;
    case CODING_STACK_STEP: return (value >> 3 & 0x100) | (value >> 2 & 0xff);
    case CODING_SPECIAL: return isa_compound_field(operand, values[index]);
    default: return plain_field(operand, value);
    }
}

uint32_t isa_operand_encode(const isa_operand *operand, const int64_t *values, unsigned index)
{
    return place(operand, field_of(operand, values, index));
}

static int64_t value_of(const isa_operand *operand, uint32_t field, const int64_t *values, unsigned index)
{
    switch (operand->coding) {
    case CODING_END: return plain_value(operand, field) - values[index - 1];
    case CODING_MAPPED:
    case CODING_PAIR_FIRST:
    case CODING_PAIR_SECOND: return maps[operand->map][field];
    case CODING_SAME_AS_FIRST: return values[0];
    case CODING_SAME_AS_PREVIOUS: return values[index - 1];
    case CODING_STACK_STEP: {
        int64_t step = plain_value(operand, field);
        return is_tiny_step(step) ? step ^ 0x400 : step;
    }
    case CODING_SPECIAL: return isa_compound_value(operand, field);
    default: return plain_value(operand, field);
    }
}

bool isa_operand_decode(const isa_operand *operand, uint32_t bits, int64_t *values, unsigned index)
{
    values[index] = value_of(operand, extract(operand, bits), values, index);
    if (operand->coding == CODING_PLAIN || operand->coding == CODING_PAIR_FIRST)
        return true;
    return isa_operand_accepts(operand, values, index) &&
           isa_operand_encode(operand, values, index) == (bits & operand->mask);
}

static void describe_choices(buffer *out, const isa_operand *operand)
{
    buffer_text(out, "one of");
    for (unsigned i = 0; i < 1U << operand->width; i++)
        buffer_printf(out, operand->type == ISA_REGISTER ? " $%d" : " %d", maps[operand->map][i]);
}

static void describe_register(buffer *out, const isa_operand *operand)
{
    static const char conditions[][48] = {
        [CODING_NONZERO] = " other than $0",
        [CODING_NONZERO_TWICE] = " other than $0",
        [CODING_ABOVE_PREVIOUS] = " other than $0 and the one before it",
        [CODING_BELOW_PREVIOUS] = " other than $0 and the one before it",
        [CODING_NOT_PREVIOUS] = " other than $0 and the one before it",
    };
    if (operand->width == 0) {
        isa_print_register(out, operand->class, (unsigned)operand->min, &(isa_style){0});
        return;
    }
    buffer_text(out, isa_class_description(operand->class));
    if (operand->coding < COUNT_OF(conditions))
        buffer_text(out, conditions[operand->coding]);
}

static void describe_range(buffer *out, const isa_operand *operand, int64_t min, int64_t max)
{
    if (min == max) {
        buffer_decimal(out, min);
        return;
    }
    if (operand->scale)
        buffer_printf(out, "a multiple of %u", 1U << operand->scale);
    else
        buffer_text(out, "a number");
    buffer_printf(out, " from %lld to %lld", (long long)min, (long long)max);
}

static void describe_integer(buffer *out, const isa_operand *operand)
{
    if (operand->coding == CODING_STACK_STEP) {
        describe_range(out, operand, STACK_STEP_MIN, STACK_STEP_MAX);
        buffer_text(out, ", but none from -8 to 4");
    } else if (operand->coding == CODING_END) {
        buffer_printf(out, "a size that makes position plus size %d to %u", operand->min, operand->limit);
    } else {
        describe_range(out, operand, operand->min, isa_operand_max(operand));
        if (operand->coding == CODING_SIZE)
            buffer_printf(out, " that makes position plus size at most %u", operand->limit);
    }
}

void isa_describe_operand(buffer *out, const isa_operand *operand)
{
    static const char nouns[][64] = {
        [ISA_BRANCH] = "a branch target",
        [ISA_JUMP] = "a jump target",
        [ISA_PC_OFFSET] = "an address near the instruction",
        [ISA_REGISTER_LIST] = "a list of registers from $s0 on, and $ra",
        [ISA_ENTRY_LIST] = "a list of argument or result registers, $s0, $s1 and $ra",
        [ISA_SAVE_LIST] = "argument registers, a frame size and saved registers",
        [ISA_SELECTION] = "a vector register, an element of one, or a number from 0 to 31",
        [ISA_CHANNELS] = "the instruction's channels, out of x, y, z and w",
    };
    if (operand->coding == CODING_MAPPED)
        describe_choices(out, operand);
    else if (operand->coding == CODING_PAIR_FIRST || operand->coding == CODING_PAIR_SECOND)
        buffer_text(out, "one of the pairs $5,$6 $5,$7 $6,$7 $4,$21 $4,$22 $4,$5 $4,$6 $4,$7");
    else if (operand->coding == CODING_SAME_AS_FIRST || operand->coding == CODING_SAME_AS_PREVIOUS)
        buffer_text(out, operand->type == ISA_REGISTER ? "the same register again" : "the same channels again");
    else if (operand->type == ISA_SELECTION && operand->variant >= SELECT_NO_VECTOR)
        buffer_printf(out, "%sa number from 0 to 31",
                      operand->variant == SELECT_NO_VECTOR ? "a vector's element or " : "");
    else if (operand->type == ISA_REGISTER)
        describe_register(out, operand);
    else if (operand->type == ISA_INTEGER)
        describe_integer(out, operand);
    else
        buffer_text(out, nouns[operand->type]);
}
