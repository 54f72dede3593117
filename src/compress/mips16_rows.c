/* Translates one standard instruction, with any registers, into a sequence of MIPS16 instructions.  Transfers of
 * control are left to mips16_transfers.c. */
#include "compress/scratch.h"

typedef enum shape {
    SHAPE_SAME,          /* the same operands */
    SHAPE_ACCESS,        /* likewise; `other` has $sp for its base */
    SHAPE_IN_PLACE,      /* the result replaces the first operand */
    SHAPE_COMMUTING,     /* or the second */
    SHAPE_WITH_CONSTANT, /* likewise, and the number must be in a register */
    SHAPE_COMPARISON,    /* the result is in $t8 */
} shape;

typedef struct translation {
    uint16_t standard, op, other;
    uint8_t shape;
} translation;

/* clang-format off */
#define ROW(id, shape) {OP_##id, OP_M16_##id, 0, SHAPE_##shape}
static const translation translations[] = {
    {OP_LW, OP_M16_LW, OP_M16_LW_SP, SHAPE_ACCESS},
    {OP_SW, OP_M16_SW, OP_M16_SW_SP, SHAPE_ACCESS},
    {OP_ANDI, OP_M16_AND, 0, SHAPE_WITH_CONSTANT},
    {OP_ORI, OP_M16_OR, 0, SHAPE_WITH_CONSTANT},
    {OP_XORI, OP_M16_CMPI, 0, SHAPE_COMPARISON},
    ROW(LB, ACCESS), ROW(LBU, ACCESS), ROW(LH, ACCESS), ROW(LHU, ACCESS), ROW(SB, ACCESS), ROW(SH, ACCESS),
    ROW(ADDU, SAME), ROW(SUBU, SAME), ROW(SLL, SAME), ROW(SRL, SAME), ROW(SRA, SAME), ROW(MFHI, SAME), ROW(MFLO, SAME),
    ROW(MULT, SAME), ROW(MULTU, SAME), ROW(DIV, SAME), ROW(DIVU, SAME), ROW(BREAK, SAME), ROW(NOP, SAME),
    ROW(AND, COMMUTING), ROW(OR, COMMUTING), ROW(XOR, COMMUTING),
    ROW(SLLV, IN_PLACE), ROW(SRLV, IN_PLACE), ROW(SRAV, IN_PLACE), ROW(SEB, IN_PLACE), ROW(SEH, IN_PLACE),
    ROW(SLT, COMPARISON), ROW(SLTU, COMPARISON), ROW(SLTI, COMPARISON), ROW(SLTIU, COMPARISON),
};
#undef ROW
/* clang-format on */

static unsigned count_sources(unsigned op)
{
    unsigned count = 0;
    for (const isa_use *use = isa_rows[op].operands; *use; use++)
        count += (*use & ISA_READ) != 0;
    return count;
}

static mach_insn with_sources(confiner *self, mach_insn insn, unsigned op)
{
    /* The result is written last, so its register may carry a source. */
    self->taken &= ~(BIT(insn.def) & ~self->before);
    insn.op = (uint16_t)op;
    for (unsigned i = 0; i < count_sources(op); i++)
        insn.uses[i] = scratch_source(self, insn.uses[i]);
    return insn;
}

/* Its sources are confined already. */
static void put_with_result(confiner *self, mach_insn insn)
{
    mach_register def = insn.def;
    insn.def = def ? scratch_result(self, def) : REG_ZERO;
    scratch_put(self, insn);
    scratch_move(self, def, insn.def);
}

static void put_comparison(confiner *self, mach_insn insn, unsigned op)
{
    mach_register def = insn.def;
    insn = with_sources(self, insn, op);
    insn.def = REG_T8;
    scratch_put(self, insn);
    if (def == REG_T8)
        return;
    mach_register result = scratch_result(self, def);
    scratch_move(self, result, REG_T8);
    scratch_move(self, def, result);
}

