/* Splitting a range that no register can hold throughout.
 *
 * The register with the coldest conflicts gets the range in a region of blocks.  The best region is a minimum cut; this
 * estimates it from two probabilities for each block: that the value arrives in the register, and that it is needed
 * before the next conflict.  Operands outside the region share a reload with their neighbours in the block. */
#include <float.h>

#include "base/sort.h"
#include "regalloc/allocator.h"

enum { SWEEPS = 2, BANK_SIZE = 32 };

/* The part of a segment that lies in one block. */
struct span {
    uint32_t block, start, end;
    uint32_t first, count; /* of the operands, without those that have a register */
    register_set busy;
    bool has_entry, has_exit;

    /* For the register at hand. */
    bool is_clear;
    bool enters_held;
    uint32_t head, tail; /* how many operands the entry and the exit reach without a conflict */
    float arrives, needed;
};

typedef struct splitter {
    allocator *self;
    const range *range;
    uint64_t *operands; /* by position */
    uint32_t operand_count;
} splitter;

static uint32_t operand_of(const splitter *split, const span *span, uint32_t index)
{
    return (uint32_t)split->operands[span->first + index];
}

static splitter find_operands(allocator *self, uint32_t index)
{
    splitter split = {.self = self, .range = range_at(self, index)};
    for (uint32_t i = split.range->operands; i != NONE; i = self->next_operand[i])
        split.operand_count++;
    split.operands = NEW_UNSET(self->arena, uint64_t, split.operand_count + 1);
    for (uint32_t i = split.range->operands, place = split.operand_count; i != NONE; i = self->next_operand[i])
        split.operands[--place] = i;
    sort_keys(self->arena, split.operands, split.operand_count);
    /* One past all positions ends the list. */
    split.operands[split.operand_count] = OPERANDS * (uint64_t)self->index_count;
    return split;
}

/* Takes the operands from `next` on that lie in the span. */
ALWAYS_INLINE span *add_span(const splitter *split, const segment *segment, uint32_t block, uint32_t *next)
{
    allocator *self = split->self;
    RESERVE(self->arena, self->spans, 1);
    span *part = &self->spans.items[self->spans.count++];
    part->block = block;
    part->start = MAX(segment->start, block_start(self, block));
    part->end = MIN(segment->end, block_end(self, block));
    part->has_entry = part->start == block_start(self, block);
    part->has_exit = part->end == block_end(self, block);
    part->enters_held = false;
    part->first = *next;
    while (operand_start((uint32_t)split->operands[*next]) < part->end)
        ++*next;
    part->count = *next - part->first;
    return part;
}

static void find_all_spans(const splitter *split)
{
    allocator *self = split->self;
    uint32_t next = 0;
    FOR_EACH_SEGMENT(segment, self, split->range)
    {
        for (uint32_t block = block_at(self, segment->start); block_start(self, block) < segment->end; block++) {
            span *part = add_span(split, segment, block, &next);
            part->busy =
                part->has_entry & part->has_exit ? self->block_busy[block] : busy_within(self, part->start, part->end);
        }
    }
}

static void find_spans_with_operands(const splitter *split)
{
    uint32_t next = 0;
    FOR_EACH_SEGMENT(segment, split->self, split->range)
    {
        while (operand_start((uint32_t)split->operands[next]) < segment->end)
            add_span(split, segment, split->self->block_of[split->operands[next] / OPERANDS], &next);
    }
}

typedef float four_costs __attribute__((vector_size(4 * sizeof(float))));

/* Adds the cost to each of four registers that is in the set. */
static inline four_costs with_cost(four_costs costs, register_set registers, float cost)
{
    static const four_costs shares[16] = {
        {0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 1, 0}, {0, 1, 1, 0}, {1, 1, 1, 0},
        {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1}, {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1}};
    return costs + shares[registers % 16] * cost;
}

/* Narrows `candidates`, which are of one bank, to those with the least conflict, and returns its cost. */
static float least_conflict(const allocator *self, register_set *candidates)
{
    unsigned first = *candidates & GENERAL_REGISTERS ? 0 : REG_F0;
    four_costs sums[BANK_SIZE / 4] = {{0}};
    FOR_EACH (const span, span, self->spans) {
        float cost = (self->graph->blocks[span->block].frequency + self->size_weight) * (span->count ? 1.5F : 1);
        register_set busy = span->busy >> first;
#pragma GCC unroll 8
        for (unsigned i = 0; i < BANK_SIZE / 4; i++)
            sums[i] = with_cost(sums[i], busy >> 4 * i, cost);
    }
    float costs[BANK_SIZE];
    memcpy(costs, sums, sizeof costs);
    float least = FLT_MAX;
    register_set best = 0;
    FOR_EACH_BIT (reg, *candidates)
        least = MIN(least, costs[reg - first]);
    FOR_EACH_BIT (reg, *candidates)
        best |= (register_set)(costs[reg - first] <= least) << reg;
    *candidates = best;
    return best ? least : 0;
}

