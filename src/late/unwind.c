/* See unwind.h. */
#include "late/unwind.h"

#include "mach/compressed.h"

static void note_group(unwinder *self, const mach_insn *group)
{
    unwind_state *state = &self->current;
    register_set registers = mach_grouped_registers(group);
    state->offset += (int32_t)mach_group_step(group);
    state->saved |= registers;
    int32_t place = (int32_t)(mach_group_top(group) - 4 * count_ones(registers)) - state->offset;
    FOR_EACH_BIT (reg, registers) {
        self->places[reg] = place;
        place += 4;
    }
}

void late_unwind_step(unwinder *self, const mach_insn *insn)
{
    unwind_state *state = &self->current;
    if (insn->op == MACH_COPY) {
        state->base = insn->def;
    } else if (insn->op == MACH_SAVE) {
        note_group(self, insn);
    } else if (insn->def == REG_SP) {
        state->offset -= insn->op == MACH_RESTORE ? (int32_t)mach_group_step(insn) : insn->immediate;
        /* A saved register's slot holds its value until the frame is gone, whenever it is restored. */
        if (!state->offset)
            state->saved = 0;
    } else {
        /* MIPS16 stores most registers through another, and names them last. */
        mach_register reg = insn->uses[2] ? insn->uses[2] : insn->uses[0];
        state->saved |= BIT(reg);
        self->places[reg] = insn->immediate - state->offset;
    }
}

unwinder *late_start_unwinding(mach_function *function)
{
    unwinder *self = NEW(function->arena, unwinder);
    self->entries = NEW_ARRAY(function->arena, unwind_state, function->blocks.count);
    self->entries[0] = self->described = (unwind_state){REG_SP, 0, 0};
    uint32_t *pending = NEW_UNSET(function->arena, uint32_t, function->blocks.count), count = 0;
    pending[count++] = 0;
    while (count) {
        uint32_t number = pending[--count];
        const mach_block *block = late_block(function, number);
        self->current = self->entries[number];
        FOR_EACH_INSN (insn, block)
            if (insn->flags & MACH_FRAME)
                late_unwind_step(self, insn);
        for (uint32_t i = 0; i < block->exit_count; i++) {
            if (self->entries[block->exits[i].to].base == REG_ZERO) {
                self->entries[block->exits[i].to] = self->current;
                pending[count++] = block->exits[i].to;
            }
        }
    }
    return self;
}

void late_follow_marker(unwinder *self, const mach_insn *insn)
{
    if (insn->op == MACH_CFA)
        self->described = (unwind_state){insn->uses[0], insn->immediate, self->described.saved};
    else if (insn->op == MACH_SAVED)
        self->described.saved |= BIT(insn->uses[0]);
    else if (insn->op == MACH_RESTORED)
        self->described.saved &= ~BIT(insn->uses[0]);
}

void late_describe_frame(unwinder *self, late_writer *writer)
{
    unwind_state now = self->current, before = self->described;
    if (now.base == REG_ZERO)
        return;
    if (now.base != before.base || now.offset != before.offset)
        late_put(writer, MACH_CFA, REG_ZERO, now.base, REG_ZERO, now.offset);
    FOR_EACH_BIT (reg, now.saved & ~before.saved)
        late_put(writer, MACH_SAVED, REG_ZERO, (mach_register)reg, REG_ZERO, self->places[reg]);
    FOR_EACH_BIT (reg, before.saved & ~now.saved)
        late_put(writer, MACH_RESTORED, REG_ZERO, (mach_register)reg, REG_ZERO, 0);
    self->described = now;
}
