/* Places the spill code of split ranges.
 *
 * A value is reloaded wherever it enters a register.  It is stored either right after each definition or wherever it
 * leaves a register, whichever executes less often.  A value that can be rematerialised is never stored. */
#include "base/sort.h"
#include "regalloc/allocator.h"
#include "regalloc/stack.h"

spill *spill_of(allocator *self, uint32_t leader)
{
    range *own = range_at(self, leader);
    if (own->spill == NONE) {
        own->spill = self->spills.count;
        PUSH(self->arena, self->spills, (spill){.range = leader, .intervals = NONE, .slot_owner = own->spill});
    }
    return &self->spills.items[own->spill];
}

void add_interval(allocator *self, const range *range, interval interval)
{
    spill *record = spill_of(self, range->leader);
    interval.next = record->intervals;
    record->intervals = self->intervals.count;
    record->count++;
    PUSH(self->arena, self->intervals, interval);
    mark_busy(self, interval.start, interval.end, BIT(interval.reg));
    self->unsaved &= ~BIT(interval.reg);
    self->function->written |= BIT(interval.reg);
}

place home_of(allocator *self, spill *spill)
{
    const range *own = range_at(self, spill->range);
    if (own->is_recomputable)
        return REMATERIALISED | own->definition;
    uint32_t *slot = &self->spills.items[spill->slot_owner].slot;
    if (!*slot)
        *slot = stack_add_slot(self->function, mach_class_size(own->class));
    return *slot;
}

static const interval *interval_at(const spill *spill, uint32_t position)
{
    if (!spill->count)
        return NULL;
    const interval *found = spill->sorted;
    for (uint32_t count = spill->count; count > 1; count -= count / 2)
        found += (size_t)(found[count / 2].start <= position) * (count / 2);
    return position - found->start < found->end - found->start ? found : NULL;
}

place place_at(allocator *self, mach_register reg, uint32_t position)
{
    if (!mach_is_virtual(reg))
        return reg;
    const range *leader = range_at(self, range_at(self, reg)->leader);
    if (leader->spill == NONE)
        return leader->reg != NO_REGISTER ? leader->reg : REMATERIALISED | leader->definition;
    spill *record = &self->spills.items[leader->spill];
    const interval *found = interval_at(record, position);
    return found ? found->reg : home_of(self, record);
}

void add_move(allocator *self, uint32_t *list, move move)
{
    move.next = *list;
    *list = self->moves.count;
    PUSH(self->arena, self->moves, move);
}

static void sort_intervals(allocator *self, spill *spill)
{
    uint64_t *keys = NEW_UNSET(self->arena, uint64_t, spill->count);
    interval *sorted = NEW_UNSET(self->arena, interval, spill->count);
    for (uint32_t i = spill->intervals, place = spill->count; i != NONE; i = self->intervals.items[i].next)
        keys[--place] = (uint64_t)self->intervals.items[i].start << 32 | i;
    sort_keys(self->arena, keys, spill->count);
    for (uint32_t i = 0; i < spill->count; i++)
        sorted[i] = self->intervals.items[(uint32_t)keys[i]];
    spill->sorted = sorted;
}

/* The register that a split range is in at the entry or exit of a block.  The arrays are not cleared between ranges, so
 * an element is valid only for the range that it names. */
typedef struct border {
    uint32_t range;
    uint8_t reg;
} border;

typedef struct spiller {
    allocator *self;
    spill *spill;
    border *entries, *exits;  /* by block */
    uint32_t *arrives_for;    /* by block: the range that lives into it other than by a phi */
    uint32_t *next_member;    /* by virtual register, from the leader on */
    VECTOR(move) late_stores; /* stores; `to` is the position, or REMATERIALISED plus the edge */
    float late_store_cost;
} spiller;

static unsigned border_register(const spiller *work, const border *borders, uint32_t block)
{
    return borders[block].range == work->spill->range ? borders[block].reg : NO_REGISTER;
}

