/* The checker of register allocation, which shares no code or data with the allocator.
 *
 * Each operand of the allocated code makes a claim: "at this point, this register holds that original value".  The
 * checker follows the claim backwards along every path, through moves, spills and phis, until it reaches the
 * instruction that defined the value.  If anything else writes the register or slot first, the allocation is wrong. */
#include "base/name_map.h"
#include "regalloc/regalloc.h"

/* A place is a register or a reference to a slot.  A value is a register of the code before allocation. */
typedef struct claim {
    uint32_t block, count; /* it holds after this many instructions of the block */
    uint32_t place;
    mach_register value;
} claim;

typedef struct checker {
    const mach_function *function;
    const regalloc_trace *trace;
    arena *arena;
    const mach_insn **definitions; /* by value; NULL for a phi */
    VECTOR(claim) open;
    name_map proved; /* the claims at the starts of blocks */
} checker;

typedef enum verdict { UNDECIDED, PROVED, REFUTED } verdict;

static bool is_spill_access(const checker *self, const mach_insn *insn)
{
    return mach_reference_kind(insn->reference) == REFERS_TO_SLOT &&
           self->function->slots.items[mach_reference_index(insn->reference)].kind == SLOT_SPILL;
}

static uint32_t destination_of(const checker *self, const mach_insn *insn)
{
    return is_spill_access(self, insn) && !insn->def ? insn->reference : insn->def;
}

/* The place that a move reads, or NONE for any other instruction. */
static uint32_t source_of(const checker *self, const mach_insn *insn)
{
    if (is_spill_access(self, insn))
        return insn->def ? insn->reference : insn->uses[0];
    return insn->op == MACH_COPY ? insn->uses[0] : NONE;
}

static bool recomputes(const checker *self, const mach_insn *insn, mach_register value)
{
    const mach_insn *recipe = self->definitions[value];
    return recipe && (recipe->flags & MACH_RECOMPUTABLE) && recipe->op == insn->op &&
           recipe->modifier == insn->modifier && recipe->immediate == insn->immediate &&
           recipe->reference == insn->reference && recipe->uses[0] == insn->uses[0];
}

static verdict step_back(const checker *self, claim *claim, const mach_insn *insn, const mach_insn *origin)
{
    const mach_site *site = mach_site_of(self->function, insn);
    if (site && claim->place < FIRST_VIRTUAL && (site->writes & BIT(claim->place)))
        return claim->value == claim->place && (site->results & BIT(claim->place)) ? PROVED : REFUTED;
    bool writes_place = destination_of(self, insn) == claim->place;
    if (origin && origin->def == claim->value)
        return writes_place ? PROVED : origin->flags & MACH_RECOMPUTABLE ? UNDECIDED : REFUTED;
    if (!writes_place)
        return UNDECIDED;
    if (source_of(self, insn) == NONE)
        return recomputes(self, insn, claim->value) ? PROVED : REFUTED;
    claim->place = source_of(self, insn);
    return UNDECIDED;
}

static mach_register value_on_entry(const checker *self, claim claim, uint32_t entry)
{
    const mach_block *block = &self->trace->blocks[claim.block];
    for (uint32_t i = 0; i < block->phi_count; i++) {
        if (block->phis[i].def == claim.value)
            return block->phis[i].sources[entry];
    }
    return claim.value;
}

/* Passes a claim at the start of an original block on to the ends of its predecessors. */
static void pass_to_entries(checker *self, claim claim)
{
    const cfg *graph = self->function->graph;
    const mach_block *blocks = self->function->blocks.items;
    const struct claim *kept = arena_copy(self->arena, &claim, sizeof claim);
    name_entry *known = name_map_entry(&self->proved, self->arena, (const char *)kept, sizeof claim);
    if (known->value != NONE)
        return;
    known->value = 0;
    for (uint32_t entry = 0; entry < graph->blocks[claim.block].entry_count; entry++) {
        const cfg_edge *edge = cfg_entry_edge(graph, claim.block, entry);
        uint32_t next = blocks[edge->from].exits[edge - cfg_exit_edge(graph, edge->from, 0)].to;
        uint32_t from = next == claim.block ? edge->from : next;
        PUSH(self->arena, self->open,
             (struct claim){from, blocks[from].count, claim.place, value_on_entry(self, claim, entry)});
    }
}

