/* The legaliser's builder, through which every node of the legalised function is made.  It deals only with values that
 * fit one register.
 *
 * Each requested operation is folded and simplified, replaced by an equal value that dominates it if there is one, and
 * hoisted out of the loops in which it is invariant.  The builder also tracks the known bits of each integer, which is
 * how needless extensions disappear.
 *
 * Blocks must be built in the graph's order.  Nodes that simplification leaves unused stay until legal_place removes
 * them. */
#ifndef HILO_LEGAL_BUILDER_H
#define HILO_LEGAL_BUILDER_H

#include "cfg/cfg.h"
#include "ir/function.h"
#include "target/target.h"

/* The known bits of an integer, which is viewed as sign-extended to 64 bits. */
typedef struct legal_facts {
    uint64_t zeros;
    uint32_t sign_bits; /* how many of the top bits are equal */
    uint32_t hash;      /* of the node, if it has been numbered */
} legal_facts;

typedef struct legal_builder {
    ir_function *function;
    const target *target;
    const cfg *graph;
    bool optimises;
    bool optimises_size;

    uint32_t block;
    uint32_t location;
    uint32_t memory_epoch; /* changes whenever memory may have been written; equal loads must share it */
    ir_value *terminators; /* by block; they join their blocks in legal_place */
    uint32_t *preheaders;  /* by loop: a block that dominates it and may take hoisted nodes, or NONE */

    uint8_t *hoisted_counts; /* by loop */

    VECTOR(legal_facts) facts; /* by value */
    index_vector uses;         /* by value, once they have been counted: see legal_count_uses */
    ir_value *numbered;        /* a hash table */
    uint32_t numbered_count, numbered_mask;
} legal_builder;

void legal_start(legal_builder *builder, uint32_t expected_nodes);

/* These three add a node without simplifying it.  A floating node, such as a constant, belongs to no block.  A pure
 * node is value-numbered and hoisted.  An appended node goes at the end of the current block. */
ir_value legal_floating_at(legal_builder *builder, const ir_node *node);
ir_value legal_pure_at(legal_builder *builder, const ir_node *node);
ir_value legal_append_at(legal_builder *builder, const ir_node *node);
/* The same, for a node that is written as a compound literal. */
#define legal_floating(builder, ...) legal_floating_at((builder), &(__VA_ARGS__))
#define legal_pure(builder, ...) legal_pure_at((builder), &(__VA_ARGS__))
#define legal_append(builder, ...) legal_append_at((builder), &(__VA_ARGS__))
/* Adds a node to no block. */
ir_value legal_detached(legal_builder *builder, ir_node node);
/* Returns an equal node that dominates the current block, or else appends this one.  It never hoists. */
ir_value legal_numbered(legal_builder *builder, const ir_node *node);
void legal_insert_after(legal_builder *builder, ir_value before, ir_value value);
/* Computes the known bits of an i32 or i64 node. */
void legal_deduce(const legal_builder *builder, const ir_node *node, legal_facts *facts);

/* Integer operations.  The result has the type of the first operand. */
ir_value legal_binary(legal_builder *builder, ir_op op, ir_value left, ir_value right);
ir_value legal_with_constant(legal_builder *builder, ir_op op, ir_value left, int64_t right);
/* An addition or subtraction that is known not to overflow as a signed one. */
ir_value legal_without_wrap(legal_builder *builder, ir_op op, ir_value left, ir_value right);
ir_value legal_multiply_high(legal_builder *builder, ir_value left, ir_value right, bool is_signed);
/* Extend the low `bits` bits over the whole register. */
ir_value legal_zero_extend_bits(legal_builder *builder, ir_value value, unsigned bits);
ir_value legal_sign_extend_bits(legal_builder *builder, ir_value value, unsigned bits);
/* Converts between i32 and i64, if the types differ. */
ir_value legal_resize(legal_builder *builder, ir_value value, type_id type, bool is_signed);
/* A value, often a simpler one, that agrees with this one in the bits of `needed`. */
ir_value legal_only_bits(legal_builder *builder, ir_value value, uint64_t needed);
/* Cheaper forms of a multiplication or division by a constant, or NONE. */
ir_value legal_multiply_by(legal_builder *builder, ir_value value, int64_t factor);
ir_value legal_divide_by(legal_builder *builder, ir_op op, ir_value value, int64_t divisor);

ir_value legal_compare(legal_builder *builder, ir_condition condition, ir_value left, ir_value right);
ir_value legal_select(legal_builder *builder, ir_value test, ir_value if_true, ir_value if_false);
void legal_terminate(legal_builder *builder, ir_node terminator);
void legal_branch(legal_builder *builder, ir_value test);

/* base + index * scale, arranged so that constants end up in the offsets of loads and stores. */
ir_value legal_index(legal_builder *builder, ir_value base, ir_value index, int64_t scale);
ir_value legal_load(legal_builder *builder, ir_node *load);
void legal_store(legal_builder *builder, ir_node *store);

static inline const ir_node *legal_node(const legal_builder *builder, ir_value value)
{
    return ir_node_at(builder->function, value);
}

static inline type_id legal_type(const legal_builder *builder, ir_value value)
{
    return legal_node(builder, value)->type;
}

static inline ir_value legal_constant(legal_builder *builder, type_id type, int64_t value)
{
    ir_node node = ir_constant_node(type, (uint64_t)value);
    return legal_floating(builder, node);
}

static inline ir_value legal_unary(legal_builder *builder, ir_op op, type_id type, ir_value value)
{
    return legal_pure(builder, (ir_node){.op = (uint8_t)op, .type = type, .a = value});
}

/* A binary operation that is value-numbered but not simplified. */
static inline ir_value legal_plain(legal_builder *builder, ir_op op, ir_value left, ir_value right)
{
    return legal_pure(builder, (ir_node){.op = (uint8_t)op, .type = legal_type(builder, left), .a = left, .b = right});
}

static inline bool legal_is_constant(const legal_builder *builder, ir_value value, int64_t *constant)
{
    const ir_node *node = legal_node(builder, value);
    *constant = ir_constant_of(node);
    return node->op == IR_CONSTANT;
}

static inline bool legal_equals(const legal_builder *builder, ir_value value, int64_t wanted)
{
    int64_t constant;
    return legal_is_constant(builder, value, &constant) && constant == wanted;
}

/* Whether the value is `inner op constant`. */
static inline bool legal_matches(const legal_builder *builder, ir_value value, ir_op op, ir_value *inner,
                                 int64_t *constant)
{
    const ir_node *node = legal_node(builder, value);
    *inner = node->a;
    *constant = 0;
    return node->op == op && legal_is_constant(builder, node->b, constant);
}

/* The bits that may be set. */
static inline uint64_t legal_possible_bits(const legal_builder *builder, ir_value value)
{
    return ~builder->facts.items[value].zeros;
}

static inline bool legal_fits_signed(const legal_builder *builder, ir_value value, unsigned bits)
{
    return builder->facts.items[value].sign_bits > 64 - bits;
}

static inline bool legal_fits_unsigned(const legal_builder *builder, ir_value value, unsigned bits)
{
    return fits_unsigned(legal_possible_bits(builder, value), bits);
}

static inline bool legal_is_invariant(const legal_builder *builder, ir_value value, uint32_t loop)
{
    uint32_t block = legal_node(builder, value)->block;
    return block == NONE || !cfg_loop_contains(builder->graph, loop, block);
}

#endif
