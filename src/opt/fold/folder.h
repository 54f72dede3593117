/* The folder, through which a sweep makes every node of its new function.
 *
 * Each request is simplified, and then looked up among the values that dominate it.  The sweep takes the blocks in the
 * preorder of the old function's dominator tree, and a `scope` here is a block of that old function.  So what a branch
 * has shown of a value can be written into the value's facts, and is undone when the sweep leaves the blocks that the
 * branch dominates.  Forms that suit the machine, such as bit fields and division by constants, are the legaliser's. */
#ifndef HILO_OPT_FOLD_FOLDER_H
#define HILO_OPT_FOLD_FOLDER_H

#include "analysis/alias.h"
#include "analysis/facts.h"
#include "opt/function.h"

typedef struct fold_value {
    int_facts facts;
    uint32_t scope;     /* where it was made; 0 for a constant */
    uint32_t hash;      /* if it is in the table */
    uint32_t uses;      /* an estimate, from the old function */
    ir_value origin;    /* the first value of the old function that became this one, or NONE */
    uint32_t last_load; /* of this address, among the known loads, or NONE */
    bool is_stored_to;  /* as the base of an address */
} fold_value;

typedef struct narrowing {
    uint32_t scope;
    ir_value value;
    int_facts before;
} narrowing;

/* What a branch has shown of the order of two values. */
typedef struct relation {
    uint32_t scope;
    ir_value left, right;
    unsigned condition; /* an ir_condition, or for floating-point numbers a set of ir_outcome */
} relation;

typedef struct folder {
    opt_function *owner; /* with the old function and its graph */
    const ir_module *module;
    arena *arena;
    ir_function *function;
    uint32_t block, scope, location;
    ir_value original;   /* the node of the old function that is being copied */
    unsigned depth;      /* of rules that apply other rules */
    bool invites_repeat; /* another sweep would find more */

    bool *is_approximated; /* by old value, or NULL: whether its copy is only good enough for its one use */
    VECTOR(fold_value) values;
    ir_value *table;
    uint32_t table_mask, table_count;
    VECTOR(narrowing) narrowings;
    VECTOR(relation) relations;
    struct memory_history *history;
    uint32_t memory; /* the current state in that history */
} folder;

/* folder.c: making nodes. */
void fold_start(folder *self, opt_function *owner, ir_function *function);
/* Simplifies and numbers an operation without effects. */
ir_value fold_node(folder *self, ir_node node);
/* These take a node as it is.  The first numbers it, and the second makes a constant, which stands in no block. */
ir_value fold_plain(folder *self, ir_node node);
ir_value fold_floating(folder *self, ir_node node);
/* Numbers a node together with a state of memory. */
ir_value fold_numbered(folder *self, ir_node node, uint32_t memory);
/* Whether an equal node is at hand. */
bool fold_has_numbered(folder *self, ir_node node);
ir_value fold_append(folder *self, ir_node node);
ir_value fold_detached(folder *self, ir_node node);
/* Gives a phi of the function the facts that its inputs have in common. */
void fold_deduce_phi(folder *self, ir_value phi);

/* The rules, by kind of node.  Each gives NONE if none applies, and may first bring the node into its usual form. */
ir_value fold_arithmetic(folder *self, ir_node *node);
ir_value fold_wide_division(folder *self, const ir_node *node);
ir_value fold_logic(folder *self, const ir_node *node);
ir_value fold_shift(folder *self, const ir_node *node);
ir_value fold_comparison(folder *self, ir_node *node);
ir_value fold_conversion(folder *self, ir_node *node);
ir_value fold_address(folder *self, const ir_node *node);
ir_value fold_choice(folder *self, const ir_node *node);
ir_value fold_float(folder *self, const ir_node *node);
ir_value fold_member(folder *self, const ir_node *node);

/* float.c: the float that a double equals, or NONE. */
ir_value fold_as_single(folder *self, ir_value value);
/* float.c: a power that needs no call of the library, or NONE. */
ir_value fold_power(folder *self, ir_value base, ir_value exponent);
/* logic.c: a value, often a simpler one, that agrees with this one in the bits of `needed`. */
ir_value fold_only_bits(folder *self, ir_value value, uint64_t needed);
/* idioms.c: the rotation or byte swap that a combination of two values amounts to, or NONE. */
ir_value fold_idiom(folder *self, const ir_node *node);

