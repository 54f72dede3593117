/* Ranges and known bits of each operation's result.
 *
 * A flag such as `nsw` is believed.  A result that breaks it is poison, of which any fact may be assumed. */
#include "analysis/facts.h"

#include "ir/intrinsic.h"

/* Each half of the facts tightens the other. */
static int_facts combine(int_range range, uint64_t possible, unsigned width)
{
    possible &= low_mask(width);
    range = range_intersection(range, (int_range){0, possible}, width);
    return (int_facts){range, possible & low_mask(64 - leading_zeros(range_greatest(range, width)))};
}

static int_facts with_bits(uint64_t possible, unsigned width)
{
    return (int_facts){{0, possible & low_mask(width)}, possible & low_mask(width)};
}

int_facts facts_within(int_facts facts, int_range range, unsigned width)
{
    return combine(range_intersection(facts.range, range, width), facts.possible, width);
}

int_facts facts_of_either(int_facts one, int_facts other, unsigned width)
{
    return combine(range_union(one.range, other.range, width), one.possible | other.possible, width);
}

static int_range signed_range(int64_t low, int64_t high, unsigned width)
{
    return range_between((uint64_t)low, (uint64_t)high, width);
}

static int64_t saturated_sum(int64_t left, int64_t right, unsigned width)
{
    int64_t sum;
    if (!__builtin_add_overflow(left, right, &sum) && fits_signed(sum, width))
        return sum;
    return sign_extend(BIT(width - 1) - (right > 0), width);
}

static int_facts of_sum(const ir_node *node, int_facts left, int_facts right, unsigned width)
{
    uint64_t possible = ~low_mask(trailing_zeros(left.possible | right.possible));
    int_range addend = right.range;
    if (node->op == IR_SUB)
        addend.low = -(addend.low + addend.span) & low_mask(width);
    int_range sum = range_full(width);
    if (addend.span <= low_mask(width) - left.range.span)
        sum = range_shifted((int_range){addend.low, addend.span + left.range.span}, left.range.low, width);
    /* The most negative number has no negation. */
    if ((node->flags & IR_NO_SIGNED_WRAP) && (node->op == IR_ADD || !range_contains(addend, BIT(width - 1), width))) {
        int64_t low = saturated_sum(range_least_signed(left.range, width), range_least_signed(addend, width), width);
        int64_t high =
            saturated_sum(range_greatest_signed(left.range, width), range_greatest_signed(addend, width), width);
        sum = range_intersection(sum, signed_range(low, high, width), width);
    }
    return combine(sum, possible, width);
}

static int_facts of_product(const ir_node *node, int_facts left, int_facts right, unsigned width)
{
    uint64_t possible = ~low_mask(trailing_zeros(left.possible) + trailing_zeros(right.possible));
    uint64_t greatest;
    if (!__builtin_mul_overflow(range_greatest(left.range, width), range_greatest(right.range, width), &greatest) &&
        fits_unsigned(greatest, width))
        return combine(range_between(range_least(left.range, width) * range_least(right.range, width), greatest, width),
                       possible, width);
    bool has_no_sign = (node->flags & IR_NO_SIGNED_WRAP) && !((left.possible | right.possible) & BIT(width - 1));
    return with_bits(possible & low_mask(width - has_no_sign), width);
}

static int_facts of_shift(const ir_node *node, int_facts value, int_facts count, unsigned width)
{
    unsigned least = (unsigned)MIN(range_least(count.range, width), width - 1);
    if (count.range.span || count.range.low >= width) {
        if (node->op == IR_SHL)
            return with_bits(~low_mask(trailing_zeros(value.possible)), width);
        bool is_logical = node->op == IR_LSHR || !(value.possible & BIT(width - 1));
        return is_logical ? with_bits(low_mask(64 - leading_zeros(value.possible)), width) : facts_unknown(width);
    }
    if (node->op == IR_SHL) {
        int_facts product = of_product(node, value, facts_of_number(BIT(least), width), width);
        return combine(product.range, product.possible & value.possible << least, width);
    }
    if (node->op == IR_LSHR)
        return combine(
            range_between(range_least(value.range, width) >> least, range_greatest(value.range, width) >> least, width),
            value.possible >> least, width);
    return combine(signed_range(range_least_signed(value.range, width) >> least,
                                range_greatest_signed(value.range, width) >> least, width),
                   (uint64_t)(sign_extend(value.possible, width) >> least), width);
}

