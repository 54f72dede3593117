/* The `tidy` pass, which cleans up after the register allocator.
 *
 * Within each block, a forward walk propagates copies, and turns the reload of a value that is still in a register into
 * a copy.  A backward walk then removes dead instructions.  It also removes a copy whose source is not read again, by
 * making the instruction that computed the source write the copy's destination. */
#include "late/memory.h"

/* What registers are known to hold, at a point of a block. */
typedef struct contents {
    register_set copies, spills; /* those for which `source` or `access` holds */
    register_set sources;        /* includes the source of every copy */
    uint8_t source[FIRST_VIRTUAL];
    const mach_insn *access[FIRST_VIRTUAL];
} contents;

static void forget(contents *known, register_set written)
{
    known->copies &= ~written;
    known->spills &= ~written;
    if (!(known->sources & written))
        return;
    known->sources &= ~written;
    FOR_EACH_BIT (reg, known->copies)
        if (written & BIT(known->source[reg]))
            known->copies &= ~BIT(reg);
}

static void read_sources(const contents *known, mach_insn *insn)
{
    /* The registers of a compact branch select its operation. */
    if (mach_row_has(insn, ISA_FORBIDDEN_SLOT))
        return;
    bool is_tied = insn->flags & MACH_TIED;
    for (unsigned i = is_tied; i < MACH_USES; i++) {
        mach_register reg = insn->uses[i];
        if ((known->copies & BIT(reg)) && !(is_tied && known->source[reg] == insn->def))
            insn->uses[i] = known->source[reg];
    }
}

/* The class that a whole spill or reload moves, or CLASS_COUNT for any other instruction. */
static mach_class spilled_class(const mach_function *function, const mach_insn *insn)
{
    if (mach_reference_kind(insn->reference) != REFERS_TO_SLOT ||
        function->slots.items[mach_reference_index(insn->reference)].kind != SLOT_SPILL)
        return CLASS_COUNT;
    switch (insn->op) {
    case OP_LW:
    case OP_SW: return CLASS_WORD;
    case OP_LD:
    case OP_SD: return CLASS_DOUBLEWORD;
    case OP_LWC1:
    case OP_SWC1: return CLASS_SINGLE;
    case OP_LDC1:
    case OP_SDC1: return CLASS_DOUBLE;
    case OP_MSA_LD_D:
    case OP_MSA_ST_D: return CLASS_VECTOR;
    default: return CLASS_COUNT;
    }
}

static void reuse_reload(const mach_function *function, const contents *known, mach_insn *insn, mach_class class)
{
    FOR_EACH_BIT (reg, known->spills) {
        const mach_insn *earlier = known->access[reg];
        if (earlier->reference == insn->reference && earlier->immediate == insn->immediate &&
            spilled_class(function, earlier) == class) {
            *insn = (mach_insn){.op = MACH_COPY,
                                .def = insn->def,
                                .uses = {(mach_register)reg},
                                .immediate = class,
                                .location = insn->location};
            return;
        }
    }
}

static void learn(const mach_function *function, contents *known, const mach_insn *insn, mach_effects effects)
{
    forget(known, effects.writes | (effects.traits & TRAIT_FIXED ? BIT(REG_GP) : 0));
    register_set plain = function->allocatable | BIT(REG_ZERO);
    if (insn->op == MACH_COPY && ((plain | late_variable_gp(function)) & BIT(insn->uses[0])) &&
        (function->allocatable & BIT(insn->def))) {
        known->copies |= BIT(insn->def);
        known->sources |= BIT(insn->uses[0]);
        known->source[insn->def] = (uint8_t)insn->uses[0];
    } else if (mach_reference_kind(insn->reference) == REFERS_TO_SLOT) {
        bool stores = effects.traits & TRAIT_STORES;
        FOR_EACH_BIT (reg, stores ? known->spills : 0)
            if (known->access[reg]->reference == insn->reference)
                known->spills &= ~BIT(reg);
        mach_register reg = stores ? insn->uses[0] : insn->def;
        if ((plain & BIT(reg)) && spilled_class(function, insn) != CLASS_COUNT) {
            known->spills |= BIT(reg);
            known->access[reg] = insn;
        }
    }
}

static bool is_idle_copy(const mach_insn *insn)
{
    return insn->op == MACH_COPY && insn->def == insn->uses[0];
}

