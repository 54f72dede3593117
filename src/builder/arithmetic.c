/* Arithmetic, comparisons, conversions, and the operations on the lanes of vectors. */
#include "builder/builder.h"

enum { MOST_LANES = 16, BITS = IS_BOOL | ANY_INTEGERS, NUMBERS = ANY_INTEGERS | ANY_FLOATS };

/* Which column of the tables below an operand takes. */
enum { UNSIGNED, SIGNED, FLOATING, COLUMNS };

static unsigned column_of(operand operand)
{
    return operand.class & ANY_FLOATS ? FLOATING : operand.is_signed ? SIGNED : UNSIGNED;
}

static ir_value add_binary(hilo_function *function, ir_op op, type_id type, ir_value left, ir_value right)
{
    return builder_add(function, (ir_node){.op = op, .type = type, .a = left, .b = right});
}

static ir_value splat(hilo_function *function, type_id type, ir_value scalar)
{
    uint32_t lanes[MOST_LANES];
    for (unsigned i = 0; i < type_lanes(type); i++)
        lanes[i] = scalar;
    if (!type_lanes(type))
        return scalar;
    uint32_t list = builder_list(function, lanes, type_lanes(type));
    return builder_add(function, (ir_node){.op = IR_BUILD, .type = type, .b = list, .c = type_lanes(type)});
}

static hilo_value binary(hilo_function *function, hilo_operation operation, hilo_value left, hilo_value right)
{
    static const struct {
        uint16_t classes;
        uint8_t ops[COLUMNS];
        const char *intrinsics[COLUMNS];
    } operations[] = {
        [HILO_ADD] = {NUMBERS, {IR_ADD, IR_ADD, IR_FADD}, {0}},
        [HILO_SUBTRACT] = {NUMBERS, {IR_SUB, IR_SUB, IR_FSUB}, {0}},
        [HILO_MULTIPLY] = {NUMBERS, {IR_MUL, IR_MUL, IR_FMUL}, {0}},
        [HILO_DIVIDE] = {NUMBERS, {IR_UDIV, IR_SDIV, IR_FDIV}, {0}},
        [HILO_REMAINDER] = {NUMBERS, {IR_UREM, IR_SREM, IR_FREM}, {0}},
        [HILO_MINIMUM] = {NUMBERS, {0}, {"llvm.umin", "llvm.smin", "llvm.minnum"}},
        [HILO_MAXIMUM] = {NUMBERS, {0}, {"llvm.umax", "llvm.smax", "llvm.maxnum"}},
        [HILO_AND] = {BITS, {IR_AND, IR_AND}, {0}},
        [HILO_OR] = {BITS, {IR_OR, IR_OR}, {0}},
        [HILO_XOR] = {BITS, {IR_XOR, IR_XOR}, {0}},
        [HILO_SHIFT_LEFT] = {ANY_INTEGERS, {IR_SHL, IR_SHL}, {0}},
        [HILO_SHIFT_RIGHT] = {ANY_INTEGERS, {IR_LSHR, IR_ASHR}, {0}},
        [HILO_ROTATE_LEFT] = {ANY_INTEGERS, {0}, {"llvm.fshl", "llvm.fshl"}},
        [HILO_ROTATE_RIGHT] = {ANY_INTEGERS, {0}, {"llvm.fshr", "llvm.fshr"}},
    };
    if ((size_t)operation >= COUNT_OF(operations))
        REFUSE(function, "there is no binary operation %d", (int)operation);
    operand a = builder_operand(function, left, operations[operation].classes, "this operation's left operand");
    ir_value b = builder_operand_of_type(function, right, a.type, "the right operand");
    const char *intrinsic = operations[operation].intrinsics[column_of(a)];
    if (!intrinsic)
        return builder_give(function, add_binary(function, operations[operation].ops[column_of(a)], a.ir, a.value, b),
                            a.type);
    /* A rotation is a funnel shift of a value with itself. */
    bool rotates = operation >= HILO_ROTATE_LEFT;
    const ir_value arguments[] = {a.value, a.value, b};
    return builder_give(function, builder_intrinsic(function, intrinsic, a.ir, arguments + !rotates, 2 + rotates),
                        a.type);
}

