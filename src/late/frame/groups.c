/* Saving the general registers with one instruction: swm and lwm in microMIPS, save and restore in MIPS16. */
#include "late/frame/frame.h"

#include "mach/compressed.h"

enum { ARGUMENT_COUNT = 4, REACH = 16 };

/* Each takes a run of the callee-saved registers, in which $fp follows $s7.  MIPS16's starts at $s2. */
register_set late_group_saves(const mach_function *function, register_set saved)
{
    enum { REG_S2 = REG_S0 + 2, REG_S7 = REG_S0 + 7 };
    bool is_mips16 = function->target->encoding == ENCODING_MIPS16;
    register_set general = saved & GENERAL_REGISTERS, run = general & ~BIT(REG_RA);
    unsigned last = run & BIT(REG_FP) ? REG_S7 : 63 - leading_zeros(run | 1);
    register_set group = general | (low_mask(last + 1) & ~low_mask(is_mips16 ? REG_S2 : REG_S0));
    bool is_wasteful = count_ones(general) < 2 || count_ones(group) > 2 * count_ones(general);
    if (function->frame.interrupt.is_handler || function->frame.returns_to_handler ||
        (group & function->target->fixed_registers) || (general & function->target->call_saved_registers) ||
        (is_wasteful && !is_mips16))
        return 0;
    return group;
}

static int32_t home_of(mach_register argument)
{
    return 4 * (int32_t)(argument - REG_A0);
}

static mach_slot *slot_of(const mach_function *function, const mach_insn *insn)
{
    bool has_slot = mach_reference_kind(insn->reference) == REFERS_TO_SLOT;
    return has_slot ? &function->slots.items[mach_reference_index(insn->reference)] : NULL;
}

/* Whether a store of an argument goes to its home, or to a spill slot that may be put there. */
static bool can_go_home(const mach_function *function, const mach_insn *store)
{
    const mach_slot *own = slot_of(function, store);
    if (own->kind == SLOT_INCOMING)
        return own->offset + store->immediate == home_of(store->uses[0]);
    return own->kind == SLOT_SPILL && own->size == 4;
}

/* Finds, by argument, the store that the entry makes before it has changed the register or touched the slot. */
static register_set find_opening_stores(const mach_function *function, mach_insn *stores[ARGUMENT_COUNT])
{
    register_set intact = function->parameters & low_mask(ARGUMENT_COUNT) << REG_A0, found = 0;
    uint32_t touched[REACH], touched_count = 0;
    const mach_block *entry = late_block(function, 0);
    for (mach_insn *insn = entry->insns; insn < entry->insns + MIN(entry->count, REACH); insn++) {
        bool is_first = slot_of(function, insn);
        for (uint32_t i = 0; is_first && i < touched_count; i++)
            is_first = touched[i] != insn->reference || slot_of(function, insn)->kind == SLOT_INCOMING;
        if (is_first && insn->op == OP_SW && (intact & ~found & BIT(insn->uses[0])) && can_go_home(function, insn)) {
            stores[insn->uses[0] - REG_A0] = insn;
            found |= BIT(insn->uses[0]);
        }
        touched[touched_count++] = insn->reference;
        intact &= ~mach_effects_of(function, insn).writes;
    }
    return found;
}

/* The homes that hold variable arguments or a structure must be stored as they were. */
static bool are_homes_free(const mach_function *function, mach_insn *const stores[ARGUMENT_COUNT])
{
    int32_t first_taken = home_of(REG_A0 + ARGUMENT_COUNT);
    FOR_EACH (const mach_slot, slot, function->slots)
        first_taken = slot->kind == SLOT_INCOMING ? MIN(first_taken, slot->offset) : first_taken;
    for (unsigned i = 0; i < ARGUMENT_COUNT; i++)
        if (stores[i] && slot_of(function, stores[i])->kind == SLOT_SPILL && home_of(REG_A0 + i) >= first_taken)
            return false;
    return true;
}

/* The long form of save takes the room of one store, so it pays for two. */
mach_register late_home_arguments(mach_function *function)
{
    mach_insn *stores[ARGUMENT_COUNT] = {0};
    mach_block *entry = late_block(function, 0);
    if (!function->optimises_size || !function->frame.has_argument_homes || function->frame.moves_stack ||
        entry->framing != FRAME_OPENS_HERE)
        return REG_ZERO;
    register_set homed = find_opening_stores(function, stores);
    if (count_ones(homed) < 2 || !are_homes_free(function, stores))
        return REG_ZERO;
    FOR_EACH_BIT (reg, homed) {
        mach_insn *store = stores[reg - REG_A0];
        mach_slot *slot = slot_of(function, store);
        slot->offset = slot->kind == SLOT_SPILL ? home_of((mach_register)reg) : slot->offset;
        slot->kind = SLOT_INCOMING;
        store->op = OP_NOP;
    }
    for (uint32_t i = MIN(entry->count, REACH); i--;)
        if (entry->insns[i].op == OP_NOP && entry->insns[i].reference)
            late_remove(entry, i);
    return 63 - leading_zeros(homed);
}

/* MIPS16's instructions take the first step of the frame as well. */
void late_put_group(late_writer *writer, const frame_layout *layout, bool saves)
{
    bool steps = writer->function->target->encoding == ENCODING_MIPS16;
    mach_insn group =
        mach_group(saves ? MACH_SAVE : MACH_RESTORE, layout->grouped,
                   (uint32_t)(layout->first_step + layout->general_top), steps ? (uint32_t)layout->first_step : 0);
    group.flags = saves || steps ? MACH_FRAME : 0;
    group.uses[1] = saves ? layout->last_homed : REG_ZERO;
    group.location = writer->location;
    late_put_insn(writer, &group);
}