/* compare.c: whether a condition is `value in range`, for a value that it gives. */
bool fold_as_range_test(const ir_function *function, ir_value condition, ir_value *value, int_range *range);

/* `(value & mask) == bits`. */
typedef struct bits_test {
    ir_value value;
    uint64_t mask, bits;
} bits_test;
/* compare.c: whether a condition is such a test, or with `holds` false its opposite. */
bool fold_as_bits_test(const ir_function *function, ir_value condition, bool holds, bits_test *test);

/* conditions.c: what dominating branches have shown. */
void fold_enter_scope(folder *self, uint32_t scope);
void fold_assume(folder *self, ir_value condition, bool holds);
void fold_assume_compare(folder *self, ir_condition condition, ir_value left, ir_value right);
verdict fold_decide(const folder *self, ir_condition condition, ir_value left, ir_value right);
/* The set of ir_outcome that comparing two floating-point numbers may give. */
unsigned fold_possible_outcomes(const folder *self, ir_value left, ir_value right);

/* memory.c: forwarding of loads. */
typedef struct memory_entry {
    uint32_t block, state; /* a predecessor in the new function, and the state at its end */
} memory_entry;
void fold_start_memory(folder *self);
void fold_merge_memory(folder *self, const memory_entry *entries, uint32_t count);
/* At the head of a cycle of the old function.  Loop 0 stands for a cycle that is no loop. */
void fold_enter_cycle(folder *self, uint32_t loop);
ir_value fold_load(folder *self, ir_node load);
void fold_store(folder *self, ir_node store);
/* Whether a value is a plain load since which nothing has been written. */
bool fold_is_current_load(const folder *self, ir_value value);
/* The state of memory that tells reads of global register variables apart.  Only calls change it. */
uint32_t fold_register_state(folder *self);
/* A load of just some bits of such a value, extended with zeros, if nothing needs the others.  Otherwise NONE. */
ir_value fold_load_of_field(folder *self, ir_value value, unsigned shift, uint64_t mask);
/* Appends any other node that may write memory. */
ir_value fold_effect(folder *self, ir_node node);

/* data.c: reading constant variables.  The first gives NONE, and the second NULL, if the contents are not known. */
ir_value fold_read_constant(folder *self, ir_value address, int64_t offset, type_id type);
/* The bytes from an address up to the end of its variable, or at most `most`.  `length` is set to their number. */
const uint8_t *fold_constant_bytes(const folder *self, ir_value address, size_t most, size_t *length);

/* calls.c, intrinsics.c and routines.c.  The last two give NONE if the call must be made. */
ir_value fold_call(folder *self, ir_node call);
ir_value fold_intrinsic(folder *self, const ir_node *call);
ir_value fold_routine(folder *self, const ir_node *call, library_routine routine);
/* sizes.c: gives NONE if the size is unknown, unless that answer is final. */
ir_value fold_object_size(folder *self, const ir_node *call, bool is_final);
/* Calls a routine of library.def. */
ir_value fold_library_call(folder *self, library_routine routine, type_id type, const ir_value *arguments,
                           uint32_t count);

/* A copy, since making any node may move the others. */
static inline ir_node fold_at(const folder *self, ir_value value)
{
    return *ir_node_at(self->function, value);
}

static inline ir_op fold_op(const folder *self, ir_value value)
{
    return ir_node_at(self->function, value)->op;
}

static inline type_id fold_type(const folder *self, ir_value value)
{
    return ir_type_of(self->function, value);
}

static inline unsigned fold_width(const folder *self, ir_value value)
{
    return type_width(fold_type(self, value));
}

static inline ir_value fold_argument(const folder *self, const ir_node *call, uint32_t index)
{
    return ir_list_of(self->function, call)[index];
}

static inline int_range fold_range(const folder *self, ir_value value)
{
    return self->values.items[value].facts.range;
}

static inline uint64_t fold_possible_bits(const folder *self, ir_value value)
{
    return self->values.items[value].facts.possible;
}

static inline bool fold_is_not_negative(const folder *self, ir_value value)
{
    return !(fold_possible_bits(self, value) & BIT(fold_width(self, value) - 1));
}

static inline bool fold_has_unaligned_words(const target *target)
{
    return target_has(target, HAS_MISALIGNED_ACCESS) ||
           (target->encoding != ENCODING_MIPS16 && target_has(target, HAS_PARTIAL_ACCESS));
}

