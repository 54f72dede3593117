/* The table of operations, and questions about their conditions. */
#include "ir/node.h"

enum {
    REMOVABLE = TRAIT_REMOVABLE,
    PURE = TRAIT_REMOVABLE | TRAIT_MOVABLE,
    COMMUTES = TRAIT_COMMUTES,
    LIST = TRAIT_LIST,
    TERMINATOR = TRAIT_TERMINATOR,
    LEAF = PURE | TRAIT_LEAF,
    INTEGER = PURE | TRAIT_INTEGER,
    SUM = INTEGER | TRAIT_SUM,
    BITWISE = INTEGER | TRAIT_BITWISE | TRAIT_COMMUTES,
    SHIFT = INTEGER | TRAIT_SHIFT,
    DIVISION = TRAIT_REMOVABLE | TRAIT_INTEGER | TRAIT_DIVISION,
    REMAINDER = DIVISION | TRAIT_REMAINDER,
    SIGNED = TRAIT_SIGNED,
    FLOAT = PURE | TRAIT_FLOAT,
    CONVERSION = PURE | TRAIT_CONVERSION,
    MEMORY = TRAIT_MEMORY,
};

const ir_op_info ir_ops[IR_OP_COUNT] = {
#define IR_OP(id, name, values, traits) {traits, values, name},
#include "ir/ops.def"
#undef IR_OP
};
