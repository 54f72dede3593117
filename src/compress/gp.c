/* Avoids reloading $gp in MIPS16 code.
 *
 * MIPS16 cannot use $gp as a base, so each access to the GOT must first copy it to another register.  Loading its saved
 * value from the frame takes no more room than that copy.  So if the frame holds $gp, GOT accesses load it from there,
 * and $gp itself is reloaded only for instructions that need it in that register. */
#include "compress/state.h"

static bool is_gp_save(const mach_insn *insn)
{
    return insn->op == OP_SW && insn->uses[0] == REG_GP && (insn->flags & MACH_STACK) && insn->uses[1] != REG_AT;
}

static const mach_insn *find_gp_save(const mach_function *function)
{
    FOR_EACH (uint32_t, number, function->late->order) {
        const mach_block *block = late_block(function, *number);
        FOR_EACH_INSN (insn, block)
            if (block->framing == FRAME_OPENS_HERE && is_gp_save(insn))
                return insn;
    }
    return NULL;
}

static bool is_reload(const mach_insn *insn)
{
    return insn->op == OP_LW && insn->def == REG_GP && (insn->flags & MACH_STACK);
}

/* The value passes through $at, which costs nothing once it is confined. */
static void redirect_accesses(mach_function *function, mach_block *block, mach_insn load)
{
    const register_set *live = late_live_within(function, block);
    late_writer writer = late_begin(function);
    bool is_intact = block->framing == FRAME_OPENS_HERE, is_loaded = false;
    FOR_EACH_INSN (insn, block) {
        register_set writes = mach_effects_of(function, insn).writes;
        bool reads = !mach_is_pseudo(insn) && (mach_operand_reads(insn) & BIT(REG_GP)) && !is_intact;
        if ((reads || is_reload(insn)) && !(live[insn - block->insns] & BIT(REG_AT))) {
            load.location = insn->location;
            if (!is_loaded)
                late_put_insn(&writer, &load);
            is_loaded = true;
            if (is_reload(insn))
                *insn = (mach_insn){.op = MACH_COPY, .def = REG_GP, .uses = {REG_AT}, .location = insn->location};
            for (unsigned i = 0; i < MACH_USES; i++)
                insn->uses[i] = insn->uses[i] == REG_GP ? REG_AT : insn->uses[i];
        }
        is_intact &= !(writes & BIT(REG_GP));
        is_loaded &= !(writes & BIT(REG_AT));
        late_put_insn(&writer, insn);
    }
    late_commit(&writer, block);
}

void compress_spare_gp(mach_function *function)
{
    const mach_insn *save = function->late->gp_slot && function->level ? find_gp_save(function) : NULL;
    if (!save)
        return;
    mach_insn load = {
        .op = OP_LW, .flags = MACH_STACK, .def = REG_AT, .uses = {save->uses[1]}, .immediate = save->immediate};
    late_survey(function);
    late_find_liveness(function);
    FOR_EACH (uint32_t, number, function->late->order)
        if (late_block(function, *number)->framing != FRAME_IS_ABSENT)
            redirect_accesses(function, late_block(function, *number), load);
    late_find_liveness(function);
    FOR_EACH (uint32_t, number, function->late->order)
        compress_drop_idle_writes(function, late_block(function, *number));
}

static register_set needed_by(const mach_function *function, const mach_insn *insn, mach_effects effects)
{
    /* A callee that is known to be MIPS16 code has no use for $t9. */
    bool skips_t9 = insn->op == MACH_CALL && insn->uses[0] && mach_site_of(function, insn)->stays_in_mode;
    return effects.reads & ~(skips_t9 ? BIT(REG_T9) : 0);
}

void compress_drop_idle_writes(const mach_function *function, mach_block *block)
{
    register_set live = late_live_out(function, block), droppable = BIT(REG_GP) | BIT(REG_T9) | BIT(REG_AT);
    uint32_t start = block->count;
    for (uint32_t i = block->count; i--;) {
        const mach_insn *insn = &block->insns[i];
        bool is_plain = insn->op == OP_M16_MOVE_TO || (insn->op == MACH_COPY && insn->def == REG_GP) ||
                        (insn->op == OP_LW && (insn->flags & MACH_STACK));
        if (is_plain && (BIT(insn->def) & droppable & ~live))
            continue;
        mach_effects effects = mach_effects_of(function, insn);
        /* A slot reads before its call writes. */
        droppable &= insn->flags & MACH_IN_SLOT ? ~effects.reads : droppable;
        live = (live & ~effects.writes) | needed_by(function, insn, effects);
        block->insns[--start] = *insn;
    }
    if (start) {
        block->insns += start;
        block->count -= start;
    }
}
