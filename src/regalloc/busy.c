/* The set of registers that are busy at each position.
 *
 * To test a long interval quickly, the sets are also summarised for each block and, in functions with long blocks or
 * very many, in a tree whose levels each cover 16 entries of the level below. */
#include "regalloc/allocator.h"

enum { GROUP = 1 << BUSY_FAN_OUT_BITS, LONGEST_PLAIN_SCAN = 8 * GROUP, MOST_SCANNED_BLOCKS = 4096 };

/* Most intervals are short, so the end of a loop over one would be mispredicted.  The two loops over intervals
 * therefore take a whole stride at a time, and fill the last stride by repeating the last set. */
enum { STRIDE = 6 };

static register_set union_of(const register_set *sets, size_t start, size_t end)
{
    register_set all = 0;
    if (start >= end)
        return 0;
    for (; end - start > STRIDE; start += STRIDE) {
#pragma GCC unroll 8
        for (size_t i = 0; i < STRIDE; i++)
            all |= sets[start + i];
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < STRIDE; i++)
        all |= sets[MIN(start + i, end - 1)];
    return all;
}

void summarise_busy(allocator *self)
{
    uint32_t longest = self->graph->block_count > MOST_SCANNED_BLOCKS ? 2 * self->index_count : 0;
    self->block_busy = NEW_UNSET(self->arena, register_set, self->graph->block_count);
    for (uint32_t block = 0; block < self->graph->block_count; block++) {
        self->block_busy[block] = union_of(self->busy[0], block_start(self, block), block_end(self, block));
        longest = MAX(longest, block_end(self, block) - block_start(self, block));
    }
    for (uint32_t count = 2 * self->index_count; longest > LONGEST_PLAIN_SCAN && self->busy_levels < BUSY_LEVELS;
         longest /= GROUP, count = count / GROUP + 1) {
        const register_set *below = self->busy[self->busy_levels - 1];
        register_set *level = self->busy[self->busy_levels++] = NEW_ARRAY(self->arena, register_set, count / GROUP + 1);
        for (uint32_t i = 0; i < count; i++)
            level[i / GROUP] |= below[i];
    }
}

void drop_busy_summaries(allocator *self)
{
    self->block_busy = NULL;
    self->busy_levels = 1;
}

NEVER_INLINE static register_set busy_by_levels(const allocator *self, uint32_t start, uint32_t end)
{
    register_set busy = 0;
    unsigned level = 0;
    for (; end - start >= 2 * GROUP && level + 1 < self->busy_levels; level++) {
        busy |= union_of(self->busy[level], start, (uint32_t)align_up(start, GROUP));
        busy |= union_of(self->busy[level], end - end % GROUP, end);
        start = (start + GROUP - 1) / GROUP;
        end /= GROUP;
    }
    return busy | union_of(self->busy[level], start, end);
}

register_set busy_within(const allocator *self, uint32_t start, uint32_t end)
{
    return RARELY(end - start > LONGEST_PLAIN_SCAN) ? busy_by_levels(self, start, end)
                                                    : union_of(self->busy[0], start, end);
}

register_set busy_across_blocks(const allocator *self, uint32_t start, uint32_t end)
{
    uint32_t first = block_at(self, start);
    uint32_t last = block_at(self, end - 1);
    if (last - first < 2 || last - first > MOST_SCANNED_BLOCKS)
        return busy_within(self, start, end);
    return busy_within(self, start, block_end(self, first)) | union_of(self->block_busy, first + 1, last) |
           busy_within(self, block_start(self, last), end);
}

static void add_to_sets(register_set *sets, size_t first, size_t last, register_set registers)
{
    for (; last - first >= STRIDE; first += STRIDE) {
#pragma GCC unroll 8
        for (size_t i = 0; i < STRIDE; i++)
            sets[first + i] |= registers;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < STRIDE; i++)
        sets[MIN(first + i, last)] |= registers;
}

/* Each register is marked once at each position, so all marking together is linear. */
void mark_busy(allocator *self, uint32_t start, uint32_t end, register_set registers)
{
    uint32_t last = end - 1;
    add_to_sets(self->busy[0], start, last, registers);
    if (!self->block_busy)
        return;
    add_to_sets(self->block_busy, block_at(self, start), block_at(self, last), registers);
    for (unsigned level = 1; level < self->busy_levels; level++)
        add_to_sets(self->busy[level], start /= GROUP, last /= GROUP, registers);
}
