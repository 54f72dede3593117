/* The places that have more live values than registers.
 *
 * Elsewhere a spilled operand always finds a register, since it is itself among the live values.  Here it gets one set
 * aside until its range has been dealt with.  A loop with such places is also allocated apart from the code around it,
 * so that what it uses wins over what merely passes through. */
#include "regalloc/allocator.h"

/* An operand that spans both positions of its instruction needs a register that is free at both. */
enum { MARGIN = 2 };
static const float usual = 0.25F;

typedef struct census {
    int32_t (*changes)[2]; /* by position and bank */
    uint32_t *region;      /* by block: a loop that lacks registers, or 0 */
    uint8_t *short_banks;  /* by loop */
} census;

static bool is_allocated(const allocator *self, uint32_t index)
{
    return range_at(self, index)->leader == index;
}

static void count_lives(const allocator *self, census *census)
{
    census->changes = arena_zeroed(self->arena, 2 * (size_t)self->index_count + 1, sizeof *census->changes);
    for (uint32_t index = FIRST_VIRTUAL; index < self->virtual_end; index++) {
        const range *own = range_at(self, index);
        if (!is_allocated(self, index))
            continue;
        FOR_EACH_SEGMENT(segment, self, own)
        {
            census->changes[segment->start][!is_general(own)]++;
            census->changes[segment->end][!is_general(own)]--;
        }
    }
}

static void note_shortage(allocator *self, census *census, uint32_t position, unsigned bank, int32_t spare)
{
    const mach_insn *insn = self->insns[position / 2];
    if (!insn)
        return;
    uint32_t block = self->block_of[position / 2];
    uint32_t loop = self->graph->blocks[block].loop;
    if (spare < 0 && loop && self->graph->loops[loop].tree_size == 1 &&
        frequency_at(self, position) > usual * self->graph->blocks[self->graph->loops[loop].header].frequency)
        census->short_banks[loop] |= 1U << bank;
    if (mach_reference_kind(insn->reference) == REFERS_TO_SITE)
        return;
    if (!self->is_crowded)
        self->is_crowded = NEW_ARRAY(self->arena, bool, self->index_count);
    self->is_crowded[position / 2] = self->has_crowd[block] = true;
}

static void find_shortages(allocator *self, census *census)
{
    const register_set banks[2] = {self->function->allocatable & GENERAL_REGISTERS,
                                   self->function->allocatable & FLOAT_REGISTERS};
    int32_t unused[2] = {(int32_t)count_ones(banks[0]), (int32_t)count_ones(banks[1])};
    for (uint32_t position = 0; position < 2 * self->index_count; position++) {
        register_set fixed = self->busy[0][position];
        for (unsigned bank = 0; bank < 2; bank++) {
            unused[bank] -= census->changes[position][bank];
            int32_t spare = unused[bank] - (fixed & banks[bank] ? (int32_t)count_ones(fixed & banks[bank]) : 0);
            if (spare < MARGIN && banks[bank])
                note_shortage(self, census, position, bank, spare);
        }
    }
}

/* These carry no argument and no result, so no real register is in their way. */
static void choose_set_aside(allocator *self)
{
    static const uint8_t candidates[2][8] = {{24, 14, 13, 12, 23, 22, 21, 20}, {42, 40, 38, 36}};
    for (unsigned bank = 0; bank < 2; bank++) {
        unsigned count = 0;
        for (unsigned i = 0; i < COUNT_OF(candidates[bank]) && count < MACH_USES; i++) {
            if (self->function->allocatable & BIT(candidates[bank][i]))
                self->set_aside[bank][count++] = candidates[bank][i];
        }
    }
}

static register_set set_aside_for(const allocator *self, const range *own, uint32_t operand)
{
    if (!self->is_crowded[operand / OPERANDS] || is_foldable(self->insns[operand / OPERANDS]))
        return 0;
    return BIT(self->set_aside[!is_general(own)][operand % OPERANDS % DEF]);
}

static void set_registers_aside(allocator *self)
{
    choose_set_aside(self);
    for (uint32_t index = FIRST_VIRTUAL; index < self->virtual_end; index++) {
        const range *own = range_at(self, index);
        if (!is_allocated(self, index) || own->first.start == own->first.end)
            continue;
        for (uint32_t operand = own->operands; operand != NONE; operand = self->next_operand[operand]) {
            register_set reg = set_aside_for(self, own, operand);
            if (reg)
                mark_busy(self, operand_start(operand), operand_end(self, operand), reg);
        }
    }
}

