/* Coalescing: merges the live ranges that a phi or a tied operand connects, unless they overlap, so that no move is
 * needed between them.  The most frequently executed moves are considered first. */
#include "base/sort.h"
#include "regalloc/allocator.h"

/* The budget for overlap tests, in steps along lists of segments per instruction.  Once it is spent, long ranges are
 * assumed to overlap. */
enum { STEPS_PER_INDEX = 200, FREE_STEPS = 16 };

typedef struct affinity {
    mach_register to, from;
    float cost;
    bool is_edge;
} affinity;

/* A joined range's segments, all in the allocator's table. */
typedef struct chain {
    uint32_t head;
    uint32_t origin; /* the range's own first segment, which stays in the chain of whatever it joins */
    uint32_t finger; /* where the last join ended */
    uint32_t length; /* 0 until the range is first met */
    uint32_t last_operand;
} chain;

typedef struct joiner {
    allocator *self;
    VECTOR(affinity) affinities;
    chain *chains;
    uint32_t *previous; /* by segment, within its chain */
    uint64_t budget;
} joiner;

static uint32_t leader_of(const allocator *self, uint32_t index)
{
    while (range_at(self, index)->leader != index)
        index = range_at(self, index)->leader = range_at(self, range_at(self, index)->leader)->leader;
    return index;
}

static void find_affinities(joiner *join)
{
    const allocator *self = join->self;
    for (uint32_t number = 0; number < self->graph->block_count; number++) {
        const mach_block *block = &self->function->blocks.items[number];
        for (const mach_phi *phi = block->phis; phi < block->phis + block->phi_count; phi++) {
            for (uint32_t entry = 0; entry < self->graph->blocks[number].entry_count; entry++) {
                float cost =
                    cfg_edge_frequency(self->graph, cfg_entry_edge(self->graph, number, entry)) + self->size_weight;
                PUSH(self->arena, join->affinities, (affinity){phi->def, phi->sources[entry], cost, true});
            }
        }
        if (!self->has_ties)
            continue;
        FOR_EACH_INSN (insn, block) {
            if ((insn->flags & MACH_TIED) && mach_is_virtual(insn->uses[0]))
                PUSH(self->arena, join->affinities,
                     (affinity){insn->def, insn->uses[0], block->frequency + self->size_weight, false});
        }
    }
}

static chain *chain_of(joiner *join, uint32_t leader)
{
    allocator *self = join->self;
    chain *own = &join->chains[leader];
    if (own->length)
        return own;
    own->head = own->origin = own->finger = self->segments.count;
    PUSH(self->arena, self->segments, range_at(self, leader)->first);
    for (uint32_t i = own->head, before = NONE; i != NONE; before = i, i = self->segments.items[i].next) {
        join->previous[i] = before;
        own->length++;
    }
    own->last_operand = NONE;
    for (uint32_t i = range_at(self, leader)->operands; i != NONE; i = self->next_operand[i])
        own->last_operand = i;
    return own;
}

static bool may_step(joiner *join, uint32_t steps)
{
    return steps <= FREE_STEPS || (join->budget && --join->budget);
}

static uint32_t distance(uint32_t first, uint32_t second)
{
    return MAX(first, second) - MIN(first, second);
}

/* A segment of `large` that lies before all of `small`, or NONE.  However long `large` has become, the place is mostly
 * near its last join, or near `member`, its register in the move. */
static uint32_t search_start(joiner *join, const chain *large, mach_register member, const chain *small)
{
    const segment *segments = join->self->segments.items;
    uint32_t start = segments[small->head].start;
    uint32_t near = join->chains[member].origin;
    if (distance(segments[large->finger].start, start) < distance(segments[near].start, start))
        near = large->finger;
    for (uint32_t steps = 0; near != NONE && segments[near].end > start; steps++)
        near = may_step(join, steps) ? join->previous[near] : NONE;
    return near;
}

static bool overlap(joiner *join, uint32_t first, uint32_t second)
{
    const segment *segments = join->self->segments.items;
    for (uint32_t steps = 0; first != NONE && second != NONE; steps++) {
        if (!may_step(join, steps))
            return true;
        if (segments[first].end <= segments[second].start)
            first = segments[first].next;
        else if (segments[second].end <= segments[first].start)
            second = segments[second].next;
        else
            return true;
    }
    return false;
}

static uint32_t *link_after(const joiner *join, chain *own, uint32_t before)
{
    return before == NONE ? &own->head : &join->self->segments.items[before].next;
}