static void find_reach(const splitter *split, span *span, register_set reg)
{
    const allocator *self = split->self;
    span->is_clear = !(span->busy & reg);
    span->head = span->tail = span->is_clear ? span->count : 0;
    span->arrives = 1;
    span->needed = span->head > 0;
    if (span->is_clear || !span->count)
        return;
    for (uint32_t from = span->start; span->has_entry && span->head < span->count; span->head++) {
        uint32_t to = operand_end(self, operand_of(split, span, span->head));
        if (busy_within(self, MIN(from, to), to) & reg)
            break;
        from = to;
        span->needed = 1;
    }
    for (uint32_t to = span->end; span->has_exit && span->head + span->tail < span->count; span->tail++) {
        uint32_t from = operand_start(operand_of(split, span, span->count - 1 - span->tail));
        if (busy_within(self, from, to) & reg)
            break;
        to = from;
    }
}

static float arrival(const allocator *self, const span *own, bool *meets_cycle)
{
    float total = 0;
    float held = 0;
    for (uint32_t i = 0; i < self->graph->blocks[own->block].entry_count; i++) {
        const cfg_edge *edge = cfg_entry_edge(self->graph, own->block, i);
        float frequency = cfg_edge_frequency(self->graph, edge) + self->size_weight;
        const span *from = self->exit_span[edge->from] == NONE ? NULL : &self->spans.items[self->exit_span[edge->from]];
        /* What comes from another range is moved anyway. */
        held += frequency * (!from || from->tail ? 1 : from->is_clear ? from->arrives : 0);
        total += frequency;
        *meets_cycle |= from && from >= own;
    }
    return held / total;
}

static const span *span_entered_by(const allocator *self, const cfg_edge *edge)
{
    return self->entry_span[edge->to] == NONE ? NULL : &self->spans.items[self->entry_span[edge->to]];
}

/* Notes in `meets_cycle` if the answer rests on a block that comes earlier, and so is not up to date. */
static float need_after(const allocator *self, const span *own, bool *meets_cycle)
{
    float needed = 0;
    for (uint32_t i = 0; i < self->graph->blocks[own->block].exit_count; i++) {
        const cfg_edge *edge = cfg_exit_edge(self->graph, own->block, i);
        const span *to = span_entered_by(self, edge);
        needed += to ? edge->probability * to->needed : 0;
        *meets_cycle |= to && to <= own;
    }
    return needed;
}

static bool is_held_after(const allocator *self, const span *own)
{
    for (uint32_t i = 0; own->has_exit && i < self->graph->blocks[own->block].exit_count; i++) {
        const span *to = span_entered_by(self, cfg_exit_edge(self->graph, own->block, i));
        if (to && to->enters_held)
            return true;
    }
    return false;
}

static void choose_region(allocator *self)
{
    const float sure = 0.95F;
    span *spans = self->spans.items;
    uint32_t count = self->spans.count;
    bool meets_cycle = false;
    for (unsigned sweep = 0; sweep < (meets_cycle ? SWEEPS : 1); sweep++) {
        for (uint32_t i = count; i--;) {
            if (spans[i].is_clear && !spans[i].head && spans[i].has_exit)
                spans[i].needed = need_after(self, &spans[i], &meets_cycle);
        }
    }
    for (unsigned sweep = 0; sweep < (meets_cycle ? SWEEPS : 1); sweep++) {
        for (span *own = spans; own < spans + count; own++) {
            if (own->needed > 0 && own->has_entry) {
                own->arrives = arrival(self, own, &meets_cycle);
                own->enters_held = own->arrives > sure || own->arrives + own->needed / 2 > 1;
            }
        }
    }
    for (uint32_t i = count; i--;) {
        if (spans[i].enters_held && !spans[i].head && !is_held_after(self, &spans[i]))
            spans[i].enters_held = false;
    }
}

static void hold(const splitter *split, const span *span, uint32_t start, uint32_t end, unsigned reg)
{
    add_stay(split->self, split->range,
             (stay){.start = start, .end = end, .reg = (uint8_t)reg, .ends_early = end < span->end});
}

