/* Decides the order in which live ranges are allocated, and which register each one gets.
 *
 * Ranges are taken by falling density of use.  Short ranges within one block come last, and rotate among the free
 * registers so that the scheduler can reorder them. */
#include "base/sort.h"
#include "regalloc/allocator.h"

/* This is added to each range's length, so that very short ranges do not get an extreme density. */
enum { SIZE_FLOOR = 24, RECENT_COUNT = 5 };
/* The cost of saving and restoring a register.  It is more than their two instructions, since they are sure to run, and
 * the spills that they are weighed against are only guessed to. */
static const float saving_cost = 2.5F, saving_cost_for_size = 1.6F;
/* Its size, which must be worth more than one store and one reload. */
static const float saving_size = 2.1F;

/* The registers that calls use: $v0 to $a3, $t8, $t9, $f0 to $f3 and the FP arguments.  Long ranges take them last.
 * Short ranges and leaf functions take them first, which leaves the other registers to their callers. */
static const register_set transient = 0x030000fc | (register_set)0x0000f00f << REG_F0;

static register_set free_for(const allocator *self, const range *range)
{
    register_set free = bank_of(self, range);
    FOR_EACH_SEGMENT (segment, self, range) {
        free &= ~busy_across_blocks(self, segment->start, segment->end);
        if (!free)
            break;
    }
    return free;
}

static unsigned highest(register_set registers)
{
    return 63 - leading_zeros(registers);
}

register_set last_register_of(const allocator *self, uint32_t index)
{
    const range *leader = range_at(self, range_at(self, index)->leader);
    if (leader->spill != NONE && self->spills.items[leader->spill].intervals != NONE)
        return BIT(self->intervals.items[self->spills.items[leader->spill].intervals].reg);
    return leader->reg != NO_REGISTER ? BIT(leader->reg) : leader->hint ? BIT(leader->hint) : 0;
}

register_set preferring_cheap(const allocator *self, const range *range, register_set free)
{
    free = preferring(free, ~self->unsaved);
    if (range->is_global)
        free = preferring(free, last_register_of(self, range->leader));
    if (range->hint)
        free = preferring(free, BIT(range->hint));
    if (range->partner)
        free = preferring(free, last_register_of(self, range->partner));
    return free;
}

unsigned choose_register(allocator *self, const range *range, register_set free)
{
    if (self->function->favoured)
        return choose_for_size(self, range, free);
    free = preferring_cheap(self, range, free);
    free = preferring(free, ~self->function->callee_saved & ~BIT(REG_RA));
    free = preferring(free, ~self->hinted);
    if (range->is_global && self->has_calls)
        return free & ~transient ? trailing_zeros(free & ~transient) : highest(free);
    /* Reusing a register at once would create a false dependence that hinders the scheduler. */
    free = preferring(free, ~self->recent);
    return free & transient       ? trailing_zeros(free & transient)
           : free & self->unsaved ? trailing_zeros(free)
                                  : highest(free);
}

static void take(allocator *self, uint32_t index, unsigned reg)
{
    range *own = range_at(self, index);
    self->unsaved &= ~BIT(reg);
    self->function->written |= BIT(reg);
    own->reg = (uint8_t)reg;
    FOR_EACH_SEGMENT (segment, self, own) {
        if (index < self->virtual_end)
            mark_busy(self, segment->start, segment->end, BIT(reg));
        else
            add_interval(self, own, (interval){.start = segment->start, .end = segment->end, .reg = (uint8_t)reg});
    }
}

/* Splits a range whose only free registers would need a save, if splitting is cheaper.  Returns whether it did. */
static bool splits_instead_of_saving(allocator *self, uint32_t index)
{
    const range *own = range_at(self, index);
    float cost =
        (self->function->optimises_size ? saving_cost_for_size : saving_cost) + saving_size * self->size_weight;
    if (own->weight < cost)
        return split_range(self, index, 0);
    return own->is_global && self->function->level && split_range(self, index, cost);
}

