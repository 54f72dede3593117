/* Lowers atomic accesses and fences.
 *
 * An ll/sc loop is kept as one pseudo-instruction with fixed registers, because a spill between the ll and the sc could
 * make the sc fail for ever.  An operation on a byte or halfword works on the word that contains it, under a mask. */
#include "isa/isa.h"
#include "lower/legalise/legaliser.h"

enum { SEQUENTIAL_ORDER = 5 }; /* __ATOMIC_SEQ_CST */

static void fence(legaliser *self, unsigned flags)
{
    if (flags & IR_SINGLE_THREAD)
        machine_insn(self, TYPE_VOID, (ir_machine){.op = MACH_BARRIER}, NULL, 0);
    else if (target_has(self->target, HAS_SYNC))
        machine_insn(self, TYPE_VOID, (ir_machine){.op = OP_SYNC}, NULL, 0);
    else
        call_runtime(self, RUNTIME_SYNCHRONIZE, TYPE_VOID, NULL, 0);
}

static void fence_if(legaliser *self, const ir_node *node, unsigned ordering)
{
    if (node->flags & ordering)
        fence(self, node->flags);
}

/* The word that holds a value, and the value's place in it. */
typedef struct field {
    ir_value address, shift, mask; /* no mask for a whole word */
    type_id type;
} field;

static field find_field(legaliser *self, ir_value address, unsigned size)
{
    legal_builder *builder = self->builder;
    if (size >= 4)
        return (field){address, legal_constant(builder, TYPE_I32, 0), NONE, type_integer(8 * size)};
    ir_value byte = legal_with_constant(builder, IR_AND, legal_resize(builder, address, TYPE_I32, true), 3);
    byte = legal_with_constant(builder, IR_XOR, byte, self->target->big_endian ? 4 - size : 0);
    field found = {legal_with_constant(builder, IR_AND, address, -4), .type = TYPE_I32};
    found.shift = legal_with_constant(builder, IR_SHL, byte, 3);
    found.mask =
        legal_binary(builder, IR_SHL, legal_constant(builder, TYPE_I32, (int64_t)low_mask(8 * size)), found.shift);
    return found;
}

static ir_value into_field(legaliser *self, const field *field, run value)
{
    return legal_binary(self->builder, IR_SHL, integer_as(self, value, field->type, false), field->shift);
}

/* Gives the loop a register that is not reserved, and takes it from `spare`.  Temporaries come first. */
static uint8_t take_register(legaliser *self, register_set *spare)
{
    const register_set temporaries = *spare & ~low_mask(REG_A3 + 1);
    if (!*spare)
        REFUSE(self, "too few registers are left for an atomic operation");
    uint8_t reg = (uint8_t)trailing_zeros(temporaries ? temporaries : *spare);
    *spare &= ~BIT(reg);
    return reg;
}

static uint8_t pass_input(legaliser *self, mach_site *site, register_set *spare, ir_value input)
{
    if (input == NONE)
        return REG_ZERO;
    uint8_t reg = take_register(self, spare);
    set_register(self, reg, input);
    site->reads |= BIT(reg);
    return reg;
}

static run linked_loop(legaliser *self, mach_atomic loop, ir_value address, run operand, run expected)
{
    field field = find_field(self, address, type_width(operand.type) / 8);
    ir_value stored = into_field(self, &field, operand);
    ir_value compared = loop.is_compare_swap ? into_field(self, &field, expected) : NONE;
    register_set spare = self->machine->allocatable & GENERAL_REGISTERS & ~self->machine->callee_saved & ~BIT(REG_RA);
    loop.is_doubleword = field.type == TYPE_I64;
    loop.old = spare & BIT(REG_V0) ? REG_V0 : take_register(self, &spare);
    spare &= ~BIT(REG_V0);
    mach_site site = {.results = BIT(loop.old), .writes = BIT(loop.old) | BIT(REG_AT)};
    loop.address = pass_input(self, &site, &spare, field.address);
    loop.operand = pass_input(self, &site, &spare, stored);
    loop.expected = pass_input(self, &site, &spare, compared);
    loop.mask = pass_input(self, &site, &spare, field.mask);
    site.atomic = loop;
    reach_site(self, MACH_ATOMIC, add_site(self, site));
    ir_value old = get_register(self, loop.old, field.type);
    return run_of(self, operand.type, legal_binary(self->builder, IR_LSHR, old, field.shift));
}

