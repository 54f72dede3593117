/* The verifier of the machine form.  It checks that blocks end as their exits require, that operands agree with the
 * instruction table, and, before register allocation, that each virtual register has one definition which dominates its
 * uses. */
#include "mach/verify.h"

#include "mach/effects.h"

typedef struct definition {
    uint32_t block; /* NONE until one is seen */
    uint32_t step;  /* 0 for a phi, else one more than the instruction's index */
} definition;

typedef struct verifier {
    const mach_function *function;
    mach_stage stage;
    definition *definitions;
} verifier;

static bool is_general(const mach_function *function, mach_register reg)
{
    return mach_is_virtual(reg) ? mach_class_is_general(function->classes.items[reg]) : reg < REG_F0;
}

static const char *check_registers(const verifier *self, const mach_insn *insn)
{
    uint32_t limit = self->stage == STAGE_SSA ? MAX(self->function->classes.count, FIRST_VIRTUAL) : FIRST_VIRTUAL;
    if (MAX(MAX(insn->def, insn->uses[0]), MAX(insn->uses[1], insn->uses[2])) >= limit)
        return "names a register that does not exist at this stage";
    if (self->stage == STAGE_ALLOCATED && (insn->flags & MACH_TIED) && insn->def != insn->uses[0])
        return "has tied operands in different registers";
    if (insn->op == MACH_COPY && is_general(self->function, insn->def) != is_general(self->function, insn->uses[0]))
        return "copies from one bank to the other";
    return NULL;
}

static const char *check_row(const verifier *self, const mach_insn *insn)
{
    const mach_register *places[ISA_MAX_OPERANDS];
    mach_locate_operands(insn, places);
    bool defines = false;
    for (unsigned i = 0; i < isa_operand_count(insn->op); i++) {
        if (!places[i])
            continue;
        isa_use use = isa_rows[insn->op].operands[i];
        defines |= places[i] == &insn->def;
        if (is_general(self->function, *places[i]) != (isa_operand_of(use)->class == ISA_GPR))
            return "has an operand in the wrong bank";
        if ((use & ISA_READ) && (use & ISA_WRITTEN) && !(insn->flags & MACH_TIED))
            return "updates a register but is not marked as tied";
    }
    return insn->def != REG_ZERO && !defines ? "has a result that its row lacks" : NULL;
}

static const char *check_reference(const mach_function *function, const mach_insn *insn)
{
    uint32_t index = mach_reference_index(insn->reference), count = NONE;
    reference_kind kind = mach_reference_kind(insn->reference);
    switch (kind) {
    case REFERS_TO_LITERAL: count = function->literals.count; break;
    case REFERS_TO_TABLE: count = function->tables.count; break;
    case REFERS_TO_SLOT: count = function->slots.count; break;
    case REFERS_TO_SITE: count = function->sites.count; break;
    case REFERS_TO_BLOCK: count = function->blocks.count; break;
    default: break;
    }
    if (index >= count)
        return "refers to something that does not exist";
    return (kind == REFERS_TO_SITE) != (insn->op >= MACH_CALL && insn->op <= MACH_ATOMIC) ? "has a site wrongly" : NULL;
}

static const char *check_use(const verifier *self, mach_register reg, uint32_t block, uint32_t step)
{
    if (!mach_is_virtual(reg))
        return NULL;
    definition source = self->definitions[reg];
    if (source.block == NONE)
        return "reads a register that nothing defines";
    const cfg *graph = self->function->graph;
    bool has_dominators = graph->blocks[0].tree_size != 0;
    bool reaches =
        source.block == block ? source.step < step : !has_dominators || cfg_dominates(graph, source.block, block);
    return reaches ? NULL : "reads a register whose definition does not dominate it";
}

