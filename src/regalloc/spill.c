/* The stores and reloads of split ranges. */
#include "base/sort.h"
#include "regalloc/allocator.h"
#include "regalloc/stack.h"

spill *spill_of(allocator *self, uint32_t leader)
{
    range *own = range_at(self, leader);
    if (own->spill == NONE) {
        own->spill = self->spills.count;
        PUSH(self->arena, self->spills, (spill){.range = leader, .stays = NONE});
    }
    return &self->spills.items[own->spill];
}

void add_stay(allocator *self, const range *range, stay stay)
{
    spill *record = spill_of(self, range->leader);
    stay.next = record->stays;
    record->stays = self->stays.count;
    record->count++;
    PUSH(self->arena, self->stays, stay);
    mark_busy(self, stay.start, stay.end, BIT(stay.reg));
    self->costly &= ~BIT(stay.reg);
    self->function->written |= BIT(stay.reg);
}

place home_of(allocator *self, spill *spill)
{
    const range *own = range_at(self, spill->range);
    if (own->is_recomputable)
        return RECOMPUTED | own->definition;
    if (!spill->slot)
        spill->slot = stack_add_slot(self->function, mach_class_size(own->class));
    return spill->slot;
}

static const stay *stay_at(const spill *spill, uint32_t position)
{
    if (!spill->count)
        return NULL;
    const stay *found = spill->sorted;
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
        return leader->reg != NO_REGISTER ? leader->reg : RECOMPUTED | leader->definition;
    spill *record = &self->spills.items[leader->spill];
    const stay *found = stay_at(record, position);
    return found ? found->reg : home_of(self, record);
}

void add_move(allocator *self, uint32_t *list, move move)
{
    move.next = *list;
    *list = self->moves.count;
    PUSH(self->arena, self->moves, move);
}

static void sort_stays(allocator *self, spill *spill)
{
    uint64_t *keys = NEW_UNSET(self->arena, uint64_t, spill->count);
    stay *sorted = NEW_UNSET(self->arena, stay, spill->count);
    for (uint32_t i = spill->stays, place = spill->count; i != NONE; i = self->stays.items[i].next)
        keys[--place] = (uint64_t)self->stays.items[i].start << 32 | i;
    sort_keys(self->arena, keys, spill->count);
    for (uint32_t i = 0; i < spill->count; i++)
        sorted[i] = self->stays.items[(uint32_t)keys[i]];
    spill->sorted = sorted;
}

/* Where one split range is at the borders of blocks.  An entry counts only for the range that it names. */
typedef struct border {
    uint32_t range;
    uint8_t reg;
} border;

typedef struct spiller {
    allocator *self;
    spill *spill;
    border *entries, *exits; /* by block */
    uint32_t *arrives_for;   /* by block: the range that lives into it other than by a phi */
    uint32_t *next_member;   /* by virtual register, from the leader on */
    VECTOR(move) departures; /* from a register to the stack; `to` is the position, or RECOMPUTED plus the edge */
    float departure_cost;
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

/* Returns whether any stay reaches a border. */
static bool mark_borders(spiller *work)
{
    const allocator *self = work->self;
    uint32_t index = work->spill->range;
    bool has_border = false;
    for (const stay *stay = work->spill->sorted; stay < work->spill->sorted + work->spill->count; stay++) {
        for (uint32_t block = block_at(self, stay->start); block_start(self, block) < stay->end; block++) {
            if (block_start(self, block) >= stay->start)
                work->entries[block] = (border){index, stay->reg};
            if (block_end(self, block) <= stay->end)
                work->exits[block] = (border){index, stay->reg};
            has_border |= block_start(self, block) >= stay->start || block_end(self, block) <= stay->end;
        }
    }
    return has_border;
}

static void depart(spiller *work, uint32_t where, unsigned reg, float frequency)
{
    PUSH(work->self->arena, work->departures, (move){.to = where, .from = reg});
    work->departure_cost += frequency + work->self->size_weight;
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
        float jumps = graph->blocks[block].exit_count > 1 && graph->blocks[edge->to].entry_count > 1 ? 2 : 1;
        if (work->arrives_for[edge->to] == work->spill->range &&
            border_register(work, work->entries, edge->to) == NO_REGISTER)
            depart(work, RECOMPUTED | (uint32_t)(edge - graph->edges), reg, jumps * cfg_edge_frequency(graph, edge));
    }
}

static void connect_stay(spiller *work, const stay *stay)
{
    allocator *self = work->self;
    bool is_reloaded = stay->start % 2 == 0;
    if (is_reloaded)
        add_move(self, &self->moves_at[stay->start],
                 (move){stay->reg, home_of(self, work->spill), range_at(self, work->spill->range)->class, NONE});
    else if (stay->ends_early)
        depart(work, stay->end - 1, stay->reg, frequency_at(self, stay->end - 1));
    for (uint32_t block = block_at(self, stay->start); block_start(self, block) < stay->end; block++) {
        if (block_start(self, block) >= stay->start)
            connect_entries(work, block, stay->reg);
        if (block_end(self, block) <= stay->end && !is_reloaded)
            connect_exits(work, block, stay->reg);
    }
}

/* What it costs to store each value as it is made.  A phi's sources within the range have been stored already. */
static float early_cost(const spiller *work)
{
    const allocator *self = work->self;
    float cost = 0;
    for (uint32_t member = work->spill->range; member; member = work->next_member[member]) {
        uint32_t index = range_at(self, member)->definition;
        if (stay_at(work->spill, 2 * index + 1))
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
        const stay *held = self->insns[position / 2] ? stay_at(work->spill, position) : NULL;
        if (held)
            add_move(self, &self->moves_at[position], (move){home_of(self, work->spill), held->reg, class, NONE});
    }
}

/* A phi can also take a value of its own range from a register to the stack. */
static float phi_departure_cost(const spiller *work)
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
    float late_cost = work->departure_cost + phi_departure_cost(work);
    work->spill->stores_early = late_cost > 0 && early_cost(work) <= late_cost;
    if (work->spill->stores_early) {
        store_early(work);
        return;
    }
    FOR_EACH (const move, departure, work->departures) {
        uint32_t *list = departure->to & RECOMPUTED ? &self->edge_moves[departure->to & ~RECOMPUTED]
                                                    : &self->moves_at[departure->to];
        add_move(self, list, (move){home_of(self, work->spill), departure->from, own->class, NONE});
    }
}

void place_spill_code(allocator *self)
{
    if (!self->spills.count)
        return;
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
        work.departures.count = 0;
        work.departure_cost = 0;
        sort_stays(self, spill);
        if (mark_borders(&work))
            mark_arrivals(&work);
        for (uint32_t i = 0; i < spill->count; i++)
            connect_stay(&work, &spill->sorted[i]);
        place_stores(&work);
    }
}
