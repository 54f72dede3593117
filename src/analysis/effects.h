/* What a node does besides giving its value.
 *
 * These questions look at the node alone.  So that they can, the optimiser first writes into each call what is known of
 * its callee, with effects_describe_call. */
#ifndef HILO_ANALYSIS_EFFECTS_H
#define HILO_ANALYSIS_EFFECTS_H

#include "ir/intrinsic.h"
#include "ir/module.h"

enum {
    /* A call with all of these can go if its result is not used. */
    IR_HARMLESS = IR_NO_WRITES | IR_WILL_RETURN | IR_NO_UNWIND,
    /* The result of one with all of these depends on its arguments alone. */
    IR_PURE = IR_HARMLESS | IR_NO_READS,
};

/* Sets a call's variant to the intrinsic that it calls, and gives intrinsics and assembly their attributes. */
void effects_describe_call(const ir_module *module, const ir_function *function, ir_node *node);

static inline bool is_intrinsic(const ir_node *node, ir_intrinsic intrinsic)
{
    return node->op == IR_CALL && node->variant == intrinsic;
}

static inline bool is_lifetime_marker(const ir_node *node)
{
    return is_intrinsic(node, INTRINSIC_LIFETIME_START) || is_intrinsic(node, INTRINSIC_LIFETIME_END);
}

/* Whether it calls a function, as opposed to an intrinsic or inline assembly. */
static inline bool is_real_call(const ir_function *function, const ir_node *node)
{
    return is_intrinsic(node, INTRINSIC_NONE) && ir_node_at(function, node->a)->op != IR_ASSEMBLY;
}

static inline bool call_has(const ir_function *function, const ir_node *call, uint32_t all_attributes)
{
    return (ir_call_of(function, call)->attributes & all_attributes) == all_attributes;
}

/* The function that a call names, or NONE. */
static inline uint32_t direct_callee(const ir_function *function, const ir_node *call)
{
    const ir_node *callee = ir_node_at(function, call->a);
    return callee->op == IR_ADDRESS && !callee->c ? callee->a : NONE;
}

/* Whether it is a load or store that is neither volatile nor atomic. */
static inline bool is_plain_access(const ir_node *node)
{
    return (node->op == IR_LOAD || node->op == IR_STORE) && !(node->flags & (IR_VOLATILE | IR_ATOMIC));
}

/* The type that a load gives or a store writes. */
static inline type_id access_type(const ir_function *function, const ir_node *access)
{
    return access->op == IR_LOAD ? access->type : ir_type_of(function, access->b);
}

/* Whether it is a kind of node that may read or write memory. */
static inline bool touches_memory(const ir_node *node)
{
    return node->op == IR_CALL || node->op == IR_VA_ARG || ir_has_trait(node, TRAIT_MEMORY);
}

/* The arguments of a call of memcpy, memmove or memset. */
enum { BLOCK_DESTINATION, BLOCK_SOURCE, BLOCK_SIZE, BLOCK_IS_VOLATILE };

/* Whether it calls one of those intrinsics, and is not volatile. */
bool is_block_operation(const ir_function *function, const ir_node *node);

static inline bool is_fill(const ir_node *node)
{
    return is_intrinsic(node, INTRINSIC_MEMSET) || is_intrinsic(node, INTRINSIC_MEMSET_INLINE);
}

/* Whether the terminator takes its successor from the call just before it. */
static inline bool follows_call(const ir_node *terminator)
{
    return terminator->op == IR_INVOKED || terminator->op == IR_ASSEMBLY_JUMP;
}

/* Whether a node of a block must stay even if its value is not used. */
static inline bool has_effect(const ir_function *function, const ir_node *node)
{
    if (node->op == IR_CALL)
        return !call_has(function, node, IR_HARMLESS) || follows_call(ir_node_at(function, node->next));
    if (node->op == IR_LOAD)
        return !is_plain_access(node);
    return !ir_has_trait(node, TRAIT_REMOVABLE) && node->op != IR_PHI && node->op != IR_BINDING;
}

/* Whether control may fail to reach the next node. */
static inline bool may_leave(const ir_function *function, const ir_node *node)
{
    if (node->op == IR_CALL)
        return !call_has(function, node, IR_WILL_RETURN | IR_NO_UNWIND);
    return ir_has_trait(node, TRAIT_MEMORY) && (node->flags & IR_VOLATILE);
}

/* Whether the node may run where it did not before.  Loads need alias_can_load instead. */
bool is_speculable(const ir_function *function, const ir_node *node);

/* Takes from a node the promises that held only where it stood. */
static inline void drop_promises(ir_node *node)
{
    if (node->op == IR_LOAD)
        node->variant = 0;
    else if (!type_is_float(node->type) || node->op == IR_UNSIGNED_TO_FLOAT)
        node->flags = 0;
}

#endif