static void take_region(const splitter *split, span *span, unsigned reg)
{
    allocator *self = split->self;
    bool leaves_held = (span->tail || (span->is_clear && span->enters_held)) && is_held_after(self, span);
    if (span->is_clear && (span->enters_held || leaves_held)) {
        uint32_t start = span->enters_held ? span->start : operand_start(operand_of(split, span, 0));
        uint32_t end =
            leaves_held || !span->count ? span->end : operand_end(self, operand_of(split, span, span->count - 1));
        hold(split, span, start, end, reg);
        span->count = 0;
        return;
    }
    if (leaves_held) {
        span->count -= span->tail;
        hold(split, span, operand_start(operand_of(split, span, span->count)), span->end, reg);
    }
    if (span->enters_held) {
        hold(split, span, span->start, operand_end(self, operand_of(split, span, span->head - 1)), reg);
        span->first += span->head;
        span->count -= span->head;
    }
}

static void index_spans(allocator *self, bool is_set)
{
    if (!self->entry_span) {
        self->entry_span = arena_indices(self->arena, self->graph->block_count);
        self->exit_span = arena_indices(self->arena, self->graph->block_count);
    }
    for (uint32_t i = 0; i < self->spans.count; i++) {
        const span *own = &self->spans.items[i];
        if (own->has_entry)
            self->entry_span[own->block] = is_set ? i : NONE;
        if (own->has_exit)
            self->exit_span[own->block] = is_set ? i : NONE;
    }
}

/* A region can save at most the reloads of the blocks that have operands, and the time for it must be in proportion. */
static bool could_gain(const splitter *split)
{
    const float worth_a_span = 0.002F;
    const allocator *self = split->self;
    uint32_t wanting = 0;
    float gain = 0;
    for (uint32_t i = 0, previous = NONE; i < split->operand_count; i++) {
        uint32_t block = self->block_of[split->operands[i] / OPERANDS];
        if (block != previous) {
            wanting += self->graph->blocks[block].loop ? 2 : 1;
            gain += self->graph->blocks[block].frequency + self->size_weight;
        }
        previous = block;
    }
    uint32_t spans = 0;
    FOR_EACH_SEGMENT(segment, self, split->range)
    spans += block_at(self, segment->end - 1) - block_at(self, segment->start) + 1;
    return wanting > 1 && gain > worth_a_span * (float)spans;
}

/* The registers that might hold the range in a region. */
static register_set region_candidates(const splitter *split)
{
    enum { WORTH_A_SAVE = 8 };
    const allocator *self = split->self;
    if (!split->range->is_global || !self->function->level || !could_gain(split))
        return 0;
    bool repays_save = split->range->weight >= WORTH_A_SAVE * (1 + self->size_weight);
    return bank_of(self, split->range) & (repays_save ? UINT64_MAX : ~self->costly);
}

static void give_region(const splitter *split, register_set best)
{
    allocator *self = split->self;
    least_conflict(self, &best);
    unsigned reg = choose_register(self, split->range, best);
    index_spans(self, true);
    FOR_EACH (span, span, self->spans)
        find_reach(split, span, BIT(reg));
    choose_region(self);
    FOR_EACH (span, span, self->spans)
        take_region(split, span, reg);
    index_spans(self, false);
}

/* Gives the next operands of a span one register, for as long as any is free.  Returns how many they were. */
static uint32_t hold_locally(const splitter *split, span *span, uint32_t first)
{
    allocator *self = split->self;
    uint32_t operand = operand_of(split, span, first);
    uint32_t start = operand_start(operand);
    uint32_t end = start;
    uint32_t count = 0;
    register_set free = whole_bank_of(self, split->range);
    for (; first + count < span->count; count++) {
        uint32_t next = operand_of(split, span, first + count);
        uint32_t next_end = MAX(end, operand_end(self, next));
        register_set still_free = free & ~busy_within(self, end, next_end);
        if (operand_start(next) != start && operand_start(next) >= end && !(still_free & ~self->costly))
            break;
        free = still_free;
        end = next_end;
    }
    bool needs_none =
        is_foldable(self->insns[operand / OPERANDS]) || (split->range->is_recomputable && operand % OPERANDS == DEF);
    if (count == 1 && needs_none)
        return count;
    if (!free)
        guard_refuse(self->arena->guard, "too few registers are left for an instruction's operands");
    hold(split, span, start, end, choose_register(self, split->range, free));
    return count;
}

bool split_range(allocator *self, uint32_t index, float alternative)
{
    splitter split = find_operands(self, index);
    register_set candidates = region_candidates(&split);
    self->spans.count = 0;
    if (candidates || alternative > 0)
        find_all_spans(&split);
    else
        find_spans_with_operands(&split);
    register_set cheap = bank_of(self, split.range) & ~self->costly;
    /* Each conflict takes a store and a reload. */
    if (alternative > 0 && 2 * least_conflict(self, &cheap) > alternative)
        return false;
    spill_of(self, split.range->leader);
    if (candidates)
        give_region(&split, candidates);
    FOR_EACH (span, span, self->spans) {
        for (uint32_t done = 0; done < span->count;)
            done += hold_locally(&split, span, done);
    }
    return true;
}