/* Any second source is confined already. */
static void put_in_place(confiner *self, mach_insn insn, unsigned op)
{
    mach_register def = insn.def, first = insn.uses[0];
    bool is_direct = mach_is_compact(def) && (def != insn.uses[1] || def == first);
    insn.op = (uint16_t)op;
    insn.def = insn.uses[0] = is_direct ? def : scratch_take_copy(self, first, insn.uses[1]);
    scratch_move(self, insn.def, first);
    scratch_put(self, insn);
    scratch_move(self, def, insn.def);
}

static void put_commuting(confiner *self, mach_insn insn, unsigned op)
{
    mach_register first = insn.uses[0], second = insn.uses[1];
    bool swaps = second == insn.def || (first != insn.def && !mach_is_compact(second));
    insn.uses[0] = swaps ? second : first;
    insn.uses[1] = scratch_source(self, swaps ? first : second);
    put_in_place(self, insn, op);
}

static void put_constant(confiner *self, mach_register def, int32_t value)
{
    mach_register result = scratch_result(self, def);
    bool is_negated = value < 0 && value >= -UINT16_MAX;
    if (is_negated || (value >= 0 && value <= UINT16_MAX))
        scratch_put(self, (mach_insn){.op = OP_M16_LI, .def = result, .immediate = is_negated ? -value : value});
    else
        scratch_put(self, (mach_insn){.op = OP_M16_LW_LABEL, .def = result})->immediate = value;
    if (is_negated)
        scratch_put(self, (mach_insn){.op = OP_M16_NEG, .def = result, .uses = {result}});
    scratch_move(self, def, result);
}

static void put_with_constant(confiner *self, mach_insn insn, unsigned op)
{
    int32_t value = insn.immediate;
    insn.immediate = 0;
    if (op == OP_M16_AND && (value == UINT8_MAX || value == UINT16_MAX)) {
        put_in_place(self, insn, value == UINT8_MAX ? OP_M16_ZEB : OP_M16_ZEH);
        return;
    }
    insn.uses[1] = mach_is_compact(insn.def) && insn.def != insn.uses[0] ? insn.def : scratch_take(self);
    put_constant(self, insn.uses[1], value);
    put_commuting(self, insn, op);
}

/* Only words can be reached from $sp.  Computing the address takes no more room than copying $sp, and spares the access
 * its long form. */
static void base_on_stack(confiner *self, mach_insn *access, unsigned op)
{
    bool stores = isa_has(access->op, ISA_STORES);
    mach_insn trial = {
        .op = (uint16_t)op, .def = stores ? REG_ZERO : REG_V0, .uses = {REG_V0, stores ? REG_V0 : REG_ZERO}};
    mach_insn address = {
        .op = OP_M16_ADDIU_FROM_SP, .def = REG_V0, .uses = {REG_SP}, .immediate = access->immediate & ~3};
    trial.immediate = access->immediate;
    if (compress_fits(&trial) || !compress_fits(&address))
        return;
    self->taken &= ~(BIT(access->def) & ~self->before);
    access->uses[stores] = address.def = scratch_take(self);
    access->immediate -= address.immediate;
    scratch_put(self, address);
}

static void put_access(confiner *self, mach_insn insn, const translation *row)
{
    bool stores = isa_has(insn.op, ISA_STORES);
    if (!row->other && insn.uses[stores] == REG_SP)
        base_on_stack(self, &insn, row->op);
    if (!row->other || insn.uses[stores] != REG_SP) {
        put_with_result(self, with_sources(self, insn, row->op));
        return;
    }
    insn.op = stores && insn.uses[0] == REG_RA ? OP_M16_SW_RA : row->other;
    if (insn.op == OP_M16_SW_SP)
        insn.uses[0] = scratch_source(self, insn.uses[0]);
    put_with_result(self, insn);
}

