/* The body of a function in the generic form: nodes, linked into blocks. */
#ifndef HILO_IR_FUNCTION_H
#define HILO_IR_FUNCTION_H

#include "ir/metadata.h"
#include "ir/node.h"

typedef enum passing_flag {
    PASS_SIGN_EXTEND = 1 << 0,
    PASS_ZERO_EXTEND = 1 << 1,
    PASS_IN_REGISTER = 1 << 2,
    PASS_BY_VALUE = 1 << 3,       /* the argument is the address of `size` bytes, which are what is passed */
    PASS_RESULT_ADDRESS = 1 << 4, /* sret */
    PASS_STATIC_CHAIN = 1 << 5,   /* nest */
    PASS_DEFINED = 1 << 6,        /* noundef beside inreg, by which clang tells a complex number from a structure */
    /* Promises about an address, which do not change how it is passed. */
    PASS_NO_ALIAS = 1 << 7, /* restrict; for a result, fresh memory as from malloc */
    PASS_NOT_NULL = 1 << 8,
    PASS_NO_CAPTURE = 1 << 9, /* no copy of it outlives the call */
    PASS_PROMISES = PASS_NO_ALIAS | PASS_NOT_NULL | PASS_NO_CAPTURE,
    PASS_PADDING = 1 << 10, /* clang has added the argument to move the next one to an even slot */
    /* Above the flags stands the logarithm of an alignment: of what an address points to, or of a returned structure.
     */
    PASS_ALIGNMENT_SHIFT = 11,
} passing_flag;

/* How one argument or result is passed. */
typedef struct ir_passing {
    uint32_t flags;
    uint32_t size; /* also of what is known to lie at an address, or at an indirect operand of inline assembly */
} ir_passing;

/* What is known of a function or of one call. */
typedef enum ir_attribute {
    IR_VARIADIC = 1 << 0,
    IR_NO_RETURN = 1 << 1,
    IR_NO_UNWIND = 1 << 2,
    IR_RETURNS_TWICE = 1 << 3,
    IR_COLD = 1 << 4,
    IR_NO_BUILTIN = 1 << 5,
    IR_NO_WRITES = 1 << 6, /* to any memory, errno included */
    /* Calls only. */
    IR_MAY_TAIL_CALL = 1 << 7,
    IR_MUST_TAIL_CALL = 1 << 8,
    /* Functions only. */
    IR_OPTIMISE_SIZE = 1 << 9,
    IR_MINIMISE_SIZE = 1 << 10,
    IR_OPTIMISE_NONE = 1 << 11,
    IR_NAKED = 1 << 12,
    IR_UNWIND_TABLE = 1 << 13,
    IR_STACK_PROTECT = 1 << 14,
    IR_STACK_PROTECT_STRONG = 1 << 15,
    IR_STACK_PROTECT_ALL = 1 << 16,
    IR_STRICT_FLOAT = 1 << 17,
    IR_MUST_PROGRESS = 1 << 18, /* its loops end or have effects */
    IR_NULL_IS_VALID = 1 << 19,
    /* Both again, and only for the optimiser. */
    IR_NO_READS = 1 << 20,
    IR_ARGUMENT_MEMORY = 1 << 21, /* of the program's memory it touches only the objects that its arguments point to */
    IR_WILL_RETURN = 1 << 22,     /* or unwind */
    IR_ALWAYS_INLINE = 1 << 23,
    IR_INLINE_HINT = 1 << 24,
    IR_NO_INLINE = 1 << 25,
    IR_NO_MERGE = 1 << 26,
    IR_NO_TAIL_CALL = 1 << 27,
    IR_BUILTIN = 1 << 28, /* a call that means the library's routine, whatever IR_NO_BUILTIN and its caller say */
    /* Those that a function takes on from one that is inlined into it. */
    IR_INHERITED =
        IR_STACK_PROTECT | IR_STACK_PROTECT_STRONG | IR_STACK_PROTECT_ALL | IR_STRICT_FLOAT | IR_NULL_IS_VALID,
} ir_attribute;

/* A call's list has its arguments, then this. */
typedef struct ir_call {
    uint32_t attributes; /* its own and its callee's */
    uint32_t fixed_count;
    ir_passing result;
    ir_passing arguments[];
} ir_call;

typedef struct ir_block {
    ir_value first, last; /* NONE while empty */
    uint32_t successors;  /* a list of blocks; one may come several times */
    uint32_t successor_count;
    uint32_t weights; /* a list of one branch weight for each successor, or NONE */
    uint32_t label;   /* within the optimiser, the number by which block addresses name it; else 0 */
} ir_block;

typedef enum assembly_flag { ASSEMBLY_VOLATILE = 1 << 0, ASSEMBLY_MAY_UNWIND = 1 << 1 } assembly_flag;

typedef struct ir_assembly {
    const char *text, *constraints; /* in LLVM's notation */
    uint32_t flags;
} ir_assembly;

typedef struct ir_location {
    uint32_t line, column;
    uint32_t scope, inlined_at; /* in the module's metadata, or NONE */
} ir_location;

