/* A node: one operation of the generic SSA form, and the value that it gives. */
#ifndef HILO_IR_NODE_H
#define HILO_IR_NODE_H

#include "target/type.h"

/* The index of a node in its function. */
typedef uint32_t ir_value;

typedef enum ir_op {
#define IR_OP(id, name, values, traits) IR_##id,
#include "ir/ops.def"
#undef IR_OP
    IR_OP_COUNT
} ir_op;

typedef enum ir_trait {
    TRAIT_REMOVABLE = 1 << 0, /* may go if unused, unless it is volatile or atomic */
    TRAIT_MOVABLE = 1 << 1,   /* may run wherever its operands are known */
    TRAIT_COMMUTES = 1 << 2,
    TRAIT_LIST = 1 << 3,
    TRAIT_TERMINATOR = 1 << 4,
    TRAIT_LEAF = 1 << 5,    /* a constant without operands */
    TRAIT_INTEGER = 1 << 6, /* arithmetic on two integers of the result's type */
    TRAIT_SUM = 1 << 7,     /* an addition or a subtraction */
    TRAIT_BITWISE = 1 << 8,
    TRAIT_SHIFT = 1 << 9,
    TRAIT_DIVISION = 1 << 10, /* gives a quotient or a remainder */
    TRAIT_REMAINDER = 1 << 11,
    TRAIT_SIGNED = 1 << 12,     /* takes its operands as signed numbers */
    TRAIT_FLOAT = 1 << 13,      /* arithmetic on floats of the result's type */
    TRAIT_CONVERSION = 1 << 14, /* a cast that keeps the number, where it can */
    TRAIT_MEMORY = 1 << 15,     /* has the flags and the alignment of a memory access */
} ir_trait;

typedef struct ir_op_info {
    uint16_t traits;
    uint8_t values;
    char name[21];
} ir_op_info;

extern const ir_op_info ir_ops[IR_OP_COUNT];

/* A condition and its inverse differ in bit 0. */
typedef enum ir_condition {
    IR_EQ,
    IR_NE,
    IR_LT,
    IR_GE,
    IR_GT,
    IR_LE,
    IR_ULT,
    IR_UGE,
    IR_UGT,
    IR_ULE,
} ir_condition;

/* The ways in which two floating-point numbers can compare. */
typedef enum ir_outcome { IR_EQUAL = 1, IR_GREATER = 2, IR_LESS = 4, IR_UNORDERED = 8, IR_ANY_OUTCOME = 15 } ir_outcome;

/* In the order of LLVM's bitcode. */
typedef enum ir_update {
    UPDATE_EXCHANGE,
    UPDATE_ADD,
    UPDATE_SUB,
    UPDATE_AND,
    UPDATE_NAND,
    UPDATE_OR,
    UPDATE_XOR,
    UPDATE_MAX,
    UPDATE_MIN,
    UPDATE_UMAX,
    UPDATE_UMIN,
    UPDATE_FADD,
    UPDATE_FSUB,
    UPDATE_FMAX,
    UPDATE_FMIN,
    UPDATE_INCREMENT_WRAP,
    UPDATE_DECREMENT_WRAP,
    UPDATE_SUB_IF_ENOUGH,
    UPDATE_SUB_SATURATING,
    UPDATE_FMAXIMUM,
    UPDATE_FMINIMUM,
    UPDATE_COUNT
} ir_update;

/* Flags, by family of operations. */
enum { /* integer */
       IR_NO_SIGNED_WRAP = 1 << 0,
       IR_NO_UNSIGNED_WRAP = 1 << 1,
       IR_EXACT = 1 << 2,
       IR_DISJOINT = 1 << 3,
       IR_NOT_NEGATIVE = 1 << 4, /* zext and uitofp `nneg`; icmp `samesign` is dropped */
};
enum { /* floating point; calls have these too */
       IR_NO_NANS = 1 << 0,
       IR_NO_SIGNED_ZEROS = 1 << 1,
       IR_CONTRACT = 1 << 2,
};
enum { /* memory; a compare-and-swap has the union of its two orderings */
       IR_VOLATILE = 1 << 0,
       IR_ATOMIC = 1 << 1,
       IR_ACQUIRE = 1 << 2,
       IR_RELEASE = 1 << 3,
       IR_SEQUENTIAL = 1 << 4,    /* comes with both of the above */
       IR_SINGLE_THREAD = 1 << 5, /* orders only against signal handlers */
       IR_INVARIANT = 1 << 6,     /* a load of memory that never changes */
};