static void put_sum(confiner *self, mach_insn insn)
{
    enum { THREE_OPERAND_BITS = 15 };
    mach_register base = insn.uses[0];
    if (insn.modifier == MOD_NEAR) {
        insn.op = OP_M16_LA_X;
        put_with_result(self, insn);
    } else if (base == REG_ZERO && !insn.modifier) {
        put_constant(self, insn.def, insn.immediate);
    } else if (base == REG_SP && insn.def == REG_SP) {
        insn.op = OP_M16_ADDIU_SP;
        scratch_put(self, insn);
    } else if (base == REG_SP) {
        insn.op = OP_M16_ADDIU_FROM_SP;
        put_with_result(self, insn);
    } else if (base == insn.def || insn.modifier || !fits_signed(insn.immediate, THREE_OPERAND_BITS) ||
               (!mach_is_compact(base) && !fits_signed(insn.immediate, 4))) {
        put_in_place(self, insn, OP_M16_ADDIU2);
    } else {
        put_with_result(self, with_sources(self, insn, OP_M16_ADDIU3));
    }
}

static void put_upper(confiner *self, mach_insn insn)
{
    if (!insn.modifier) {
        put_constant(self, insn.def, (int32_t)((uint32_t)insn.immediate << 16));
        return;
    }
    mach_register def = insn.def;
    insn.op = OP_M16_LI;
    insn.def = scratch_result(self, def);
    scratch_put(self, insn);
    scratch_put(self, (mach_insn){.op = OP_M16_SLL, .def = insn.def, .uses = {insn.def}, .immediate = 16});
    scratch_move(self, def, insn.def);
}

static void put_address(confiner *self, const mach_insn *insn)
{
    mach_register result = scratch_result(self, insn->def);
    mach_insn *load = scratch_put(self, (mach_insn){.op = OP_M16_LW_LABEL, .def = result});
    load->reference = insn->reference;
    load->immediate = insn->immediate;
    scratch_move(self, insn->def, result);
}

static void put_nor(confiner *self, mach_insn insn)
{
    mach_register def = insn.def;
    if (insn.uses[1] != REG_ZERO) {
        insn.def = mach_is_compact(def) ? def : scratch_take(self);
        put_commuting(self, insn, OP_M16_OR);
        insn = (mach_insn){.def = def, .uses = {insn.def}};
    }
    put_with_result(self, with_sources(self, insn, OP_M16_NOT));
}

/* The instructions that have special cases.  Returns whether it was one. */
static bool put_special(confiner *self, mach_insn insn)
{
    if (insn.op == MACH_COPY || insn.op == OP_MOVE)
        scratch_move(self, insn.def, insn.uses[0]);
    else if (insn.op == MACH_CONSTANT || (insn.op == OP_ORI && insn.uses[0] == REG_ZERO))
        put_constant(self, insn.def, insn.immediate);
    else if (insn.op == MACH_ADDRESS)
        put_address(self, &insn);
    else if (insn.op == OP_ADDIU)
        put_sum(self, insn);
    else if (insn.op == OP_LUI)
        put_upper(self, insn);
    else if (insn.op == OP_NOR)
        put_nor(self, insn);
    else if (insn.op == OP_SUBU && insn.uses[0] == REG_ZERO)
        put_with_result(self, with_sources(self, (mach_insn){.def = insn.def, .uses = {insn.uses[1]}}, OP_M16_NEG));
    else if (insn.op == OP_XOR && insn.def == REG_T8)
        put_comparison(self, insn, OP_M16_CMP);
    else
        return insn.op == OP_PREF; /* only a hint */
    return true;
}

bool compress_put_mips16(confiner *self, const mach_insn *original)
{
    mach_insn insn = *original;
    insn.flags &= (uint8_t)~MACH_FRAME;
    if (put_special(self, insn))
        return true;
    const translation *row = translations;
    while (row->standard != insn.op)
        if (++row == translations + COUNT_OF(translations))
            return false;
    if (row->shape == SHAPE_IN_PLACE && count_sources(insn.op) > 1)
        insn.uses[1] = scratch_source(self, insn.uses[1]);
    switch (row->shape) {
    case SHAPE_ACCESS: put_access(self, insn, row); break;
    case SHAPE_IN_PLACE: put_in_place(self, insn, row->op); break;
    case SHAPE_COMMUTING: put_commuting(self, insn, row->op); break;
    case SHAPE_WITH_CONSTANT: put_with_constant(self, insn, row->op); break;
    case SHAPE_COMPARISON: put_comparison(self, insn, row->op); break;
    default: put_with_result(self, with_sources(self, insn, row->op)); break;
    }
    return true;
}
