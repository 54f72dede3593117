/* Selects MSA and DSP instructions.  The legaliser has already chosen the instruction for most operations, which leaves
 * MSA's constants, loads, stores and branches. */
#include "lower/msa/rows.h"
#include "select/accumulators.h"
#include "select/selector.h"

static bool accepts(isa_op op, int64_t number)
{
    return isa_operand_accepts(isa_operand_at(op, 1), &number, 0);
}

mach_insn vector_constant_insn(selector *self, const ir_node *node)
{
    msa_bits bits;
    msa_is_constant(&self->unit->builder, node, &bits);
    for (msa_format format = FORMAT_B; format <= FORMAT_D; format++) {
        int64_t number = sign_extend(bits.halves[0], msa_width(format));
        if (msa_is_uniform(bits, format) && accepts(msa_row(OP_MSA_LDI_B, format), number))
            return (mach_insn){.op = msa_row(OP_MSA_LDI_B, format), .immediate = (int32_t)number};
    }
    /* It is loaded by ld.d, which takes the low half from the lower address. */
    bool swaps = self->target->big_endian;
    PUSH(self->arena, self->machine->literals, (mach_literal){{bits.halves[swaps], bits.halves[!swaps]}, MSA_BYTES});
    return (mach_insn){.op = MACH_FLOAT_CONSTANT,
                       .reference = mach_reference(REFERS_TO_LITERAL, self->machine->literals.count - 1)};
}

mach_register select_vector_access(selector *self, const ir_node *node)
{
    bool stores = node->op == IR_STORE;
    isa_op op = msa_access_row(stores ? OP_MSA_ST_B : OP_MSA_LD_B, node->variant >> MSA_ACCESS_FORMAT_SHIFT);
    mach_insn insn = {.op = op, .flags = node->flags & (IR_VOLATILE | IR_ATOMIC) ? MACH_VOLATILE : 0};
    if (stores)
        insn.uses[0] = operand(self, node->b);
    const ir_node *base = node_at(self, node->a);
    int64_t offset = (int32_t)node->c;
    if (base->op == IR_SLOT) {
        offset += (int32_t)base->c;
        insn.reference = base->a;
        insn.uses[stores] = REG_SP;
    } else {
        insn.uses[stores] = operand(self, past_step(self, node->a, &offset));
        if (!accepts(op, offset)) {
            unsigned add = self->address_class == CLASS_WORD ? OP_ADDIU : OP_DADDIU;
            insn.uses[stores] = put_immediate(self, self->address_class, add, insn.uses[stores], offset);
            offset = 0;
        }
    }
    insn.immediate = (int32_t)offset;
    insn.def = stores ? REG_ZERO : new_register(self, CLASS_VECTOR);
    put(self, insn);
    return insn.def;
}

/* The value of a bnz.v or a bz.df: a word that is not zero if it would branch. */
static mach_register test_value(selector *self, isa_op branch, mach_register vector)
{
    enum { OTHER_DOUBLEWORD = 0x4e };
    msa_format format;
    if (msa_is_row_of(branch, OP_MSA_BZ_B, MSA_ACCESS_STEP, &format))
        vector = put_immediate(self, CLASS_VECTOR, msa_row(OP_MSA_CEQI_B, format), vector, 0);
    mach_register other = put_immediate(self, CLASS_VECTOR, OP_MSA_SHF_W, vector, OTHER_DOUBLEWORD);
    vector = put_registers(self, CLASS_VECTOR, OP_MSA_OR_V, vector, other);
    mach_register low = put_immediate(self, CLASS_WORD, OP_MSA_COPY_S_W, vector, 0);
    return put_registers(self, CLASS_WORD, OP_OR, low, put_immediate(self, CLASS_WORD, OP_MSA_COPY_S_W, vector, 1));
}