static void mark_arrivals(spiller *work)
{
    const allocator *self = work->self;
    uint32_t index = work->spill->range;
    FOR_EACH_SEGMENT (segment, self, range_at(self, index)) {
        for (uint32_t block = block_at(self, segment->start); block_start(self, block) < segment->end; block++) {
            if (block_start(self, block) >= segment->start)
                work->arrives_for[block] = index;
        }
    }
    for (uint32_t member = index; member; member = work->next_member[member]) {
        if (!self->insns[range_at(self, member)->definition])
            work->arrives_for[self->block_of[range_at(self, member)->definition]] = 0;
    }
}

/* Returns whether any interval reaches the entry or exit of a block. */
static bool mark_borders(spiller *work)
{
    const allocator *self = work->self;
    uint32_t index = work->spill->range;
    bool has_border = false;
    for (const interval *interval = work->spill->sorted; interval < work->spill->sorted + work->spill->count;
         interval++) {
        for (uint32_t block = block_at(self, interval->start); block_start(self, block) < interval->end; block++) {
            if (block_start(self, block) >= interval->start)
                work->entries[block] = (border){index, interval->reg};
            if (block_end(self, block) <= interval->end)
                work->exits[block] = (border){index, interval->reg};
            has_border |= block_start(self, block) >= interval->start || block_end(self, block) <= interval->end;
        }
    }
    return has_border;
}

static void add_late_store(spiller *work, uint32_t where, unsigned reg, float frequency)
{
    PUSH(work->self->arena, work->late_stores, (move){.to = where, .from = reg});
    work->late_store_cost += frequency + work->self->size_weight;
}

static void connect_entries(spiller *work, uint32_t block, unsigned reg)
{
    allocator *self = work->self;
    uint32_t class = range_at(self, work->spill->range)->class;
    for (uint32_t i = 0; work->arrives_for[block] == work->spill->range && i < self->graph->blocks[block].entry_count;
         i++) {
        const cfg_edge *edge = cfg_entry_edge(self->graph, block, i);
        unsigned from = border_register(work, work->exits, edge->from);
        if (from != reg)
            add_move(self, &self->edge_moves[edge - self->graph->edges],
                     (move){reg, from == NO_REGISTER ? home_of(self, work->spill) : from, class, NONE});
    }
}

static void connect_exits(spiller *work, uint32_t block, unsigned reg)
{
    const cfg *graph = work->self->graph;
    for (uint32_t i = 0; i < graph->blocks[block].exit_count; i++) {
        const cfg_edge *edge = cfg_exit_edge(graph, block, i);
        /* A store on a critical edge costs a jump as well. */
        float jumps = (float)(1 + ((graph->blocks[block].exit_count > 1) & (graph->blocks[edge->to].entry_count > 1)));
        if (work->arrives_for[edge->to] == work->spill->range &&
            border_register(work, work->entries, edge->to) == NO_REGISTER)
            add_late_store(work, REMATERIALISED | (uint32_t)(edge - graph->edges), reg,
                           jumps * cfg_edge_frequency(graph, edge));
    }
}

static void connect_interval(spiller *work, const interval *interval)
{
    allocator *self = work->self;
    bool is_reloaded = interval->start % 2 == 0;
    if (is_reloaded)
        add_move(self, &self->moves_at[interval->start],
                 (move){interval->reg, home_of(self, work->spill), range_at(self, work->spill->range)->class, NONE});
    else if (interval->ends_early)
        add_late_store(work, interval->end - 1, interval->reg, frequency_at(self, interval->end - 1));
    for (uint32_t block = block_at(self, interval->start); block_start(self, block) < interval->end; block++) {
        if (block_start(self, block) >= interval->start)
            connect_entries(work, block, interval->reg);
        if (block_end(self, block) <= interval->end && !is_reloaded)
            connect_exits(work, block, interval->reg);
    }
}

