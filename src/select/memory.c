/* Selects loads and stores, with their addressing modes. */
#include "select/selector.h"

static bool is_misaligned(const ir_node *access)
{
    return access->alignment < (access->variant & ACCESS_SIZE_MASK);
}

ALWAYS_INLINE memory_operand address_of(selector *self, const ir_node *access)
{
    const ir_node *base = node_at(self, access->a);
    int64_t offset = (int32_t)access->c;
    if (base->op == IR_SLOT)
        return (memory_operand){REG_SP, (int32_t)(access->c + base->c), base->a, MOD_NONE};
    if (base->op == IR_ADDRESS && !is_misaligned(access) &&
        (ir_access_size(access) < 8 || target_has(self->target, HAS_DOUBLE_ACCESS)))
        return select_symbol_operand(self, access->a, (int32_t)offset);
    mach_register reg = operand(self, past_step(self, access->a, &offset));
    return (memory_operand){.base = reg, .offset = (int32_t)offset};
}

ALWAYS_INLINE mach_insn access_insn(const selector *self, const ir_node *access, unsigned op, memory_operand address)
{
    mach_insn insn = {
        .op = (uint16_t)op, .modifier = address.modifier, .immediate = address.offset, .reference = address.reference};
    bool is_in_slot = mach_reference_kind(address.reference) == REFERS_TO_SLOT;
    if (access->flags & (IR_VOLATILE | IR_ATOMIC))
        insn.flags = MACH_VOLATILE;
    else if ((access->flags & IR_INVARIANT) && !(is_in_slot && self->unit->changes_incoming))
        insn.flags = MACH_INVARIANT;
    return insn;
}

/* The left instruction takes the most significant byte, and the right one the least. */
static mach_insn partial_access(const selector *self, const ir_node *access, memory_operand address, bool is_right)
{
    static const uint16_t forms[2][2][2] = {{{OP_LWL, OP_LWR}, {OP_LDL, OP_LDR}}, {{OP_SWL, OP_SWR}, {OP_SDL, OP_SDR}}};
    if (is_right == self->target->big_endian)
        address.offset += (int32_t)ir_access_size(access) - 1;
    return access_insn(self, access, forms[access->op == IR_STORE][ir_access_size(access) == 8][is_right], address);
}

NEVER_INLINE static mach_register load_misaligned(selector *self, const ir_node *node, memory_operand address)
{
    mach_register value = define(self, class_of(node->type), (mach_insn){.op = MACH_UNDEFINED});
    for (unsigned is_right = 0; is_right < 2; is_right++) {
        mach_insn insn = partial_access(self, node, address, is_right);
        insn.flags |= MACH_TIED;
        insn.uses[0] = value;
        insn.uses[1] = address.base;
        value = define(self, class_of(node->type), insn);
    }
    return value;
}

NEVER_INLINE static mach_register load_indexed(selector *self, const ir_node *node, mach_class class)
{
    static const uint16_t forms[][2] = {{OP_DSP_LBUX}, {OP_DSP_LHX}, {OP_DSP_LWX, OP_LWXC1}, {0, OP_LDXC1}};
    unsigned op = forms[node->variant & ACCESS_SIZE_MASK][!mach_class_is_general(class)];
    mach_insn insn = access_insn(self, node, op, (memory_operand){0});
    insn.uses[0] = operand(self, node->b);
    insn.uses[1] = operand(self, node->a);
    return define(self, class, insn);
}

mach_register select_load(selector *self, const ir_node *node)
{
    static const uint16_t integer_forms[][2] = {{OP_LBU, OP_LB}, {OP_LHU, OP_LH}, {OP_LWU, OP_LW}, {OP_LD, OP_LD}};
    mach_class class = class_of(node->type);
    if (class == CLASS_VECTOR)
        return select_vector_access(self, node);
    if (node->op == IR_LOAD_INDEXED)
        return load_indexed(self, node, class);
    memory_operand address = address_of(self, node);
    if (is_misaligned(node))
        return load_misaligned(self, node, address);
    unsigned op = mach_class_is_general(class)
                      ? integer_forms[node->variant & ACCESS_SIZE_MASK][(node->variant & ACCESS_SIGNED) != 0]
                  : class == CLASS_SINGLE ? OP_LWC1
                                          : OP_LDC1;
    mach_insn insn = access_insn(self, node, op, address);
    insn.uses[0] = address.base;
    /* A stack argument can be fetched again from where it is. */
    if (insn.flags == MACH_INVARIANT && mach_reference_kind(insn.reference) == REFERS_TO_SLOT &&
        self->machine->slots.items[mach_reference_index(insn.reference)].kind == SLOT_INCOMING)
        insn.flags |= MACH_RECOMPUTABLE;
    return define(self, class, insn);
}

NEVER_INLINE static void store_misaligned(selector *self, const ir_node *node, memory_operand address,
                                          mach_register value)
{
    for (unsigned is_right = 0; is_right < 2; is_right++) {
        mach_insn insn = partial_access(self, node, address, is_right);
        insn.uses[0] = value;
        insn.uses[1] = address.base;
        put(self, insn);
    }
}

void select_store(selector *self, const ir_node *node)
{
    static const uint16_t integer_forms[] = {OP_SB, OP_SH, OP_SW, OP_SD};
    mach_class class = class_of(node_at(self, node->b)->type);
    if (class == CLASS_VECTOR) {
        select_vector_access(self, node);
        return;
    }
    mach_register value = operand(self, node->b);
    if (node->op == IR_STORE_INDEXED) {
        mach_insn insn = access_insn(self, node, class == CLASS_SINGLE ? OP_SWXC1 : OP_SDXC1, (memory_operand){0});
        insn.uses[0] = value;
        insn.uses[1] = operand(self, node->c);
        insn.uses[2] = operand(self, node->a);
        put(self, insn);
        return;
    }
    memory_operand address = address_of(self, node);
    unsigned op = mach_class_is_general(class) ? integer_forms[node->variant & ACCESS_SIZE_MASK]
                  : class == CLASS_SINGLE      ? OP_SWC1
                                               : OP_SDC1;
    if (is_misaligned(node)) {
        store_misaligned(self, node, address, value);
        return;
    }
    mach_insn insn = access_insn(self, node, op, address);
    insn.uses[0] = value;
    insn.uses[1] = address.base;
    put(self, insn);
}
