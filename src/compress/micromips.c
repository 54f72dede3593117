/* Translates standard instructions to microMIPS.
 *
 * Each standard instruction has a 32-bit microMIPS equivalent with the same operands, and the common ones also have
 * 16-bit forms for some operands.  Branches start in their short form, and relax.c lengthens them.  Calls start with an
 * empty 32-bit delay slot, which slots.c fills. */
#include "compress/state.h"

enum { MOST_SHORT_FORMS = 4 };

typedef struct translation {
    uint16_t standard, twin;
    uint16_t shorter[MOST_SHORT_FORMS]; /* in the order in which an assembler tries them */
} translation;

/* clang-format off */
#define ROW(id, ...) {OP_##id, OP_MM_##id, {__VA_ARGS__}}
static const translation translations[] = {
    ROW(LW, OP_MM_LW16, OP_MM_LWSP, OP_MM_LWGP),
    ROW(SW, OP_MM_SW16, OP_MM_SWSP),
    ROW(MOVE, OP_MM_MOVE16),
    ROW(NOP, OP_MM_NOP16),
    ROW(ADDIU, OP_MM_ADDIUR1SP, OP_MM_ADDIUR2, OP_MM_ADDIUSP, OP_MM_ADDIUS5),
    ROW(ADDU, OP_MM_ADDU16),
    ROW(SUBU, OP_MM_SUBU16),
    ROW(LBU, OP_MM_LBU16),
    ROW(LHU, OP_MM_LHU16),
    ROW(SB, OP_MM_SB16),
    ROW(SH, OP_MM_SH16),
    ROW(SLL, OP_MM_SLL16),
    ROW(SRL, OP_MM_SRL16),
    ROW(ANDI, OP_MM_ANDI16),
    ROW(AND, OP_MM_AND16),
    ROW(OR, OP_MM_OR16),
    ROW(XOR, OP_MM_XOR16),
    ROW(MFHI, OP_MM_MFHI16),
    ROW(MFLO, OP_MM_MFLO16),
    ROW(BREAK, OP_MM_BREAK16),
    ROW(B, OP_MM_B16),
    ROW(BEQZ, OP_MM_BEQZ16),
    ROW(BNEZ, OP_MM_BNEZ16),
    ROW(JR, OP_MM_JR16),
    ROW(BEQ, 0), ROW(BNE, 0), ROW(JAL, 0), ROW(LUI, 0), ROW(ORI, 0), ROW(XORI, 0), ROW(NOR, 0), ROW(SRA, 0),
    ROW(SLT, 0), ROW(SLTU, 0), ROW(SLTI, 0), ROW(SLTIU, 0), ROW(MOVN, 0), ROW(MOVZ, 0), ROW(MUL, 0), ROW(J, 0),
    ROW(BLTZ, 0), ROW(BGEZ, 0), ROW(BLEZ, 0), ROW(BGTZ, 0), ROW(BAL, 0), ROW(LB, 0), ROW(LH, 0), ROW(EXT, 0),
};
#undef ROW
/* clang-format on */

static const translation *translation_of(unsigned op)
{
    for (unsigned i = 0; i < COUNT_OF(translations); i++)
        if (translations[i].standard == op)
            return &translations[i];
    return NULL;
}

static bool is_twin(unsigned standard, unsigned op)
{
    const isa_row *one = &isa_rows[standard], *other = &isa_rows[op];
    if ((other->form & (ISA_MICROMIPS | ISA_HALFWORD | ISA_SPELLING)) != ISA_MICROMIPS ||
        strcmp(one->mnemonic, other->mnemonic) != 0 || isa_operand_count(standard) != isa_operand_count(op))
        return false;
    for (unsigned i = 0; one->operands[i]; i++) {
        const isa_operand *a = isa_operand_at(standard, i), *b = isa_operand_at(op, i);
        if (a->type != b->type || a->class != b->class)
            return false;
    }
    return true;
}

/* For the rarer instructions.  Returns 0 if there is none. */
static unsigned find_twin(unsigned standard)
{
    /* The extensions have each twin straight after its standard row. */
    if (is_twin(standard, standard + 1))
        return standard + 1;
    for (unsigned op = OP_MM_NOP16; op < OP_M16_NOP; op++)
        if (is_twin(standard, op))
            return op;
    return 0;
}

static bool commutes(unsigned op)
{
    return op == OP_ADDU || op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_NOR || op == OP_BEQ || op == OP_BNE;
}

