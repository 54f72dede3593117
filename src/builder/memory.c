/* Addresses, loads, stores and atomic operations. */
#include "builder/builder.h"

enum { ORDERS = HILO_RELAXED | HILO_ACQUIRE | HILO_RELEASE | HILO_SEQUENTIAL };
enum { REGIONS = HILO_REGION(HILO_LAST_REGION), PROMISES = REGIONS | HILO_EXCLUSIVE };

static uint8_t alignment_log(uint32_t alignment)
{
    return (uint8_t)trailing_zeros(alignment);
}

ir_value builder_local(hilo_function *function, uint32_t size, uint32_t alignment)
{
    builder_require_open(function->module);
    ir_value local = ir_add_node(&function->ir, (ir_node){.op = IR_ALLOCA,
                                                          .alignment = alignment_log(alignment),
                                                          .type = builder_pointer(function),
                                                          .a = builder_constant(function, TYPE_I32, 1),
                                                          .c = size});
    ir_append(&function->ir, 0, local);
    return local;
}

ir_value builder_offset(hilo_function *function, ir_value address, int32_t bytes)
{
    ir_node node = {.op = IR_OFFSET, .type = builder_pointer(function), .a = address, .c = (uint32_t)bytes};
    return bytes ? builder_add(function, node) : address;
}

ir_value builder_load(hilo_function *function, type_id type, ir_value address, int32_t offset, uint32_t alignment)
{
    address = builder_offset(function, address, offset);
    return builder_add(function,
                       (ir_node){.op = IR_LOAD, .alignment = alignment_log(alignment), .type = type, .a = address});
}

void builder_store(hilo_function *function, ir_value value, ir_value address, int32_t offset, uint32_t alignment)
{
    address = builder_offset(function, address, offset);
    builder_add(function, (ir_node){.op = IR_STORE, .alignment = alignment_log(alignment), .a = address, .b = value});
}

void builder_copy(hilo_function *function, ir_value to, ir_value from, uint32_t size, uint32_t alignment)
{
    const ir_value arguments[] = {to, from, builder_constant(function, builder_pointer(function), size),
                                  builder_constant(function, TYPE_I1, 0)};
    ir_value copy = builder_intrinsic(function, "llvm.memcpy", TYPE_VOID, arguments, COUNT_OF(arguments));
    ir_call *call = ir_call_of(&function->ir, ir_node_at(&function->ir, copy));
    call->arguments[0].flags = call->arguments[1].flags = (uint32_t)alignment_log(alignment) << PASS_ALIGNMENT_SHIFT;
}

static ir_value address_of(const hilo_function *function, hilo_value address)
{
    return builder_operand_of_type(function, address, HILO_POINTER, "an address");
}

static const builder_type *object_type(const hilo_function *function, hilo_type type)
{
    return builder_check_type(function->module, function, type, ANY_OBJECT, "an object");
}

hilo_value hilo_local(hilo_function *function, hilo_type type)
{
    ENTER(function, NO_VALUE);
    const builder_type *info = object_type(function, type);
    return builder_give(function, builder_local(function, info->size, info->alignment), HILO_POINTER);
}

hilo_value hilo_offset(hilo_function *function, hilo_value address, int32_t bytes)
{
    ENTER(function, NO_VALUE);
    return builder_give(function, builder_offset(function, address_of(function, address), bytes), HILO_POINTER);
}

hilo_value hilo_member(hilo_function *function, hilo_type type, hilo_value address, size_t member)
{
    ENTER(function, NO_VALUE);
    int32_t offset = (int32_t)builder_member_offset(function->module, function, type, member);
    return builder_give(function, builder_offset(function, address_of(function, address), offset), HILO_POINTER);
}

hilo_value hilo_element(hilo_function *function, hilo_type element, hilo_value address, hilo_value index)
{
    ENTER(function, NO_VALUE);
    operand number = builder_operand(function, index, IS_INTEGER, "an index");
    ir_node node = {.op = IR_INDEX, .type = builder_pointer(function), .a = address_of(function, address)};
    node.b = builder_resize(function, number.value, node.type, number.is_signed);
    node.c = object_type(function, element)->size;
    return builder_give(function, builder_add(function, node), HILO_POINTER);
}

void hilo_copy(hilo_function *function, hilo_type type, hilo_value to, hilo_value from)
{
    ENTER(function, );
    const builder_type *info = object_type(function, type);
    builder_copy(function, address_of(function, to), address_of(function, from), info->size, info->alignment);
}

static uint8_t node_flags(const hilo_function *function, unsigned flags, unsigned forbidden)
{
    if (flags & (forbidden | ~(unsigned)(HILO_VOLATILE | HILO_UNALIGNED | ORDERS | PROMISES)) ||
        (flags & PROMISES) == HILO_EXCLUSIVE || (flags & ORDERS && flags & HILO_UNALIGNED))
        REFUSE(function, "this access cannot have the flags %#x", flags);
    return (flags & HILO_VOLATILE ? IR_VOLATILE : 0) | (flags & ORDERS ? IR_ATOMIC : 0) |
           (flags & HILO_ACQUIRE ? IR_ACQUIRE : 0) | (flags & HILO_RELEASE ? IR_RELEASE : 0) |
           (flags & HILO_SEQUENTIAL ? IR_SEQUENTIAL | IR_ACQUIRE | IR_RELEASE : 0);
}

