/* Removes the constants, reloads, spills and copies that put a value where it already is.
 *
 * The allocator places each of those without knowing what registers still hold from other blocks.  This is a forward
 * data-flow analysis of that, which also learns from the outcome of a test for equality.  It runs before
 * pseudo-instructions are expanded, so a whole address counts as one value. */
#include "late/state.h"

enum { GENERAL_COUNT = REG_F0, MOST_SWEEPS = 6, MOST_BLOCKS = 1 << 14 };

/* The instruction that would load a value, without its destination.  An `op` of 0 stands for no value. */
typedef struct content {
    uint16_t op, modifier;
    int32_t immediate;
    uint32_t reference;
} content;

typedef struct knowledge {
    uint32_t held;   /* the registers that have an entry in `contents` */
    uint32_t copies; /* those that have one in `sources`; a source is never a copy itself */
    uint8_t sources[GENERAL_COUNT];
    content contents[GENERAL_COUNT];
} knowledge;

typedef struct reuser {
    mach_function *function;
    uint32_t tracked;
    knowledge *entries; /* by block */
    bool *is_reached, *is_stale;
} reuser;

static bool is_tracked(const reuser *self, mach_register reg)
{
    return self->tracked & BIT(reg);
}

static bool is_same(content a, content b)
{
    return a.op == b.op && a.modifier == b.modifier && a.immediate == b.immediate && a.reference == b.reference;
}

static content number(int32_t value)
{
    return (content){.op = MACH_CONSTANT, .immediate = value};
}

static bool is_spill_access(const mach_function *function, const mach_insn *insn)
{
    return mach_reference_kind(insn->reference) == REFERS_TO_SLOT &&
           function->slots.items[mach_reference_index(insn->reference)].kind == SLOT_SPILL;
}

/* What a constant or a reload gives, or what reloading a spill would give. */
static content content_of(const mach_function *function, const mach_insn *insn)
{
    content value = {insn->op, insn->modifier, insn->immediate, insn->reference};
    if (insn->flags & MACH_RECOMPUTABLE) {
        bool is_number = (insn->op == OP_ADDIU || insn->op == OP_ORI) && !insn->reference;
        return is_number ? number(insn->immediate) : insn->op == MACH_UNDEFINED ? (content){0} : value;
    }
    value.op = insn->op == OP_SW ? OP_LW : insn->op == OP_SD ? OP_LD : insn->op;
    return (value.op == OP_LW || value.op == OP_LD) && is_spill_access(function, insn) ? value : (content){0};
}

static mach_register root_of(const knowledge *known, mach_register reg)
{
    return known->copies & BIT(reg) ? known->sources[reg] : reg;
}

static bool holds(const knowledge *known, mach_register reg, content value)
{
    return (known->held & BIT(reg)) && is_same(known->contents[reg], value);
}

static uint32_t holders_of(const knowledge *known, content value)
{
    uint32_t holders = 0;
    FOR_EACH_BIT (reg, known->held)
        holders |= (uint32_t)is_same(known->contents[reg], value) << reg;
    return holders;
}

/* The register, and all that are known to equal it by way of copies. */
static uint32_t equals_of(const knowledge *known, mach_register reg)
{
    mach_register root = root_of(known, reg);
    uint32_t equals = (uint32_t)BIT(root);
    FOR_EACH_BIT (copy, known->copies)
        equals |= (uint32_t)(known->sources[copy] == root) << copy;
    return equals;
}

static void set_content(knowledge *known, uint32_t registers, content value)
{
    known->held |= registers;
    FOR_EACH_BIT (reg, registers)
        known->contents[reg] = value;
}

static void forget(knowledge *known, register_set written)
{
    known->held &= ~(uint32_t)written;
    known->copies &= ~(uint32_t)written;
    FOR_EACH_BIT (reg, known->copies)
        if (written & BIT(known->sources[reg]))
            known->copies &= ~(uint32_t)BIT(reg);
}

static bool is_plain_copy(const reuser *self, const mach_insn *insn)
{
    return insn->op == MACH_COPY && is_tracked(self, insn->def) && is_tracked(self, insn->uses[0]) &&
           insn->def != REG_ZERO;
}

static bool is_idle(const reuser *self, const knowledge *known, const mach_insn *insn, content value)
{
    if (is_plain_copy(self, insn))
        return root_of(known, insn->def) == root_of(known, insn->uses[0]) ||
               ((known->held & BIT(insn->def)) && holds(known, insn->uses[0], known->contents[insn->def]));
    return value.op && holds(known, insn->def ? insn->def : insn->uses[0], value);
}

static void learn_copy(knowledge *known, mach_register def, mach_register source)
{
    mach_register root = root_of(known, source);
    forget(known, BIT(def));
    known->copies |= (uint32_t)BIT(def);
    known->sources[def] = (uint8_t)root;
    if (known->held & BIT(source))
        set_content(known, (uint32_t)BIT(def), known->contents[source]);
}

static void learn_spill(const reuser *self, knowledge *known, const mach_insn *store, content value)
{
    FOR_EACH_BIT (reg, known->held)
        if (known->contents[reg].reference == store->reference)
            known->held &= ~(uint32_t)BIT(reg);
    if (value.op && is_tracked(self, store->uses[0]) && root_of(known, store->uses[0]) != REG_ZERO)
        set_content(known, equals_of(known, store->uses[0]), value);
}

