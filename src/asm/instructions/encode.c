/* Encodes a row with its operands, notes the registers that it uses, and adds a fixup for a symbolic operand. */
#include "asm/instructions/build.h"

enum { REG_T8 = 24 };

static void add_hidden_registers(asm_insn *insn)
{
    uint32_t effects = insn->effects;
    insn->gpr_reads |= (effects & ISA_USE_RA ? 1U << REG_RA : 0) | (effects & ISA_USE_SP ? 1U << REG_SP : 0) |
                       (effects & ISA_USE_T8 ? 1U << REG_T8 : 0);
    insn->gpr_writes |= (effects & ISA_DEF_RA ? 1U << REG_RA : 0) | (effects & ISA_DEF_SP ? 1U << REG_SP : 0) |
                        (effects & ISA_DEF_T8 ? 1U << REG_T8 : 0);
}

void asm_encode(const assembler *as, const asm_instance *instance, asm_insn *insn)
{
    enum { FPR_CLASSES = 1 << ISA_SINGLE | 1 << ISA_DOUBLE | 1 << ISA_MSA | 1 << ISA_MDMX };
    const isa_row *row = &isa_rows[instance->op];
    uint32_t bits = row->bits;
    uint64_t reads = 0; /* FP registers lie above the general ones */
    uint64_t writes = 0;
    isa_use use;
    for (unsigned i = 0; (use = row->operands[i]); i++) {
        const isa_operand *operand = isa_operand_of(use);
        int64_t value = instance->values[i];
        if (operand->coding <= CODING_LAST_PLAIN)
            bits |= ((uint32_t)value - (uint32_t)operand->bias) >> operand->scale << operand->shift & operand->mask;
        else
            bits |= isa_operand_encode(operand, instance->values, i);
        uint64_t set = 0;
        if (operand->type == ISA_REGISTER)
            set = operand->class == ISA_GPR ? BIT(value) : FPR_CLASSES >> operand->class & 1 ? BIT(32 + value) : 0;
        else if (operand->type == ISA_SELECTION && value >> 16 != SELECT_CONSTANT)
            set = BIT(32 + (value & 31));
        reads |= use & ISA_READ ? set : 0;
        writes |= use & ISA_WRITTEN ? set : 0;
    }
    *insn = (asm_insn){.bits = bits,
                       .effects = row->effects,
                       .gpr_reads = (uint32_t)reads & ~1U,
                       .gpr_writes = (uint32_t)writes & ~1U,
                       .fpr_reads = (uint32_t)(reads >> 32),
                       .fpr_writes = (uint32_t)(writes >> 32),
                       .fixup = NONE,
                       .op = (uint16_t)instance->op,
                       .size = (uint8_t)isa_size(instance->op),
                       .movable = !as->mode.no_reorder,
                       .unordered = as->mode.no_reorder};
    if (row->effects & (ISA_USE_RA | ISA_DEF_RA | ISA_USE_SP | ISA_DEF_SP | ISA_USE_T8 | ISA_DEF_T8))
        add_hidden_registers(insn);
    if (row->features & NEEDS_DOUBLE && asm_fpr_mode(as) != FPR_64) {
        insn->fpr_reads |= insn->fpr_reads << 1;
        insn->fpr_writes |= insn->fpr_writes << 1;
    }
}

/* The relocation of a symbol that has no %operator. */
static reloc_type implied_relocation(const isa_operand *operand, encoding encoding)
{
    if (operand->type == ISA_JUMP)
        return obj_reloc_variant(RELOC_26, encoding);
    switch (operand->width) {
    case 7: return RELOC_MICROMIPS_PC7_S1;
    case 10: return RELOC_MICROMIPS_PC10_S1;
    case 18: return RELOC_PC18_S3;
    case 19: return RELOC_PC19_S2;
    case 21: return RELOC_PC21_S2;
    case 26: return RELOC_PC26_S2;
    case 16: return obj_reloc_variant(operand->type == ISA_BRANCH ? RELOC_PC16 : RELOC_LO16, encoding);
    default: return RELOC_NONE;
    }
}

void asm_add_operand_fixup(assembler *as, const asm_instance *instance, asm_insn *insn)
{
    const asm_operand *symbolic = instance->symbolic;
    insn->fixup = as->chain->fixups.count;
    asm_fixup *fixup = asm_add_fixup(as, symbolic->value);
    fixup->alternative = (uint8_t)asm_alternative(as);
    fixup->pic = as->options.pic;
    for (size_t i = 0; i < sizeof symbolic->types && symbolic->types[i]; i++)
        fixup->types[i] = (uint8_t)obj_reloc_variant(symbolic->types[i], as->encoding);
    if (!fixup->types[0])
        fixup->types[0] =
            (uint8_t)implied_relocation(isa_operand_at(instance->op, instance->symbolic_index), as->encoding);
    if (!fixup->types[0])
        asm_error(as, asm_here(as), "no relocation suits this operand");
    if (fixup->types[0] == RELOC_MIPS16_26 && symbolic->value.symbol)
        symbolic->value.symbol->called_by_mips16 = true;
}

void asm_fold_number(assembler *as, asm_instance *instance)
{
    const asm_operand *symbolic = instance->symbolic;
    const isa_operand *operand = isa_operand_at(instance->op, instance->symbolic_index);
    int64_t *value = &instance->values[instance->symbolic_index];
    if (symbolic->types[0]) {
        if (symbolic->types[1] || !obj_reloc_has(symbolic->types[0], TRAIT_CONSTANT))
            return;
        *value = (int64_t)obj_reloc_part(symbolic->types[0], symbolic->value.number);
    } else if (operand->type == ISA_JUMP) {
        *value = symbolic->value.number;
        if ((uint64_t)*value & low_mask(operand->scale))
            asm_error(as, asm_here(as), "the target is misaligned");
    } else if (operand->type == ISA_INTEGER) {
        *value = symbolic->value.number;
    } else {
        /* The linker ignores the field where the addend is explicit, but GNU as fills it. */
        *value = asm_is_new_abi(as) && operand->type == ISA_BRANCH ? symbolic->value.number : 0;
        return;
    }
    instance->symbolic = NULL;
}
