/* Register renaming, which removes false dependences before a region is scheduled.
 *
 * Each value that is both defined and last used within the region moves to the least recently used free register. */
#include "late/schedule/schedule.h"

/* A register is better not taken if it is written again within this many instructions. */
enum { REUSE_DISTANCE = 8 };

typedef struct renamer {
    mach_insn *insns;
    mach_effects *effects;
    unsigned count;
    register_set busy[REGION_LIMIT]; /* what each instruction writes, or leaves live */
    uint8_t last_use[FIRST_VIRTUAL]; /* one more than the index of the last instruction that touches each register */
    register_set used;               /* those for which that holds */
    register_set live_out;
} renamer;

/* The last instruction to touch the value that the one at `index` defines, or NONE if it outlives the region. */
static uint32_t find_end(const renamer *self, unsigned index)
{
    mach_register reg = self->insns[index].def;
    uint32_t end = index;
    for (unsigned i = index + 1; i < self->count; i++) {
        if (!(self->busy[i - 1] & BIT(reg)))
            return end;
        if (self->effects[i].reads & BIT(reg))
            end = i;
        if ((self->effects[i].writes & BIT(reg)) && !(self->insns[i].flags & MACH_TIED))
            return end;
    }
    return self->live_out & BIT(reg) ? NONE : end;
}

static mach_register least_recently_used(const renamer *self, register_set choices)
{
    if (choices & ~self->used)
        return trailing_zeros(choices & ~self->used);
    mach_register best = trailing_zeros(choices);
    FOR_EACH_BIT (reg, choices)
        if (self->last_use[reg] < self->last_use[best])
            best = (mach_register)reg;
    return best;
}

static void replace(register_set *set, mach_register from, mach_register to)
{
    if (*set & BIT(from))
        *set ^= BIT(from) | BIT(to);
}

static void move_value(renamer *self, unsigned start, unsigned end, mach_register to)
{
    mach_register from = self->insns[start].def;
    for (unsigned i = start; i <= end; i++) {
        mach_insn *insn = &self->insns[i];
        if (i > start) {
            late_replace_uses(insn, from, to);
            replace(&self->effects[i].reads, from, to);
        }
        bool defines = insn->def == from && (i == start || (insn->flags & MACH_TIED));
        if (defines) {
            insn->def = to;
            replace(&self->effects[i].writes, from, to);
        }
        if (defines || i < end)
            replace(&self->busy[i], from, to);
    }
}

static void rename_value(renamer *self, unsigned index, register_set pool)
{
    const mach_insn *insn = &self->insns[index];
    uint32_t end = find_end(self, index);
    if (end == NONE)
        return;
    register_set taken = self->effects[index].reads, wanted_soon = 0;
    for (unsigned i = index; i <= end; i++)
        taken |= self->busy[i];
    for (unsigned i = end + 1; i < MIN(self->count, end + REUSE_DISTANCE); i++)
        wanted_soon |= self->effects[i].writes;
    register_set choices = pool & ~taken & late_bank(insn->def);
    choices = choices & ~wanted_soon ? choices & ~wanted_soon : choices;
    mach_register best = least_recently_used(self, choices | BIT(insn->def));
    if (best != insn->def)
        move_value(self, index, end, best);
}

void late_rename(mach_function *function, mach_insn *insns, mach_effects *effects, unsigned count, register_set live)
{
    renamer self;
    self.insns = insns;
    self.effects = effects;
    self.count = count;
    self.used = 0;
    self.live_out = live;
    for (unsigned i = count; i--;) {
        self.busy[i] = live | effects[i].writes;
        live = late_live_before(live, effects[i]);
    }
    register_set pool = late_spare_registers(function) | BIT(REG_AT);
    for (unsigned i = 0; i < count; i++) {
        const mach_insn *insn = &insns[i];
        if ((pool & self.used & BIT(insn->def)) && !(insn->flags & MACH_TIED))
            rename_value(&self, i, pool);
        function->written |= mach_operand_writes(insn);
        self.used |= effects[i].reads | effects[i].writes;
        FOR_EACH_BIT (reg, effects[i].reads | effects[i].writes)
            self.last_use[reg] = (uint8_t)(i + 1);
    }
}
