/* An interpreter for functions on integers of up to 64 bits, with LLVM's rules for poison.
 *
 * A poisoned value also has a number, which is deliberately not the one that the machine would compute.  The optimiser
 * treats poison as an arbitrary number, so its output is judged by the numbers alone, and a flag that it has kept
 * wrongly shows as a wrong result. */
#ifndef HILO_TESTS_FOLDING_INTERPRET_H
#define HILO_TESTS_FOLDING_INTERPRET_H

#include "ir/evaluate.h"
#include "ir/intrinsic.h"
#include "ir/module.h"

/* In blocks. */
enum { LONGEST_RUN = 40 };

__extension__ typedef __int128 exact;

typedef struct datum {
    int64_t number; /* sign-extended */
    bool is_poison;
    bool overflow; /* the second member of the result of checked arithmetic */
} datum;

typedef struct outcome {
    bool has_returned; /* it has neither run for too long, nor done anything undefined */
    datum result;
} outcome;

typedef struct interpreter {
    const ir_module *module;
    const ir_function *function;
    datum *values, *inputs; /* by value; the second is for phis, which all change at once */
    bool has_trapped, has_branched_on_poison;
} interpreter;

static interpreter interpreter_for(const ir_module *module, const ir_function *function)
{
    datum *values = NEW_ARRAY(module->arena, datum, 2 * (size_t)function->nodes.count);
    for (ir_value value = 0; value < function->nodes.count; value++) {
        const ir_node *node = ir_node_at(function, value);
        values[value] = (datum){node->op == IR_CONSTANT ? ir_constant_of(node) : 0, node->op == IR_UNDEFINED, false};
    }
    return (interpreter){module, function, values, values + function->nodes.count, false, false};
}

static exact widened(int64_t number, unsigned width, bool is_signed)
{
    return is_signed ? (exact)number : (exact)((uint64_t)number & low_mask(width));
}

/* Whether a sum, difference, product or left shift loses bits. */
static bool wraps(ir_op op, unsigned width, int64_t left, int64_t right, bool is_signed)
{
    exact first = widened(left, width, is_signed);
    exact second = op == IR_SHL ? (exact)1 << (right & 63) : widened(right, width, is_signed);
    exact result = op == IR_ADD ? first + second : first - second;
    if (op != IR_ADD && op != IR_SUB && __builtin_mul_overflow(first, second, &result))
        return true;
    return result != widened(sign_extend((uint64_t)result, width), width, is_signed);
}

static bool breaks_promise(const ir_node *node, unsigned width, int64_t left, int64_t right)
{
    if (ir_has_trait(node, TRAIT_SHIFT)) {
        right = (int64_t)((uint64_t)right & low_mask(width));
        if ((uint64_t)right >= width || ((node->flags & IR_EXACT) && ((uint64_t)left & low_mask((unsigned)right))))
            return true;
    } else if (node->flags & IR_EXACT) {
        return ir_evaluate(node->op == IR_SDIV ? IR_SREM : IR_UREM, width, left, right) != 0;
    }
    return ((node->flags & IR_DISJOINT) && (left & right)) ||
           ((node->flags & IR_NO_SIGNED_WRAP) && wraps(node->op, width, left, right, true)) ||
           ((node->flags & IR_NO_UNSIGNED_WRAP) && wraps(node->op, width, left, right, false));
}

static datum made(int64_t number, unsigned width, bool is_broken, bool inherits_poison)
{
    uint64_t noise = is_broken ? ((uint64_t)number * 0x9e3779b97f4a7c15 >> 7) | 1 : 0;
    return (datum){sign_extend((uint64_t)number ^ noise, width), is_broken || inherits_poison, false};
}

static datum run_arithmetic(interpreter *self, const ir_node *node, datum left, datum right)
{
    unsigned width = type_width(node->type);
    if (ir_has_trait(node, TRAIT_DIVISION)) {
        self->has_branched_on_poison |= right.is_poison || (left.is_poison && ir_has_trait(node, TRAIT_SIGNED));
        self->has_trapped |= ir_division_fails(node->op, width, left.number, right.number);
        if (self->has_trapped)
            return left;
    }
    return made(ir_evaluate(node->op, width, left.number, right.number), width,
                breaks_promise(node, width, left.number, right.number), left.is_poison || right.is_poison);
}

static datum run_cast(const ir_node *node, unsigned from, datum operand)
{
    unsigned to = type_width(node->type);
    int64_t result = ir_evaluate_cast(node->op, from, to, operand.number);
    bool is_broken =
        ((node->flags & IR_NOT_NEGATIVE) && operand.number < 0) ||
        ((node->flags & IR_NO_SIGNED_WRAP) && result != operand.number) ||
        ((node->flags & IR_NO_UNSIGNED_WRAP) && widened(result, to, false) != widened(operand.number, from, false));
    return made(result, to, is_broken, operand.is_poison);
}

