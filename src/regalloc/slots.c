/* Lets split ranges share a spill slot, which keeps the frames of large functions small.
 *
 * This is a linear scan.  A range counts as needing its slot from the first position at which it is live to the last,
 * so its holes are not used.  Ranges share a slot only with others of their class. */
#include "base/sort.h"
#include "regalloc/allocator.h"

enum { EVENT_SHIFT = 32 };

/* Lists the first and the last position of each range that may need a slot, as keys that hold the number of its record.
 * Returns how many there are of each. */
static uint32_t list_extents(const allocator *self, uint64_t *starts, uint64_t *ends)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->spills.count; i++) {
        const range *own = range_at(self, self->spills.items[i].range);
        uint64_t start = UINT32_MAX, end = 0;
        FOR_EACH_SEGMENT (segment, self, own) {
            start = MIN(start, segment->start);
            end = MAX(end, segment->end);
        }
        if (own->is_recomputable || start > end)
            continue;
        starts[count] = start << EVENT_SHIFT | i;
        ends[count++] = end << EVENT_SHIFT | i;
    }
    sort_keys(self->arena, starts, count);
    sort_keys(self->arena, ends, count);
    return count;
}

void share_spill_slots(allocator *self)
{
    /* The second return from setjmp follows no edge of the graph, and reads slots that seem dead where it comes from.
     */
    if (self->spills.count < 2 || self->function->frame.calls_returns_twice)
        return;
    uint64_t *starts = NEW_UNSET(self->arena, uint64_t, self->spills.count);
    uint64_t *ends = NEW_UNSET(self->arena, uint64_t, self->spills.count);
    uint32_t count = list_extents(self, starts, ends);
    index_vector unused[CLASS_COUNT] = {0}; /* the owners of the slots that are free */
    for (uint32_t next = 0, ended = 0; next < count; next++) {
        for (; ends[ended] >> EVENT_SHIFT < starts[next] >> EVENT_SHIFT; ended++) {
            const spill *past = &self->spills.items[(uint32_t)ends[ended]];
            PUSH(self->arena, unused[range_at(self, past->range)->class], past->slot_owner);
        }
        spill *record = &self->spills.items[(uint32_t)starts[next]];
        index_vector *choices = &unused[range_at(self, record->range)->class];
        if (choices->count)
            record->slot_owner = POP(*choices);
    }
}
