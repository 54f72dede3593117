/* Reads the unnamed arguments of a variadic function.  They lie in consecutive stack slots, and a va_list points to the
 * next one. */
#include "builder/builder.h"

hilo_value hilo_va_start(hilo_function *function)
{
    ENTER(function, NO_VALUE);
    if (!builder_type_at(function->module, function->signature)->is_variadic)
        REFUSE(function, "it is not variadic");
    uint32_t size = function->module->ir.pointer_size;
    ir_value list = builder_local(function, size, size);
    builder_intrinsic(function, "llvm.va_start", TYPE_VOID, &list, 1);
    return builder_give(function, builder_load(function, builder_pointer(function), list, 0, size), HILO_POINTER);
}

static ir_value round_up(hilo_function *function, ir_value address, uint32_t alignment)
{
    ir_node node = {.op = IR_AND, .type = builder_pointer(function)};
    node.a = builder_offset(function, address, (int32_t)alignment - 1);
    node.b = builder_constant(function, node.type, -(uint64_t)alignment);
    return builder_add(function, node);
}

static hilo_value take_argument(hilo_function *function, hilo_type type, uint32_t list)
{
    const target *target = &function->module->target;
    const builder_type *info =
        builder_check_type(function->module, function, type, ANY_VALUE | ANY_RECORD, "an argument");
    if (function->variables.items[list].type != HILO_POINTER)
        REFUSE(function, "a va_list is a pointer");
    if (info->class & ANY_SCALAR && (type == HILO_F32 || info->size < sizeof(int32_t)))
        REFUSE(function, "an argument of type %s arrives promoted", info->name);
    uint32_t slot = target_word_size(target);
    uint32_t alignment = MIN(info->alignment, target_stack_alignment(target));
    ir_value place = builder_get(function, list);
    if (alignment > slot)
        place = round_up(function, place, alignment);
    builder_set(function, list, builder_offset(function, place, (int32_t)align_up(info->size, slot)));
    if (info->class & ANY_RECORD) {
        ir_value copy = builder_local(function, info->size, info->alignment);
        builder_copy(function, copy, place, info->size, alignment);
        return builder_give(function, copy, HILO_POINTER);
    }
    int32_t offset = target->big_endian && info->size < slot ? (int32_t)(slot - info->size) : 0;
    return builder_give(function, builder_load(function, info->ir, place, offset, alignment), type);
}

hilo_value hilo_va_arg(hilo_function *function, hilo_type type, hilo_variable list)
{
    ENTER(function, NO_VALUE);
    return take_argument(function, type, builder_variable_index(function, list));
}