hilo_value hilo_binary(hilo_function *function, hilo_operation operation, hilo_value left, hilo_value right)
{
    ENTER(function, NO_VALUE);
    return binary(function, operation, left, right);
}

static hilo_value checked(hilo_function *function, hilo_operation operation, operand a, ir_value b,
                          hilo_value *overflow)
{
    static const char *const intrinsics[][FLOATING] = {
        [HILO_ADD] = {"llvm.uadd.with.overflow", "llvm.sadd.with.overflow"},
        [HILO_SUBTRACT] = {"llvm.usub.with.overflow", "llvm.ssub.with.overflow"},
        [HILO_MULTIPLY] = {"llvm.umul.with.overflow", "llvm.smul.with.overflow"},
    };
    if ((size_t)operation >= COUNT_OF(intrinsics))
        REFUSE(function, "operation %d cannot report overflow", (int)operation);
    if (!overflow)
        REFUSE(function, "the place for the overflow is NULL");
    hilo_module *module = function->module;
    type_id type = type_structure(&module->ir.types, &module->arena, (const type_id[]){a.ir, TYPE_I1}, 2, false);
    ir_value pair = builder_intrinsic(function, intrinsics[operation][a.is_signed], type, (ir_value[]){a.value, b}, 2);
    ir_value flag = builder_add(function, (ir_node){.op = IR_EXTRACT_MEMBER, .type = TYPE_I1, .a = pair, .c = 1});
    *overflow = builder_give(function, flag, HILO_BOOL);
    return builder_give(function, builder_add(function, (ir_node){.op = IR_EXTRACT_MEMBER, .type = a.ir, .a = pair}),
                        a.type);
}

hilo_value hilo_binary_checked(hilo_function *function, hilo_operation operation, hilo_value left, hilo_value right,
                               hilo_value *overflow)
{
    if (overflow)
        *overflow = NO_VALUE;
    ENTER(function, NO_VALUE);
    operand a = builder_operand(function, left, IS_INTEGER, "this operation's left operand");
    return checked(function, operation, a, builder_operand_of_type(function, right, a.type, "the right operand"),
                   overflow);
}

hilo_value hilo_fused_multiply_add(hilo_function *function, hilo_value left, hilo_value right, hilo_value addend)
{
    ENTER(function, NO_VALUE);
    operand a = builder_operand(function, left, ANY_FLOATS, "this operation's left operand");
    ir_value b = builder_operand_of_type(function, right, a.type, "the right operand");
    const ir_value arguments[] = {a.value, b, builder_operand_of_type(function, addend, a.type, "the addend")};
    return builder_give(function, builder_intrinsic(function, "llvm.fma", a.ir, arguments, COUNT_OF(arguments)),
                        a.type);
}

/* `has_flag` adds the argument that says that no input gives poison. */
static ir_value apply(hilo_function *function, const char *intrinsic, operand a, bool has_flag)
{
    const ir_value arguments[] = {a.value, has_flag ? builder_constant(function, TYPE_I1, 0) : NONE};
    return builder_intrinsic(function, intrinsic, a.ir, arguments, 1 + has_flag);
}

