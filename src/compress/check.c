/* The checker of finished microMIPS and MIPS16 code.  It verifies that each instruction belongs to the mode and the
 * processor, can encode its operands and reaches its target, and that each delay slot has the right size. */
#include "compress/state.h"

static const char *check_slot(const mach_insn *transfer, const mach_insn *slot)
{
    if (slot && transfer->op == OP_M16_JAL && slot->op == OP_M16_LW_LABEL && (slot->flags & MACH_IN_SLOT))
        return NULL;
    if (!slot || mach_is_pseudo(slot) || isa_has(slot->op, ISA_TRANSFERS | ISA_NOT_IN_SLOT | ISA_USE_PC) ||
        slot->op == OP_MM_LWP || slot->op == OP_MM_SWP)
        return "has no fit instruction in its slot";
    bool wants_short = isa_encoding(transfer->op) == ENCODING_MIPS16 || isa_has(transfer->op, ISA_SHORT_SLOT);
    bool wants_long = isa_has(transfer->op, ISA_CALLS) && isa_has(transfer->op, ISA_LONG_SLOT);
    return (isa_size(slot->op) == 2 ? wants_long : wants_short) ? "has a slot of the wrong size" : NULL;
}

static const char *check_row(const mach_function *function, const mach_insn *insn, uint32_t offset)
{
    reference_kind kind = mach_reference_kind(insn->reference);
    if (isa_encoding(insn->op) != function->target->encoding ||
        !isa_available(insn->op, isa_target_machine(function->target)))
        return "is not an instruction of this processor and mode";
    if (kind == REFERS_TO_SLOT || (kind >= REFERS_TO_SYMBOL && kind <= REFERS_TO_LABEL && !insn->modifier))
        return "has an unresolved operand";
    if (kind == REFERS_TO_BLOCK && late_block(function, mach_reference_index(insn->reference))->offset == NONE)
        return "refers to a block without a label";
    if (!compress_reaches(function, insn, offset))
        return "does not reach its target";
    if (!compress_fits(insn))
        return "has an operand out of range";
    if (kind == REFERS_TO_SITE && (insn->op == OP_MM_J || insn->op == OP_MM_JALS) &&
        !mach_site_of(function, insn)->stays_in_mode)
        return "cannot switch modes, but may have to";
    if (!isa_has(insn->op, ISA_DELAY_SLOT))
        return NULL;
    return check_slot(insn, insn == &LAST(function->code.insns) ? NULL : insn + 1);
}

static const char *check_pseudo(const mach_insn *insn, uint32_t offset)
{
    if (insn->op == MACH_WORD)
        return offset % 4 ? "is a misaligned word" : NULL;
    return mach_is_marker(insn) || insn->op == MACH_ASSEMBLY || mach_is_data(insn) ? NULL : "is not expanded";
}

const char *compress_check(const mach_function *function)
{
    uint32_t offset = 0;
    FOR_EACH (const mach_insn, insn, function->code.insns) {
        const char *fault = mach_is_pseudo(insn) ? check_pseudo(insn, offset) : check_row(function, insn, offset);
        if (fault)
            return arena_printf(function->arena, "%s at offset %u %s", compress_name_of(insn), offset, fault);
        offset += compress_size_at(function, insn, offset);
    }
    return NULL;
}