/* These go bit by bit, so that they share nothing with the optimiser's own evaluation. */
static uint64_t run_bit_intrinsic(ir_intrinsic id, unsigned width, const uint64_t *bits)
{
    uint64_t result = id == INTRINSIC_CTLZ || id == INTRINSIC_CTTZ ? width : 0;
    for (unsigned i = 0; i < width; i++) {
        uint64_t bit = bits[0] >> i & 1;
        unsigned count = (unsigned)(bits[2] % width);
        unsigned source = id == INTRINSIC_FSHL ? i + width - count : i + count;
        if (id == INTRINSIC_FSHL || id == INTRINSIC_FSHR)
            result |= (bits[source < width] >> source % width & 1) << i;
        else if (id == INTRINSIC_BSWAP || id == INTRINSIC_BITREVERSE)
            result |= bit << (id == INTRINSIC_BSWAP ? width - 8 - i / 8 * 8 + i % 8 : width - 1 - i);
        else if (bit)
            result = id == INTRINSIC_CTPOP ? result + 1 : id == INTRINSIC_CTLZ ? width - 1 - i : MIN(result, i);
    }
    return result;
}

static datum run_checked(ir_op op, bool is_signed, unsigned width, const int64_t *numbers)
{
    return (datum){ir_evaluate(op, width, numbers[0], numbers[1]), false,
                   wraps(op, width, numbers[0], numbers[1], is_signed)};
}

static datum run_saturating(ir_op op, bool is_signed, unsigned width, const int64_t *numbers)
{
    datum sum = run_checked(op, is_signed, width, numbers);
    uint64_t bound = is_signed ? BIT(width - 1) - (numbers[0] >= 0) : op == IR_ADD ? UINT64_MAX : 0;
    return made(sum.overflow ? (int64_t)bound : sum.number, width, false, false);
}

static datum run_intrinsic(ir_intrinsic id, unsigned width, const int64_t *numbers)
{
    const uint64_t bits[] = {(uint64_t)numbers[0] & low_mask(width), (uint64_t)numbers[1] & low_mask(width),
                             (uint64_t)numbers[2] & low_mask(width)};
    switch (id) {
    case INTRINSIC_ABS:
        return made((int64_t)(numbers[0] < 0 ? -bits[0] : bits[0]), width, numbers[1] && bits[0] == BIT(width - 1),
                    false);
    case INTRINSIC_SMAX:
    case INTRINSIC_SMIN: return made(numbers[(numbers[0] < numbers[1]) == (id == INTRINSIC_SMAX)], width, false, false);
    case INTRINSIC_UMAX:
    case INTRINSIC_UMIN: return made(numbers[(bits[0] < bits[1]) == (id == INTRINSIC_UMAX)], width, false, false);
    case INTRINSIC_SADD_WITH_OVERFLOW:
    case INTRINSIC_UADD_WITH_OVERFLOW: return run_checked(IR_ADD, id == INTRINSIC_SADD_WITH_OVERFLOW, width, numbers);
    case INTRINSIC_SSUB_WITH_OVERFLOW:
    case INTRINSIC_USUB_WITH_OVERFLOW: return run_checked(IR_SUB, id == INTRINSIC_SSUB_WITH_OVERFLOW, width, numbers);
    case INTRINSIC_SMUL_WITH_OVERFLOW:
    case INTRINSIC_UMUL_WITH_OVERFLOW: return run_checked(IR_MUL, id == INTRINSIC_SMUL_WITH_OVERFLOW, width, numbers);
    case INTRINSIC_SADD_SAT:
    case INTRINSIC_UADD_SAT: return run_saturating(IR_ADD, id == INTRINSIC_SADD_SAT, width, numbers);
    case INTRINSIC_SSUB_SAT:
    case INTRINSIC_USUB_SAT: return run_saturating(IR_SUB, id == INTRINSIC_SSUB_SAT, width, numbers);
    default:
        assert_int_equal(ir_intrinsic_family(id), FAMILY_BITS);
        return made((int64_t)run_bit_intrinsic(id, width, bits), width,
                    (id == INTRINSIC_CTLZ || id == INTRINSIC_CTTZ) && numbers[1] && !bits[0], false);
    }
}

static datum run_call(const interpreter *self, const ir_node *call)
{
    const ir_value *arguments = ir_list_of(self->function, call);
    int64_t numbers[3] = {0};
    bool has_poison = false;
    for (uint32_t i = 0; i < MIN(call->c, COUNT_OF(numbers)); i++) {
        numbers[i] = self->values[arguments[i]].number;
        has_poison |= self->values[arguments[i]].is_poison;
    }
    datum result = run_intrinsic(ir_symbol_at(self->module, ir_node_at(self->function, call->a)->a)->intrinsic,
                                 type_width(ir_type_of(self->function, arguments[0])), numbers);
    result.is_poison |= has_poison;
    return result;
}

