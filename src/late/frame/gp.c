/* Setting up and keeping $gp.
 *
 * On o32 a call may lose $gp, so it is saved in the frame and reloaded where it is live.  Its set-up must open the
 * function, and is left to late_finish.  On n32 and n64 it is callee-saved, and its set-up is ordinary code. */
#include "late/state.h"

static void put_pair(late_writer *writer, mach_register def, mach_modifier high, mach_modifier low, int32_t addend)
{
    late_modify(late_put(writer, OP_LUI, def, REG_ZERO, REG_ZERO, addend), high, 0);
    late_modify(late_put(writer, late_pointer_op(writer->function, OP_ADDIU, OP_DADDIU), def, def, REG_ZERO, addend),
                low, 0);
}

void late_put_gp_entry(late_writer *writer)
{
    const mach_function *function = writer->function;
    if (function->target->abi->preserves_gp || !function->code.needs_gp || function->gp_source == GP_INHERITED)
        return;
    if (function->target->pic) {
        /* _gp_disp counts from the lui, and $t9 from the start of any nops before that. */
        int32_t skipped =
            (int32_t)function->instruments.entry_nops * (function->target->encoding == ENCODING_STANDARD ? 4 : 2);
        put_pair(writer, REG_GP, MOD_GP_DISP_HI, MOD_GP_DISP_LO, skipped);
        late_put(writer, OP_ADDU, REG_GP, REG_GP, REG_T9, 0);
    } else {
        put_pair(writer, REG_GP, MOD_LOCAL_GP_HI, MOD_LOCAL_GP_LO, 0);
    }
}

void late_put_gp_derivation(late_writer *writer, const mach_insn *insn)
{
    const mach_function *function = writer->function;
    if (!function->target->pic) {
        put_pair(writer, insn->def, MOD_LOCAL_GP_HI, MOD_LOCAL_GP_LO, 0);
        return;
    }
    put_pair(writer, REG_AT, MOD_GP_OFFSET_HI, MOD_GP_OFFSET_LO, 0);
    late_put(writer, late_pointer_op(function, OP_ADDU, OP_DADDU), insn->def, REG_AT, insn->uses[0], 0);
}

/* A register that can stand in for $gp throughout, which saves saving it; or $gp itself. */
static mach_register choose_gp(const mach_function *function)
{
    const late_state *state = function->late;
    register_set unused = late_volatile_registers(function) & ~state->read & ~state->written;
    if (!function->level || state->passes_gp || (state->written & BIT(REG_GP)) || !unused)
        return REG_GP;
    return unused & BIT(REG_T9) ? REG_T9 : trailing_zeros(unused);
}

static void derive_gp(mach_function *function)
{
    mach_register gp = choose_gp(function);
    for (uint32_t i = 0; gp != REG_GP && i < function->late->order.count; i++) {
        mach_block *block = late_block(function, function->late->order.items[i]);
        block->live_in |= block->live_in & BIT(REG_GP) ? BIT(gp) : 0;
        FOR_EACH_INSN (insn, block)
            late_replace_uses(insn, REG_GP, gp);
    }
    function->code.needs_gp = function->target->pic;
    mach_insn derivation = {.op = MACH_DERIVE_GP, .def = gp, .uses = {function->code.needs_gp ? REG_T9 : REG_ZERO}};
    late_insert(function, late_block(function, 0), 0, &derivation, 1);
    function->late->written |= BIT(gp);
}

static bool loses_gp(const mach_function *function, const mach_insn *insn)
{
    return (insn->op == MACH_CALL || insn->op == MACH_PROFILE) && !mach_site_of(function, insn)->keeps_gp;
}

static mach_insn gp_reload(mach_function *function, uint32_t location)
{
    late_state *state = function->late;
    if (!state->gp_slot)
        state->gp_slot = mach_add_slot(function, (mach_slot){.kind = SLOT_SPILL, .alignment = 4, .size = 4});
    return (mach_insn){.op = OP_LW, .def = REG_GP, .uses = {REG_SP}, .reference = state->gp_slot, .location = location};
}