static mach_atomic loop_for(ir_update update, type_id type)
{
    static const uint16_t operations[][2] = {
        [UPDATE_EXCHANGE] = {MACH_COPY, MACH_COPY},
        [UPDATE_ADD] = {OP_ADDU, OP_DADDU},
        [UPDATE_SUB] = {OP_SUBU, OP_DSUBU},
        [UPDATE_AND] = {OP_AND, OP_AND},
        [UPDATE_NAND] = {OP_AND, OP_AND},
        [UPDATE_OR] = {OP_OR, OP_OR},
        [UPDATE_XOR] = {OP_XOR, OP_XOR},
    };
    return (mach_atomic){.operation = operations[update][type == TYPE_I64], .is_inverted = update == UPDATE_NAND};
}

/* libatomic's routines are given the strongest ordering, which serves for all. */
static run through_library(legaliser *self, const ir_node *node, type_id bits, run address, const run *values)
{
    unsigned size = type_width(bits) / 8;
    run order = run_integer(self, TYPE_I32, SEQUENTIAL_ORDER);
    if (node->op == IR_LOAD)
        return call_runtime(self, RUNTIME_ATOMIC_LOAD_8 + size / 16, bits, (const run[]){address, order}, 2);
    if (node->op == IR_STORE)
        return call_runtime(self, RUNTIME_ATOMIC_STORE_8 + size / 16, TYPE_VOID,
                            (const run[]){address, values[0], order}, 3);
    /* As for GCC's MIPS16 code, libgcc has these, so that it needs no libatomic. */
    if (self->target->encoding == ENCODING_MIPS16 && size <= 4) {
        const run words[] = {address, integer_resize(self, values[0], TYPE_I32, false),
                             integer_resize(self, values[1], TYPE_I32, false)};
        run old = call_runtime(self, RUNTIME_SYNC_SWAP_1 + trailing_zeros(size), TYPE_I32, words, COUNT_OF(words));
        return integer_resize(self, old, bits, false);
    }
    memory_place expected = stack_temporary(self, size, MIN(size, target_stack_alignment(self->target)));
    memory_store(self, expected, values[0]);
    run desired = size < 4 ? integer_resize(self, values[1], TYPE_I32, false) : values[1];
    const run arguments[] = {address, run_of(self, self->address, expected.base), desired, order, order};
    call_runtime(self, RUNTIME_ATOMIC_SWAP_1 + trailing_zeros(size), TYPE_VOID, arguments, COUNT_OF(arguments));
    return memory_load(self, expected, bits);
}

static run in_line(legaliser *self, const ir_node *node, type_id bits, ir_value address, const run *values)
{
    memory_place place = {address, 0, node->alignment, node->flags};
    run result = no_result();
    fence_if(self, node, node->op == IR_LOAD ? IR_SEQUENTIAL : IR_RELEASE);
    if (node->op == IR_LOAD)
        result = memory_load(self, place, bits);
    else if (node->op == IR_STORE)
        memory_store(self, place, values[0]);
    else if (node->op == IR_COMPARE_SWAP)
        result = linked_loop(self, (mach_atomic){.operation = MACH_COPY, .is_compare_swap = true}, address, values[1],
                             values[0]);
    else
        result = linked_loop(self, loop_for(node->variant, bits), address, values[0], no_result());
    fence_if(self, node, node->op == IR_STORE ? IR_SEQUENTIAL : IR_ACQUIRE);
    return result;
}