/* Puts the operands and the operation in the shape that the 16-bit forms have. */
static void normalise(mach_insn *insn)
{
    mach_register first = insn->uses[0], second = insn->uses[1];
    if (commutes(insn->op) && (first == REG_ZERO || (second == insn->def && second && insn->op != OP_ADDU))) {
        insn->uses[0] = second;
        insn->uses[1] = first;
    }
    bool is_register_idle = insn->uses[1] == REG_ZERO, is_number_idle = !insn->immediate && !insn->modifier;
    if (((insn->op == OP_ADDU || insn->op == OP_OR) && is_register_idle) ||
        ((insn->op == OP_ADDIU || insn->op == OP_ORI) && is_number_idle))
        insn->op = OP_MOVE;
    else if ((insn->op == OP_BEQ || insn->op == OP_BNE) && is_register_idle)
        insn->op = insn->op == OP_BEQ ? OP_BEQZ : OP_BNEZ;
}

static bool shorten(mach_insn *insn, const translation *known)
{
    /* The distance to another function is not known in time. */
    if (insn->op == OP_B && mach_reference_kind(insn->reference) == REFERS_TO_SITE)
        return false;
    if (insn->op == OP_ADDIU && insn->uses[0] == REG_ZERO)
        return compress_try(insn, OP_MM_LI16);
    if (insn->op == OP_NOR && insn->uses[1] == REG_ZERO)
        return compress_try(insn, OP_MM_NOT16);
    for (unsigned i = 0; known && i < MOST_SHORT_FORMS; i++)
        if (compress_try(insn, known->shorter[i]))
            return true;
    return false;
}

static void translate_multiple(mach_insn *insn)
{
    register_set registers = mach_grouped_registers(insn);
    bool saves = insn->op == MACH_SAVE;
    insn->immediate = mach_pack_list(registers, mach_group_top(insn) - 4 * count_ones(registers));
    insn->reference = 0;
    if (!compress_try(insn, saves ? OP_MM_SWM16 : OP_MM_LWM16))
        insn->op = saves ? OP_MM_SWM : OP_MM_LWM;
}

/* Returns whether microMIPS has the instruction. */
static bool translate(mach_insn *insn)
{
    if (insn->op == MACH_SAVE || insn->op == MACH_RESTORE)
        translate_multiple(insn);
    else if (insn->op == OP_JALR)
        insn->op = OP_MM_JALR16;
    if (mach_is_pseudo(insn) || isa_encoding(insn->op) == ENCODING_MICROMIPS)
        return true;
    normalise(insn);
    const translation *known = translation_of(insn->op);
    if (shorten(insn, known))
        return true;
    unsigned twin = known ? known->twin : find_twin(insn->op);
    if (twin)
        insn->op = (uint16_t)twin;
    return twin;
}

void compress_widen(mach_insn *insn)
{
    if (insn->op == OP_MM_LI16 || insn->op == OP_MM_NOT16)
        insn->op = insn->op == OP_MM_LI16 ? OP_MM_ADDIU : OP_MM_NOR;
    for (unsigned i = 0; i < COUNT_OF(translations); i++)
        for (unsigned form = 0; form < MOST_SHORT_FORMS; form++)
            if (translations[i].shorter[form] == insn->op)
                insn->op = translations[i].twin;
}

/* Makes a transfer do the work of its slot too, if it has a form for that. */
static bool absorb_slot(mach_insn *transfer, const mach_insn *slot)
{
    normalise(transfer);
    if (slot->op == OP_NOP) {
        unsigned op = transfer->op;
        return compress_try(transfer, op == OP_B      ? OP_MM_BC
                                      : op == OP_JR   ? OP_MM_JRC
                                      : op == OP_BEQZ ? OP_MM_BEQZC
                                      : op == OP_BNEZ ? OP_MM_BNEZC
                                                      : 0);
    }
    mach_insn both = *transfer;
    both.immediate = slot->immediate;
    if (transfer->op != OP_JR || transfer->uses[0] != REG_RA || slot->op != OP_ADDIU || slot->def != REG_SP ||
        slot->uses[0] != REG_SP || !compress_try(&both, OP_MM_JRADDIUSP))
        return false;
    *transfer = both;
    return true;
}

const char *compress_translate_micromips(mach_function *function)
{
    insn_vector *code = &function->code.insns;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < code->count; i++) {
        mach_insn insn = code->items[i];
        if (mach_row_has(&insn, ISA_DELAY_SLOT) && absorb_slot(&insn, &code->items[i + 1]))
            i++;
        if (!translate(&insn))
            return compress_name_of(&insn);
        code->items[kept++] = insn;
    }
    code->count = kept;
    return NULL;
}
