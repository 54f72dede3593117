/* Fills the delay slots in which the instruction's size matters: those of microMIPS calls, and of all MIPS16 jumps.
 *
 * They are filled after translation, from the few instructions before the transfer.  A MIPS16 slot holds only a 16-bit
 * instruction, and a jump through a register also has a compact form with no slot.  A microMIPS call has a form for
 * each size of slot, but a linker can switch modes only in the form with the 32-bit slot. */
#include "compress/state.h"

enum { REACH_BACK = 6, SHORT = 2, LONG = 4, POOL_LOAD = 8 };

static bool has_open_slot(const mach_insn *insn)
{
    return mach_row_has(insn, ISA_DELAY_SLOT) && (insn[1].op == OP_M16_NOP || insn[1].op == OP_MM_NOP16) &&
           (isa_encoding(insn->op) == ENCODING_MIPS16 || isa_has(insn->op, ISA_CALLS));
}

static bool is_barrier(const mach_insn *insn, mach_effects effects)
{
    return (effects.traits & (TRAIT_FIXED | TRAIT_ORDERED)) && !mach_row_has(insn, ISA_USE_PC);
}

static mach_effects effects_of(const mach_function *function, const mach_insn *insn)
{
    if (mach_is_pseudo(insn) || (mach_is_packed(insn) && insn->op != OP_MM_MOVEP))
        return (mach_effects){.traits = TRAIT_FIXED};
    mach_effects effects = mach_effects_of(function, insn);
    effects.writes |= mach_further_writes(insn);
    return effects;
}

static bool can_pass(mach_effects moved, mach_effects passed)
{
    const uint32_t accesses = TRAIT_LOADS | TRAIT_STORES;
    bool meet_in_memory =
        (moved.traits & accesses) && (passed.traits & accesses) && ((moved.traits | passed.traits) & TRAIT_STORES);
    return !(moved.writes & (passed.reads | passed.writes)) && !(moved.reads & passed.writes) && !meet_in_memory;
}

static bool suits(const mach_insn *insn, mach_effects effects, unsigned sizes)
{
    if (sizes == POOL_LOAD)
        return insn->op == OP_M16_LW_LABEL;
    return (isa_size(insn->op) & sizes) && !(effects.traits & TRAIT_NOT_IN_SLOT);
}

/* The nearest instruction from `floor` on that has one of these sizes and can follow the transfer; or NONE. */
static uint32_t find_filler(const mach_function *function, const mach_insn *code, uint32_t floor, uint32_t transfer,
                            unsigned sizes)
{
    mach_effects passed = {.reads = mach_operand_reads(&code[transfer])};
    passed.writes = isa_has(code[transfer].op, ISA_CALLS) ? BIT(REG_RA) : 0;
    for (uint32_t i = transfer; function->level && i-- > floor && transfer - i <= REACH_BACK;) {
        mach_effects effects = effects_of(function, &code[i]);
        if (is_barrier(&code[i], effects))
            break;
        if (suits(&code[i], effects, sizes) && can_pass(effects, passed))
            return i;
        passed.reads |= effects.reads;
        passed.writes |= effects.writes;
        passed.traits |= effects.traits;
    }
    return NONE;
}

static unsigned compact_form(unsigned op)
{
    return op == OP_M16_JR ? OP_M16_JRC : op == OP_M16_JR_RA ? OP_M16_JRC_RA : op == OP_M16_JALR ? OP_M16_JALRC : 0;
}

static unsigned short_slot_form(const mach_function *function, const mach_insn *call)
{
    if (call->op == OP_MM_JALR16)
        return OP_MM_JALRS16;
    if (call->op == OP_MM_BAL && mach_site_of(function, call))
        return OP_MM_BALS;
    return call->op == OP_MM_JAL && mach_site_of(function, call)->stays_in_mode ? OP_MM_JALS : 0;
}

/* Under --relax, GNU ld shortens a nop or a move in the slot of a jal, and corrects only the branches that have
 * relocations.  hilo's have none, so the slot gets an equivalent instruction that ld leaves alone. */
static void prevent_relaxation(mach_insn *slot)
{
    if (slot->op == OP_MM_NOP || slot->op == OP_MM_MOVE)
        *slot = (mach_insn){.op = OP_MM_ORI,
                            .flags = slot->flags,
                            .def = slot->def,
                            .uses = {slot->uses[0]},
                            .location = slot->location};
}

/* Replaces the last of `count` instructions, which leaves one fewer. */
static void move_to_slot(mach_insn *code, uint32_t filler, uint32_t count)
{
    code[count - 1] = code[filler];
    memmove(&code[filler], &code[filler + 1], (count - 1 - filler) * sizeof *code);
}

/* The transfer and its nop are the last two of `count` instructions.  Returns the new count. */
static uint32_t fill(const mach_function *function, mach_insn *code, uint32_t floor, uint32_t count)
{
    uint32_t transfer = count - 2;
    bool is_mips16 = compress_is_mips16(function);
    unsigned short_form = is_mips16 ? code[transfer].op : short_slot_form(function, &code[transfer]);
    uint32_t filler = find_filler(function, code, floor, transfer, is_mips16 ? SHORT : LONG | (short_form ? SHORT : 0));
    if (filler == NONE && !short_form)
        filler = find_filler(function, code, floor, transfer, SHORT);
    if (filler != NONE) {
        move_to_slot(code, filler, count--);
        transfer--;
    } else if (compact_form(code[transfer].op)) {
        code[transfer].op = (uint16_t)compact_form(code[transfer].op);
        return count - 1;
    }
    if (!short_form)
        compress_widen(&code[transfer + 1]);
    else if (isa_size(code[transfer + 1].op) == SHORT)
        code[transfer].op = (uint16_t)short_form;
    if (code[transfer].op == OP_MM_JAL)
        prevent_relaxation(&code[transfer + 1]);
    return count;
}

void compress_fill_slots(mach_function *function)
{
    insn_vector *code = &function->code.insns;
    uint32_t kept = 0, floor = 0;
    for (uint32_t i = 0; i < code->count; i++) {
        bool is_open = has_open_slot(&code->items[i]);
        code->items[kept++] = code->items[i];
        if (!mach_row_has(&code->items[i], ISA_DELAY_SLOT))
            continue;
        code->items[kept++] = code->items[++i];
        floor = kept = is_open ? fill(function, code->items, floor, kept) : kept;
    }
    code->count = kept;
}

bool compress_sink_pool_loads(mach_function *function)
{
    insn_vector *code = &function->code.insns;
    uint32_t count = code->count, kept = 0, floor = 0, offset = 0;
    for (uint32_t i = 0; i < count; i++) {
        const mach_insn *insn = &code->items[kept++];
        code->items[kept - 1] = code->items[i];
        offset += compress_size_at(function, insn, offset);
        if (kept < 2 || !mach_row_has(insn - 1, ISA_DELAY_SLOT))
            continue;
        /* The call will start one instruction earlier, 8 bytes before here. */
        bool is_open =
            insn[-1].op == OP_M16_JAL && insn->op == OP_M16_NOP && compress_may_load_after(function, offset - 8);
        uint32_t filler = is_open ? find_filler(function, code->items, floor, kept - 2, POOL_LOAD) : NONE;
        if (filler != NONE) {
            code->items[filler].flags |= MACH_IN_SLOT;
            move_to_slot(code->items, filler, kept--);
            offset -= SHORT;
        }
        floor = kept;
    }
    code->count = kept;
    return kept < count;
}
