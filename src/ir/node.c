#include "ir/node.h"

enum {
    REMOVABLE = TRAIT_REMOVABLE,
    PURE = TRAIT_REMOVABLE | TRAIT_MOVABLE,
    COMMUTES = TRAIT_COMMUTES,
    LIST = TRAIT_LIST,
    TERMINATOR = TRAIT_TERMINATOR,
};

const ir_op_info ir_ops[IR_OP_COUNT] = {
#define IR_OP(id, name, values, traits) {values, traits, name},
#include "ir/ops.def"
#undef IR_OP
};
