/* The uncommon cases of mach_effects_of: pseudo-instructions, and instructions with implicit operands.  This file also
 * maps the operands of a table row to the fields of a mach_insn. */
#include "mach/effects.h"

#include "mach/compressed.h"

static void add_row_effects(mach_effects *effects, const isa_row *row)
{
    enum { HI_LO = ISA_DEF_HI | ISA_DEF_LO };
    uint32_t has = row->effects;
    effects->traits |= has & (ISA_LOADS | ISA_STORES);
    effects->timing = row->timing;

    /* A write of HI or LO alone keeps the other. */
    if (has & (ISA_USE_HI | ISA_USE_LO) || ((has & HI_LO) && (has & HI_LO) != HI_LO))
        effects->reads |= BIT(REG_HI_LO);
    if (has & HI_LO)
        effects->writes |= BIT(REG_HI_LO);
    /* The control register holds the condition codes, which is how a processor without movt reads them. */
    if (has & ISA_USE_CC || row == &isa_rows[OP_CFC1])
        effects->reads |= BIT(REG_CONDITION);
    if (has & ISA_DEF_CC)
        effects->writes |= BIT(REG_CONDITION);
    if (has & ISA_DEF_RA)
        effects->writes |= BIT(REG_RA);

    if (has & ISA_TRANSFERS)
        effects->traits |= TRAITS_OF_TRANSFER;
    if (has & (ISA_VOLATILE | ISA_USE_PC))
        effects->traits |= TRAIT_FIXED | TRAIT_NOT_IN_SLOT;
    if (has & (ISA_USE_DSP_CONTROL | ISA_DEF_DSP_CONTROL))
        effects->traits |= TRAIT_ORDERED;
    if (has & ISA_NOT_IN_SLOT)
        effects->traits |= TRAIT_NOT_IN_SLOT;
}

static void add_site_effects(mach_effects *effects, const mach_function *function, const mach_insn *insn)
{
    const mach_site *site = mach_site_of(function, insn);
    effects->reads |= site->reads & ~BIT(REG_ZERO);
    effects->traits |= TRAIT_FIXED | TRAIT_NOT_IN_SLOT;
    if (insn->op == MACH_CALL || insn->op == MACH_TAIL_CALL || insn->op == MACH_RETURN) {
        effects->traits |= TRAIT_TRANSFERS;
        effects->timing = TIMING_BRANCH;
    }
    if (insn->op == MACH_CALL || insn->op == MACH_TAIL_CALL)
        effects->reads |= (site->needs_gp ? BIT(REG_GP) : 0) | (site->route == CALL_THROUGH_T9 ? BIT(REG_T9) : 0);
    if (insn->op == MACH_RETURN || insn->op == MACH_TAIL_CALL) {
        effects->reads |= function->restored;
        return;
    }

    effects->writes |= (site->writes & ~BIT(REG_ZERO)) | BIT(REG_AT) | UNNAMED_STATE;
    if (insn->op == MACH_CALL) {
        const target *target = function->target;
        effects->writes &= ~BIT(REG_GP);
        effects->writes |= BIT(REG_RA);
        if (!site->keeps_gp && !target->abi->preserves_gp && target->abicalls)
            effects->writes |= BIT(REG_GP);
    }
}