/* The summaries keep the bits, which only makes long ranges avoid these registers. */
void release_set_aside(allocator *self, const range *range)
{
    for (uint32_t operand = range->operands; operand != NONE; operand = self->next_operand[operand]) {
        register_set reg = set_aside_for(self, range, operand);
        for (uint32_t position = operand_start(operand); reg && position < operand_end(self, operand); position++)
            self->busy[0][position] &= ~reg;
    }
}

typedef struct piece {
    uint32_t owner, range;
    uint32_t last_segment; /* NONE while that is the range's own first one */
} piece;

typedef struct cutter {
    const census *census;
    uint32_t *region_end; /* by block: the next one of another region */
    piece *pieces;        /* by region */
} cutter;

static uint32_t region_for(const cutter *cut, const range *own, uint32_t block)
{
    uint32_t region = cut->census->region[block];
    return cut->census->short_banks[region] & 1U << !is_general(own) ? region : 0;
}

static bool crosses_regions(const allocator *self, const cutter *cut, const range *own)
{
    uint32_t first = region_for(cut, own, block_at(self, own->first.start));
    FOR_EACH_SEGMENT(segment, self, own)
    {
        for (uint32_t block = block_at(self, segment->start); block_start(self, block) < segment->end;
             block = cut->region_end[block]) {
            if (region_for(cut, own, block) != first)
                return true;
        }
    }
    return false;
}

static void add_to_piece(allocator *self, piece *piece, uint32_t owner, segment part)
{
    if (piece->owner != owner) {
        range copy = *range_at(self, owner);
        copy.first = part;
        copy.operands = NONE;
        copy.weight = 0;
        *piece = (struct piece){owner, self->ranges.count, NONE};
        PUSH(self->arena, self->ranges, copy);
        return;
    }
    *(piece->last_segment == NONE ? &range_at(self, piece->range)->first.next
                                  : &self->segments.items[piece->last_segment].next) = self->segments.count;
    piece->last_segment = self->segments.count;
    PUSH(self->arena, self->segments, part);
}

static void cut_range(allocator *self, cutter *cut, uint32_t owner)
{
    range whole = *range_at(self, owner);
    for (segment rest = whole.first;; rest = self->segments.items[rest.next]) {
        for (uint32_t block = block_at(self, rest.start); block_start(self, block) < rest.end;
             block = cut->region_end[block]) {
            segment part = {MAX(rest.start, block_start(self, block)),
                            MIN(rest.end, block_start(self, cut->region_end[block])), NONE};
            add_to_piece(self, &cut->pieces[region_for(cut, &whole, block)], owner, part);
        }
        if (rest.next == NONE)
            break;
    }
    for (uint32_t operand = whole.operands, next; operand != NONE; operand = next) {
        uint32_t block = self->block_of[operand / OPERANDS];
        range *piece = range_at(self, cut->pieces[region_for(cut, &whole, block)].range);
        next = self->next_operand[operand];
        self->next_operand[operand] = piece->operands;
        piece->operands = operand;
        piece->weight +=
            (self->graph->blocks[block].frequency + self->size_weight) * (whole.is_recomputable ? 0.7F : 1);
    }
    range_at(self, owner)->is_cut = true;
    spill_of(self, owner);
}

static void cut_at_loops(allocator *self, census *census)
{
    uint32_t count = self->graph->block_count;
    bool has_region = false;
    census->region = NEW_UNSET(self->arena, uint32_t, count);
    cutter cut = {census, NEW_UNSET(self->arena, uint32_t, count),
                  NEW_ARRAY(self->arena, piece, self->graph->loop_count)};
    for (uint32_t block = count; block--;) {
        uint32_t loop = self->graph->blocks[block].loop;
        census->region[block] = census->short_banks[loop] ? loop : 0;
        cut.region_end[block] = block + 1 < count && census->region[block + 1] == census->region[block]
                                    ? cut.region_end[block + 1]
                                    : block + 1;
        has_region |= census->region[block] != 0;
    }
    for (uint32_t index = FIRST_VIRTUAL; has_region && index < self->virtual_end; index++) {
        const range *own = range_at(self, index);
        if (own->is_global && is_allocated(self, index) && own->first.start < own->first.end &&
            crosses_regions(self, &cut, own))
            cut_range(self, &cut, index);
    }
}

void relieve_pressure(allocator *self)
{
    census census = {.short_banks = NEW_ARRAY(self->arena, uint8_t, self->graph->loop_count)};
    self->has_crowd = NEW_ARRAY(self->arena, bool, self->graph->block_count);
    count_lives(self, &census);
    find_shortages(self, &census);
    if (self->is_crowded)
        set_registers_aside(self);
    if (self->graph->loop_count > 1 && self->function->level && !self->function->optimises_size)
        cut_at_loops(self, &census);
}