/* The optimiser uses 128 bits only for the high half of a product, so the low half of each value is all that is kept. */
static datum run_wide(const interpreter *self, const ir_node *node)
{
    datum left = self->values[node->a];
    const ir_node *operand = ir_node_at(self->function, node->a);
    if (node->op == IR_ZERO_EXTEND)
        left.number = (int64_t)((uint64_t)left.number & low_mask(type_width(operand->type)));
    if (node->op != IR_LSHR)
        return left;
    assert_true(operand->op == IR_MUL && self->values[node->b].number == 64);
    __uint128_t product = (__uint128_t)(uint64_t)left.number * (uint64_t)self->values[operand->b].number;
    return (datum){(int64_t)(product >> 64), left.is_poison || self->values[operand->b].is_poison, false};
}

static datum run_node(interpreter *self, const ir_node *node)
{
    const datum *values = self->values;
    if (node->type == type_integer(128))
        return run_wide(self, node);
    if (ir_has_trait(node, TRAIT_INTEGER))
        return run_arithmetic(self, node, values[node->a], values[node->b]);
    switch (node->op) {
    case IR_COMPARE:
        return made(ir_holds(node->variant, values[node->a].number, values[node->b].number), 1, false,
                    values[node->a].is_poison || values[node->b].is_poison);
    case IR_SELECT: {
        datum chosen = values[values[node->a].number ? node->b : node->c];
        chosen.is_poison |= values[node->a].is_poison;
        return chosen;
    }
    /* What freezing poison gives cannot be compared, so it stays poison. */
    case IR_FREEZE:
    case IR_COPY: return values[node->a];
    case IR_CALL: return run_call(self, node);
    case IR_BUILD:
        return (datum){values[ir_list_of(self->function, node)[0]].number, false,
                       values[ir_list_of(self->function, node)[1]].number != 0};
    case IR_EXTRACT_MEMBER:
        return (datum){node->c ? -(int64_t)values[node->a].overflow : values[node->a].number, values[node->a].is_poison,
                       false};
    default:
        assert_true(node->op == IR_TRUNCATE || node->op == IR_ZERO_EXTEND || node->op == IR_SIGN_EXTEND);
        return run_cast(node, type_width(ir_type_of(self->function, node->a)), values[node->a]);
    }
}

static uint32_t take_exit(interpreter *self, uint32_t block)
{
    const ir_function *function = self->function;
    const ir_node *terminator = ir_terminator(function, block);
    uint32_t exit = 0;
    if (terminator->op != IR_JUMP) {
        datum tested = self->values[terminator->a];
        self->has_branched_on_poison |= tested.is_poison;
        exit = terminator->op == IR_BRANCH && !tested.number;
        for (uint32_t i = 0; terminator->op == IR_SWITCH && i < terminator->c; i++)
            exit = self->values[ir_list_of(function, terminator)[i]].number == tested.number ? i + 1 : exit;
    }
    uint32_t next = ir_successors(function, block)[exit];
    FOR_EACH_PHI (value, function, next) {
        const ir_node *phi = ir_node_at(function, value);
        for (uint32_t i = 0; i < phi->c; i++) {
            if (ir_list_of(function, phi)[phi->c + i] == block)
                self->inputs[value] = self->values[ir_list_of(function, phi)[i]];
        }
    }
    return next;
}

/* A branch on poison is undefined, so the result then counts as poison. */
static outcome interpret(interpreter *self, const int64_t *arguments, unsigned most_blocks)
{
    const ir_function *function = self->function;
    self->has_trapped = self->has_branched_on_poison = false;
    for (uint32_t block = 0; most_blocks--; block = take_exit(self, block)) {
        FOR_EACH_NODE (value, function, block) {
            const ir_node *node = ir_node_at(function, value);
            if (node->op == IR_PARAMETER)
                self->values[value] = (datum){arguments[node->a], false, false};
            else if (node->next != NONE)
                self->values[value] = node->op == IR_PHI ? self->inputs[value] : run_node(self, node);
        }
        const ir_node *terminator = ir_terminator(function, block);
        if (self->has_trapped || terminator->op == IR_UNREACHABLE)
            break;
        if (terminator->op == IR_RETURN) {
            datum result = self->values[ir_list_of(function, terminator)[0]];
            result.is_poison |= self->has_branched_on_poison;
            return (outcome){true, result};
        }
    }
    return (outcome){0};
}

#endif
