/* Helpers with which the late passes write new instructions, including the shortest sequence for a constant of up to 64
 * bits. */
#include "late/state.h"

mach_insn *late_put(late_writer *writer, unsigned op, mach_register def, mach_register first, mach_register second,
                    int32_t immediate)
{
    insn_vector *out = writer->out;
    RESERVE(writer->function->arena, *out, 1);
    mach_insn *added = &out->items[out->count++];
    *added = (mach_insn){
        .op = (uint16_t)op, .def = def, .uses = {first, second}, .immediate = immediate, .location = writer->location};
    return added;
}

/* The class that holds all that a scalar register can. */
static mach_class widest_class(const target *target, mach_register reg)
{
    if (reg >= REG_F0)
        return target->float_abi == FLOAT_SINGLE ? CLASS_SINGLE : CLASS_DOUBLE;
    return target_word_size(target) == 8 ? CLASS_DOUBLEWORD : CLASS_WORD;
}

mach_insn *late_put_copy(late_writer *writer, mach_register def, mach_register source)
{
    return late_put(writer, MACH_COPY, def, source, REG_ZERO, widest_class(writer->function->target, def));
}

/* A sequence that builds a constant.  Each step works on the result of the previous one, and the first on $zero. */
typedef struct recipe {
    unsigned length;
    struct {
        uint16_t op;
        int32_t number;
    } steps[6];
} recipe;

static recipe followed_by(recipe start, unsigned op, int64_t number)
{
    if ((op == OP_DSLL || op == OP_DSRL) && number >= 32) {
        op = op == OP_DSLL ? OP_DSLL32 : OP_DSRL32;
        number -= 32;
    }
    if (start.length < COUNT_OF(start.steps)) {
        start.steps[start.length].op = (uint16_t)op;
        start.steps[start.length].number = (int32_t)number;
    }
    start.length++;
    return start;
}

static recipe shorter(recipe first, recipe second)
{
    return second.length < first.length ? second : first;
}

/* Builds the value from its high end, in at most six steps. */
static recipe recipe_from_top(int64_t value)
{
    recipe empty = {0};
    uint64_t low = (uint64_t)value & 0xffff;
    if (fits_signed(value, 16))
        return followed_by(empty, OP_ADDIU, value);
    if (fits_unsigned((uint64_t)value, 16))
        return followed_by(empty, OP_ORI, value);
    if (low) {
        recipe by_or = followed_by(recipe_from_top(value - (int64_t)low), OP_ORI, (int64_t)low);
        if (low < 0x8000 || fits_signed(value, 32))
            return by_or;
        int64_t rounded = (int64_t)((uint64_t)value - low + 0x10000);
        return shorter(by_or, followed_by(recipe_from_top(rounded), OP_DADDIU, sign_extend(low, 16)));
    }
    if (fits_signed(value, 32))
        return followed_by(empty, OP_LUI, value >> 16 & 0xffff);
    unsigned zeros = trailing_zeros((uint64_t)value);
    recipe shifted = followed_by(recipe_from_top(value >> zeros), OP_DSLL, zeros);
    if (zeros > 16 && fits_signed(value >> (zeros - 16), 32))
        return shorter(shifted, followed_by(recipe_from_top(value >> (zeros - 16)), OP_DSLL, zeros - 16));
    return shifted;
}

void late_put_constant(late_writer *writer, mach_register def, int64_t value)
{
    recipe best = recipe_from_top(value);
    if (best.length > 2 && value > 0) {
        /* Masks are shorter with their leading zeros shifted in last. */
        unsigned zeros = leading_zeros((uint64_t)value);
        uint64_t raised = (uint64_t)value << zeros;
        best = shorter(best, followed_by(recipe_from_top((int64_t)(raised | low_mask(zeros))), OP_DSRL, zeros));
        best = shorter(best, followed_by(recipe_from_top((int64_t)raised), OP_DSRL, zeros));
    }
    for (unsigned i = 0; i < best.length; i++)
        late_put(writer, best.steps[i].op, def, i ? def : REG_ZERO, REG_ZERO, best.steps[i].number);
}

mach_insn *late_put_sum(late_writer *writer, mach_register def, mach_register base, int64_t offset)
{
    const mach_function *function = writer->function;
    if (!abi_has_wide_pointers(function->target->abi))
        offset = sign_extend((uint64_t)offset, 32);
    if (offset == 0)
        return late_put_copy(writer, def, base);
    if (fits_signed(offset, 16))
        return late_put(writer, late_pointer_op(function, OP_ADDIU, OP_DADDIU), def, base, REG_ZERO, (int32_t)offset);
    mach_register scratch = def == base || def == REG_SP ? REG_AT : def;
    late_put_constant(writer, scratch, offset);
    return late_put(writer, late_pointer_op(function, OP_ADDU, OP_DADDU), def, base, scratch, 0);
}

mach_insn *late_put_load(late_writer *writer, mach_register reg, mach_register base, int32_t offset)
{
    static const uint16_t loads[] = {OP_LW, OP_LD, OP_LWC1, OP_LDC1};
    mach_insn *insn = late_put(writer, loads[widest_class(writer->function->target, reg)], reg, base, REG_ZERO, offset);
    insn->flags = MACH_STACK;
    return insn;
}

mach_insn *late_put_store(late_writer *writer, mach_register reg, mach_register base, int32_t offset)
{
    static const uint16_t stores[] = {OP_SW, OP_SD, OP_SWC1, OP_SDC1};
    mach_insn *insn =
        late_put(writer, stores[widest_class(writer->function->target, reg)], REG_ZERO, reg, base, offset);
    insn->flags = MACH_STACK;
    return insn;
}

late_writer late_begin(mach_function *function)
{
    function->late->scratch.count = 0;
    return (late_writer){function, &function->late->scratch, 0};
}

void late_commit(late_writer *writer, mach_block *block)
{
    uint32_t count = writer->out->count;
    if (count > block->count)
        block->insns = NEW_UNSET(writer->function->arena, mach_insn, count);
    if (count)
        memcpy(block->insns, writer->out->items, count * sizeof(mach_insn));
    block->count = count;
}