static const char *check_insn(const verifier *self, uint32_t block, uint32_t index)
{
    const mach_block *owner = &self->function->blocks.items[block];
    const mach_insn *insn = &owner->insns[index];
    if (mach_is_pseudo(insn) ? mach_is_marker(insn) : insn->op >= OP_COUNT)
        return "is no instruction";
    const char *fault = check_registers(self, insn);
    if (!fault)
        fault = check_reference(self->function, insn);
    if (!fault && !mach_is_pseudo(insn))
        fault = check_row(self, insn);
    for (unsigned i = 0; !fault && i < MACH_USES; i++)
        fault = check_use(self, insn->uses[i], block, index + 1);
    bool is_last = index + 1 == owner->count || (index + 2 == owner->count && (insn[1].flags & MACH_IN_SLOT));
    if (!fault && !is_last && (mach_is_branch(insn) || mach_leaves(insn)))
        fault = "transfers control in the middle of its block";
    return fault;
}

static const char *check_exits(const mach_function *function, const mach_block *block)
{
    for (uint32_t i = 0; i < block->exit_count; i++)
        if (block->exits[i].to >= function->blocks.count || block->exits[i].to == 0)
            return "has an exit to the entry or to no block";
    if (!block->count)
        return block->exit_count > 1 ? "is empty but has several exits" : NULL;
    const mach_insn *last = &block->insns[block->count - 1];
    if (last->flags & MACH_IN_SLOT)
        last--;
    switch (last->op) {
    case MACH_JUMP_REGISTER:
    case MACH_ASSEMBLY: return NULL;
    case MACH_CALL: return block->exit_count > 2 ? "ends in a call but has more than two exits" : NULL;
    case MACH_RETURN:
    case MACH_TAIL_CALL: return block->exit_count ? "returns but has exits" : NULL;
    default:
        return (mach_is_branch(last) ? block->exit_count == 2 : block->exit_count < 2)
                   ? NULL
                   : "has the wrong number of exits";
    }
}

static const char *check_phis(const verifier *self, uint32_t block)
{
    const mach_block *owner = &self->function->blocks.items[block];
    const cfg *graph = self->function->graph;
    for (uint32_t i = 0; i < owner->phi_count && self->stage == STAGE_SSA; i++) {
        for (uint32_t entry = 0; entry < graph->blocks[block].entry_count; entry++) {
            mach_register source = owner->phis[i].sources[entry];
            if (source >= MAX(self->function->classes.count, FIRST_VIRTUAL) ||
                check_use(self, source, cfg_entry_edge(graph, block, entry)->from, NONE))
                return "has a phi with a source that does not reach it";
        }
    }
    return NULL;
}

static bool define(verifier *self, mach_register reg, uint32_t block, uint32_t step)
{
    if (!mach_is_virtual(reg) || reg >= self->function->classes.count)
        return true;
    bool is_first = self->definitions[reg].block == NONE;
    self->definitions[reg] = (definition){block, step};
    return is_first;
}

static const char *find_definitions(verifier *self)
{
    const mach_function *function = self->function;
    self->definitions = NEW_UNSET(function->arena, definition, function->classes.count);
    for (uint32_t reg = 0; reg < function->classes.count; reg++)
        self->definitions[reg].block = NONE;
    for (uint32_t number = 0; number < function->blocks.count; number++) {
        const mach_block *block = &function->blocks.items[number];
        bool is_sound = true;
        for (uint32_t i = 0; i < block->phi_count; i++)
            is_sound &= define(self, block->phis[i].def, number, 0);
        for (uint32_t i = 0; i < block->count; i++)
            is_sound &= define(self, block->insns[i].def, number, i + 1);
        if (!is_sound)
            return arena_printf(function->arena, "b%u defines a register for the second time", number);
    }
    return NULL;
}

const char *mach_verify(const mach_function *function, mach_stage stage)
{
    verifier self = {function, stage, NULL};
    const char *fault = stage == STAGE_SSA ? find_definitions(&self) : NULL;
    for (uint32_t number = 0; !fault && number < function->blocks.count; number++) {
        const mach_block *block = &function->blocks.items[number];
        if (function->late && !block->entry_count)
            continue;
        for (uint32_t index = 0; index < block->count; index++)
            if ((fault = check_insn(&self, number, index)))
                return arena_printf(function->arena, "instruction %u of b%u %s", index, number, fault);
        if ((fault = check_exits(function, block)) || (fault = check_phis(&self, number)))
            return arena_printf(function->arena, "b%u %s", number, fault);
    }
    return fault;
}