static bool is_gp_live(const mach_function *function, register_set live)
{
    return !function->level || (live & BIT(REG_GP));
}

/* Reloads $gp before the first use after each call that loses it.  Returns whether it is still lost at the end. */
static bool reload_before_uses(mach_function *function, mach_block *block, bool is_lost)
{
    uint32_t first = 0;
    while (!is_lost && first < block->count)
        is_lost = loses_gp(function, &block->insns[first++]);
    if (!is_lost)
        return false;

    late_writer writer = late_begin(function);
    for (uint32_t i = 0; i < block->count; i++) {
        const mach_insn *insn = &block->insns[i];
        if (i >= first && is_lost && (mach_effects_of(function, insn).reads & BIT(REG_GP))) {
            mach_insn reload = gp_reload(function, insn->location);
            late_put_insn(&writer, &reload);
            is_lost = false;
        }
        late_put_insn(&writer, insn);
        is_lost |= loses_gp(function, insn);
    }
    if (writer.out->count > block->count)
        late_commit(&writer, block);
    return is_lost;
}

/* Whether the reload for a block that loses $gp is better left to its successors.  After a call that may unwind, or
 * assembly with labels, there is no other place. */
static bool defers_reload(const mach_function *function, const mach_block *block)
{
    if (!late_ends_in_branch(block))
        return block->exit_count > 1 && !late_ends_in(block, MACH_JUMP_REGISTER);
    const mach_block *taken = late_successor(function, block, 0), *other = late_successor(function, block, 1);
    if (is_gp_live(function, taken->live_in) == is_gp_live(function, other->live_in))
        return false;
    const mach_block *user = is_gp_live(function, taken->live_in) ? taken : other;
    return user->entry_count == 1 && user->frequency < block->frequency;
}

static void keep_gp_across_calls(mach_function *function)
{
    /* A block that is entered with $gp lost has been marked by then, or is a landing pad or a label of assembly. */
    bool *starts_lost = NEW_ARRAY(function->arena, bool, function->blocks.count);
    FOR_EACH (uint32_t, number, function->late->order) {
        const mach_block *block = late_block(function, *number);
        if (block->exit_count > 1 && (late_ends_in(block, MACH_CALL) || late_ends_in(block, MACH_ASSEMBLY)))
            for (uint32_t i = 0; i < block->exit_count; i++)
                starts_lost[block->exits[i].to] = true;
    }
    FOR_EACH (uint32_t, number, function->late->order) {
        mach_block *block = late_block(function, *number);
        if (!reload_before_uses(function, block, starts_lost[*number]) || !block->exit_count ||
            !is_gp_live(function, late_live_out(function, block)))
            continue;
        if (defers_reload(function, block)) {
            for (uint32_t i = 0; i < block->exit_count; i++)
                starts_lost[block->exits[i].to] |= is_gp_live(function, late_successor(function, block, i)->live_in);
        } else {
            mach_insn reload = gp_reload(function, block->count ? late_last(block)->location : 0);
            late_insert(function, block, block->count - !late_runs_on(block), &reload, 1);
        }
    }
}

/* The unwinder does not restore $gp on o32, even after a call that would have kept it. */
static bool may_lose_gp(const mach_function *function)
{
    FOR_EACH (const uint32_t, number, function->late->order)
        if (late_block(function, *number)->landing_pad != NONE)
            return true;
    return function->late->written & BIT(REG_GP);
}

void late_provide_gp(mach_function *function)
{
    const target *target = function->target;
    late_state *state = function->late;
    if (!target->abicalls || function->frame.is_naked)
        return;
    bool is_read = state->read & BIT(REG_GP);
    if (is_read && function->frame.interrupt.is_handler)
        guard_fail(function->arena->guard, "error: an interrupt handler that uses $gp needs -mno-abicalls");
    function->code.needs_gp = is_read;
    if (target->abi->preserves_gp) {
        if (is_read && function->gp_source == GP_FROM_T9)
            derive_gp(function);
        return;
    }
    if ((is_read || late_returns_gp(function)) && may_lose_gp(function))
        keep_gp_across_calls(function);
}