static void allocate(allocator *self, uint32_t index)
{
    const range *own = range_at(self, index);
    if (self->has_pressure)
        release_reserved(self, own);
    register_set free = free_for(self, own);
    if (!free)
        split_range(self, index, 0);
    else if (free & ~self->unsaved || !splits_instead_of_saving(self, index))
        take(self, index, choose_register(self, own, free));
}

/* A range within one block, with low register pressure and no call to cross, can be allocated after all others. */
static bool is_short(const allocator *self, const range *own)
{
    if (own->is_global || self->function->favoured || self->block_has_pressure[self->block_of[own->definition]])
        return false;
    return own->first.next == NONE && (own->first.end - own->first.start <= 2 ||
                                       !(busy_within(self, own->first.start, own->first.end) & BIT(REG_RA)));
}

float density_of(const allocator *self, const range *own)
{
    uint32_t size = self->function->optimises_size ? 2 * SIZE_FLOOR : SIZE_FLOOR;
    FOR_EACH_SEGMENT (segment, self, own)
        size += segment->end - segment->start;
    /* A constant is cheap to rematerialise, but that gains nothing when it is already next to its use. */
    float weight =
        own->is_recomputable && !own->is_global ? MAX(own->weight, frequency_at(self, own->first.start)) : own->weight;
    return weight / (float)size;
}

static void allocate_short(allocator *self, const uint32_t *short_ranges, uint32_t count)
{
    uint8_t recent[2][RECENT_COUNT] = {{0}};
    uint32_t turns[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (range_at(self, short_ranges[i])->hint || range_at(self, short_ranges[i])->partner)
            allocate(self, short_ranges[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const range *own = range_at(self, short_ranges[i]);
        if (!own->hint && !own->partner)
            allocate(self, short_ranges[i]);
        if (own->reg == NO_REGISTER || (self->recent & BIT(own->reg)))
            continue;
        uint8_t *oldest = &recent[!is_general(own)][turns[!is_general(own)]++ % RECENT_COUNT];
        self->recent = (self->recent & ~BIT(*oldest)) | BIT(own->reg);
        *oldest = own->reg;
    }
}

static void allocate_queued(allocator *self, const uint64_t *queue, uint32_t count)
{
    uint32_t last_to_hint[FIRST_VIRTUAL];
    for (uint32_t i = 0; i < count; i++) {
        unsigned hint = range_at(self, (uint32_t)queue[i])->hint;
        last_to_hint[hint] = i;
        self->hinted |= BIT(hint);
    }
    for (uint32_t i = 0; i < count; i++) {
        unsigned hint = range_at(self, (uint32_t)queue[i])->hint;
        if (last_to_hint[hint] == i)
            self->hinted &= ~BIT(hint);
        allocate(self, (uint32_t)queue[i]);
    }
}

void assign_registers(allocator *self)
{
    self->unsaved = (self->function->callee_saved | BIT(REG_RA)) & ~self->function->written;
    /* In compressed code, the instruction that saves $ra can save $s0 and $s1 at no cost in size. */
    if (self->has_calls)
        self->unsaved &= ~self->function->favoured;
    summarise_busy(self);
    uint64_t *queue = NEW_UNSET(self->arena, uint64_t, self->ranges.count);
    uint32_t *short_ranges = NEW_UNSET(self->arena, uint32_t, self->ranges.count);
    uint32_t queued = 0;
    uint32_t short_count = 0;
    for (uint32_t index = FIRST_VIRTUAL; index < self->ranges.count; index++) {
        const range *own = range_at(self, index);
        if ((index < self->virtual_end && own->leader != index) || own->is_cut || own->first.start == own->first.end)
            continue;
        if (is_short(self, own))
            short_ranges[short_count++] = index;
        else
            queue[queued++] = descending_key(density_of(self, own), index);
    }
    sort_keys(self->arena, queue, queued);
    allocate_queued(self, queue, queued);
    /* Few short ranges overlap, so scanning each position by position stays linear. */
    drop_busy_summaries(self);
    allocate_short(self, short_ranges, short_count);
}