/* Whether a rule that replaces this value's user probably makes the value dead. */
static inline bool fold_has_one_use(const folder *self, ir_value value)
{
    return self->values.items[value].uses <= 1;
}

static inline ir_value fold_constant(folder *self, type_id type, int64_t value)
{
    return fold_floating(self, ir_constant_node(type, (uint64_t)value));
}

static inline ir_value fold_truth(folder *self, bool value)
{
    return fold_constant(self, TYPE_I1, value);
}

static inline ir_value fold_undefined(folder *self, type_id type)
{
    return fold_floating(self, (ir_node){.op = IR_UNDEFINED, .type = type});
}

static inline bool fold_is_constant(const folder *self, ir_value value, int64_t *constant)
{
    const ir_node *node = ir_node_at(self->function, value);
    *constant = ir_constant_of(node);
    return node->op == IR_CONSTANT;
}

static inline bool fold_equals(const folder *self, ir_value value, int64_t wanted)
{
    int64_t constant;
    return fold_is_constant(self, value, &constant) && constant == wanted;
}

/* Whether the value is `inner op constant`. */
static inline bool fold_matches(const folder *self, ir_value value, ir_op op, ir_value *inner, int64_t *constant)
{
    const ir_node *node = ir_node_at(self->function, value);
    *inner = node->a;
    *constant = 0;
    return node->op == op && fold_is_constant(self, node->b, constant);
}

/* The constant that the value is known to be here, or else the value. */
static inline ir_value fold_known(folder *self, ir_value value)
{
    type_id type = fold_type(self, value);
    if (!type_has_facts(type) || fold_range(self, value).span || fold_op(self, value) == IR_CONSTANT)
        return value;
    return fold_constant(self, type, (int64_t)fold_range(self, value).low);
}

static inline ir_value fold_flagged(folder *self, ir_op op, ir_value left, ir_value right, unsigned flags)
{
    return fold_node(
        self,
        (ir_node){.op = (uint8_t)op, .flags = (uint8_t)flags, .type = fold_type(self, left), .a = left, .b = right});
}

static inline ir_value fold_binary(folder *self, ir_op op, ir_value left, ir_value right)
{
    return fold_flagged(self, op, left, right, 0);
}

static inline ir_value fold_with(folder *self, ir_op op, ir_value left, int64_t right)
{
    return fold_binary(self, op, left, fold_constant(self, fold_type(self, left), right));
}

static inline ir_value fold_not(folder *self, ir_value value)
{
    return fold_with(self, IR_XOR, value, -1);
}

static inline ir_value fold_negate(folder *self, ir_value value)
{
    return fold_binary(self, IR_SUB, fold_constant(self, fold_type(self, value), 0), value);
}

static inline ir_value fold_cast(folder *self, ir_op op, type_id type, ir_value value)
{
    return fold_type(self, value) == type ? value
                                          : fold_node(self, (ir_node){.op = (uint8_t)op, .type = type, .a = value});
}

/* Truncates an integer, or widens it by `extension`. */
static inline ir_value fold_resize(folder *self, ir_op extension, type_id type, ir_value value)
{
    return fold_cast(self, type_width(type) < fold_width(self, value) ? IR_TRUNCATE : extension, type, value);
}

static inline ir_value fold_compare(folder *self, ir_condition condition, ir_value left, ir_value right)
{
    return fold_node(
        self, (ir_node){.op = IR_COMPARE, .variant = (uint8_t)condition, .type = TYPE_I1, .a = left, .b = right});
}

static inline ir_value fold_compare_with(folder *self, ir_condition condition, ir_value left, int64_t right)
{
    return fold_compare(self, condition, left, fold_constant(self, fold_type(self, left), right));
}

static inline ir_value fold_select(folder *self, ir_value test, ir_value if_true, ir_value if_false)
{
    return fold_node(
        self, (ir_node){.op = IR_SELECT, .type = fold_type(self, if_true), .a = test, .b = if_true, .c = if_false});
}

/* The offset must fit 32 bits. */
static inline ir_value fold_offset(folder *self, ir_value address, int64_t offset)
{
    return fold_node(self,
                     (ir_node){.op = IR_OFFSET, .type = fold_type(self, address), .a = address, .c = (uint32_t)offset});
}

#endif
