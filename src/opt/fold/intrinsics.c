/* Rules for LLVM's intrinsics. */
#include "opt/fold/folder.h"

/* What a call without a result becomes when it is dropped. */
static ir_value no_call(folder *self)
{
    return fold_undefined(self, TYPE_VOID);
}

static uint64_t reversed(uint64_t bits, unsigned width, unsigned unit)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < width; i += unit)
        result = result << unit | (bits >> i & low_mask(unit));
    return result;
}

static uint64_t funnel_shift(bool is_left, uint64_t high, uint64_t low, uint64_t count, unsigned width)
{
    count %= width;
    if (!count)
        return is_left ? high : low;
    unsigned down = (unsigned)(is_left ? width - count : count);
    return high << (width - down) | low >> down;
}

static ir_value evaluate(folder *self, const ir_node *call, const int64_t *numbers)
{
    unsigned width = fold_width(self, fold_argument(self, call, 0));
    uint64_t bits[3];
    for (unsigned i = 0; i < COUNT_OF(bits); i++)
        bits[i] = (uint64_t)numbers[i] & low_mask(width);
    uint64_t result;
    switch (call->variant) {
    case INTRINSIC_ABS: result = numbers[0] < 0 ? -bits[0] : bits[0]; break;
    case INTRINSIC_SMAX: result = (uint64_t)MAX(numbers[0], numbers[1]); break;
    case INTRINSIC_SMIN: result = (uint64_t)MIN(numbers[0], numbers[1]); break;
    case INTRINSIC_UMAX: result = MAX(bits[0], bits[1]); break;
    case INTRINSIC_UMIN: result = MIN(bits[0], bits[1]); break;
    case INTRINSIC_BSWAP: result = reversed(bits[0], width, 8); break;
    case INTRINSIC_BITREVERSE: result = reversed(bits[0], width, 1); break;
    case INTRINSIC_CTPOP: result = count_ones(bits[0]); break;
    case INTRINSIC_CTLZ: result = leading_zeros(bits[0]) - (64 - width); break;
    case INTRINSIC_CTTZ: result = MIN(trailing_zeros(bits[0]), width); break;
    case INTRINSIC_FSHL:
    case INTRINSIC_FSHR:
        result = funnel_shift(call->variant == INTRINSIC_FSHL, bits[0], bits[1], bits[2], width);
        break;
    default: return NONE;
    }
    return fold_constant(self, call->type, (int64_t)result);
}

static bool overflows(ir_op op, bool is_signed, unsigned width, int64_t left, int64_t right)
{
    int64_t result;
    uint64_t bits;
    uint64_t first = (uint64_t)left & low_mask(width);
    uint64_t second = (uint64_t)right & low_mask(width);
    if (is_signed)
        return (op == IR_ADD   ? __builtin_add_overflow(left, right, &result)
                : op == IR_SUB ? __builtin_sub_overflow(left, right, &result)
                               : __builtin_mul_overflow(left, right, &result)) ||
               !fits_signed(result, width);
    return (op == IR_ADD   ? __builtin_add_overflow(first, second, &bits)
            : op == IR_SUB ? __builtin_sub_overflow(first, second, &bits)
                           : __builtin_mul_overflow(first, second, &bits)) ||
           !fits_unsigned(bits, width);
}

/* The extreme results come from the ends of the operands' ranges. */
static ir_value checked_arithmetic(folder *self, const ir_node *call)
{
    ir_intrinsic id = call->variant;
    bool is_signed =
        id == INTRINSIC_SADD_WITH_OVERFLOW || id == INTRINSIC_SSUB_WITH_OVERFLOW || id == INTRINSIC_SMUL_WITH_OVERFLOW;
    ir_op op = id == INTRINSIC_SADD_WITH_OVERFLOW || id == INTRINSIC_UADD_WITH_OVERFLOW   ? IR_ADD
               : id == INTRINSIC_SSUB_WITH_OVERFLOW || id == INTRINSIC_USUB_WITH_OVERFLOW ? IR_SUB
                                                                                          : IR_MUL;
    ir_value operands[2] = {fold_argument(self, call, 0), fold_argument(self, call, 1)};
    unsigned width = fold_width(self, operands[0]);
    int64_t ends[2][2];
    for (unsigned i = 0; i < 2; i++) {
        int_range range = fold_range(self, operands[i]);
        ends[i][0] = is_signed ? range_least_signed(range, width) : (int64_t)range_least(range, width);
        ends[i][1] = is_signed ? range_greatest_signed(range, width) : (int64_t)range_greatest(range, width);
    }
    bool may_overflow = false;
    for (unsigned i = 0; i < 4; i++)
        may_overflow |= overflows(op, is_signed, width, ends[0][i / 2], ends[1][i % 2]);
    if (may_overflow && (fold_range(self, operands[0]).span || fold_range(self, operands[1]).span))
        return NONE;
    ir_value result = fold_binary(self, op, operands[0], operands[1]);
    ir_value flag = fold_truth(self, may_overflow);
    uint32_t list = ir_add_items(self->function, (const ir_value[]){result, flag}, 2);
    return fold_plain(self, (ir_node){.op = IR_BUILD, .type = call->type, .b = list, .c = 2});
}

static ir_value integer_intrinsic(folder *self, const ir_node *call)
{
    ir_node first = fold_at(self, fold_argument(self, call, 0));
    if (!type_has_facts(first.type))
        return NONE;
    if (ir_intrinsic_family(call->variant) == FAMILY_OVERFLOW)
        return checked_arithmetic(self, call);
    if (is_intrinsic(call, INTRINSIC_BSWAP) && is_intrinsic(&first, INTRINSIC_BSWAP))
        return fold_argument(self, &first, 0);
    if (is_intrinsic(call, INTRINSIC_ABS) && fold_is_not_negative(self, fold_argument(self, call, 0)))
        return fold_argument(self, call, 0);
    int64_t numbers[3] = {0};
    for (uint32_t i = 0; i < MIN(call->c, COUNT_OF(numbers)); i++) {
        if (!fold_is_constant(self, fold_argument(self, call, i), &numbers[i]))
            return NONE;
    }
    return evaluate(self, call, numbers);
}