static ir_value unary(hilo_function *function, hilo_unary_operation operation, operand a)
{
    bool is_float = a.class & ANY_FLOATS;
    switch (operation) {
    case HILO_NEGATE:
        return is_float ? builder_add(function, (ir_node){.op = IR_FNEG, .type = a.ir, .a = a.value})
                        : add_binary(function, IR_SUB, a.ir, builder_zero(function, a.ir), a.value);
    case HILO_NOT: {
        ir_value ones = splat(function, a.ir, builder_constant(function, type_lane(a.ir), UINT64_MAX));
        return add_binary(function, IR_XOR, a.ir, a.value, ones);
    }
    case HILO_ABSOLUTE:
        return a.is_signed ? apply(function, is_float ? "llvm.fabs" : "llvm.abs", a, !is_float) : a.value;
    case HILO_SQUARE_ROOT: return apply(function, "llvm.sqrt", a, false);
    case HILO_LEADING_ZEROS: return apply(function, "llvm.ctlz", a, true);
    case HILO_TRAILING_ZEROS: return apply(function, "llvm.cttz", a, true);
    case HILO_COUNT_ONES: return apply(function, "llvm.ctpop", a, false);
    case HILO_SWAP_BYTES: return type_width(a.ir) > 8 ? apply(function, "llvm.bswap", a, false) : a.value;
    case HILO_FLOOR: return apply(function, "llvm.floor", a, false);
    case HILO_CEILING: return apply(function, "llvm.ceil", a, false);
    case HILO_TRUNCATE: return apply(function, "llvm.trunc", a, false);
    case HILO_ROUND: return apply(function, "llvm.round", a, false);
    case HILO_ROUND_EVEN: return apply(function, "llvm.roundeven", a, false);
    }
    REFUSE(function, "there is no unary operation %d", (int)operation);
}

/* The classes of types that an operation takes. */
static unsigned unary_classes(hilo_unary_operation operation)
{
    if (operation == HILO_SQUARE_ROOT || (operation >= HILO_FLOOR && operation <= HILO_ROUND_EVEN))
        return ANY_FLOATS;
    return operation == HILO_NEGATE || operation == HILO_ABSOLUTE ? NUMBERS
           : operation == HILO_NOT                                ? BITS
                                                                  : ANY_INTEGERS;
}

hilo_value hilo_unary(hilo_function *function, hilo_unary_operation operation, hilo_value value)
{
    ENTER(function, NO_VALUE);
    operand a = builder_operand(function, value, unary_classes(operation), "this operation's operand");
    return builder_give(function, unary(function, operation, a), a.type);
}

static ir_value compare(hilo_function *function, hilo_condition condition, operand a, ir_value b)
{
    static const uint8_t variants[][COLUMNS] = {
        [HILO_EQUAL] = {IR_EQ, IR_EQ, IR_EQUAL},
        [HILO_NOT_EQUAL] = {IR_NE, IR_NE, IR_LESS | IR_GREATER | IR_UNORDERED},
        [HILO_LESS] = {IR_ULT, IR_LT, IR_LESS},
        [HILO_LESS_EQUAL] = {IR_ULE, IR_LE, IR_LESS | IR_EQUAL},
        [HILO_GREATER] = {IR_UGT, IR_GT, IR_GREATER},
        [HILO_GREATER_EQUAL] = {IR_UGE, IR_GE, IR_GREATER | IR_EQUAL},
    };
    if ((size_t)condition >= COUNT_OF(variants))
        REFUSE(function, "there is no condition %d", (int)condition);
    return builder_add(function, (ir_node){.op = a.class & ANY_FLOATS ? IR_FCOMPARE : IR_COMPARE,
                                           .variant = variants[condition][column_of(a)],
                                           .type = type_vector(TYPE_I1, type_lanes(a.ir)),
                                           .a = a.value,
                                           .b = b});
}

hilo_value hilo_compare(hilo_function *function, hilo_condition condition, hilo_value left, hilo_value right)
{
    static const hilo_type signed_types[] = {[1] = HILO_I8, [2] = HILO_I16, [4] = HILO_I32, [8] = HILO_I64};
    ENTER(function, NO_VALUE);
    operand a = builder_operand(function, left, ANY_VALUE, "the left operand");
    ir_value truth =
        compare(function, condition, a, builder_operand_of_type(function, right, a.type, "the right operand"));
    if (!(a.class & ANY_VECTOR))
        return builder_give(function, truth, HILO_BOOL);
    hilo_type mask = builder_vector(function->module, signed_types[type_width(a.ir) / 8]);
    return builder_give(function, builder_resize(function, truth, builder_type_at(function->module, mask)->ir, true),
                        mask);
}

