/* Known-bits analysis.  From the facts about a node's operands, it derives which bits of the result are zero and how
 * many of its top bits are copies of the sign. */
#include "legal/builder.h"

static const legal_facts unknown = {0, 1, 0};

static legal_facts unsigned_below(unsigned bits)
{
    return (legal_facts){~low_mask(bits), 1, 0};
}

static legal_facts signed_within(unsigned bits)
{
    return (legal_facts){0, 65 - MIN(bits, 64), 0};
}

static unsigned unsigned_bits(legal_facts facts)
{
    return 64 - leading_zeros(~facts.zeros);
}

static unsigned signed_bits(legal_facts facts)
{
    return 65 - facts.sign_bits;
}

static legal_facts either(legal_facts first, legal_facts second)
{
    return (legal_facts){first.zeros & second.zeros, MIN(first.sign_bits, second.sign_bits), 0};
}

static legal_facts of_shift(ir_op op, legal_facts value, unsigned count, unsigned width)
{
    if (op == IR_SHL)
        return (legal_facts){value.zeros << count | low_mask(count),
                             signed_within(signed_bits(value) + count).sign_bits, 0};
    if (op == IR_ASHR)
        return (legal_facts){(uint64_t)((int64_t)value.zeros >> count), MIN(value.sign_bits + count, 64), 0};
    return (legal_facts){~((~value.zeros & low_mask(width)) >> count), 1, 0};
}

static legal_facts of_binary(const legal_builder *builder, const ir_node *node)
{
    legal_facts left = builder->facts.items[node->a];
    legal_facts right = builder->facts.items[node->b];
    legal_facts common = either(left, right);
    uint64_t low_zeros = low_mask(trailing_zeros(~common.zeros));
    int64_t count;
    switch (node->op) {
    case IR_AND: return (legal_facts){left.zeros | right.zeros, common.sign_bits, 0};
    case IR_OR:
    case IR_XOR: return common;
    case IR_ADD:
        return (legal_facts){low_zeros | unsigned_below(unsigned_bits(common) + 1).zeros, MAX(common.sign_bits, 2) - 1,
                             0};
    case IR_SUB: return (legal_facts){low_zeros, MAX(common.sign_bits, 2) - 1, 0};
    case IR_MUL:
        return (legal_facts){low_mask(trailing_zeros(~left.zeros) + trailing_zeros(~right.zeros)) |
                                 unsigned_below(unsigned_bits(left) + unsigned_bits(right)).zeros,
                             signed_within(signed_bits(left) + signed_bits(right)).sign_bits, 0};
    case IR_UDIV: return unsigned_below(unsigned_bits(left));
    case IR_UREM: return unsigned_below(MIN(unsigned_bits(left), unsigned_bits(right)));
    case IR_SREM: return (legal_facts){0, MAX(left.sign_bits, right.sign_bits), 0};
    default: break;
    }
    unsigned width = type_width(node->type);
    if (legal_is_constant(builder, node->b, &count))
        return of_shift(node->op, left, (unsigned)count & (width - 1), width);
    if (node->op == IR_SHL)
        return (legal_facts){low_mask(trailing_zeros(~left.zeros)), 1, 0};
    return (legal_facts){unsigned_below(unsigned_bits(left)).zeros, node->op == IR_ASHR ? left.sign_bits : 1, 0};
}

static legal_facts of_phi(const legal_builder *builder, const ir_node *node)
{
    const ir_value *sources = ir_list_of(builder->function, node);
    legal_facts facts = {UINT64_MAX, 64, 0};
    for (uint32_t i = 0; i < node->c; i++)
        facts = either(facts, sources[i] == NONE ? unknown : builder->facts.items[sources[i]]);
    return facts;
}

static legal_facts of_operation(const legal_builder *builder, const ir_node *node)
{
    const legal_facts *facts = builder->facts.items;
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_UDIV:
    case IR_UREM:
    case IR_SREM:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return of_binary(builder, node);
    case IR_COMPARE:
    case IR_FCOMPARE: return unsigned_below(1);
    case IR_LEADING_ZEROS: return unsigned_below(ceiling_log2(type_width(node->type)) + 1);
    case IR_EXTRACT_BITS: return (legal_facts){facts[node->a].zeros >> node->b | ~low_mask(node->c), 1, 0};
    case IR_INSERT_BITS: return (legal_facts){facts[node->a].zeros & ~(low_mask(node->variant) << node->c), 1, 0};
    case IR_EXTEND_BITS: return signed_within(node->c);
    case IR_COPY:
    case IR_TRUNCATE:
    case IR_SIGN_EXTEND: return facts[node->a];
    case IR_ZERO_EXTEND: return (legal_facts){facts[node->a].zeros | ~low_mask(32), 1, 0};
    case IR_SELECT: return either(facts[node->b], facts[node->c]);
    case IR_PHI: return of_phi(builder, node);
    case IR_LOAD: return unsigned_below(8 * ir_access_size(node));
    case IR_SLOT: return (legal_facts){low_mask(MIN(node->alignment, trailing_zeros(node->c))), 1, 0};
    default: return unknown;
    }
}

ALWAYS_INLINE void settle(legal_facts *result, legal_facts facts, type_id type)
{
    if (type == TYPE_I32) {
        facts.zeros = (uint64_t)sign_extend(facts.zeros, 32);
        facts.sign_bits = MAX(facts.sign_bits, 33);
    }
    result->zeros = facts.zeros;
    result->sign_bits = MAX(facts.sign_bits, leading_zeros(~facts.zeros));
}

NEVER_INLINE static void deduce_operation(const legal_builder *builder, const ir_node *node, legal_facts *facts)
{
    settle(facts, of_operation(builder, node), node->type);
}

void legal_deduce(const legal_builder *builder, const ir_node *node, legal_facts *facts)
{
    int64_t constant = ir_constant_of(node);
    if (node->op == IR_LOAD && (node->variant & ACCESS_SIGNED))
        facts->sign_bits = 65 - 8 * ir_access_size(node);
    else if (node->op == IR_CONSTANT)
        settle(facts, (legal_facts){~(uint64_t)constant, leading_zeros((uint64_t)(constant ^ constant >> 63)), 0},
               node->type);
    else
        deduce_operation(builder, node, facts);
}