static int_facts of_division(ir_op op, int_facts left, int_facts right, unsigned width)
{
    uint64_t greatest = range_greatest(left.range, width);
    int64_t divisor = range_least_signed(right.range, width);
    int_range range = range_full(width);
    if (op == IR_UDIV)
        range.span = greatest / MAX(range_least(right.range, width), 1);
    else if (op == IR_UREM)
        range.span = MIN(greatest, range_greatest(right.range, width) - 1);
    else if (op == IR_SDIV && divisor > 0)
        range = signed_range(MIN(range_least_signed(left.range, width), 0) / divisor,
                             MAX(range_greatest_signed(left.range, width), 0) / divisor, width);
    else if (op == IR_SREM && divisor > 0)
        range = signed_range(1 - range_greatest_signed(right.range, width),
                             range_greatest_signed(right.range, width) - 1, width);
    return combine(range, UINT64_MAX, width);
}

static int_facts of_logic(ir_op op, int_facts left, int_facts right, unsigned width)
{
    if (op == IR_AND) {
        uint64_t greatest = MIN(range_greatest(left.range, width), range_greatest(right.range, width));
        return combine((int_range){0, greatest}, left.possible & right.possible, width);
    }
    uint64_t possible = left.possible | right.possible;
    uint64_t least = op == IR_OR ? MAX(range_least(left.range, width), range_least(right.range, width)) : 0;
    return (int_facts){range_between(MIN(least, possible), possible, width), possible};
}

static int_facts of_cast(ir_op op, int_facts value, unsigned from, unsigned width)
{
    if (op == IR_ZERO_EXTEND)
        return (int_facts){range_between(range_least(value.range, from), range_greatest(value.range, from), width),
                           value.possible};
    if (op == IR_SIGN_EXTEND)
        return combine(
            signed_range(range_least_signed(value.range, from), range_greatest_signed(value.range, from), width),
            (uint64_t)sign_extend(value.possible, from), width);
    bool fits = value.range.span <= low_mask(width);
    return combine(fits ? range_shifted(value.range, 0, width) : range_full(width), value.possible, width);
}

/* The address is a sum of multiples of the bits in `terms`, so it has no bit below the lowest of them. */
static int_facts of_pointer(bool is_not_null, uint64_t terms, unsigned width)
{
    return (int_facts){{is_not_null, low_mask(width) - is_not_null}, (terms | -terms) & low_mask(width)};
}

static int_facts of_call(const ir_function *function, const ir_node *call, unsigned width)
{
    if (call->variant == INTRINSIC_CTPOP || call->variant == INTRINSIC_CTLZ || call->variant == INTRINSIC_CTTZ)
        return combine((int_range){0, MIN(width, low_mask(width))}, UINT64_MAX, width);
    return of_pointer(ir_call_of(function, call)->result.flags & PASS_NOT_NULL, 1, width);
}

/* A linker script may put a symbol that is only declared at 0, which matters where code may use that address. */
static bool is_never_null(const ir_module *module, const ir_function *function, const ir_node *address)
{
    const ir_symbol *symbol = ir_symbol_at(module, address->a);
    if (address->c > symbol->size)
        return false;
    bool null_is_valid = ir_symbol_at(module, function->symbol)->attributes & IR_NULL_IS_VALID;
    return symbol->is_defined || (symbol->linkage != LINKAGE_WEAK && !null_is_valid);
}

/* A declaration may misstate the alignment of a symbol that assembly or a linker script defines. */
static uint64_t alignment_of(const ir_symbol *symbol)
{
    bool is_known = symbol->kind == IR_VARIABLE && symbol->is_defined && symbol->linkage != LINKAGE_WEAK;
    return is_known ? MAX(symbol->alignment, 1) : 1;
}

static bool is_within_variable(const ir_function *function, const ir_node *offset)
{
    const ir_node *base = ir_node_at(function, offset->a);
    return base->op == IR_ALLOCA && offset->c <= base->c;
}

