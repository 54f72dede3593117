/* Expands the pseudo-instructions that become straight-line code, such as constants and addresses.  This happens early,
 * so that the result is scheduled like any other code.
 *
 * Pseudo-instructions that contain a branch, or that name one half of a register pair, are left for sequences.c. */
#include "late/state.h"

void late_put_address(late_writer *writer, const mach_insn *insn)
{
    const mach_function *function = writer->function;
    unsigned load = late_pointer_op(function, OP_LW, OP_LD), add = late_pointer_op(function, OP_ADDIU, OP_DADDIU);
    mach_register def = insn->def;
    uint32_t place = insn->reference;
    int32_t addend = insn->immediate;
    mach_modifier last = MOD_LO;
    switch (insn->modifier) {
    case MOD_GOT_PAGE: last = MOD_GOT_OFST; /* fall through */
    case MOD_GOT:
        late_modify(late_put(writer, load, def, REG_GP, REG_ZERO, addend), insn->modifier, place)->flags =
            MACH_INVARIANT;
        break;
    case MOD_GOT_HI:
        late_modify(late_put(writer, OP_LUI, def, REG_ZERO, REG_ZERO, 0), MOD_GOT_HI, place);
        late_put(writer, late_pointer_op(function, OP_ADDU, OP_DADDU), def, def, REG_GP, 0);
        late_modify(late_put(writer, load, def, def, REG_ZERO, 0), MOD_GOT_LO, place)->flags = MACH_INVARIANT;
        return;
    case MOD_HIGHEST:
        late_modify(late_put(writer, OP_LUI, def, REG_ZERO, REG_ZERO, addend), MOD_HIGHEST, place);
        late_modify(late_put(writer, add, def, def, REG_ZERO, addend), MOD_HIGHER, place);
        late_put(writer, OP_DSLL, def, def, REG_ZERO, 16);
        late_modify(late_put(writer, add, def, def, REG_ZERO, addend), MOD_HI, place);
        late_put(writer, OP_DSLL, def, def, REG_ZERO, 16);
        break;
    default: late_modify(late_put(writer, OP_LUI, def, REG_ZERO, REG_ZERO, addend), MOD_HI, place); break;
    }
    late_modify(late_put(writer, add, def, def, REG_ZERO, addend), last, place);
}

static void put_literal_load(late_writer *writer, const mach_insn *insn, unsigned load)
{
    mach_modifier route = mach_local_modifier(writer->function->target);
    late_put_address(writer, &(mach_insn){.def = REG_AT, .modifier = (uint8_t)route, .reference = insn->reference});
    /* The load takes over the last addition. */
    mach_insn *last = &LAST(*writer->out);
    last->op = (uint16_t)load;
    last->def = insn->def;
    last->flags = MACH_INVARIANT;
}

/* A general register that holds the value: $zero or $at. */
static mach_register put_scratch_constant(late_writer *writer, int64_t value)
{
    if (value)
        late_put_constant(writer, REG_AT, value);
    return value ? REG_AT : REG_ZERO;
}

/* Whether the halves of a double cannot be reached from general registers. */
static bool needs_memory(const target *target, mach_register reg)
{
    if (!target_has(target, HAS_RELEASE2))
        return target->fpr_mode != FPR_32;
    return reg % 2 && !target->odd_singles;
}

/* A slot for one value on its way between the banks. */
static uint32_t transfer_slot(mach_function *function)
{
    if (!function->late->transfer_slot)
        function->late->transfer_slot =
            mach_add_slot(function, (mach_slot){.kind = SLOT_SPILL, .alignment = 8, .size = 8});
    return function->late->transfer_slot;
}

static void put_join(late_writer *writer, mach_register def, mach_register low, mach_register high)
{
    const target *target = writer->function->target;
    if (needs_memory(target, def)) {
        uint32_t slot = transfer_slot(writer->function);
        late_put_store(writer, low, REG_SP, target->big_endian ? 4 : 0)->reference = slot;
        late_put_store(writer, high, REG_SP, target->big_endian ? 0 : 4)->reference = slot;
        late_put_load(writer, def, REG_SP, 0)->reference = slot;
    } else if (target_has(target, HAS_RELEASE2)) {
        late_put(writer, OP_MTC1, def, low, REG_ZERO, 0);
        late_put(writer, OP_MTHC1, def, def, high, 0)->flags = MACH_TIED;
    } else {
        late_put(writer, MACH_JOIN_DOUBLE, def, low, high, 0);
    }
}

static void put_half(late_writer *writer, const mach_insn *insn)
{
    const target *target = writer->function->target;
    bool is_high = insn->immediate;
    if (needs_memory(target, insn->uses[0])) {
        uint32_t slot = transfer_slot(writer->function);
        late_put_store(writer, insn->uses[0], REG_SP, 0)->reference = slot;
        late_put_load(writer, insn->def, REG_SP, is_high != target->big_endian ? 4 : 0)->reference = slot;
    } else if (!is_high || target_has(target, HAS_RELEASE2)) {
        late_put(writer, is_high ? OP_MFHC1 : OP_MFC1, insn->def, insn->uses[0], REG_ZERO, 0);
    } else {
        late_put_insn(writer, insn);
    }
}

/* ld.d has no room for the low part of an address. */
static void put_vector_constant(late_writer *writer, const mach_insn *insn, const uint64_t *bits)
{
    if (bits[0] == bits[1] && bits[0] >> 32 == (uint32_t)bits[0]) {
        late_put(writer, OP_MSA_FILL_W, insn->def, put_scratch_constant(writer, sign_extend(bits[0], 32)), REG_ZERO, 0);
        return;
    }
    mach_modifier route = mach_local_modifier(writer->function->target);
    late_put_address(writer, &(mach_insn){.def = REG_AT, .modifier = (uint8_t)route, .reference = insn->reference});
    late_put(writer, OP_MSA_LD_D, insn->def, REG_AT, REG_ZERO, 0)->flags = MACH_INVARIANT;
}

