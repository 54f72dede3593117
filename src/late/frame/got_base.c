/* Keeps the address of the GOT in a callee-saved register, where that is cheaper than reloading $gp after calls.
 *
 * On o32 a call may lose $gp.  Only a call that can go through a lazy-binding stub needs the value in $gp itself. Loads
 * from the GOT may use any register as their base, and so may the calls of functions that this module defines, which
 * are most of the calls in C++.  This runs once the reloads are in place.  It turns each into a copy, and drops those
 * that served only such loads. */
#include "late/state.h"

typedef struct holder {
    mach_function *function;
    mach_register reg;
    bool *needs_gp; /* by block: on entry, something other than an operand will read $gp before it is written */
} holder;

static bool is_reload(const mach_function *function, const mach_insn *insn)
{
    return insn->def == REG_GP && insn->reference == function->late->gp_slot;
}

static bool is_needed_after(const holder *self, const mach_block *block)
{
    bool is_needed = false;
    for (uint32_t i = 0; i < block->exit_count; i++)
        is_needed |= self->needs_gp[block->exits[i].to];
    return is_needed;
}

static bool is_needed_before(const holder *self, const mach_insn *insn, bool is_needed)
{
    if (!mach_site_of(self->function, insn))
        return is_needed && insn->def != REG_GP;
    return late_live_before(is_needed ? BIT(REG_GP) : 0, mach_effects_of(self->function, insn)) & BIT(REG_GP);
}

/* Returns false if it does not settle in a few sweeps. */
static bool find_needs(const holder *self)
{
    enum { MOST_SWEEPS = 8 };
    const index_vector *order = &self->function->late->order;
    bool has_grown = true;
    for (unsigned sweep = 0; has_grown && sweep < MOST_SWEEPS; sweep++) {
        has_grown = false;
        for (uint32_t position = order->count; position--;) {
            uint32_t number = order->items[position];
            const mach_block *block = late_block(self->function, number);
            if (self->needs_gp[number])
                continue;
            bool is_needed = is_needed_after(self, block);
            for (uint32_t i = block->count; i--;)
                is_needed = is_needed_before(self, &block->insns[i], is_needed);
            has_grown |= self->needs_gp[number] = is_needed;
        }
    }
    return !has_grown;
}

/* The reloads that go must make up for saving and restoring the register.  The code never grows. */
static bool pays(const holder *self)
{
    const mach_function *function = self->function;
    float save_size = function->target->encoding == ENCODING_MICROMIPS ? 0.25F : 1; /* one swm saves many */
    float words = 0, cycles = 0;
    FOR_EACH (const uint32_t, number, function->late->order) {
        const mach_block *block = late_block(function, *number);
        if (block->framing == FRAME_IS_ABSENT)
            continue;
        float transfers = (float)((block->framing == FRAME_OPENS_HERE) +
                                  (late_ends_in(block, MACH_RETURN) || late_ends_in(block, MACH_TAIL_CALL)));
        words -= transfers * save_size;
        cycles -= transfers * block->frequency;
        bool is_needed = is_needed_after(self, block);
        for (uint32_t i = block->count; i--;) {
            const mach_insn *insn = &block->insns[i];
            if (insn->def == REG_GP && !is_reload(function, insn))
                return false;
            /* A copy is quicker than a load, whose result the next load has to wait for. */
            if (is_reload(function, insn)) {
                words += is_needed ? 0.0F : 1.0F;
                cycles += block->frequency * (is_needed ? 0.5F : 1.5F);
            }
            is_needed = is_needed_before(self, insn, is_needed);
        }
    }
    return words >= 0 && words + cycles / function->late->word_price > 0;
}

static void rewrite(const holder *self, mach_block *block)
{
    mach_function *function = self->function;
    bool is_needed = is_needed_after(self, block);
    uint32_t start = block->count;
    for (uint32_t i = block->count; i--;) {
        mach_insn insn = block->insns[i];
        bool is_idle = is_reload(function, &insn) && !is_needed;
        is_needed = is_needed_before(self, &insn, is_needed);
        if (is_reload(function, &insn))
            insn = (mach_insn){.op = MACH_COPY, .def = REG_GP, .uses = {self->reg}, .location = insn.location};
        if (!is_idle)
            block->insns[--start] = insn;
    }
    block->insns += start;
    block->count -= start;
    function->late->is_flow_untidy |= !block->count;

    bool is_intact = block->framing == FRAME_OPENS_HERE;
    FOR_EACH_INSN (insn, block) {
        is_intact &= !mach_site_of(function, insn);
        if (!is_intact)
            late_replace_uses(insn, REG_GP, self->reg);
    }
    if (block->framing == FRAME_OPENS_HERE)
        late_insert(function, block, 0, &(mach_insn){.op = MACH_COPY, .def = self->reg, .uses = {REG_GP}}, 1);
    else
        block->live_in |= BIT(self->reg);
}

void late_hold_got_base(mach_function *function)
{
    late_state *state = function->late;
    register_set unused = function->callee_saved & function->allocatable & GENERAL_REGISTERS & ~BIT(REG_RA) &
                          ~state->read & ~state->written;
    if (!state->gp_slot || !unused || !function->level || function->target->encoding == ENCODING_MIPS16 ||
        function->instruments.profiler || state->has_assembly)
        return;
    holder self = {function, trailing_zeros(unused), NEW_ARRAY(function->arena, bool, function->blocks.count)};
    if (!find_needs(&self) || !pays(&self))
        return;
    FOR_EACH (const uint32_t, number, state->order) {
        mach_block *block = late_block(function, *number);
        if (block->framing != FRAME_IS_ABSENT)
            rewrite(&self, block);
    }
    state->gp_slot = 0;
    state->written |= BIT(self.reg);
}