enum {                          /* variables, parameters and calls, within the optimiser */
       IR_CONFINED = 1 << 7,    /* the address that it gives does not escape */
       IR_WAS_INLINED = 1 << 6, /* a call that came with the body of another function */
};

/* The variant of a legalised load or store: the logarithm of its size, and how a load extends. */
typedef enum ir_access { ACCESS_SIZE_MASK = 7, ACCESS_SIGNED = 8 } ir_access;

/* The variant of an ALLOCA, for stack protectors.  A buffer is a long array of characters, or varies in size. */
typedef enum ir_contents { HOLDS_SCALARS, HOLDS_ARRAY, HOLDS_BUFFER, HOLDS_GUARD } ir_contents;

/* In the legalised form, the type of a whole MSA register.  A CONSTANT of it has the same bits in both halves. */
enum { TYPE_VECTOR = TYPE_F64 | 2 << TYPE_LANES_SHIFT };

typedef enum ir_accumulation { ACCUMULATES_SIGNED = 1, ACCUMULATES_NEGATED = 2, GIVES_HIGH_WORD = 4 } ir_accumulation;

typedef enum ir_signs { NEGATES_ADDEND = 1, NEGATES_RESULT = 2 } ir_signs;

/* A machine instruction that needs no selection; the fields are those of the machine form. */
typedef struct ir_machine {
    uint32_t op, modifier, flags, reference;
    int32_t immediate;
} ir_machine;

typedef struct ir_node {
    uint8_t op; /* an ir_op */
    uint8_t flags;
    uint8_t variant;
    uint8_t alignment; /* as a logarithm */
    type_id type;
    union {
        struct {
            ir_value a, b, c;
        };
        ir_value operands[3];
    };
    uint32_t block;    /* NONE outside any block */
    ir_value next;     /* in the block; NONE after the last */
    uint32_t location; /* in the function's table; 0 for none */
} ir_node;

/* Copies a node that was just written.  Copying it whole would read it in wide pieces, and a processor must then wait
 * for the narrow writes to reach its cache. */
static inline void ir_copy_fresh(ir_node *to, const ir_node *from)
{
    to->op = from->op;
    to->flags = from->flags;
    to->variant = from->variant;
    to->alignment = from->alignment;
    to->type = from->type;
    to->a = from->a;
    to->b = from->b;
    to->c = from->c;
    to->block = to->next = NONE;
    to->location = from->location;
}

/* Whether the operation has any of the traits. */
static inline bool ir_op_is(ir_op op, unsigned traits)
{
    return ir_ops[op].traits & traits;
}

static inline bool ir_has_trait(const ir_node *node, unsigned traits)
{
    return ir_op_is(node->op, traits);
}

/* An integer is held sign-extended from its width, so `true` is -1; a float is held as its bits, zero-extended. */
static inline int64_t ir_constant_of(const ir_node *node)
{
    return (int64_t)((uint64_t)node->b << 32 | node->a);
}

static inline ir_node ir_constant_node(type_id type, uint64_t bits)
{
    bits = type_is_integer(type) ? (uint64_t)sign_extend(bits, type_width(type)) : bits & low_mask(type_width(type));
    return (ir_node){.op = IR_CONSTANT, .type = type, .a = (uint32_t)bits, .b = (uint32_t)(bits >> 32)};
}

static inline unsigned ir_access_size(const ir_node *node)
{
    return 1U << (node->variant & ACCESS_SIZE_MASK);
}

/* The row of an INSTRUCTION in the instruction table, or 0 for any other node. */
static inline unsigned ir_row_of(const ir_node *node)
{
    return node->op == IR_INSTRUCTION ? node->c & UINT16_MAX : 0;
}

/* The immediate of an INSTRUCTION. */
static inline int32_t ir_number_of(const ir_node *node)
{
    return (int32_t)node->c >> 16;
}

static inline ir_condition ir_invert(ir_condition condition)
{
    return (ir_condition)(condition ^ 1);
}

/* The condition that holds when the operands change places. */
static inline ir_condition ir_mirror(ir_condition condition)
{
    static const uint8_t mirrors[] = {IR_EQ, IR_NE, IR_GT, IR_LE, IR_LT, IR_GE, IR_UGT, IR_ULE, IR_ULT, IR_UGE};
    return (ir_condition)mirrors[condition];
}

static inline bool ir_is_signed(ir_condition condition)
{
    return condition >= IR_LT && condition <= IR_LE;
}

#endif
