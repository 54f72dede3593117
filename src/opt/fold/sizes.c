/* The rule for `llvm.objectsize`, from which _FORTIFY_SOURCE learns how much room a pointer has after it. */
#include "opt/fold/folder.h"

enum { SUBJECT, WANTS_LEAST, NULL_IS_UNKNOWN, MAY_COMPUTE };

/* The bytes that a call allocates, or NONE.  The attribute holds the numbers of one or two arguments. */
static ir_value allocated_size(folder *self, const ir_node *call, type_id type)
{
    uint32_t callee = direct_callee(self->function, call);
    if (callee == NONE)
        return NONE;
    uint64_t numbers = ir_number_property(ir_symbol_at(self->module, callee), "allocsize", UINT64_MAX);
    const uint32_t factors[] = {(uint32_t)(numbers >> 32), (uint32_t)numbers};
    ir_value size = fold_constant(self, type, 1);
    for (unsigned i = 0; i < (factors[1] == NONE ? 1U : 2U); i++) {
        if (factors[i] >= call->c || !type_has_facts(fold_type(self, fold_argument(self, call, factors[i]))))
            return NONE;
        size = fold_binary(self, IR_MUL, size,
                           fold_resize(self, IR_ZERO_EXTEND, type, fold_argument(self, call, factors[i])));
    }
    return size;
}

static ir_value size_of_object(folder *self, uint32_t object, type_id type)
{
    if (object & PLACE_SYMBOL) {
        const ir_symbol *symbol = ir_symbol_at(self->module, object & ~PLACE_SYMBOL);
        bool is_known = symbol->kind == IR_VARIABLE && opt_is_final(self->module, symbol);
        return is_known ? fold_constant(self, type, (int64_t)symbol->size) : NONE;
    }
    ir_node node = fold_at(self, object);
    if (node.op == IR_ALLOCA && type_has_facts(fold_type(self, node.a)))
        return fold_with(self, IR_MUL, fold_resize(self, IR_ZERO_EXTEND, type, node.a), node.c);
    return node.op == IR_CALL ? allocated_size(self, &node, type) : NONE;
}

static ir_value offset_in_object(folder *self, ir_value address, const memory_span *span, type_id type)
{
    if (span->base == span->object)
        return fold_constant(self, type, span->offset);
    ir_node symbol = {.op = IR_ADDRESS, .type = fold_type(self, address), .a = span->object & ~PLACE_SYMBOL};
    ir_value start = span->object & PLACE_SYMBOL ? fold_floating(self, symbol) : span->object;
    return fold_resize(self, IR_SIGN_EXTEND, type, fold_binary(self, IR_SUB, address, start));
}

static ir_value room_after(folder *self, ir_value address, type_id type)
{
    memory_span span = alias_span(self->module, self->function, address, 0);
    ir_value size = size_of_object(self, span.object, type);
    if (size == NONE)
        return NONE;
    ir_value offset = offset_in_object(self, address, &span, type);
    ir_value is_outside = fold_compare(self, IR_UGT, offset, size);
    ir_value room = fold_binary(self, IR_SUB, size, offset);
    return fold_select(self, is_outside, fold_constant(self, type, 0), room);
}

ir_value fold_object_size(folder *self, const ir_node *call, bool is_final)
{
    ir_value room = room_after(self, fold_argument(self, call, SUBJECT), call->type);
    bool may_compute = call->c > MAY_COMPUTE && !fold_equals(self, fold_argument(self, call, MAY_COMPUTE), 0);
    if (room != NONE && (may_compute || fold_op(self, room) == IR_CONSTANT))
        return room;
    if (!is_final)
        return NONE;
    return fold_constant(self, call->type, fold_equals(self, fold_argument(self, call, WANTS_LEAST), 0) ? -1 : 0);
}
