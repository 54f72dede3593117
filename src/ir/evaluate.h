/* Evaluation of integer operations on constants of up to 64 bits.  Operands and results are sign-extended from their
 * widths, as in a CONSTANT node. */
#ifndef HILO_IR_EVALUATE_H
#define HILO_IR_EVALUATE_H

#include "ir/node.h"

/* Whether a division traps or overflows, so that it has no value to fold to. */
bool ir_division_fails(ir_op op, unsigned width, int64_t left, int64_t right);

/* An operation with TRAIT_INTEGER, or a ROTATE.  A shift takes its count modulo the width, as the machine does. */
int64_t ir_evaluate(ir_op op, unsigned width, int64_t left, int64_t right);

/* A TRUNCATE, ZERO_EXTEND or SIGN_EXTEND. */
int64_t ir_evaluate_cast(ir_op op, unsigned from_width, unsigned to_width, int64_t value);

static inline bool ir_holds(ir_condition condition, int64_t left, int64_t right)
{
    if (condition == IR_EQ || condition == IR_NE)
        return (left == right) == (condition == IR_EQ);
    bool is_less = ir_is_signed(condition) ? left < right : (uint64_t)left < (uint64_t)right;
    switch (condition) {
    case IR_LT:
    case IR_ULT: return is_less;
    case IR_GE:
    case IR_UGE: return !is_less;
    case IR_LE:
    case IR_ULE: return is_less || left == right;
    default: return !is_less && left != right;
    }
}

#endif
