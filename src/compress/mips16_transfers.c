/* Translates to MIPS16 the instructions that late_finish adds: transfers of control, the set-up of $gp, and the
 * expansions of pseudo-instructions.  confine.c has already given them operands that MIPS16 can name. */
#include "compress/state.h"

/* A word of the pool holds its own distance from $gp. */
static void derive_from_pool(late_writer *writer)
{
    late_put(writer, OP_M16_LA, REG_V1, REG_ZERO, REG_ZERO, 0)->modifier = MOD_GP_REL;
    late_put(writer, OP_M16_LW, REG_V0, REG_V1, REG_ZERO, 0);
    late_put(writer, OP_M16_SUBU, REG_V0, REG_V1, REG_V0, 0);
}

static void derive_from_halves(late_writer *writer)
{
    bool is_relative = writer->function->target->pic;
    late_put(writer, OP_M16_LI_X, REG_V0, REG_ZERO, REG_ZERO, 0)->modifier =
        is_relative ? MOD_GP_DISP_HI : MOD_LOCAL_GP_HI;
    if (is_relative)
        late_put(writer, OP_M16_ADDIU_FROM_PC_X, REG_V1, REG_ZERO, REG_ZERO, 0)->modifier = MOD_GP_DISP_LO;
    late_put(writer, OP_M16_SLL_X, REG_V0, REG_V0, REG_ZERO, 16);
    if (is_relative)
        late_put(writer, OP_M16_ADDU, REG_V0, REG_V0, REG_V1, 0);
    else
        late_modify(late_put(writer, OP_M16_ADDIU2_X, REG_V0, REG_V0, REG_ZERO, 0), MOD_LOCAL_GP_LO, 0)->flags =
            MACH_TIED;
}

/* Most functions take the value from $v0 at first, and later from the frame. */
static bool reads_gp_itself(const mach_function *function)
{
    const mach_code *code = &function->code;
    for (uint32_t i = code->near_entry / 4; i < code->insns.count; i++) {
        const mach_insn *insn = &code->insns.items[i];
        bool is_call = !mach_is_pseudo(insn) && mach_site_of(function, insn);
        if (insn->op == MACH_ASSEMBLY || (mach_operand_reads(insn) & BIT(REG_GP)) ||
            (is_call && mach_site_of(function, insn)->needs_gp))
            return true;
    }
    return false;
}

/* The result is left in $v0 as well. */
static void put_gp_entry(late_writer *writer)
{
    /* The pool must be within 32 KiB, and no instruction of this stage takes 20 bytes with its word of the pool. */
    enum { MOST_FOR_POOL = 1600 };
    mach_function *function = writer->function;
    if (function->target->pic && !function->late->has_assembly && function->code.insns.count <= MOST_FOR_POOL)
        derive_from_pool(writer);
    else
        derive_from_halves(writer);
    if (reads_gp_itself(function))
        late_put(writer, OP_M16_MOVE_TO, REG_GP, REG_V0, REG_ZERO, 0);
    function->written |= BIT(REG_V0) | BIT(REG_V1);
}

static void translate_group(mach_insn *insn)
{
    unsigned op = insn->op == MACH_SAVE ? OP_M16_SAVE : OP_M16_RESTORE;
    insn->immediate = mach_pack_list(mach_grouped_registers(insn), mach_group_step(insn));
    insn->reference = 0;
    if (!compress_try(insn, op))
        insn->op = (uint16_t)(op + 1);
}

static unsigned translated(const mach_insn *insn)
{
    switch (insn->op) {
    case OP_B: return OP_M16_B;
    case OP_BEQZ: return insn->uses[0] == REG_T8 ? OP_M16_BTEQZ : OP_M16_BEQZ;
    case OP_BNEZ: return insn->uses[0] == REG_T8 ? OP_M16_BTNEZ : OP_M16_BNEZ;
    case OP_JR: return insn->uses[0] == REG_RA ? OP_M16_JR_RA : OP_M16_JR;
    case OP_JAL: return OP_M16_JAL;
    case OP_JALR: return OP_M16_JALR;
    case OP_MOVE: return mach_is_compact(insn->def) ? OP_M16_MOVE_FROM : OP_M16_MOVE_TO;
    case OP_BREAK: return OP_M16_BREAK;
    case OP_NOP: return OP_M16_NOP;
    default: return insn->op;
    }
}

void compress_translate_transfers(mach_function *function)
{
    mach_code *code = &function->code;
    insn_vector out = {0};
    late_writer writer = {function, &out, 0};
    RESERVE(function->arena, out, code->insns.count);
    for (uint32_t i = 0; i < function->instruments.entry_nops; i++)
        late_put(&writer, OP_M16_NOP, REG_ZERO, REG_ZERO, REG_ZERO, 0);
    if (code->near_entry / 4 > function->instruments.entry_nops)
        put_gp_entry(&writer);
    for (uint32_t i = code->near_entry / 4; i < code->insns.count; i++) {
        const mach_insn *standard = &code->insns.items[i];
        mach_insn *insn = late_put_insn(&writer, standard);
        insn->op = (uint16_t)translated(standard);
        if (insn->op == MACH_SAVE || insn->op == MACH_RESTORE)
            translate_group(insn);
        const mach_table *table = late_table_in_code(function, insn);
        if (table)
            late_modify(insn, MOD_NONE, mach_reference(REFERS_TO_BLOCK, table->block))->op = OP_M16_LA;
        /* Branches have no slot, and were given a nop. */
        i += mach_row_has(standard, ISA_DELAY_SLOT) && !isa_has(insn->op, ISA_DELAY_SLOT);
    }
    code->insns = out;
}