/* The alias tag for the region that the flags name.  See IR_REGIONS_ROOT. */
static uint32_t region_tag(hilo_module *module, unsigned flags)
{
    if (!(flags & REGIONS))
        return 0;
    uint32_t root = ir_alias_tag_of(&module->ir, 0, IR_REGIONS_ROOT, strlen(IR_REGIONS_ROOT), 0);
    uint32_t region = ir_alias_tag_of(&module->ir, root, "", 0, (flags & REGIONS) / HILO_REGION(1));
    return flags & HILO_EXCLUSIVE ? ir_alias_tag_of(&module->ir, region, "", 0, 0) : region;
}

/* A node that accesses a value of this type, without its further operands. */
static ir_node access(const hilo_function *function, ir_op op, hilo_type type, hilo_value address, unsigned flags)
{
    const builder_type *info =
        flags & ORDERS ? builder_check_type(function->module, function, type, IS_INTEGER, "an atomic access")
                       : builder_check_type(function->module, function, type, ANY_VALUE, "an access");
    return (ir_node){.op = op,
                     .flags = node_flags(function, flags,
                                         op == IR_LOAD    ? HILO_RELEASE
                                         : op == IR_STORE ? HILO_ACQUIRE
                                                          : 0),
                     .alignment = flags & HILO_UNALIGNED ? 0 : alignment_log(info->alignment),
                     .type = info->class == IS_BOOL ? TYPE_I8 : info->ir,
                     .a = address_of(function, address)};
}

hilo_value hilo_load(hilo_function *function, hilo_type type, hilo_value address, unsigned flags)
{
    ENTER(function, NO_VALUE);
    ir_node node = access(function, IR_LOAD, type, address, flags);
    node.c = region_tag(function->module, flags);
    ir_value value = builder_add(function, node);
    return builder_give(function, type == HILO_BOOL ? builder_resize(function, value, TYPE_I1, false) : value, type);
}

void hilo_store(hilo_function *function, hilo_value address, hilo_value value, unsigned flags)
{
    ENTER(function, );
    operand stored = builder_operand(function, value, ANY_VALUE, "a stored value");
    ir_node node = access(function, IR_STORE, stored.type, address, flags);
    node.b = builder_resize(function, stored.value, node.type, false);
    node.c = region_tag(function->module, flags);
    node.type = TYPE_VOID;
    builder_add(function, node);
}

static unsigned with_order(unsigned flags)
{
    return flags & ORDERS ? flags : flags | HILO_SEQUENTIAL;
}

static hilo_value update(hilo_function *function, ir_update kind, hilo_value address, operand value, unsigned flags)
{
    ir_node node = access(function, IR_ATOMIC_UPDATE, value.type, address, with_order(flags));
    node.variant = kind;
    node.b = value.value;
    return builder_give(function, builder_add(function, node), value.type);
}

static ir_update update_of(const hilo_function *function, hilo_operation operation, bool is_signed)
{
    switch (operation) {
    case HILO_ADD: return UPDATE_ADD;
    case HILO_SUBTRACT: return UPDATE_SUB;
    case HILO_MINIMUM: return is_signed ? UPDATE_MIN : UPDATE_UMIN;
    case HILO_MAXIMUM: return is_signed ? UPDATE_MAX : UPDATE_UMAX;
    case HILO_AND: return UPDATE_AND;
    case HILO_OR: return UPDATE_OR;
    case HILO_XOR: return UPDATE_XOR;
    default: REFUSE(function, "operation %d cannot be atomic", (int)operation);
    }
}

hilo_value hilo_atomic(hilo_function *function, hilo_operation operation, hilo_value address, hilo_value value,
                       unsigned flags)
{
    ENTER(function, NO_VALUE);
    operand b = builder_operand(function, value, ANY_VALUE, "an operand");
    return update(function, update_of(function, operation, b.is_signed), address, b, flags);
}

hilo_value hilo_exchange(hilo_function *function, hilo_value address, hilo_value value, unsigned flags)
{
    ENTER(function, NO_VALUE);
    return update(function, UPDATE_EXCHANGE, address, builder_operand(function, value, ANY_VALUE, "an operand"), flags);
}

hilo_value hilo_compare_swap(hilo_function *function, hilo_value address, hilo_value expected, hilo_value desired,
                             unsigned flags)
{
    ENTER(function, NO_VALUE);
    operand old = builder_operand(function, expected, ANY_VALUE, "the expected value");
    ir_node node = access(function, IR_COMPARE_SWAP, old.type, address, with_order(flags));
    node.b = old.value;
    node.c = builder_operand_of_type(function, desired, old.type, "the desired value");
    return builder_give(function, builder_add(function, node), old.type);
}

void hilo_fence(hilo_function *function, unsigned flags)
{
    ENTER(function, );
    unsigned forbidden = HILO_VOLATILE | HILO_UNALIGNED | HILO_RELAXED | PROMISES;
    builder_add(function, (ir_node){.op = IR_FENCE, .flags = node_flags(function, with_order(flags), forbidden)});
}