run legalise_atomic(legaliser *self, const ir_node *node)
{
    if (node->op == IR_FENCE) {
        fence(self, node->flags);
        return no_result();
    }
    type_id type = node->op == IR_STORE ? ir_node_at(self->source, node->b)->type : node->type;
    unsigned width = type_is_aggregate(type) ? 0 : type_bits(type);
    if (!is_power_of_two(width) || width < 8 || width > 128 || 8 * BIT(node->alignment) < width)
        REFUSE(self, "an atomic access must be of 1, 2, 4, 8 or 16 bytes and aligned to its size");
    type_id bits = type_integer(width);
    run address = translated(self, node->a);
    run values[2] = {{0}};
    for (unsigned i = 1; i < ir_ops[node->op].values; i++)
        values[i - 1] = run_bitcast(self, translated(self, node->operands[i]), bits);
    bool is_plain = node->op == IR_LOAD || node->op == IR_STORE;
    run result = is_single_word(self, bits) && (is_plain || target_has(self->target, HAS_LINKED_LOAD))
                     ? in_line(self, node, bits, part(self, address, 0), values)
                     : through_library(self, node, bits, address, values);
    return node->op == IR_STORE ? result : run_bitcast(self, result, type);
}

static run updated_by_counting(legaliser *self, ir_update update, run old, run operand)
{
    if (update == UPDATE_INCREMENT_WRAP) {
        run zero = run_integer(self, old.type, 0);
        run next = integer_with(self, IR_ADD, old, 1);
        return run_select(self, integer_compare(self, IR_UGE, old, operand), zero, next);
    }
    /* Below zero, the decrement wraps to a value above any operand. */
    run next = update == UPDATE_DECREMENT_WRAP ? integer_with(self, IR_SUB, old, 1)
                                               : integer_binary(self, IR_SUB, old, operand);
    if (update == UPDATE_DECREMENT_WRAP)
        return run_select(self, integer_compare(self, IR_UGE, next, operand), operand, next);
    return run_select(self, integer_compare(self, IR_UGE, old, operand), next, old);
}

run atomic_updated_value(legaliser *self, ir_update update, run old, run operand)
{
    static const uint8_t operations[UPDATE_COUNT] = {
        [UPDATE_ADD] = IR_ADD,  [UPDATE_SUB] = IR_SUB, [UPDATE_AND] = IR_AND,
        [UPDATE_NAND] = IR_AND, [UPDATE_OR] = IR_OR,   [UPDATE_XOR] = IR_XOR,
    };
    static const uint16_t intrinsics[UPDATE_COUNT] = {
        [UPDATE_MAX] = INTRINSIC_SMAX,
        [UPDATE_MIN] = INTRINSIC_SMIN,
        [UPDATE_UMAX] = INTRINSIC_UMAX,
        [UPDATE_UMIN] = INTRINSIC_UMIN,
        [UPDATE_FADD] = INTRINSIC_FADD,
        [UPDATE_FSUB] = INTRINSIC_FSUB,
        [UPDATE_FMAX] = INTRINSIC_MAXNUM,
        [UPDATE_FMIN] = INTRINSIC_MINNUM,
        [UPDATE_FMAXIMUM] = INTRINSIC_MAXIMUM,
        [UPDATE_FMINIMUM] = INTRINSIC_MINIMUM,
        [UPDATE_SUB_SATURATING] = INTRINSIC_USUB_SAT,
    };
    const run operands[] = {old, operand};
    if (update == UPDATE_EXCHANGE)
        return operand;
    if (type_lanes(old.type)) {
        run result = run_new(self, old.type);
        for (unsigned lane = 0; lane < type_lanes(old.type); lane++)
            run_place(self, result, lane,
                      atomic_updated_value(self, update, run_member(self, old, lane), run_member(self, operand, lane)));
        return result;
    }
    if (operations[update])
        return integer_with(self, IR_XOR, integer_binary(self, operations[update], old, operand),
                            -(update == UPDATE_NAND));
    if (!intrinsics[update])
        return updated_by_counting(self, update, old, operand);
    return type_is_float(old.type) ? math_intrinsic(self, intrinsics[update], old.type, operands, 0)
                                   : range_intrinsic(self, intrinsics[update], old.type, operands);
}