static void learn(const reuser *self, knowledge *known, const mach_insn *insn, content value)
{
    if (is_plain_copy(self, insn)) {
        learn_copy(known, insn->def, insn->uses[0]);
    } else if (mach_row_has(insn, ISA_STORES) && is_spill_access(self->function, insn)) {
        learn_spill(self, known, insn, value);
    } else {
        forget(known, mach_effects_of(self->function, insn).writes);
        if (value.op && is_tracked(self, insn->def) && insn->def != REG_ZERO)
            set_content(known, (uint32_t)BIT(insn->def), value);
    }
}

/* Lets an instruction take its value from a register that has it, and read the sources of copies. */
static void improve(const reuser *self, const knowledge *known, mach_insn *insn, content value)
{
    uint32_t holders = value.op && is_tracked(self, insn->def) && insn->def ? holders_of(known, value) : 0;
    if (holders) {
        bool is_wide = target_word_size(self->function->target) == 8;
        *insn = (mach_insn){.op = MACH_COPY,
                            .def = insn->def,
                            .uses = {trailing_zeros(holders)},
                            .immediate = is_wide ? CLASS_DOUBLEWORD : CLASS_WORD,
                            .location = insn->location};
    }
    if ((insn->flags & MACH_TIED))
        return;
    for (unsigned i = 0; i < MACH_USES; i++)
        if (insn->uses[i] < GENERAL_COUNT && (root_of(known, insn->uses[i]) != REG_ZERO || !self->function->favoured))
            insn->uses[i] = root_of(known, insn->uses[i]);
}

/* Takes `known` through a block, and with `edits` also rewrites it. */
static void walk(const reuser *self, mach_block *block, knowledge *known, bool edits)
{
    uint32_t kept = 0;
    FOR_EACH_INSN (insn, block) {
        content value = content_of(self->function, insn);
        if (is_idle(self, known, insn, value))
            continue;
        mach_insn original = *insn;
        if (edits) {
            improve(self, known, insn, value);
            block->insns[kept++] = *insn;
        }
        learn(self, known, &original, value);
    }
    block->count = edits ? kept : block->count;
}

/* On the exit where a branch has found two registers equal, each has the number that the other is known to have. */
static void learn_outcome(const reuser *self, knowledge *known, const mach_block *block, uint32_t exit)
{
    const mach_insn *branch = late_ends_in_branch(block) ? late_last(block) : NULL;
    if (!branch || branch->op != (exit ? OP_BNE : OP_BEQ) || !is_tracked(self, branch->uses[0]) ||
        !is_tracked(self, branch->uses[1]))
        return;
    if (branch->immediate) {
        if (root_of(known, branch->uses[0]) != REG_ZERO)
            set_content(known, equals_of(known, branch->uses[0]), number(branch->immediate));
        return;
    }
    for (unsigned i = 0; i < 2; i++) {
        mach_register from = branch->uses[i], to = branch->uses[!i];
        if ((known->held & BIT(from)) && known->contents[from].op == MACH_CONSTANT && root_of(known, to) != REG_ZERO) {
            set_content(known, equals_of(known, to), known->contents[from]);
            return;
        }
    }
}

/* Keeps what also holds on one more edge into a block.  Returns whether anything was lost. */
static bool meet(knowledge *entry, const knowledge *edge)
{
    uint32_t held = entry->held, copies = entry->copies;
    FOR_EACH_BIT (reg, held)
        if (!holds(edge, (mach_register)reg, entry->contents[reg]))
            entry->held &= ~(uint32_t)BIT(reg);
    FOR_EACH_BIT (reg, copies)
        if (root_of(edge, (mach_register)reg) != root_of(edge, entry->sources[reg]))
            entry->copies &= ~(uint32_t)BIT(reg);
    return entry->held != held || entry->copies != copies;
}

static void pass_on(const reuser *self, const mach_block *block, const knowledge *known)
{
    for (uint32_t i = 0; i < block->exit_count; i++) {
        uint32_t to = block->exits[i].to;
        knowledge edge = *known;
        learn_outcome(self, &edge, block, i);
        if (!self->is_reached[to])
            self->entries[to] = edge;
        self->is_stale[to] |= !self->is_reached[to] || meet(&self->entries[to], &edge);
        self->is_reached[to] = true;
    }
}

/* Returns whether the analysis has settled. */
static bool analyse(const reuser *self)
{
    for (unsigned sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        bool has_worked = false;
        FOR_EACH (const uint32_t, block, self->function->late->order) {
            if (!self->is_stale[*block])
                continue;
            knowledge known = self->entries[*block];
            self->is_stale[*block] = false;
            walk(self, late_block(self->function, *block), &known, false);
            pass_on(self, late_block(self->function, *block), &known);
            has_worked = true;
        }
        if (!has_worked)
            return true;
    }
    return false;
}

/* After a longjmp, or where an exception lands, registers hold less than the graph suggests. */
void late_reuse_values(mach_function *function)
{
    uint32_t count = function->blocks.count;
    if (function->frame.calls_returns_twice || count > MOST_BLOCKS)
        return;
    reuser self = {function, (uint32_t)(function->allocatable & ~function->last_resorts) | BIT(REG_ZERO),
                   NEW_UNSET(function->arena, knowledge, count), NEW_ARRAY(function->arena, bool, count),
                   NEW_ARRAY(function->arena, bool, count)};
    FOR_EACH (const uint32_t, block, function->late->order) {
        if (*block && !late_is_anchored(late_block(function, *block)))
            continue;
        self.entries[*block] = (knowledge){.held = BIT(REG_ZERO), .contents[REG_ZERO] = number(0)};
        self.is_reached[*block] = self.is_stale[*block] = true;
    }
    if (!analyse(&self))
        return;
    FOR_EACH (const uint32_t, block, function->late->order)
        walk(&self, late_block(function, *block), &self.entries[*block], true);
}