/* Returns what the block writes, and leaves in `live_in` what it reads before that. */
static register_set propagate(const mach_function *function, mach_block *block)
{
    contents known;
    known.copies = known.spills = known.sources = 0;
    uint32_t kept = 0;
    register_set reads = 0, writes = 0;
    FOR_EACH_INSN (insn, block) {
        if (known.spills && insn->def != REG_ZERO && spilled_class(function, insn) != CLASS_COUNT)
            reuse_reload(function, &known, insn, spilled_class(function, insn));
        if (known.copies & mach_operand_reads(insn))
            read_sources(&known, insn);
        if (is_idle_copy(insn))
            continue;
        mach_effects effects = mach_effects_of(function, insn);
        reads |= effects.reads & ~writes;
        writes |= effects.writes;
        block->insns[kept] = *insn;
        learn(function, &known, &block->insns[kept++], effects);
    }
    block->count = kept;
    block->live_in = reads;
    return writes;
}

enum { COALESCING_DISTANCE = 6 };

/* For a copy whose source is not read again: makes the source's writer do the copy's work, if it is near. */
static bool coalesce(const mach_function *function, mach_block *block, uint32_t index)
{
    const mach_insn *copy = &block->insns[index];
    for (uint32_t i = index; i-- && index - i <= COALESCING_DISTANCE;) {
        mach_insn *insn = &block->insns[i];
        mach_effects effects = mach_effects_of(function, insn);
        if (effects.traits & TRAIT_FIXED)
            return false;
        if (insn->def == copy->uses[0]) {
            if (insn->flags & MACH_TIED)
                return false;
            insn->def = copy->def;
            return true;
        }
        if ((effects.reads | effects.writes) & (BIT(copy->def) | BIT(copy->uses[0])))
            return false;
    }
    return false;
}

static void sweep(const mach_function *function, mach_block *block)
{
    register_set live = late_live_out(function, block), changeable = function->late->changeable;
    uint32_t start = block->count;
    for (uint32_t i = block->count; i--;) {
        const mach_insn *insn = &block->insns[i];
        mach_effects effects = mach_effects_of(function, insn);
        /* The read of a register variable keeps its order, but has no effect of its own. */
        uint32_t impure = TRAIT_STORES | TRAIT_FIXED | (insn->op == MACH_COPY ? 0 : TRAIT_ORDERED);
        bool is_pure = effects.writes && !(effects.traits & impure);
        if ((is_pure && !(effects.writes & (live | ~changeable))) || is_idle_copy(insn))
            continue;
        if (insn->op == MACH_COPY && (effects.reads & function->allocatable & ~live) &&
            (effects.writes & function->allocatable) && coalesce(function, block, i)) {
            live |= effects.writes;
            continue;
        }
        live = late_live_before(live, effects);
        block->insns[--start] = *insn;
    }
    if (start) {
        block->insns += start;
        block->count -= start;
    }
    block->live_in = live;
    function->late->is_flow_untidy |= !block->count;
}

void late_tidy_block(mach_function *function, mach_block *block)
{
    /* The block may be its own successor. */
    register_set live_in = block->live_in;
    propagate(function, block);
    block->live_in |= live_in;
    sweep(function, block);
}

/* Computes `word_price`.  A function's time and size are taken to matter equally, so the price is the frequency of its
 * average instruction.  It is capped at 1, since estimated loop counts are too unreliable to make all other code count
 * as cold. */
static float find_word_price(const mach_function *function)
{
    if (function->optimises_size)
        return 1e30F;
    float runs = 0, words = 1;
    FOR_EACH (const uint32_t, number, function->late->order) {
        const mach_block *block = late_block(function, *number);
        runs += block->frequency * (float)block->count;
        words += (float)block->count;
    }
    return MIN(runs / words, 1);
}

void late_tidy(mach_function *function)
{
    late_state *state = function->late = NEW(function->arena, late_state);
    if (function->instruments.probes_stack && function->frame.moves_stack)
        late_probe_allocations(function);
    FOR_EACH (mach_block, block, function->blocks) {
        block->phi_count = 0;
        block->framing = FRAME_IS_OPEN;
        block->next = block->offset = NONE;
        block->live_in = 0;
    }
    late_simplify_flow(function);
    if (function->is_thorough)
        late_reuse_values(function);
    late_expand(function);
    function->restored = late_returns_gp(function) ? BIT(REG_GP) : 0;
    if (!function->level)
        return;

    late_address_relatively(function);
    state->latencies = function->target->tune->latencies;
    state->changeable = function->allocatable | BIT(REG_AT) | UNNAMED_STATE;
    state->word_price = find_word_price(function);
    register_set *written = NEW_UNSET(function->arena, register_set, state->order.count);
    for (uint32_t i = 0; i < state->order.count; i++)
        written[i] = propagate(function, late_block(function, state->order.items[i]));
    late_solve_liveness(function, written);
    for (uint32_t i = state->order.count; i--;)
        sweep(function, late_block(function, state->order.items[i]));
    if (function->has_accumulation)
        late_keep_sums(function);
}