/* Neither question gets the answer "unknown" while inlining could still give a better one. */
static ir_value answer_question(folder *self, const ir_node *call)
{
    bool is_final = self->owner->is_past_inlining || self->owner->is_trial;
    if (is_intrinsic(call, INTRINSIC_OBJECTSIZE))
        return fold_object_size(self, call, is_final);
    ir_op op = fold_op(self, fold_argument(self, call, 0));
    bool is_constant = op == IR_CONSTANT || op == IR_WIDE_CONSTANT;
    return is_constant || is_final ? fold_truth(self, is_constant) : NONE;
}

static ir_node block_access(const folder *self, const ir_node *call, ir_op op, unsigned argument)
{
    uint32_t flags = ir_call_of(self->function, call)->arguments[argument].flags;
    return (ir_node){.op = (uint8_t)op,
                     .alignment = (uint8_t)(flags >> PASS_ALIGNMENT_SHIFT),
                     .a = fold_argument(self, call, argument)};
}

static bool is_unaligned_and_shared(const folder *self, const ir_node *access, type_id type)
{
    return 8 * BIT(access->alignment) < type_width(type) &&
           alias_span(self->module, self->function, access->a, 0).kind < OBJECT_LOCAL;
}

/* Without instructions for unaligned words, a number would be put together from bytes only to be taken apart. */
static bool is_better_as_bytes(const folder *self, const ir_node *load, const ir_node *store)
{
    const target *target = self->owner->target;
    bool has_instructions =
        load->type == TYPE_I16 ? target_has(target, HAS_MISALIGNED_ACCESS) : fold_has_unaligned_words(target);
    bool is_long = self->owner->optimises_size && load->type == TYPE_I64;
    return !has_instructions && (is_long || is_unaligned_and_shared(self, load, load->type)) &&
           is_unaligned_and_shared(self, store, load->type);
}

/* A copy or fill of one number is a plain access, which can be forwarded. */
static ir_value block_operation(folder *self, const ir_node *call)
{
    ir_value source = fold_argument(self, call, BLOCK_SOURCE);
    int64_t size;
    bool has_size = fold_is_constant(self, fold_argument(self, call, BLOCK_SIZE), &size);
    if ((has_size && !size) || source == fold_argument(self, call, BLOCK_DESTINATION))
        return no_call(self);
    if (!has_size || size < 0 || size > (int64_t)sizeof(uint64_t) || !is_power_of_two((uint64_t)size))
        return NONE;
    ir_node store = block_access(self, call, IR_STORE, BLOCK_DESTINATION);
    ir_node load = block_access(self, call, IR_LOAD, BLOCK_SOURCE);
    load.type = type_integer(8 * (unsigned)size);
    if (!is_fill(call) && is_better_as_bytes(self, &load, &store))
        return NONE;
    if (is_fill(call) && size > 1 && fold_op(self, source) != IR_CONSTANT)
        return NONE;
    store.b = is_fill(call) ? fold_with(self, IR_MUL, fold_resize(self, IR_ZERO_EXTEND, load.type, source),
                                        (int64_t)(UINT64_MAX / UINT8_MAX))
                            : fold_load(self, load);
    fold_store(self, store);
    return no_call(self);
}

/* Rounding a float gives a float.  The library's own routine for floats must not be made to call itself. */
static ir_value round_as_single(folder *self, const ir_node *call)
{
    bool may_be_routine = self->owner->symbol->name[MAX(strlen(self->owner->symbol->name), 1) - 1] == 'f';
    ir_value single = may_be_routine ? NONE : fold_as_single(self, fold_argument(self, call, 0));
    if (single == NONE)
        return NONE;
    ir_node narrow =
        ir_call_node(self->function, TYPE_F32, 0, &single, 1, ir_call_of(self->function, call)->attributes);
    narrow.a = call->a;
    narrow.variant = call->variant;
    return fold_cast(self, IR_FLOAT_RESIZE, call->type, fold_call(self, narrow));
}

ir_value fold_intrinsic(folder *self, const ir_node *call)
{
    int64_t bits;
    if (is_block_operation(self->function, call))
        return block_operation(self, call);
    switch (call->variant) {
    case INTRINSIC_ANNOTATION:
    case INTRINSIC_EXPECT: return fold_argument(self, call, 0);
    case INTRINSIC_IS_CONSTANT:
    case INTRINSIC_OBJECTSIZE: return type_has_facts(call->type) ? answer_question(self, call) : NONE;
    case INTRINSIC_ASSUME:
    case INTRINSIC_DONOTHING:
    case INTRINSIC_VA_END: return no_call(self);
    case INTRINSIC_FLOOR:
    case INTRINSIC_CEIL:
    case INTRINSIC_TRUNC:
    case INTRINSIC_ROUND: return round_as_single(self, call);
    case INTRINSIC_FABS:
        if (!fold_is_constant(self, fold_argument(self, call, 0), &bits))
            return NONE;
        return fold_constant(self, call->type, (int64_t)((uint64_t)bits & low_mask(type_width(call->type) - 1)));
    default: break;
    }
    ir_family family = ir_intrinsic_family(call->variant);
    return family == FAMILY_RANGE || family == FAMILY_BITS || family == FAMILY_OVERFLOW ? integer_intrinsic(self, call)
                                                                                        : NONE;
}
