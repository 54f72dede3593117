/* The effects of intrinsics, by their families, and of inline assembly. */
#include "analysis/effects.h"

_Static_assert(INTRINSIC_COUNT <= UINT8_MAX, "a call's variant holds its intrinsic");

static bool is_block_intrinsic(ir_intrinsic intrinsic)
{
    return intrinsic == INTRINSIC_MEMCPY || intrinsic == INTRINSIC_MEMCPY_INLINE || intrinsic == INTRINSIC_MEMMOVE ||
           intrinsic == INTRINSIC_MEMSET || intrinsic == INTRINSIC_MEMSET_INLINE;
}

bool is_block_operation(const ir_function *function, const ir_node *node)
{
    if (node->op != IR_CALL || !is_block_intrinsic(node->variant))
        return false;
    const ir_node *is_volatile = ir_node_at(function, ir_list_of(function, node)[BLOCK_IS_VOLATILE]);
    return is_volatile->op == IR_CONSTANT && !ir_constant_of(is_volatile);
}

static bool is_arithmetic(ir_family family)
{
    return family == FAMILY_RANGE || family == FAMILY_BITS || family == FAMILY_OVERFLOW;
}

static void describe_intrinsic(const ir_function *function, const ir_node *node, ir_call *call)
{
    ir_family family = ir_intrinsic_family(node->variant);
    bool is_strict = call->attributes & IR_STRICT_FLOAT;
    call->attributes |= IR_NO_UNWIND;
    if (is_arithmetic(family) || family == FAMILY_IDENTITY || family == FAMILY_CONSTANT || family == FAMILY_TYPE_ID ||
        (family == FAMILY_MATH && !is_strict)) {
        call->attributes |= IR_PURE;
    } else if (family == FAMILY_REGISTER || is_lifetime_marker(node) || is_block_operation(function, node)) {
        call->attributes |=
            IR_ARGUMENT_MEMORY | IR_WILL_RETURN | (node->variant == INTRINSIC_READ_REGISTER ? IR_NO_WRITES : 0);
    } else if (is_block_intrinsic(node->variant)) {
        /* A volatile copy counts as a call that may do anything. */
        call->attributes &= ~(uint32_t)(IR_ARGUMENT_MEMORY | IR_NO_READS | IR_WILL_RETURN);
    }
    for (uint32_t i = 0; i < node->c; i++) {
        if (family == FAMILY_CONSTANT || is_lifetime_marker(node) || is_block_operation(function, node))
            call->arguments[i].flags |= PASS_NO_CAPTURE;
        else if (is_block_intrinsic(node->variant) || family == FAMILY_FRAME)
            call->arguments[i].flags &= ~(uint32_t)PASS_NO_CAPTURE;
    }
}

void effects_describe_call(const ir_module *module, const ir_function *function, ir_node *node)
{
    const ir_node *callee = ir_node_at(function, node->a);
    ir_call *call = ir_call_of(function, node);
    node->variant = callee->op == IR_ADDRESS ? (uint8_t)ir_symbol_at(module, callee->a)->intrinsic : 0;
    if (node->variant)
        describe_intrinsic(function, node, call);
    if (callee->op != IR_ASSEMBLY)
        return;
    uint32_t flags = function->assemblies.items[callee->a].flags;
    call->attributes |= flags & ASSEMBLY_MAY_UNWIND ? 0 : IR_NO_UNWIND;
    if (flags & ASSEMBLY_VOLATILE)
        call->attributes &= ~(uint32_t)(IR_NO_WRITES | IR_NO_READS | IR_ARGUMENT_MEMORY | IR_WILL_RETURN);
    else
        call->attributes |= IR_WILL_RETURN;
}

bool is_speculable(const ir_function *function, const ir_node *node)
{
    if (node->op == IR_CALL)
        return is_arithmetic(ir_intrinsic_family(node->variant)) || node->variant == INTRINSIC_FABS;
    if (!ir_has_trait(node, TRAIT_DIVISION))
        return ir_has_trait(node, TRAIT_MOVABLE) && !ir_may_trap(function, node);
    const ir_node *divisor = ir_node_at(function, node->b);
    return divisor->op == IR_CONSTANT && ir_constant_of(divisor) != 0 && ir_constant_of(divisor) != -1;
}
