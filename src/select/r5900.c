/* Products of doublewords on the R5900, which multiplies only words. */
#include "select/selector.h"

static mach_register combine(selector *self, unsigned op, mach_register left, mach_register right)
{
    return put_registers(self, CLASS_DOUBLEWORD, op, left, right);
}

static mach_register shift_by_word(selector *self, unsigned op, mach_register value)
{
    return put_immediate(self, CLASS_DOUBLEWORD, op, value, 0);
}

static mach_register low_word(selector *self, mach_register value)
{
    return shift_by_word(self, OP_DSRL32, shift_by_word(self, OP_DSLL32, value));
}

static mach_register word_product(selector *self, mach_register left, mach_register right)
{
    put(self, (mach_insn){.op = OP_MULTU, .uses = {left, right}});
    mach_register low = define(self, CLASS_WORD, (mach_insn){.op = OP_MFLO});
    mach_register high = shift_by_word(self, OP_DSLL32, define(self, CLASS_WORD, (mach_insn){.op = OP_MFHI}));
    return combine(self, OP_OR, high, low_word(self, low));
}

mach_register select_r5900_product(selector *self, const ir_node *node)
{
    mach_register factors[2];
    mach_register low[2];
    mach_register high[2];
    for (unsigned i = 0; i < 2; i++) {
        factors[i] = operand(self, node->operands[i]);
        low[i] = put_immediate(self, CLASS_WORD, OP_SLL, factors[i], 0);
        high[i] = shift_by_word(self, OP_DSRA32, factors[i]);
    }
    self->product = (product){0};
    mach_register lowest = word_product(self, low[0], low[1]);
    mach_register first = word_product(self, high[0], low[1]);
    mach_register second = word_product(self, low[0], high[1]);
    if (node->op == IR_MUL)
        return combine(self, OP_DADDU, lowest, shift_by_word(self, OP_DSLL32, combine(self, OP_DADDU, first, second)));

    first = combine(self, OP_DADDU, first, shift_by_word(self, OP_DSRL32, lowest));
    second = combine(self, OP_DADDU, second, low_word(self, first));
    mach_register sum = word_product(self, high[0], high[1]);
    sum = combine(self, OP_DADDU, sum, shift_by_word(self, OP_DSRL32, first));
    sum = combine(self, OP_DADDU, sum, shift_by_word(self, OP_DSRL32, second));
    /* Taken as unsigned, a negative factor has added the other one to the high half. */
    for (unsigned i = 0; i < 2 && node->variant; i++) {
        mach_register sign = put_immediate(self, CLASS_DOUBLEWORD, OP_DSRA32, factors[i], 31);
        sum = combine(self, OP_DSUBU, sum, combine(self, OP_AND, sign, factors[!i]));
    }
    return sum;
}