/* If nothing else reads the test's value, the late passes remove its code. */
bool select_vector_branch(selector *self, const ir_node *branch)
{
    const ir_node *test = node_at(self, branch->a);
    isa_op op = ir_row_of(test);
    if (!isa_has(op, ISA_BRANCHES) || branch->variant > IR_NE || !legal_equals(&self->unit->builder, branch->b, 0))
        return false;
    if (branch->variant == IR_EQ)
        op = op == OP_MSA_BNZ_V ? OP_MSA_BZ_V : op + (OP_MSA_BNZ_B - OP_MSA_BZ_B);
    put(self, (mach_insn){.op = op, .uses = {operand(self, test->a)}});
    return true;
}

/* Takes a product into the addition or subtraction that alone reads it; the late passes remove the mulv. */
static bool fuse_product(selector *self, const ir_node *node, mach_insn *insn)
{
    msa_format format;
    bool adds = msa_is_row_of(insn->op, OP_MSA_ADDV_B, MSA_ROW_STEP, &format);
    if (!self->machine->level || (!adds && !msa_is_row_of(insn->op, OP_MSA_SUBV_B, MSA_ROW_STEP, &format)))
        return false;
    for (unsigned side = !adds; side < 2; side++) {
        const ir_node *factors = node_at(self, node->operands[side]);
        if (ir_row_of(factors) != msa_row(OP_MSA_MULV_B, format) || factors->block != node->block ||
            self->unit->uses[node->operands[side]] != 1)
            continue;
        insn->op = msa_row(adds ? OP_MSA_MADDV_B : OP_MSA_MSUBV_B, format);
        insn->uses[0] = operand(self, node->operands[!side]);
        insn->uses[1] = operand(self, factors->a);
        insn->uses[2] = operand(self, factors->b);
        return true;
    }
    return false;
}

mach_register select_instruction(selector *self, const ir_node *node)
{
    mach_insn insn = {.op = (uint16_t)ir_row_of(node), .immediate = ir_number_of(node)};
    if (isa_has(insn.op, ISA_BRANCHES))
        return test_value(self, insn.op, operand(self, node->a));
    if (isa_has(insn.op, ISA_DEF_LO))
        self->product = (product){0};
    if (!fuse_product(self, node, &insn)) {
        const ir_value *rest = node->variant == MACH_USES ? node_at(self, node->b)->operands : &node->b;
        for (unsigned i = 0; i < node->variant; i++)
            insn.uses[i] = operand(self, i ? rest[i - 1] : node->a);
    }
    insn.flags = isa_rows[insn.op].operands[0] & ISA_READ ? MACH_TIED : 0;
    return define(self, class_of(node->type), insn);
}

/* Whether some vector may outlive the stretch of its block that has no call. */
static bool may_cross_call(const selector *self)
{
    const uint8_t *classes = self->machine->classes.items;
    uint32_t *made_in = NEW_ARRAY(self->arena, uint32_t, self->machine->classes.count);
    uint32_t stretch = 0;
    FOR_EACH (const mach_block, block, self->machine->blocks) {
        stretch++;
        for (uint32_t i = 0; i < block->phi_count; i++) {
            if (classes[block->phis[i].def] == CLASS_VECTOR)
                return true;
        }
        FOR_EACH_INSN (insn, block) {
            for (unsigned i = 0; i < MACH_USES; i++) {
                if (classes[insn->uses[i]] == CLASS_VECTOR && made_in[insn->uses[i]] != stretch)
                    return true;
            }
            stretch += insn->op == MACH_CALL;
            made_in[insn->def] = stretch;
        }
    }
    return false;
}

void finish_vectors(selector *self)
{
    mach_function *machine = self->machine;
    machine->has_vectors = memchr(machine->classes.items, CLASS_VECTOR, machine->classes.count) != NULL;
    /* A callee keeps only the low halves of these, and the allocator knows nothing of halves. */
    if (machine->has_vectors && self->call_count && may_cross_call(self))
        machine->allocatable &= ~(machine->callee_saved & FLOAT_REGISTERS);
    if (self->unit->uses_accumulators && machine->level && !machine->frame.interrupt.is_handler)
        dsp_allocate_accumulators(machine);
}