/* The cost of storing the value right after each definition.  A phi's sources within the range are already stored. */
static float early_cost(const spiller *work)
{
    const allocator *self = work->self;
    float cost = 0;
    for (uint32_t member = work->spill->range; member; member = work->next_member[member]) {
        uint32_t index = range_at(self, member)->definition;
        if (interval_at(work->spill, 2 * index + 1))
            cost += (frequency_at(self, 2 * index + 1) + self->size_weight) * (self->insns[index] ? 1 : 0.1F);
    }
    return cost;
}

static void store_early(spiller *work)
{
    allocator *self = work->self;
    uint32_t class = range_at(self, work->spill->range)->class;
    for (uint32_t member = work->spill->range; member; member = work->next_member[member]) {
        uint32_t position = 2 * range_at(self, member)->definition + 1;
        const interval *held = self->insns[position / 2] ? interval_at(work->spill, position) : NULL;
        if (held)
            add_move(self, &self->moves_at[position], (move){home_of(self, work->spill), held->reg, class, NONE});
    }
}

/* A phi can also take a value of its own range from a register to the stack. */
static float phi_store_cost(const spiller *work)
{
    const allocator *self = work->self;
    float cost = 0;
    for (uint32_t member = work->spill->range; member; member = work->next_member[member]) {
        uint32_t index = range_at(self, member)->definition;
        uint32_t block = self->block_of[index];
        if (self->insns[index] || border_register(work, work->entries, block) != NO_REGISTER)
            continue;
        for (uint32_t i = 0; i < self->graph->blocks[block].entry_count; i++) {
            const cfg_edge *edge = cfg_entry_edge(self->graph, block, i);
            if (border_register(work, work->exits, edge->from) != NO_REGISTER)
                cost += cfg_edge_frequency(self->graph, edge) + self->size_weight;
        }
    }
    return cost;
}

static void place_stores(spiller *work)
{
    allocator *self = work->self;
    const range *own = range_at(self, work->spill->range);
    if (own->is_recomputable)
        return;
    float late_cost = work->late_store_cost + phi_store_cost(work);
    work->spill->stores_early = late_cost > 0 && early_cost(work) <= late_cost;
    if (work->spill->stores_early) {
        store_early(work);
        return;
    }
    FOR_EACH (const move, store, work->late_stores) {
        uint32_t *list =
            store->to & REMATERIALISED ? &self->edge_moves[store->to & ~REMATERIALISED] : &self->moves_at[store->to];
        add_move(self, list, (move){home_of(self, work->spill), store->from, own->class, NONE});
    }
}

void place_spill_code(allocator *self)
{
    if (!self->spills.count)
        return;
    share_spill_slots(self);
    uint32_t blocks = self->graph->block_count;
    spiller work = {.self = self,
                    .entries = NEW_ARRAY(self->arena, border, blocks),
                    .exits = NEW_ARRAY(self->arena, border, blocks),
                    .arrives_for = NEW_ARRAY(self->arena, uint32_t, blocks),
                    .next_member = NEW_ARRAY(self->arena, uint32_t, self->virtual_end)};
    self->moves_at = arena_indices(self->arena, 2 * (size_t)self->index_count);
    for (uint32_t index = FIRST_VIRTUAL; index < self->virtual_end; index++) {
        uint32_t leader = range_at(self, index)->leader;
        if (leader != index) {
            work.next_member[index] = work.next_member[leader];
            work.next_member[leader] = index;
        }
    }
    FOR_EACH (spill, spill, self->spills) {
        work.spill = spill;
        work.late_stores.count = 0;
        work.late_store_cost = 0;
        sort_intervals(self, spill);
        if (mark_borders(&work))
            mark_arrivals(&work);
        for (uint32_t i = 0; i < spill->count; i++)
            connect_interval(&work, &spill->sorted[i]);
        place_stores(&work);
    }
}