static void put_float_constant(late_writer *writer, const mach_insn *insn)
{
    const target *target = writer->function->target;
    const mach_literal *literal = &writer->function->literals.items[mach_reference_index(insn->reference)];
    uint64_t bits = literal->bits[0];
    bool is_short = !(bits & low_mask(48)); /* one lui gives all its ones */
    if (literal->size == sizeof literal->bits)
        put_vector_constant(writer, insn, literal->bits);
    else if (literal->size == 4)
        late_put(writer, OP_MTC1, insn->def, put_scratch_constant(writer, sign_extend(bits, 32)), REG_ZERO, 0);
    else if (is_short && target_word_size(target) == 8)
        late_put(writer, OP_DMTC1, insn->def, put_scratch_constant(writer, (int64_t)bits), REG_ZERO, 0);
    else if (is_short && !needs_memory(target, insn->def))
        put_join(writer, insn->def, REG_ZERO, put_scratch_constant(writer, (int64_t)bits >> 32));
    else
        put_literal_load(writer, insn, OP_LDC1);
}

/* The new memory goes between the outgoing arguments, which move down, and what was above them. */
static void put_allocation(late_writer *writer, const mach_insn *insn)
{
    const mach_function *function = writer->function;
    unsigned stack_alignment = target_stack_alignment(function->target);
    unsigned subtract = late_pointer_op(function, OP_SUBU, OP_DSUBU);
    int64_t outgoing = (int64_t)align_up(function->frame.outgoing_size, stack_alignment);
    if ((uint32_t)insn->immediate <= stack_alignment) {
        late_put(writer, subtract, REG_SP, REG_SP, insn->uses[0], 0);
        late_put_sum(writer, insn->def, REG_SP, outgoing);
        return;
    }
    late_put(writer, subtract, insn->def, REG_SP, insn->uses[0], 0);
    late_put_sum(writer, insn->def, insn->def, outgoing);
    late_put_constant(writer, REG_AT, -(int64_t)(uint32_t)insn->immediate);
    late_put(writer, OP_AND, insn->def, insn->def, REG_AT, 0);
    late_put_sum(writer, REG_SP, insn->def, -outgoing);
}

static void expand(late_writer *writer, const mach_insn *insn)
{
    const mach_function *function = writer->function;
    writer->location = insn->location;
    if (mach_is_pool_load(function, insn)) {
        late_put_insn(writer, insn);
        return;
    }
    switch (insn->op) {
    case MACH_UNDEFINED: break;
    case MACH_COPY:
        if (insn->def != insn->uses[0])
            late_put_insn(writer, insn);
        break;
    case MACH_CONSTANT:
        late_put_constant(writer, insn->def,
                          insn->reference
                              ? (int64_t)function->literals.items[mach_reference_index(insn->reference)].bits[0]
                              : insn->immediate);
        break;
    case MACH_FLOAT_CONSTANT: put_float_constant(writer, insn); break;
    case MACH_ADDRESS: late_put_address(writer, insn); break;
    case MACH_JOIN_DOUBLE: put_join(writer, insn->def, insn->uses[0], insn->uses[1]); break;
    case MACH_DOUBLE_HALF: put_half(writer, insn); break;
    case MACH_ALLOCATE: put_allocation(writer, insn); break;
    default: late_put_insn(writer, insn); break;
    }
}

static bool needs_expansion(const mach_insn *insn)
{
    return insn->op == MACH_COPY ? insn->def == insn->uses[0] : mach_is_pseudo(insn) && insn->op <= MACH_ALLOCATE;
}

static void note_site(mach_function *function, const mach_insn *insn)
{
    late_state *state = function->late;
    mach_effects effects = mach_effects_of(function, insn);
    state->read |= effects.reads;
    state->written |= effects.writes;
    state->has_assembly |= insn->op == MACH_ASSEMBLY;
    state->passes_gp |= (effects.reads & BIT(REG_GP)) != 0;
}

/* Notes the registers that a block names, up to the first instruction that needs expansion.  Returns its index. */
static uint32_t note_registers(mach_function *function, const mach_block *block, uint32_t start, bool stops)
{
    register_set read = 0, written = 0;
    uint32_t index = start;
    for (; index < block->count; index++) {
        const mach_insn *insn = &block->insns[index];
        if (mach_is_pseudo(insn)) {
            if (stops && needs_expansion(insn))
                break;
            if (mach_site_of(function, insn))
                note_site(function, insn);
        } else if (isa_has(insn->op, ISA_DEF_HI | ISA_DEF_LO)) {
            written |= BIT(REG_HI_LO);
        }
        read |= mach_operand_reads(insn);
        written |= mach_operand_writes(insn);
    }
    function->late->read |= read;
    function->late->written |= written;
    return index;
}

void late_expand(mach_function *function)
{
    FOR_EACH (uint32_t, number, function->late->order) {
        mach_block *block = late_block(function, *number);
        uint32_t first = note_registers(function, block, 0, true);
        if (first == block->count)
            continue;
        late_writer writer = late_begin(function);
        FOR_EACH_INSN (insn, block) {
            if (mach_is_pseudo(insn))
                expand(&writer, insn);
            else
                late_put_insn(&writer, insn);
        }
        late_commit(&writer, block);
        note_registers(function, block, first, false);
    }
}
