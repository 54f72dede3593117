/* Finds scratch registers for the translation of one instruction to MIPS16, and tracks which of them still hold a copy
 * of another register.  scratch.h explains the scheme. */
#include "compress/scratch.h"

/* $at, $t0 to $t7 and $t9 */
static const register_set keepers = 0x0200ff02;

void scratch_forget(confiner *self, register_set changed)
{
    self->mirrors &= ~changed;
    FOR_EACH_BIT (reg, self->mirrors)
        if (changed & BIT(self->originals[reg]))
            self->mirrors &= ~BIT(reg);
}

mach_insn *scratch_put(confiner *self, mach_insn insn)
{
    if (!mach_is_pseudo(&insn) && (isa_rows[insn.op].form & ISA_EXTENDABLE) && !compress_fits(&insn))
        insn.op++;
    if (!mach_is_pseudo(&insn) && (isa_rows[insn.op].operands[0] & ISA_READ) &&
        (isa_rows[insn.op].operands[0] & ISA_WRITTEN))
        insn.flags |= MACH_TIED;
    insn.location = self->writer.location;
    self->writer.function->written |= mach_operand_writes(&insn) & ~BIT(REG_SP) & ~BIT(REG_GP);
    scratch_forget(self, mach_operand_writes(&insn));
    return late_put_insn(&self->writer, &insn);
}

static bool mirrors(const confiner *self, mach_register reg, mach_register original)
{
    return (self->mirrors & BIT(reg)) && self->originals[reg] == original;
}

static void put_move(confiner *self, mach_register def, mach_register source)
{
    bool is_inward = mach_is_compact(def);
    scratch_put(self, (mach_insn){.op = is_inward ? OP_M16_MOVE_FROM : OP_M16_MOVE_TO, .def = def, .uses = {source}});
    /* A copy of $gp that came by way of $at is read under that name. */
    if (is_inward ? mach_is_compact(source) : def == REG_GP && mirrors(self, source, REG_AT))
        return;
    self->mirrors |= BIT(is_inward ? def : source);
    self->originals[is_inward ? def : source] = (uint8_t)(is_inward ? source : def);
}

void scratch_move(confiner *self, mach_register def, mach_register source)
{
    if (def != source && !mirrors(self, def, source))
        put_move(self, def, mach_is_compact(def) ? source : scratch_source(self, source));
}

static mach_register take_best(confiner *self, register_set free)
{
    mach_register reg = trailing_zeros(free & ~self->mirrors ? free & ~self->mirrors : free);
    self->taken |= BIT(reg);
    return reg;
}

/* `taken` has the instruction's own operands, so none of those is lent. */
static mach_register borrow(confiner *self)
{
    const mach_function *function = self->writer.function;
    register_set fixed = function->target->fixed_registers;
    register_set free = keepers & ~(self->before | self->after | self->taken | fixed | function->callee_saved);
    register_set lendable = scratch_lendable(function) & ~self->taken;
    if (!free || !lendable || self->loan_count == MOST_LOANS)
        guard_refuse(function->arena->guard, "too few registers are left for MIPS16 code");
    mach_register lent = take_best(self, lendable), keeper = take_best(self, free);
    self->loans[self->loan_count].lent = lent;
    self->loans[self->loan_count++].keeper = keeper;
    put_move(self, keeper, lent);
    return lent;
}

mach_register scratch_take(confiner *self)
{
    register_set free = self->usable & ~(self->before | self->taken);
    return free ? take_best(self, free) : borrow(self);
}

mach_register scratch_take_copy(confiner *self, mach_register reg, mach_register kept)
{
    FOR_EACH_BIT (copy, self->usable & ~self->after & ~BIT(kept) & (self->mirrors | BIT(reg))) {
        if ((mach_register)copy == reg || (self->originals[copy] == reg && !(self->taken & BIT(copy)))) {
            self->taken |= BIT(copy);
            return (mach_register)copy;
        }
    }
    return scratch_take(self);
}

mach_register scratch_source(confiner *self, mach_register reg)
{
    if (mach_is_compact(reg))
        return reg;
    FOR_EACH_BIT (mirror, self->mirrors) {
        if (self->originals[mirror] == reg) {
            self->taken |= BIT(mirror);
            return (mach_register)mirror;
        }
    }
    mach_register spare = scratch_take(self);
    put_move(self, spare, reg);
    return spare;
}

mach_register scratch_result(confiner *self, mach_register def)
{
    if (mach_is_compact(def))
        return def;
    if (self->loan_count)
        return self->loans[0].lent;
    register_set free = self->usable & ~self->after;
    return free ? take_best(self, free) : borrow(self);
}

void scratch_release(confiner *self)
{
    while (self->loan_count) {
        self->loan_count--;
        put_move(self, self->loans[self->loan_count].lent, self->loans[self->loan_count].keeper);
    }
}