static void add_pseudo_effects(mach_effects *effects, const mach_function *function, const mach_insn *insn)
{
    switch (insn->op) {
    case MACH_COPY:
    case MACH_UNDEFINED: break;
    case MACH_CALL:
    case MACH_TAIL_CALL:
    case MACH_RETURN:
    case MACH_PROFILE:
    case MACH_ASSEMBLY:
    case MACH_ATOMIC: add_site_effects(effects, function, insn); break;
    case MACH_JUMP_REGISTER:
        effects->traits |= TRAITS_OF_TRANSFER;
        effects->timing = TIMING_BRANCH;
        break;
    case MACH_ALLOCATE:
        effects->reads |= BIT(REG_SP);
        effects->writes |= BIT(REG_SP) | BIT(REG_AT);
        effects->traits |= TRAIT_FIXED | TRAIT_NOT_IN_SLOT;
        break;
    case MACH_SAVE:
    case MACH_RESTORE:
        *(insn->op == MACH_SAVE ? &effects->reads : &effects->writes) |= mach_grouped_registers(insn);
        effects->reads |= mach_homed_arguments(insn);
        effects->traits |= TRAIT_FIXED | TRAIT_NOT_IN_SLOT | (insn->op == MACH_SAVE ? TRAIT_STORES : TRAIT_LOADS);
        break;
    case MACH_BARRIER: effects->traits |= TRAIT_FIXED | TRAIT_NOT_IN_SLOT; break;
    case MACH_CHECK_DIVISOR: effects->traits |= TRAIT_ORDERED | TRAIT_NOT_IN_SLOT; break;
    case MACH_JOIN_DOUBLE:
    case MACH_DOUBLE_HALF:
        effects->traits |= TRAIT_NOT_IN_SLOT;
        effects->timing = TIMING_TRANSFER;
        break;
    case MACH_MOVE_IF: effects->traits |= TRAIT_NOT_IN_SLOT; break;
    case MACH_FLOAT_CONSTANT:
    case MACH_DERIVE_GP: effects->writes |= BIT(REG_AT); /* fall through */
    default: effects->traits |= mach_is_pool_load(function, insn) ? 0 : TRAIT_NOT_IN_SLOT; break;
    }
}

mach_effects mach_unusual_effects(const mach_function *function, const mach_insn *insn)
{
    mach_effects effects = {mach_operand_reads(insn), mach_operand_writes(insn), 0, TIMING_ALU};
    if ((effects.reads | effects.writes) & UNNAMED_STATE)
        effects.traits |= TRAIT_FIXED | TRAIT_NOT_IN_SLOT;
    if (insn->flags & MACH_VOLATILE)
        effects.traits |= TRAIT_ORDERED;
    if (mach_is_pseudo(insn))
        add_pseudo_effects(&effects, function, insn);
    else
        add_row_effects(&effects, &isa_rows[insn->op]);
    /* MACH_VOLATILE is also set on instructions that use $ac1 to $ac3, which leave HI and LO unchanged. */
    if (insn->flags & MACH_VOLATILE)
        effects.reads |= effects.writes & BIT(REG_HI_LO);
    return effects;
}

static bool is_allocated_class(const isa_operand *operand)
{
    return operand->type == ISA_REGISTER && (operand->class <= ISA_DOUBLE || operand->class == ISA_MSA);
}

void mach_locate_operands(const mach_insn *insn, const mach_register **places)
{
    const isa_use *uses = isa_rows[insn->op].operands;
    unsigned read = (insn->flags & MACH_TIED) != 0;
    for (unsigned i = 0; uses[i]; i++) {
        places[i] = NULL;
        if (!is_allocated_class(isa_operand_of(uses[i])))
            continue;
        places[i] = (uses[i] & ISA_READ) && !(uses[i] & ISA_WRITTEN) ? &insn->uses[read++] : &insn->def;
    }
}

static bool takes_number(const isa_operand *operand)
{
    if (operand->type != ISA_REGISTER)
        return operand->type != ISA_BRANCH;
    return !is_allocated_class(operand) && operand->class != ISA_FCC;
}

void mach_operand_values(const mach_insn *insn, int64_t *values)
{
    const mach_register *places[ISA_MAX_OPERANDS];
    mach_locate_operands(insn, places);
    unsigned count = isa_operand_count(insn->op), numbers = 0, seen = 0;
    for (unsigned i = 0; i < count; i++)
        numbers += takes_number(isa_operand_at(insn->op, i));
    for (unsigned i = 0; i < count; i++) {
        if (places[i])
            values[i] = *places[i] % REG_F0;
        else if (!takes_number(isa_operand_at(insn->op, i)))
            values[i] = 0;
        else if (numbers == 1)
            values[i] = insn->immediate;
        else
            values[i] = seen++ ? insn->immediate >> 16 : (int16_t)insn->immediate;
    }
}