hilo_value hilo_select(hilo_function *function, hilo_value condition, hilo_value if_true, hilo_value if_false)
{
    ENTER(function, NO_VALUE);
    ir_node node = {.op = IR_SELECT, .a = builder_operand_of_type(function, condition, HILO_BOOL, "the condition")};
    operand first = builder_operand(function, if_true, ANY_VALUE, "the first choice");
    node.type = first.ir;
    node.b = first.value;
    node.c = builder_operand_of_type(function, if_false, first.type, "the second choice");
    return builder_give(function, builder_add(function, node), first.type);
}

static void require_same_lanes(const hilo_function *function, const builder_type *to, operand from)
{
    if (type_lanes(to->ir) != type_lanes(from.ir))
        REFUSE(function, "%s cannot be converted to %s", builder_type_at(function->module, from.type)->name, to->name);
}

static ir_value convert(hilo_function *function, const builder_type *to, operand from)
{
    bool to_float = to->class & ANY_FLOATS;
    bool from_float = from.class & ANY_FLOATS;
    require_same_lanes(function, to, from);
    if (to->ir == from.ir)
        return from.value;
    if (to->class == IS_BOOL)
        return compare(function, HILO_NOT_EQUAL, from, builder_zero(function, from.ir));
    if (!to_float && !from_float)
        return builder_resize(function, from.value, to->ir, from.is_signed);
    ir_op op = !from_float ? (from.is_signed ? IR_SIGNED_TO_FLOAT : IR_UNSIGNED_TO_FLOAT)
               : !to_float ? (to->is_signed ? IR_FLOAT_TO_SIGNED : IR_FLOAT_TO_UNSIGNED)
                           : IR_FLOAT_RESIZE;
    return builder_add(function, (ir_node){.op = op, .type = to->ir, .a = from.value});
}

hilo_value hilo_convert(hilo_function *function, hilo_type type, hilo_value value)
{
    ENTER(function, NO_VALUE);
    const builder_type *to = builder_check_type(function->module, function, type, ANY_VALUE, "a conversion");
    return builder_give(function, convert(function, to, builder_operand(function, value, ANY_VALUE, "a value")), type);
}

static ir_value bound(hilo_function *function, const char *intrinsic, type_id type, ir_value value, uint64_t limit)
{
    const ir_value arguments[] = {value, splat(function, type, builder_constant(function, type_lane(type), limit))};
    return builder_intrinsic(function, intrinsic, type, arguments, COUNT_OF(arguments));
}

static ir_value convert_saturating(hilo_function *function, const builder_type *to, operand from)
{
    require_same_lanes(function, to, from);
    if (from.class & ANY_FLOATS)
        return builder_intrinsic(function, to->is_signed ? "llvm.fptosi.sat" : "llvm.fptoui.sat", to->ir, &from.value,
                                 1);
    /* The bits that each type has for a magnitude. */
    unsigned own_bits = type_width(from.ir) - from.is_signed, bits = type_width(to->ir) - to->is_signed;
    ir_value value = from.value;
    if (from.is_signed && (!to->is_signed || bits < own_bits))
        value = bound(function, "llvm.smax", from.ir, value, to->is_signed ? ~low_mask(bits) : 0);
    if (bits < own_bits)
        value = bound(function, from.is_signed ? "llvm.smin" : "llvm.umin", from.ir, value, low_mask(bits));
    return builder_resize(function, value, to->ir, from.is_signed);
}

