/* The plain edits of a function.  Nothing here simplifies or checks. */
#include "ir/edit/emit.h"

ir_value ir_emit(ir_cursor *cursor, ir_node node)
{
    node.location = cursor->location;
    ir_value value = ir_add_node(cursor->function, node);
    ir_append(cursor->function, cursor->block, value);
    return value;
}

ir_value ir_emit_binary(ir_cursor *cursor, ir_op op, ir_value left, ir_value right)
{
    type_id type = ir_type_of(cursor->function, left);
    return ir_emit(cursor, (ir_node){.op = (uint8_t)op, .type = type, .a = left, .b = right});
}

ir_value ir_emit_with_constant(ir_cursor *cursor, ir_op op, ir_value left, int64_t right)
{
    return ir_emit_binary(cursor, op, left, ir_integer(cursor->function, ir_type_of(cursor->function, left), right));
}

ir_value ir_emit_cast(ir_cursor *cursor, ir_op op, type_id type, ir_value value)
{
    if (ir_type_of(cursor->function, value) == type)
        return value;
    return ir_emit(cursor, (ir_node){.op = (uint8_t)op, .type = type, .a = value});
}

ir_value ir_emit_resize(ir_cursor *cursor, type_id type, ir_value value)
{
    bool narrows = type_width(type) < type_width(ir_type_of(cursor->function, value));
    return ir_emit_cast(cursor, narrows ? IR_TRUNCATE : IR_ZERO_EXTEND, type, value);
}

ir_value ir_emit_compare(ir_cursor *cursor, ir_condition condition, ir_value left, ir_value right)
{
    return ir_emit(cursor,
                   (ir_node){.op = IR_COMPARE, .variant = (uint8_t)condition, .type = TYPE_I1, .a = left, .b = right});
}

ir_value ir_emit_select(ir_cursor *cursor, ir_value test, ir_value if_true, ir_value if_false)
{
    type_id type = ir_type_of(cursor->function, if_true);
    return ir_emit(cursor, (ir_node){.op = IR_SELECT, .type = type, .a = test, .b = if_true, .c = if_false});
}

ir_value ir_emit_offset(ir_cursor *cursor, ir_value address, int32_t offset)
{
    ir_node node = {
        .op = IR_OFFSET, .type = ir_type_of(cursor->function, address), .a = address, .c = (uint32_t)offset};
    return offset ? ir_emit(cursor, node) : address;
}

void ir_emit_end(ir_cursor *cursor, ir_node terminator, const uint32_t *successors, uint32_t count)
{
    ir_emit(cursor, terminator);
    ir_set_successors(cursor->function, cursor->block, successors, count);
}

void ir_emit_jump(ir_cursor *cursor, uint32_t to)
{
    ir_emit_end(cursor, (ir_node){.op = IR_JUMP}, &to, 1);
}

ir_value ir_integer(ir_function *function, type_id type, int64_t value)
{
    if (type_width(type) <= 64)
        return ir_add_node(function, ir_constant_node(type, (uint64_t)value));
    ir_node node = {.op = IR_WIDE_CONSTANT, .type = type, .c = (type_width(type) + 31) / 32};
    node.b = ir_add_list(function, node.c);
    for (uint32_t i = 0; i < node.c; i++)
        ir_list_of(function, &node)[i] = (uint32_t)(value >> MIN(32 * i, 63));
    return ir_add_node(function, node);
}

ir_value ir_undefined(ir_function *function, type_id type)
{
    return ir_add_node(function, (ir_node){.op = IR_UNDEFINED, .type = type});
}

ir_node ir_call_node(ir_function *function, type_id type, ir_value callee, const ir_value *arguments, uint32_t count,
                     uint32_t attributes)
{
    ir_node call = {.op = IR_CALL, .type = type, .a = callee, .c = count};
    call.b = ir_add_list(function, ir_call_list_length(count));
    ir_call *details = ir_call_of(function, &call);
    *details = (ir_call){.attributes = attributes, .fixed_count = count};
    for (uint32_t i = 0; i < count; i++) {
        ir_list_of(function, &call)[i] = arguments[i];
        details->arguments[i] = (ir_passing){0};
    }
    return call;
}

ir_node ir_phi_node(ir_function *function, type_id type, uint32_t count)
{
    return (ir_node){.op = IR_PHI, .type = type, .b = ir_add_list(function, 2 * count), .c = count};
}

uint32_t ir_add_items(ir_function *function, const uint32_t *items, uint32_t count)
{
    uint32_t list = ir_add_list(function, count);
    for (uint32_t i = 0; i < count; i++)
        function->lists.items[list + i] = items[i];
    return list;
}

void ir_set_successors(ir_function *function, uint32_t block, const uint32_t *successors, uint32_t count)
{
    uint32_t list = ir_add_items(function, successors, count);
    ir_block *home = &function->blocks.items[block];
    home->successors = list;
    home->successor_count = count;
    home->weights = NONE;
}

void ir_insert_after(ir_function *function, uint32_t block, ir_value before, ir_value value)
{
    ir_block *home = &function->blocks.items[block];
    ir_value *link = before == NONE ? &home->first : &ir_node_at(function, before)->next;
    ir_node_at(function, value)->block = block;
    ir_node_at(function, value)->next = *link;
    if (*link == NONE)
        home->last = value;
    *link = value;
}

ir_value ir_cut_after(ir_function *function, uint32_t block, ir_value kept)
{
    ir_block *home = &function->blocks.items[block];
    ir_value *link = kept == NONE ? &home->first : &ir_node_at(function, kept)->next;
    ir_value rest = *link;
    *link = NONE;
    home->last = kept;
    return rest;
}

void ir_append_chain(ir_function *function, uint32_t block, ir_value first)
{
    FOR_EACH_IN_CHAIN (value, function, first)
        ir_append(function, block, value);
}

ir_value ir_before_terminator(const ir_function *function, uint32_t block)
{
    ir_value before = NONE;
    FOR_EACH_NODE (value, function, block) {
        if (value != function->blocks.items[block].last)
            before = value;
    }
    return before;
}

ir_value ir_reopen(ir_function *function, uint32_t block)
{
    return ir_cut_after(function, block, ir_before_terminator(function, block));
}

ir_function *ir_copy_function(arena *arena, const ir_function *function)
{
    ir_function *copy = arena_copy(arena, function, sizeof *function);
    copy->arena = arena;
    COPY_INTO(arena, copy->nodes);
    COPY_INTO(arena, copy->blocks);
    COPY_INTO(arena, copy->lists);
    COPY_INTO(arena, copy->assemblies);
    COPY_INTO(arena, copy->locations);
    COPY_INTO(arena, copy->bindings);
    return copy;
}
