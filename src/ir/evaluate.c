/* Integer arithmetic on constants, for the readers, the optimiser and the legaliser alike. */
#include "ir/evaluate.h"

bool ir_division_fails(ir_op op, unsigned width, int64_t left, int64_t right)
{
    return !right || (ir_op_is(op, TRAIT_SIGNED) && right == -1 && left == sign_extend(BIT(width - 1), width));
}

static uint64_t evaluate_unwrapped(ir_op op, unsigned width, int64_t left, int64_t right)
{
    uint64_t first = (uint64_t)left & low_mask(width);
    uint64_t second = (uint64_t)right & low_mask(width);
    switch (op) {
    case IR_ADD: return first + second;
    case IR_SUB: return first - second;
    case IR_MUL: return first * second;
    case IR_SDIV: return (uint64_t)(left / right);
    case IR_UDIV: return first / second;
    case IR_SREM: return (uint64_t)(left % right);
    case IR_UREM: return first % second;
    case IR_AND: return first & second;
    case IR_OR: return first | second;
    case IR_XOR: return first ^ second;
    case IR_SHL: return first << second % width;
    case IR_LSHR: return first >> second % width;
    case IR_ASHR: return (uint64_t)(left >> second % width);
    default: return first >> second % width | first << (width - second % width) % width;
    }
}

int64_t ir_evaluate(ir_op op, unsigned width, int64_t left, int64_t right)
{
    return sign_extend(evaluate_unwrapped(op, width, left, right), width);
}

int64_t ir_evaluate_cast(ir_op op, unsigned from_width, unsigned to_width, int64_t value)
{
    return sign_extend(op == IR_ZERO_EXTEND ? (uint64_t)value & low_mask(from_width) : (uint64_t)value, to_width);
}
