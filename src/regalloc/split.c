/* Splits a live range for which no register is free throughout.
 *
 * The register whose conflicts execute least often holds the range in a region of blocks, which region.c chooses.
 * Outside that region the value is on the stack, and neighbouring operands within a block share one reload. */
#include "regalloc/split.h"

#include <float.h>

#include "base/sort.h"

enum {
    BANK_SIZE = 32,
    /* The budget for finding regions, per instruction.  Real code stays far below it; without it, time could be
     * quadratic. */
    SPANS_PER_INDEX = 200,
};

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
    FOR_EACH_SEGMENT (segment, self, split->range) {
        for (uint32_t block = block_at(self, segment->start); block_start(self, block) < segment->end; block++) {
            span *part = add_span(split, segment, block, &next);
            bool is_whole = part->has_entry & part->has_exit;
            part->busy = is_whole ? self->block_busy[block] : busy_within(self, part->start, part->end);
        }
    }
}

static void find_spans_with_operands(const splitter *split)
{
    uint32_t next = 0;
    FOR_EACH_SEGMENT (segment, split->self, split->range) {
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
    FOR_EACH_SEGMENT (segment, self, split->range)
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
    return bank_of(self, split->range) & (repays_save ? UINT64_MAX : ~self->unsaved);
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
        if (operand_start(next) != start && operand_start(next) >= end && !(still_free & ~self->unsaved))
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
    bool has_time = self->spans_seen < (uint64_t)SPANS_PER_INDEX * self->index_count;
    if (!has_time && alternative > 0)
        return false;
    splitter split = find_operands(self, index);
    register_set candidates = has_time ? region_candidates(&split) : 0;
    self->spans.count = 0;
    if (candidates || alternative > 0)
        find_all_spans(&split);
    else
        find_spans_with_operands(&split);
    self->spans_seen += self->spans.count;
    register_set cheap = bank_of(self, split.range) & ~self->unsaved;
    /* Each conflict takes a store and a reload. */
    if (alternative > 0 && 2 * least_conflict(self, &cheap) > alternative)
        return false;
    spill_of(self, split.range->leader);
    if (candidates) {
        least_conflict(self, &candidates);
        give_region(&split, choose_register(self, split.range, candidates));
    }
    FOR_EACH (span, span, self->spans) {
        for (uint32_t done = 0; done < span->count;)
            done += hold_locally(&split, span, done);
    }
    return true;
}