int_facts facts_deduce(const ir_module *module, const ir_function *function, const ir_node *node,
                       const int_facts *const operands[3])
{
    unsigned width = type_width(node->type);
    switch (node->op) {
    case IR_CONSTANT: return facts_of_number((uint64_t)ir_constant_of(node), width);
    case IR_ADDRESS:
        return of_pointer(is_never_null(module, function, node), alignment_of(ir_symbol_at(module, node->a)) | node->c,
                          width);
    case IR_ALLOCA: return of_pointer(true, BIT(node->alignment), width);
    case IR_OFFSET: return of_pointer(is_within_variable(function, node), operands[0]->possible | node->c, width);
    case IR_INDEX: return of_pointer(false, operands[0]->possible | node->c, width);
    case IR_PARAMETER: return of_pointer(function->parameters[node->a].flags & PASS_NOT_NULL, 1, width);
    case IR_CALL: return of_call(function, node, width);
    case IR_LOAD: return node->variant ? with_bits(1, width) : facts_unknown(width);
    case IR_COPY: return *operands[0];
    case IR_ADD:
    case IR_SUB: return of_sum(node, *operands[0], *operands[1], width);
    case IR_MUL: return of_product(node, *operands[0], *operands[1], width);
    case IR_SELECT: return facts_of_either(*operands[1], *operands[2], width);
    case IR_TRUNCATE:
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND:
        if (!type_has_facts(ir_type_of(function, node->a)))
            return facts_unknown(width);
        return of_cast(node->op, *operands[0], type_width(ir_type_of(function, node->a)), width);
    default: break;
    }
    if (ir_has_trait(node, TRAIT_BITWISE))
        return of_logic(node->op, *operands[0], *operands[1], width);
    if (ir_has_trait(node, TRAIT_SHIFT))
        return of_shift(node, *operands[0], *operands[1], width);
    return ir_has_trait(node, TRAIT_DIVISION) ? of_division(node->op, *operands[0], *operands[1], width)
                                              : facts_unknown(width);
}

typedef struct search {
    const ir_module *module;
    const ir_function *function;
    unsigned budget;
} search;

static int_facts look_up(search *self, ir_value value);

/* A web of phis holds only the values that enter it, however they then circle. */
static int_facts look_up_phi(search *self, ir_value value, unsigned width)
{
    enum { LARGEST_WEB = 8 };
    ir_value web[LARGEST_WEB] = {value};
    unsigned count = 1;
    int_facts facts = facts_unknown(width);
    bool is_first = true;
    for (unsigned done = 0; done < count; done++) {
        FOR_EACH_OPERAND (input, self->function, web[done]) {
            unsigned place = 0;
            while (place < count && web[place] != *input)
                place++;
            if (place < count)
                continue;
            if (ir_node_at(self->function, *input)->op == IR_PHI && count < LARGEST_WEB) {
                web[count++] = *input;
                continue;
            }
            facts = is_first ? look_up(self, *input) : facts_of_either(facts, look_up(self, *input), width);
            is_first = false;
            if (range_is_full(facts.range, width))
                return facts_unknown(width);
        }
    }
    return facts;
}

static int_facts look_up(search *self, ir_value value)
{
    const ir_node *node = ir_node_at(self->function, value);
    if (node->op != IR_CONSTANT && !self->budget)
        return facts_unknown(type_width(node->type));
    self->budget -= node->op != IR_CONSTANT;
    if (node->op == IR_PHI)
        return look_up_phi(self, value, type_width(node->type));
    int_facts operands[3] = {0};
    bool reads_operands = node->op != IR_LOAD && node->op != IR_CALL && node->op != IR_COMPARE;
    for (unsigned i = node->op == IR_SELECT; reads_operands && i < ir_ops[node->op].values; i++) {
        if (type_has_facts(ir_type_of(self->function, node->operands[i])))
            operands[i] = look_up(self, node->operands[i]);
    }
    return facts_deduce(self->module, self->function, node,
                        (const int_facts *const[]){operands, operands + 1, operands + 2});
}

int_facts facts_look_up(const ir_module *module, const ir_function *function, ir_value value)
{
    enum { MOST_VISITED = 8 };
    return look_up(&(search){module, function, MOST_VISITED}, value);
}