hilo_value hilo_convert_saturating(hilo_function *function, hilo_type type, hilo_value value)
{
    ENTER(function, NO_VALUE);
    const builder_type *to =
        builder_check_type(function->module, function, type, ANY_INTEGERS, "a saturating conversion");
    operand from = builder_operand(function, value, NUMBERS, "the operand of a saturating conversion");
    return builder_give(function, convert_saturating(function, to, from), type);
}

hilo_value hilo_bitcast(hilo_function *function, hilo_type type, hilo_value value)
{
    ENTER(function, NO_VALUE);
    const builder_type *to = builder_check_type(function->module, function, type, NUMBERS, "a bitcast");
    operand from = builder_operand(function, value, NUMBERS, "the operand of a bitcast");
    if (type_bits(to->ir) != type_bits(from.ir))
        REFUSE(function, "%s and %s differ in size", builder_type_at(function->module, from.type)->name, to->name);
    ir_node node = {.op = IR_BITCAST, .type = to->ir, .a = from.value};
    return builder_give(function, to->ir == from.ir ? from.value : builder_add(function, node), type);
}

hilo_value hilo_splat(hilo_function *function, hilo_value scalar)
{
    ENTER(function, NO_VALUE);
    operand lane = builder_operand(function, scalar, IS_INTEGER | IS_FLOAT, "a lane");
    hilo_type type = builder_vector(function->module, lane.type);
    return builder_give(function, splat(function, builder_type_at(function->module, type)->ir, lane.value), type);
}

static ir_value lane_number(hilo_function *function, unsigned lane, unsigned limit)
{
    if (lane >= limit)
        REFUSE(function, "there is no lane %u among %u", lane, limit);
    return builder_constant(function, TYPE_I32, lane);
}

hilo_value hilo_lane(hilo_function *function, hilo_value vector, unsigned lane)
{
    ENTER(function, NO_VALUE);
    operand a = builder_operand(function, vector, ANY_VECTOR, "what has lanes");
    ir_value number = lane_number(function, lane, type_lanes(a.ir));
    return builder_give(function, add_binary(function, IR_EXTRACT_LANE, type_lane(a.ir), a.value, number),
                        builder_type_at(function->module, a.type)->inner);
}

hilo_value hilo_with_lane(hilo_function *function, hilo_value vector, unsigned lane, hilo_value scalar)
{
    ENTER(function, NO_VALUE);
    operand a = builder_operand(function, vector, ANY_VECTOR, "what has lanes");
    ir_node node = {.op = IR_INSERT_LANE, .type = a.ir, .a = a.value};
    node.b = builder_operand_of_type(function, scalar, builder_type_at(function->module, a.type)->inner, "the lane");
    node.c = lane_number(function, lane, type_lanes(a.ir));
    return builder_give(function, builder_add(function, node), a.type);
}

static ir_value shuffle_mask(hilo_function *function, const uint8_t *lanes, unsigned count)
{
    uint32_t numbers[MOST_LANES];
    if (!lanes)
        REFUSE(function, "a list of lanes is NULL");
    for (unsigned i = 0; i < count; i++)
        numbers[i] = lane_number(function, lanes[i], 2 * count);
    uint32_t list = builder_list(function, numbers, count);
    return ir_add_node(&function->ir,
                       (ir_node){.op = IR_BUILD, .type = type_vector(TYPE_I32, count), .b = list, .c = count});
}

hilo_value hilo_shuffle(hilo_function *function, hilo_value first, hilo_value second, const uint8_t *lanes)
{
    ENTER(function, NO_VALUE);
    operand a = builder_operand(function, first, ANY_VECTOR, "what has lanes");
    ir_node node = {.op = IR_SHUFFLE, .type = a.ir, .a = a.value};
    node.b = builder_operand_of_type(function, second, a.type, "the second vector");
    node.c = shuffle_mask(function, lanes, type_lanes(a.ir));
    return builder_give(function, builder_add(function, node), a.type);
}