static void merge_chains(joiner *join, chain *large, const chain *small, uint32_t before)
{
    segment *segments = join->self->segments.items;
    for (uint32_t moved = small->head, next; moved != NONE; before = moved, moved = next) {
        uint32_t after = *link_after(join, large, before);
        for (; after != NONE && segments[after].start < segments[moved].start; after = segments[after].next)
            before = after;
        next = segments[moved].next;
        segments[moved].next = after;
        join->previous[moved] = before;
        *link_after(join, large, before) = large->finger = moved;
        if (after != NONE)
            join->previous[after] = moved;
    }
    large->length += small->length;
}

static void merge(joiner *join, uint32_t large, uint32_t small, uint32_t before)
{
    allocator *self = join->self;
    range *kept = range_at(self, large);
    range *joined = range_at(self, small);
    merge_chains(join, &join->chains[large], &join->chains[small], before);
    if (joined->operands != NONE) {
        self->next_operand[join->chains[small].last_operand] = kept->operands;
        if (kept->operands == NONE)
            join->chains[large].last_operand = join->chains[small].last_operand;
        kept->operands = joined->operands;
    }
    if (joined->hint_weight > kept->hint_weight) {
        kept->hint = joined->hint;
        kept->hint_weight = joined->hint_weight;
    }
    kept->weight = MAX(kept->weight, 0) + MAX(joined->weight, 0);
    kept->class = MAX(kept->class, joined->class);
    kept->partner = kept->partner ? kept->partner : joined->partner;
    kept->is_recomputable = false;
    kept->is_global |= joined->is_global;
    joined->leader = large;
}

static bool is_needed(const allocator *self, mach_register reg)
{
    return mach_is_virtual(reg) && range_at(self, reg)->first.start < range_at(self, reg)->first.end;
}

static void leave_apart(allocator *self, affinity affinity, uint32_t to, uint32_t from)
{
    range *source = range_at(self, from);
    /* It is cheaper to rematerialise such a constant on its edge than to copy it there. */
    if (affinity.is_edge && source->is_recomputable && source->operands % OPERANDS == DEF) {
        source->first.end = source->first.start;
        return;
    }
    source->partner = source->partner ? source->partner : to;
    source->weight += affinity.cost / 2;
    range_at(self, to)->weight += affinity.cost / 2;
    range_at(self, to)->partner = range_at(self, to)->partner ? range_at(self, to)->partner : from;
}

static void try_to_join(joiner *join, affinity affinity)
{
    allocator *self = join->self;
    uint32_t to = leader_of(self, affinity.to);
    if (!is_needed(self, affinity.from)) {
        range_at(self, to)->weight += affinity.cost;
        return;
    }
    uint32_t from = leader_of(self, affinity.from);
    if (to == from)
        return;
    uint32_t large = chain_of(join, to)->length >= chain_of(join, from)->length ? to : from;
    uint32_t small = to ^ from ^ large;
    uint32_t before =
        search_start(join, &join->chains[large], large == to ? affinity.to : affinity.from, &join->chains[small]);
    /* After a longjmp, a value is read that seemed dead, so it must not have shared its slot. */
    if ((self->function->frame.calls_returns_twice && range_at(self, from)->is_global) ||
        overlap(join, *link_after(join, &join->chains[large], before), join->chains[small].head))
        leave_apart(self, affinity, to, from);
    else
        merge(join, large, small, before);
}

void coalesce(allocator *self)
{
    joiner join = {.self = self, .budget = (uint64_t)STEPS_PER_INDEX * self->index_count};
    find_affinities(&join);
    if (!join.affinities.count)
        return;
    join.chains = NEW_ARRAY(self->arena, chain, self->virtual_end);
    join.previous = NEW_UNSET(self->arena, uint32_t, (size_t)self->segments.count + self->virtual_end);
    uint64_t *keys = NEW_UNSET(self->arena, uint64_t, join.affinities.count);
    for (uint32_t i = 0; i < join.affinities.count; i++)
        keys[i] = descending_key(join.affinities.items[i].cost, i);
    sort_keys(self->arena, keys, join.affinities.count);
    for (uint32_t i = 0; i < join.affinities.count; i++)
        try_to_join(&join, join.affinities.items[(uint32_t)keys[i]]);
    for (uint32_t index = FIRST_VIRTUAL; index < self->virtual_end; index++) {
        if (!join.chains[index].length)
            continue;
        range *own = range_at(self, index);
        own->leader = leader_of(self, index);
        if (own->leader == index && is_needed(self, index))
            own->first = self->segments.items[join.chains[index].head];
    }
}