typedef struct ir_function {
    arena *arena; /* where it grows */
    uint32_t symbol;
    type_id result_type;
    ir_passing result;
    bool floats_may_trap; /* as under GCC's -ftrapping-math; see ir_may_trap */
    uint32_t parameter_count;
    const ir_passing *parameters;
    bool mixes_confined; /* a pass has led the address of a confined variable into a phi or a select */
    VECTOR(ir_node) nodes;
    VECTOR(ir_block) blocks; /* the entry comes first, and has no predecessor */
    index_vector lists;
    VECTOR(ir_assembly) assemblies;
    VECTOR(ir_location) locations; /* empty, or with an unused first entry */
    VECTOR(ir_binding) bindings;   /* in the order of the blocks and their nodes */
    uint32_t subprogram;           /* in the module's metadata, if there are locations */
} ir_function;

#define FOR_EACH_NODE(value, function, block)                                                                          \
    for (ir_value value = (function)->blocks.items[block].first; (value) != NONE;                                      \
         (value) = (function)->nodes.items[value].next)

/* Whether its locations are the positions of a client of the builder, which must stay exact.  Debug information must
 * not change the code, but these do: equal code with different positions is not merged. */
static inline bool ir_has_positions(const ir_function *function)
{
    return function->locations.count && function->subprogram == NONE;
}

/* Pointers to nodes, blocks and lists last until the next one is added. */
static inline ir_node *ir_node_at(const ir_function *function, ir_value value)
{
    return &function->nodes.items[value];
}

static inline uint32_t *ir_list_of(const ir_function *function, const ir_node *node)
{
    return function->lists.items + node->b;
}

static inline type_id ir_type_of(const ir_function *function, ir_value value)
{
    return function->nodes.items[value].type;
}

static inline uint32_t ir_operand_count(const ir_node *node)
{
    return ir_ops[node->op].values + (ir_has_trait(node, TRAIT_LIST) ? node->c : 0);
}

/* The node's own operands come first, then the values of its list. */
static inline ir_value *ir_operand(const ir_function *function, ir_value value, uint32_t index)
{
    ir_node *node = ir_node_at(function, value);
    unsigned own = ir_ops[node->op].values;
    return index < own ? &node->operands[index] : &ir_list_of(function, node)[index - own];
}

/* Visits a pointer to each operand.  The body may add nodes and lists, after its last use of the pointer. */
#define FOR_EACH_OPERAND(operand, function, value)                                                                     \
    for (ir_value operand##_index = 0, operand##_count = ir_operand_count(ir_node_at((function), (value))), *operand;  \
         operand##_index < operand##_count && ((operand) = ir_operand((function), (value), operand##_index), true);    \
         operand##_index++)

/* Visits the phis that open a block which has its terminator. */
#define FOR_EACH_PHI(value, function, block)                                                                           \
    for (ir_value value = (function)->blocks.items[block].first; (function)->nodes.items[value].op == IR_PHI;          \
         (value) = (function)->nodes.items[value].next)

/* Whether an FP operation may trap, so that it must not run on a path that did not have it.  Unlike a constrained
 * operation, it may still be folded, shared or removed. */
static inline bool ir_may_trap(const ir_function *function, const ir_node *node)
{
    if (!function->floats_may_trap)
        return false;
    switch (node->op) {
    case IR_FCOMPARE:
    case IR_FLOAT_RESIZE:
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED:
    case IR_SIGNED_TO_FLOAT:
    case IR_UNSIGNED_TO_FLOAT:
    case IR_FMIN:
    case IR_FMAX:
    case IR_FMA:
    case IR_FMULADD:
    case IR_FSQRT: return true;
    default: return ir_has_trait(node, TRAIT_FLOAT);
    }
}

static inline ir_call *ir_call_of(const ir_function *function, const ir_node *call)
{
    return (ir_call *)(ir_list_of(function, call) + call->c);
}

/* The length of the list of a call with `count` arguments. */
static inline uint32_t ir_call_list_length(uint32_t count)
{
    return count + (uint32_t)((sizeof(ir_call) + count * sizeof(ir_passing)) / sizeof(uint32_t));
}

static inline uint32_t *ir_successors(const ir_function *function, uint32_t block)
{
    return function->lists.items + function->blocks.items[block].successors;
}

static inline ir_node *ir_terminator(const ir_function *function, uint32_t block)
{
    return ir_node_at(function, function->blocks.items[block].last);
}

/* Adds a list for the caller to fill, and returns its index. */
static inline uint32_t ir_add_list(ir_function *function, uint32_t length)
{
    RESERVE(function->arena, function->lists, length + 1);
    function->lists.count += length;
    return function->lists.count - length;
}

static inline uint32_t ir_add_block(ir_function *function)
{
    PUSH(function->arena, function->blocks, (ir_block){.first = NONE, .last = NONE, .weights = NONE});
    return function->blocks.count - 1;
}

/* Adds a node outside any block. */
static inline ir_value ir_add_node(ir_function *function, ir_node node)
{
    RESERVE(function->arena, function->nodes, 1);
    ir_copy_fresh(ir_node_at(function, function->nodes.count), &node);
    return function->nodes.count++;
}

/* Puts a node that is in no block at the end of one. */
static inline void ir_append(ir_function *function, uint32_t block, ir_value value)
{
    ir_block *home = &function->blocks.items[block];
    *(home->last == NONE ? &home->first : &ir_node_at(function, home->last)->next) = value;
    home->last = value;
    ir_node_at(function, value)->block = block;
    ir_node_at(function, value)->next = NONE;
}

#endif
