/* Lowers the floating-point intrinsics, such as sqrt, fma and copysign, to instructions or to calls of the C
 * library. */
#include "lower/legalise/legaliser.h"

typedef struct library_function {
    uint8_t routine, arguments;
} library_function;

#define SAME_NAME(name, arguments) [INTRINSIC_##name] = {RUNTIME_##name, arguments}
static const library_function library_functions[INTRINSIC_COUNT] = {
    SAME_NAME(SQRT, 1),    SAME_NAME(FMA, 3),   SAME_NAME(POWI, 2),      SAME_NAME(LDEXP, 2), SAME_NAME(LROUND, 1),
    SAME_NAME(LLROUND, 1), SAME_NAME(LRINT, 1), SAME_NAME(LLRINT, 1),    SAME_NAME(FLOOR, 1), SAME_NAME(CEIL, 1),
    SAME_NAME(TRUNC, 1),   SAME_NAME(RINT, 1),  SAME_NAME(NEARBYINT, 1), SAME_NAME(ROUND, 1), SAME_NAME(ROUNDEVEN, 1),
    SAME_NAME(SIN, 1),     SAME_NAME(COS, 1),   SAME_NAME(TAN, 1),       SAME_NAME(ASIN, 1),  SAME_NAME(ACOS, 1),
    SAME_NAME(ATAN, 1),    SAME_NAME(ATAN2, 2), SAME_NAME(SINH, 1),      SAME_NAME(COSH, 1),  SAME_NAME(TANH, 1),
    SAME_NAME(POW, 2),     SAME_NAME(EXP, 1),   SAME_NAME(EXP2, 1),      SAME_NAME(EXP10, 1), SAME_NAME(LOG, 1),
    SAME_NAME(LOG2, 1),    SAME_NAME(LOG10, 1),
};
#undef SAME_NAME
_Static_assert(RUNTIME_COUNT <= UINT8_MAX, "a routine's number must fit its field");

static run call_library(legaliser *self, ir_intrinsic intrinsic, type_id type, const run *arguments)
{
    library_function function = library_functions[intrinsic];
    /* A double holds the product of two 16-bit floats exactly, and nearly always their sum with a third. */
    type_id real = type_width(arguments[0].type) > 16 ? arguments[0].type
                   : intrinsic == INTRINSIC_FMA       ? TYPE_F64
                                                      : TYPE_F32;
    run converted[3] = {{0}};
    for (unsigned i = 0; i < function.arguments; i++)
        converted[i] = type_is_float(arguments[i].type) ? float_resize(self, arguments[i], real)
                                                        : integer_resize(self, arguments[i], TYPE_I32, true);
    runtime_routine routine = runtime_for(function.routine, real);
    if (type_is_integer(type)) {
        type_id whole = intrinsic == INTRINSIC_LROUND || intrinsic == INTRINSIC_LRINT ? self->address : TYPE_I64;
        if (type_width(type) > type_width(whole))
            return call_library(self, intrinsic + (whole != TYPE_I64), TYPE_I64, arguments);
        return integer_resize(self, call_runtime(self, routine, whole, converted, 1), type, true);
    }
    if (intrinsic == INTRINSIC_SQRT && is_hard_float(self, real) && target_has(self->target, HAS_DOUBLE_ACCESS))
        return float_resize(
            self, run_of(self, real, legal_unary(self->builder, IR_FSQRT, real, float_operand(self, converted[0]))),
            type);
    return float_resize(self, call_runtime(self, routine, real, converted, function.arguments), type);
}

void math_pair(legaliser *self, ir_intrinsic intrinsic, run value, run *pair)
{
    if (intrinsic == INTRINSIC_SINCOS) {
        pair[0] = call_library(self, INTRINSIC_SIN, value.type, &value);
        pair[1] = call_library(self, INTRINSIC_COS, value.type, &value);
        return;
    }
    /* frexp and modf store their second result. */
    bool is_frexp = intrinsic == INTRINSIC_FREXP;
    type_id real = type_width(value.type) > 16 ? value.type : TYPE_F32;
    type_id stored = is_frexp ? TYPE_I32 : real;
    memory_place place = stack_temporary(self, type_width(stored) / 8, type_width(stored) / 8);
    run arguments[2];
    arguments[0] = float_resize(self, value, real);
    arguments[1] = run_of(self, self->address, place.base);
    run first = call_runtime(self, runtime_for(is_frexp ? RUNTIME_FREXP : RUNTIME_MODF, real), real, arguments, 2);
    pair[0] = float_resize(self, first, value.type);
    run second = memory_load(self, place, stored);
    pair[1] = is_frexp ? integer_resize(self, second, pair[1].type, true) : float_resize(self, second, value.type);
}

