/* Checks and hands out the handles of values, and adds the nodes that every operation needs: constants and addresses.
 */
#include "builder/builder.h"

#include <math.h>

uint32_t builder_index(const hilo_function *function, uint64_t handle, uint32_t limit, const char *kind)
{
    if (!handle)
        REFUSE(function, "a %s is null", kind);
    if (handle >> 32 != function->serial || (uint32_t)handle >= limit)
        REFUSE(function, "a %s belongs to another function", kind);
    return (uint32_t)handle;
}

operand builder_operand(const hilo_function *function, hilo_value value, unsigned classes, const char *role)
{
    ir_value index = builder_index(function, value.id, function->types.count, "value");
    hilo_type type = function->types.items[index];
    const builder_type *info = builder_check_type(function->module, function, type, classes, role);
    return (operand){index, type, info->ir, info->class, info->is_signed};
}

ir_value builder_operand_of_type(const hilo_function *function, hilo_value value, hilo_type type, const char *role)
{
    operand found = builder_operand(function, value, ANY_VALUE, role);
    if (found.type != type)
        REFUSE(function, "%s has the type %s, not %s", role, builder_type_at(function->module, found.type)->name,
               builder_type_at(function->module, type)->name);
    return found.value;
}

hilo_value builder_give(hilo_function *function, ir_value value, hilo_type type)
{
    index_vector *types = &function->types;
    /* One node cannot be both signed and unsigned to the client. */
    if (value < types->count && types->items[value] && types->items[value] != type)
        value =
            builder_add(function, (ir_node){.op = IR_COPY, .type = ir_node_at(&function->ir, value)->type, .a = value});
    while (types->count <= value)
        PUSH(function->ir.arena, *types, 0);
    types->items[value] = type;
    return (hilo_value){builder_handle(function, value)};
}

void builder_require_unended(const hilo_function *function)
{
    const ir_function *ir = &function->ir;
    builder_require_open(function->module);
    ir_value last = ir->blocks.items[function->block].last;
    if (last != NONE && ir_has_trait(ir_node_at(ir, last), TRAIT_TERMINATOR))
        REFUSE(function, "block %u has already ended", function->block);
}

ir_value builder_add(hilo_function *function, ir_node node)
{
    builder_require_unended(function);
    node.location = function->location;
    ir_value value = ir_add_node(&function->ir, node);
    ir_append(&function->ir, function->block, value);
    return value;
}

ir_value builder_constant(hilo_function *function, type_id type, uint64_t bits)
{
    return ir_add_node(&function->ir, ir_constant_node(type, bits));
}

ir_value builder_zero(hilo_function *function, type_id type)
{
    return type_lanes(type) ? ir_add_node(&function->ir, (ir_node){.op = IR_ZERO, .type = type})
                            : builder_constant(function, type, 0);
}

ir_value builder_address(hilo_function *function, uint32_t symbol)
{
    return ir_add_node(&function->ir, (ir_node){.op = IR_ADDRESS, .type = builder_pointer(function), .a = symbol});
}

ir_value builder_resize(hilo_function *function, ir_value value, type_id type, bool is_signed)
{
    type_id from = ir_node_at(&function->ir, value)->type;
    ir_op op = type_width(type) < type_width(from) ? IR_TRUNCATE : is_signed ? IR_SIGN_EXTEND : IR_ZERO_EXTEND;
    return type == from ? value : builder_add(function, (ir_node){.op = op, .type = type, .a = value});
}

uint32_t builder_list(hilo_function *function, const uint32_t *items, uint32_t count)
{
    uint32_t list = ir_add_list(&function->ir, count);
    if (count)
        memcpy(function->ir.lists.items + list, items, count * sizeof *items);
    return list;
}

hilo_value hilo_integer(hilo_function *function, hilo_type type, int64_t value)
{
    ENTER(function, NO_VALUE);
    type_id ir = builder_check_type(function->module, function, type, IS_BOOL | IS_INTEGER, "an integer")->ir;
    return builder_give(function, builder_constant(function, ir, (uint64_t)value), type);
}

static uint64_t float_bits(const target *target, type_id type, double value)
{
    if (isnan(value) && type == TYPE_F32)
        return target->nan2008 ? 0x7fc00000 : 0x7fbfffff;
    if (isnan(value))
        return target->nan2008 ? 0x7ff8000000000000 : 0x7ff7ffffffffffff;
    float single = (float)value;
    uint32_t single_bits;
    uint64_t double_bits;
    memcpy(&single_bits, &single, sizeof single);
    memcpy(&double_bits, &value, sizeof value);
    return type == TYPE_F32 ? single_bits : double_bits;
}

hilo_value hilo_float(hilo_function *function, hilo_type type, double value)
{
    ENTER(function, NO_VALUE);
    type_id ir = builder_check_type(function->module, function, type, IS_FLOAT, "a floating-point constant")->ir;
    return builder_give(function, builder_constant(function, ir, float_bits(&function->module->target, ir, value)),
                        type);
}

hilo_value hilo_address(hilo_function *function, const char *name)
{
    ENTER(function, NO_VALUE);
    return builder_give(function, builder_address(function, builder_symbol(function->module, name)), HILO_POINTER);
}