static verdict follow(checker *self, claim claim, const uint32_t *edge_sources)
{
    const mach_insn *recipe = self->definitions[claim.value];
    if (recipe && recipe->op == MACH_UNDEFINED)
        return PROVED;
    for (;;) {
        if (claim.place == REG_ZERO)
            return claim.value == REG_ZERO ? PROVED : REFUTED;
        if (claim.count) {
            claim.count--;
            verdict result = step_back(self, &claim, &self->function->blocks.items[claim.block].insns[claim.count],
                                       claim.value ? self->trace->origins.items[claim.block][claim.count] : NULL);
            if (result != UNDECIDED)
                return result;
        } else if (claim.block >= self->trace->block_count) {
            claim.block = edge_sources[claim.block];
            claim.count = self->function->blocks.items[claim.block].count;
        } else if (claim.value && !mach_is_virtual(claim.value)) {
            return claim.place == claim.value ? PROVED : REFUTED;
        } else {
            pass_to_entries(self, claim);
            return claim.block ? PROVED : REFUTED;
        }
    }
}

static void claim_operands(checker *self, uint32_t block, uint32_t index, const mach_insn *origin)
{
    const mach_insn *insn = &self->function->blocks.items[block].insns[index];
    const mach_site *site = mach_site_of(self->function, insn);
    if (origin->op == MACH_COPY && source_of(self, insn) == NONE) {
        /* The copy of a recomputed value; a claim that cannot hold reports any other. */
        if (!recomputes(self, insn, origin->uses[0]))
            PUSH(self->arena, self->open, (claim){block, index, REG_ZERO, origin->uses[0]});
        return;
    }
    for (unsigned i = 0; i < MACH_USES; i++) {
        uint32_t place = origin->op == MACH_COPY && i == 0 ? source_of(self, insn) : insn->uses[i];
        if (mach_is_virtual(origin->uses[i]) || (self->function->allocatable & BIT(origin->uses[i])) ||
            (i == 0 && (origin->flags & MACH_TIED)))
            PUSH(self->arena, self->open, (claim){block, index, place, origin->uses[i]});
    }
    FOR_EACH_BIT (reg, site ? site->reads : 0)
        PUSH(self->arena, self->open, (claim){block, index, (uint32_t)reg, (mach_register)reg});
}

const char *regalloc_check(const mach_function *function, const regalloc_trace *trace)
{
    checker self = {.function = function, .trace = trace, .arena = function->arena};
    self.definitions = NEW_ARRAY(self.arena, const mach_insn *, function->classes.count);
    uint32_t *edge_sources = NEW_UNSET(self.arena, uint32_t, function->blocks.count);
    for (uint32_t number = 0; number < trace->block_count; number++) {
        const mach_block *block = &function->blocks.items[number];
        FOR_EACH_INSN (insn, &trace->blocks[number]) {
            if (mach_is_virtual(insn->def))
                self.definitions[insn->def] = insn;
        }
        for (uint32_t i = 0; i < block->exit_count; i++)
            edge_sources[block->exits[i].to] = number;
    }
    for (uint32_t number = 0; number < trace->block_count; number++) {
        for (uint32_t index = 0; index < function->blocks.items[number].count; index++) {
            if (trace->origins.items[number][index])
                claim_operands(&self, number, index, trace->origins.items[number][index]);
            while (self.open.count) {
                claim next = POP(self.open);
                if (follow(&self, next, edge_sources) == REFUTED)
                    return arena_printf(self.arena,
                                        "instruction %u of block %u misses the value %%%u by way of block %u", index,
                                        number, next.value, next.block);
            }
        }
    }
    return NULL;
}