static run copy_sign(legaliser *self, run magnitude, run sign)
{
    run bits = float_to_bits(self, magnitude);
    run sign_bit = run_single_bit(self, bits.type, type_width(bits.type) - 1);
    bits = integer_binary(self, IR_AND, bits, integer_with(self, IR_XOR, sign_bit, -1));
    run top = integer_with(self, IR_LSHR, float_to_bits(self, sign), type_width(bits.type) - 1);
    bits = integer_binary(self, IR_OR, bits, integer_with(self, IR_SHL, top, type_width(bits.type) - 1));
    return float_from_bits(self, bits, magnitude.type);
}

/* `mask` has LLVM's bits: signalling and quiet NaN, then the classes from negative infinity up to positive. */
static ir_value has_class(legaliser *self, run value, uint64_t mask)
{
    enum { CLASSES = 6, NEGATIVE_ZERO = 5, POSITIVE_ZERO = 6 };
    legal_builder *builder = self->builder;
    float_format format = float_format_of(value.type);
    run bits = float_to_bits(self, value);
    run magnitude = float_to_bits(self, float_change_sign(self, IR_FABS, (run){value.type, value.at}, 0));
    run unit = run_single_bit(self, bits.type, format.fraction_bits);
    run infinity = integer_with(self, IR_SHL, run_integer(self, bits.type, (int64_t)low_mask(format.exponent_bits)),
                                format.fraction_bits);
    /* The least magnitude of each class but zero: subnormal, normal, infinite, and the NaNs by their top bit. */
    run least[CLASSES - 1] = {run_integer(self, bits.type, 1), unit, infinity};
    least[3] = integer_with(self, IR_ADD, infinity, 1);
    least[4] = integer_binary(self, IR_OR, infinity, integer_with(self, IR_LSHR, unit, 1));
    ir_value class = legal_constant(builder, TYPE_I32, 0);
    for (unsigned i = 0; i < CLASSES - 1; i++)
        class = legal_binary(builder, IR_ADD, class, integer_compare(self, IR_UGE, magnitude, least[i]));

    int64_t nans = (int64_t)(self->target->nan2008 ? mask & 3 : (mask >> 1 & 1) | (mask & 1) << 1) << 4;
    int64_t positive = nans | (int64_t)(mask >> POSITIVE_ZERO & 15);
    int64_t negative = nans;
    for (unsigned i = 0; i < 4; i++)
        negative |= (int64_t)(mask >> (NEGATIVE_ZERO - i) & 1) << i;
    ir_value if_negative = legal_constant(builder, TYPE_I32, negative);
    ir_value if_positive = legal_constant(builder, TYPE_I32, positive);
    ir_value wanted = legal_select(builder, integer_compare_with(self, IR_LT, bits, 0), if_negative, if_positive);
    return legal_with_constant(builder, IR_AND, legal_binary(builder, IR_LSHR, wanted, class), 1);
}

static bool has_release6_float(const legaliser *self, type_id type)
{
    return target_has(self->target, HAS_RELEASE6) && is_hard_float(self, type);
}

static run fused_multiply_add(legaliser *self, type_id type, const run *arguments)
{
    if (!has_release6_float(self, type))
        return call_library(self, INTRINSIC_FMA, type, arguments);
    ir_node node = {.op = IR_FMA, .type = type};
    for (unsigned i = 0; i < 3; i++)
        node.operands[i] = part(self, arguments[i], 0);
    return run_of(self, type, legal_pure(self->builder, node));
}

static run extreme(legaliser *self, ir_intrinsic intrinsic, run left, run right, unsigned flags)
{
    bool is_maximum = (intrinsic - INTRINSIC_MINNUM) % 2;
    bool spreads_nan = intrinsic == INTRINSIC_MINIMUM || intrinsic == INTRINSIC_MAXIMUM;
    if (intrinsic <= INTRINSIC_MAXNUM && has_release6_float(self, left.type))
        return run_of(
            self, left.type,
            legal_plain(self->builder, is_maximum ? IR_FMAX : IR_FMIN, part(self, left, 0), part(self, right, 0)));
    run result = run_select(self, float_compare(self, is_maximum ? IR_GREATER : IR_LESS, left, right), left, right);
    if (intrinsic > INTRINSIC_MAXNUM && !(flags & IR_NO_SIGNED_ZEROS)) {
        /* Equal numbers have equal bits, unless they are zeros. */
        run first = float_to_bits(self, left);
        run merged = integer_binary(self, is_maximum ? IR_AND : IR_OR, first, float_to_bits(self, right));
        merged = float_from_bits(self, merged, left.type);
        result = run_select(self, float_compare(self, IR_EQUAL, left, right), merged, result);
    }
    if (flags & IR_NO_NANS)
        return result;
    /* With a NaN on either side, the result so far is the right operand. */
    run tested = spreads_nan ? left : right;
    return run_select(self, float_compare(self, IR_UNORDERED, tested, tested), left, result);
}

