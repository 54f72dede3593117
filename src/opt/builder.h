/* The optimising builder, through which every node of the legalised form is made.
 *
 * Each request is folded and simplified, looked up among the values that dominate it, and hoisted out of the loops in
 * which it does not change.  The builder also tracks which bits of each integer are known, and that is what removes
 * needless extensions.  Blocks are built in the order of the graph.  What simplification leaves unused stays until
 * opt_place. */
#ifndef HILO_OPT_BUILDER_H
#define HILO_OPT_BUILDER_H

#include "cfg/cfg.h"
#include "ir/function.h"
#include "target/target.h"

/* What is known of an integer, taken as sign-extended to 64 bits. */
typedef struct opt_facts {
    uint64_t zeros;
    uint32_t sign_bits; /* how many of the top bits are equal */
    uint32_t hash;      /* of the node, if it has been numbered */
} opt_facts;

typedef struct opt_builder {
    ir_function *function;
    const target *target;
    const cfg *graph;
    bool optimises;
    bool optimises_size;

    uint32_t block;
    uint32_t location;
    uint32_t memory_epoch; /* changes whenever memory may have */
    ir_value *terminators; /* by block; they join their blocks in opt_place */
    uint32_t *preheaders;  /* by loop: a block that dominates it and may take hoisted nodes, or NONE */

    uint8_t *hoisted_counts; /* by loop */

    VECTOR(opt_facts) facts; /* by value */
    index_vector uses;       /* by value, once they have been counted: see opt_count_uses */
    ir_value *numbered;      /* a hash table */
    uint32_t numbered_count, numbered_mask;
} opt_builder;

void opt_start(opt_builder *builder, uint32_t expected_nodes);

/* These take a node as it is.  A constant stays outside the blocks; a pure node is numbered and hoisted; any other is
 * appended to the current block. */
ir_value opt_floating_at(opt_builder *builder, const ir_node *node);
ir_value opt_pure_at(opt_builder *builder, const ir_node *node);
ir_value opt_append_at(opt_builder *builder, const ir_node *node);
/* The same for a node that is a value, without a copy of it. */
#define opt_floating(builder, ...) opt_floating_at((builder), &(__VA_ARGS__))
#define opt_pure(builder, ...) opt_pure_at((builder), &(__VA_ARGS__))
#define opt_append(builder, ...) opt_append_at((builder), &(__VA_ARGS__))
/* Adds a node to no block. */
ir_value opt_detached(opt_builder *builder, ir_node node);
/* The value of an equal node that dominates the current block, or else this one, appended. */
ir_value opt_numbered(opt_builder *builder, const ir_node *node);
void opt_insert_after(opt_builder *builder, ir_value before, ir_value value);
/* Sets what is known of an i32 or i64. */
void opt_deduce(const opt_builder *builder, const ir_node *node, opt_facts *facts);

/* Integer operations.  The result has the type of the first operand. */
ir_value opt_binary(opt_builder *builder, ir_op op, ir_value left, ir_value right);
ir_value opt_with_constant(opt_builder *builder, ir_op op, ir_value left, int64_t right);
/* An addition or subtraction that is known not to overflow as a signed one. */
ir_value opt_without_wrap(opt_builder *builder, ir_op op, ir_value left, ir_value right);
ir_value opt_multiply_high(opt_builder *builder, ir_value left, ir_value right, bool is_signed);
/* Extend the low `bits` bits over the whole register. */
ir_value opt_zero_extend_bits(opt_builder *builder, ir_value value, unsigned bits);
ir_value opt_sign_extend_bits(opt_builder *builder, ir_value value, unsigned bits);
/* Converts between i32 and i64, if the types differ. */
ir_value opt_resize(opt_builder *builder, ir_value value, type_id type, bool is_signed);
/* A value, often a simpler one, that agrees with this one in the bits of `needed`. */
ir_value opt_only_bits(opt_builder *builder, ir_value value, uint64_t needed);
/* Cheaper forms of a multiplication or division by a constant, or NONE. */
ir_value opt_multiply_by(opt_builder *builder, ir_value value, int64_t factor);
ir_value opt_divide_by(opt_builder *builder, ir_op op, ir_value value, int64_t divisor);

ir_value opt_compare(opt_builder *builder, ir_condition condition, ir_value left, ir_value right);
ir_value opt_select(opt_builder *builder, ir_value test, ir_value if_true, ir_value if_false);
void opt_terminate(opt_builder *builder, ir_node terminator);
void opt_branch(opt_builder *builder, ir_value test);

/* base + index * scale, arranged so that constants end up in the offsets of loads and stores. */
ir_value opt_index(opt_builder *builder, ir_value base, ir_value index, int64_t scale);
ir_value opt_load(opt_builder *builder, ir_node *load);
void opt_store(opt_builder *builder, ir_node *store);

static inline const ir_node *opt_node(const opt_builder *builder, ir_value value)
{
    return ir_node_at(builder->function, value);
}

static inline type_id opt_type(const opt_builder *builder, ir_value value)
{
    return opt_node(builder, value)->type;
}

static inline ir_value opt_constant(opt_builder *builder, type_id type, int64_t value)
{
    ir_node node = ir_constant_node(type, (uint64_t)value);
    return opt_floating(builder, node);
}

static inline ir_value opt_unary(opt_builder *builder, ir_op op, type_id type, ir_value value)
{
    return opt_pure(builder, (ir_node){.op = (uint8_t)op, .type = type, .a = value});
}

/* A binary operation as it is. */
static inline ir_value opt_plain(opt_builder *builder, ir_op op, ir_value left, ir_value right)
{
    return opt_pure(builder, (ir_node){.op = (uint8_t)op, .type = opt_type(builder, left), .a = left, .b = right});
}

static inline bool opt_is_constant(const opt_builder *builder, ir_value value, int64_t *constant)
{
    const ir_node *node = opt_node(builder, value);
    *constant = ir_constant_of(node);
    return node->op == IR_CONSTANT;
}

static inline bool opt_equals(const opt_builder *builder, ir_value value, int64_t wanted)
{
    int64_t constant;
    return opt_is_constant(builder, value, &constant) && constant == wanted;
}

/* Whether the value is `inner op constant`. */
static inline bool opt_matches(const opt_builder *builder, ir_value value, ir_op op, ir_value *inner, int64_t *constant)
{
    const ir_node *node = opt_node(builder, value);
    *inner = node->a;
    *constant = 0;
    return node->op == op && opt_is_constant(builder, node->b, constant);
}

/* The bits that may be set. */
static inline uint64_t opt_possible_bits(const opt_builder *builder, ir_value value)
{
    return ~builder->facts.items[value].zeros;
}

static inline bool opt_fits_signed(const opt_builder *builder, ir_value value, unsigned bits)
{
    return builder->facts.items[value].sign_bits > 64 - bits;
}

static inline bool opt_fits_unsigned(const opt_builder *builder, ir_value value, unsigned bits)
{
    return fits_unsigned(opt_possible_bits(builder, value), bits);
}

static inline bool opt_is_invariant(const opt_builder *builder, ir_value value, uint32_t loop)
{
    uint32_t block = opt_node(builder, value)->block;
    return block == NONE || !cfg_loop_contains(builder->graph, loop, block);
}

#endif