static run to_integer_saturating(legaliser *self, run value, type_id type, bool is_signed)
{
    if (type_width(value.type) == 16)
        value = half_widen(self, value);
    unsigned bits = type_width(type) - is_signed;
    run limit = float_power_of_two(self, value.type, (int)bits);
    run zero = run_integer(self, type, 0);
    run least = is_signed ? run_single_bit(self, type, bits) : zero;
    run lowest =
        is_signed ? float_change_sign(self, IR_FNEG, limit, IR_NO_NANS) : run_filled(self, value.type, IR_ZERO);
    run result = float_to_integer(self, value, type, is_signed);
    result = run_select(self, float_compare(self, IR_LESS | IR_EQUAL, value, lowest), least, result);
    run greatest = integer_with(self, IR_XOR, least, -1);
    result = run_select(self, float_compare(self, IR_GREATER | IR_EQUAL, value, limit), greatest, result);
    return run_select(self, float_compare(self, IR_UNORDERED, value, value), zero, result);
}

static run class_test(legaliser *self, const run *arguments)
{
    int64_t mask;
    if (!legal_is_constant(self->builder, part(self, arguments[1], 0), &mask))
        REFUSE(self, "the test of llvm.is.fpclass is not a constant");
    return run_of(self, TYPE_I1, has_class(self, arguments[0], (uint64_t)mask));
}

run math_intrinsic(legaliser *self, ir_intrinsic intrinsic, type_id type, const run *arguments, unsigned flags)
{
    run first = arguments[0];
    if (intrinsic >= INTRINSIC_MINNUM && intrinsic <= INTRINSIC_MAXIMUMNUM)
        return extreme(self, intrinsic, first, arguments[1], flags);
    switch (intrinsic) {
    case INTRINSIC_FADD: return float_binary(self, IR_FADD, first, arguments[1], flags);
    case INTRINSIC_FSUB: return float_binary(self, IR_FSUB, first, arguments[1], flags);
    case INTRINSIC_FMUL: return float_binary(self, IR_FMUL, first, arguments[1], flags);
    case INTRINSIC_FDIV: return float_binary(self, IR_FDIV, first, arguments[1], flags);
    case INTRINSIC_FREM: return float_binary(self, IR_FREM, first, arguments[1], flags);
    case INTRINSIC_FCMP:
    case INTRINSIC_FCMPS: return strict_compare(self, intrinsic == INTRINSIC_FCMPS, first, arguments[1]);
    case INTRINSIC_FABS: return float_change_sign(self, IR_FABS, first, flags);
    case INTRINSIC_COPYSIGN: return copy_sign(self, first, arguments[1]);
    case INTRINSIC_FMA: return fused_multiply_add(self, type, arguments);
    case INTRINSIC_FMULADD:
        flags |= IR_CONTRACT;
        return float_binary(self, IR_FADD, float_binary(self, IR_FMUL, first, arguments[1], flags), arguments[2],
                            flags);
    case INTRINSIC_CANONICALIZE: return float_binary(self, IR_FMUL, first, float_power_of_two(self, type, 0), flags);
    case INTRINSIC_IS_FPCLASS: return class_test(self, arguments);
    case INTRINSIC_FPTOSI_SAT:
    case INTRINSIC_FPTOUI_SAT: return to_integer_saturating(self, first, type, intrinsic == INTRINSIC_FPTOSI_SAT);
    case INTRINSIC_CONVERT_TO_FP16: return float_to_bits(self, float_resize(self, first, TYPE_F16));
    case INTRINSIC_CONVERT_FROM_FP16: return float_resize(self, float_from_bits(self, first, TYPE_F16), type);
    case INTRINSIC_FPTOSI:
    case INTRINSIC_FPTOUI: return float_to_integer(self, first, type, intrinsic == INTRINSIC_FPTOSI);
    case INTRINSIC_SITOFP:
    case INTRINSIC_UITOFP: return float_from_integer(self, first, type, intrinsic == INTRINSIC_SITOFP);
    case INTRINSIC_FPTRUNC:
    case INTRINSIC_FPEXT: return float_resize(self, first, type);
    default: return call_library(self, intrinsic, type, arguments);
    }
}
